#!/usr/bin/env bash
# lower.sh PROGRAM: the command `lower`.
set -euo pipefail
cnn=$(realpath "$(dirname "$0")/../../docs/examples/small_cnn.json")
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/expect.sh"

for target in bm1684x cv18xx tflite onnx; do
  expect 0 "y on $target in int8, over 4 samples: cosine 0.99" lower "$cnn" --to $target
done
expect 0 'in float32, over 1 sample: cosine 1.000000' lower "$cnn" --to bm1684x --precision F32 --samples 1
expect 0 'float16[1,3]' lower "$cnn" --to onnx --precision f16
expect 0 'bfloat16[1,3]' lower "$cnn" --to cv18xx --precision bfloat16

# x * 2 + z, on numbers that int8 holds exactly.
cat >sum.json <<'END'
{"inputs": ["x", "z"], "constants": {"two": "2.0"}, "outputs": ["y"],
 "nodes": [{"op": "torch.mul", "inputs": ["x", "two"], "outputs": ["p"]},
           {"op": "torch.add", "inputs": ["p", "z"], "outputs": ["y"]}]}
END
printf '# thresholds\r\nx 127 -127 127\r\nz 127 -127 127\r\np 127 -127 127\r\ny 127 -127 127\r\n' >table
sample=(-i '[3.0,-20.0]' '[1.0,7.0]')
for target in bm1684x tflite onnx; do
  expect 0 '"outputs":[{"name":"y","cosine":1.0,"sqnr_db":"inf","largest_difference":0.0}]' \
    lower sum.json --to $target --symmetric --calibration table "${sample[@]}" -o lowered.json --json
  expect 0 '[7.0, -33.0]' eval lowered.json "${sample[@]}"
done
expect 0 'int8[2]' lower sum.json --to tflite --symmetric --calibration table "${sample[@]}" -o lowered.json \
  --lower-inputs --lower-outputs
expect 0 '[7, -33]' eval lowered.json -i 'int8:[3,-20]' 'int8:[1,7]'

expect 0 'over 2 samples' lower sum.json --to onnx "${sample[@]}" '[50.0,0.0]' '[1.0,1.0]' --save-calibration saved
grep -qx 'y 101 -33 101' saved || faults=$((faults + 1))
expect 0 'over 1 sample' lower sum.json --to cv18xx --calibration saved "${sample[@]}"
expect 0 'FULLY_CONNECTED' lower torch.nn.functional.linear --to tflite -i '[[1.0,2.0]]' '[[0.5,1.0]]'
expect 0 'output falls back to float32' lower onnx.Div --to tflite "${sample[@]}"

expect 0 'within lanes=64,lane_bytes=262144,alignment=64, equal to the global run' lower "$cnn" --to bm1684x
expect 0 '"has_halo":true' lower "$cnn" --to bm1684x --memory lanes=2,lane_bytes=2KiB,alignment=16 --json
expect 0 'halo [' lower "$cnn" --to bm1684x --memory lanes=2,lane_bytes=2KiB,alignment=16 --show-tiles 2
expect 2 'tpu_mlir.tpu.' lower "$cnn" --to bm1684x --memory lanes=2,lane_bytes=32,alignment=16 -o unwritten.json
expect 2 'there is no chip' lower "$cnn" --to onnx --memory bm9
[[ ! -e unwritten.json ]] || faults=$((faults + 1))

grep -v '^p' table >short
expect 2 "tpu_mlir.top.Mul 'p': int8 needs a calibration entry for 'p'" \
  lower sum.json --to bm1684x --calibration short "${sample[@]}"
echo 'q 1 2' >>short
expect 2 'short: line 5: it needs a name, a threshold' lower sum.json --to bm1684x --calibration short "${sample[@]}"
expect 2 'missing: No such file' lower sum.json --to bm1684x --calibration missing "${sample[@]}"
expect 2 "the range of 'z' is [0, 0]" lower sum.json --to tflite -i '[1.0]' '[0.0]'
expect 2 'needs one that is finite' lower sum.json --to tflite -i '[1.0]' '[nan]'
expect 2 "onnx.Elu 'output': cv18xx has no pattern" lower onnx.Elu --to cv18xx -i '[1.0]'
expect 0 'output falls back to float32' lower onnx.Elu --to bm1684x -i '[1.0]' --keep-unknown
expect 2 '"unsupported":"onnx.Conv' lower "$cnn" --to cv18xx --precision F32 --json
expect 2 'the targets are bm1684x, cv18xx, tflite, onnx' lower "$cnn" --to gpu
expect 2 '--precision must be' lower "$cnn" --to onnx --precision INT4
expect 2 'not both' lower "$cnn" --to onnx --symmetric --asymmetric
expect 2 'or give samples with -i' lower sum.json --to onnx
expect 2 'a sample has 2 tensors' lower sum.json --to onnx -i '[1.0]'
expect 2 'it needs float32 inputs' lower sum.json --to onnx -i '[1]' '[2]'
expect 2 'sample 2:' lower sum.json --to onnx "${sample[@]}" '[1.0]' '[1.0]'
expect 2 'must have the shape' lower "$cnn" --to onnx -i '[1.0]'
expect 2 'cannot write no/lowered.json' lower "$cnn" --to onnx -o no/lowered.json
finish

#!/usr/bin/env bash
# diff.sh PROGRAM: what diff prints, and its exit status.
set -euo pipefail
graph=$(readlink -f "$(dirname "$0")/../../docs/examples/floor_through_float.json")
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/expect.sh"

# separates WHY A B: with no flags it names the rule, and both reported calls replay as cases.
separates() {
  expect 1 "$1" diff "$2" "$3" --json
  { "$program" diff "$2" "$3" --json || true; } |
    sed -E 's/.*"a":(\{"id":"a".*),"b":(\{"id":"b".*),"causes":.*/\1\n\2/' >cases.jsonl
  expect 0 '2 passed' check cases.jsonl
}

separates 'quotient rounding: toward zero against floor' paddle.elementwise_floordiv@2.4 'openvino.Divide(m_pythondiv=true)'
separates "Paddle's axis rule against OpenVINO's PDPD rule" paddle.elementwise_add 'openvino.Add(auto_broadcast=pdpd)'
separates "the divisor's against the dividend's" 'onnx.Mod(fmod=0)' 'onnx.Mod(fmod=1)'
separates '"dtype":"float32","shape":[],"data":[10.0]' numpy.floor_divide tensorflow.FloorDiv
separates 'multiplication by the reciprocal against division by the scale' torch.quantize_per_tensor onnx.QuantizeLinear
separates 'then ties away from zero; against rounded at bit 31 with ties up, then ties up' tflite.FULLY_CONNECTED{,/optimized}
separates 'in float32; ties to even' tflite.FULLY_CONNECTED{,/xnnpack}
separates 'in float32; ties to even' tflite.FULLY_CONNECTED/{optimized,xnnpack}
separates 'in float32; ties to even' tflite.DEPTHWISE_CONV_2D/{optimized,xnnpack}
separates 'a result that depends on its position' tflite.MUL{,/optimized}
separates 'the axis and all after it against the axis' 'onnx.Softmax(opset=11)' 'onnx.Softmax(opset=13)'
separates '16777217 becomes 16777216.0' numpy.floor_divide "$graph"

expect 0 '{"verdict":"no_difference_found","count":' diff paddle.floor_divide@2.6 numpy.floor_divide --dtype int32 --json
expect 0 '{"verdict":"proved_equal"' diff paddle.floor_divide@2.6 numpy.floor_divide --dtype int8 --json
expect 1 'x = int32:16777217  y = int32:1' diff "$graph" numpy.floor_divide --dtype int32 --count 100
expect 1 'x is always int64[2]' diff numpy.floor_divide onnx.Div -i 'int64[2]' 'int64[]' --count 100
expect 1 'x = int32:-1  y = int32:3' diff numpy.floor_divide onnx.Div --fix y=3 --count 100
expect 1 'rounding_mode' diff torch.div@2.10 numpy.true_divide --dtype float32 --count 100 --vary-attributes
expect 0 '1048576 of 4294967296 inputs, of which 0 differ' diff torch.floor_divide numpy.floor_divide --dtype int16 \
  --count 10 --exhaustive --shard 7/4096

expect 2 'different numbers of inputs' diff numpy.add numpy.negative
expect 2 'no type in common' diff onnx.And onnx.Div --count 10
expect 2 'did you mean numpy.add' diff numpy.add numpy.ad
expect 2 'does not exist at opset 6' diff 'onnx.MaxPool(opset=6, ceil_mode=1)' onnx.MaxPool
echo '{"inputs": ["x"], "nodes": [{"op": "numpy.add", "inputs": ["x", "w"], "outputs": ["z"]}], "outputs": ["z"]}' >undefined.json
expect 2 "'w'" diff numpy.negative undefined.json
expect 2 missing.json diff missing.json numpy.negative
expect 2 '--count at least 1' diff numpy.add torch.add --count 0
expect 2 '--dtype: ' diff numpy.add torch.add --dtype int33
expect 2 '--fix is written NAME=TENSOR, with one of x, y' diff numpy.add torch.add --fix z=1
expect 2 '--shard needs --exhaustive' diff numpy.add torch.add --shard 1/2
expect 2 '--shard is written I/N' diff numpy.add torch.add --exhaustive --shard 2
expect 2 'there is no shard 0/2' diff numpy.add torch.add --exhaustive --shard 0/2
expect 2 'there is no shard 3/2' diff numpy.add torch.add --exhaustive --shard 3/2
finish

#!/usr/bin/env bash
# map.sh PROGRAM: the recipes that a converter's author relies on, the files that map writes, and bad input.
set -euo pipefail
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/expect.sh"

quick=(--trials 24)
old=paddle.elementwise_floordiv@2.4
new=paddle.floor_divide@2.6

# One operator, where one will do.
expect 0 '"nodes":[{"op":"openvino.Divide","attrs":{"m_pythondiv":false,"auto_broadcast":"numpy"},"inputs":["x","y"],"outputs":["result"]}]' \
  map $old --to openvino --json "${quick[@]}"
expect 0 'result = Divide(x, y, m_pythondiv=false, auto_broadcast=pdpd, axis=1)' \
  map "$old(axis=1)" --to openvino -i 'int32[2,3,4,5]' 'int32[3,4]' "${quick[@]}"
expect 1 'holds except on shapes that PDPD refuses' map "$old(axis=1)" --to openvino --dtype int32 "${quick[@]}"
expect 0 'result = Mod(x, y, fmod=1)' map torch.fmod --to onnx --dtype int32 "${quick[@]}"
expect 0 'result = Round(x, mode=half_away_from_zero)' map paddle.round@2.6 --to openvino --dtype float32 "${quick[@]}"

# Each backend has its verdict. The CPU plugin of 2026.4 ignores m_pythondiv, and every one divides as float32.
expect 0 'result = Divide(x, y, m_pythondiv=true, auto_broadcast=numpy)
  openvino/core: no difference found
  openvino/cpu: holds except on an integer of 2^24 or more' map $new --to openvino --dtype int32 "${quick[@]}"
expect 0 '"backend":"openvino@2026.4/cpu","verdict":"differ","except":[]' \
  map $new --to openvino --dtype int32 --json "${quick[@]}"
expect 0 'this backend fuses nodes' map numpy.floor_divide --to openvino --dtype int16 "${quick[@]}"
expect 0 '"may_fuse":true' map numpy.floor_divide --to openvino --dtype int16 --json "${quick[@]}"
expect 0 'openvino@2026.4/cpu: no difference found' map $new --to openvino@2026.4/cpu --dtype int32 "${quick[@]}"

# ONNX has no integer floor division. The results are Python's, and a detour through float would miss the last two.
"$program" map $new --to onnx --dtype int64 --json "${quick[@]}" >floor.json
expect 0 '[-2, -2, 1, 9007199254740993, -3074457345618258603]' \
  eval floor.json -i 'int64:[-3,3,-3,9007199254740993,-9223372036854775808]' 'int64:[2,-2,-2,1,3]'
expect 0 'no difference found' diff $new floor.json
expect 1 'differ' diff $old floor.json

# Without ranks, an axis is reached by reversing all axes.
expect 0 'the recipe holds' map 'paddle.elementwise_sub(axis=0)' --to onnx --dtype int32 -o axis.json "${quick[@]}"
expect 0 '[[9, 19, 29], [38, 48, 58]]' eval axis.json -i '[[10,20,30],[40,50,60]]' '[1,2]'

# torch multiplies by float32(1 / 0.1) = 10, which takes 1.55 to the tie 15.5. The quotient 1.55 / 0.1 is below it.
quantize='torch.quantize_per_tensor(output_scale=0.1, output_zero_point=0, output_dtype=int8)'
expect 0 'shorter, except on a value at or near a tie' map "$quantize" --to onnx -o quantize.json
expect 0 '[4, 16]' eval quantize.json -i '[0.35,1.55]'

# Where there is none, it says so.
expect 1 'no exact mapping: it computes in float64' map tflite.FLOOR_DIV --to openvino --dtype float32 "${quick[@]}"
expect 1 '"verdict":"no_exact_mapping"' map tensorflow.ResizeBicubic --to onnx --dtype float32 --json "${quick[@]}"
expect 1 'holds except on the sign of a zero; NaN' map torch.nn.functional.max_pool2d --to onnx --dtype float32
expect 1 'the target lacks an operator' map onnx.Round --to 'onnx(opset=10)' --dtype float32

# What is left open gets a sample, and the output says so.
expect 0 'sample values stand for kernel_size' map torch.nn.functional.max_pool2d --to onnx --dtype uint8 "${quick[@]}"
expect 0 'for the sample shapes x [*], x_scale [], x_zero_point []' \
  map onnx.DequantizeLinear --to openvino --dtype int8 "${quick[@]}"
expect 0 '"dtypes":["int32","int64"]' map $old --to onnx --json "${quick[@]}"

# Top, from an operator or from a graph.
expect 0 '"nodes":[{"op":"tpu_mlir.top.Conv"' map onnx.Conv --to tpu_mlir --json "${quick[@]}"
expect 0 'top.Reshape(data, shape=[3, 4])' map onnx.Reshape --to tpu_mlir -i 'float32[2,6]' 'int64:[3,-1]' "${quick[@]}"
echo '{"inputs":[{"name":"x","dtype":"float32","shape":[2,3]}],"outputs":["z"],"nodes":[
  {"op":"torch.mul","inputs":["x","x"],"outputs":["y"]},{"op":"onnx.Relu","inputs":["y"],"outputs":["z"]}]}' >square.json
expect 0 'top.Mul(x, x, do_relu=true' map square.json --to tpu_mlir "${quick[@]}"

expect 2 'the table lacks onnx.Softmax' map onnx.Softmax --to openvino
expect 2 'has no pattern for it' map onnx.Softmax --to tpu_mlir
expect 2 'it needs static shapes' map onnx.MatMul --to tpu_mlir -i 'float32[?,3]' 'float32[3,4]'
expect 2 'float32 only' map onnx.Add --to tpu_mlir --dtype int8
expect 2 "no target 'caffe'" map onnx.Add --to caffe
expect 2 "no backend 'gpu'" map onnx.Add --to openvino/gpu
expect 2 'float32' map $old --to onnx --dtype float32
expect 2 '--dtype' map $old --to onnx --dtype int33
expect 2 'no trials' map $old --to onnx --trials 0
expect 2 'too large to check' map onnx.Add --to onnx -i 'int32[65536,65536]' 'int32[1]'
expect 2 'needs an operator' map --to onnx
expect 2 'no example has' map --all nothing --to onnx
finish

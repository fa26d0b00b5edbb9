#!/usr/bin/env bash
# commands.sh PROGRAM: each command's output and exit status.
set -euo pipefail
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/expect.sh"

expect 0 '{"id":"numpy.fmod","outputs":[{"dtype":"int32","shape":[1],"data":[-1]}]' \
  eval numpy.fmod -i '[-3]' '[2]' --json
expect 0 '"data":["-inf"]' eval numpy.true_divide -i -inf -i 2.0 --json
expect 0 '"unspecified":[[1]]' eval openvino.Mod -i '[7,7]' '[2,0]' --json
expect 1 '"error":"division_by_zero"' eval openvino.Divide -i 1 0 --json
expect 1 'refused (shape): numpy.fmod' eval numpy.fmod -i '[1,2]' '[1,2,3]'
expect 2 'did you mean numpy.fmod?' eval numpy.fmdo -i 1 1
expect 2 '"id":"a\"b"' eval 'a"b' -i 1 --json
expect 2 'missing.npy: No such file' eval numpy.fmod -i missing.npy 1
expect 2 'did you mean explain?' explian numpy.fmod
expect 2 'required' infer numpy.fmod

expect 0 '[-2, 1]' eval numpy.floor_divide -i 'int16:[-3,3]' weak:2 -o out.npy
expect 1 'refused' eval openvino.Divide -i 1 0 -o out.npy
expect 0 'int16[2]  [-1, 0]' eval numpy.floor_divide -i out.npy weak:2
expect 2 'cannot write no/out.npy' eval numpy.fmod -i 1 1 -o no/out.npy
expect 2 'No space left' eval numpy.fmod -i 1 1 -o /dev/full
chmod 600 out.npy
expect 0 '0' eval numpy.fmod -i 1 1 -o out.npy
[[ $(stat -c %a out.npy) == 600 ]] || { echo "a replaced file lost its permissions" && exit 1; }
expect 0 'uint8[2]' eval onnx.DynamicQuantizeLinear -i '[0.0,510.0]' -o several.npy
expect 0 '2.0' eval 'onnx.Cast(to=float32)' -i several.1.npy

scalar() { printf '{"dtype":"int32","shape":[],"data":[%s]}' "$1"; }
one_case() { echo "{\"id\":\"$1\",\"op\":\"$2\",\"inputs\":[$(scalar -3),$(scalar 2)],\"outputs\":[$(scalar -1)]}"; }
one_case right numpy.fmod >right.jsonl
one_case wrong numpy.remainder >wrong.jsonl
one_case unknown numpy.nothing >unknown.jsonl
: >empty.jsonl
expect 0 '1 passed, 0 failed' check right.jsonl
expect 1 'wrong.jsonl:1: wrong: failed: output 0' check right.jsonl wrong.jsonl
expect 1 '"cases":1,"passed":0,"failed":1' check wrong.jsonl --json
expect 2 '1 unsupported' check right.jsonl unknown.jsonl
expect 2 'it holds no cases' check empty.jsonl
expect 0 "{\"id\":\"wrong\",\"outputs\":[$(scalar 1)]" eval --cases wrong.jsonl
expect 0 '{"id":"unknown","unsupported":' eval --cases unknown.jsonl

expect 0 '[{"op":"openvino.FloorMod",' list 'openvino*floormod' --json
expect 0 'trunc_div' explain paddle.elementwise_floordiv@2.4
expect 0 '"evidence":"assumed"' explain paddle.divide@9.9 --json
expect 0 '{"outputs":[{"dtype":"float64","shape":[2,3]}],"flops":6,"scratch_bytes":0' \
  infer numpy.true_divide -i 'int8[2,1]' 'int8[3]' --json
expect 0 '"shape":[null,3]}],"flops":null' infer numpy.fmod -i 'int8[?,1]' 'int8[3]' --json
expect 0 '"shape":null' infer numpy.fmod -i 'int8[*]' 'int8[3]' --json
expect 0 '"seconds":' bench numpy.fmod -i '[7,8]' 3 --json
expect 1 'a zero divisor' bench openvino.Divide -i 1 0

finish

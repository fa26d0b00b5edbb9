#!/usr/bin/env bash
# identify.sh PROGRAM: what identify prints and writes, and its exit status.
set -euo pipefail
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/expect.sh"

# What TFLite's three backends return for these accumulators, at a multiplier of 0.25.
sums=(--accumulators '[1,-2,10,-6]')
reference=(--outputs 'int8:[1,-1,3,-2]')
expect 0 'double_rounding  gemmlowp' identify "${sums[@]}" "${reference[@]}" --multiplier 0.25
expect 0 '"fitting":[{"name":"double_rounding_up"' identify "${sums[@]}" --outputs 'int8:[1,0,3,-1]' \
  --multiplier 1073741824 --exponent -1 --json
expect 0 '"fitting":[{"name":"float32"' identify "${sums[@]}" --outputs 'int8{scale=4}:[0,0,2,-2]' --json
expect 0 '"counterexample":{"index":[0],"accumulator":1,"multiplier":0.25,"dumped":1,"predicted":0},"mismatches":3' \
  identify "${sums[@]}" "${reference[@]}" --multiplier 1073741824 --shift 32 --json
expect 0 'At [1], accumulator -2 times 0.25 is -1 in the dump, and 0 by:' \
  identify "${sums[@]}" "${reference[@]}" --multiplier 0.25 --all
expect 0 'double_rounding  ' identify --layer tflite.FULLY_CONNECTED -i 'int8{scale=1}:[1,-2,10,-6]' 'int8:[[1]]' \
  --outputs 'int8{scale=4}:[1,-1,3,-2]'
expect 0 'schemes fit' identify --accumulators '[[8,16],[-8,800]]' --outputs 'uint8:[[12,14],[9,50]]' \
  --multiplier '[0.25,0.125]' --axis 0 --zero-point 10 --max 50
expect 1 'differs on 1 of 4 elements, by up to 6' identify "${sums[@]}" --outputs 'int8:[1,-1,9,-2]' --multiplier 0.25
expect 1 '"verdict":"none_fits"' identify "${sums[@]}" --outputs 'int8:[1,-1,9,-2]' --multiplier 0.25 --json

printf '\x01\x00\xfe\xff\x0a\x00\xfa\xff' >sums.bin
printf '\x01\xff\x03\xfe' >out.bin
: >empty.bin
expect 0 '"fitting":[{"name":"double_rounding"' identify --json --accumulators 'int16[2,2]:sums.bin' --outputs 'int8{scale=4}[?]:out.bin'
expect 2 'sums.bin: it has 8 bytes, and int32[4] needs 16' identify --accumulators 'int32[4]:sums.bin' "${reference[@]}"
expect 2 'int16[?,3] needs a multiple of 6' identify --accumulators 'int16[?,3]:sums.bin' "${reference[@]}"
expect 2 'more than one dim open' identify --accumulators 'int16[?,?]:sums.bin' "${reference[@]}"
expect 2 'gone.bin: No such file' identify --accumulators 'int16[4]:gone.bin' "${reference[@]}"
expect 2 'int32[?]:sums.bin' identify --accumulators sums.bin "${reference[@]}"
expect 2 'is empty' identify --accumulators 'int32[?]:empty.bin' --outputs 'int8[?]:empty.bin' --multiplier 1
expect 2 'differ in length: 4 accumulators [4] and 2 outputs' identify "${sums[@]}" --outputs 'int8:[1,2]' --multiplier 1
expect 2 'needs a multiplier' identify "${sums[@]}" "${reference[@]}"
expect 2 '--shift: 1.5 is not an integer' identify "${sums[@]}" "${reference[@]}" --multiplier 1 --shift 1.5
expect 2 'not both' identify "${sums[@]}" "${reference[@]}" --multiplier 1 --shift 1 --exponent 1
expect 2 'it takes one number' identify "${sums[@]}" "${reference[@]}" --multiplier 1 --zero-point '[1,2]'
expect 2 'the weights [1,1,1]' identify --layer tflite.FULLY_CONNECTED -i 'int8:[1]' 'int8:[[[1]]]' "${reference[@]}" \
  --multiplier 1

# The command that it prints reads back what it wrote. Here opsem itself stands in for the chip.
folder="it's next"
expect 0 "'./it'\\''s next/accumulators.npy'" identify "${sums[@]}" "${reference[@]}" --input-scale 0.25 --separate "$folder"
values() { "$program" eval numpy.abs -i "$folder/$1.npy" --json | sed -E 's/.*"data":(\[[^]]*\]).*/\1/'; }
expect 0 int8 eval "opsem.requantize(scheme=gemmlowp, axis=0, output_zero_point=3, input_scale=$(values input-scale),
  weight_scale=$(values weight-scale), output_scale=$(values output-scale))" -i "$folder/accumulators.npy" -o outputs.npy
again=$("$program" identify "${sums[@]}" "${reference[@]}" --input-scale 0.25 --separate "$folder" | tail -n 1)
mv outputs.npy "$folder"
eval "expect 0 'No input was found that tells them apart' ${again#  opsem }"
expect 2 'name another folder' identify "${sums[@]}" "${reference[@]}" --multiplier 0.25 --separate "$folder"
expect 2 'it is a .npy file' identify --accumulators "int32[?]:$folder/accumulators.npy" "${reference[@]}"
expect 2 'cannot make the folder' identify "${sums[@]}" "${reference[@]}" --multiplier 0.25 --separate sums.bin
expect 0 '"--layer","tflite.FULLY_CONNECTED","-i","./layer/x.npy"' identify --layer opsem.matmul -i 'int8:[[4]]' 'int8:[[1]]' \
  --outputs 'int8:[1]' --multiplier 1073741824 --exponent -1 --separate layer --json

finish

#!/usr/bin/env bash
# shared_symbols.sh OBJECT...: in these objects, built for AVX2 or AVX-512, no function that the linker could
# also give to a baseline caller has an AVX instruction.
set -euo pipefail

for object in "$@"; do
  weak=$(nm --defined-only "$object" | awk '$2 == "W" { print "<" $3 ">:" }')
  with_avx=$(objdump --disassemble --no-show-raw-insn "$object" |
    awk '/>:$/ { name = $2 } $2 ~ /^v/ && name != last { print name; last = name }')
  [[ -n $with_avx ]] || { echo "$object has no AVX instruction at all" && exit 1; }
  shared=$(comm -12 <(sort <<<"$weak") <(sort <<<"$with_avx") | awk '!/[0-9](compiled_)?avx/')
  [[ -z $shared ]] || { echo "$object:" && c++filt <<<"$shared" && exit 1; }
done

#!/usr/bin/env bash
# layering.sh FOLDER: each folder of the library includes only earlier ones, and outside libraries stay where
# they belong.
set -euo pipefail
cd "$1"

layers=(core rules simd kernels op frameworks graph check convert io adapters)
faults=0

# forbid REASON PATTERN PATH...
forbid() {
  if grep -rnE "$2" "${@:3}"; then
    echo "^ $1"
    faults=$((faults + 1))
  fi
}

all_but() { find . -mindepth 1 -maxdepth 1 ! -name "$1" ! -name adapters; }

for folder in */; do
  [[ " ${layers[*]} " == *" ${folder%/} "* ]] || forbid "$folder is not a layer" 'pragma once' "$folder"
done
for index in "${!layers[@]}"; do
  [[ -d ${layers[index]} ]] || continue
  later=$(IFS='|' && echo "${layers[*]:index+1}")
  forbid "${layers[index]} includes a later layer, or a front header" \
    "#include [\"<]opsem/(($later)/|[a-z_]+\.hpp)" "${layers[index]}"
done

mapfile -t paths < <(all_but simd)
forbid "intrinsics belong in simd" '\b_mm[0-9]*_|intrin\.h|arm_neon\.h|<xsimd/' "${paths[@]}"
mapfile -t paths < <(all_but io)
forbid "JSON belongs in io" '<nlohmann/' "${paths[@]}"
mapfile -t paths < <(all_but xtensor.hpp)
forbid "xtensor belongs in xtensor.hpp" '<xtensor/' "${paths[@]}"
forbid "a declaration has no loop" '\b(for|while) \(' frameworks/*/

exit $((faults > 0))

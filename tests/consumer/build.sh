#!/usr/bin/env bash
# build.sh WAY ROOT: builds and runs an outside project that gets opsem by that way.
set -euo pipefail
way=$1
root=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [[ $way == find_package ]]; then
  cmake -S "$root" -B "$work/opsem" -G Ninja -DOPSEM_BUILD_CLI=OFF -DOPSEM_BUILD_TESTS=OFF
  cmake --install "$work/opsem" --prefix "$work/installed"
  mv "$work/installed" "$work/moved"
fi
cmake -S "$root/tests/consumer/project" -B "$work/build" -G Ninja -DWAY="$way" -DCMAKE_PREFIX_PATH="$work/moved"
cmake --build "$work/build"
"$work/build/consumer"

#!/usr/bin/env bash
# reference.sh FOLDER GENERATOR: the reference pages are what the declarations say today.
set -euo pipefail
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

"$2" "$fresh"
if ! diff --brief --recursive "$1" "$fresh"; then
  echo "docs/operators is stale: build the target reference"
  exit 1
fi

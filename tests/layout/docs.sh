#!/usr/bin/env bash
# docs.sh ROOT PROGRAM: in the manual, each console block shows what its commands print, and each C++ block is
# part of a file that is compiled.
set -euo pipefail
cd "$1"
export program=$2  # for eval
faults=0

fault() {
  printf '%s: %s\n%s\n' "$page" "$1" "$2"
  faults=$((faults + 1))
}

replay() {
  local line
  while IFS= read -r line; do
    [[ $line == '$ '* ]] || continue
    echo "$line"
    eval "\"\$program\"${line#'$ tools/opsem'}" 2>&1 || true
  done <<<"$1"
}

squeezed() { tr -d ' \n'; }
compiled=$(find docs/examples include -name '*pp' -exec cat {} + | squeezed)

for page in README.md docs/*.md docs/structural/*.md; do
  language=''
  while IFS= read -r line; do
    if [[ $line != '```'* ]]; then
      block+=$line$'\n'
      continue
    fi
    if [[ $language == console ]] && ! difference=$(diff <(printf %s "$block") <(replay "$block")); then
      fault "the output has changed" "$difference"
    elif [[ $language == cpp && $compiled != *"$(squeezed <<<"$block")"* ]]; then
      fault "no compiled file has this code" "$block"
    fi
    language=${line#'```'}
    block=''
  done <"$page"
done
exit $((faults > 0))

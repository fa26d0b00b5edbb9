#!/usr/bin/env bash
# docs.sh ROOT PROGRAM TESTS: the manual's examples are true, and its links lead somewhere.
set -euo pipefail
root=$1
faults=0

# The commands write their files here.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/tools"
ln -s "$2" "$work/tools/opsem"
ln -s "$root/docs" "$work/docs"
cd "$work"

fault() {
  printf '%s: %s\n%s\n' "$page" "$1" "$2"
  faults=$((faults + 1))
}

replay() {
  local line
  while IFS= read -r line; do
    [[ $line == '$ '* ]] || continue
    echo "$line"
    eval "${line#'$ '}" 2>&1 || true
  done <<<"$1"
}

squeezed() { tr -d ' \n'; }
compiled=$(find "$root"/{docs/examples,include} -name '*pp' -exec cat {} + | squeezed)
printed=$("$3" --source-file='*/examples/*' | squeezed)

# check_block LANGUAGE TEXT
check_block() {
  local output
  case $1 in
    console) output=$(diff <(printf %s "$2") <(replay "$2")) || fault "the output has changed" "$output" ;;
    cpp) [[ $compiled == *"$(squeezed <<<"$2")"* ]] || fault "no compiled file has this code" "$2" ;;
    text) [[ $printed == *"$(squeezed <<<"$2")"* ]] || fault "no example prints this" "$2" ;;
    cmake)
      output=$(grep -vxFf <(sed 's/^ *//' "$root/tests/consumer/project/CMakeLists.txt") <(printf %s "$2") || true)
      [[ -z $output ]] || fault "the outside project lacks this" "$output"
      ;;
    json)
      printf %s "$2" >block.json
      local command=(check block.json)
      [[ $2 != *'"nodes"'* ]] || command=(cases block.json --count 1)
      output=$(tools/opsem "${command[@]}" 2>&1) || fault "this file does not work" "$output"
      ;;
  esac
}

anchors() { sed -n 's/^#\+ //p' "$1" | tr -cd '[:alnum:] _\n-' | tr 'A-Z ' 'a-z-'; }

check_links() {
  local link file
  while IFS= read -r link; do
    file=$(dirname "$page")/${link%#*}
    [[ $link != '#'* ]] || file=$page
    if [[ ! -e $file ]]; then
      fault "a link leads nowhere" "$link"
    elif [[ $link == *'#'* ]]; then
      grep -qxF "${link#*#}" <(anchors "$file") || fault "a link names no heading" "$link"
    fi
  done < <(grep -oP '\]\(\K[^): ]+(?=\))' "$page")
}

for page in "$root"/{README.md,docs/*.md,docs/guides/*.md,docs/structural/*.md}; do
  check_links
  language=''
  while IFS= read -r line; do
    if [[ $line != '```'* ]]; then
      block+=$line$'\n'
      continue
    fi
    check_block "$language" "$block"
    language=${line#'```'}
    block=''
  done <"$page"
done
exit $((faults > 0))

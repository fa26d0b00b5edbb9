# shellcheck shell=bash
# Sourced by each test of the command line, whose one argument is the program. It moves to an empty folder.
program=$1
cd "$(mktemp -d)" || exit
trap 'rm -rf "$PWD"' EXIT
faults=0

# expect STATUS TEXT ARGUMENT...: the program ends so, and prints the text somewhere.
expect() {
  local output status=0
  output=$("$program" "${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  printf 'opsem %s\n  want status %s and: %s\n  got status %s and: %s\n' "${*:3}" "$1" "$2" "$status" "$output"
  faults=$((faults + 1))
}

finish() { exit $((faults > 0)); }

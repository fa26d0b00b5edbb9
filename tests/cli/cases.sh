#!/usr/bin/env bash
# cases.sh PROGRAM: what cases writes, and that check accepts it.
set -euo pipefail
graph=$(readlink -f "$(dirname "$0")/../../docs/examples/floor_through_float.json")
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/expect.sh"

# holds WHAT COMMAND...
holds() {
  "${@:2}" && return
  echo "not so: $1"
  faults=$((faults + 1))
}

divide=(cases paddle.elementwise_floordiv@2.4 --dtype int32 --count 48)
expect 0 '{"id":"hard-0-47","op":"paddle.elementwise_floordiv","version":"2.4",' "${divide[@]}"
expect 0 '"error":"division_by_zero"' "${divide[@]}"
expect 0 '"unspecified":[[' "${divide[@]}"
expect 0 '"tolerance":{"relative":' cases onnx.Softmax --count 1
expect 0 '"attrs":{"opset":11}' cases 'onnx.Softmax(opset=11)' --count 1
expect 0 '"version":"1.21.0","attrs":{"opset":26}' cases onnx.Softmax --count 1
expect 0 '"backend":"xnnpack","attrs":{"output_scale":' cases tflite.MUL/xnnpack --dtype int8,uint8 --count 2
expect 0 '"dtype":"int16","shape":[3,2]' cases numpy.add -i 'int16[3,2]' 'int16[?]' --count 1
expect 0 '"fmod":' cases onnx.Mod --dtype int32 --vary-attributes --count 12
expect 0 '"weak":true' cases torch.add --dtype int32 --count 60
expect 0 '60 cases' cases torch.add --dtype int32 --count 60 --no-mixed-types -o plain.jsonl
holds "--no-mixed-types leaves out Python scalars" test "$(grep -c weak plain.jsonl)" = 0

expect 0 'old.jsonl: 48 cases (' "${divide[@]}" -o old.jsonl
expect 0 '{"file":"other.jsonl","cases":48,"values":' "${divide[@]}" --seed 1 -o other.jsonl --json
holds "a file holds what is printed" cmp -s old.jsonl <("$program" "${divide[@]}" --json)
holds "seeds differ" test "$(cut -d, -f2- old.jsonl)" != "$(cut -d, -f2- other.jsonl)"
expect 0 '96 passed, 0 failed' check old.jsonl other.jsonl
# A release that floors fails the cases of one that truncates.
sed 's/"version":"2.4"/"version":"2.6"/' old.jsonl >new.jsonl
expect 1 'hard-0-0: failed' check new.jsonl

# The file holds the graph itself.
cp "$graph" 'a "graph".json'
expect 0 '"op":"a \"graph\".json","graph":{"format":1,' cases 'a "graph".json' --count 1
expect 0 '32 cases' cases 'a "graph".json' --count 32 -o graph.jsonl
rm 'a "graph".json'
expect 0 '32 passed, 0 failed' check graph.jsonl
expect 1 'hard-0-0: failed' check <(sed 's/onnx.Floor/onnx.Ceil/' graph.jsonl)
expect 2 'is undefined here' check <(sed 's/"inputs":\["quotient"\]/"inputs":["ratio"]/' graph.jsonl)
expect 2 'a case with a graph has no attrs' check <(sed 's/"graph":{/"attrs":{"axis":1},&/' graph.jsonl)
expect 2 'graph must be an object' check <(echo '{"graph":"a.json","inputs":[]}')

expect 2 'knows no operator' cases onnx.Modulo
expect 2 '--dtype: ' cases onnx.Mod --dtype int33
expect 2 '--count at least 1' cases onnx.Mod --count 0
expect 2 '3 are given' cases onnx.Mod -i 'int32[1]' 'int32[1]' 'int32[1]'
expect 2 'cannot write gone/cases.jsonl' cases onnx.Mod -o gone/cases.jsonl
expect 2 'cannot write /dev/full' cases onnx.Mod -o /dev/full
cp old.jsonl kept.jsonl
expect 2 'found no input of int32 that onnx.Round' cases onnx.Round --dtype int32 -o kept.jsonl
holds "a failure leaves the old file" cmp -s old.jsonl kept.jsonl
holds "and no draft" test -z "$(find . -name '*.part')"

# Every operator, on its reference backend or on the one that the error names.
operators=0
while read -r op _; do
  operators=$((operators + 1))
  "$program" cases "$op" --count 4 --vary-attributes >>all.jsonl 2>error ||
    "$program" cases "$(sed 's/.*; try //' error)" --count 4 >>all.jsonl
done < <("$program" list)
holds "the catalog is listed" test "$operators" -gt 600
expect 0 ' passed, 0 failed' check all.jsonl

finish

#!/usr/bin/env bash
# map_table.sh PROGRAM: diffs the recipe of every example. It must hold, unless it is listed here.
set -euo pipefail
program=$1

# The start of a line of `map --all`, as a pattern without the count of nodes. `differ` is for corner cases only.
everywhere=(
  'differ paddle.elementwise_mod@1.8 '                  # it swaps its operands by their ranks
  'differ paddle.elementwise_floordiv@2.4\(axis=1\) on int32, ' # no ranks
  'differ paddle.trunc on int64'                        # it passes through a double
  'differ .*([mM]ax_?[pP]ool|caffe.Pooling\(kernel).* on float32' # NaN and the sign of a zero
  'differ .*(interpolate|Resize).*(linear|cubic)'       # NaN, infinities and the rounding of coordinates
  'no_exact_mapping tensorflow.ResizeBicubic'           # its weights come from a table
)
openvino=(
  '(differ|no_exact_mapping) .*(mod|Mod|MOD|remainder).* on float32' # it has no exact remainder of floats
  'no_exact_mapping .* on float64'
  'no_exact_mapping (numpy.true_divide on int32|tflite.FLOOR_DIV on float32)' # they compute in float64
  'differ torch.quantize_per_tensor.*int32'
  'differ .*(pool|Pool|POOL).*, except on an empty tensor$' # its pools refuse one
)
tpu_mlir=('differ onnx.Clip')

# check TARGET LEAST PATTERN...: there are at least so many examples, and no surprise among them.
check() {
  local lines surprises
  lines=$("$program" map --all --to "$1" --trials 8 | sed -E 's/ +[0-9]+  / /')
  surprises=$(printf '^%s\n' proved_equal no_difference_found "${@:3}" | grep -Evf - <(echo "$lines") || true)
  [[ -z $surprises && $(wc -l <<<"$lines") -ge $2 ]] && return
  printf 'map --all --to %s gave %s lines, of which these should hold:\n%s\n' "$1" "$(wc -l <<<"$lines")" "$surprises"
  return 1
}

status=0
check onnx 180 "${everywhere[@]}" || status=1
check openvino 180 "${everywhere[@]}" "${openvino[@]}" || status=1
check tpu_mlir 15 "${everywhere[@]}" "${tpu_mlir[@]}" || status=1
exit $status

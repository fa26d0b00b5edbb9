// A convolution of [N,C,...] by [O,C/group,...], fused with its bias, a ReLU, and a rounding or
// requantization.
//
// A declaration gives `fused_window_lists`, `accepts`, `produces`, `conv_groups_from`
// and, for integers, ProductKind::convolution_nchw and WindowAttributes::pads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "opsem/op/families/conv.hpp"
#include "opsem/op/families/fused/buffers.hpp"
#include "opsem/op/families/fused/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct FusedConvCall : FusedCall {
  FusedWindows windows;
  Meaning plain;  ///< with the windows written out
  ConvGeometry geometry;
};

/// A 1-d convolution may come as a 2-d one whose input and output lack the last axis.
inline Shape with_last_axis(Shape x, const Meaning& meaning) {
  if (x.rank() == 3 && integers_in(meaning, "kernel_shape").size() == 2) x.push_back(1);
  return x;
}

/// Its one axis that is not 1.
inline int bias_axis(const Shape& bias) {
  int axis = 0;
  while (axis + 1 < bias.rank() && bias[axis] == 1) ++axis;
  return axis;
}

inline Status read_conv_shapes(const Meaning& meaning, Span<TensorType> inputs, FusedConvCall& call) {
  const Shape& bias = inputs[2].shape;
  call.plain = call.windows.written_into(meaning);
  call.operands = {reshaped(inputs[0], with_last_axis(inputs[0].shape, meaning)), inputs[1], inputs[2]};
  if (!inputs[2].omitted()) {
    call.operands[2] = reshaped(inputs[2], {product_of_dims(bias)});
    if (bias.is_static() && bias.rank() > 0 && bias[bias_axis(bias)] != product_of_dims(bias))
      return refused(Refusal::shape, "the bias ", bias, " must lie along one axis");
  }
  const auto geometry = ConvReader(call.plain, as_float32(call.operands), {0, 1, 2}).read(Situation::none);
  if (!geometry) return geometry.status();
  call.geometry = *geometry;
  call.output.shape = call.sums = geometry->output;
  if (inputs[0].shape.rank() == 3 && call.sums.rank() == 4) {
    if (!may_equal(call.sums[3], 1))
      return misfit("a 1-d input cannot be padded along the kernel's last axis");
    call.output.shape = part_of(call.sums, 0, 3);
  }
  call.rows = {product_of_dims(geometry->axes.output), 1, true};
  return {};
}

inline Result<FusedConvCall> read_fused_conv(const Meaning& meaning, Span<TensorType> inputs,
                                             const FusedWindows& windows) {
  FusedConvCall call;
  const auto output = fused_output(meaning, inputs);
  if (!output) return output.status();
  call.output = *output;
  call.windows = windows;
  call.keeps_input_zero_point = true;
  call.input_zero_point = scaling_of(inputs[0]).zero_points()[0];
  call.weight_zero_point = meaning.integer("kernel_zp", 0);
  call.finish = SumFinish(meaning, call.output, "multiplier", "rshift");
  call.finish.relu.multiplies = true;
  call.finish.rectifies_results = call.finish.relu.applies && call.finish.requantizes;
  call.finish.rectifies_sums = !call.finish.requantizes || inputs[2].omitted();
  Status status = read_conv_shapes(meaning, inputs, call);
  if (status) status = check_fused_operands(call);
  if (status) status = call.finish.check(call.sums.has_rank() ? call.sums[1] : unknown_dim);
  return {std::move(call), status};
}

inline Result<FusedConvCall> read_fused_conv(const Meaning& meaning, Span<TensorType> inputs) {
  const std::size_t axes = integers_in(meaning, "kernel_shape").size();
  if (axes == 0) return misfit("kernel_shape is empty");
  if (const Status status = check_window_axes(meaning, axes); !status) return status;
  if (meaning.integer("with_bias", inputs[2].omitted() ? 0 : 1) != (inputs[2].omitted() ? 0 : 1))
    return refused(Refusal::attribute, "with_bias must say whether there is a bias");
  for (const std::int64_t inserted : integers_in(meaning, "inserts")) {
    if (inserted != 0) return unsupported("opsem inserts nothing between the input's elements");
  }
  const auto windows = FusedWindows::of(meaning, with_last_axis(inputs[0].shape, meaning));
  const Status status = windows ? windows->check_overhang(inputs[0]) : windows.status();
  return status ? read_fused_conv(meaning, inputs, *windows) : status;
}

inline Result<SharedExecutable> prepare_plain_conv(const FusedConvCall& call, LoopSource loops) {
  if (call.is_integral()) {
    const Context context = {call.operands[0].dtype, DType::int32};
    const auto geometry =
        GeometryReader(call.plain, context, call.operands[0].shape, call.operands[1].shape).read();
    return prepare_raw_sums(call.plain, call, geometry, loops);
  }
  Assembler assembler(call.plain, loops);
  auto run =
      std::make_shared<ConvRun>(call.plain, assembler, call.operands, ConvOperands{0, 1, 2}, call.geometry);
  if (const Status status = run->regions.status(); !status) return status;
  return assembler.finish(std::move(run));
}

}  // namespace detail

namespace families {

class FusedConv : public detail::FusedProduct {
 public:
  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto call = detail::read_fused_conv(meaning, inputs);
    if (!call) return call.status();
    const std::int64_t taps = detail::product_of_dims(Shape::of(call->windows.kernel));
    return infer_fused_product(*call, detail::product_of_dims({call->geometry.inputs, taps}));
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const detail::FusedConvCall call = *detail::read_fused_conv(meaning, inputs);
    return prepare_fused_product(meaning, call, inputs, prepare_plain_conv(call, loops), loops);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    const detail::FusedConvCall call = *detail::read_fused_conv(meaning, inputs);
    LocalForm form;
    form.follow(0, 0, 0);
    if (call.geometry.groups > 1) {
      form.follow(0, 1, 1, call.geometry.inputs, call.geometry.outputs);
      form.cut_at_multiples(1, call.geometry.outputs);
    }
    form.follow(1, 0, 1);
    if (inputs[2].shape.rank() > 0) form.follow(2, detail::bias_axis(inputs[2].shape), 1);
    for (int axis = 2; axis < output.rank(); ++axis)
      form.slide(0, axis, axis, call.windows.along(static_cast<std::size_t>(axis - 2)));
    form.lane_axis = 1;
    form.deal_out(0, 1);
    form.prepare = &prepare_tile;
    form.buffer_bytes = &detail::fused_conv_buffer;
    return form;
  }

 private:
  static Result<detail::SharedExecutable> prepare_tile(const detail::Meaning& whole, Span<TensorType> inputs,
                                                       const OperatorTile& tile, LoopSource loops) {
    const TensorTypes parts = cropped(inputs, tile);
    detail::FusedWindows windows = detail::read_fused_conv(whole, inputs)->windows;
    windows.move_to(tile.inputs[0]);
    detail::Meaning meaning = whole;
    replace_attribute(meaning, "group", parts[0].shape[1] / parts[1].shape[1]);
    for (const char* list : {"multiplier", "rshift"}) crop_attribute(meaning, list, tile.along(1));
    const auto call = read_fused_conv(meaning, parts, windows);
    if (!call) return call.status();
    return prepare_fused_product(meaning, *call, parts, prepare_plain_conv(*call, loops), loops);
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

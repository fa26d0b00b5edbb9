// A maximum or average pool of [N,C,...] in float32, fused with a ReLU and a rounding or requantization.
//
// A declaration gives `fused_window_lists`, `accepts`, `produces`, a PoolReduction, an AverageDivisor and the
// options below. An average of integers is made a sum again, and then takes the attributes `scale` and
// `offset`, or else `multiplier` and `rshift`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <utility>

#include "opsem/op/families/fused/buffers.hpp"
#include "opsem/op/families/fused/finish.hpp"
#include "opsem/op/families/pooling.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class IntegerAverageRelu : std::uint8_t { applies, is_ignored };

constexpr Setting setting_of(IntegerAverageRelu relu) {
  return option("do_relu on an average of integers", relu,
                relu == IntegerAverageRelu::applies ? "stops at the zero point" : "is ignored");
}

enum class RestoredSum : std::uint8_t { half_away, half_up };

constexpr Setting setting_of(RestoredSum rounding) {
  return option("the average times the kernel's size is rounded", rounding,
                rounding == RestoredSum::half_away ? "with ties away from zero" : "with ties up");
}

}  // namespace detail::choices

namespace detail {

struct FusedPoolCall {
  TensorType output;
  FusedWindows windows;
  PoolGeometry geometry;
  bool averages = false;
};

class FusedPoolRun final : public RowMajorRun {
 public:
  FusedPoolRun(const Meaning& meaning, const FusedPoolCall& call, const TensorType& input)
      : shape_(call.geometry.shape),
        finish_(meaning, call.output, "multiplier", "rshift"),
        averages_(call.averages),
        is_integral_(is_integer(call.output.dtype)),
        filling_(scaling_of(input).zero_points()[0]),
        rectifies_(finish_.relu.applies &&
                   meaning.option<IntegerAverageRelu>({}) == IntegerAverageRelu::applies),
        has_multiplier_(meaning.attribute("multiplier") != nullptr || meaning.attribute("rshift") != nullptr),
        sum_rounding_(meaning.option<RestoredSum>({}) == RestoredSum::half_up ? RoundMode::half_up
                                                                              : RoundMode::half_away) {
    if (const AttributeValue* scale = meaning.attribute("scale")) scale_ = scale->reals()[0];
    if (const AttributeValue* offset = meaning.attribute("offset")) offset_ = offset->reals()[0];
  }

 private:
  Status compute(const Operands& operands, const RunOptions& options) const override {
    const auto* const x = static_cast<const float*>(operands.inputs[0]);
    auto* const y = static_cast<float*>(operands.outputs[0]);
    for_each_patch(shape_, options.parallel_for, [&](const PoolPatch& patch) {
      if (averages_) return average(patch, x, y);
      fold_patch(
          shape_, patch, x, std::numeric_limits<float>::lowest(),
          [](float best, float value) { return rules::MaxOrFirst::apply(best, value); },
          [&](std::int64_t position, float best) { y[position] = of_maximum(best); });
    });
    return {};
  }

  float of_maximum(float best) const {
    best = finish_.relu(best);
    return is_integral_ ? saturated(best, RoundMode::half_away) : best;
  }

  /// A zero point other than 0 fills the padding, which then counts.
  void average(const PoolPatch& patch, const float* x, float* y) const {
    std::int64_t taps = 1;
    std::int64_t read = 1;
    std::int64_t counted = 1;
    for (int axis = 0; axis < spatial_axes; ++axis) {
      taps *= shape_.axes[axis].window.taps;
      read *= patch.taps[axis].count;
      counted *= patch.taps[axis].divisor > 0 ? patch.taps[axis].divisor : 0;
    }
    const auto divisor = static_cast<float>(filling_ != 0 ? taps : counted);
    fold_patch(
        shape_, patch, x, static_cast<double>(filling_) * static_cast<double>(taps - read),
        [](double sum, float value) { return sum + value; },
        [&](std::int64_t position, double sum) {
          const float mean = cast<float>(sum) / divisor;
          y[position] = is_integral_ ? requantized(mean) : finish_.relu(mean);
        });
  }

  float requantized(float mean) const {
    if (!scale_ && !has_multiplier_) return saturated(mean, RoundMode::half_away);
    float sum = mean;
    for (const PoolAxis& axis : shape_.axes) sum *= static_cast<float>(axis.window.taps);
    const float result =
        scale_ ? cast<float>(unfused(double{sum} * *scale_) + offset_)
               : static_cast<float>(times_fraction(to_integer(sum, sum_rounding_), finish_.fraction(0),
                                                   finish_.product, RoundMode::half_up));
    const float floor = scale_ ? static_cast<float>(finish_.range.zero_point) : 0;
    return saturated(rectifies_ && result < floor ? floor : result, finish_.rounding);
  }

  float saturated(float value, RoundMode rounding) const {
    return static_cast<float>(
        clamp(to_integer(value, rounding), finish_.range.lowest, finish_.range.highest));
  }

  PoolShape shape_;
  SumFinish finish_;
  bool averages_;
  bool is_integral_;
  std::int64_t filling_;
  bool rectifies_;
  bool has_multiplier_;
  RoundMode sum_rounding_;
  std::optional<double> scale_;
  double offset_ = 0;
};

inline Result<FusedPoolCall> read_fused_pool(const Meaning& meaning, Span<TensorType> inputs,
                                             const FusedWindows& windows) {
  const auto output = fused_output(meaning, inputs);
  if (!output) return output.status();
  TensorType x = {inputs[0].dtype, inputs[0].shape};
  const bool covers = integers_in(meaning, "kernel_shape").empty();
  for (int axis = 2; covers && axis < x.shape.rank(); ++axis)
    x.shape[axis] = windows.kernel[static_cast<std::size_t>(axis - 2)];
  const auto geometry = PoolGeometryReader(windows.written_into(meaning), x).read();
  if (!geometry) return geometry.status();
  FusedPoolCall call = {*output, windows, *geometry,
                        meaning.option<PoolReduction>({}) == PoolReduction::average};
  if (x.shape != inputs[0].shape) call.geometry.taps = unknown_dim;

  Shape& shape = call.output.shape = geometry->output;
  while (call.averages && meaning.integer("keepdims", 1) == 0 && shape.rank() > 2) {
    const std::int64_t last = shape[shape.rank() - 1];
    if (last > 1) break;
    shape = last == 1 ? part_of(shape, 0, shape.rank() - 1) : Shape::unranked();
  }
  const Status status = SumFinish(meaning, call.output, "multiplier", "rshift").check(1);
  return {std::move(call), status};
}

inline Result<FusedPoolCall> read_fused_pool(const Meaning& meaning, Span<TensorType> inputs) {
  const std::size_t axes = integers_in(meaning, "kernel_shape").size();
  if (const Status status = check_window_axes(meaning, axes); !status) return status;
  if (axes == 0 && !inputs[0].shape.has_rank()) {
    FusedPoolCall open;
    open.output = {inputs[0].dtype, Shape::unranked()};
    return {std::move(open), fused_output(meaning, inputs).status()};
  }
  const auto windows = FusedWindows::of(meaning, inputs[0].shape);
  if (const Status status = windows ? windows->check_overhang(inputs[0]) : windows.status(); !status)
    return status;
  const bool counts_only_input = meaning.option<PoolReduction>({}) == PoolReduction::average &&
                                 meaning.option<AverageDivisor>({}) == AverageDivisor::taps_inside &&
                                 !has_nonzero_zero_point(inputs[0]);
  for (std::size_t side = 0; counts_only_input && side < windows->pads.size(); ++side) {
    if (windows->pads[side] >= windows->kernel[side % windows->rank()])
      return misfit("without count_include_pad, each padding must be smaller than the kernel");
  }
  return read_fused_pool(meaning, inputs, *windows);
}

inline Result<SharedExecutable> prepare_fused_pool(const Meaning& meaning, Span<TensorType> inputs,
                                                   const Result<FusedPoolCall>& call, LoopSource loops) {
  if (!call) return call.status();
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<FusedPoolRun>(meaning, *call, inputs[0]);
  run->add_input(assembler, inputs, 0, DType::float32);
  run->add_output(assembler, call->output, DType::float32);
  if (const Status status = run->regions.status(); !status) return status;
  return assembler.finish(std::move(run));
}

}  // namespace detail

namespace families {

class FusedPool {
 public:
  static constexpr detail::Signature signature = detail::fused_signature("x", 1);
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto call = detail::read_fused_pool(meaning, inputs);
    if (!call) return call.status();
    const std::int64_t taps = call->geometry.taps;
    detail::Inference inference = {{call->output},
                                   taps == unknown_dim ? taps : taps + meaning.integer("do_relu", 0)};
    if (meaning.option<PoolReduction>({}) == PoolReduction::average && is_float(call->output.dtype)) {
      inference.summation = {taps, DType::float32};
      inference.summation->weight = 1 / static_cast<double>(taps);
    }
    return inference;
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    return prepare_fused_pool(meaning, inputs, detail::read_fused_pool(meaning, inputs), loops);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    const detail::FusedWindows windows = detail::read_fused_pool(meaning, inputs)->windows;
    if (meaning.integer("keepdims", 1) == 0 && (output.rank() > 2 || windows.is_padded()))
      return LocalForm::only_global("it may drop an axis");
    LocalForm form;
    form.follow(0, 0, 0);
    form.follow(0, 1, 1);
    for (int axis = 2; axis < output.rank(); ++axis)
      form.slide(0, axis, axis, windows.along(static_cast<std::size_t>(axis - 2)));
    form.lane_axis = 1;
    form.prepare = &prepare_tile;
    form.buffer_bytes = &detail::fused_pool_buffer;
    return form;
  }

 private:
  static Result<detail::SharedExecutable> prepare_tile(const detail::Meaning& meaning,
                                                       Span<TensorType> inputs, const OperatorTile& tile,
                                                       LoopSource loops) {
    const TensorTypes parts = cropped(inputs, tile);
    detail::FusedWindows windows = detail::read_fused_pool(meaning, inputs)->windows;
    windows.move_to(tile.inputs[0]);
    return prepare_fused_pool(meaning, parts, read_fused_pool(meaning, parts, windows), loops);
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

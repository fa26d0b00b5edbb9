// Operators that choose a scale and a zero point from the data, and return them with the quantized tensor.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>

#include "opsem/kernels/quantize.hpp"
#include "opsem/op/families/assembly.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

/// A range that gives no usable scale: zero alone, or so narrow or wide that the scale is 0 or infinite.
enum class DegenerateRange : std::uint8_t { unspecified, defined };

constexpr Setting setting_of(DegenerateRange range) {
  return option("a degenerate range", range,
                range == DegenerateRange::defined ? "gives the rule's value" : "unspecified");
}

}  // namespace detail::choices

namespace families {

/// A declaration gives a quantization rule and a DegenerateRange.
class DynamicQuantize {
 public:
  static constexpr detail::Signature signature = detail::mixing({"x", 1});
  static constexpr auto defaults =
      vocabulary::group(vocabulary::accepts(dtypes::float32), rules::FindRange{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return {}; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const Shape scalar;
    // Two comparisons, a division and an addition.
    return {detail::Inference{
                {{DType::uint8, inputs[0].shape}, {DType::float32, scalar}, {DType::uint8, scalar}}, 4},
            detail::check_type(inputs[0].dtype, meaning.types(vocabulary::accepts), "x")};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> /*inputs*/,
                                                  LoopSource loops) {
    const detail::Context context = {DType::float32, DType::uint8};
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    run->find_range.loop = assembler.loop(rules::FindRange::aspect, {DType::float32, DType::float32});
    run->quantize.loop = assembler.loop(rules::Rule::aspect, context);
    run->degenerate_range = meaning.option<DegenerateRange>(context);
    return assembler.finish(run);
  }

 private:
  struct Run : detail::Executable {
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const View& x = inputs[0];
      ValueRange range;
      walk(find_range, {{x, 0}}, MutableView(nullptr, x.dtype, x.shape), {&range});
      const auto [scale, zero_point] = quantization_spanning(range);
      const std::int32_t wide_zero_point = zero_point;
      walk(quantize, {{x, 0}, {View(&scale, {}), 0}, {View(&wide_zero_point, {}), 0}}, outputs[0],
           detail::walk_options(options));
      detail::store_element(outputs[1].data, 0, scale);
      detail::store_element(outputs[2].data, 0, zero_point);

      if (range.has_nan)
        return detail::report_all_unspecified(outputs, options, "x holds a NaN, so it has no range");
      const bool degenerate = range.lowest == range.highest || scale == 0 || std::isinf(scale);
      if (!degenerate || degenerate_range == DegenerateRange::defined) return {};
      return detail::report_all_unspecified(outputs, options, "the range ", range.lowest, " to ",
                                            range.highest, " gives no usable scale");
    }

    detail::Pipeline find_range;
    detail::Pipeline quantize;
    DegenerateRange degenerate_range = {};
  };
};

}  // namespace families

OPSEM_END_NAMESPACE

// The loops of the quantization rules. Their inputs are x, the scale and the zero point.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/kernels/loop.hpp"
#include "opsem/rules/quantize.hpp"
#include "opsem/simd/lanes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class Rule>
struct Kernel<Rule, IfKind<Rule, rules::QuantizeRule>> {
  template <class Float, class Out>
  static Hazard loop(const LoopArgs& all) {
    const auto element = [](const LoopArgs& args, std::size_t index) {
      const auto x = read<Float>(args.inputs[0], index);
      const auto scale = read<Float>(args.inputs[1], index);
      const auto zero_point = read<std::int32_t>(args.inputs[2], index);
      store_element(args.output, index, quantize<Out>(x, scale, zero_point, Rule::rounding, Rule::division));
      return quantize_hazards(x, scale, zero_point, Rule::rounding, Rule::division);
    };
#ifdef OPSEM_SIMD
    if constexpr (std::is_same_v<Float, float> && std::is_integral_v<Out> && sizeof(Out) <= 2 &&
                  Rule::division != ScaleDivision::in_float64 && Rule::rounding != Rounding::half_up) {
      const auto batch = [](const LoopArgs& args, std::size_t index) {
        const auto x = simd::load<float>(address_of<float>(args.inputs[0], index));
        const auto scale = simd::load<float>(address_of<float>(args.inputs[1], index));
        simd::Floats steps = Rule::division == ScaleDivision::divides
                                 ? simd::divide(x, scale)
                                 : simd::unfused_product(x, simd::divide(simd::Floats(1), scale));
        if (!simd::all_below(steps, 0x1p30F)) return false;
        if constexpr (Rule::rounding == Rounding::half_away) {
          // Just under a half, or the sum would round up what is just under a tie.
          steps = steps + (simd::Floats(0x1.fffffep-2F) | simd::sign_bit(steps));
        }
        if constexpr (Rule::rounding != Rounding::half_even) steps = simd::trunc(steps);
        const auto zero_point = simd::load<std::int32_t>(address_of<std::int32_t>(args.inputs[2], index));
        simd::store_clamped<Out>(address_of<Out>(args.output, index),
                                 simd::round_to_ints(steps) + zero_point);
        return true;
      };
      return vector_loop<simd::Floats::size>(all, batch, element);
    }
#endif
    return scalar_loop(all, 0, all.count, element);
  }
};

template <>
struct Kernel<rules::QuantizeUnrounded> {
  template <class Float, class Out>
  static Hazard loop(const LoopArgs& all) {
    return scalar_loop(all, 0, all.count, [](const LoopArgs& args, std::size_t index) {
      const auto input = [&](int which) { return read<Float>(args.inputs[which], index); };
      store_element<Out>(args.output, index, rules::QuantizeUnrounded::apply(input(0), input(1), input(2)));
      return Hazard::none;
    });
  }
};

/// Its state is the ValueRange, so it runs on one thread.
template <>
struct Kernel<rules::FindRange> {
  template <class Float, class Out>
  static Hazard loop(const LoopArgs& args) {
    auto range = *static_cast<ValueRange*>(args.state);
    for (std::size_t index = 0; index < args.count; ++index)
      range.include(read<Float>(args.inputs[0], index));
    *static_cast<ValueRange*>(args.state) = range;
    return Hazard::none;
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

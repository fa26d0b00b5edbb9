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
        const simd::Floats steps = steps_of(x, divisor_of(scale));
        if (!simd::all_below(steps, most_steps)) return false;
        const auto zero_point = simd::load<std::int32_t>(address_of<std::int32_t>(args.inputs[2], index));
        simd::store_clamped<Out>(address_of<Out>(args.output, index), rounded(steps) + zero_point);
        return true;
      };
      const LoopArgs rest = rest_of<Out, float, float, std::int32_t>(all, to_bytes_by_one_scale<Out>(all));
      return vector_loop<simd::Floats::size>(rest, batch, element);
    }
#endif
    return scalar_loop(all, 0, all.count, element);
  }

#ifdef OPSEM_SIMD
 private:
  static constexpr bool divides = Rule::division == ScaleDivision::divides;
  static constexpr float most_steps = 0x1p30F;

  static simd::Floats divisor_of(simd::Floats scale) {
    return divides ? scale : simd::divide(simd::Floats(1), scale);
  }

  static simd::Floats steps_of(simd::Floats x, simd::Floats divisor) {
    return divides ? simd::divide(x, divisor) : simd::unfused_product(x, divisor);
  }

  static simd::Ints rounded(simd::Floats steps) {
    if constexpr (Rule::rounding == Rounding::half_away) {
      // Just under a half, or the sum would round up what is just under a tie.
      steps = steps + (simd::Floats(0x1.fffffep-2F) | simd::sign_bit(steps));
    }
    return simd::round_to_ints(Rule::rounding == Rounding::half_even ? steps : simd::trunc(steps));
  }

  /// The usual call, a register of bytes at a time. Returns how many elements it took.
  template <class Out>
  OPSEM_NOINLINE OPSEM_FLATTEN static std::size_t to_bytes_by_one_scale(const LoopArgs& shared) {
    std::size_t index = 0;
    if constexpr (sizeof(Out) == 1) {
      const LoopArgs args = shared;
      if (args.inputs[1].step != 0 || args.inputs[2].step != 0 || args.hazards != nullptr) return 0;
      const simd::Floats divisor = divisor_of(simd::load<float>(args.inputs[1].data));
      const simd::Ints zero_point = simd::load<std::int32_t>(args.inputs[2].data);
      for (; index + simd::Batch<Out>::size <= args.count; index += simd::Batch<Out>::size) {
        simd::Floats reach(0);
        const auto batch = [&](std::size_t which) {
          const void* const x = address_of<float>(args.inputs[0], index);
          const simd::Floats steps = steps_of(
              simd::load<float>(static_cast<const char*>(x) + which * simd::register_bytes), divisor);
          reach += xsimd::abs(steps);
          return rounded(steps) + zero_point;
        };
        const simd::Ints batches[] = {batch(0), batch(1), batch(2), batch(3)};
        if (!simd::all_below(reach, most_steps)) break;
        simd::store(address_of<Out>(args.output, index),
                    simd::saturate_to_bytes<Out>(batches[0], batches[1], batches[2], batches[3]));
      }
    }
    return index;
  }
#endif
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

// Requantization on the vector path.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/kernels/loop.hpp"
#include "opsem/rules/requantize.hpp"
#include "opsem/simd/primitives.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct RequantState {
  RequantScheme scheme;
  OutputRange range;
};

/// The mantissa, or the bits of the factor.
inline std::int32_t multiplier_word(const RequantScheme& scheme, const Multiplier& multiplier) {
  return scheme.format == MultiplierFormat::float32 ? bit_cast<std::int32_t>(multiplier.factor)
                                                    : multiplier.mantissa;
}

#ifdef OPSEM_SIMD

/// Multipliers in fixed point, lane by lane: a high multiply, then a rounding shift.
/// `Shift` is int where all lanes share one, as SSE can shift only so.
template <class Shift>
class FixedPointLanes {
 public:
  /// Without the first rounding, the high multiply drops bits that only a tie toward +infinity can ignore.
  static bool covers(const RequantScheme& scheme) {
    return scheme.rounding == Rounding::half_up ||
           (scheme.rounding == Rounding::half_away && scheme.roundings == Roundings::twice);
  }

  /// `right` is the shift less 31, and not negative.
  FixedPointLanes(const RequantScheme& scheme, simd::Ints mantissa, Shift right)
      : mantissa_(mantissa), right_(right), fraction_mask_(~(simd::Ints(-1) << right)) {
    const simd::Ints half(1 << 30);
    const simd::Ints zero(0);
    nudge_ = scheme.roundings == Roundings::twice ? half : xsimd::select(fraction_mask_ == zero, half, zero);
    under_half_ = fraction_mask_ >> 1;
    negative_tie_goes_down_ = simd::Ints(scheme.rounding == Rounding::half_away ? -1 : 0);
  }

  simd::Ints rescale(simd::Ints accumulator) const {
    const simd::Ints high = simd::multiply_high(accumulator, mantissa_, nudge_);
    const simd::Ints threshold = under_half_ - ((high >> 31) & negative_tie_goes_down_);
    const simd::Ints rounds_up = (threshold - (high & fraction_mask_)) >> 31;  // -1 or 0
    return (high >> right_) - rounds_up;
  }

 private:
  simd::Ints mantissa_;
  Shift right_;
  simd::Ints fraction_mask_;
  simd::Ints nudge_;
  simd::Ints under_half_;
  simd::Ints negative_tie_goes_down_;
};

/// Applies a multiplier's left shift beforehand. An accumulator that would overflow is first brought within
/// bounds, from where it still saturates any output.
template <class Shift>
simd::Ints shift_left_saturating(simd::Ints accumulator, Shift left) {
  const simd::Ints bound = simd::Ints(INT32_MAX) >> left;
  return xsimd::min(xsimd::max(accumulator, ~bound), bound) << left;
}

/// Any accumulator but zero saturates after a left shift this long, so longer ones need not be told apart.
inline constexpr int longest_left_shift = 24;

#endif

/// Its inputs are the accumulator, the multiplier's word, and its shift. Its state is a RequantState.
template <>
struct Kernel<rules::Requantize> {
  template <class In, class Out>
  static Hazard loop(const LoopArgs& all) {
    const RequantState state = *static_cast<const RequantState*>(all.state);
    const auto element = [state](const LoopArgs& args, std::size_t index) {
      const bool is_float32 = state.scheme.format == MultiplierFormat::float32;
      const Multiplier multiplier = is_float32 ? Multiplier{0, 0, read<float>(args.inputs[1], index)}
                                               : Multiplier{read<std::int32_t>(args.inputs[1], index),
                                                            read<std::int32_t>(args.inputs[2], index)};
      const In accumulator = read<In>(args.inputs[0], index);
      store_element(args.output, index, requantize<Out>(state.scheme, accumulator, multiplier, state.range));
      return Hazard::none;
    };
#ifdef OPSEM_SIMD
    if (state.scheme.format == MultiplierFormat::float32) {
      if (state.scheme.rounding == Rounding::half_even) return in_float32<Out>(all, state, element);
    } else if (FixedPointLanes<int>::covers(state.scheme)) {
      const bool one_multiplier = all.inputs[1].step == 0 && all.inputs[2].step == 0;
      return one_multiplier ? by_one_multiplier<Out>(all, state, element) : by_lane<Out>(all, state, element);
    }
#endif
    return scalar_loop(all, 0, all.count, element);
  }

#ifdef OPSEM_SIMD
 private:
  template <class T>
  static simd::Batch<T> lanes(const LoopArgs& args, int input, std::size_t index) {
    return simd::load<T>(address_of<T>(args.inputs[input], index));
  }

  /// `rescaled(args, index)` gives a batch before its zero point. Clamping first keeps the sum in range.
  template <class Out, class Rescaled, class Element>
  static Hazard finish(const LoopArgs& all, const OutputRange& range, Rescaled rescaled, Element element) {
    const auto batch = [rescaled, range](const LoopArgs& args, std::size_t index) {
      const simd::Ints lowest(range.lowest - range.zero_point);
      const simd::Ints highest(range.highest - range.zero_point);
      const simd::Ints clamped = xsimd::min(xsimd::max(rescaled(args, index), lowest), highest);
      simd::store_narrowed<Out>(address_of<Out>(args.output, index), clamped + range.zero_point);
      return true;
    };
    return vector_loop<simd::Ints::size>(all, batch, element);
  }

  template <class Out, class Element>
  static Hazard in_float32(const LoopArgs& all, const RequantState& state, Element element) {
    const auto rescaled = [](const LoopArgs& args, std::size_t index) {
      const simd::Floats accumulator = xsimd::batch_cast<float>(lanes<std::int32_t>(args, 0, index));
      const simd::Floats product = accumulator * lanes<float>(args, 1, index);
      // No product is NaN, so min is safe. Below int32, every instruction set gives the lowest int32.
      return simd::round_to_ints(xsimd::min(product, simd::Floats(0x1p30F)));
    };
    return finish<Out>(all, state.range, rescaled, element);
  }

  template <class Out, class Element>
  static Hazard by_one_multiplier(const LoopArgs& all, const RequantState& state, Element element) {
    const auto right = static_cast<int>(
        clamp(std::int64_t{read<std::int32_t>(all.inputs[2], 0)} - 31, -longest_left_shift, 31));
    const FixedPointLanes<int> multiplier(state.scheme, lanes<std::int32_t>(all, 1, 0),
                                          right > 0 ? right : 0);
    const auto rescaled = [multiplier, right](const LoopArgs& args, std::size_t index) {
      const simd::Ints accumulator = lanes<std::int32_t>(args, 0, index);
      return multiplier.rescale(right < 0 ? shift_left_saturating(accumulator, -right) : accumulator);
    };
    return finish<Out>(all, state.range, rescaled, element);
  }

  template <class Out, class Element>
  static Hazard by_lane(const LoopArgs& all, const RequantState& state, Element element) {
    const auto rescaled = [scheme = state.scheme](const LoopArgs& args, std::size_t index) {
      const simd::Ints zero(0);
      const simd::Ints right = lanes<std::int32_t>(args, 2, index) - 31;
      const simd::Ints left = xsimd::min(xsimd::max(zero - right, zero), simd::Ints(longest_left_shift));
      const FixedPointLanes<simd::Ints> multiplier(scheme, lanes<std::int32_t>(args, 1, index),
                                                   xsimd::max(right, zero));
      return multiplier.rescale(shift_left_saturating(lanes<std::int32_t>(args, 0, index), left));
    };
    return finish<Out>(all, state.range, rescaled, element);
  }
#endif
};

}  // namespace detail

/// The rule of this name over `count` consecutive accumulators, with one multiplier from make_multiplier.
template <class Out>
void requantize(const RequantScheme& scheme, const std::int32_t* accumulators, Out* out, std::size_t count,
                const Multiplier& multiplier, const OutputRange& range = full_range(dtype_of<Out>)) {
  static_assert(contains(rules::Requantize::outputs, dtype_of<Out>), "the output is int8, uint8 or int16");
  std::int32_t words[repeated_copies];
  std::int32_t shifts[repeated_copies];
  for (std::size_t lane = 0; lane < repeated_copies; ++lane) {
    words[lane] = detail::multiplier_word(scheme, multiplier);
    shifts[lane] = multiplier.shift;
  }
  detail::RequantState state = {scheme, range};
  detail::Kernel<rules::Requantize>::loop<std::int32_t, Out>(
      {{{accumulators}, {words, 0}, {shifts, 0}}, out, count, &state});
}

OPSEM_END_NAMESPACE

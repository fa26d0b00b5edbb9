// Requantization on the vector path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "opsem/kernels/loop.hpp"
#include "opsem/rules/requantize.hpp"
#include "opsem/simd/primitives.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct RequantState {
  RequantScheme scheme;
  OutputRange range;

  /// If set, a multiplier's word is its index here. That keeps to the scalar rule, which alone reports
  /// hazards.
  const Multiplier* table = nullptr;
};

/// Whether a word and a shift can hold the scheme's multipliers, as long as those have no bias.
constexpr bool has_compact_multipliers(const RequantScheme& scheme) {
  return scheme.format != MultiplierFormat::float64 && !is_in_turn(scheme.composition);
}

/// The mantissa, or the bits of the factor.
inline std::int32_t multiplier_word(const RequantScheme& scheme, const Multiplier& multiplier) {
  return scheme.format == MultiplierFormat::float32
             ? bit_cast<std::int32_t>(static_cast<float>(multiplier.factor))
             : multiplier.mantissa;
}

#ifdef OPSEM_SIMD

/// Multipliers in fixed point, lane by lane: a high multiply, then a rounding shift.
template <class Shift>
class FixedPointLanes {
 public:
  /// Without the first rounding, the high multiply drops bits that only a tie toward +infinity can ignore.
  static bool covers(const RequantScheme& scheme) {
    const bool rounds_so = scheme.rounding == Rounding::half_up ||
                           (scheme.rounding == Rounding::half_away && scheme.roundings == Roundings::twice);
    const bool is_q15_twice = scheme.format == MultiplierFormat::q15 && scheme.roundings == Roundings::twice;
    return rounds_so && is_fixed_point(scheme.format) && scheme.format != MultiplierFormat::q15_narrowing &&
           !is_q15_twice && scheme.overflow == Overflow::saturates;
  }

  /// `right` is the shift less 31, and not negative.
  FixedPointLanes(const RequantScheme& scheme, simd::Ints mantissa, Shift right, std::int32_t zero_point)
      : mantissa_(mantissa), last_bit_(0 - ((0 - right) >> 31)), other_bits_(right - last_bit_) {
    const simd::Ints shifts = simd::Ints(0) - last_bit_;  // all ones, unless the shift is 0
    nudge_ = simd::Ints(1 << 30) & (scheme.roundings == Roundings::twice ? simd::Ints(-1) : ~shifts);
    negative_tie_goes_down_ = shifts & simd::Ints(scheme.rounding == Rounding::half_away ? -1 : 0);
    offset_ = simd::shift_left(simd::Ints(zero_point), last_bit_) + last_bit_;
  }

  /// With the zero point. After a shift of less than 2 the sum could overflow, so bound the accumulator
  /// first.
  simd::Ints rescale(simd::Ints accumulator) const {
    const simd::Ints high = simd::multiply_high(accumulator, mantissa_, nudge_);
    const simd::Ints halves = simd::shift_right(high + ((high >> 31) & negative_tie_goes_down_), other_bits_);
    return simd::shift_right(halves + offset_, last_bit_);
  }

 private:
  simd::Ints mantissa_;
  Shift last_bit_;
  Shift other_bits_;
  simd::Ints nudge_;
  simd::Ints negative_tie_goes_down_;
  simd::Ints offset_;
};

using UniformLanes = FixedPointLanes<simd::SharedCount>;

/// Multipliers in float32, lane by lane.
class FloatLanes {
 public:
  static bool covers(const RequantScheme& scheme) {
    return scheme.format == MultiplierFormat::float32 && has_compact_multipliers(scheme) &&
           scheme.rounding == Rounding::half_even && scheme.nan == NanGives::lowest &&
           (scheme.overflow == Overflow::saturates || scheme.overflow == Overflow::lowest_beyond_int32);
  }

  FloatLanes(const RequantScheme& scheme, std::int32_t zero_point)
      : early_(scheme.zero_point == ZeroPoint::before_rounding ? zero_point : 0),
        late_(zero_point - early_),
        saturates_(scheme.overflow == Overflow::saturates) {}

  /// With the zero point. Right for outputs of up to 16 bits.
  simd::Ints rescale(simd::Ints accumulator, simd::Floats factor) const {
    simd::Floats value = simd::unfused_product(xsimd::batch_cast<float>(accumulator), factor);
    if (early_ != 0) value += cast<float>(early_);
    const simd::Floats lowest(-bound);
    if (!saturates_) value = xsimd::select(value < simd::Floats(0x1p31F), value, lowest);
    value = xsimd::select(value > lowest, value, lowest);  // no NaN is left
    return simd::round_to_ints(xsimd::min(value, simd::Floats(bound))) + late_;
  }

 private:
  static constexpr float bound = 0x1p30F;

  std::int32_t early_;
  std::int32_t late_;
  bool saturates_;
};

/// Applies a multiplier's left shift beforehand. An accumulator that would pass `limit` is first brought
/// within it, from where it still saturates any output.
inline simd::Ints shift_left_saturating(simd::Ints accumulator, simd::Ints left, simd::Ints limit) {
  const simd::Ints bound = simd::shift_right(limit, left);
  return simd::shift_left(xsimd::min(xsimd::max(accumulator, ~bound), bound), left);
}

/// Leaves room for the zero point.
inline constexpr std::int32_t accumulator_limit = (1 << 30) - 1;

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
      const auto word = read<std::int32_t>(args.inputs[1], index);
      const Multiplier multiplier = state.table != nullptr ? state.table[word]
                                    : is_fixed_point(state.scheme.format)
                                        ? Multiplier{word, read<std::int32_t>(args.inputs[2], index)}
                                        : Multiplier{0, 0, bit_cast<float>(word)};
      const In accumulator = read<In>(args.inputs[0], index);
      if constexpr (std::is_floating_point_v<Out>) {
        store_element(
            args.output, index,
            cast<Out>(float_product(state.scheme, accumulator, multiplier, state.range.zero_point)));
      } else {
        store_element(args.output, index,
                      requantize<Out>(state.scheme, accumulator, multiplier, state.range));
      }
      return left_shift_hazard(state.scheme, accumulator, multiplier);
    };
#ifdef OPSEM_SIMD
    if constexpr (sizeof(In) == 4 && sizeof(Out) <= 2) {
      if (state.table == nullptr && FloatLanes::covers(state.scheme))
        return in_float32<Out>(all, state, element);
      if (state.table == nullptr && UniformLanes::covers(state.scheme)) {
        const bool one_multiplier = all.inputs[1].step == 0 && all.inputs[2].step == 0;
        const bool small = one_multiplier && read<std::int32_t>(all.inputs[2], 0) >= 33;
        return small ? by_small_multiplier<Out>(all, state, element) : by_lane<Out>(all, state, element);
      }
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

  /// `shifted(args, index)` gives a batch with its zero point. Several are narrowed at once while they last.
  template <class Out, class Shifted, class Element>
  OPSEM_NOINLINE OPSEM_FLATTEN static Hazard finish(const LoopArgs& shared, OutputRange range,
                                                    Shifted shifted, Element element) {
    constexpr std::size_t width = simd::Ints::size;
    const LoopArgs args = shared;
    const simd::Batch<Out> lowest(static_cast<Out>(range.lowest));
    const simd::Batch<Out> highest(static_cast<Out>(range.highest));
    std::size_t index = 0;
    for (; index + lowest.size <= args.count; index += lowest.size) {
      const auto batch = [&](std::size_t which) { return shifted(args, index + which * width); };
      simd::Batch<Out> narrow;
      if constexpr (sizeof(Out) == 1) {
        narrow = simd::saturate_to_bytes<Out>(batch(0), batch(1), batch(2), batch(3));
      } else {
        narrow = simd::saturate_to_words(batch(0), batch(1));
      }
      simd::store(address_of<Out>(args.output, index), xsimd::min(xsimd::max(narrow, lowest), highest));
    }
    for (; index + width <= args.count; index += width) {
      const simd::Ints above = xsimd::max(shifted(args, index), simd::Ints(range.lowest));
      simd::store_narrowed<Out>(address_of<Out>(args.output, index),
                                xsimd::min(above, simd::Ints(range.highest)));
    }
    return index < args.count ? scalar_loop(shared, index, args.count, element) : Hazard::none;
  }

  template <class Out, class Element>
  static Hazard in_float32(const LoopArgs& all, const RequantState& state, Element element) {
    const FloatLanes multiplier(state.scheme, state.range.zero_point);
    const auto shifted = [multiplier](const LoopArgs& args, std::size_t index) {
      return multiplier.rescale(lanes<std::int32_t>(args, 0, index), lanes<float>(args, 1, index));
    };
    return finish<Out>(all, state.range, shifted, element);
  }

  /// For a shift of at least 33, which is any multiplier below a quarter.
  template <class Out, class Element>
  static Hazard by_small_multiplier(const LoopArgs& all, const RequantState& state, Element element) {
    const UniformLanes multiplier(state.scheme, lanes<std::int32_t>(all, 1, 0),
                                  simd::SharedCount(read<std::int32_t>(all.inputs[2], 0) - 31),
                                  state.range.zero_point);
    const auto shifted = [multiplier](const LoopArgs& args, std::size_t index) {
      return multiplier.rescale(lanes<std::int32_t>(args, 0, index));
    };
    return finish<Out>(all, state.range, shifted, element);
  }

  template <class Out, class Element>
  static Hazard by_lane(const LoopArgs& all, const RequantState& state, Element element) {
    const auto shifted = [state](const LoopArgs& args, std::size_t index) {
      const simd::Ints zero(0);
      const simd::Ints right = lanes<std::int32_t>(args, 2, index) - 31;
      const simd::Ints left = xsimd::min(xsimd::max(zero - right, zero), simd::Ints(longest_left_shift));
      // Unoptimised g++ cannot compile xsimd's select of integers for AVX-512.
      const simd::Ints exceeds_one = (simd::Ints(1) - xsimd::max(right, zero)) >> 31;
      const simd::Ints limit = (exceeds_one & simd::Ints(INT32_MAX)) | simd::Ints(accumulator_limit);
      const FixedPointLanes<simd::Ints> multiplier(state.scheme, lanes<std::int32_t>(args, 1, index),
                                                   xsimd::max(right, zero), state.range.zero_point);
      return multiplier.rescale(shift_left_saturating(lanes<std::int32_t>(args, 0, index), left, limit));
    };
    return finish<Out>(all, state.range, shifted, element);
  }
#endif
};

}  // namespace detail

/// The rule of this name over `count` consecutive accumulators, with one multiplier from make_multiplier.
template <class Out>
void requantize(const RequantScheme& scheme, const std::int32_t* accumulators, Out* out, std::size_t count,
                const Multiplier& multiplier, const OutputRange& range = full_range(dtype_of<Out>)) {
  static_assert(contains(rules::Requantize::outputs, dtype_of<Out>),
                "rules::Requantize lists the output types");
  const bool compact = detail::has_compact_multipliers(scheme) && multiplier.bias == 0 &&
                       multiplier.before == 1 && (multiplier.mantissa == 0 || multiplier.mantissa >= 1 << 30);
  std::int32_t words[repeated_copies];
  std::int32_t shifts[repeated_copies];
  for (std::size_t lane = 0; lane < repeated_copies; ++lane) {
    words[lane] = compact ? detail::multiplier_word(scheme, multiplier) : 0;
    shifts[lane] = multiplier.shift;
  }
  detail::RequantState state = {scheme, range, compact ? nullptr : &multiplier};
  detail::Kernel<rules::Requantize>::loop<std::int32_t, Out>(
      {{{accumulators}, {words, 0}, {shifts, 0}}, out, count, &state});
}

OPSEM_END_NAMESPACE

// The loop of requantization.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "opsem/kernels/loop.hpp"
#include "opsem/kernels/multiplier_lanes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct RequantState {
  RequantScheme scheme;
  OutputRange range;

  /// If set, a multiplier's word is its index here. That keeps to the scalar rule, which alone reports
  /// hazards.
  const Multiplier* table = nullptr;

  /// The same multipliers may serve several rows, of which the loop is given the first. It cannot then run in
  /// place, or say which element met a hazard.
  std::int64_t rows = 1;
  std::int64_t input_pitch = 0;  ///< in bytes
  std::int64_t output_pitch = 0;

  /// For a scheme that goes in turn, without a table. A multiplier's shift then holds the bits of its bias.
  float before = 1;
  float after = 1;
};

/// The mantissa, or the bits of the factor.
inline std::int32_t multiplier_word(const RequantScheme& scheme, const Multiplier& multiplier) {
  return scheme.format == MultiplierFormat::float32
             ? bit_cast<std::int32_t>(static_cast<float>(multiplier.factor))
             : multiplier.mantissa;
}

/// Its inputs are the accumulator, the multiplier's word, and its shift. Its state is a RequantState.
template <>
struct Kernel<rules::Requantize> {
  template <class In, class Out>
  static Hazard loop(const LoopArgs& all) {
    const RequantState state = *static_cast<const RequantState*>(all.state);
    const auto element = [state](const LoopArgs& args, std::size_t index) {
      const Multiplier multiplier = multiplier_at(state, args, index);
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
      const bool has_batches = state.table == nullptr && (state.rows == 1 || all.count >= simd::Ints::size);
      if (has_batches && FloatLanes::covers(state.scheme)) return in_float32<Out>(all, state, element);
      if (has_batches && FloatLanes::can_round(state.scheme)) return in_turn<Out>(all, state, element);
      if (has_batches && UniformLanes::covers(state.scheme)) {
        const bool one_multiplier = all.inputs[1].step == 0 && all.inputs[2].step == 0 && state.rows == 1;
        if (!one_multiplier || !ShortcutLanes::covers(multiplier_at(state, all, 0), state.range.zero_point))
          return by_lane<Out>(all, state, element);
        return state.scheme.rounding == Rounding::half_away ? by_shortcut<Out, true>(all, state, element)
                                                            : by_shortcut<Out, false>(all, state, element);
      }
    }
#endif
    Hazard met = Hazard::none;
    for (std::int64_t row = 0; row < state.rows; ++row) {
      LoopArgs args = all;
      args.inputs[0].data = static_cast<const char*>(all.inputs[0].data) + row * state.input_pitch;
      args.output = static_cast<char*>(all.output) + row * state.output_pitch;
      met = met | scalar_loop(args, 0, args.count, element);
    }
    return met;
  }

 private:
  static Multiplier multiplier_at(const RequantState& state, const LoopArgs& args, std::size_t index) {
    const auto word = read<std::int32_t>(args.inputs[1], index);
    if (state.table != nullptr) return state.table[word];
    if (is_fixed_point(state.scheme.format)) return {word, read<std::int32_t>(args.inputs[2], index)};
    if (!is_in_turn(state.scheme.composition)) return {0, 0, bit_cast<float>(word)};
    return {0, 0, bit_cast<float>(word), read<float>(args.inputs[2], index), state.before, state.after};
  }

#ifdef OPSEM_SIMD
  static constexpr std::size_t width = simd::Ints::size;

  template <class T>
  static simd::Batch<T> lanes(const LoopArgs& args, int input, std::size_t index) {
    return simd::load<T>(address_of<T>(args.inputs[input], index));
  }

  /// As many batches as fill a register with Out, each from `batch(which)`.
  template <class Out, class Source>
  static simd::Batch<Out> narrowed(OutputRange range, Source batch) {
    simd::Batch<Out> narrow;
    if constexpr (sizeof(Out) == 1) {
      narrow = simd::saturate_to_bytes<Out>(batch(0), batch(1), batch(2), batch(3));
    } else {
      narrow = simd::saturate_to_words(batch(0), batch(1));
    }
    return xsimd::min(xsimd::max(narrow, simd::Batch<Out>(static_cast<Out>(range.lowest))),
                      simd::Batch<Out>(static_cast<Out>(range.highest)));
  }

  // Below, `multipliers(args, index)` gives a function that rescales a batch and adds its zero point.

  template <class Out, class Multipliers, class Element>
  OPSEM_NOINLINE OPSEM_FLATTEN static Hazard along_row(const LoopArgs& shared, OutputRange range,
                                                       Multipliers multipliers, Element element) {
    const LoopArgs args = shared;
    const auto shifted = [&](std::size_t at) {
      return multipliers(args, at)(lanes<std::int32_t>(args, 0, at));
    };
    std::size_t index = 0;
    for (; index + simd::Batch<Out>::size <= args.count; index += simd::Batch<Out>::size) {
      simd::store(address_of<Out>(args.output, index),
                  narrowed<Out>(range, [&](std::size_t which) { return shifted(index + which * width); }));
    }
    for (; index + width <= args.count; index += width)
      simd::store_narrowed<Out>(address_of<Out>(args.output, index), clamp_to(range, shifted(index)));
    return index < args.count ? scalar_loop(shared, index, args.count, element) : Hazard::none;
  }

  /// A batch of multipliers is prepared once for all rows. The last batch overlaps the one before it.
  template <class Out, class Multipliers>
  OPSEM_NOINLINE OPSEM_FLATTEN static Hazard down_columns(LoopArgs args, RequantState state,
                                                          Multipliers multipliers) {
    constexpr std::int64_t together = 4 / sizeof(Out);
    for (std::size_t next = 0; next < args.count; next += width) {
      const std::size_t column = next + width <= args.count ? next : args.count - width;
      const auto* const input = static_cast<const char*>(address_of<std::int32_t>(args.inputs[0], column));
      auto* const output = static_cast<char*>(address_of<Out>(args.output, column));
      const auto shifted = [&, rescale = multipliers(args, column)](std::int64_t at) {
        return rescale(simd::load<std::int32_t>(input + at * state.input_pitch));
      };
      std::int64_t row = 0;
      for (; row + together <= state.rows; row += together) {
        Out results[together][width];
        simd::store(results, narrowed<Out>(state.range, [&](int which) { return shifted(row + which); }));
        unroll<together>([&](std::int64_t which) {
          std::memcpy(output + (row + which) * state.output_pitch, results[which], sizeof results[which]);
        });
      }
      for (; row < state.rows; ++row)
        simd::store_narrowed<Out>(output + row * state.output_pitch, clamp_to(state.range, shifted(row)));
    }
    return Hazard::none;
  }

  template <class Out, class Multipliers, class Element>
  static Hazard finish(const LoopArgs& all, const RequantState& state, Multipliers multipliers,
                       Element element) {
    return state.rows == 1 ? along_row<Out>(all, state.range, multipliers, element)
                           : down_columns<Out>(all, state, multipliers);
  }

  template <class Out, class Element>
  static Hazard in_float32(const LoopArgs& all, const RequantState& state, Element element) {
    const FloatLanes scheme(state.scheme, state.range.zero_point);
    const auto multipliers = [scheme](const LoopArgs& args, std::size_t index) {
      return [scheme, factor = lanes<float>(args, 1, index)](simd::Ints accumulator) {
        return scheme.rescale(accumulator, factor);
      };
    };
    return finish<Out>(all, state, multipliers, element);
  }

  template <class Out, class Element>
  static Hazard in_turn(const LoopArgs& all, const RequantState& state, Element element) {
    const auto multipliers = [scheme = FloatLanes(state.scheme, state.range.zero_point),
                              divides = state.scheme.composition == ScaleComposition::in_turn_dividing,
                              before = simd::Floats(state.before),
                              after = simd::Floats(state.after)](const LoopArgs& args, std::size_t index) {
      return [=, factor = lanes<float>(args, 1, index),
              bias = lanes<float>(args, 2, index)](simd::Ints accumulator) {
        const simd::Floats value =
            simd::unfused_product(xsimd::batch_cast<float>(accumulator) * before, factor) + bias;
        return scheme.round(divides ? simd::divide(value, after) : simd::unfused_product(value, after));
      };
    };
    return finish<Out>(all, state, multipliers, element);
  }

  template <class Out, bool NegativeTieGoesDown, class Element>
  static Hazard by_shortcut(const LoopArgs& all, const RequantState& state, Element element) {
    const ShortcutLanes multiplier(state.scheme, multiplier_at(state, all, 0), state.range.zero_point);
    const auto multipliers = [multiplier](const LoopArgs& /*args*/, std::size_t /*index*/) {
      return [&](simd::Ints accumulator) { return multiplier.rescale<NegativeTieGoesDown>(accumulator); };
    };
    return along_row<Out>(all, state.range, multipliers, element);
  }

  template <class Out, class Element>
  static Hazard by_lane(const LoopArgs& all, const RequantState& state, Element element) {
    const auto multipliers = [state](const LoopArgs& args, std::size_t index) {
      const simd::Ints zero(0);
      const simd::Ints right = lanes<std::int32_t>(args, 2, index) - 31;
      const simd::Ints left = xsimd::min(xsimd::max(zero - right, zero), simd::Ints(longest_left_shift));
      // Unoptimised g++ cannot compile xsimd's select of integers for AVX-512.
      const simd::Ints exceeds_one = (simd::Ints(1) - xsimd::max(right, zero)) >> 31;
      const simd::Ints limit = (exceeds_one & simd::Ints(INT32_MAX)) | simd::Ints(accumulator_limit);
      const FixedPointLanes<simd::Ints> multiplier(state.scheme, lanes<std::int32_t>(args, 1, index),
                                                   xsimd::max(right, zero), state.range.zero_point);
      return [multiplier, left, limit](simd::Ints accumulator) {
        return multiplier.rescale(shift_left_saturating(accumulator, left, limit));
      };
    };
    return finish<Out>(all, state, multipliers, element);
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

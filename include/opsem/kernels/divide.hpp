// Division and remainder on the vector path.
//
// No instruction set divides integer lanes, so they are divided as floats. That is exact while the dividend
// fits the mantissa: a quotient that is not an integer is then too far from one to round to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "opsem/kernels/divide_integers.hpp"
#include "opsem/kernels/scalar_rule.hpp"
#include "opsem/rules/divide.hpp"

OPSEM_BEGIN_NAMESPACE

#ifdef OPSEM_SIMD
namespace detail {

template <class T>
struct DivisionForm {
  using Lane = simd::LaneOf<T>;
  using Batch = simd::Batch<Lane>;

  /// An integer quotient out of range betrays a zero divisor, MIN / -1, or an int64 too long for a double.
  static bool is_ordinary([[maybe_unused]] Batch quotient) {
    if constexpr (std::is_integral_v<T>) {
      return simd::all_below(quotient, static_cast<Lane>(std::numeric_limits<T>::max()) + 1);
    } else {
      return true;
    }
  }

  /// fmod, while the quotient is short enough. An infinite divisor, or an overflow, shows as NaN or infinity.
  static bool float_remainder(Batch x, Batch y, Batch& remainder) {
    const Batch dividend = xsimd::abs(x);
    const Batch divisor = xsimd::abs(y);
    const Batch quotient = simd::trunc(simd::divide(dividend, divisor));
    const Batch residue = simd::exact_residue(dividend, quotient, divisor);
    // The division may have rounded up to the next integer.
    remainder = simd::with_sign_of(xsimd::select(residue < Batch(0), residue + divisor, residue), x);
    return simd::all_below(quotient, simd::exact_quotient_limit<Lane>) &&
           simd::all_below(residue, std::numeric_limits<Lane>::infinity());
  }

  /// Where a truncated remainder is not the floored one.
  static auto has_wrong_sign(Batch remainder, Batch y) { return (remainder ^ simd::sign_bit(y)) < Batch(0); }

  /// A zero keeps its sign.
  static Batch floored(Batch remainder, Batch y) {
    return xsimd::select(has_wrong_sign(remainder, y), remainder + y, remainder);
  }

  /// As the scalar function of this name, for finite operands and a divisor that is not zero.
  template <class Step>
  static bool floor_div_by_remainder(Batch x, Batch y, Batch& result, Step step) {
    Batch remainder;
    if (!float_remainder(x, y, remainder)) return false;
    const Batch whole = step(simd::divide(step(x - remainder), y));
    const Batch quotient = xsimd::select(has_wrong_sign(remainder, y), step(whole - Lane{1}), whole);
    const Batch floor = simd::floor(quotient);
    const Batch nearest = xsimd::select(quotient - floor > Batch(0.5), step(floor + Lane{1}), floor);
    result = xsimd::select(quotient == Batch(0), simd::sign_bit(x ^ y), nearest);
    return true;
  }
};

template <class T>
struct BatchForm<rules::TrueDiv, T> : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    result = simd::divide(x, y);
    return true;
  }
};

template <class T, bool Floors, bool GivesRemainder>
struct DivisionInLanes : DivisionForm<T> {
  template <class Batch>
  static bool apply(Batch x, Batch y, Batch& result) {
    if constexpr (std::is_integral_v<T> || (!Floors && !GivesRemainder)) {
      const Batch quotient = Floors ? simd::floor(simd::divide(x, y)) : simd::trunc(simd::divide(x, y));
      result = GivesRemainder ? x - quotient * y : quotient;
      return DivisionInLanes::is_ordinary(quotient);
    } else if constexpr (GivesRemainder) {
      const bool exact = DivisionInLanes::float_remainder(x, y, result);
      if constexpr (Floors) result = simd::with_sign_of(DivisionInLanes::floored(result, y), y);
      return exact;
    } else {
      return DivisionInLanes::floor_div_by_remainder(x, y, result, [](Batch lanes) { return lanes; });
    }
  }
};

template <class T, bool Floors, bool GivesRemainder, class = void>
struct Division : DivisionInLanes<T, Floors, GivesRemainder> {};

template <bool Floors, bool GivesRemainder>
struct Division<std::int32_t, Floors, GivesRemainder> : OwnLoop {
  using T = std::int32_t;

  template <class Element>
  static Hazard loop(const LoopArgs& all, Element element) {
    constexpr std::size_t width = together * simd::Ints::size;
    if (all.count < width || all.hazards != nullptr) return in_two_steps<1>(all, element);
    LoopArgs body = all;
    body.count = all.inputs[0].step != 0 && all.inputs[1].step == 0
                     ? divide_by_one_value<Floors, GivesRemainder>(
                           all.inputs[0].data, read<T>(all.inputs[1], 0), all.output, all.count)
                     : 0;
    Hazard met = Hazard::none;
    if (body.count == 0) {
      body.count = all.count - all.count % width;
      met = in_two_steps<together>(body, element);
    }
    return body.count < all.count ? met | in_two_steps<1>(rest_of<T, T, T>(all, body.count), element) : met;
  }

 private:
  static constexpr std::size_t together = 4;  // registers, as each step waits long for the one before

  template <std::size_t Registers, class Element>
  static Hazard in_two_steps(const LoopArgs& all, Element element) {
    const auto batch = [](const LoopArgs& args, std::size_t index) {
      return TwoStepDivision<Floors, GivesRemainder>::template apply<Registers>(
          address_of<T>(args.inputs[0], index), address_of<T>(args.inputs[1], index),
          address_of<T>(args.output, index));
    };
    return vector_loop<Registers * simd::Ints::size>(all, batch, element);
  }
};

/// With only two lanes, the scalar instruction is as quick as a long division.
template <class T, bool Floors, bool GivesRemainder>
struct Division<T, Floors, GivesRemainder,
                std::enable_if_t<std::is_integral_v<T> && sizeof(T) == 8 && (simd::Doubles::size > 2)>>
    : OwnLoop {
  using Long = LongDivision<T, Floors, GivesRemainder>;

  template <class Element>
  static Hazard loop(const LoopArgs& all, Element element) {
    const auto batch = [](const LoopArgs& args, std::size_t index) {
      const void* const x = address_of<T>(args.inputs[0], index);
      const void* const y = address_of<T>(args.inputs[1], index);
      T results[Long::width];
      if (!in_doubles(x, y, results) && !Long::apply(x, y, results)) return false;
      std::memcpy(address_of<T>(args.output, index), results, sizeof results);
      return true;
    };
    return vector_loop<Long::width>(all, batch, element);
  }

 private:
  static bool in_doubles(const void* x, const void* y, T* results) {
    for (std::size_t index = 0; index < Long::width; index += simd::Doubles::size) {
      const auto lanes = [&](const void* data) {
        return simd::load_as<double, T>(address_of<T>(LoopInput{data}, index));
      };
      simd::Doubles result;
      if (!DivisionInLanes<T, Floors, GivesRemainder>::apply(lanes(x), lanes(y), result)) return false;
      simd::store_as<T>(results + index, result);
    }
    return true;
  }
};

template <class T>
struct BatchForm<rules::TruncDiv, T> : Division<T, /*Floors=*/false, /*GivesRemainder=*/false> {};
template <class T>
struct BatchForm<rules::FloorDiv, T> : Division<T, /*Floors=*/true, /*GivesRemainder=*/false> {};
template <class T>
struct BatchForm<rules::TruncMod, T> : Division<T, /*Floors=*/false, /*GivesRemainder=*/true> {};
template <class T>
struct BatchForm<rules::FloorMod, T> : Division<T, /*Floors=*/true, /*GivesRemainder=*/true> {};

}  // namespace detail
#endif

// The rules of these names over `count` consecutive pairs; see apply_rule.

template <class T>
Hazard true_div(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::TrueDiv>(x, y, out, count);
}

template <class T>
Hazard trunc_div(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::TruncDiv>(x, y, out, count);
}

template <class T>
Hazard floor_div(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::FloorDiv>(x, y, out, count);
}

template <class T>
Hazard trunc_mod(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::TruncMod>(x, y, out, count);
}

template <class T>
Hazard floor_mod(const T* x, const T* y, T* out, std::size_t count) {
  return apply_rule<rules::FloorMod>(x, y, out, count);
}

OPSEM_END_NAMESPACE

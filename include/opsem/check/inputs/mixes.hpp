// Draws single values: of one kind, next to a tie, or in an awkward relation to another.
#pragma once

#include <algorithm>
#include <cstdint>

#include "opsem/check/inputs/random.hpp"
#include "opsem/check/inputs/values.hpp"
#include "opsem/core/unfused.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

enum class Mix : std::uint8_t {
  positive,  ///< 1, 2 or 3, which every operator takes
  plain,     ///< small, of both signs; floats are quarters, so their sums are exact
  moderate,  ///< a byte's range; floats use their whole mantissa
  wide,      ///< any magnitude
  hard,
  special,  ///< plain values among NaN, the infinities and both zeros, or among an integer's limits
  any,
};

/// From 2^low up to 2^(high + 1), with every bit of the mantissa drawn.
inline double any_magnitude(Random& random, int low, int high) {
  const double mantissa = bit_cast<double>(random.bits() >> 12 | bit_cast<std::uint64_t>(1.0));
  return mantissa * two_to(random.small(low, high));
}

inline Element either_sign(Random& random, DType dtype, Element element) {
  const bool has_sign = is_float(dtype) || is_signed_integer(dtype);
  return has_sign && random.one_in(2) ? negated(dtype, element) : element;
}

inline Element wide_element(Random& random, DType dtype) {
  const std::uint64_t bits = random.bits();
  if (!is_float(dtype)) return wrapped(dtype, bits >> (64 - random.small(1, bit_width(dtype))));
  if (random.one_in(4)) return bits % (largest(dtype) + 1);
  if (random.one_in(2)) return std::min(element_of(dtype, any_magnitude(random, -12, 34)), largest(dtype));
  // Decimals that end in 5 or 0: ties that no binary float holds exactly.
  return element_of(dtype, static_cast<double>(bits % 80 * 5) / random.pick({10.0, 100.0, 1000.0}));
}

inline Element special_element(Random& random, DType dtype) {
  return element_of(dtype, random.pick({not_a_number, not_a_number, infinity, -infinity, 0.0, -0.0}));
}

inline Element draw(Random& random, DType dtype, Mix mix) {
  if (mix == Mix::positive) return whole_element(dtype, random.between(1, 3));
  if (dtype == DType::bool_) return random.below(2);
  if (mix == Mix::any) mix = random.pick({Mix::plain, Mix::moderate, Mix::wide, Mix::hard});
  if (mix == Mix::hard) return random.pick(hard_elements(dtype));
  if (mix == Mix::special)
    return random.one_in(2) ? special_element(random, dtype) : draw(random, dtype, Mix::plain);
  Element magnitude = 0;
  if (mix == Mix::wide) {
    magnitude = wide_element(random, dtype);
  } else if (is_float(dtype)) {
    magnitude =
        element_of(dtype, mix == Mix::plain ? random.small(0, 24) / 4.0 : any_magnitude(random, -3, 3));
  } else {
    magnitude = whole_element(dtype, random.between(0, mix == Mix::plain ? 9 : 255));
  }
  return either_sign(random, dtype, magnitude);
}

/// The value itself half of the time, and else a neighbour.
inline Element nudged(Random& random, DType dtype, Element element) {
  return stepped(dtype, element, random.pick({0, 0, 0, 0, 0, 0, -1, -1, 1, 1, -2, 2}));
}

/// Equal or opposite to `other`, or such that their quotient, product or sum is at a tie or a limit.
inline Element related_to(Random& random, DType dtype, Element other) {
  const double real = real_of(dtype, other);
  const double halves = random.small(-40, 40) / 2.0;
  Element element = other;
  switch (random.below(8)) {
    case 0: break;
    case 1: element = negated(dtype, other); break;
    case 2: element = element_of(dtype, real == 0 ? halves : halves / real); break;
    case 3:
      element = is_float(dtype) ? element_of(dtype, real * two_to(-1 - mantissa_bits(dtype)))
                                : wrapped(dtype, largest(dtype) - other);
      break;
    case 4:  // a double would round a large multiple
      element = is_float(dtype) ? element_of(dtype, real * random.small(-100000, 100000))
                                : wrapped(dtype, other * draw(random, dtype, Mix::wide));
      break;
    default: element = element_of(dtype, real * halves);
  }
  return nudged(random, dtype, element);
}

/// The values `origin + k * step`, for k from `low` to `high`, to which a result is rounded.
struct Grid {
  double step = 1;
  std::int64_t low = -128;
  std::int64_t high = 127;
  double origin = 0;
  DType floats = DType::none;  ///< if given, k runs over the values of this type instead
};

/// The middle between a float and the next, or where that would be after the largest.
inline double float_tie(Random& random, DType dtype) {
  const Element top = largest(dtype);
  const Element element = random.one_in(4) ? top : random.bits() % top;
  const Element lower = std::min(element, top - 1);
  const double gap = real_of(dtype, lower + 1) - real_of(dtype, lower);
  const double tie = real_of(dtype, element) + gap / 2;  // exact, so fusing changes nothing
  return random.one_in(2) ? -tie : tie;
}

/// At or next to the middle between two points, or now and then a point itself. Both ends are passed.
inline Element near_tie(Random& random, DType dtype, const Grid& grid) {
  if (grid.floats != DType::none)
    return nudged(random, dtype, element_of(dtype, float_tie(random, grid.floats) * grid.step));
  const std::int64_t end = random.pick({grid.low, grid.high, std::int64_t{0}, std::int64_t{0}});
  const std::int64_t point =
      random.one_in(4) ? end + random.between(-3, 2) : random.between(grid.low, grid.high);
  const double steps = static_cast<double>(point) + (random.one_in(8) ? 0 : 0.5);
  return nudged(random, dtype, element_of(dtype, unfused(steps * grid.step) + grid.origin));
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

// The kinds of input on which a recipe may part from its source, and still be worth having.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "opsem/check/inputs/elements.hpp"
#include "opsem/check/reply.hpp"
#include "opsem/op/families/pointwise/parameter.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// What occurs among some numbers.
struct Traits {
  void include(const Tensor& tensor, std::size_t position) {
    const double value = hard::real_at(tensor, position);
    const bool is_real = is_float(tensor.dtype());
    nan = nan || std::isnan(value);
    infinity = infinity || std::isinf(value);
    negative_zero = negative_zero || (value == 0 && std::signbit(value));
    subnormal =
        subnormal || (is_real && value != 0 && std::abs(value) < float_limits(tensor.dtype()).least_normal);
    double& largest = is_real ? largest_float : largest_integer;
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }

  bool nan = false;
  bool infinity = false;
  bool negative_zero = false;
  bool subnormal = false;
  double largest_float = 0;  ///< of the finite magnitudes
  double largest_integer = 0;
};

/// One difference between a source and a recipe.
struct Site {
  const Tensors& inputs;
  const Reply& source;
  const Reply& recipe;

  /// Of the first output. Nothing if the recipe refuses, or gives another shape or type.
  std::optional<std::size_t> position = {};
  double want = NAN;
  double got = NAN;
  bool is_open = false;  ///< the target leaves the element unspecified

  /// The elements that it follows from: one of each input, or all of a pool's or a resize's.
  Traits operands = {};
  double x = NAN;  ///< if there is just one
  double y = NAN;
  hard::Element x_bits = 0;

  DType dtype() const { return source.outputs[0].dtype(); }
};

struct Corner {
  std::string text;  ///< completes "except on"
  std::function<bool(const Site&)> covers;
  bool is_of_whole_call = false;  ///< it looks at no element
};

using Corners = Vector<Corner>;

inline bool is_tiny(const Site& site) {
  const double least = float_limits(site.dtype()).least_normal;
  return is_float(site.dtype()) && std::abs(site.want) <= least && std::abs(site.got) <= least;
}

/// A sum is as uncertain as its largest term, and a float32 coordinate as its axis is long.
inline bool is_rounding_error(const Site& site) {
  const double epsilon = float_limits(site.dtype()).epsilon;
  double share = std::max(0x1p-16, 4 * epsilon);
  for (const std::int64_t dim : site.inputs[0].shape())
    share = std::max(share, 0x1p-21 * static_cast<double>(dim));
  const double largest = std::max(site.operands.largest_float, site.operands.largest_integer);
  const double bound = std::isnan(site.x) ? share * largest : 2 * epsilon * std::abs(site.want);
  const double error = std::abs(site.got - site.want);
  return is_float(site.dtype()) && std::isfinite(error) && error <= bound;
}

inline Corner integers_beyond(int bits) {
  const auto covers = [bits](const Site& site) {
    const double result = is_integer(site.dtype()) && site.position ? std::abs(site.want) : 0;
    return std::max(site.operands.largest_integer, result) >= hard::two_to(bits);
  };
  return {concat("an integer of 2^", bits, " or more"), covers};
}

/// Those of any operator. Where either of two would do, the earlier is named.
inline Corners corners_of_values() {
  return {
      {"the sign of a zero",
       [](const Site& site) {
         const bool is_spread = std::isnan(site.x) && site.is_open && site.operands.negative_zero;
         return is_float(site.dtype()) && !site.operands.nan &&
                ((site.want == 0 && site.got == 0) || is_spread);
       }},
      {"NaN", [](const Site& site) { return site.operands.nan; }},
      {"an infinity", [](const Site& site) { return site.operands.infinity; }},
      {"a subnormal number", [](const Site& site) { return site.operands.subnormal || is_tiny(site); }},
      {"a result that overflows",
       [](const Site& site) { return site.position && std::isinf(site.want) != std::isinf(site.got); }},
      integers_beyond(53),
      integers_beyond(31),
      integers_beyond(24),
      {"a rounding error in the result", is_rounding_error},
      {"a magnitude of 2^124 or more",
       [](const Site& site) { return site.operands.largest_float >= 0x1p124; }},
      {"an empty tensor",
       [](const Site& site) { return site.source.outputs[0].size() == 0 || site.inputs[0].size() == 0; }},
  };
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE

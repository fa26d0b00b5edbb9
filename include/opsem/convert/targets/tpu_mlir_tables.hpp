// The tables that TPU-MLIR lowers an activation to. Each has 256 entries, and -1 reads the last.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "opsem/convert/lower/constants.hpp"
#include "opsem/rules/bfloat16_variants.hpp"
#include "opsem/rules/round_mode.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir_patterns {

using RealFunction = std::function<double(double)>;

/// For `tpu.Lut`. The zero point is inside the rounding.
inline Result<Tensor> byte_table(const RealFunction& function, const ElementType& from,
                                 const ElementType& to) {
  Reals entries(256);
  for (std::int64_t x = lowest_integer(from.dtype); fits(x, from.dtype); ++x) {
    const double real = function(static_cast<double>(x - from.zero_point) * from.scale);
    entries[static_cast<std::size_t>(x & 255)] =
        std::round(real / to.scale + static_cast<double>(to.zero_point));
  }
  return tensor_of_reals(to.dtype, {1, 1, 1, 256}, entries);
}

/// For `tpu.LutBF16`.
struct TablePair {
  static double entry(double real) { return widen(to_bfloat16_saturating(cast<float>(real))); }

  Reals first = Reals(256);
  Reals second = Reals(256);
};

/// Bases and slopes from -reach to reach. The outermost slopes are those of a chord out to 3 * reach.
inline TablePair slope_tables(const RealFunction& function, double reach) {
  TablePair tables;
  const auto place = [](int step) { return static_cast<std::size_t>(step & 255); };
  for (int step = -128; step < 128; ++step)
    tables.first[place(step)] = TablePair::entry(function(step * reach / 128));
  for (int step = -127; step < 127; ++step) {
    const int lower = step < 0 ? step - 1 : step;
    tables.second[place(step)] =
        TablePair::entry(tables.first[place(lower + 1)] - tables.first[place(lower)]);
  }
  tables.second[127] = TablePair::entry((function(3 * reach) - function(reach)) / 256);
  tables.second[128] = TablePair::entry((function(-3 * reach) - function(-reach)) / -256);
  return tables;
}

/// 1 / x, by x's exponent and by its mantissa. Zero gives the largest number.
inline TablePair reciprocal_tables() {
  TablePair tables;
  for (std::size_t index = 0; index < 128; ++index) {
    const double power =
        index == 0 ? widen(bfloat16::largest()) : std::ldexp(1.0, 63 - static_cast<int>(index));
    tables.first[index] = power;
    tables.first[128 + index] = index == 0 ? power : -power;
    tables.second[index] = tables.second[128 + index] =
        TablePair::entry(128 / static_cast<double>(128 + index));
  }
  return tables;
}

}  // namespace detail::tpu_mlir_patterns
OPSEM_END_NAMESPACE

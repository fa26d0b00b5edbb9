// Keeps float sums from overflowing. Whether a partial sum does depends on the order of the terms, which
// frameworks leave open, and no tolerance covers an infinity.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "opsem/check/inputs/draft.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

inline std::optional<Summation> summation_in(const Draft& draft) {
  const auto closed = draft.op.with(draft.trial.attributes);
  const TensorTypes types = constant_types(draft.trial.inputs);
  if (!closed || !closed->infer(types)) return std::nullopt;
  return closed->binding().family->infer(closed->meaning(), types)->summation;
}

/// Lowers an open input's finite elements to `cap`. Returns the largest magnitude that is left, or 1 if that
/// is more.
inline double cap_magnitudes(Draft& draft, int input, double cap) {
  if (input == Summation::no_input) return 1;
  const auto position = static_cast<std::size_t>(input);
  Tensor& tensor = draft.trial.inputs[position];
  const bool is_open = is_float(tensor.dtype()) && !draft.is_fixed(position);
  for (std::size_t at = 0; is_open && at < tensor.size(); ++at) {
    const double value = real_at(tensor, at);
    if (std::isfinite(value) && std::abs(value) > cap)
      set_element(tensor, at, element_of(tensor.dtype(), std::copysign(cap, value)));
  }
  return std::max(largest_magnitude(tensor.constant_type()), 1.0);
}

inline void keep_sums_finite(Draft& draft) {
  if (draft.op.signature().is_elementwise || !is_float(draft.aim.dtype) || !draft.status) return;
  const auto sum = summation_in(draft);
  if (!sum || sum->terms < 1 || !is_float(sum->precision)) return;
  // A quarter each for the terms and the addend leaves room for rounding. A mean divides only at the end.
  const double room = real_of(sum->precision, largest(sum->precision)) / 4;
  const double each = room / static_cast<double>(sum->terms) / std::max(std::abs(sum->weight), 1.0);
  const double other = cap_magnitudes(draft, sum->other_factor, infinity);
  const bool can_share = sum->other_factor != Summation::no_input &&
                         !draft.is_fixed(static_cast<std::size_t>(sum->other_factor));
  const double own =
      cap_magnitudes(draft, sum->factor, std::max(each / other, can_share ? std::sqrt(each) : 0));
  if (sum->other_factor != sum->factor) cap_magnitudes(draft, sum->other_factor, each / own);
  cap_magnitudes(draft, sum->addend, room / std::max(std::abs(sum->addend_weight), 1.0));
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

// Finds inputs on which the schemes that fit a dump part ways.
//
// For one multiplier a scheme is a staircase, so two are equal if each step begins at the same accumulator.
// Bisection finds where one member of a group steps; the others are asked there and just before.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "opsem/check/identify/candidates.hpp"
#include "opsem/check/inputs/random.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::identification {

/// The accumulators to try with one multiplier.
struct Row {
  Scaling scaling;
  Vector<std::int64_t> accumulators;
};

/// As wide a mantissa and as long a shift as the chip is known to take.
inline std::optional<Scaling> as_integer_like(double real, Span<Scaling> own) {
  int bits = 7;
  int longest_shift = 31;
  for (const Scaling& scaling : own) {
    for (const int wider : {8, 15, 16, 31}) {
      if (scaling.given.mantissa >> bits != 0) bits = std::max(bits, wider);
    }
    longest_shift = std::max(longest_shift, bits == 31 ? 62 : scaling.given.shift);
  }
  int exponent = 0;
  const auto mantissa = static_cast<std::int32_t>(std::ldexp(std::frexp(real, &exponent), bits));
  if (bits - exponent > longest_shift) return std::nullopt;
  return Scaling::of_integer(mantissa, bits - exponent);
}

/// In the dump's form. A small multiplier shows its last bits, and a power of two makes exact ties.
inline Vector<Scaling> telling_scalings(Span<Scaling> own) {
  hard::Random random(0);
  const auto near = [&](int exponent) {
    return std::ldexp(static_cast<double>(random.bits() >> 12) + 0x1p52, exponent - 52);
  };
  Vector<double> reals = {near(-23), 0.25, near(-5), 0.5, 0x1p-9};
  for (int round = 0; round < 4; ++round) {
    for (const int exponent : {-24, -23, -22, -20, -16, -12, -8, -3, -1}) reals.push_back(near(exponent));
  }

  // A layer has one of each. Three times the one is exactly the other, so that ties stay within reach.
  constexpr float input = 0x1.2f3a58p-5F;
  constexpr float output = 3 * input;
  Vector<Scaling> scalings;
  for (const double real : reals) {
    if (own[0].form == Form::real) scalings.push_back({Form::real, real});
    if (own[0].form == Form::scales)
      scalings.push_back(Scaling::of_scales(input, cast<float>(3 * real), output));
    if (own[0].form != Form::integer) continue;
    if (const auto scaling = as_integer_like(real, own)) scalings.push_back(*scaling);
  }
  return scalings;
}

/// The outputs whose steps are looked at: all within `dense` of the zero point, and a few at each magnitude.
inline Vector<std::int64_t> telling_levels(const OutputRange& range, std::int64_t dense) {
  Vector<std::int64_t> levels;
  const auto add = [&](std::int64_t level) {
    if (level > range.lowest && level <= range.highest) levels.push_back(level);
  };
  const std::int64_t centre = clamp(range.zero_point, range.lowest, range.highest);
  for (std::int64_t offset = 0; offset < std::int64_t{1} << 32; offset += offset < dense ? 1 : offset / 3) {
    add(centre + offset + 1);
    add(centre - offset);
  }
  add(range.lowest + std::int64_t{1});
  add(range.highest);
  return levels;
}

/// Splits candidates into ever smaller groups. Those already ruled out are split from those that fit, too,
/// so that the inputs found identify the scheme without the first dump.
class Separator {
 public:
  using Group = Vector<const Candidate*>;  ///< one that fits comes first

  Separator(const Candidates& fitting, const Candidates& ruled_out, const Target& target, std::int64_t widest)
      : target_(target), widest_(widest) {
    for (const Candidates* candidates : {&fitting, &ruled_out}) {
      for (const Candidate& candidate : *candidates) {
        const auto place = static_cast<std::size_t>(candidate.accumulation);
        groups_.resize(std::max(groups_.size(), place + 1));
        groups_[place].push_back(&candidate);
      }
    }
    const auto is_out = [](const Group& group) { return group.empty() || group[0]->counterexample; };
    groups_.erase(std::remove_if(groups_.begin(), groups_.end(), is_out), groups_.end());
  }

  void search(const Scaling& scaling, Span<std::int64_t> levels) {
    StoredMultipliers stored({&scaling, 1});
    stored_ = &stored;
    Row row = {scaling, {}};
    // Past int32, real code overflows in ways of its own.
    limit_ = std::min(widest_, cast<std::int64_t>(0x1p29 / scaling.real));
    const OutputRange& range = target_.range;
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      for (const std::int64_t level : steps_alike(groups_[index]) ? Span<std::int64_t>() : levels) {
        const std::int64_t step = first_at(groups_[index][0]->scheme, level, scaling.real);
        const bool split_at = consider(index, step, row);
        if ((consider(index, step - 1, row) || split_at) && steps_alike(groups_[index])) break;
      }
      // Outside the range.
      for (const double level : {range.highest + 2.0, range.lowest - 2.0})
        consider(index, cast<std::int64_t>((level - range.zero_point) * 1.1 / scaling.real), row);
    }
    stored_ = nullptr;
    if (!row.accumulators.empty()) rows.push_back(std::move(row));
  }

  const Vector<Group>& groups() const { return groups_; }

  Vector<Row> rows;

 private:
  const Multiplier& multiplier(const RequantScheme& scheme) const { return stored_->of(scheme).front(); }

  std::int32_t predict(const RequantScheme& scheme, std::int64_t accumulator) const {
    return target_.predict(scheme, accumulator, multiplier(scheme));
  }

  /// With this multiplier, the members can differ only outside the range.
  bool steps_alike(const Group& group) const {
    const auto arithmetic = [&](const Candidate* member) {
      const RequantScheme& scheme = member->scheme;
      const Multiplier& by = multiplier(scheme);
      const bool is_plain = is_fixed_point(scheme.format) && scheme.format != MultiplierFormat::q15_narrowing;
      return std::tuple(
          pack_fields(is_plain ? MultiplierFormat::q31 : scheme.format, scheme.roundings, scheme.rounding,
                      scheme.zero_point, scheme.composition == ScaleComposition::in_turn_dividing),
          by.mantissa, by.shift, by.factor, by.before, by.after);
    };
    const auto first = arithmetic(group[0]);
    return std::all_of(group.begin() + 1, group.end(),
                       [&](const Candidate* member) { return arithmetic(member) == first; });
  }

  /// The least accumulator that gives `level` or more.
  std::int64_t first_at(RequantScheme scheme, std::int64_t level, double real) const {
    scheme.overflow = Overflow::saturates;
    const Multiplier& by = multiplier(scheme);
    const double distance = std::abs(cast<double>(level - target_.range.zero_point));
    if (distance - 2 > 4 * real * cast<double>(limit_)) return 0;  // out of reach
    std::int64_t high = std::min(limit_, cast<std::int64_t>((distance + 2) * 4 / real + 1));
    std::int64_t low = -high;
    while (low < high) {
      const std::int64_t middle = low + (high - low) / 2;
      if (target_.predict(scheme, middle, by) < level) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Not on an input that real code overflows on.
  bool parts(const Group& group, std::int64_t accumulator) const {
    const std::int32_t first = predict(group[0]->scheme, accumulator);
    const auto differs = [&](const Candidate* member) {
      return predict(member->scheme, accumulator) != first;
    };
    const auto overflows = [&](const Candidate* member) {
      return any(left_shift_hazard(member->scheme, accumulator, multiplier(member->scheme)));
    };
    return std::any_of(group.begin() + 1, group.end(), differs) &&
           std::none_of(group.begin(), group.end(), overflows);
  }

  bool consider(std::size_t index, std::int64_t accumulator, Row& row) {
    accumulator = clamp(accumulator, -limit_, limit_);
    if (!parts(groups_[index], accumulator)) return false;
    row.accumulators.push_back(accumulator);
    for (std::size_t other = 0; other < groups_.size(); ++other) {
      if (!parts(groups_[other], accumulator)) continue;
      const std::int32_t first = predict(groups_[other][0]->scheme, accumulator);
      Group same;
      Group rest;
      for (const Candidate* member : groups_[other])
        (predict(member->scheme, accumulator) == first ? same : rest).push_back(member);
      groups_[other] = std::move(same);
      if (!rest[0]->counterexample) groups_.push_back(std::move(rest));
    }
    return true;
  }

  Target target_;
  std::int64_t widest_;     ///< accumulator
  std::int64_t limit_ = 0;  ///< the same, with this multiplier
  Vector<Group> groups_;
  StoredMultipliers* stored_ = nullptr;
};

}  // namespace detail::identification
OPSEM_END_NAMESPACE

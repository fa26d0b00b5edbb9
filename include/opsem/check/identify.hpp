// Which requantization schemes fit what a chip computed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#include "opsem/check/identify/next_dump.hpp"

OPSEM_BEGIN_NAMESPACE

/// What the separating inputs may not change, for a chip that cannot be programmed freely.
struct IdentifyOptions {
  bool keeps_multipliers = false;
  bool keeps_range = false;  ///< the zero point and the clamp
};

struct Identification {
  std::size_t elements = 0;
  Candidates fitting;      ///< the known ones first
  Candidates ruled_out;    ///< the nearest first, then the rest of those that were counted
  std::size_t groups = 0;  ///< among those that fit; 1 if the dump settles it

  /// With several groups: inputs on which they all differ. Fill in its outputs from the chip, and ask again.
  std::optional<Dump> separating = {};
};

namespace detail::identification {

/// A dump, checked and ready for candidates.
class Readings {
 public:
  static Result<Readings> of(const Dump& given, Span<Binding> catalog) {
    const auto dump = completed(given);
    if (!dump) return dump.status();
    Readings readings;
    readings.dump = *dump;
    const Status status = readings.read(catalog);
    return {std::move(readings), status};
  }

  Space space() const {
    const auto is_huge = [](const Scaling& scaling) { return scaling.real >= 0x1.fffffp29; };
    return {channels.scalings[0].form, target.dtype,
            std::any_of(channels.scalings.begin(), channels.scalings.end(), is_huge), samples_.size()};
  }

  /// Finds the counterexample. Counts the mismatches, unless they exceed `most`.
  void judge(Candidate& candidate, StoredMultipliers& stored, std::size_t most) const {
    const RequantScheme& scheme = candidate.scheme;
    const Vector<Multiplier>& multipliers = stored.of(scheme);
    std::size_t mismatches = 0;
    std::int64_t largest_error = 0;
    const std::size_t sums = std::min(static_cast<std::size_t>(candidate.accumulation), samples_.size() - 1);
    for (const Sample& sample : samples_[sums]) {
      const Multiplier& by = multipliers[sample.channel];
      const std::int32_t predicted = target.predict(scheme, sample.accumulator, by);
      if (predicted == sample.output || fits_after_overflow(scheme, sample, by)) continue;
      if (mismatches == 0) {
        candidate.counterexample = {sample.position, sample.accumulator,
                                    channels.scalings[sample.channel].real, sample.output, predicted};
      }
      mismatches += sample.repeats;
      if (mismatches > most) return;
      largest_error = std::max(largest_error, std::abs(std::int64_t{predicted} - sample.output));
    }
    candidate.mismatches = mismatches;
    candidate.largest_error = largest_error;
  }

  Dump dump;
  Target target;
  Channels channels;

 private:
  Status read(Span<Binding> catalog) {
    const auto sums = dump.layer ? layer_sums(dump, Accumulation::exact, catalog) : dump.accumulators;
    if (const Status status = sums ? check_tensors(*sums, dump.outputs) : sums.status(); !status)
      return status;
    const bool is_flat = sums->shape().rank() <= 1 && !dump.layer;
    const auto lists = read_channels(dump, is_flat ? dump.outputs.shape() : sums->shape());
    const auto range = read_target(dump);
    if (!lists || !range) return lists.status().and_also(range.status());
    channels = *lists;
    target = *range;
    samples_.push_back(read_samples(*sums, dump.outputs, channels));
    if (!may_saturate_pairs(dump)) return {};

    const auto pairs = layer_sums(dump, Accumulation::saturating_pairs, catalog);
    const auto halves = layer_sums(dump, Accumulation::saturating_pairs_in_halves, catalog);
    if (!pairs || !halves) return pairs.status().and_also(halves.status());
    samples_.push_back(read_samples(*pairs, dump.outputs, channels));
    if (std::memcmp(pairs->data(), halves->data(), pairs->size_bytes()) != 0)
      samples_.push_back(read_samples(*halves, dump.outputs, channels));
    return {};
  }

  /// With a multiplier above 1, gemmlowp and its heirs shift the accumulator left in int32, where it wraps.
  bool fits_after_overflow(const RequantScheme& scheme, const Sample& sample, const Multiplier& by) const {
    if (by.shift < 0 || !any(left_shift_hazard(scheme, sample.accumulator, by))) return false;
    const auto wrapped = static_cast<std::int32_t>(static_cast<std::uint64_t>(sample.accumulator)
                                                   << std::max(31 - by.shift, 0));
    return target.predict(scheme, wrapped, {by.mantissa, std::max(by.shift, 31)}) == sample.output;
  }

  Vector<Vector<Sample>> samples_;  ///< for each accumulation
};

/// All but the groups.
inline Identification judge_all(const Readings& readings, Span<Binding> catalog) {
  Identification result = {readings.dump.outputs.size(), {}, {}};
  StoredMultipliers stored(readings.channels.scalings);
  std::size_t fewest = SIZE_MAX;
  std::optional<std::size_t> nearest;  // if it is not a known one
  for (Candidate& candidate : Census(readings.space(), catalog).ranked()) {
    const bool known = candidate.is_known();
    readings.judge(candidate, stored, known ? SIZE_MAX : fewest == 0 ? 0 : fewest - 1);
    if (candidate.mismatches.value_or(SIZE_MAX) < fewest) {
      fewest = *candidate.mismatches;
      if (nearest) result.ruled_out[*nearest].mismatches.reset();
      nearest = !known && fewest > 0 ? std::optional(result.ruled_out.size()) : std::nullopt;
    }
    (candidate.counterexample ? result.ruled_out : result.fitting).push_back(std::move(candidate));
  }
  std::stable_sort(result.ruled_out.begin(), result.ruled_out.end(),
                   [](const Candidate& a, const Candidate& b) {
                     return a.mismatches.value_or(SIZE_MAX) < b.mismatches.value_or(SIZE_MAX);
                   });
  return result;
}

inline void separate(Identification& result, const Readings& readings, const IdentifyOptions& options,
                     Span<Binding> catalog) {
  const Dump& dump = readings.dump;
  Target target = readings.target;
  if (!options.keeps_range) {  // an odd zero point, with room on both sides
    target.range = full_range(target.dtype);
    target.range.zero_point = is_signed_integer(target.dtype) ? 3 : target.range.highest / 2 + 4;
  }
  constexpr std::size_t most_kept = 64;
  Vector<Scaling> scalings = readings.channels.scalings;
  if (!options.keeps_multipliers) scalings = telling_scalings(scalings);
  scalings.resize(std::min(scalings.size(), most_kept));

  const bool is_narrow = !dump.layer && dump.accumulators.dtype() < DType::int32;
  const auto limit =
      static_cast<std::int64_t>(highest_integer(is_narrow ? dump.accumulators.dtype() : DType::int32));
  const Vector<std::int64_t> levels = telling_levels(target.range, options.keeps_multipliers ? 256 : 4);
  Separator separator(result.fitting, result.ruled_out, target, limit);
  for (const Scaling& scaling : scalings) separator.search(scaling, levels);

  Vector<Separator::Group> groups = separator.groups();
  std::sort(groups.begin(), groups.end(), [](const auto& a, const auto& b) { return a[0] < b[0]; });
  for (const Separator::Group& group : groups) {
    for (const Candidate* member : group) {
      if (!member->counterexample)
        result.fitting[static_cast<std::size_t>(member - result.fitting.data())].group = result.groups;
    }
    ++result.groups;
  }
  if (result.groups > 1)
    result.separating =
        next_dump(dump, separator.rows, scalings, target, readings.space().accumulations, catalog);
}

inline Result<Identification> identify(const Dump& dump, const IdentifyOptions& options,
                                       Span<Binding> catalog) {
  const auto readings = Readings::of(dump, catalog);
  if (!readings) return readings.status();
  Identification result = judge_all(*readings, catalog);
  if (!result.fitting.empty()) separate(result, *readings, options, catalog);
  return result;
}

}  // namespace detail::identification

/// Tries every combination of a scheme's parameters. That none fits is a result; a dump that is empty or
/// inconsistent is `invalid`. Like `find`, it needs the catalog.
template <class Deferred = void>
Result<Identification> identify(const Dump& dump, const IdentifyOptions& options = {}) {
  return detail::identification::identify(dump, options, detail::catalog<Deferred>());
}

OPSEM_END_NAMESPACE

// Runs both sides on hard inputs, and keeps what is worth reporting.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "opsem/check/diff/domain.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// What came of one trial.
struct Meeting {
  DiffCall a;
  std::optional<DiffCall> b = {};  ///< if A defines anything
  Comparison comparison = {};

  bool is_answered() const { return b && is_an_answer(b->reply.status); }
};

/// The hazard that a status names, or else what kind of failure it is.
inline std::string cause_of(const Status& status) {
  const std::string message = status.message();
  if (const std::string_view hazard = hazard_in(message); !hazard.empty()) return std::string(hazard);
  if (status.answer() == Answer::refused) return std::string(name_of(status.refusal()));
  const std::size_t first = message.rfind("; ");
  const std::string reason = first == std::string::npos ? reason_in(message) : message.substr(first + 2);
  return reason.find('[') == std::string::npos ? reason : "other";  // shapes would make a cause of each call
}

inline std::size_t size_of_inputs(Span<Tensor> inputs) {
  std::size_t size = 0;
  for (const Tensor& input : inputs) size += input.size();
  return size;
}

inline bool has_zero(Span<double> numbers) {
  return std::find(numbers.begin(), numbers.end(), 0) != numbers.end();
}

class Search {
 public:
  /// What is known of one type of the main input.
  struct TypeRecord {
    bool b_refuses = false;
    bool b_takes = false;
    std::size_t compared = 0;
    Vector<Trial> kinds;  ///< compared trials that differ in more than their operands' shapes and values
  };

  Search(const Pairing& pairing, const Domain& domain, const DiffOptions& options)
      : pairing_(pairing), domain_(domain), options_(options) {}

  /// Fails if the side has no trials.
  Status draw_from(std::size_t side, const TrialOptions& wanted) {
    return for_each_trial(pairing_.op(side), wanted, [&](const Trial& drawn) {
      const auto trial = pairing_.shared_part(side, drawn, options_.inputs.vary_optional_attributes);
      if (trial) examine(*trial);
      return true;
    });
  }

  void examine(const Trial& trial) {
    constexpr int most_splits = 32;
    int splits = most_splits;
    examine(trial, splits, /*is_whole=*/true);
  }

  const TypeRecord& record_of(DType dtype) const { return records_[static_cast<std::size_t>(dtype)]; }
  bool has_difference() const { return best_.has_value(); }

  /// No later one could be of a more telling kind.
  bool has_plain_difference() const {
    return best_ && std::get<0>(best_->first).first == DifferenceKind::value && !std::get<1>(best_->first);
  }

  /// The most telling difference, made as small as it can be while it stays of its kind.
  Discrepancy smallest_difference() const {
    const Rank rank = best_->first;
    const Trial& found = best_->second;
    const auto still_differs = [&](const Trial& trial) {
      const auto meeting = meet_shrunk(trial, found);
      return meeting && meeting->comparison.kind && kind_of(*meeting) == std::get<0>(rank);
    };
    const Meeting meeting =
        *meet(options_.shrinks ? shrink(found, still_differs, domain_.shrink_options()) : found);
    return {*meeting.comparison.kind, meeting.a, *meeting.b};
  }

  void shrink_examples() {
    constexpr std::size_t calls_for_each = 150;
    ShrinkOptions options = domain_.shrink_options();
    options.most_calls = calls_for_each;
    for (std::size_t index = 0; index < examples_.size(); ++index) {
      SetAside& entry = report.set_aside[index];
      const auto stays_aside = [&](const Trial& trial) {
        const auto meeting = meet_shrunk(trial, examples_[index]);
        if (!meeting || (entry.is_of_b && !meeting->b)) return false;
        const DiffCall& call = entry.is_of_b ? *meeting->b : meeting->a;
        if (call.reply.status.answer() != entry.answer || cause_of(call.reply.status) != entry.cause)
          return false;
        entry.example = call;
        return true;
      };
      shrink(examples_[index], stays_aside, options);
    }
  }

  /// Of a trial that was compared.
  std::pair<DiffCall, DiffCall> calls_for(const Trial& trial) const {
    const Meeting meeting = *meet(trial);
    return {meeting.a, *meeting.b};
  }

  DiffReport report;
  Status first_refusal;   ///< of B's, for a type
  Status first_obstacle;  ///< to putting a call that A defines to B

 private:
  /// The kind of a difference, and among B's refusals that of a value before that of a shape or a type.
  using Kind = std::pair<DifferenceKind, int>;

  /// The least is reported: after the kind, come a plain call, a common type and few elements.
  using Rank = std::tuple<Kind, bool, std::ptrdiff_t, std::size_t>;

  static Kind kind_of(const Meeting& meeting) {
    const Status& status = meeting.b->reply.status;
    const int lateness = status.has_outputs() || refuses_a_value(status) ? 0
                         : status.refusal() == Refusal::dtype            ? 2
                                                                         : 1;
    return {*meeting.comparison.kind, lateness};
  }

  Rank rank_of(const Trial& trial, const Meeting& meeting) const {
    constexpr DType common[] = {DType::int32, DType::float32, DType::int8,
                                DType::uint8, DType::int64,   DType::float64};
    const DType dtype = trial.inputs[domain_.main()].dtype();
    return {kind_of(meeting), is_odd(trial),
            std::find(std::begin(common), std::end(common), dtype) - std::begin(common),
            size_of_inputs(trial.inputs)};
  }

  /// A call that no model makes is a poor example.
  bool is_odd(const Trial& trial) const {
    const auto is_empty = [](const Tensor& input) { return !input.type().omitted() && input.size() == 0; };
    return mixes_types(trial) || has_zero_scale(trial) || has_offset_weights(trial) ||
           std::any_of(trial.inputs.begin(), trial.inputs.end(), is_empty);
  }

  bool has_offset_weights(const Trial& trial) const {
    if (trial.inputs.size() < 2 || domain_.name_of_input(1) != "weights") return false;
    const TensorType& type = trial.inputs[1].type();
    if (!type.quantization || !is_signed_integer(type.dtype)) return false;
    const Span<std::int64_t> points = type.quantization->zero_points();
    return std::any_of(points.begin(), points.end(), [](std::int64_t point) { return point != 0; });
  }

  bool has_zero_scale(const Trial& trial) const {
    for (const auto& [name, value] : trial.attributes) {
      if (mentions(name, "_scale") && has_zero(value.reals())) return true;
    }
    for (std::size_t index = 0; index < trial.inputs.size(); ++index) {
      const Tensor& input = trial.inputs[index];
      if (input.type().quantization && has_zero(input.type().quantization->scales())) return true;
      const bool holds_scales = !input.type().omitted() && mentions(domain_.name_of_input(index), "_scale");
      for (std::size_t at = 0; holds_scales && at < input.size(); ++at) {
        if (hard::real_at(input, at) == 0) return true;
      }
    }
    return false;
  }

  bool mixes_types(const Trial& trial) const {
    for (std::size_t index = 0; index < trial.inputs.size(); ++index) {
      const TensorType& type = trial.inputs[index].type();
      if (type.omitted() || !domain_.is_operand(index) || domain_.is_condition(index)) continue;
      if (type.weak || type.dtype != trial.inputs[domain_.main()].dtype()) return true;
    }
    return false;
  }

  /// Scales shrink to 1, and not to 0.
  std::optional<Meeting> meet_shrunk(const Trial& trial, const Trial& original) const {
    return has_zero_scale(trial) && !has_zero_scale(original) ? std::nullopt : meet(trial);
  }

  /// Nothing for a trial outside the domain.
  std::optional<Meeting> meet(const Trial& trial, Status* obstacle = nullptr) const {
    if (!domain_.admits(trial)) return std::nullopt;
    const auto a = pairing_.closed_a(trial);
    if (!a) return std::nullopt;
    Meeting meeting = {{*a, trial.inputs, reply_to(*a, trial.inputs)}};
    if (meeting.a.reply.status.answer() == Answer::invalid) return std::nullopt;
    if (!defines_anything(meeting.a.reply)) return meeting;
    DiffCall& b = meeting.b.emplace(pairing_.call_of_b(*a, trial));
    if (b.reply.status.answer() == Answer::invalid && obstacle != nullptr && *obstacle)
      *obstacle = b.reply.status;
    if (b.reply.status.answer() == Answer::invalid || !has_required_inputs(b)) return std::nullopt;
    if (b.reply.status) b.reply = reply_to(b.op, b.inputs);
    if (meeting.is_answered()) meeting.comparison = compare(meeting.a.reply, b.reply);
    return meeting;
  }

  static bool has_required_inputs(const DiffCall& call) {
    return !call.reply.status || call.inputs.size() >= call.op.signature().required_inputs;
  }

  /// One refused element hides all the others, so such a trial is tried again in halves.
  void examine(const Trial& trial, int& splits, bool is_whole) {
    const auto meeting = meet(trial, &first_obstacle);
    if (!meeting) return;
    if (is_whole) note_what_is_undefined(trial, *meeting);
    if (meeting->is_answered()) note_answers(trial, *meeting);
    const Status& last = meeting->b ? meeting->b->reply.status : meeting->a.reply.status;
    if (!refuses_a_value(last) || !pairing_.op(0).signature().is_elementwise || splits == 0) return;
    const Shape& shape = trial.inputs[domain_.main()].shape();
    const std::int64_t* longest = std::max_element(shape.begin(), shape.end());
    if (longest == shape.end() || *longest < 2) return;
    --splits;
    const AxisGroup group = aligned_with(trial, {domain_.main(), static_cast<int>(longest - shape.begin())});
    int first_share = splits / 2;
    splits -= first_share;
    examine(cut(trial, group, 0, *longest / 2), first_share, false);
    splits += first_share;
    examine(cut(trial, group, *longest / 2, *longest - *longest / 2), splits, false);
  }

  void note_what_is_undefined(const Trial& trial, const Meeting& meeting) {
    if (!meeting.a.reply.status) set_aside(trial, meeting.a, false);
    if (meeting.b && !meeting.is_answered()) set_aside(trial, *meeting.b, true);
  }

  void set_aside(const Trial& trial, const DiffCall& call, bool is_of_b) {
    const Status& status = call.reply.status;
    const std::string cause = cause_of(status);
    const auto is_it = [&](const SetAside& entry) {
      return entry.is_of_b == is_of_b && entry.answer == status.answer() && entry.cause == cause;
    };
    auto& entries = report.set_aside;
    const auto index =
        static_cast<std::size_t>(std::find_if(entries.begin(), entries.end(), is_it) - entries.begin());
    if (index == entries.size()) {
      entries.push_back({is_of_b, status.answer(), cause, 0, call});
      examples_.push_back(trial);
    } else if (std::pair(is_odd(trial), size_of_inputs(trial.inputs)) <
               std::pair(is_odd(examples_[index]), size_of_inputs(examples_[index].inputs))) {
      entries[index].example = call;
      examples_[index] = trial;
    }
    entries[index].count += static_cast<std::uint64_t>(std::max<std::int64_t>(status.unspecified_count(), 1));
  }

  void note_answers(const Trial& trial, const Meeting& meeting) {
    const Status& status = meeting.b->reply.status;
    TypeRecord& record = records_[static_cast<std::size_t>(trial.inputs[domain_.main()].dtype())];
    if (status.refusal() != Refusal::dtype) {
      record.b_takes = true;
    } else if (!mixes_types(trial)) {
      record.b_refuses = true;
    }
    if (status.refusal() == Refusal::dtype && first_refusal) first_refusal = status;
    if (meeting.comparison.kind) {
      const Rank rank = rank_of(trial, meeting);
      if (!best_ || rank < best_->first) best_.emplace(rank, trial);
    }
    if (!status.has_outputs()) return;
    note_coverage(trial, meeting);
    ++record.compared;
    if (meeting.comparison.kind && !mixes_types(trial))
      report.differing_types = report.differing_types | set_of(trial.inputs[domain_.main()].dtype());
    constexpr std::size_t most_kinds = 16;
    const auto is_like = [&](const Trial& other) { return differ_only_in_operands(trial, other); };
    if (record.kinds.size() < most_kinds && std::none_of(record.kinds.begin(), record.kinds.end(), is_like))
      record.kinds.push_back(trial);
  }

  bool differ_only_in_operands(const Trial& a, const Trial& b) const {
    if (a.inputs.size() != b.inputs.size()) return false;
    for (std::size_t index = 0; index < a.inputs.size(); ++index) {
      const TensorType& x = a.inputs[index].type();
      const TensorType& y = b.inputs[index].type();
      if (!domain_.is_operand(index) ? !same_tensor(a.inputs[index], b.inputs[index])
                                     : x.dtype != y.dtype || x.weak != y.weak || !same_scaling(x, y))
        return false;
    }
    return to_string(OperatorName{{}, {}, {}, a.attributes}) ==
           to_string(OperatorName{{}, {}, {}, b.attributes});
  }

  void note_coverage(const Trial& trial, const Meeting& meeting) {
    Coverage& coverage = report.coverage;
    const Tensor& main = trial.inputs[domain_.main()];
    ++coverage.trials;
    coverage.elements += count_defined(meeting.a.reply);
    coverage.dtypes = coverage.dtypes | set_of(main.dtype());
    coverage.mixes_types = coverage.mixes_types || mixes_types(trial);
    coverage.lowest_rank = std::min(coverage.lowest_rank, main.shape().rank());
    coverage.highest_rank = std::max(coverage.highest_rank, main.shape().rank());
    for (const std::int64_t dim : main.shape()) coverage.longest_dim = std::max(coverage.longest_dim, dim);
    for (const Attribute& attribute : trial.attributes) {
      if (!pairing_.is_settled_by_b({Place::attribute, attribute.name}))
        add_name(coverage.attributes, attribute.name);
    }
    report.within_tolerance += meeting.comparison.within_tolerance;
    const auto bound = joint_tolerance(meeting.a.reply.tolerance, meeting.b->reply.tolerance);
    const auto width = [](const Tolerance& one) { return one.relative + one.absolute; };
    if (bound && main.size() > 0 && (!report.tolerance || width(*bound) < width(*report.tolerance)))
      report.tolerance = bound;
  }

  const Pairing& pairing_;
  const Domain& domain_;
  const DiffOptions& options_;
  TypeRecord records_[dtype_count];
  std::optional<std::pair<Rank, Trial>> best_;
  Vector<Trial> examples_;  ///< for each entry that is set aside
};

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

// Finds the smallest input on which two operators part ways, and names the rules that differ.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/diff/causes.hpp"
#include "opsem/check/diff/same_rules.hpp"
#include "opsem/check/diff/sweep.hpp"
#include "opsem/check/diff/text.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

inline Status check_options(const Operator& a, const Operator& b, const DiffOptions& options) {
  constexpr std::int64_t most_shards = 65536;
  const auto [index, count] = options.shard;
  if (count < 1 || count > most_shards || index < 1 || index > count)
    return invalid("there is no shard ", index, '/', count, ": I/N needs 1 <= I <= N <= ", most_shards);
  if (count > 1 && !options.exhaustive) return invalid("only an exhaustive run has shards");
  if (options.inputs.count == 0) return invalid("no trials were asked for, and that is no pass");
  if (std::max(options.inputs.types.size(), options.inputs.fixed.size()) > a.signature().input_count())
    return invalid("more inputs are given than ", a.name(), " takes: ", list_words(a.signature().inputs));
  if (!options.exhaustive) return {};
  if (options.filter) return invalid("an exhaustive run cannot have a filter");
  for (const Operator* op : {&a, &b}) {
    if (!can_be_swept(*op))
      return invalid("an exhaustive run needs results that each depend on one element of each input, and ",
                     op->name(), " has others");
  }
  return {};
}

class Inquiry {
 public:
  Inquiry(const Pairing& pairing, const DiffOptions& options)
      : pairing_(pairing),
        options_(options),
        domain_(pairing, options),
        search_(pairing, domain_, options),
        types_of_a_(input_dtypes(pairing.op(0), domain_.options_for_a())) {}

  Result<DiffReport> run() && {
    const Status drawn = search_.draw_from(0, domain_.options_for_a());
    if (!search_.has_plain_difference()) {
      const DTypeSet types = types_of_a_ != DTypeSet{} ? types_of_a_ : domain_.dtypes();
      static_cast<void>(search_.draw_from(1, domain_.options_for_b(types)));  // B's trials only add to A's
    }
    if (!search_.has_difference()) search_suspect_types();
    note_limits();
    note_types();
    if (const Status status = check_common_ground(drawn); !status) return status;
    if (!search_.has_difference()) prove_by_rules();
    if (options_.exhaustive || (!search_.has_difference() && report().proof.empty())) {
      if (const Status status = sweep(); !status) return status;
    }
    if (search_.has_difference()) {
      Discrepancy& difference = report().difference.emplace(search_.smallest_difference());
      difference.causes = causes_of(difference);
      if (difference.causes.empty())
        difference.causes = {
            {"no single rule, but the operator", pairing_.op(0).name(), pairing_.op(1).name()}};
      difference.other_rules = other_rules_of(difference);
      report().proof.clear();
    }
    if (options_.shrinks) search_.shrink_examples();
    report().pairings = pairing_.describe_links();
    report().verdict = report().difference       ? DiffVerdict::differ
                       : !report().proof.empty() ? DiffVerdict::proved_equal
                                                 : DiffVerdict::no_difference_found;
    return std::move(report());
  }

 private:
  DiffReport& report() { return search_.report; }

  /// The types take turns, which leaves few calls for the one or two that have a kernel of their own.
  void search_suspect_types() {
    TrialOptions wanted = domain_.options_for_a();
    wanted.dtypes = suspect_types(pairing_.op(0), pairing_.op(1), types_of_a_);
    wanted.seed += 2;
    if (wanted.dtypes != DTypeSet{} && wanted.dtypes != types_of_a_)
      static_cast<void>(search_.draw_from(0, wanted));
  }

  void note_types() {
    for_each_dtype(domain_.dtypes(), [&](DType dtype) {
      const Search::TypeRecord& record = search_.record_of(dtype);
      if (record.b_takes) shared_types_ = shared_types_ | set_of(dtype);
      if (record.b_refuses && !record.b_takes)
        report().types_b_refuses = report().types_b_refuses | set_of(dtype);
    });
  }

  void note_limits() {
    for (std::size_t input = 0; input < pairing_.op(0).signature().input_count(); ++input) {
      const TensorType type = domain_.type_of(input);
      if (type.omitted() && !type.shape.has_rank()) continue;
      const std::string limit = domain_.is_fixed(input) ? literal_of(options_.inputs.fixed[input])
                                : type.omitted()        ? concat("of shape ", type.shape)
                                                        : to_string(type);
      report().notes.push_back(concat(domain_.name_of_input(input), " is always ", limit));
    }
    for (const std::size_t side : {0U, 1U}) {
      const Provenance& known = pairing_.op(side).provenance();
      if (known.evidence == Evidence::assumed && !known.release.empty())
        report().notes.push_back(concat(pairing_.op(side).name(), " is assumed to be like ", known.release));
    }
  }

  /// Having compared nothing is no pass.
  Status check_common_ground(const Status& drawn) {
    if (shared_types_ != DTypeSet{} && (search_.has_difference() || report().coverage.elements > 0))
      return {};
    const Operator& a = pairing_.op(0);
    const Operator& b = pairing_.op(1);
    const DTypeSet of_a = input_dtypes(a);
    const DTypeSet of_b = input_dtypes(b);
    if (of_a != DTypeSet{} && of_b != DTypeSet{} && (of_a & of_b & domain_.dtypes()) == DTypeSet{}) {
      const bool is_narrowed = domain_.dtypes() != dtypes::all;
      return invalid("no type in common", is_narrowed ? concat(" among ", domain_.dtypes()) : "", ": ",
                     a.name(), " takes ", describe_types(of_a), ", and ", b.name(), " takes ",
                     describe_types(of_b));
    }
    if (!search_.first_refusal) return invalid("no type in common: ", search_.first_refusal.message());
    if (report().coverage.trials > 0) return invalid("no input could be compared: every result is empty");
    Status reason = search_.first_obstacle.and_also(drawn);
    for (const bool is_of_b : {true, false}) {
      for (const SetAside& entry : report().set_aside) {
        if (entry.is_of_b == is_of_b) reason = reason.and_also(entry.example.reply.status);
      }
    }
    std::string message =
        reason ? "none that was tried lies in the domain and suits both sides" : reason.message();
    for (const std::string& line : pairing_.describe_links())
      message += mentions(line, "left out") ? "; " + line : "";
    return invalid("no input could be compared: ", message);
  }

  void prove(std::string_view reason) {
    report().proof =
        domain_.has_one_type() ? concat(reason, ", for tensors of ", domain_.dtypes()) : std::string(reason);
  }

  void prove_by_rules() {
    const DTypeSet operands = domain_.has_one_type() ? domain_.dtypes() : dtypes::all;
    Names varied;
    for (const std::string& name : report().coverage.attributes)
      varied.push_back(is_of_b_only(name) ? name.substr(of_b_only.size()) : name);
    if (!pairing_.is_one_to_one() || !same_rules(pairing_.op(0), pairing_.op(1), operands, varied)) return;
    if (!report().tolerance || is_one_implementation(pairing_.op(0), pairing_.op(1)))
      return prove("both sides resolve to the same rules");
    report().notes.emplace_back("the rules are the same, but leave each side its own last bits");
  }

  /// Unasked, it sweeps only where that is cheap and can settle the matter.
  Status sweep() {
    if (domain_.is_filtered() || !can_be_swept(pairing_.op(0)) || !can_be_swept(pairing_.op(1))) return {};
    Sweeper sweeper(pairing_, domain_, options_, search_);
    Vector<SweepPlan> plans;
    bool settles = options_.shard.count == 1;
    for_each_dtype(shared_types_, [&](DType dtype) {
      const auto plan =
          options_.exhaustive || bit_width(dtype) <= usual_sweep_bits ? sweeper.plan(dtype) : std::nullopt;
      if (plan) plans.push_back(*plan);
      settles = settles && plan && plan->covers_all &&
                (options_.exhaustive || plan->layout.bits() <= usual_sweep_bits);
    });
    if (!settles && !options_.exhaustive) return {};
    const auto is_whole = [](const SweepPlan& plan) { return plan.covers_operands; };
    const bool has_whole = std::any_of(plans.begin(), plans.end(), is_whole);
    for (const SweepPlan& plan : plans) {
      if (is_whole(plan) || !has_whole) settles = sweeper.run(plan) && settles;
    }
    if (settles && report().proof.empty() && !search_.has_difference() && leaves_no_doubt()) {
      if (std::all_of(plans.begin(), plans.end(), [](const SweepPlan& plan) { return plan.covers_shapes; })) {
        prove("every input was tried");
      } else {
        report().notes.emplace_back(
            "every value was tried, but not every shape, and some have rules of their own");
      }
    }
    const auto& sweeps = report().coverage.sweeps;
    const auto has_inputs = [](const Sweep& one) { return one.tried > 0; };
    if (!options_.exhaustive || search_.has_difference() ||
        std::any_of(sweeps.begin(), sweeps.end(), has_inputs))
      return {};
    if (!sweeps.empty())
      return invalid("shard ", options_.shard.index, " of ", options_.shard.count, " is empty");
    return invalid("an exhaustive run needs an operand of at most ", exhaustive_sweep_bits,
                   " bits and of free shape, with single values beside it; the types are ", shared_types_);
  }

  /// B answered all that A does, in every type, and bit for bit.
  bool leaves_no_doubt() {
    const auto& aside = report().set_aside;
    return !report().tolerance && types_of_a_ - shared_types_ == DTypeSet{} &&
           std::none_of(aside.begin(), aside.end(), [](const SetAside& entry) { return entry.is_of_b; });
  }

  const Pairing& pairing_;
  const DiffOptions& options_;
  Domain domain_;
  Search search_;
  DTypeSet types_of_a_;
  DTypeSet shared_types_ = {};
};

}  // namespace detail::diffing

/// Searches for an input that `a`, the source, defines and on which `b` answers otherwise. Either may be
/// open, or a graph. Fails if the two take different numbers of inputs, or if nothing could be compared.
inline Result<DiffReport> diff(const Operator& a, const Operator& b, const DiffOptions& options = {}) {
  if (const Status status = detail::diffing::check_options(a, b, options); !status) return status;
  const auto pairing = detail::diffing::Pairing::of(a, b, options.inputs.fixed);
  return pairing ? detail::diffing::Inquiry(*pairing, options).run() : pairing.status();
}

OPSEM_END_NAMESPACE

// Drafts trials, and lets the operator itself say which are worth keeping.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/inputs/faults.hpp"
#include "opsem/check/inputs/graphs.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

class Search {
 public:
  Search(const Operator& op, const TrialOptions& options) : op_(op), options_(options) {
    pins_.resize(op.signature().input_count());
    for (std::size_t input = 0; input < pins_.size(); ++input) pins_[input] = pin_at(input);
  }

  Status check_options() const {
    const std::size_t given = std::max(options_.types.size(), options_.fixed.size());
    if (given > pins_.size())
      return invalid(op_.name(), ": its inputs are ", list_words(op_.signature().inputs), "; ", given,
                     " are given");
    for (std::size_t input = 0; input < pins_.size(); ++input) {
      const Graph* graph = graph_of(op_);
      for (const Shape& shape :
           {pins_[input].type.shape, graph != nullptr ? graph->inputs[input].type.shape : Shape()}) {
        const auto is_wild = [](std::int64_t dim) { return dim < unknown_dim || dim > most_elements; };
        if (shape.too_deep() || std::any_of(shape.begin(), shape.end(), is_wild))
          return invalid(op_.name(), ": input ", input, " cannot be tried in the shape ", shape);
      }
    }
    return {};
  }

  /// Those for which a small trial is answered. They do not depend on the seed.
  DTypeSet dtypes() {
    const DTypeSet accepted = ever_named(op_.meaning(), vocabulary::accepts);
    const std::size_t main = main_position(op_);
    const Graph* graph = graph_of(op_);
    DType pinned = pins_[main].type.dtype;
    if (pinned == DType::none && graph != nullptr) pinned = graph->inputs[main].type.dtype;
    const DTypeSet candidates = options_.dtypes & (pinned == DType::none ? dtypes::all : set_of(pinned));
    if (candidates == DTypeSet{} && pinned != DType::none)
      failure_ = refused(Refusal::dtype, "the main input is ", pinned);
    DTypeSet taken = {};
    for (const DType dtype : in_order_of_use(candidates)) {
      Random random(0);
      Aim aim = aim_at(dtype, 0);
      aim.is_small = true;
      aim.caution = Caution::tame_operands;
      // A type that the declaration does not name may still be promoted to one that it does.
      const std::size_t patience = contains(accepted, dtype) || graph != nullptr ? 24 : 3;
      if (answered(aim, random, 4 * most_attempts, patience)) taken = taken | set_of(dtype);
    }
    return taken;
  }

  /// The `round`-th trial of a type.
  std::optional<Trial> answered(DType dtype, std::size_t round, Random& random) {
    Aim aim = aim_at(dtype, round);
    aim.may_be_empty = round == first_empty_round || (round > first_empty_round && random.one_in(20));
    return answered(aim, random, most_attempts, most_attempts);
  }

  /// Nothing if no fault that was tried makes the operator refuse.
  std::optional<Trial> refused_trial(DType dtype, Random& random) {
    Aim aim = aim_at(dtype, 0);
    aim.is_small = true;
    aim.caution = Caution::tame_operands;
    const auto sound = answered(aim, random, most_attempts, most_attempts);
    const auto closed = sound ? op_.with(sound->attributes) : invalid("");
    for (int left = 8; closed && left > 0; --left) {
      Trial trial = *sound;
      add_fault(random, pins_, options_.dtypes, trial.inputs);
      if (evaluate_within_limits(*closed, trial.inputs).status().answer() == Answer::refused) return trial;
    }
    return std::nullopt;
  }

  /// Why a plain attempt failed; for its type only if none failed for more.
  const Status& failure() const { return failure_; }

 private:
  static constexpr std::size_t most_attempts = 32;

  Pin pin_at(std::size_t input) const {
    if (input < options_.fixed.size() && !options_.fixed[input].type().omitted())
      return pin_to(options_.fixed[input]);
    Pin pin;
    if (input >= options_.types.size()) {
      if (!options_.types.empty()) pin.presence = Pin::Presence::avoided;
      return pin;
    }
    const TensorType& type = options_.types[input];
    if (type.omitted() && type.shape == Shape() && !type.quantization) return pin;
    return {type, {}, Pin::Presence::present};
  }

  Aim aim_at(DType dtype, std::size_t round) const {
    Aim aim = {dtype, round};
    aim.varies_attributes = options_.vary_optional_attributes;
    aim.mixes_types = options_.mix_types;
    aim.partners = options_.dtypes;
    return aim;
  }

  /// The single attributes come first, as they decide which of the declaration's terms hold.
  Result<Trial> draft(const Aim& aim, Random& random) const {
    Draft first(op_, pins_, aim, random);
    choose_single_attributes(first);
    std::optional<Result<Operator>> narrowed;
    if (!first.trial.attributes.empty()) narrowed = op_.with(first.trial.attributes);
    if (narrowed && !*narrowed) return narrowed->status();
    Draft whole(narrowed ? **narrowed : op_, pins_, aim, random);
    whole.trial.attributes = std::move(first.trial.attributes);
    make_inputs(whole);
    choose_remaining_attributes(whole);
    Tensors& inputs = whole.trial.inputs;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      if (whole.is_demanded(input) && inputs[input].type().omitted())
        whole.put(input, {aim.dtype, {}}, Mix::plain);
    }
    while (inputs.size() > op_.signature().required_inputs && inputs.back().type().omitted())
      inputs.pop_back();
    return {std::move(whole.trial), whole.status};
  }

  static bool is_about_values(const Status& status) {
    return status.refusal() == Refusal::value || status.refusal() == Refusal::division_by_zero;
  }

  /// May change the inputs, so that one refused element does not cost a long batch.
  Result<Tensors> run(Trial& trial) const {
    std::optional<Result<Operator>> closed;
    if (!trial.attributes.empty()) closed = op_.with(trial.attributes);
    if (closed && !*closed) return closed->status();
    const Operator& op = closed ? **closed : op_;
    auto outputs = evaluate_within_limits(op, trial.inputs);
    const bool is_long = trial.inputs[main_position(op_)].size() >= 100;
    if (!is_about_values(outputs.status()) || !is_long || !op.signature().is_elementwise) return outputs;
    return replace_refused_elements(op, pins_, trial.inputs) ? op.evaluate(trial.inputs) : outputs;
  }

  /// It gives up after `patience` refusals of a type. An answer with no specified element is the last resort.
  std::optional<Trial> answered(Aim aim, Random& random, std::size_t attempts, std::size_t patience) {
    std::optional<Trial> hollow;
    for (; aim.attempt < attempts && patience > 0; ++aim.attempt) {
      aim.may_be_empty = aim.may_be_empty && aim.attempt < 4;
      auto trial = draft(aim, random);
      const auto outputs = trial ? run(*trial) : trial.status();
      const Status& status = outputs.status();
      if (status.has_outputs()) {
        const auto size = static_cast<std::int64_t>(outputs.value_even_if_unspecified()[0].size());
        if (size > status.unspecified_count() || aim.may_be_empty) return std::move(*trial);
        hollow = std::move(*trial);
        continue;
      }
      const bool is_about_types =
          status.is_refused_for(Refusal::dtype) || status.answer() == Answer::unsupported;
      const bool says_more = failure_.is_refused_for(Refusal::dtype) && !is_about_types && aim.attempt == 0;
      if (failure_ || says_more) failure_ = status;
      if (is_about_types && trial) --patience;
      if (is_about_values(status) && aim.caution < Caution::tame_values)
        aim.caution = static_cast<Caution>(static_cast<int>(aim.caution) + 1);
    }
    return hollow;
  }

  const Operator& op_;
  const TrialOptions& options_;
  Vector<Pin> pins_;
  Status failure_;
};

/// Where shapes matter more than types, the most used types get a second turn: the other side of a comparison
/// may have no others.
inline DTypes turns_of(const Operator& op, DTypeSet taken) {
  DTypes turns = in_order_of_use(taken);
  if (op.signature().is_elementwise) return turns;
  for (const DType dtype : in_order_of_use(taken & (dtypes::int32 | dtypes::float32 | dtypes::bytes)))
    turns.push_back(dtype);
  return turns;
}

/// For an operator without trials: names a backend that has some, if there is one.
inline std::string hint_at_backend(const Operator& op, const TrialOptions& options) {
  std::string hint;
  for_each_word(op.binding().declaration.framework.backends, [&](std::string_view backend) {
    if (!hint.empty() || backend.empty() || backend == op.meaning().backend) return;
    const auto other =
        Operator::open_from(op.binding(), op.spelling().release, backend, op.spelling().attributes);
    if (other && Search(*other, options).dtypes() != DTypeSet{}) hint = concat("; try ", other->name());
  });
  return hint;
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

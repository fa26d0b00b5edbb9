// Names the rules behind a difference between two operators that are no graphs.
//
// Within one family that is an experiment: a rule is a cause if lending it to the other side changes that
// side's result. Between families, it is a question that both sides answer, and differently.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/diff/witness.hpp"
#include "opsem/check/diff/wording.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

inline bool same_answer(const Setting* a, const Setting* b) {
  return a == nullptr || b == nullptr ? a == b : same_setting(*a, *b);
}

/// The rule, and the one that follows it.
inline std::string arithmetic_of(const Witness& side) {
  const Setting* first = side.answer(rules::Rule::aspect);
  const Setting* second = side.answer(then_aspect);
  if (first == nullptr) return {};
  return second != nullptr ? concat(first->text, ", then ", second->text) : std::string(first->text);
}

class CauseFinder {
 public:
  CauseFinder(const DiffCall& a, const DiffCall& b) : a_(a), b_(b) {
    for (const Witness* side : {&a_, &b_}) {
      for (const Term& term : side->terms()) {
        if (bears_on_results(term.setting)) add_name(aspects_, term.setting.aspect);
      }
    }
    const auto names_attribute = [&](std::string_view aspect) {
      return reads_attribute(a_, aspect) || reads_attribute(b_, aspect);
    };
    aspects_.erase(std::remove_if(aspects_.begin(), aspects_.end(), names_attribute), aspects_.end());
    std::stable_partition(aspects_.begin(), aspects_.end(),
                          [](std::string_view aspect) { return aspect == rules::Rule::aspect; });
  }

  Causes find(DifferenceKind kind, Span<Link> links) && {
    if (kind >= DifferenceKind::unspecified) {
      add_what_b_cites();
    } else {
      for (const std::string& aspect : aspects_) add_if_cause(aspect, kind);
      if (kind == DifferenceKind::value && a_.pointwise && b_.pointwise) add_parameters();
    }
    for (const Link& link : links) add_if_cause(link);
    if (causes_.empty() && kind == DifferenceKind::value) add_rules_of_some_situations();
    if (causes_.empty() && kind == DifferenceKind::type) add_output_types();
    if (causes_.empty()) add_own_attributes();
    return std::move(causes_);
  }

  /// Those of one family's options that differ for these types, and are not among `causes`.
  Causes other_options(const Causes& causes) const {
    Causes others;
    for (const std::string& aspect : aspects_) {
      const auto is_on_it = [&](const Cause& cause) { return cause.aspect == aspect; };
      const bool is_about_types =
          is_conversion(aspect) || is_one_of(aspect, "promotion|Python scalars|attributes");
      const bool is_idle = aspect == setting_of(BroadcastRule{}).aspect && a_.call.inputs.size() == 1;
      if (!is_one_family() || is_about_types || is_idle ||
          std::any_of(causes.begin(), causes.end(), is_on_it))
        continue;
      const auto [a, b] = answers_to(aspect);
      const auto is_option = [&](const Setting* setting) {
        return setting != nullptr ? setting->kind == Setting::Kind::option
                                  : unstated_setting(aspect) != nullptr;
      };
      if (!is_option(a) || !is_option(b)) continue;
      if (const Cause rule = contrast(aspect, a, b); rule.a != rule.b) others.push_back(rule);
    }
    return others;
  }

 private:
  /// Not what only refuses, leaves unspecified or serves another term.
  static bool bears_on_results(const Setting& setting) {
    constexpr std::string_view aside =
        "approximate|vector width|every element unspecified|flushing|then with|rank limit|scale ratio limits|"
        "parameter|second parameter|lower bound|upper bound";
    for (const auto& [hazard, name] : named_hazards) {
      if (setting.aspect == name) return false;
    }
    if (setting.kind == Setting::Kind::types) return is_one_of(setting.aspect, "computes in|promotes to");
    if (setting.kind == Setting::Kind::rule && any(setting.rule->hazard)) return false;
    return setting.kind <= Setting::Kind::rule && !is_one_of(setting.aspect, aside);
  }

  static bool reads_attribute(const Witness& side, std::string_view aspect) {
    return std::any_of(side.terms().begin(), side.terms().end(), [&](const Term& term) {
      return term.setting.aspect == aspect && declared_attribute(side.call.op, term.setting.text) != nullptr;
    });
  }

  bool is_one_family() const { return a_.call.op.binding().family == b_.call.op.binding().family; }

  /// Options are independent of each other. A rule can stand in for another only on the same operands.
  bool can_lend(std::string_view aspect, const Setting* a, const Setting* b) const {
    if (!is_one_family()) return (a == nullptr || b == nullptr) && unstated_setting(aspect) != nullptr;
    const Setting* one = a != nullptr ? a : b;
    if (one == nullptr || one->kind == Setting::Kind::option || is_conversion(aspect)) return true;
    if (!a_.pointwise) return false;
    if (one->kind == Setting::Kind::types) return true;
    return a != nullptr && b != nullptr && a->rule->operands == b->rule->operands &&
           a->rule->outputs == b->rule->outputs && a->rule->second == b->rule->second;
  }

  bool matters(std::string_view aspect) const {
    return a_.depends_on(aspect, b_) || b_.depends_on(aspect, a_);
  }

  void add_if_cause(std::string_view aspect, DifferenceKind kind) {
    const Setting* const then[] = {a_.answer(then_aspect), b_.answer(then_aspect)};
    if (aspect == then_aspect) return;
    if (aspect == rules::Rule::aspect && !same_answer(then[0], then[1]))
      return causes_.push_back(contrast(aspect, arithmetic_of(a_), arithmetic_of(b_)));
    const auto [a, b] = answers_to(aspect);
    if (same_answer(a, b)) return;
    const bool is_cause = can_lend(aspect, a, b) ? matters(aspect) : may_matter(aspect, a, b, kind);
    if (is_cause) causes_.push_back(contrast(aspect, a, b));
  }

  /// Of the conversions that the call may make, the first that differs.
  std::pair<const Setting*, const Setting*> answers_to(std::string_view aspect) const {
    if (!is_conversion(aspect)) return {a_.answer(aspect), b_.answer(aspect)};
    const Context& context = a_.context();
    Vector<std::pair<DType, DType>> steps = {{context.input, context.output}};
    for (const Tensor& input : a_.call.inputs) steps.emplace_back(input.dtype(), context.input);
    if (contains(dtypes::half_floats, context.output)) steps.emplace_back(DType::float32, context.output);
    for (const auto& [from, to] : steps) {
      const std::pair answers(a_.answer(aspect, from, to), b_.answer(aspect, from, to));
      if (from != to && from != DType::none && !same_answer(answers.first, answers.second)) return answers;
    }
    return {};
  }

  bool may_matter(std::string_view aspect, const Setting* a, const Setting* b, DifferenceKind kind) const {
    const Tensors& inputs = a_.call.inputs;
    const auto all_inputs = [&](auto is_like) {
      return std::all_of(inputs.begin(), inputs.end(), [&](const Tensor& input) {
        return input.type().omitted() || is_like(input.type());
      });
    };
    if (aspect == setting_of(BroadcastRule{}).aspect)
      return !all_inputs([&](const TensorType& type) { return type.shape == inputs[0].shape(); });
    if (is_one_of(aspect, "promotion|Python scalars"))
      return !all_inputs(
          [&](const TensorType& type) { return type.dtype == inputs[0].dtype() && !type.weak; });
    if (aspect == vocabulary::promotes_to(DType::none).aspect) return true;
    if (a == nullptr || b == nullptr) return aspect == rules::Rule::aspect && a_.pointwise && b_.pointwise;
    return kind == DifferenceKind::value || (a->kind == Setting::Kind::option && !is_conversion(aspect));
  }

  void add_parameters() {
    for (std::size_t which = 0; which < std::size(parameter_aspects); ++which) {
      const auto text = [&](const Witness& side) {
        const auto parameter = side.pointwise->parameter(which);
        const bool is_given = which >= 2 && side.pointwise->inputs.size() > 1 && side.call.inputs.size() > 2;
        return is_given ? "" : parameter ? concat(static_cast<float>(parameter->real)) : "none";
      };
      const Cause cause = {std::string(parameter_aspects[which]), text(a_), text(b_)};
      const bool is_lone = cause.a == "none" || cause.b == "none";
      if (cause.a != cause.b && !cause.a.empty() && !cause.b.empty() && (which >= 2 || !is_lone))
        causes_.push_back(cause);
    }
  }

  void add_if_cause(const Link& link) {
    const auto& [of_a, of_b] = link.places;
    if (of_a.kind != Place::attribute || of_b.kind != Place::attribute) return;
    const auto value = [](const Witness& side, std::string_view name) {
      const AttributeValue* found = side.call.op.meaning().attribute(name);
      return found != nullptr ? *found : AttributeValue();
    };
    const AttributeValue a = value(a_, of_a.name);
    const AttributeValue b = value(b_, of_b.name);
    const bool has_other_form = link.carried > Carried::per_axis && of_a.name != of_b.name;
    if (same_value(a, b) || has_other_form) return;
    const bool are_defaults = given_attribute(a_.call.op, of_a.name) == nullptr &&
                              given_attribute(b_.call.op, of_b.name) == nullptr;
    if (b_.answers_otherwise(b_.call.op.with({{of_b.name, a}})) ||
        (b_.call.reply.status && a_.answers_otherwise(a_.call.op.with({{of_a.name, b}}))))
      causes_.push_back({concat(are_defaults ? "the default of " : "the attribute ", of_a.name), to_string(a),
                         to_string(b)});
  }

  /// Those that one side was given, such as a fused activation, and the other does not have.
  void add_own_attributes() {
    for (const Witness* side : {&a_, &b_}) {
      const Operator& other = (side == &a_ ? b_ : a_).call.op;
      for (const auto& [name, value] : side->call.op.spelling().attributes) {
        if (declared_attribute(other, name) != nullptr ||
            !side->answers_otherwise(side->call.op.with({{name, AttributeValue()}})))
          continue;
        Cause cause = {concat("the attribute ", name), to_string(value), "none"};
        if (side == &b_) std::swap(cause.a, cause.b);
        causes_.push_back(cause);
      }
    }
  }

  void add_output_types() {
    const Tensors& a = a_.call.reply.outputs;
    const Tensors& b = b_.call.reply.outputs;
    for (std::size_t output = 0; output < std::min(a.size(), b.size()); ++output) {
      const Cause cause = {"the result's type", to_string(a[output].type()), to_string(b[output].type())};
      if (cause.a != cause.b) return causes_.push_back(cause);
    }
  }

  /// B's message says why it has no value.
  void add_what_b_cites() {
    const Status& status = b_.call.reply.status;
    const std::string message = status.message();
    const std::string_view types = vocabulary::accepts({}).aspect;
    const Setting* accepted = b_.answer(types);
    if (status.refusal() == Refusal::dtype && accepted != nullptr &&
        !contains(DTypeSet{accepted->value}, b_.context().input))
      return causes_.push_back(
          {std::string(types), words_for(a_.answer(types), types), words_for(accepted, types)});
    for (const std::string_view aspect :
         {setting_of(BroadcastRule{}).aspect, setting_of(Promotion{}).aspect}) {
      const auto [a, b] = answers_to(aspect);
      const bool is_own_rule = a != nullptr && !same_answer(a, b);
      if (mentions(message, aspect) && is_own_rule) return causes_.push_back(contrast(aspect, a, b));
    }
    if (const std::string_view hazard = hazard_in(message); !hazard.empty())
      return causes_.push_back({std::string(hazard), "a value", std::string(name_of(status.answer()))});
    causes_.push_back(
        {"the answer", "a value", concat(name_of(status.answer()), ", as ", reason_in(message))});
  }

  /// Some facts, such as an element's place in the vector body, are known only while the operator runs.
  void add_rules_of_some_situations() {
    for (const Witness* side : {&b_, &a_}) {
      const Witness& other = side == &a_ ? b_ : a_;
      for (const auto& [condition, setting] : side->terms()) {
        const Setting* usual = other.answer(setting.aspect);
        const Context context = {side->context().input, side->context().output, condition.situation};
        if (!has_name(aspects_, setting.aspect) || condition.situation == Situation::none ||
            !context.meets(condition) || same_answer(&setting, usual))
          continue;
        if (can_lend(setting.aspect, &setting, usual) ? !matters(setting.aspect) : usual == nullptr) continue;
        Cause cause = side == &a_ ? contrast(setting.aspect, &setting, usual)
                                  : contrast(setting.aspect, usual, &setting);
        Condition where;
        where.situation = condition.situation;
        (side == &a_ ? cause.a : cause.b) += concat(" (", describe(setting, where, {}).when, ')');
        causes_.push_back(cause);
      }
    }
  }

  const Witness a_;
  const Witness b_;
  Names aspects_;
  Causes causes_;
};

inline Causes causes_between_operators(DifferenceKind kind, const DiffCall& a, const DiffCall& b) {
  const auto links = LinkFinder(a.op, b.op).link();
  return CauseFinder(a, b).find(kind, links ? Span<Link>(*links) : Span<Link>());
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

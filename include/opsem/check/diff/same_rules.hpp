// Proves two operators equal from their declarations.
//
// A family computes from a Meaning's terms and attributes, and from nothing else in it. So two operators of
// one family are equal if every question that it can ask gets the same answer from both. Where it is not
// known what a family asks, everything counts: a proof may be missed, but none may be wrong.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/check/diff/domain.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

inline bool same_attribute(const AttributeValue* a, const AttributeValue* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return a->kind() == b->kind() && to_string(*a) == to_string(*b);
}

/// A gate's text is only its message.
inline bool same_setting(const Setting& a, const Setting& b) {
  return a.kind == b.kind && a.value == b.value && a.word == b.word && a.bounds[0] == b.bounds[0] &&
         a.bounds[1] == b.bounds[1] && (a.kind == Setting::Kind::gate || a.text == b.text);
}

inline bool is_conversion(std::string_view aspect) {
  return aspect == rules::Cast::aspect || aspect == setting_of(Route{}).aspect;
}

/// The terms that hold for some values of the attributes in `varied`. Only their tests stay in the
/// conditions.
inline Vector<Term> terms_while_varying(const Operator& op, Names varied) {
  const Vector<Term> all = op.binding().declaration.terms();
  // One that only some values of another call for is open too, whether or not the search came upon it.
  for (const auto& [condition, setting] : all) {
    const bool is_required = setting.kind == Setting::Kind::attribute && setting.word == must_be_given;
    if (is_required && op.meaning().attribute(setting.aspect) == nullptr &&
        has_name(varied, condition.attributes[0].name))
      add_name(varied, setting.aspect);
  }
  Vector<Term> terms;
  for (Term term : all) {
    Condition settled = term.condition;
    bool depends = false;
    for (std::size_t index = 0; index < std::size(settled.attributes); ++index) {
      const bool is_varied = has_name(varied, settled.attributes[index].name);
      (is_varied ? settled : term.condition).attributes[index] = {};
      depends = depends || is_varied;
    }
    const Setting::Kind kind = term.setting.kind;
    const bool is_remark = kind == Setting::Kind::quirk || kind == Setting::Kind::evidence;
    const bool has_one_value =
        kind == Setting::Kind::attribute && !depends && !has_name(varied, term.setting.aspect);
    if (!is_remark && !has_one_value && op.meaning().is_at(settled)) terms.push_back(term);
  }
  return terms;
}

class RuleComparison {
 public:
  /// `operands` is all types, or else those of which each call has only one.
  RuleComparison(const Operator& a, const Operator& b, DTypeSet operands, const Names& varied)
      : ops_{&a, &b},
        terms_{terms_while_varying(a, varied), terms_while_varying(b, varied)},
        form_(pointwise_form(a)),
        asked_(form_ && operands != dtypes::all ? with_promoted(operands) : any_type) {}

  /// Leaves out the terms on other types. Only in an elementwise family is that more than a guess.
  RuleComparison& guessing_for(DType dtype) {
    asked_ = set_of(dtype);
    return *this;
  }

  bool agree() const {
    Names aspects;
    for (const std::size_t side : {0U, 1U}) {
      for (const Term& term : terms_[side]) add_name(aspects, term.setting.aspect);
      for (const auto& [name, value] : ops_[side]->attributes()) {
        if (may_be_read(name) && !same_attribute(&value, ops_[1 - side]->meaning().attribute(name)))
          return false;
      }
    }
    return std::all_of(aspects.begin(), aspects.end(),
                       [&](std::string_view aspect) { return agree_on(aspect); });
  }

 private:
  using Answers = Vector<const Term*>;

  /// An elementwise operator asks about its operands' type, and about what that is promoted to.
  DTypeSet with_promoted(DTypeSet operands) const {
    DTypeSet types = operands | set_of(DType::none);
    for (const Term& term : terms_[0]) {
      if (term.setting.aspect != setting_of(Promotion{}).aspect) continue;
      for_each_dtype(operands, [&](DType dtype) {
        const auto promotion = static_cast<Promotion>(term.setting.value);
        types = types | set_of(apply_promotion(promotion, Operand{dtype}, Operand{dtype}).value_or(dtype));
      });
    }
    const DTypeSet common = types;
    for (const Term& term : terms_[0]) {
      const bool promotes = term.setting.aspect == vocabulary::promotes_to(DType::bool_).aspect;
      if (promotes && (term.condition.inputs & common) != DTypeSet{})
        types = types | DTypeSet{term.setting.value};
    }
    return types;
  }

  /// Some attributes only choose among terms. An elementwise operator reads `axis`, and what its terms name.
  bool may_be_read(std::string_view name) const {
    if (!form_) return name != opset_attribute.aspect && name != "scheme";
    const auto names_it = [&](const Term& term) {
      return term.setting.text == name || term.setting.text == concat('-', name);
    };
    return name == "axis" || std::any_of(terms_[0].begin(), terms_[0].end(), names_it);
  }

  bool agree_on(std::string_view aspect) const {
    const DTypeSet inputs = is_conversion(aspect) ? any_type : asked_;
    Answers all[2];
    for (const std::size_t side : {0U, 1U}) {
      for (const Term& term : terms_[side]) {
        if (term.setting.aspect == aspect) all[side].push_back(&term);
      }
    }
    for (std::size_t input = 0; input <= dtype_count; ++input) {
      for (std::size_t output = 0; contains(inputs, static_cast<DType>(input)) && output <= dtype_count;
           ++output) {
        const Answers a = answers(all[0], static_cast<DType>(input), static_cast<DType>(output));
        const Answers b = answers(all[1], static_cast<DType>(input), static_cast<DType>(output));
        const auto agrees = [&](const Term* x, const Term* y) { return same_answer(*x, *y); };
        if (!std::equal(a.begin(), a.end(), b.begin(), b.end(), agrees)) return false;
      }
    }
    return true;
  }

  /// Those for these types, less any that a later one always overrules.
  static Answers answers(const Answers& all, DType input, DType output) {
    Answers kept;
    for (const Term* term : all) {
      if (!contains(term->condition.inputs, input) || !contains(term->condition.outputs, output)) continue;
      const auto is_overruled = [&](const Term* earlier) { return overrules(*term, *earlier); };
      kept.erase(std::remove_if(kept.begin(), kept.end(), is_overruled), kept.end());
      kept.push_back(term);
    }
    return kept;
  }

  /// Gates and tests add up, and a family may set the terms for tensors without scales apart.
  static bool overrules(const Term& later, const Term& earlier) {
    const auto& [condition, setting] = later;
    const bool adds_up =
        setting.kind == Setting::Kind::gate || (setting.rule != nullptr && any(setting.rule->hazard));
    return !adds_up && condition.attributes[0].name.empty() && condition.attributes[1].name.empty() &&
           includes(earlier.condition.situation, condition.situation) &&
           includes(earlier.condition.situation, Situation::no_scales) ==
               includes(condition.situation, Situation::no_scales);
  }

  bool same_answer(const Term& a, const Term& b) const {
    const auto same_test = [](const AttributeTest& x, const AttributeTest& y) {
      return x.name == y.name && x.values == y.values && x.negated == y.negated;
    };
    if (!(a.condition.situation == b.condition.situation) ||
        !std::equal(std::begin(a.condition.attributes), std::end(a.condition.attributes),
                    std::begin(b.condition.attributes), same_test))
      return false;
    // B may take more types than A does.
    if (form_ && a.setting.aspect == vocabulary::accepts({}).aspect)
      return (DTypeSet{a.setting.value} & asked_) - DTypeSet{b.setting.value} == DTypeSet{};
    return same_setting(a.setting, b.setting);
  }

  const Operator* ops_[2];
  Vector<Term> terms_[2];
  std::optional<Form> form_;
  DTypeSet asked_;
};

inline bool same_rules(const Operator& a, const Operator& b, DTypeSet operands, const Names& varied);

/// Node for node, whatever the values are called.
inline bool same_graphs(const Graph& a, const Graph& b) {
  const Wiring x = Wiring::of(a).value();
  const Wiring y = Wiring::of(b).value();
  const auto same_input = [](const GraphInput& one, const GraphInput& other) {
    return one.type.dtype == other.type.dtype && one.type.shape == other.type.shape &&
           same_scaling(one.type, other.type);
  };
  const auto same_constant = [](const Constant& one, const Constant& other) {
    return same_tensor(one.value, other.value);
  };
  const auto same_node = [](const Node& one, const Node& other) {
    return same_rules(one.op, other.op, dtypes::all, {});
  };
  return x.node_inputs == y.node_inputs && x.node_outputs == y.node_outputs && x.outputs == y.outputs &&
         std::equal(a.inputs.begin(), a.inputs.end(), b.inputs.begin(), b.inputs.end(), same_input) &&
         std::equal(a.constants.begin(), a.constants.end(), b.constants.begin(), b.constants.end(),
                    same_constant) &&
         std::equal(a.nodes.begin(), a.nodes.end(), b.nodes.begin(), b.nodes.end(), same_node);
}

/// The operator of a graph that only hands on its inputs, or else `op`.
inline const Operator& unwrapped(const Operator& op) {
  const Graph* graph = graph_of(op);
  if (graph == nullptr || graph->nodes.size() != 1 || graph->outputs != graph->nodes[0].outputs) return op;
  const auto is_handed_on = [](const GraphInput& input, const std::string& name) {
    return input.name == name && input.type.omitted() && !input.type.shape.has_rank() &&
           !input.type.quantization;
  };
  const Node& node = graph->nodes[0];
  const bool is_wrapper = std::equal(graph->inputs.begin(), graph->inputs.end(), node.inputs.begin(),
                                     node.inputs.end(), is_handed_on);
  return is_wrapper ? unwrapped(node.op) : op;
}

/// The same code of one framework. Two that are approximate in the same way may still part in the last bits.
inline bool is_one_implementation(const Operator& a, const Operator& b) {
  const Operator& x = unwrapped(a);
  const Operator& y = unwrapped(b);
  if (graph_of(x) == nullptr || graph_of(y) == nullptr) {
    return x.binding().declaration.framework.name == y.binding().declaration.framework.name &&
           x.meaning().release == y.meaning().release && x.meaning().backend == y.meaning().backend;
  }
  const Graph& one = *graph_of(x);
  const Graph& other = *graph_of(y);
  return std::equal(one.nodes.begin(), one.nodes.end(), other.nodes.begin(), other.nodes.end(),
                    [](const Node& p, const Node& q) { return is_one_implementation(p.op, q.op); });
}

/// Whether B gives A's answer to every call that A does not refuse, with any values of the attributes in
/// `varied` given to both. If `operands` is not all types, that holds for tensors of any one of them.
inline bool same_rules(const Operator& a, const Operator& b, DTypeSet operands, const Names& varied) {
  const Operator& x = unwrapped(a);
  const Operator& y = unwrapped(b);
  if (graph_of(x) != nullptr && graph_of(y) != nullptr) return same_graphs(*graph_of(x), *graph_of(y));
  if (!varied.empty() && (&x != &a || &y != &b)) return false;  // a node's attributes do not vary
  return x.binding().family == y.binding().family && RuleComparison(x, y, operands, varied).agree();
}

/// Those of `dtypes` on which the declarations seem to differ, and which are worth a longer search.
inline DTypeSet suspect_types(const Operator& a, const Operator& b, DTypeSet dtypes) {
  if (graph_of(a) != nullptr || a.binding().family != b.binding().family) return dtypes;
  RuleComparison comparison(a, b, dtypes::all, {});
  DTypeSet suspects = {};
  for_each_dtype(dtypes, [&](DType dtype) {
    if (!comparison.guessing_for(dtype).agree()) suspects = suspects | set_of(dtype);
  });
  return suspects;
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

// Recipes for operators that apply one rule to each element: the formula of that rule, with the source's
// promotion, broadcast, hazards, flushing and bounds around it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/convert/recipes/request.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

inline bool is_quotient(std::string_view rule) { return rule.find("_div") != std::string_view::npos; }
inline bool is_division(std::string_view rule) {
  return is_quotient(rule) || rule.find("_mod") != std::string_view::npos;
}

/// Empty if the call has no such rule.
inline std::string_view rule_name(const PointwiseCall& call, std::string_view aspect, Situation more = {}) {
  const RuleFacts* rule = call.rule_of(aspect, more);
  return rule != nullptr ? rule->name : std::string_view();
}

/// What a sketch does beyond the formula. Each is tried without too, as a target may not need it.
enum Care : unsigned { zero_divisor = 1, overflow = 2, subnormals = 4, bounds = 8, careful_helpers = 16 };

/// How an operand gets to its axis.
enum class Placing : std::uint8_t {
  by_ranks,    ///< 1s are put after it
  by_pdpd,     ///< the node's own attributes do it
  by_reversal  ///< 1s are put before it, and all axes are reversed meanwhile, which takes no rank
};

/// One way to write a call.
class ElementwiseSketcher {
 public:
  struct Choice {
    DType working;
    std::string_view formula;
    unsigned care;
    Placing placing;
  };

  ElementwiseSketcher(const Request& request, const PointwiseCall& call, const TensorTypes& types,
                      const Choice& choice)
      : call_(call),
        choice_(choice),
        sketch_(request.sketch(types)),
        expander_(sketch_, choice.working, call.result, takes(careful_helpers)) {}

  void add_to(Candidates& candidates) {
    Value result = operand(0);
    if (call_.inputs.size() == 1) result = expander_.apply(choice_.formula, {result});
    for (std::size_t next = 1; next < call_.inputs.size(); ++next) result = step(result, next);
    result = then(result);
    if (takes(bounds)) {
      result = expander_.apply("clip(x, y, z)",
                               {result, bound("lower", 2, -HUGE_VAL), bound("upper", 3, HUGE_VAL)});
    }
    if (choice_.placing == Placing::by_reversal) result = sketch_.reverse_axes(result);
    result = sketch_.cast(result, call_.result);
    if (expander_.is_complete()) candidates.add(sketch_, {result});
  }

 private:
  bool takes(Care care) const { return (choice_.care & care) != 0; }

  int axis() const { return static_cast<int>(clamp(call_.meaning.integer("axis", 0), 0, max_rank)); }

  Value flushed(const Value& value, Subnormals side) {
    return takes(subnormals) && call_.flushes(side, call_.working_type())
               ? expander_.apply("flush(x)", {value})
               : value;
  }

  Value operand(std::size_t index) {
    const CallInput& input = call_.inputs[index];
    const int rank = input.type->shape.rank();
    Value value = sketch_.cast(sketch_.cast(sketch_.input(index), call_.promoted), choice_.working);
    if (choice_.placing == Placing::by_reversal)
      value = sketch_.reverse_axes(sketch_.unsqueeze(value, 0, index > 0 ? axis() : 0));
    if (choice_.placing == Placing::by_ranks && rank > 0)
      value = sketch_.unsqueeze(value, rank, call_.shape.rank() - input.axis - rank);
    return flushed(value, Subnormals::flushed_on_reading);
  }

  Attributes placement() const {
    if (choice_.placing != Placing::by_pdpd) return {};
    const bool is_ranked = call_.shape.has_rank() && call_.inputs[1].type->shape.has_rank();
    return {{"auto_broadcast", "pdpd"}, {"axis", is_ranked ? call_.inputs[1].axis : axis()}};
  }

  Value step(Value x, std::size_t next) {
    const std::string_view first = rule_name(call_, rules::Rule::aspect);
    const std::string_view rule =
        rule_name(call_, rules::Rule::aspect, situation_if(next > 1, Situation::later_input));
    Value y = operand(next);
    if (call_.option<Operands>() == Operands::swapped) std::swap(x, y);
    if (takes(zero_divisor) && is_quotient(rule)) x = expander_.apply(dividend_over_zero, {x, y});
    if (takes(zero_divisor)) y = expander_.apply(divisor_without_zero, {x, y});
    if (takes(overflow)) y = expander_.apply(divisor_without_overflow, {x, y});
    const Argument factor = {"factor", call_.parameter(0).value_or(Parameter{1}).real};
    const std::string_view formula = rule == first ? choice_.formula : alike(rule);
    return flushed(expander_.apply(formula, {x, y, factor}, placement()), Subnormals::flushed_on_writing);
  }

  /// Another rule's formula: its shortest if the chosen one is a single operator, and else its last.
  std::string_view alike(std::string_view rule) const {
    const auto formulas = formulas_for(rule, choice_.working, sketch_.target().dialect);
    if (formulas.empty()) return "undefined";
    return std::count(choice_.formula.begin(), choice_.formula.end(), '(') == 1 ? formulas.front()
                                                                                : formulas.back();
  }

  Value then(Value value) {
    const std::string_view rule = rule_name(call_, then_aspect);
    if (rule.empty() || rule == "identity") return value;
    if (contains(dtypes::half_floats, call_.promoted))
      value = sketch_.cast(sketch_.cast(value, call_.promoted), choice_.working);
    // A sum that follows a rule adds 0.
    if (rule == "sum") return takes(careful_helpers) ? expander_.apply("clear_zero(x)", {value}) : value;
    return expander_.apply(alike(rule), {value, operand(call_.inputs.size() - 1)});
  }

  Argument bound(std::string_view name, std::size_t which, double absent) const {
    return {name, hard::rounded_to(choice_.working, call_.parameter(which).value_or(Parameter{absent}).real)};
  }

  const PointwiseCall& call_;
  Choice choice_;
  Sketch sketch_;
  Expander expander_;
};

inline unsigned care_needed(const PointwiseCall& call) {
  const Hazard open = call.meaning.hazards(Response::refused, call.context()) |
                      call.meaning.hazards(Response::unspecified, call.context());
  const bool divides = is_division(rule_name(call, rules::Rule::aspect)) && !is_float(call.promoted);
  const auto is_bound = [&](std::size_t which) {
    return std::isfinite(call.parameter(which).value_or(Parameter{NAN}).real);
  };
  unsigned care = is_float(call.working_type()) ? careful_helpers : 0U;
  if (divides && !any(open & Hazard::zero_divisor)) care |= zero_divisor;
  if (divides && !any(open & Hazard::quotient_overflow) && is_signed_integer(call.promoted)) care |= overflow;
  if (call.option<Subnormals>() != Subnormals::kept) care |= subnormals;
  if (is_bound(2) || is_bound(3)) care |= bounds;
  return care;
}

inline DTypeSet working_types(const PointwiseCall& call) {
  return set_of(call.promoted) | set_of(wider_type(call.promoted)) | set_of(call.working_type());
}

inline void sketch_call(const Request& request, const TensorTypes& types, Placing placing,
                        Candidates& candidates) {
  const PointwiseCall call(request.meaning, types, Form::values);
  const bool by_pdpd = placing == Placing::by_pdpd;
  if (!call.status) return;
  const unsigned needed = care_needed(call) & (by_pdpd ? ~unsigned{zero_divisor | overflow} : ~0U);
  for_each_dtype(working_types(call), [&](DType working) {
    for (const auto formula :
         formulas_for(rule_name(call, rules::Rule::aspect), working, request.target.dialect)) {
      if (by_pdpd && std::count(formula.begin(), formula.end(), '(') != 1) continue;
      for (unsigned care = 0; care <= needed; ++care) {
        if ((care & needed) == care)
          ElementwiseSketcher(request, call, types, {working, formula, care, placing}).add_to(candidates);
      }
    }
  });
}

/// PDPD never stretches x, and refuses a 1 of y against an empty axis.
inline bool suits_pdpd(const PointwiseCall& call) {
  const Shape& x = call.inputs[0].type->shape;
  const Shape& y = call.inputs[1].type->shape;
  const bool may_stretch_x = call.option<BroadcastRule>() < BroadcastRule::onnx_legacy;
  bool suits = call.inputs[1].axis + y.rank() <= x.rank();
  for (int axis = 0; suits && may_stretch_x && axis < y.rank(); ++axis) {
    const std::int64_t dim = x[call.inputs[1].axis + axis];
    suits = dim > 1 || (dim != unknown_dim && dim == y[axis]);
  }
  return suits;
}

/// A refusal has no position, so any element may be its cause.
inline bool has_operand(const Site& site, std::size_t input, std::int64_t value) {
  const auto wanted = static_cast<hard::Element>(value);
  if (site.position) return input == 0 ? site.x_bits == wanted : site.y == static_cast<double>(value);
  bool found = false;
  for (std::size_t at = 0; at < site.inputs[input].size(); ++at)
    found = found || hard::element_at(site.inputs[input], at) == wanted;
  return found && !site.recipe.status.is_refused_for(Refusal::shape);
}

inline Corners corners_of_division(DType dtype) {
  const auto overflows = [dtype](const Site& site) {
    return is_signed_integer(dtype) && has_operand(site, 0, lowest_integer(dtype)) &&
           has_operand(site, 1, -1);
  };
  return {
      {std::string(name_of(Hazard::zero_divisor)), [](const Site& site) { return has_operand(site, 1, 0); }},
      {std::string(name_of(Hazard::quotient_overflow)), overflows}};
}

/// The shapes that send the source to another rule than the sketches follow.
inline void add_corners_of_shapes(const PointwiseCall& call, Corners& corners) {
  const Meaning& meaning = call.meaning;
  for (const auto& [situation, name] : named_situations) {
    const Situation fact = situation;
    const Context other = call.context(fact);
    const auto changes = [&](std::string_view aspect) {
      return meaning.find(aspect, other) != meaning.find(aspect, call.context());
    };
    if (!changes(rules::Rule::aspect) && !changes(setting_of(Operands::swapped).aspect) &&
        !changes(setting_of(Subnormals::kept).aspect))
      continue;
    corners.push_back(
        {concat("calls where ", name),
         [&meaning, fact](const Site& site) {
           return includes(PointwiseCall(meaning, constant_types(site.inputs), Form::values).situation, fact);
         },
         true});
  }
}

inline void add_corners_of_axis(std::int64_t axis, Corners& corners) {
  const auto is_refused = [](const Site& site) {
    return site.recipe.status.message().find("PDPD") != std::string::npos;
  };
  const auto overhangs = [axis](const Site& site) {
    return axis > site.inputs[0].shape().rank() - site.inputs[1].shape().rank();
  };
  corners.push_back(
      {"shapes that PDPD refuses, as y overhangs x or x would have to stretch", is_refused, true});
  corners.push_back({"ranks at which y overhangs x", overhangs, true});
}

inline Result<Candidates> plan_elementwise(const Request& request) {
  const Meaning& meaning = request.meaning;
  const PointwiseCall call(meaning, request.types, Form::values);
  const std::string_view rule = rule_name(call, rules::Rule::aspect);
  if (!is_in_table(rule) || call.only_converts() || request.types[0].quantization)
    return unsupported("the table has no recipe for it",
                       request.types[0].quantization ? " on tensors with scales" : "");

  Candidates candidates;
  const std::int64_t axis = meaning.integer("axis", -1);
  const bool uses_axis = call.option<BroadcastRule>() >= BroadcastRule::pdpd && axis != -1;
  const bool has_ranks = std::all_of(request.types.begin(), request.types.end(),
                                     [](const TensorType& type) { return type.shape.has_rank(); });
  const bool reverses = uses_axis && !has_ranks && axis >= 0;
  TensorTypes types = request.types;
  for (TensorType& type : types) {
    const auto deep = static_cast<int>(-clamp(axis, -max_rank, -4));
    if (uses_axis && !reverses && !type.shape.has_rank())
      type.shape = unknown_dims(&type == types.data() ? deep : 1);
  }
  sketch_call(request, types, reverses ? Placing::by_reversal : Placing::by_ranks, candidates);
  if (request.target.dialect == Dialect::openvino && call.inputs.size() > 1 &&
      (has_ranks ? suits_pdpd(call) : reverses))
    sketch_call(request, request.types, Placing::by_pdpd, candidates);

  if (is_division(rule) && !is_float(call.promoted))
    candidates.first_corners = corners_of_division(call.promoted);
  if (is_division(rule) && is_float(call.promoted) && rule.substr(0, 4) != "true") {
    candidates.last_corners.push_back(
        {"a quotient of 2^28 or more", [](const Site& site) { return std::abs(site.x / site.y) >= 0x1p28; }});
  }
  if (reverses) add_corners_of_axis(axis, candidates.first_corners);
  add_corners_of_shapes(call, candidates.last_corners);
  candidates.obstacle = obstacle_for(rule, call.promoted, request.target.dialect);
  if (candidates.obstacle.empty() && reverses)
    candidates.obstacle = "the axis rule depends on the ranks, which were not given";
  return candidates;
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE

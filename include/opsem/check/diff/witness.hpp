// What an operator's declaration says about one call, and what the call would give if it said otherwise.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "opsem/check/diff/same_rules.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// Borrows the call, whose operator is no graph. Without scales, a `ByScales` family is a pointwise one.
class Witness {
 public:
  explicit Witness(const DiffCall& given)
      : call(given), types_(constant_types(given.inputs)), meaning_(given.op.meaning()) {
    types_.resize(call.op.signature().input_count());
    const auto has_scale = [](const TensorType& type) { return type.quantization.has_value(); };
    if (std::none_of(types_.begin(), types_.end(), has_scale)) {
      Meaning plain = meaning_.under(Situation::no_scales);
      is_plain_ = !plain.terms.empty();
      if (is_plain_) meaning_ = std::move(plain);
    }
    const DType input = types_[main_input(call.op)].dtype;
    context_ = {input, call.reply.outputs.empty() ? input : call.reply.outputs[0].dtype()};
    const auto form = is_plain_ ? std::optional(Form::values) : pointwise_form(call.op);
    if (form && call.reply.status.has_outputs())
      context_ = pointwise.emplace(meaning_, types_, *form).context();
  }

  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;

  Span<Term> terms() const { return meaning_.terms; }
  const Context& context() const { return context_; }

  /// The last term on `aspect` that applies, or null.
  const Setting* answer(std::string_view aspect) const {
    return answer(aspect, context_.input, context_.output);
  }

  const Setting* answer(std::string_view aspect, DType input, DType output) const {
    const Situation known = context_.situation | situation_if(is_conversion(aspect), Situation::types_differ);
    for (auto term = meaning_.terms.rbegin(); term != meaning_.terms.rend(); ++term) {
      const auto& [condition, setting] = *term;
      if (setting.aspect != aspect || setting.kind == Setting::Kind::attribute) continue;
      if (!Context{input, output, condition.situation}.meets(condition)) continue;
      if (includes(known, condition.situation) || (!pointwise && holds(condition.situation))) return &setting;
    }
    return nullptr;
  }

  /// Whether the result is another with the terms that `other` has on `aspect`. Both are of one family.
  bool depends_on(std::string_view aspect, const Witness& other) const {
    const auto is_on_it = [&](const Term& term) {
      return term.setting.aspect == aspect && term.setting.kind != Setting::Kind::attribute;
    };
    Meaning mixed = call.op.meaning();
    mixed.terms.erase(std::remove_if(mixed.terms.begin(), mixed.terms.end(), is_on_it), mixed.terms.end());
    for (const Term& term : other.call.op.meaning().terms) {
      if (is_on_it(term)) mixed.terms.push_back(term);
    }
    return answers_otherwise(with_meaning(std::move(mixed)));
  }

  bool answers_otherwise(const Result<Operator>& changed) const {
    const Reply reply = reply_to(changed, call.inputs);
    if (!reply.status.has_outputs() || !call.reply.status.has_outputs())
      return reply.status.has_outputs() && !call.reply.status;
    if (compare_types(call.reply.outputs, reply.outputs)) return true;
    for (std::size_t output = 0; output < reply.outputs.size(); ++output) {
      if (!unequal_positions(call.reply, reply, output).empty()) return true;
    }
    return false;
  }

  const DiffCall& call;
  std::optional<PointwiseCall> pointwise;

 private:
  Operator with_meaning(Meaning meaning) const {
    return {call.op.binding(), std::move(meaning), OperatorName(call.op.spelling())};
  }

  /// Only the family knows which facts hold. A gate on them makes it tell.
  bool holds(Situation facts) const {
    constexpr std::string_view mark = "it holds";
    Term gate = {{}, vocabulary::unknown(mark)};
    gate.condition.situation = facts | situation_if(is_plain_, Situation::no_scales);
    Meaning gated = call.op.meaning();
    gated.terms.insert(gated.terms.begin(), gate);
    return mentions(with_meaning(std::move(gated)).infer(constant_types(call.inputs)).status().message(),
                    mark);
  }

  TensorTypes types_;
  Meaning meaning_;
  Context context_;
  bool is_plain_ = false;  ///< the family has terms apart for tensors without scales, and these are they
};

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

// What the matchers know of requantization: kernels that take the multiplier, and which scheme one follows.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "opsem/check/identify.hpp"
#include "opsem/check/matches/call.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

inline bool is_requantize(const Operator& op) { return op.spelling().op == "opsem.requantize"; }

inline bool is_spelt(const Operator& op, std::string_view name) {
  const Attributes& given = op.spelling().attributes;
  return std::any_of(given.begin(), given.end(), [&](const Attribute& one) { return one.name == name; });
}

/// The parameters that follow the accumulator: a real multiplier, or a mantissa and a shift; then a zero
/// point.
class MultiplierParameters {
 public:
  explicit MultiplierParameters(Span<Operand> operands) : operands_(operands) {}

  bool is_integer() const { return !is_float(operands_[1].dtype); }
  bool has_zero_point() const { return operands_.size() == (is_integer() ? 4U : 3U); }

  Status check(const Operator& op) const {
    const bool is_wide = bit_width(operands_[1].dtype) >= 32;
    const auto is_real = [](const Operand& operand) { return is_float(operand.dtype); };
    if (!is_wide || std::any_of(operands_.begin() + 2, operands_.end(), is_real) ||
        (!has_zero_point() && operands_.size() != (is_integer() ? 3U : 2U))) {
      return invalid(
          "after the accumulator, a kernel takes a real multiplier, or an int32 mantissa and a shift; "
          "and then perhaps a zero point");
    }
    for (const std::string_view name : {"input_scale", "weight_scale", "output_scale", "output_zero_point"}) {
      if (is_spelt(op, name) && (has_zero_point() || name != "output_zero_point"))
        return invalid("the kernel takes that as a parameter, so leave ", name, " out of the reference");
    }
    return {};
  }

  void append(const Meaning& meaning, Tensors& tensors) const {
    const AttributeValue* scale = meaning.attribute("input_scale");
    const float real = scale != nullptr ? cast<float>(scale->reals()[0]) : 1;
    const Multiplier fixed = encode_multiplier(MultiplierFormat::q31, real).value_or(Multiplier{});
    const auto add = [&](double value) {
      const DType dtype = operands_[tensors.size()].dtype;
      tensors.push_back(hard::tensor_of({dtype, {}}, {hard::element_of(dtype, value)}));
    };
    add(is_integer() ? fixed.mantissa : double{real});
    if (is_integer()) add(fixed.shift);
    if (has_zero_point()) add(cast<double>(meaning.integer("output_zero_point", 0)));
  }

 private:
  Span<Operand> operands_;
};

/// Accumulators on either side of each tie, and hard ones that no real kernel overflows on.
inline Tensor telling_accumulators(DType dtype, double multiplier, const OutputRange& range) {
  const double limit = multiplier < 1 ? INT32_MAX : 0x1p29 / multiplier;
  hard::Elements elements;
  const auto add = [&](double accumulator) {
    if (std::abs(accumulator) <= limit) elements.push_back(hard::element_of(dtype, accumulator));
  };
  for (const hard::Element element : hard::hard_elements(DType::int32))
    add(hard::real_of(DType::int32, element));
  Vector<std::int64_t> levels = identification::telling_levels(range, 8);
  levels.insert(levels.end(),
                {range.lowest - std::int64_t{1}, range.lowest, range.highest + std::int64_t{1}});
  for (const std::int64_t level : levels) {
    const double tie = std::floor((cast<double>(level - range.zero_point) - 0.5) / multiplier);
    for (const double offset : {-1, 0, 1, 2}) add(tie + offset);
  }
  return hard::tensor_of({dtype, {static_cast<std::int64_t>(elements.size())}}, elements);
}

inline Vector<Trial> trials_over_multipliers(const Operator& op, Span<Operand> operands) {
  const bool varies_zero_point = MultiplierParameters(operands).has_zero_point();
  OutputRange range = full_range(op.meaning().dtype("output_dtype").value_or(DType::int8),
                                 saturate_to_int32(op.meaning().integer("output_zero_point", 0)));
  Vector<double> multipliers = {1, 2.5};
  for (const auto& scaling : identification::telling_scalings({identification::Scaling{}}))
    multipliers.push_back(cast<float>(scaling.real));
  Vector<Trial> trials;
  for (const double multiplier : multipliers) {
    for (const std::int32_t zero_point : {0, 3, range.lowest == 0 ? 128 : -100}) {
      if (zero_point != 0 && !varies_zero_point) continue;
      Attributes attributes = {{"input_scale", multiplier}};
      if (varies_zero_point) attributes.emplace_back("output_zero_point", range.zero_point = zero_point);
      trials.push_back({attributes, {telling_accumulators(operands[0].dtype, multiplier, range)}});
    }
  }
  return trials;
}

inline Dump dump_of(const Call& call) {
  Dump dump = {{}, call.got.outputs[0]};
  if (!is_requantize(*call.op)) {
    dump.layer = *call.op;
    dump.inputs = call.trial.inputs;
    return dump;
  }
  const Meaning& meaning = call.op->meaning();
  dump.accumulators = call.trial.inputs[0];
  for (const auto& [name, list] :
       {std::pair("input_scale", &dump.input_scale), std::pair("weight_scale", &dump.weight_scale),
        std::pair("output_scale", &dump.output_scale)}) {
    if (const AttributeValue* value = meaning.attribute(name))
      list->assign(value->reals().begin(), value->reals().end());
  }
  for (const auto& [name, field] :
       {std::pair("axis", &dump.axis), std::pair("output_zero_point", &dump.zero_point),
        std::pair("output_min", &dump.output_min), std::pair("output_max", &dump.output_max)}) {
    if (meaning.attribute(name) != nullptr) *field = meaning.integer(name, 0);
  }
  return dump;
}

/// The schemes that fit every call, the known ones first. The first call is one that fails.
inline Candidates schemes_followed(Span<Call> calls, Span<Binding> catalog) {
  const Call& first = calls[0];
  const bool is_layer =
      identification::takes_weights_and_bias(*first.op) && first.want.outputs[0].type().quantization;
  if (!is_requantize(*first.op) && !is_layer) return {};
  Candidates standing;
  for (const Call& call : calls) {
    const auto readings =
        call.fault.empty() ? identification::Readings::of(dump_of(call), catalog) : invalid(call.fault);
    if (&call == &first && readings) standing = identification::Census(readings->space(), catalog).ranked();
    if (standing.empty()) break;
    if (!readings) continue;
    identification::StoredMultipliers stored(readings->channels.scalings);
    for (Candidate& candidate : standing) readings->judge(candidate, stored, 0);
    const auto is_out = [](const Candidate& candidate) { return candidate.counterexample.has_value(); };
    standing.erase(std::remove_if(standing.begin(), standing.end(), is_out), standing.end());
  }
  return standing;
}

}  // namespace detail::matching
OPSEM_END_NAMESPACE

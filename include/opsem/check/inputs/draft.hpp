// A trial in the making. It keeps to what the caller gave, so that the code for each kind of operator only
// has to propose.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "opsem/check/inputs/mixes.hpp"
#include "opsem/check/inputs/trial.hpp"
#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

inline constexpr std::size_t no_input = SIZE_MAX;
inline constexpr std::int64_t most_elements = std::int64_t{1} << 24;
inline constexpr std::size_t first_empty_round = 6;

/// What the caller has settled about one input.
struct Pin {
  enum class Presence : std::uint8_t { open, present, avoided, absent };

  TensorType type = {DType::none, Shape::unranked()};
  Tensor fixed = {};
  Presence presence = Presence::open;
};

inline Pin pin_to(const Tensor& tensor) { return {tensor.type(), tensor, Pin::Presence::present}; }

/// Each step follows a refusal of some value.
enum class Caution : std::uint8_t { none, no_zeros, tame_operands, tame_values };

/// What one attempt at a trial is after.
struct Aim {
  DType dtype = DType::none;  ///< of the main input
  std::size_t round = 0;      ///< how many trials this type has had
  std::size_t attempt = 0;
  Caution caution = Caution::none;
  bool is_small = false;
  bool may_be_empty = false;
  bool varies_attributes = false;
  bool mixes_types = false;
  DTypeSet partners = {};  ///< the types that another operand may have
};

/// The first of the operator's inputs that has one of the names `a|b`.
inline std::size_t position_in(const Signature& signature, std::string_view names) {
  std::size_t found = no_input;
  std::size_t position = 0;
  for_each_word(signature.inputs, [&](std::string_view word) {
    if (found == no_input && is_one_of(word, names)) found = position;
    ++position;
  });
  return found;
}

inline std::string_view name_at(const Signature& signature, std::size_t input) {
  std::string_view name;
  std::size_t position = 0;
  for_each_word(signature.inputs, [&](std::string_view word) {
    if (position++ == input) name = word;
  });
  return name;
}

/// The declaration of an attribute with one of the names `a|b`, or null.
inline const Setting* declared_in(const Meaning& meaning, std::string_view names) {
  for (auto term = meaning.terms.rbegin(); term != meaning.terms.rend(); ++term) {
    if (term->setting.kind == Setting::Kind::attribute && is_one_of(term->setting.aspect, names))
      return &term->setting;
  }
  return nullptr;
}

inline AttributeType type_of(const Setting& attribute) { return static_cast<AttributeType>(attribute.value); }

inline const Attribute* named_in(const Attributes& attributes, std::string_view name) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

/// Keeps the arithmetic on a caller's numbers from overflowing.
inline std::int64_t bounded(std::int64_t value) { return std::clamp(value, -most_elements, most_elements); }

inline std::int64_t length_of(const Integers& list) { return static_cast<std::int64_t>(list.size()); }

/// Attributes are named as `a|b`, for whichever of them the operator has.
class Draft {
 public:
  using Source = std::function<Element(DType dtype, std::size_t position)>;

  Draft(const Operator& drafted, Span<Pin> pins, const Aim& wanted, Random& source)
      : op(drafted), meaning(drafted.meaning()), aim(wanted), random(source), pins_(pins) {
    trial.inputs.resize(op.signature().input_count());
  }

  /// The first trials and the first empty one have nothing else that is odd, and neither do some attempts at
  /// the others.
  bool is_plain() const {
    return ((aim.round < 2 || aim.round == first_empty_round) && aim.attempt < 6) || aim.attempt % 3 == 2;
  }
  bool rarely(std::size_t one_in) { return !is_plain() && random.one_in(one_in); }

  // Attributes

  const Setting* declared(std::string_view names) const { return declared_in(meaning, names); }

  /// Given, chosen or the default; else null.
  const AttributeValue* value(std::string_view names) const {
    const Setting* attribute = declared(names);
    if (attribute == nullptr) return nullptr;
    const Attribute* chosen = named_in(trial.attributes, attribute->aspect);
    return chosen != nullptr ? &chosen->value : meaning.attribute(attribute->aspect);
  }

  std::optional<std::int64_t> integer(std::string_view names) const {
    const AttributeValue* found = value(names);
    if (found == nullptr || found->integers().empty()) return std::nullopt;
    return bounded(found->integers()[0]);
  }

  std::string_view text(std::string_view names) const {
    return value(names) != nullptr ? value(names)->text() : std::string_view();
  }

  bool is_unset(std::string_view names) const {
    const Setting* attribute = declared(names);
    return attribute != nullptr && named_in(op.spelling().attributes, attribute->aspect) == nullptr &&
           named_in(trial.attributes, attribute->aspect) == nullptr;
  }

  /// Whether to choose it: always if it is required, and sometimes if optional ones vary.
  bool varies(std::string_view names) {
    if (!is_unset(names)) return false;
    return declared(names)->word == must_be_given || (aim.varies_attributes && random.one_in(2));
  }

  /// Does nothing if it is given, or if there is no such attribute.
  void set(std::string_view names, AttributeValue chosen) {
    if (is_unset(names)) trial.attributes.emplace_back(declared(names)->aspect, std::move(chosen));
  }

  // Inputs

  std::size_t position(std::string_view names) const { return position_in(op.signature(), names); }

  const Pin& pin(std::size_t input) const { return input < pins_.size() ? pins_[input] : nothing_; }
  const Shape& pinned_shape(std::size_t input) const { return pin(input).type.shape; }
  bool is_fixed(std::size_t input) const { return !pin(input).fixed.type().omitted(); }
  bool is_demanded(std::size_t input) const { return pin(input).presence == Pin::Presence::present; }

  /// Whether the trial has this input. `proposal` decides for an optional one that nobody else does.
  bool includes(std::size_t input, bool proposal) const {
    if (input == no_input || pin(input).presence == Pin::Presence::absent) return false;
    if (input < op.signature().required_inputs || is_demanded(input)) return true;
    return proposal && (pin(input).presence == Pin::Presence::open || aim.attempt >= 16);
  }

  DType dtype(std::size_t input, DType proposal) const {
    return pin(input).type.omitted() ? proposal : pin(input).type.dtype;
  }

  Shape shape(std::size_t input, const Shape& proposal) {
    Shape kept = pinned_shape(input);
    if (!kept.has_rank()) return proposal;
    for (int axis = 0; axis < kept.rank(); ++axis) {
      if (kept[axis] != unknown_dim) continue;
      kept[axis] = proposal.rank() == kept.rank() ? proposal[axis] : random.between(1, 4);
    }
    return kept;
  }

  /// `source` gives each element, unless the input is fixed.
  const Tensor& put(std::size_t input, TensorType type, const Source& source) {
    Tensor& tensor = trial.inputs[input];
    if (is_fixed(input)) return tensor = pin(input).fixed;
    type.dtype = dtype(input, type.dtype);
    type.shape = shape(input, type.shape);
    type.weak = type.weak || pin(input).type.weak;
    if (pin(input).type.quantization) type.quantization = pin(input).type.quantization;
    if (element_count(type.shape).value_or(INT64_MAX) <= most_elements) tensor = tensor_of(type, {});
    if (tensor.type().omitted()) status = invalid("an input would have to be ", to_string(type));
    for (std::size_t at = 0; at < tensor.size(); ++at) set_element(tensor, at, source(type.dtype, at));
    return tensor;
  }

  const Tensor& put(std::size_t input, const TensorType& type, Mix mix) {
    if (aim.caution == Caution::tame_values) mix = Mix::positive;
    return put(input, type, [&](DType dtype, std::size_t /*at*/) { return draw(random, dtype, mix); });
  }

  const Tensor& put_reals(std::size_t input, const TensorType& type, Span<double> values) {
    return put(input, type, [&](DType dtype, std::size_t at) {
      return element_of(dtype, values.empty() ? 1 : values[at % values.size()]);
    });
  }

  const Tensor& put_integers(std::size_t input, const TensorType& type, Span<std::int64_t> values) {
    return put(input, type, [&](DType dtype, std::size_t at) {
      return whole_element(dtype, values.empty() ? 0 : values[at % values.size()]);
    });
  }

  const Operator& op;
  const Meaning& meaning;
  const Aim& aim;
  Random& random;
  Trial trial;
  Status status;

 private:
  Span<Pin> pins_;
  Pin nothing_;
};

/// Gives up on a result that would take too long.
inline Result<Tensors> evaluate_within_limits(const Operator& op, Span<Tensor> inputs) {
  const auto types = op.infer(constant_types(inputs));
  if (!types) return types.status();
  for (const TensorType& type : *types) {
    if (element_count(type.shape) > 4 * most_elements) return invalid("an output would be ", to_string(type));
  }
  return op.evaluate(inputs);
}

inline Reals reals_in(const Tensor& tensor) {
  Reals reals;
  for (std::size_t at = 0; at < tensor.size(); ++at) reals.push_back(real_at(tensor, at));
  return reals;
}

inline Integers integers_in(const Tensor& tensor) {
  Integers integers;
  for (const double real : reals_in(tensor))
    integers.push_back(static_cast<std::int64_t>(element_of(DType::int64, real)));
  return integers;
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

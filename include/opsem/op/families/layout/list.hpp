// What the layout families share: the list of dims, axes or pads that steers each, and the checks on the
// data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/op/constants.hpp"
#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/layout/words.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct LayoutList {
  bool is_known() const { return length == static_cast<std::int64_t>(entries.size()); }

  /// A list that does not fit a shape is as much the fault of the one as of the other.
  Status blame(const Status& status, const Shape& shape) const {
    if (status.answer() != Answer::refused) return status;
    const std::string list = is_known() ? to_string(AttributeValue::list_of(entries)) : "a list";
    return status.and_also(refused(Refusal::shape, ""))
        .and_also(refused(kind, ""))
        .within(std::string_view(list).substr(0, 160), " for the shape ", shape);
  }

  Situation facts() const {
    Situation facts = situation_if(length == 0, LayoutFact::empty_list);
    for (const std::int64_t entry : entries) facts.note(entry < 0, LayoutFact::negative_entry);
    return facts;
  }

  Vector<std::int64_t> entries;       ///< empty if they are not a constant
  std::int64_t length = unknown_dim;  ///< also if an optional attribute is absent
  Refusal kind = Refusal::attribute;  ///< for a bad entry
};

inline bool has_list_shape(const Shape& shape, ListShape wanted) {
  if (!shape.has_rank()) return true;
  switch (wanted) {
    case ListShape::vector: return shape.rank() == 1;
    case ListShape::scalar_or_vector: return shape.rank() <= 1;
    case ListShape::two_columns: return shape.rank() == 2 && (shape[1] == 2 || shape[1] == unknown_dim);
    case ListShape::one_element: break;
  }
  return element_count(shape).value_or(1) == 1;
}

inline Result<LayoutList> list_in(const TensorType& input, DTypeSet types, ListShape shape,
                                  std::string_view role) {
  if (const Status status = check_type(input.dtype, types, role); !status) return status;
  if (contains(dtypes::nibbles, input.dtype)) return unsupported("opsem reads no list of four-bit integers");
  if (!has_list_shape(input.shape, shape))
    return refused(Refusal::shape, role, " must be ", setting_of(shape).text, ", not ", input.shape);
  return LayoutList{constant_values<std::int64_t>(input).value_or(Vector<std::int64_t>()),
                    element_count(input.shape).value_or(shape == ListShape::one_element ? 1 : unknown_dim),
                    Refusal::value};
}

/// From the declared attribute, or else from the second input. `role` is "the pads".
inline Result<LayoutList> layout_list(const Meaning& meaning, Span<TensorType> inputs,
                                      std::string_view role) {
  const Setting* named = meaning.find(list_attribute_setting({}).aspect, {});
  if (named == nullptr) {
    if (inputs[1].omitted()) return refused(Refusal::attribute, role, " must be an input at this opset");
    return list_in(inputs[1], meaning.types(vocabulary::list_types), meaning.option<ListShape>({}), role);
  }
  for (std::size_t index = 1; index < inputs.size(); ++index) {
    if (!inputs[index].omitted())
      return refused(Refusal::attribute, "it has one input at this opset, and the attribute ", named->text);
  }
  const AttributeValue* value = meaning.attribute(named->text);
  if (value == nullptr) return LayoutList();
  const Span<std::int64_t> entries = value->integers();
  return LayoutList{{entries.begin(), entries.end()}, static_cast<std::int64_t>(entries.size())};
}

/// `length` dims, none of them known.
inline Shape shape_of_length(std::int64_t length) {
  if (length == unknown_dim) return Shape::unranked();
  Shape shape;
  while (shape.rank() < length && !shape.too_deep()) shape.push_back(unknown_dim);
  return shape;
}

inline Situation layout_input_facts(const Shape& shape) {
  Situation facts = situation_if(shape == Shape(), LayoutFact::scalar_input);
  facts.note(element_count(shape) == 0, LayoutFact::empty_input);
  facts.note(element_count(shape) > 0, LayoutFact::nonempty_input);
  return facts;
}

inline Status check_layout_rank(const Meaning& meaning, const Context& context, const Shape& shape) {
  const Setting* ranks = meaning.find(vocabulary::layout_ranks(0, 0).aspect, context);
  if (ranks == nullptr || !shape.has_rank()) return {};
  if (shape.rank() >= ranks->bounds[0] && shape.rank() <= ranks->bounds[1]) return {};
  return refused(Refusal::shape, "the rank must be ", describe_layout_ranks(*ranks), ", not ", shape.rank());
}

inline Status check_layout_type(const Meaning& meaning, const Context& context) {
  const Status status = meaning.check_gates({context.input, context.output});
  return status ? check_type(context.input, meaning.types(vocabulary::accepts, context), "the data") : status;
}

/// Converts from `from` by the declared route, which may pass through a narrower type.
inline Pipeline layout_copy(Assembler& assembler, DType from, DType to, Situation situation = {}) {
  Pipeline copy;
  assembler.convert(copy.inputs[0], from, to, situation);
  copy.loop = assembler.loop(rules::Cast::name, to, to);
  return copy;
}

inline constexpr std::uint64_t zero_of_any_type = 0;

struct LayoutFamily {
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::wide_floats | dtypes::int32; }
};

}  // namespace detail
OPSEM_END_NAMESPACE

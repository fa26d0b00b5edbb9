// Reads a Pad's lists into a pair for each axis, and finds the facts that its declaration asks about.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "opsem/op/families/layout/list.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct PadCall {
  Context context;
  LayoutList list;  ///< of two inputs, joined
  Shape input;      ///< with the rank that the list implies
  Shape output = Shape::unranked();
  AxisPads pads[max_rank] = {};
  bool is_listed[max_rank] = {};
  bool knows_pads = false;
};

inline Result<LayoutList> pad_list(const Meaning& meaning, Span<TensorType> inputs) {
  auto list = layout_list(meaning, inputs, "the pads");
  if (!list || meaning.option<PadList>({}) != PadList::two_inputs) return list;
  const auto ends = list_in(inputs[2], meaning.types(vocabulary::list_types), ListShape::vector, "the pads");
  if (!ends) return ends.status();
  if (list->length != ends->length && list->length != unknown_dim && ends->length != unknown_dim)
    return refused(Refusal::shape, "there are ", list->length, " begins and ", ends->length, " ends");
  const std::int64_t length = list->length != unknown_dim ? list->length : ends->length;
  list->length = length == unknown_dim ? length : checked_product(length, 2).value_or(INT64_MAX);
  list->entries.insert(list->entries.end(), ends->entries.begin(), ends->entries.end());
  return list;
}

inline Situation pad_list_facts(const Shape& shape, std::int64_t length) {
  Situation facts = layout_input_facts(shape);
  if (!shape.has_rank() || length == unknown_dim) return facts;
  const std::int64_t leading = shape.rank() - length / 2;
  const bool is_even = length % 2 == 0;
  facts.note(is_even && leading == 0, LayoutFact::pads_every_axis);
  facts |=
      is_even && leading == 2 ? LayoutFact::pads_all_but_two_axes : LayoutFact::pads_other_than_all_but_two;
  facts.note(length < 2 || length > 6 || leading < 1 || leading > 2, LayoutFact::pads_no_image);
  for (int axis = leading == 2 ? 1 : 0; axis < shape.rank(); ++axis)
    facts.note(shape[axis] == 0, LayoutFact::empty_beyond_batch);
  return facts;
}

/// The axis of each pair of the list, in its order.
inline Result<Vector<int>> padded_axes(PadList form, int rank, std::int64_t length) {
  Vector<int> axes;
  const bool goes_forward = form < PadList::pairs_from_last;
  const int last = form == PadList::pairs_before_channels ? rank - 2 : rank - 1;
  if (goes_forward && length != unknown_dim && length != std::int64_t{2} * rank)
    return refused(Refusal::shape, "it needs ", 2 * rank, " pads, not ", length);
  if (!goes_forward && form != PadList::pairs_from_last_to_fit && (length % 2 != 0 || length / 2 > last + 1))
    return refused(Refusal::shape, "it needs pairs of pads, and at most ", last + 1, " of them");
  for (int pair = 0; pair <= last && (goes_forward || std::int64_t{2} * pair < length); ++pair)
    axes.push_back(goes_forward ? pair : last - pair);
  return axes;
}

inline Result<Vector<int>> given_padded_axes(const LayoutList& given, const Shape& shape) {
  Vector<int> axes;
  for (const std::int64_t entry : given.entries) {
    const int axis = axis_among(entry, shape.rank());
    auto fault = axis < 0 ? RearrangeFault::axis_out_of_range : RearrangeFault::none;
    for (const int earlier : axes) fault = earlier == axis ? RearrangeFault::axis_repeated : fault;
    if (fault != RearrangeFault::none) return given.blame(refused(Refusal::value, name_of(fault)), shape);
    axes.push_back(axis);
  }
  return axes;
}

/// Fills in the pads and the output's dims.
inline Status place_pads(PadList form, Span<int> axes, PadCall& call) {
  constexpr std::int64_t longest = std::int64_t{1} << 61;
  const Vector<std::int64_t>& entries = call.list.entries;
  const auto entry = [&](std::size_t index) { return index < entries.size() ? entries[index] : 0; };
  call.output = call.input;
  call.knows_pads = call.list.is_known();
  for (std::size_t pair = 0; pair < axes.size(); ++pair) {
    const int axis = axes[pair];
    const std::int64_t dim = call.input[axis];
    call.is_listed[axis] = true;
    call.output[axis] = unknown_dim;
    if (!call.knows_pads) continue;
    const AxisPads pads = form < PadList::pairs ? AxisPads{entry(pair), entry(axes.size() + pair)}
                                                : AxisPads{entry(2 * pair), entry(2 * pair + 1)};
    if (pads.larger() > longest || pads.smaller() < -longest || (pads.larger() > 0 && dim > longest))
      return refused(Refusal::shape, "the pads of axis ", axis, " are too large to address");
    call.pads[axis] = pads;
    if (dim == unknown_dim) continue;
    call.output[axis] = pads.padded_length(dim);
    if (call.output[axis] < 0)
      return refused(Refusal::shape, "axis ", axis, " would have the negative size ", call.output[axis]);
  }
  return {};
}

inline Situation pad_axis_facts(const AxisPads& pads, std::int64_t dim, bool has_elements) {
  Situation facts = situation_if(pads.smaller() < 0, LayoutFact::negative_pad);
  if (dim == unknown_dim) return facts;
  const std::int64_t kept = pads.kept_length(dim);
  facts.note(pads.larger() >= dim, LayoutFact::pad_reaches_dim);
  facts.note(pads.larger() > dim, LayoutFact::pad_exceeds_dim);
  facts.note(dim == 0 && pads.larger() > 0, LayoutFact::empty_axis_is_padded);
  facts.note(dim == 0 && pads.padded_length(dim) > 0, LayoutFact::empty_axis_grows);
  facts.note(pads.smaller() < -dim, LayoutFact::one_end_removes_too_much);
  facts.note(kept < 0, LayoutFact::removes_too_much);
  facts.note(kept <= 0 && has_elements, LayoutFact::removes_all);
  facts.note(pads.smaller() < 0 && pads.larger() <= dim && pads.larger() > kept && kept != 0,
             LayoutFact::pad_exceeds_rest);
  return facts;
}

inline Situation pad_facts(const PadCall& call) {
  const auto count = element_count(call.input);
  const auto output_count = element_count(call.output);
  Situation facts;
  if (!call.knows_pads) return facts;
  facts.note(output_count > 0, LayoutFact::nonempty_output);
  facts.note(output_count.value_or(1) != 1, LayoutFact::output_is_not_single);
  bool all_vanish = call.list.length > 0;
  const bool removes = includes(call.list.facts(), LayoutFact::negative_entry);
  int blocks = 0;
  bool in_block = false;       // of axes without pads
  bool before_row = false;     // the axes after this one have no pads, and several elements
  bool is_last_padded = true;  // they have no pads
  for (int axis = call.input.rank() - 1; axis >= 0; --axis) {
    const AxisPads& pads = call.pads[axis];
    const std::int64_t dim = call.input[axis];
    const bool is_padded = pads.begin != 0 || pads.end != 0;
    if (call.is_listed[axis]) facts |= pad_axis_facts(pads, dim, count > 0);
    all_vanish = all_vanish && (!call.is_listed[axis] || call.output[axis] == 0);
    blocks += is_padded || !in_block ? 1 : 0;
    in_block = !is_padded;
    facts.note(count > 0 && pads.larger() > 0 && pads.kept_length(dim) == 1 && (removes || !before_row),
               LayoutFact::lone_element_is_padded);
    is_last_padded = is_last_padded && !is_padded;
    before_row = is_last_padded && (before_row || dim > 1);
  }
  facts.note(all_vanish, LayoutFact::padded_axes_vanish);
  facts.note(blocks > 6 && count && output_count && *count != *output_count, LayoutFact::over_six_blocks);
  return facts;
}

/// Compares in double, so 2^63 is within int64.
inline bool pad_value_overflows(double value, DType dtype) {
  if (is_integer(dtype)) {
    return !(value >= static_cast<double>(lowest_integer(dtype)) &&
             value <= static_cast<double>(highest_integer(dtype)));
  }
  double largest = dtype == DType::float32 ? std::numeric_limits<float>::max() : HUGE_VAL;
  visit_dtype<dtypes::half_floats | dtypes::float8s>(
      dtype, [&](auto tag) { largest = static_cast<double>(decltype(tag)::type::largest()); });
  return std::abs(value) > largest && (std::isfinite(value) || dtype == DType::float8_e4m3fn);
}

}  // namespace detail
OPSEM_END_NAMESPACE

// What the declarations of Pad, Reshape, Transpose and Unsqueeze can say.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/op/vocabulary.hpp"
#include "opsem/rules/pad.hpp"
#include "opsem/rules/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

/// `text_of` defines each.
enum class LayoutFact : std::uint8_t {
  negative_entry,
  empty_list,
  narrow_list,
  negative_axis_moves,
  only_unit_dims_move,
  has_axes,
  pads_every_axis,
  pads_all_but_two_axes,
  pads_other_than_all_but_two,
  pads_no_image,
  scalar_input,
  empty_input,
  nonempty_input,
  empty_beyond_batch,
  nonempty_output,
  output_is_not_single,
  padded_axes_vanish,
  negative_pad,
  pad_reaches_dim,
  pad_exceeds_dim,
  empty_axis_is_padded,
  empty_axis_grows,
  one_end_removes_too_much,
  removes_too_much,
  removes_all,
  pad_exceeds_rest,
  lone_element_is_padded,
  over_six_blocks,
  value_overflows,
};

constexpr std::string_view text_of(LayoutFact fact) {
  constexpr std::string_view texts[] = {
      "the list has a negative entry",
      "the list is empty",
      "the list's type has fewer than 32 bits",
      "an axis is negative, and the order changes",
      "the shape changes, but the dims other than 1 keep their order",
      "the axes are given",
      "the list has a pair for every axis",
      "the list has a pair for all axes but two",
      "the list's length is not twice the rank less four",
      "the list does not pad one to three axes after one or two leading ones",
      "the input is 0-d",
      "the input is empty",
      "the input is not empty",
      "a dim other than the batch is 0",
      "the output is not empty",
      "the output has no element, or several",
      "every listed axis ends up empty",
      "a pad is negative",
      "a pad is as long as its dim, or longer",
      "a pad is longer than its dim",
      "an empty axis has a positive pad",
      "an empty axis grows",
      "one pad removes more than its dim",
      "the pads remove more than a dim",
      "the pads remove all of an axis of a non-empty input",
      "a pad is longer than what the other end's removal leaves, and that is not exactly nothing",
      "a lone element is padded, except on the last padded axis, before a larger dim, with no negative pad",
      "the size changes, and the padded axes and the runs of other axes number more than six",
      "a pad is positive, and the value is beyond the type's range"};
  return texts[static_cast<std::size_t>(fact)];
}

/// The shape of an input that lists dims, axes or pads.
enum class ListShape : std::uint8_t { vector, scalar_or_vector, one_element, two_columns };

constexpr Setting setting_of(ListShape shape) {
  return listed_option("the list's shape", shape,
                       {"1-d", "0-d or 1-d", "one element of any rank", "a matrix of two columns"});
}

constexpr Setting setting_of(ReshapeZero zero) {
  return listed_option(
      "a 0 in the shape", zero,
      {"is a dim of 0", "copies the input's dim", "copies the input's dim, unless the input is empty"});
}

constexpr Setting setting_of(ReshapeBesideZero beside) {
  return listed_option(
      "a -1 beside a dim of 0", beside,
      {"refused", "the quotient of the dims that are not 0, rounded down",
       "the exact quotient of the dims that are not 0, if both shapes have equally many zeros",
       "a copied 0 cancels; beside any other it is 1"});
}

enum class ReshapeCount : std::uint8_t { checked, unchecked_after_copy };

constexpr Setting setting_of(ReshapeCount count) {
  return listed_option(
      "the number of elements", count,
      {"must stay the same",
       "is not checked if a dim is copied and none is -1; elements beyond the input's are unspecified"});
}

enum class TransposeOrder : std::uint8_t { every_axis, reversed_if_empty, leading_axes, dim0_and_dim1 };

constexpr Setting setting_of(TransposeOrder order) {
  return listed_option("the order", order,
                       {"lists every axis", "lists every axis, or none to reverse them",
                        "lists the leading axes, and the rest stay", "swaps dim0 and dim1"});
}

constexpr Setting setting_of(UnsqueezeAxes counting) {
  return listed_option("the new axes", counting,
                       {"are the output's", "are the output's, and a repeated one counts once",
                        "are inserted one after the other"});
}

constexpr Setting setting_of(PadMode mode) {
  return listed_option("pads with", mode,
                       {"a constant", "the edge element", "a mirror image without the edge",
                        "a mirror image with the edge", "the other end"});
}

enum class PadList : std::uint8_t {
  begins_then_ends,
  two_inputs,
  pairs,
  pairs_from_last,
  pairs_from_last_to_fit,
  pairs_before_channels,
};

constexpr Setting setting_of(PadList list) {
  return listed_option(
      "the pads", list,
      {"every axis's begin, then every end", "the begins in one input, and the ends in the next",
       "a pair for each axis", "pairs, from the last axis backwards",
       "pairs, from the last axis backwards, cut or filled with zeros to fit",
       "pairs, from the last axis but one backwards"});
}

enum class PadCrop : std::uint8_t { last, first, first_within_output, either_way };

constexpr Setting setting_of(PadCrop crop) {
  return listed_option(
      "a negative pad removes", crop,
      {"after padding", "before padding",
       "before padding; a mirror or a wrap copies within the output, and is unspecified where it reads what "
       "it has not written",
       "before or after padding; a pad is unspecified where those can differ"});
}

enum class PadValueInput : std::uint8_t {
  scalar,
  scalar_with_unsigned_zero,
  one_element,
  one_element_with_unsigned_zero,
  unread
};

constexpr Setting setting_of(PadValueInput input) {
  return listed_option("the constant's input", input,
                       {"0-d", "0-d; a zero loses its sign", "one element of any rank",
                        "one element of any rank; a zero loses its sign", "not read"});
}

}  // namespace detail::choices

namespace detail {

constexpr Setting list_attribute_setting(std::string_view name) {
  return {Setting::Kind::option, "the list's attribute", {}, name};
}

inline std::string describe_layout_ranks(const Setting& ranks) {
  const auto lowest = static_cast<int>(ranks.bounds[0]);
  const auto highest = static_cast<int>(ranks.bounds[1]);
  return lowest == highest ? concat(lowest) : concat(lowest, " to ", highest);
}

}  // namespace detail

namespace vocabulary {

/// The dims, axes or pads are this attribute. Without it they are the second input.
constexpr auto list_attribute(std::string_view name, std::string_view fallback = detail::must_be_given,
                              AttributeType type = AttributeType::integers) {
  return group(attribute(name, type, fallback), detail::list_attribute_setting(name));
}

constexpr auto list_types(DTypeSet types) { return detail::type_setting("the list's types", types); }

/// Those that the input and the output may have.
constexpr detail::Setting layout_ranks(int lowest, int highest) {
  return {detail::Setting::Kind::option,
          "ranks",
          {},
          {},
          0,
          {static_cast<double>(lowest), static_cast<double>(highest)},
          &detail::describe_layout_ranks};
}

}  // namespace vocabulary

OPSEM_END_NAMESPACE

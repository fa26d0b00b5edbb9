// The shapes that reshaping, transposing and unsqueezing give. Dims and ranks may be unknown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/core/shape.hpp"
#include "opsem/core/span.hpp"

OPSEM_BEGIN_NAMESPACE

enum class RearrangeFault : std::uint8_t {
  none,
  negative_dim,
  several_inferred,
  no_dim_to_copy,
  ambiguous,
  count_differs,
  count_overflows,
  wrong_length,
  axis_out_of_range,
  axis_repeated,
};

constexpr std::string_view name_of(RearrangeFault fault) {
  constexpr std::string_view names[] = {"none",
                                        "a dim is below -1",
                                        "only one dim can be -1",
                                        "a 0 has no dim to copy",
                                        "a -1 beside an empty dim could be any size",
                                        "the number of elements would change",
                                        "the number of elements overflows",
                                        "the list needs one entry for each axis",
                                        "an axis is out of range",
                                        "an axis is repeated"};
  return names[static_cast<std::size_t>(fault)];
}

struct Rearranged {
  Shape shape;
  RearrangeFault fault = RearrangeFault::none;

  constexpr explicit operator bool() const { return fault == RearrangeFault::none; }
};

/// What a 0 in a reshape's target stands for.
enum class ReshapeZero : std::uint8_t {
  literal,
  copies_dim,           ///< the input's dim at the same place
  copies_unless_empty,  ///< literal if the input is known to be empty
};

/// What a -1 becomes beside a dim of 0, where any size would do.
enum class ReshapeBesideZero : std::uint8_t {
  ambiguous,
  zeros_ignored,  ///< the quotient of the other dims, rounded down
  zeros_paired,   ///< that quotient, if it is exact and both shapes have equally many zeros
  copies_cancel,  ///< a copied 0 cancels as any copied dim does; beside a literal 0 it is 1
};

/// What the axes of an unsqueeze count in.
enum class UnsqueezeAxes : std::uint8_t {
  in_output,
  in_output_merged,  ///< a repeated axis counts once
  in_turn,           ///< each in the shape that the axes before it left
};

namespace detail {

struct DimTally {
  std::int64_t product = 1;  ///< of the dims that are known and not 0
  int zeros = 0;
  bool has_unknown = false;
  bool overflows = false;

  constexpr void add(std::int64_t dim) {
    zeros += dim == 0 ? 1 : 0;
    has_unknown = has_unknown || dim == unknown_dim;
    const auto next = checked_product(product, dim > 0 ? dim : 1);
    overflows = overflows || !next;
    product = next.value_or(1);
  }
};

/// The dims of a reshape. Those that are copied stand on both sides, and so in neither of the others.
struct ReshapeTallies {
  DimTally given;
  DimTally wanted;
  DimTally copied;

  constexpr bool may_agree() const {
    if (copied.zeros > 0 || copied.has_unknown) return true;
    if (wanted.zeros > 0) return given.zeros > 0 || given.has_unknown;
    if (given.zeros > 0) return false;
    return given.has_unknown ? wanted.product % given.product == 0 : wanted.product == given.product;
  }

  constexpr RearrangeFault infer(ReshapeBesideZero beside_zero, std::int64_t& dim) const {
    using Beside = ReshapeBesideZero;
    const bool is_beside_zero =
        wanted.zeros > 0 || (copied.zeros > 0 && beside_zero != Beside::copies_cancel);
    const bool divides = given.has_unknown || given.product % wanted.product == 0;
    dim = given.has_unknown ? unknown_dim : given.product / wanted.product;
    if (!is_beside_zero) {
      if (given.zeros > 0) dim = 0;
      return given.zeros > 0 || divides ? RearrangeFault::none : RearrangeFault::count_differs;
    }
    if (beside_zero == Beside::ambiguous) return RearrangeFault::ambiguous;
    if (beside_zero == Beside::copies_cancel) dim = 1;
    if (!may_agree()) return RearrangeFault::count_differs;
    const bool pairs = given.has_unknown || (given.zeros == wanted.zeros && divides);
    return beside_zero != Beside::zeros_paired || pairs ? RearrangeFault::none : RearrangeFault::ambiguous;
  }
};

/// Counts from the end if negative. -1 if it is out of range.
constexpr int axis_among(std::int64_t axis, int rank) {
  return axis < -rank || axis >= rank ? -1 : static_cast<int>(axis < 0 ? axis + rank : axis);
}

constexpr Shape with_unit_dim(const Shape& shape, int place) {
  Shape longer = shape;
  longer.push_back(1);
  for (int axis = longer.rank() - 1; axis >= place; --axis) longer[axis] = axis > place ? shape[axis - 1] : 1;
  return longer;
}

}  // namespace detail

/// One -1 in `target` takes what the other dims leave. A copied dim cancels even if it is unknown, so
/// [?,3,4] to [0,-1] is [?,12]. Without a -1, `count_differs` comes with the shape that was asked for.
constexpr Rearranged reshaped(const Shape& input, Span<std::int64_t> target,
                              ReshapeZero zero = ReshapeZero::literal,
                              ReshapeBesideZero beside_zero = ReshapeBesideZero::ambiguous) {
  const bool copies = zero == ReshapeZero::copies_dim ||
                      (zero == ReshapeZero::copies_unless_empty && element_count(input) != 0);
  Shape shape = Shape::of(target);
  if (shape.too_deep()) return {shape};
  detail::ReshapeTallies dims;
  dims.given.has_unknown = !input.has_rank();
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!copies || axis >= shape.rank() || shape[axis] != 0) dims.given.add(input[axis]);
  }
  int inferred = -1;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] < -1) return {{}, RearrangeFault::negative_dim};
    if (shape[axis] == -1) {
      if (inferred >= 0) return {{}, RearrangeFault::several_inferred};
      inferred = axis;
    } else if (shape[axis] == 0 && copies) {
      if (input.has_rank() && axis >= input.rank()) return {{}, RearrangeFault::no_dim_to_copy};
      dims.copied.add(shape[axis] = input.has_rank() ? input[axis] : unknown_dim);
    } else {
      dims.wanted.add(shape[axis]);
    }
  }
  if (dims.given.overflows || dims.wanted.overflows) return {{}, RearrangeFault::count_overflows};
  if (inferred < 0) return {shape, dims.may_agree() ? RearrangeFault::none : RearrangeFault::count_differs};
  const RearrangeFault fault = dims.infer(beside_zero, shape[inferred]);
  return {fault == RearrangeFault::none ? shape : Shape(), fault};
}

/// Axis i of the result is axis `order[i]` of the input; a negative one counts from the end. It serves for
/// strides too.
constexpr Rearranged transposed(const Shape& input, Span<std::int64_t> order) {
  Shape shape = Shape::of(order);
  if (input.has_rank() && order.size() != static_cast<std::size_t>(input.rank()))
    return {{}, RearrangeFault::wrong_length};
  if (shape.too_deep()) return {shape};
  bool taken[max_rank] = {};
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const int source = detail::axis_among(shape[axis], shape.rank());
    if (source < 0) return {{}, RearrangeFault::axis_out_of_range};
    if (taken[source]) return {{}, RearrangeFault::axis_repeated};
    taken[source] = true;
    shape[axis] = input.has_rank() ? input[source] : unknown_dim;
  }
  return {shape};
}

/// With a dim of 1 at each of `axes`; a negative one counts from the end.
constexpr Rearranged unsqueezed(const Shape& input, Span<std::int64_t> axes,
                                UnsqueezeAxes counting = UnsqueezeAxes::in_output) {
  if (!input.has_rank()) return {input};
  Shape shape = input;
  if (counting == UnsqueezeAxes::in_turn) {
    for (const std::int64_t axis : axes) {
      const int place = detail::axis_among(axis, shape.rank() + 1);
      if (place < 0) return {{}, RearrangeFault::axis_out_of_range};
      if (shape = detail::with_unit_dim(shape, place); shape.too_deep()) break;
    }
    return {shape};
  }

  const bool merges = counting == UnsqueezeAxes::in_output_merged;
  Shape longest = input;  // an axis that is given both from the start and from the end counts twice here
  for (std::size_t index = 0; index < axes.size(); ++index) {
    std::size_t first = 0;
    while (axes[first] != axes[index]) ++first;
    if (!merges || first == index) longest.push_back(1);
    if (longest.too_deep()) return {longest};
  }
  bool is_new[max_rank] = {};
  for (const std::int64_t axis : axes) {
    const int place = detail::axis_among(axis, longest.rank());
    if (place < 0) return {{}, RearrangeFault::axis_out_of_range};
    if (is_new[place] && !merges) return {{}, RearrangeFault::axis_repeated};
    is_new[place] = true;
  }
  for (int place = 0; place < longest.rank(); ++place) {
    if (is_new[place]) shape = detail::with_unit_dim(shape, place);
  }
  return {shape};
}

OPSEM_END_NAMESPACE

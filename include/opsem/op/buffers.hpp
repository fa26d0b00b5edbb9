// Checks the caller's buffers before a run, so that no kernel has to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/core/status.hpp"
#include "opsem/core/tensor_type.hpp"
#include "opsem/core/view.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The addresses from a view's first byte to just past its last. Both are 0 for an empty view.
struct Extent {
  std::uintptr_t begin;  // left unset, or each run would clear a whole BufferCheck
  std::uintptr_t end;

  bool overlaps(const Extent& other) const { return begin < other.end && other.begin < end; }
};

constexpr std::int64_t magnitude_of(std::int64_t stride) {
  return stride == INT64_MIN ? INT64_MAX : stride < 0 ? -stride : stride;
}

/// Nothing if the strides reach further than any memory does.
template <class Void>
std::optional<Extent> extent_of(const BasicView<Void>& view) {
  for (const std::int64_t dim : view.shape) {
    if (dim == 0) return Extent{};
  }
  constexpr std::int64_t furthest = std::int64_t{1} << 54;  // 32 such reaches of 8-byte elements still add up
  const auto size = static_cast<std::int64_t>(size_of(view.dtype));
  std::int64_t below = 0;
  std::int64_t above = size;
  for (int axis = 0; axis < view.shape.rank(); ++axis) {
    const auto reach = checked_product(view.shape[axis] - 1, magnitude_of(view.strides[axis]));
    if (!reach || *reach > furthest) return std::nullopt;
    (view.strides[axis] < 0 ? below : above) += *reach * size;
  }
  const auto address = reinterpret_cast<std::uintptr_t>(view.data);
  const Extent extent = {address - static_cast<std::uintptr_t>(below),
                         address + static_cast<std::uintptr_t>(above)};
  return extent.begin < extent.end ? std::optional(extent) : std::nullopt;
}

/// True unless each axis steps over all that the axes with shorter strides cover.
inline bool may_overlap_itself(const MutableView& view) {
  for (int axis = 0; axis < view.shape.rank(); ++axis) {
    if (view.shape[axis] == 1) continue;
    const std::int64_t stride = magnitude_of(view.strides[axis]);
    std::int64_t covered = 0;
    for (int other = 0; other < view.shape.rank(); ++other) {
      const std::int64_t other_stride = magnitude_of(view.strides[other]);
      if (other != axis && other_stride <= stride) covered += (view.shape[other] - 1) * other_stride;
    }
    if (stride <= covered) return true;
  }
  return false;
}

/// Element for element at the same addresses. Leading dims of 1 make no difference.
inline bool is_same_buffer(const View& input, const View& output) {
  if (input.data != output.data || size_of(input.dtype) != size_of(output.dtype)) return false;
  if (element_count(input.shape) != element_count(output.shape)) return false;
  int at = 0;
  for (int axis = 0; axis < input.shape.rank(); ++axis) {
    if (input.shape[axis] == 1) continue;
    while (at < output.shape.rank() && output.shape[at] == 1) ++at;
    if (at == output.shape.rank() || output.shape[at] != input.shape[axis]) return false;
    if (output.strides[at++] != input.strides[axis]) return false;
  }
  return true;
}

inline bool is_row_major(const View& view) {
  return element_count(view.shape) == 0 || is_same_buffer(View(view.data, view.dtype, view.shape), view);
}

/// Gives the view's extent if it is a buffer for `dtype` and `shape`.
template <class Void>
Status check_view(const BasicView<Void>& view, DType dtype, const Shape& shape, Extent& extent) {
  if (view.dtype != dtype || view.shape != shape) {
    return invalid("the plan needs ", dtype, shape, ", and the buffer is ", view.dtype, view.shape);
  }
  extent = {};
  if (dtype == DType::none) return {};
  if (view.strides.rank() != shape.rank())
    return invalid(view.strides.rank(), " strides for the shape ", shape);
  const auto found = extent_of(view);
  if (!found) return invalid("the strides reach beyond any memory");
  if (view.data == nullptr && found->end != 0) return invalid("the buffer for ", dtype, shape, " is null");
  extent = *found;
  return {};
}

/// The checks of one run. Call `add_input` for all inputs first.
class BufferCheck {
 public:
  static constexpr std::size_t most_buffers = 32;

  Status add_input(const View& view, const TensorType& type) {
    inputs_[count_] = &view;
    return check_view(view, type.dtype, type.shape, extents_[count_++]);
  }

  /// An output may be exactly an input. Any other overlap would let the run read what it has overwritten.
  Status add_output(const MutableView& view, DType dtype, const Shape& shape, bool may_be_input) {
    Extent& extent = extents_[count_];
    if (const Status status = check_view(view, dtype, shape, extent); !status) return status;
    if (extent.end != 0 && may_overlap_itself(view))
      return invalid("its strides put two elements at one address");
    for (std::size_t other = 0; other < count_; ++other) {
      if (!extent.overlaps(extents_[other])) continue;
      if (inputs_[other] == nullptr) return invalid("it overlaps another output");
      if (!may_be_input) return invalid("it overlaps input ", other, ", and cannot be written in place");
      if (!is_same_buffer(*inputs_[other], view)) {
        return invalid(
            "it overlaps input ", other,
            "; in place, an output must have the input's address, element size, shape and strides");
      }
    }
    inputs_[count_++] = nullptr;
    return {};
  }

 private:
  const View* inputs_[most_buffers];
  Extent extents_[most_buffers];
  std::size_t count_ = 0;
};

}  // namespace detail
OPSEM_END_NAMESPACE

// Parts of tensors, and the parts that one operator reads and writes together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include "opsem/core/span.hpp"
#include "opsem/core/tensor_type.hpp"
#include "opsem/core/vector.hpp"
#include "opsem/rules/tile.hpp"

OPSEM_BEGIN_NAMESPACE

/// A part of each axis.
using Box = detail::Vector<WindowPart>;

/// Each has an entry an axis, as AxisTile describes them. All are empty for an omitted input.
struct InputTile {
  Box box;
  detail::Vector<AxisPadding> halo;
  detail::Vector<AxisPadding> padding;
};

struct OperatorTile {
  Box output;
  detail::Vector<InputTile> inputs;

  WindowPart along(int output_axis) const { return output[static_cast<std::size_t>(output_axis)]; }
};

inline Box whole_box(const Shape& shape) {
  Box box;
  for (const std::int64_t dim : shape) box.push_back({0, dim});
  return box;
}

inline Shape shape_of(const Box& box) {
  Shape shape;
  for (const WindowPart& part : box) shape.push_back(size_of(part));
  return shape;
}

/// `[0:1,14:28]`.
inline std::string to_string(const Box& box) {
  std::string text;
  for (const WindowPart& part : box)
    text += detail::concat(text.empty() ? "" : ",", part.first, ':', part.end);
  return detail::concat('[', text, ']');
}

/// The box, which lies within the view.
template <class Void>
BasicView<Void> cropped(BasicView<Void> view, const Box& box) {
  std::int64_t offset = 0;
  int axis = 0;
  for (const WindowPart& part : box) {
    offset += part.first * view.strides[axis];
    view.shape[axis++] = size_of(part);
  }
  using Byte = std::conditional_t<std::is_const_v<Void>, const char, char>;
  view.data = static_cast<Byte*>(view.data) + offset * static_cast<std::int64_t>(size_of(view.dtype));
  return view;
}

namespace detail {

/// One value for all stays so. It borrows.
template <class T>
Span<T> part_of(Span<T> values, WindowPart part) {
  if (values.size() <= 1) return values;
  const auto count = static_cast<std::int64_t>(values.size());
  const std::int64_t first = clamp(part.first, 0, count);
  return {values.data() + first, static_cast<std::size_t>(clamp(part.end, first, count) - first)};
}

}  // namespace detail

/// With its share of a constant's data and of per-channel scales.
inline TensorType cropped(TensorType type, const Box& box) {
  if (type.omitted()) return type;
  type.shape = shape_of(box);
  if (type.constant) type.constant = cropped(*type.constant, box);
  const auto axis = type.quantization ? type.quantization->axis() : std::nullopt;
  if (!axis || *axis < -type.shape.rank() || *axis >= type.shape.rank()) return type;
  const WindowPart part = box[static_cast<std::size_t>(*axis < 0 ? *axis + type.shape.rank() : *axis)];
  type.quantization = Quantization(detail::part_of(type.quantization->scales(), part),
                                   detail::part_of(type.quantization->zero_points(), part), axis);
  return type;
}

/// The types of a tile's inputs, from those of the whole tensors.
inline TensorTypes cropped(Span<TensorType> inputs, const OperatorTile& tile) {
  TensorTypes types(inputs.begin(), inputs.end());
  for (std::size_t index = 0; index < tile.inputs.size(); ++index)
    types[index] = cropped(types[index], tile.inputs[index].box);
  return types;
}

OPSEM_END_NAMESPACE

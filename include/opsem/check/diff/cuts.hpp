// Makes a trial's tensors shorter or lower in rank, together with the scales and attributes that go by axis.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "opsem/check/hard_inputs.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

struct InputAxis {
  std::size_t input;
  int axis;

  friend bool operator==(InputAxis a, InputAxis b) { return a.input == b.input && a.axis == b.axis; }
};

/// Axes of one length that change together.
using AxisGroup = Vector<InputAxis>;

inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// A copy with data of its own. `type` has as many elements as the tensor.
inline Tensor copy_as(const Tensor& tensor, const TensorType& type) {
  Tensor copy = Tensor::zeros(type).value();
  std::memcpy(copy.data(), tensor.data(), tensor.size_bytes());
  return copy;
}

inline Tensor without_scaling(const Tensor& tensor) {
  return copy_as(tensor, {tensor.dtype(), tensor.shape()});
}

/// The items at the indices that `keeps` accepts.
template <class Keeps>
AttributeValue items_of(const AttributeValue& list, const Keeps& keeps) {
  AttributeValue kept = AttributeValue::empty_list();
  for (std::size_t index = 0; index < list.reals().size(); ++index) {
    if (!keeps(static_cast<std::int64_t>(index))) continue;
    list.integers().empty() ? kept.append(list.reals()[index]) : kept.append(list.integers()[index]);
  }
  return kept;
}

/// -1 unless the tensor has a scale for each index of an axis.
inline int channel_axis(const TensorType& type) {
  if (!type.quantization || !type.quantization->axis()) return -1;
  const std::int64_t axis = *type.quantization->axis();
  return static_cast<int>(axis < 0 ? axis + type.shape.rank() : axis);
}

inline Tensor cut(const Tensor& tensor, int axis, std::int64_t begin, std::int64_t length) {
  const auto whole = static_cast<std::size_t>(tensor.shape()[axis]);
  const auto first = static_cast<std::size_t>(begin);
  const auto count = static_cast<std::size_t>(length);
  TensorType type = tensor.type();
  type.shape[axis] = length;
  if (channel_axis(type) == axis) {
    const auto part = [&](auto list) {
      return list.size() == whole ? decltype(list)(list.data() + first, count) : list;
    };
    const Quantization& all = *tensor.type().quantization;
    type.quantization.emplace(part(all.scales()), part(all.zero_points()), all.axis());
  }
  Tensor piece = Tensor::zeros(type).value();
  std::size_t inner = size_of(type.dtype);
  for (int later = axis + 1; later < type.shape.rank(); ++later)
    inner *= static_cast<std::size_t>(type.shape[later]);
  for (std::size_t row = 0; row * count * inner < piece.size_bytes(); ++row) {
    std::memcpy(static_cast<char*>(piece.data()) + row * count * inner,
                static_cast<const char*>(tensor.data()) + (row * whole + first) * inner, count * inner);
  }
  return piece;
}

inline std::int64_t length_of(const Trial& trial, const AxisGroup& group) {
  return trial.inputs[group[0].input].shape()[group[0].axis];
}

/// Keeps `length` indices from `begin`. Lists of scales and zero points of the axes' length go along.
inline Trial cut(Trial trial, const AxisGroup& group, std::int64_t begin, std::int64_t length) {
  const auto whole = static_cast<std::size_t>(length_of(trial, group));
  for (const auto [input, axis] : group) trial.inputs[input] = cut(trial.inputs[input], axis, begin, length);
  for (auto& [name, value] : trial.attributes) {
    if (value.reals().size() != whole || !(mentions(name, "_scale") || mentions(name, "zero_point")))
      continue;
    value = items_of(value, [&](std::int64_t index) { return index >= begin && index < begin + length; });
  }
  return trial;
}

/// Removes axes of length 1. A group has at most one axis of each input.
inline Trial squeezed(Trial trial, const AxisGroup& group) {
  for (const auto [input, axis] : group) {
    const TensorType& old = trial.inputs[input].type();
    TensorType type = old;
    type.shape = {};
    for (int kept = 0; kept < old.shape.rank(); ++kept) {
      if (kept != axis) type.shape.push_back(old.shape[kept]);
    }
    if (const int channels = channel_axis(old); channels >= axis) {
      type.quantization.emplace(old.quantization->scales(), old.quantization->zero_points(),
                                channels == axis ? std::nullopt : std::optional<std::int64_t>(channels - 1));
    }
    trial.inputs[input] = copy_as(trial.inputs[input], type);
  }
  return trial;
}

/// What attributes that name an axis, or have an item for each, become once that axis of `rank` is gone.
inline Attributes without_axis(Attributes attributes, int rank, int axis) {
  const std::int64_t spatial = rank - 2;
  for (auto& [name, value] : attributes) {
    const auto size = static_cast<std::int64_t>(value.reals().size());
    if (value.kind() == AttributeValue::Kind::integer && (name == "axis" || name == "dim") && size == 1) {
      const std::int64_t named = value.integers()[0];
      value = named > axis ? named - 1 : named < axis - rank ? named + 1 : named;
    } else if (value.is_list() && size == rank) {
      value = items_of(value, [&](std::int64_t index) { return index != axis; });
    } else if (value.is_list() && axis >= 2 && (size == spatial || size == 2 * spatial)) {
      value = items_of(value, [&](std::int64_t index) { return index % spatial != axis - 2; });
    }
  }
  return attributes;
}

/// `lead`, and the axes of its length that lie against it when the inputs are aligned at their ends.
inline AxisGroup aligned_with(const Trial& trial, InputAxis lead) {
  const Shape& shape = trial.inputs[lead.input].shape();
  AxisGroup group = {lead};
  for (std::size_t input = 0; input < trial.inputs.size(); ++input) {
    const Shape& other = trial.inputs[input].shape();
    const int axis = lead.axis + other.rank() - shape.rank();
    if (input != lead.input && axis >= 0 && other[axis] == shape[lead.axis]) group.push_back({input, axis});
  }
  return group;
}

/// The ways in which other inputs may be tied to `lead`: by broadcasting, not at all, as the two operands of
/// a product are, or as its weights, bias and scales are.
inline Vector<AxisGroup> groups_around(const Trial& trial, InputAxis lead) {
  Vector<AxisGroup> groups = {aligned_with(trial, lead)};
  const auto add = [&](const AxisGroup& group) {
    if (std::find(groups.begin(), groups.end(), group) == groups.end()) groups.push_back(group);
  };
  add({lead});
  AxisGroup all = {lead};
  for (std::size_t input = 0; input < trial.inputs.size(); ++input) {
    const Shape& shape = trial.inputs[input].shape();
    for (int axis = 0; input != lead.input && axis < shape.rank(); ++axis) {
      if (shape[axis] != length_of(trial, all)) continue;
      add({lead, {input, axis}});
      if (shape.rank() == 1) all.push_back({input, axis});
    }
  }
  add(all);
  return groups;
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

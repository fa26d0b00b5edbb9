// Writes a tensor's elements as text that reads back as the same values.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "opsem/core/tensor.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A float always shows a point or an exponent. `nan`, `inf` and `-inf` are spelt so.
template <class Float>
std::string float_text(Float value) {
  if (std::isnan(value)) return "nan";
  const std::string text = concat(value);
  return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

/// A float narrower than a double is written in as few digits as tell it from its float32 neighbours.
inline std::string element_text(const Tensor& tensor, std::size_t position) {
  std::string text;
  visit_dtype(tensor.dtype(), [&](auto tag) {
    const auto value = widen(tensor.at<typename decltype(tag)::type>(position));
    using Value = std::remove_const_t<decltype(value)>;
    if constexpr (std::is_same_v<Value, bool>) {
      text = value ? "true" : "false";
    } else if constexpr (std::is_integral_v<Value>) {
      text = concat(+value);
    } else {
      text = float_text(value);
    }
  });
  return text;
}

inline void write_lists(const Tensor& tensor, int axis, std::size_t& position, std::string& text) {
  if (axis == tensor.shape().rank()) {
    text += element_text(tensor, position++);
    return;
  }
  text += '[';
  for (std::int64_t index = 0; index < tensor.shape()[axis]; ++index) {
    if (index > 0) text += ", ";
    write_lists(tensor, axis + 1, position, text);
  }
  text += ']';
}

}  // namespace detail

/// The elements as nested lists. An empty tensor is `[]`, whatever its shape.
inline std::string to_string(const Tensor& tensor) {
  if (tensor.size() == 0) return "[]";
  std::string text;
  std::size_t position = 0;
  detail::write_lists(tensor, 0, position, text);
  return text;
}

OPSEM_END_NAMESPACE

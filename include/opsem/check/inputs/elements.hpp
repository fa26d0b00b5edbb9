// Elements of a type that is known only at run time, each held as its bits.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "opsem/core/tensor.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// A float's bits, or an integer in two's complement, extended to 64 bits.
using Element = std::uint64_t;
using Elements = Vector<Element>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// From 2^-1022 to 2^1023.
inline double two_to(int exponent) {
  return bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

inline Element sign_bit(DType dtype) { return Element{1} << (bit_width(dtype) - 1); }
inline Element all_bits(DType dtype) { return sign_bit(dtype) * 2 - 1; }

/// The low bits that the type has room for.
inline Element wrapped(DType dtype, std::uint64_t bits) {
  bits &= all_bits(dtype);
  return is_signed_integer(dtype) ? (bits ^ sign_bit(dtype)) - sign_bit(dtype) : bits;
}

/// A float rounds to nearest. An integer truncates and saturates, and takes NaN as 0.
inline Element element_of(DType dtype, double value) {
  if (value != value) value = is_float(dtype) ? not_a_number : 0;  // the sign of a NaN varies by CPU
  if (dtype == DType::float64) return bit_cast<std::uint64_t>(value);
  if (dtype == DType::float32) return bit_cast<std::uint32_t>(static_cast<float>(value));
  if (dtype == DType::float16) return float16(value).bits();
  if (dtype == DType::bfloat16) return bfloat16(value).bits();
  if (dtype == DType::float8_e4m3fn) return float8_e4m3fn(value).bits();
  if (dtype == DType::float8_e5m2) return float8_e5m2(value).bits();
  if (value >= static_cast<double>(highest_integer(dtype))) return highest_integer(dtype);
  if (value >= 0) return static_cast<Element>(value);
  return static_cast<Element>(
      static_cast<std::int64_t>(std::max(value, static_cast<double>(lowest_integer(dtype)))));
}

/// Exact where the type has room; else it rounds or saturates.
inline Element whole_element(DType dtype, std::int64_t value) {
  if (is_float(dtype)) return element_of(dtype, static_cast<double>(value));
  if (value < 0) return static_cast<Element>(std::max(value, lowest_integer(dtype)));
  return std::min(static_cast<Element>(value), highest_integer(dtype));
}

inline double real_of(DType dtype, Element element) {
  const auto half = static_cast<std::uint16_t>(element);
  const auto byte = static_cast<std::uint8_t>(element);
  if (dtype == DType::float64) return bit_cast<double>(element);
  if (dtype == DType::float32) return bit_cast<float>(static_cast<std::uint32_t>(element));
  if (dtype == DType::float16) return static_cast<double>(float16::from_bits(half));
  if (dtype == DType::bfloat16) return static_cast<double>(bfloat16::from_bits(half));
  if (dtype == DType::float8_e4m3fn) return static_cast<double>(float8_e4m3fn::from_bits(byte));
  if (dtype == DType::float8_e5m2) return static_cast<double>(float8_e5m2::from_bits(byte));
  return is_signed_integer(dtype) ? static_cast<double>(static_cast<std::int64_t>(element))
                                  : static_cast<double>(element);
}

inline double rounded_to(DType dtype, double value) { return real_of(dtype, element_of(dtype, value)); }

/// The largest finite value.
inline Element largest(DType dtype) {
  return is_float(dtype) ? element_of(dtype, infinity) - 1 : highest_integer(dtype);
}

/// So many values further on. An integer wraps; a float moves away from zero, and stays finite if it is.
inline Element stepped(DType dtype, Element element, int steps) {
  const Element moved = element + static_cast<Element>(std::int64_t{steps});
  if (!is_float(dtype)) return wrapped(dtype, moved);
  const Element sign = element & sign_bit(dtype);
  return element - sign <= largest(dtype) && moved - sign <= largest(dtype) ? moved : element;
}

inline Element negated(DType dtype, Element element) {
  return is_float(dtype) ? element ^ sign_bit(dtype) : wrapped(dtype, 0 - element);
}

inline Element element_at(const Tensor& tensor, std::size_t position) {
  const std::size_t size = size_of(tensor.dtype());
  const Element bits = size == 1   ? tensor.at<std::uint8_t>(position)
                       : size == 2 ? tensor.at<std::uint16_t>(position)
                       : size == 4 ? tensor.at<std::uint32_t>(position)
                                   : tensor.at<std::uint64_t>(position);
  return wrapped(tensor.dtype(), bits);
}

inline double real_at(const Tensor& tensor, std::size_t position) {
  return real_of(tensor.dtype(), element_at(tensor, position));
}

inline void set_element(Tensor& tensor, std::size_t position, Element element) {
  const std::size_t size = size_of(tensor.dtype());
  if (size == 1) store_element(tensor.data(), position, static_cast<std::uint8_t>(element));
  if (size == 2) store_element(tensor.data(), position, static_cast<std::uint16_t>(element));
  if (size == 4) store_element(tensor.data(), position, static_cast<std::uint32_t>(element));
  if (size == 8) store_element(tensor.data(), position, element);
}

/// The elements repeat as often as the shape needs. An omitted input if there can be no such tensor.
inline Tensor tensor_of(const TensorType& type, Span<Element> elements) {
  auto tensor = Tensor::zeros(type);
  if (!tensor) return {};
  Tensor& filled = *tensor;
  for (std::size_t position = 0; position < filled.size() && !elements.empty(); ++position)
    set_element(filled, position, elements[position % elements.size()]);
  return filled;
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

// How a lowered graph stores a real number, and how a range of them becomes a scale and a zero point.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "opsem/core/tensor_type.hpp"
#include "opsem/op/attribute.hpp"

OPSEM_BEGIN_NAMESPACE

/// A float type, or an integer type whose q stands for (q - zero_point) * scale.
struct ElementType {
  DType dtype = DType::float32;
  double scale = 1;
  std::int64_t zero_point = 0;

  bool is_quantized() const { return is_integer(dtype); }

  friend bool operator==(const ElementType& a, const ElementType& b) {
    return a.dtype == b.dtype && a.scale == b.scale && a.zero_point == b.zero_point;
  }
  friend bool operator!=(const ElementType& a, const ElementType& b) { return !(a == b); }
};

struct RealRange {
  double min = 0;
  double max = 0;

  double magnitude() const { return std::max(std::abs(min), std::abs(max)); }

  /// It gives a scale that float32 can hold.
  bool is_usable() const { return min <= max && magnitude() > 0x1p-118 && magnitude() < 0x1p128; }
};

/// As TPU-MLIR does it: int8 if the range has negative numbers and else uint8, with no zero point.
inline ElementType symmetric_type(const RealRange& range) {
  const DType dtype = range.min < 0 ? DType::int8 : DType::uint8;
  return {dtype, range.magnitude() / static_cast<double>(highest_integer(dtype))};
}

/// As TPU-MLIR does it: the same type, spread over the range, which is first widened to hold zero.
inline ElementType asymmetric_type(const RealRange& range) {
  const DType dtype = range.min < 0 ? DType::int8 : DType::uint8;
  const auto lowest = static_cast<double>(lowest_integer(dtype));
  const double min = std::min(range.min, 0.0);
  const double scale = (std::max(range.max, 0.0) - min) / 255;
  return {dtype, scale, std::llround(lowest - min / scale)};
}

/// `output_dtype`, and for an integer `output_scale` and `output_zero_point`, added to `others`.
inline Attributes with_output_type(Attributes others, const ElementType& type) {
  others.emplace_back("output_dtype", type.dtype);
  if (type.is_quantized()) {
    others.emplace_back("output_scale", type.scale);
    others.emplace_back("output_zero_point", type.zero_point);
  }
  return others;
}

OPSEM_END_NAMESPACE

// What is known about a tensor before its data is.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "opsem/core/span.hpp"
#include "opsem/core/status.hpp"
#include "opsem/core/vector.hpp"
#include "opsem/core/view.hpp"

OPSEM_BEGIN_NAMESPACE

/// The real value of a stored integer q is (q - zero point) * scale.
class Quantization {
 public:
  /// Per tensor.
  Quantization(double scale, std::int64_t zero_point = 0) : scales_(1, scale), zero_points_(1, zero_point) {}

  /// Per channel, with a scale for each index along `axis`. One zero point may serve them all.
  Quantization(Span<double> scales, Span<std::int64_t> zero_points, std::optional<std::int64_t> axis)
      : scales_(scales.begin(), scales.end()),
        zero_points_(zero_points.begin(), zero_points.end()),
        axis_(axis) {}

  Span<double> scales() const { return scales_; }
  Span<std::int64_t> zero_points() const { return zero_points_; }
  std::optional<std::int64_t> axis() const { return axis_; }

 private:
  detail::Vector<double> scales_;
  detail::Vector<std::int64_t> zero_points_;
  std::optional<std::int64_t> axis_;
};

struct TensorType {
  /// An omitted optional input.
  TensorType() = default;
  TensorType(DType element, const Shape& dims, std::optional<Quantization> scaling = std::nullopt)
      : dtype(element), shape(dims), quantization(std::move(scaling)) {}

  template <class Void>
  TensorType(const BasicView<Void>& view, std::optional<Quantization> scaling = std::nullopt)
      : TensorType(view.dtype, view.shape, std::move(scaling)) {}

  /// A Python scalar: bool, int64 (uint64 beyond that) or float64. Promotion rules let a tensor's type win.
  static TensorType weak_scalar(DType element) {
    TensorType type(element, {});
    type.weak = true;
    return type;
  }

  /// An input whose data is known, such as weights or axes. It is read during the call that gets this type. A
  /// plan may keep what it read, so its runs must be given the same data.
  TensorType with_constant(const View& data) const {
    TensorType type = *this;
    type.constant = data;
    return type;
  }

  bool omitted() const { return dtype == DType::none; }

  DType dtype = DType::none;
  Shape shape;
  std::optional<Quantization> quantization;
  std::optional<View> constant;
  bool weak = false;
};

using TensorTypes = detail::Vector<TensorType>;

/// `float32[1,?,224]`.
inline std::string to_string(const TensorType& type) {
  return type.weak ? detail::concat("weak ", type.dtype) : detail::concat(type.dtype, type.shape);
}

/// Whether a tensor of this type could exist: its rank and its size in bytes are within the limits.
inline Status check_limits(DType dtype, const Shape& shape) {
  if (shape.too_deep()) return unsupported("the rank exceeds opsem's limit of ", max_rank);
  for (const std::int64_t dim : shape) {
    if (dim < unknown_dim) return invalid("the shape ", shape, " has a negative dim");
  }
  if (!shape.is_static()) return {};
  const auto count = element_count(shape);
  const auto bytes =
      count ? detail::checked_product(*count, static_cast<std::int64_t>(size_of(dtype))) : count;
  if (!bytes || *bytes > std::numeric_limits<std::ptrdiff_t>::max()) {
    return refused(Refusal::shape, dtype, shape, " is too large to address: its size overflows");
  }
  return {};
}

OPSEM_END_NAMESPACE

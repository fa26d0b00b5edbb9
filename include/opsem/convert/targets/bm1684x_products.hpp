// Convolutions, matrix products and pools on BM1684X. Each step has the float width that it has in TPU-MLIR.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "opsem/convert/targets/tpu_products.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::bm1684x_products {

using tpu_products::Filter;
using tpu_products::QuantizedProduct;
using tpu_products::Weights;

inline tpu_products::Writer writer(Rewriter& r) { return {r, "bm1684x"}; }

/// Ties go away from zero. The NaN of 0 / 0 becomes the lowest value.
inline double stored_weight(double scaled, DType dtype) {
  const auto lowest = static_cast<double>(lowest_integer(dtype));
  return std::isnan(scaled)
             ? lowest
             : std::clamp(std::round(scaled), lowest, static_cast<double>(highest_integer(dtype)));
}

/// One that overflows becomes the lowest int32, as x86 converts it.
inline double stored_bias(double scaled) {
  const double rounded = std::round(scaled);
  return fits(rounded, DType::int32) ? rounded : INT32_MIN;
}

inline void add_multiplier(QuantizedProduct& product, double real) {
  const auto [multiplier, shift] = nearest_fraction(cast<float>(real));
  product.multipliers.push_back(multiplier);
  product.shifts.push_back(shift);
}

/// The largest power of two, down to 1/64, of which every weight is a multiple that fits the type.
inline std::optional<double> exact_scale(Span<double> weights, DType dtype) {
  for (int bits = 0; bits <= 6; ++bits) {
    const auto is_exact = [&](double weight) {
      return stored_weight(std::ldexp(weight, bits), dtype) == std::ldexp(weight, bits);
    };
    if (std::all_of(weights.begin(), weights.end(), is_exact)) return std::ldexp(1.0, -bits);
  }
  return std::nullopt;
}

/// An input that is all but zero would make the bias overflow, so its scale is replaced.
inline double usable_input_scale(double scale, const Reals& weights, const Reals& bias) {
  if (scale > 1e-5) return scale;
  const double largest_bias = tpu_products::largest_magnitude(bias);
  return (largest_bias > 1e-5 ? largest_bias : tpu_products::largest_magnitude(weights)) / 127;
}

/// A scale for each output channel.
inline QuantizedProduct quantized_filter(Rewriter& r, const Weights& filter) {
  const Reals bias = r.values(2);
  const auto zero_point = static_cast<double>(r.input_type(0).zero_point);
  const double input_scale = usable_input_scale(r.input_type(0).scale, filter.values, bias);
  const double output_scale = r.output_type().scale;
  QuantizedProduct product;
  if (bias.empty() && range_of(filter.values).min >= 0) product.dtype = DType::uint8;
  const auto highest = static_cast<float>(highest_integer(product.dtype));
  const std::optional<double> exact = exact_scale(filter.values, product.dtype);
  for (std::int64_t channel = 0; channel < filter.shape[0]; ++channel) {
    const Span<double> weights = filter.part(channel, filter.shape[0]);
    const double scale = exact.value_or(std::max(tpu_products::largest_magnitude(weights) / highest, 1e-5F));
    add_multiplier(product, scale * input_scale / output_scale);
    double total = 0;
    for (const double weight : weights)
      total += product.weights.emplace_back(stored_weight(weight / scale, product.dtype));
    if (product.dtype == DType::uint8) total = 0;  // the tool sums its int8 copy, which it has left empty
    const double real = bias.empty() ? 0 : bias[static_cast<std::size_t>(channel)] / (scale * input_scale);
    if (!bias.empty() || zero_point != 0) product.bias.push_back(stored_bias(real - total * zero_point));
  }
  return product;
}

/// One scale for all. The tool sums the columns as if the weights were [K,N], even where they are transposed.
inline QuantizedProduct quantized_right(Rewriter& r, const Reals& weights, std::int64_t columns) {
  const ElementType x = r.input_type(0);
  const double scale = double{tpu_products::largest_magnitude(weights)} / 127;
  QuantizedProduct product;
  add_multiplier(product, x.scale * scale / r.output_type().scale);
  Reals totals(static_cast<std::size_t>(columns));
  for (std::size_t at = 0; at < weights.size(); ++at)
    totals[at % totals.size()] +=
        product.weights.emplace_back(stored_weight(weights[at] / scale, DType::int8));
  const Reals bias = r.values(2);
  for (std::size_t column = 0; column < totals.size() && (!bias.empty() || x.zero_point != 0); ++column) {
    const double real = bias.empty() ? 0 : bias[column] / (scale * x.scale);
    product.bias.push_back(stored_bias(real - totals[column] * static_cast<double>(x.zero_point)));
  }
  return product;
}

/// Ones, and then `last`.
inline Shape row_shape(int rank, std::int64_t last) {
  Shape shape;
  while (shape.rank() + 1 < rank) shape.push_back(1);
  shape.push_back(last);
  return shape;
}

/// A vision transformer's first layer becomes a matrix product, and loses its padding and ReLU on the way.
inline void lower_patches(Rewriter& r) {
  const auto write = writer(r);
  const DType dtype = r.precision();
  const Shape y = r.output_shape();
  const Weights right = {{y[1], element_count(r.shape(1)).value_or(0) / y[1]}, r.values(1)};
  const std::string patches =
      write.permute(write.permute(write.patches(), {0, 2, 3, 1, 4, 5}), {0, 1, 4, 3, 2, 5});
  const std::string rows = write.reshape(patches, {y[0], y[2] * y[3], right.shape[1]});
  const Attributes transposed = {{"right_transpose", true}};
  std::string sums;
  if (dtype == DType::int8) {
    const QuantizedProduct product = quantized_right(r, right.values, y[1]);
    const Names operands = write.int8_operands(rows, product, right.shape, row_shape(3, y[1]));
    sums = write.int8_matmul(operands, product, "MultiplierShift", transposed);
  } else {
    const Names operands = {rows, write.floats("filter", dtype, right), write.float_input(2, "bias", dtype)};
    sums = write.add("MatMul", operands, transposed);
  }
  write.finish(write.permute(sums, {0, 2, 1}));
}

/// A 3-d convolution leaves int32, which a second node requantizes.
inline std::string int8_conv3d(Rewriter& r, const Filter& filter, const QuantizedProduct& product) {
  const auto write = writer(r);
  const ElementType y = r.output_type();
  Reals table;
  for (std::size_t channel = 0; channel < product.shifts.size(); ++channel) {
    for (const std::int64_t entry : {product.multipliers[channel], -product.shifts[channel], y.zero_point})
      table.push_back(static_cast<double>(entry));
  }
  const std::string sums = write.int8_conv(filter, product, {{"output_dtype", DType::int32}});
  const std::string quant =
      r.add_constant("quant", tensor_of_reals(DType::int32, {1, r.shape(1)[0], 1, 1, 3}, table));
  return write.add("RequantIntAxis", {sums, quant}, with_output_type({{"quant_mode", "MultiplierShift"}}, y));
}

inline void lower_conv(Rewriter& r) {
  const auto write = writer(r);
  const bool is_int8 = r.precision() == DType::int8;
  if (is_int8 && !tpu_products::has_constant_parameters(r))
    return r.fall_back("its filter or bias is not a constant", DType::float32);
  if (is_int8) tpu_products::require_finite_parameters(r);
  if (write.takes_patches(14) && r.shape(1)[1] <= 3) return lower_patches(r);
  const Filter filter = write.filter();
  if (!is_int8) return write.finish(write.float_conv(filter));
  const QuantizedProduct product = quantized_filter(r, filter.weights);
  const std::string y = filter.windows.rank() == 3
                            ? int8_conv3d(r, filter, product)
                            : write.int8_conv(filter, product, with_output_type({}, r.output_type()));
  write.finish(write.noted(y, product));
}

inline void lower_float_matmul(Rewriter& r) {
  const auto write = writer(r);
  const DType dtype = r.precision();
  const Names operands = {write.float_input(0, "input", dtype), write.float_input(1, "filter", dtype),
                          write.float_input(2, "bias", dtype)};
  write.finish(write.add("MatMul", operands, write.matmul_attributes(r.flag("right_transpose"))));
}

/// As the tool counts them: the left factor's batch dims join its rows if only its first one is shared.
inline bool has_several_products(const Shape& a, const Shape& b) {
  if (b.rank() < 3) return false;
  const bool joins = b.rank() > 3 && a[0] == b[0] && b[b.rank() - 3] == 1;
  for (int axis = 0; axis < (joins ? 1 : b.rank() - 2); ++axis) {
    if (a[axis] != 1 || b[axis] != 1) return true;
  }
  return false;
}

inline void lower_int8_matmul(Rewriter& r) {
  if (r.is_constant(0)) return r.fall_back("its left factor is a constant", DType::float16);
  if (r.has_input(2) && !r.is_constant(2)) return r.fall_back("its bias is not a constant", DType::float32);
  if (!r.is_constant(1) && r.is_asymmetric())
    return r.fall_back("both factors would have zero points", DType::float32);
  if (has_several_products(r.shape(0), r.shape(1)) && r.input_type(0).zero_point != 0)
    return r.fall_back("one bias cannot hold the zero point of a batch", DType::float32);
  tpu_products::require_finite_parameters(r);
  const auto write = writer(r);
  const Shape b = r.shape(1);
  const bool is_transposed = r.flag("right_transpose");
  const std::int64_t columns = b.rank() < 2 ? 1 : b[b.rank() - (is_transposed ? 2 : 1)];
  const Shape bias = row_shape(r.shape(0).rank(), columns);
  QuantizedProduct product;
  Names operands;
  if (r.is_constant(1)) {
    product = quantized_right(r, r.values(1), columns);
    operands = write.int8_operands(r.input(0), product, b, bias);
  } else {
    const double scale = r.input_type(0).scale * r.input_type(1).scale;
    add_multiplier(product, scale / r.output_type().scale);
    for (const double real : r.values(2)) product.bias.push_back(stored_bias(real / scale));
    operands = {r.input(0), r.input(1), write.int32_bias(product, bias)};
  }
  write.finish(
      write.int8_matmul(operands, product, "MultiplierShift", write.matmul_attributes(is_transposed)));
}

inline void lower_plain_pool(Rewriter& r) {
  const auto write = writer(r);
  if (write.averages() && r.precision() == DType::float16)
    return r.fall_back("the tool does not average in float16", DType::float32);
  write.finish(write.pool(r.input(0), write.windows(), write.dropped_axes(write.relu()), r.output_type()));
}

/// Of the last two spatial axes. The tool overlooks the only one of a 1-d pool.
inline bool leaves_input_unread(const FusedWindows& windows, const Shape& x) {
  for (std::size_t axis = windows.rank() - 2; windows.rank() > 1 && axis < windows.rank(); ++axis) {
    const std::int64_t padded =
        x[static_cast<int>(axis) + 2] + windows.pads[axis] + windows.pads[windows.rank() + axis];
    if ((padded - windows.kernel[axis]) % windows.strides[axis] != 0) return true;
  }
  return false;
}

inline void lower_int8_average(Rewriter& r) {
  const auto write = writer(r);
  const FusedWindows windows = write.windows();
  if (r.is_stopped()) return;
  if (r.is_asymmetric() && leaves_input_unread(windows, r.shape(0)))
    return r.fall_back("its last window stops short of the input's end", DType::float32);
  const ElementType x = r.input_type(0);
  const ElementType y = r.output_type();
  if (!r.is_asymmetric() && windows.rank() < 3) {
    double divisor = y.scale;
    for (const std::int64_t taps : windows.kernel) divisor *= static_cast<double>(taps);
    return write.finish(write.scaled_pool(r.input(0), windows, write.dropped_axes(write.relu()),
                                          nearest_fraction(cast<float>(x.scale / divisor), 8)));
  }
  const auto taps = static_cast<double>(element_count(Shape::of(windows.kernel)).value_or(0));
  const double shifted_zero = unfused(x.scale / y.scale * static_cast<double>(x.zero_point));
  Attributes attributes = write.dropped_axes(write.relu());
  attributes.emplace_back("scale", x.scale / (taps * y.scale));
  attributes.emplace_back("offset", static_cast<double>(y.zero_point) - shifted_zero);
  write.finish(write.pool(r.input(0), windows, attributes, y));
}

}  // namespace detail::bm1684x_products

namespace detail {

inline Patterns bm1684x_product_patterns() {
  namespace own = bm1684x_products;
  return {{"tpu_mlir.top.Conv", fused_floats | dtypes::int8, own::lower_conv},
          {"tpu_mlir.top.MatMul", fused_floats, own::lower_float_matmul},
          {"tpu_mlir.top.MatMul", dtypes::int8, own::lower_int8_matmul},
          {"tpu_mlir.top.MaxPool", fused_floats | dtypes::int8, own::lower_plain_pool},
          {"tpu_mlir.top.AvgPool", fused_floats, own::lower_plain_pool},
          {"tpu_mlir.top.AvgPool", dtypes::int8, own::lower_int8_average}};
}

}  // namespace detail
OPSEM_END_NAMESPACE

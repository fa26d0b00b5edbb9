// Convolutions, matrix products and pools on CV18xx. TPU-MLIR works from float32 thresholds here, not from
// scales.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "opsem/convert/targets/tpu_products.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::cv18xx_products {

using tpu_products::Filter;
using tpu_products::QuantizedProduct;
using tpu_products::Weights;

inline tpu_products::Writer writer(Rewriter& r) { return {r, "cv18xx"}; }

/// The multiplier comes first, and the weights and the bias are quantized against it as it is stored.
class Quantizer {
 public:
  explicit Quantizer(Rewriter& r)
      : input_(static_cast<float>(r.range(0).max)), output_(static_cast<float>(r.output_range().max)) {}

  /// The multiplier at which the largest weight is 127.
  double for_weights(Span<double> weights) const {
    return tpu_products::largest_magnitude(weights) * input_ / (127 * output_);
  }

  /// The least at which the bias fits int32.
  double for_bias(Span<double> bias) const {
    return tpu_products::largest_magnitude(bias) * 127 / (INT32_MAX * 0.998 * output_);
  }

  void add(double real, Span<double> weights, Span<double> bias, QuantizedProduct& product) const {
    const auto [multiplier, shift] = q31_fraction_below_one(real);
    product.multipliers.push_back(multiplier);
    product.shifts.push_back(shift);
    const auto store = [&, stored = multiplier, bits = shift + 31](Span<double> values, double ratio,
                                                                   DType dtype, Reals& all) {
      const float factor =
          stored == 0 ? 0 : cast<float>(std::ldexp(ratio, bits) / static_cast<double>(stored));
      const OutputRange range = full_range(dtype);
      for (const double value : values) {
        const std::int64_t rounded = to_integer(static_cast<float>(value) * factor, RoundMode::half_even);
        all.push_back(static_cast<double>(clamp(rounded, range.lowest, range.highest)));
      }
    };
    store(weights, input_ / output_, DType::int8, product.weights);
    store(bias, 127 / output_, DType::int32, product.bias);
  }

 private:
  float input_;
  float output_;
};

/// A multiplier for each output channel. The chip cannot shift left, so each stays below 1.
inline QuantizedProduct quantized_filter(Rewriter& r, const Weights& filter) {
  const Quantizer quantizer(r);
  const Weights bias = Weights::of(r, 2);
  const std::int64_t channels = filter.shape[0];
  QuantizedProduct product;
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    double real = quantizer.for_weights(filter.part(channel, channels));
    if (real >= 1) real = 0.999999;
    const double least = quantizer.for_bias(bias.part(channel, channels));
    quantizer.add(least < 1 ? std::max(real, least) : real, filter.part(channel, channels),
                  bias.part(channel, channels), product);
  }
  return product;
}

/// A multiplier for each matrix. Only a single one can have a bias.
inline QuantizedProduct quantized_right(Rewriter& r, const Weights& right) {
  const Quantizer quantizer(r);
  const Reals bias = r.values(2);
  const std::int64_t matrices = element_count(part_of(right.shape, 0, right.shape.rank() - 2)).value_or(1);
  QuantizedProduct product;
  for (std::int64_t matrix = 0; matrix < matrices; ++matrix) {
    const Span<double> weights = right.part(matrix, matrices);
    quantizer.add(std::max(quantizer.for_weights(weights), quantizer.for_bias(bias)), weights, bias, product);
  }
  return product;
}

/// Transposes each run of `rows` by `columns` values.
inline Reals transposed(const Reals& values, std::int64_t rows, std::int64_t columns) {
  const auto height = static_cast<std::size_t>(rows);
  const auto width = static_cast<std::size_t>(columns);
  Reals result(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::size_t within = at % (height * width);
    result[at - within + within % width * height + within / width] = values[at];
  }
  return result;
}

/// Of a matrix product.
inline std::string float_bias(Rewriter& r) {
  return r.input(2, {r.is_constant(2) ? DType::float32 : DType::bfloat16});
}

inline std::string add_matmul(Rewriter& r, const std::string& x, const Weights& right,
                              const Attributes& attributes) {
  const auto write = writer(r);
  if (r.precision() != DType::int8)
    return write.add("MatMul", {x, write.floats("filter", DType::bfloat16, right), float_bias(r)},
                     attributes);
  const QuantizedProduct product = quantized_right(r, right);
  return write.int8_matmul(write.int8_operands(x, product, right.shape, r.shape(2)), product, "QDM",
                           attributes);
}

/// It becomes a matrix product, and loses its ReLU on the way.
inline void lower_patches(Rewriter& r) {
  const auto write = writer(r);
  const Shape y = r.output_shape();
  const std::int64_t terms = element_count(r.shape(1)).value_or(0) / y[1];
  const Weights right = {{terms, y[1]}, transposed(r.values(1), y[1], terms)};
  const std::string patches =
      write.permute(write.permute(write.patches(), {0, 1, 2, 4, 3, 5}), {0, 2, 3, 1, 4, 5});
  const std::string sums = add_matmul(r, write.reshape(patches, {y[0], y[2], y[3], terms}), right, {});
  write.finish(write.permute(sums, {0, 3, 1, 2}));
}

/// Puts zeros between the taps of an axis, to divide its dilation by the least factor that brings it
/// below 15.
inline void spread_taps(Filter& filter, std::size_t axis) {
  std::int64_t& dilation = filter.windows.dilations[axis];
  if (dilation == 1) return;
  std::int64_t factor = 2;
  while (dilation % factor != 0 || dilation / factor >= 15) ++factor;
  dilation /= factor;
  const std::int64_t taps = filter.windows.kernel[axis];
  const std::int64_t spread = filter.windows.kernel[axis] = (taps - 1) * factor + 1;
  Weights& weights = filter.weights;
  const std::int64_t inner = axis == 0 ? weights.shape[3] : 1;
  weights.shape[static_cast<int>(axis) + 2] = spread;
  Reals values(static_cast<std::size_t>(element_count(weights.shape).value_or(0)));
  std::int64_t at = 0;
  for (const double value : weights.values) {
    const std::int64_t tap = at / inner;
    values[static_cast<std::size_t>((tap / taps * spread + tap % taps * factor) * inner + at % inner)] =
        value;
    ++at;
  }
  weights.values = std::move(values);
}

inline void lower_conv(Rewriter& r) {
  const auto write = writer(r);
  const bool is_int8 = r.precision() == DType::int8;
  if (is_int8 && !tpu_products::has_constant_parameters(r))
    return r.fall_back("its filter or bias is not a constant");
  Filter filter = write.filter();
  if (is_int8 && filter.windows.rank() == 3)
    return r.fall_back("the chip has no 3-d convolution of integers");
  if (is_int8) tpu_products::require_finite_parameters(r);
  if (r.is_stopped()) return;
  if (write.takes_patches(16) && !filter.windows.is_padded()) return lower_patches(r);
  const Integers& dilations = filter.windows.dilations;
  if (r.is_constant(1) && dilations.size() == 2 && std::max(dilations[0], dilations[1]) > 15) {
    spread_taps(filter, 0);
    spread_taps(filter, 1);
  }
  if (!is_int8) return write.finish(write.float_conv(filter));
  const QuantizedProduct product = quantized_filter(r, filter.weights);
  const Attributes attributes = with_output_type({{"quant_mode", "QDM"}}, r.output_type());
  write.finish(write.noted(write.int8_conv(filter, product, attributes), product));
}

inline void lower_matmul(Rewriter& r) {
  const auto write = writer(r);
  Weights right = Weights::of(r, 1);
  const int last = right.shape.rank() - 1;
  const bool is_int8 = r.precision() == DType::int8;
  if (is_int8 && !tpu_products::has_constant_parameters(r))
    return r.fall_back("its right factor or bias is not a constant");
  if (is_int8 && r.has_input(2) && element_count(part_of(right.shape, 0, last - 1)) != 1)
    return r.fall_back("its matrices have a multiplier each, and share one bias");
  if (is_int8) tpu_products::require_finite_parameters(r);
  const std::string x = is_int8 ? r.input(0) : write.float_input(0, "input", DType::bfloat16);
  if (!r.is_constant(1)) {
    const Names operands = {x, r.input(1), float_bias(r)};
    return write.finish(write.add("MatMul", operands, write.matmul_attributes(r.flag("right_transpose"))));
  }
  if (r.flag("right_transpose")) {  // The tool reads [N,K] as [K,N], which is right only if they are equal.
    std::swap(right.shape[last - 1], right.shape[last]);
    right.values = transposed(right.values, right.shape[last - 1], right.shape[last]);
  }
  write.finish(add_matmul(r, x, right, write.matmul_attributes(false)));
}

/// `threshold` is that of `x`.
inline std::string add_pool(Rewriter& r, const std::string& x, double threshold, const FusedWindows& windows,
                            const Attributes& attributes = {}) {
  const auto write = writer(r);
  if (r.precision() != DType::int8 || !write.averages())
    return write.pool(x, windows, attributes, r.output_type());
  double divisor = r.output_range().max;
  for (const std::int64_t taps : windows.kernel) divisor *= static_cast<double>(taps);
  return write.scaled_pool(x, windows, attributes, truncated_fraction(threshold / divisor));
}

inline FusedWindows covering(std::int64_t rows, std::int64_t columns) {
  return {{rows, columns}, {1, 1}, {1, 1}, {0, 0, 0, 0}};
}

/// The rows of which a band and its result fit a lane, if the whole of a global average's input does not.
inline std::optional<std::int64_t> band_rows(const Shape& x, const Shape& y) {
  constexpr std::int64_t elements = 32 * 1024 / 2;  // of bfloat16
  if (x.rank() != 4 || !x.is_static() || element_count(y) != x[0] * x[1]) return std::nullopt;
  if (x[0] * (x[2] * x[3] + 1) < elements) return std::nullopt;
  return (elements - x[0]) / (x[0] * x[3]);
}

/// Each band's average is rounded to the output's type, and counts the same however short the last one is.
inline std::string add_banded_average(Rewriter& r, std::int64_t rows, double threshold) {
  const auto write = writer(r);
  const Shape x = r.shape(0);
  if (rows < 1) r.fail(unsupported("one row of its input ", x, " does not fit the chip's 32 KiB a lane"));
  Names bands;
  for (std::int64_t first = 0; first < x[2] && !r.is_stopped(); first += rows) {
    const std::int64_t end = std::min(first + rows, x[2]);
    const std::string band =
        write.add("Slice", {r.input(0)},
                  {{"offset", AttributeValue::list_of(Shape{0, 0, first, 0})},
                   {"steps", {1, 1, 1, 1}},
                   {"ends", AttributeValue::list_of(Shape{INT64_MAX, INT64_MAX, end, INT64_MAX})}});
    if (bands.size() == 8) bands = {write.add("Concat", bands, {{"axis", 2}})};  // It takes no more at once.
    bands.push_back(add_pool(r, band, threshold, covering(end - first, x[3])));
  }
  const FusedWindows all = covering(rows < 1 ? 1 : steps_to_cover(x[2], rows), 1);
  const double own = r.precision() == DType::int8 ? r.output_range().max : 0;
  return add_pool(r, write.add("Concat", bands, {{"axis", 2}}), own, all);
}

/// The chip's pools have no ReLU, and the one that the tool adds has no limit.
inline std::string rectified(Rewriter& r, const std::string& y) {
  return r.flag("do_relu") ? writer(r).add("Relu", {y}, with_output_type({}, r.output_type())) : y;
}

/// It stays on the pool, where it does nothing.
inline Attributes relu_limit(Rewriter& r) {
  return r.precision() == DType::int8 ? Attributes() : r.attributes("relu_limit");
}

/// Over each plane, and then across the planes. A maximum has a ReLU after each.
inline std::string add_volume_pool(Rewriter& r, const FusedWindows& all) {
  const auto write = writer(r);
  const Shape x = r.shape(0);
  const auto pool = [&](const std::string& input, const FusedWindows& windows) {
    const std::string y = add_pool(r, input, 0, windows, relu_limit(r));
    return write.averages() ? y : rectified(r, y);
  };
  const std::string planes =
      pool(write.reshape(r.input(0), {x[0] * x[1], x[2], x[3], x[4]}), all.without_first_axis());
  const std::string across =
      pool(write.permute(planes, {0, 2, 3, 1}),
           {{1, all.kernel[0]}, {1, all.strides[0]}, {1, 1}, {0, all.pads[0], 0, all.pads[3]}});
  const std::string y = write.reshape(write.permute(across, {0, 3, 1, 2}), r.output_shape());
  return write.averages() ? rectified(r, y) : y;
}

inline void lower_pool(Rewriter& r) {
  const auto write = writer(r);
  const FusedWindows windows = write.windows();
  const bool is_int8 = r.precision() == DType::int8;
  if (is_int8 && write.averages() && windows.rank() == 3)
    return r.fall_back("the chip has no 3-d average of integers");
  if (r.is_stopped()) return;
  if (windows.rank() == 3) return write.finish(add_volume_pool(r, windows));
  const double threshold = is_int8 ? r.range(0).max : 0;
  const auto rows = write.averages() ? band_rows(r.shape(0), r.output_shape()) : std::nullopt;
  write.finish(
      rectified(r, rows ? add_banded_average(r, *rows, threshold)
                        : add_pool(r, r.input(0), threshold, windows, write.dropped_axes(relu_limit(r)))));
}

}  // namespace detail::cv18xx_products

namespace detail {

inline Patterns cv18xx_product_patterns() {
  namespace own = cv18xx_products;
  constexpr DTypeSet precisions = dtypes::bfloat16 | dtypes::int8;
  return {{"tpu_mlir.top.Conv", precisions, own::lower_conv},
          {"tpu_mlir.top.MatMul", precisions, own::lower_matmul},
          {"tpu_mlir.top.MaxPool", precisions, own::lower_pool},
          {"tpu_mlir.top.AvgPool", precisions, own::lower_pool}};
}

}  // namespace detail
OPSEM_END_NAMESPACE

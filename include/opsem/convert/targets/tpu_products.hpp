// What the patterns for BM1684X and CV18xx share in lowering convolutions, matrix products and pools.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/lower/rewriter.hpp"
#include "opsem/op/families/fused/finish.hpp"
#include "opsem/rules/bfloat16_variants.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_products {

/// A constant operand, which a pattern may reshape before it lowers it.
struct Weights {
  static Weights of(const Rewriter& r, std::size_t input) { return {r.shape(input), r.values(input)}; }

  /// Of `count` equal parts, such as the output channels.
  Span<double> part(std::int64_t index, std::int64_t count) const {
    const std::size_t size = values.size() / static_cast<std::size_t>(count);
    return {values.data() + static_cast<std::size_t>(index) * size, size};
  }

  Shape shape;
  Reals values;
};

inline float largest_magnitude(Span<double> values) {
  return static_cast<float>(range_of(values).magnitude());
}

struct Filter {
  Weights weights;  ///< without values if it is not a constant
  FusedWindows windows;
};

/// An operand's integers, and what turns their sums into results.
struct QuantizedProduct {
  DType dtype = DType::int8;
  Reals weights;
  Reals bias;  ///< empty if there is none
  Integers multipliers;
  Integers shifts;
};

/// Writes the nodes for one backend.
class Writer {
 public:
  Writer(Rewriter& rewriter, std::string_view backend) : r_(rewriter), backend_(backend) {}

  std::string add(std::string_view op, Names inputs, Span<Attribute> attributes = {}) const {
    return r_.add(concat("tpu_mlir.tpu.", op, '/', backend_), std::move(inputs), attributes);
  }
  std::string reshape(const std::string& value, const Shape& shape) const {
    return add("Reshape", {value}, {{"shape", AttributeValue::list_of(shape)}});
  }
  std::string permute(const std::string& value, const Shape& order) const {
    return add("Permute", {value}, {{"order", AttributeValue::list_of(order)}});
  }

  /// Rounded as the chip rounds.
  std::string floats(std::string_view role, DType dtype, Weights weights) const {
    if (dtype == DType::bfloat16) {
      const auto round = backend_ == "cv18xx" ? to_bfloat16_saturating : to_bfloat16_flushing;
      for (double& value : weights.values) value = cast<double>(round(cast<float>(value)));
    }
    return r_.add_constant(role, tensor_of_reals(dtype, weights.shape, weights.values));
  }
  std::string float_input(std::size_t input, std::string_view role, DType dtype) const {
    return r_.is_constant(input) && dtype != DType::float32 ? floats(role, dtype, Weights::of(r_, input))
                                                            : r_.input(input, {dtype});
  }

  /// On integers, the tool forgets the limit.
  Attributes relu() const {
    return r_.attributes(r_.precision() == DType::int8 ? "do_relu" : "do_relu|relu_limit");
  }

  /// With `auto_pad`, `ceil_mode` and a global kernel worked out.
  FusedWindows windows() const {
    Shape x = r_.shape(0);
    if (x.rank() == 3 && r_.attribute("kernel_shape").integers().size() == 2) x.push_back(1);
    const auto found = FusedWindows::of(r_.node().op.meaning(), x);
    if (!x.has_rank() || !part_of(x, 2, x.rank() - 2).is_static())
      r_.fail(unsupported("its input needs static spatial dims, and is ", x));
    r_.fail(found.status());
    return r_.is_stopped() ? FusedWindows{{1, 1}, {1, 1}, {1, 1}, {0, 0, 0, 0}} : *found;
  }

  static Attributes with_windows(Attributes others, const FusedWindows& windows) {
    others.emplace_back("kernel_shape", AttributeValue::list_of(windows.kernel));
    others.emplace_back("strides", AttributeValue::list_of(windows.strides));
    others.emplace_back("pads", AttributeValue::list_of(windows.pads));
    return others;
  }

  /// At the node's precision. BM1684X reshapes a value before it casts it.
  std::string input_shaped(const Shape& shape) const {
    const ElementType from = r_.computed_type(0);
    const ElementType to = r_.input_type(0);
    if (shape != r_.shape(0) && from != to && backend_ != "cv18xx" && !r_.is_constant(0))
      return r_.target().cast(r_, reshape(r_.input(0, from), shape), from, to);
    const std::string x = to.is_quantized() ? r_.input(0) : float_input(0, "input", to.dtype);
    return shape == r_.shape(0) ? x : reshape(x, shape);
  }

  // Convolutions. One of a single axis becomes 2-d, but for its input and output. So does a 3-d one with a
  // single window along the depth, which joins the channels.

  bool joins_depth() const {
    return r_.shape(1).rank() == 5 && r_.shape(0)[2] == r_.shape(1)[2] && r_.output_shape()[2] == 1;
  }
  static Shape with_depth_joined(const Shape& shape) {
    return {shape[0], shape[1] * shape[2], shape[3], shape[4]};
  }

  std::string conv_input() const {
    return input_shaped(joins_depth() ? with_depth_joined(r_.shape(0)) : r_.shape(0));
  }

  Filter filter() const {
    Filter own = {Weights::of(r_, 1), windows()};
    const FusedWindows& all = own.windows;
    if (own.weights.shape.rank() == 3) own.weights.shape.push_back(1);
    if (all.rank() == 1) {
      own.windows = {
          {all.kernel[0], 1}, {all.strides[0], 1}, {all.dilations[0], 1}, {all.pads[0], 0, all.pads[1], 0}};
    }
    if (joins_depth() && !r_.is_stopped()) {
      own.weights.shape = with_depth_joined(own.weights.shape);
      own.windows = all.without_first_axis();
    }
    return own;
  }

  std::string conv(Names inputs, const FusedWindows& all, Attributes attributes) const {
    attributes.emplace_back("dilations", AttributeValue::list_of(all.dilations));
    attributes.emplace_back("group", r_.attribute("group"));
    attributes.emplace_back("with_bias", !inputs[2].empty());
    return add(all.rank() == 3 ? "Conv3D" : "Conv2D", std::move(inputs),
               with_windows(std::move(attributes), all));
  }

  std::string float_conv(const Filter& filter) const {
    const Shape& shape = filter.weights.shape;
    const std::string x = conv_input();
    std::string weights = r_.is_constant(1) ? floats("filter", r_.precision(), filter.weights) : r_.input(1);
    if (!r_.is_constant(1) && r_.shape(1) != shape) weights = reshape(weights, shape);
    return conv({x, weights, r_.input(2, {DType::float32})}, filter.windows,
                with_output_type(relu(), {r_.precision()}));
  }

  std::string int32_bias(const QuantizedProduct& product, const Shape& shape) const {
    return product.bias.empty() ? ""
                                : r_.add_constant("bias", tensor_of_reals(DType::int32, shape, product.bias));
  }

  Names int8_operands(const std::string& x, const QuantizedProduct& product, const Shape& weights,
                      const Shape& bias) const {
    return {x, r_.add_constant("filter", tensor_of_reals(product.dtype, weights, product.weights)),
            int32_bias(product, bias)};
  }

  std::string noted(const std::string& value, const QuantizedProduct& product) const {
    r_.note("multiplier", AttributeValue::list_of(product.multipliers));
    r_.note("shift", AttributeValue::list_of(product.shifts));
    return value;
  }

  /// `attributes` give the mode and the result's type.
  std::string int8_conv(const Filter& filter, const QuantizedProduct& product, Attributes attributes) const {
    attributes.emplace_back("do_relu", r_.flag("do_relu"));
    attributes.emplace_back("multiplier", AttributeValue::list_of(product.multipliers));
    attributes.emplace_back("rshift", AttributeValue::list_of(product.shifts));
    const Shape& shape = filter.weights.shape;
    Shape bias = {1, shape[0], 1};
    while (bias.rank() < shape.rank() && (r_.shape(0).rank() > 3 || backend_ == "cv18xx")) bias.push_back(1);
    return conv(int8_operands(conv_input(), product, shape, bias), filter.windows, std::move(attributes));
  }

  std::string int8_matmul(Names operands, const QuantizedProduct& product, std::string_view mode,
                          Attributes attributes) const {
    attributes.emplace_back("quant_mode", mode);
    attributes.emplace_back("multipliers", AttributeValue::list_of(product.multipliers));
    attributes.emplace_back("rshifts", AttributeValue::list_of(product.shifts));
    return noted(
        add("MatMul", std::move(operands), with_output_type(std::move(attributes), r_.output_type())),
        product);
  }

  Attributes matmul_attributes(bool is_transposed) const {
    Attributes attributes = relu();
    attributes.emplace_back("right_transpose", is_transposed);
    return attributes;
  }

  /// The input of a convolution whose windows tile it, as [N,C,H,rows,W,columns].
  std::string patches() const {
    const Shape y = r_.output_shape();
    const Shape filter = r_.shape(1);
    return input_shaped({y[0], filter[1], y[2], filter[2], y[3], filter[3]});
  }

  /// A plain 2-d convolution by constants whose windows tile its input, and are at least this long.
  bool takes_patches(std::int64_t shortest) const {
    const FusedWindows all = windows();
    const Shape x = r_.shape(0);
    const Shape y = r_.output_shape();
    if (x.rank() != 4 || !x.is_static() || !r_.is_constant(1) || r_.real("group", 1) != 1) return false;
    if (r_.has_input(2) && !r_.is_constant(2)) return false;
    return all.kernel == all.strides && all.dilations == Integers{1, 1} && all.kernel[0] >= shortest &&
           all.kernel[1] >= shortest && x[2] == y[2] * all.kernel[0] && x[3] == y[3] * all.kernel[1];
  }

  // Pools.

  bool averages() const { return r_.node().op.spelling().op == "tpu_mlir.top.AvgPool"; }

  std::string pool(const std::string& x, const FusedWindows& all, Attributes attributes,
                   const ElementType& output) const {
    attributes.emplace_back("pool_mode", averages() ? "Avg" : "Max");
    attributes.emplace_back("count_include_pad", r_.attribute("count_include_pad"));
    if (r_.is_asymmetric()) attributes.emplace_back("asymmetric", true);
    return add(concat("Pool", all.rank(), 'D'), {x},
               with_output_type(with_windows(std::move(attributes), all), output));
  }

  /// For a pool that stays one node.
  Attributes dropped_axes(Attributes others = {}) const {
    if (r_.output_shape().rank() < r_.shape(0).rank()) others.emplace_back("keepdims", false);
    return others;
  }

  std::string scaled_pool(const std::string& x, const FusedWindows& all, Attributes attributes,
                          Fraction multiplier) const {
    attributes.emplace_back("multiplier", multiplier.multiplier);
    attributes.emplace_back("rshift", multiplier.shift);
    std::string y = pool(x, all, std::move(attributes), r_.output_type());
    r_.note("multiplier", multiplier.multiplier);
    r_.note("shift", multiplier.shift);
    return y;
  }

  /// With the axes that the float operator has.
  void finish(const std::string& y) const {
    r_.finish(r_.type_of(y).shape.rank() == r_.output_shape().rank() ? y : reshape(y, r_.output_shape()));
  }

 private:
  Rewriter& r_;
  std::string_view backend_;
};

/// Integers need the weights and the bias at hand.
inline bool has_constant_parameters(const Rewriter& r) {
  return r.is_constant(1) && (!r.has_input(2) || r.is_constant(2));
}

/// The tool turns NaN and the infinities into arbitrary integers.
inline void require_finite_parameters(Rewriter& r) {
  for (const std::size_t input : {1U, 2U}) {
    if (!std::isfinite(range_of(r.values(input)).magnitude()))
      r.fail(invalid("its ", input == 1 ? "weights" : "bias", " must be finite to be quantized"));
  }
}

}  // namespace detail::tpu_products
OPSEM_END_NAMESPACE

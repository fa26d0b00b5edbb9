// The operands of convolutions and matrix products.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "opsem/check/inputs/fractions.hpp"
#include "opsem/check/inputs/product_shapes.hpp"
#include "opsem/op/families/product/options.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// Mostly moderate, since the bound on a float sum grows with its largest term.
inline void put_factors(Draft& draft, std::size_t x, std::size_t weights, const ProductShapes& shapes) {
  const Mix usual = draft.is_plain() ? Mix::plain : draft.random.pick({Mix::plain, Mix::moderate});
  const Mix first = draft.rarely(5) ? draft.random.pick({Mix::any, Mix::any, Mix::special}) : usual;
  const Mix second = draft.rarely(8) ? Mix::any : usual;
  draft.put(x, {draft.aim.dtype, shapes.x}, first);
  draft.put(weights, {draft.aim.dtype, shapes.weights}, second);
}

inline void make_convolution(Draft& draft) {
  const std::size_t x = draft.position("x|out_backprop");
  const std::size_t weights = draft.position("weights|filter");
  const ProductShapes shapes = convolution_shapes(draft, x, weights);
  put_factors(draft, x, weights, shapes);
  if (x > 0)
    draft.put_integers(0, {DType::int32, {shapes.result.rank()}},
                       Integers(shapes.result.begin(), shapes.result.end()));
  const std::size_t bias = draft.position("bias");
  if (draft.includes(bias, draft.integer("bias_term").value_or(!draft.random.one_in(3)) != 0))
    draft.put(bias, {draft.aim.dtype, {shapes.outputs}}, Mix::plain);
}

inline void make_matrix_product(Draft& draft) {
  const auto transposes_b = draft.integer("transB|transpose_b|transpose_y|adj_y|right_transpose");
  // Without an attribute for it, some operators always transpose b.
  const MatrixForm form = {draft.position("a|x"), draft.position("b|right"),
                           draft.integer("transA|transpose_a|transpose_x|adj_x").value_or(0) != 0,
                           transposes_b.value_or(draft.aim.attempt % 2) != 0, true};
  const ProductShapes shapes = matrix_shapes(draft, form);
  put_factors(draft, form.a, form.b, shapes);
  const std::size_t addend = draft.position("addend|bias");
  if (!draft.includes(addend, !draft.rarely(4))) return;
  const int rank = std::min(draft.random.pick({1, 1, 2, 2, 0, max_rank}), shapes.result.rank());
  Shape shape = part_of(shapes.result, shapes.result.rank() - rank, rank);
  if (draft.rarely(3)) shape = with_some_ones(draft.random, shape);
  draft.put(addend, {draft.aim.dtype, shape}, draft.rarely(4) ? Mix::special : Mix::plain);
}

/// A zero point in an attribute may rule out int8.
inline DType any_weight_dtype(Draft& draft) {
  return declared_dtype(draft, vocabulary::accepts_weights,
                        draft.aim.attempt % 8 > 5 ? DType::uint8 : DType::int8);
}

class QuantizedProductMaker {
 public:
  explicit QuantizedProductMaker(Draft& draft)
      : draft_(draft),
        random_(draft.random),
        style_(static_cast<Style>(draft.aim.round < 4 ? draft.aim.round : random_.below(4))),
        weights_(draft.position("weights|w|right")),
        weight_dtype_(draft.dtype(weights_, any_weight_dtype(draft))),
        shapes_(choose_shapes()) {}

  void make() {
    ScalePlace of_x = ScalePlace::of_input(draft_, 0);
    ScalePlace of_weights = ScalePlace::of_input(draft_, weights_);
    settle_scales(of_x, of_weights);
    draft_.put(0, of_x.typed(draft_.aim.dtype, shapes_.x, x_),
               [&](DType dtype, std::size_t /*at*/) { return operand_value(dtype, zero_point_at(x_, 0)); });
    const auto axis = axis_in(shapes_.weights, shapes_.weight_channel_axis);
    draft_.put(weights_, of_weights.typed(weight_dtype_, shapes_.weights, w_),
               [&](DType dtype, std::size_t at) {
                 return operand_value(dtype, zero_point_at(w_, channel_at(shapes_.weights, axis, at)));
               });
    const std::size_t bias = draft_.position("bias|B");
    if (draft_.includes(bias, style_ == Style::aimed || !draft_.rarely(4))) put_bias(bias);
  }

 private:
  enum class Style : std::uint8_t {
    small,    ///< small sums and a large multiplier: many exact ties
    aimed,    ///< a bias next to a tie of a small multiplier, and sums that barely move it
    extreme,  ///< the limits of both types, whose pairs overflow int16
    uniform,
  };

  ProductShapes choose_shapes() {
    const auto kind = draft_.meaning.option<ProductKind>({});
    const std::int64_t least_outputs = style_ == Style::aimed && !draft_.aim.is_small ? 12 : 1;
    if (kind >= ProductKind::convolution_nchw) return convolution_shapes(draft_, 0, weights_, least_outputs);
    const bool is_matmul = kind == ProductKind::matmul;
    const bool transposes = !is_matmul || draft_.integer("right_transpose") == 1;
    return matrix_shapes(draft_, {0, weights_, false, transposes, is_matmul}, least_outputs);
  }

  /// One that keeps most results within the output's range.
  double any_product_multiplier() {
    if (style_ == Style::small) return any_multiplier(draft_, -4, -1);
    if (style_ == Style::aimed) return any_multiplier(draft_, -22, -6);
    int exponent = style_ == Style::extreme ? -8 : -7;
    for (std::int64_t reach = 3; reach < 2 * shapes_.terms; reach *= style_ == Style::extreme ? 2 : 4)
      --exponent;
    return any_multiplier(draft_, exponent - 1, exponent);
  }

  /// Whichever scale is open takes the value that gives the wanted multiplier.
  void settle_scales(ScalePlace& of_x, ScalePlace& of_weights) {
    const DType dtype = draft_.aim.dtype;
    ScalePlace of_output = ScalePlace::of_output(draft_);
    const bool is_raw = draft_.declared("scheme") != nullptr && draft_.value("scheme") == nullptr;
    const bool has_fraction = draft_.declared(shift_words) != nullptr;
    const double multiplier = any_product_multiplier();
    const Reals output = of_output.settled_scales();
    const Reals weight = of_weights.settled_scales();
    const DType scale_dtype =
        draft_.dtype(of_x.scale_input(), declared_dtype(draft_, vocabulary::accepts_scale, DType::float32));
    const double x_scale =
        output.empty() || weight.empty() ? any_scale(draft_) : multiplier * output[0] / weight[0];
    x_ = per_tensor(draft_, dtype, x_scale);
    if (shapes_.x.rank() == 2 && !of_x.is_on_tensor() && draft_.rarely(4))
      x_ = along_axis(draft_, scale_at(x_, 0), zero_point_at(x_, 0), shapes_.x[0], 0, dtype);  // by row
    x_ = of_x.settle(dtype, x_, scale_dtype);

    const double weight_scale = rounded_to(
        DType::float32, output.empty() ? any_scale(draft_) : multiplier * output[0] / scale_at(x_, 0));
    const bool is_centred = weight_dtype_ != DType::uint8 && !draft_.rarely(6);
    const std::int64_t zero_point = is_centred ? 0 : any_zero_point(draft_, weight_dtype_);
    const bool per_channel =
        !has_fraction && draft_.aim.round > 0 && draft_.aim.attempt % 3 != 2 && random_.one_in(2);
    w_ = of_weights.settle(weight_dtype_,
                           per_channel ? along_axis(draft_, weight_scale, zero_point, shapes_.outputs,
                                                    shapes_.weight_channel_axis, weight_dtype_)
                                       : Quantization(weight_scale, zero_point),
                           scale_dtype);
    if (is_raw) return;
    // A kernel without a requantization of its own leaves int32.
    if (has_fraction && draft_.aim.attempt >= 6) draft_.set("output_dtype", DType::int32);
    output_dtype_ = of_output.settle_output_dtype();
    if (has_fraction && output_dtype_ == DType::int32) return;
    const double ratio = settle_fraction(draft_, multiplier);
    y_ = of_output.settle(output_dtype_,
                          per_tensor(draft_, output_dtype_, scale_at(x_, 0) * scale_at(w_, 0) / ratio),
                          scale_dtype);
  }

  Element operand_value(DType dtype, std::int64_t zero_point) {
    if (style_ != Style::extreme)
      return stored_value(random_, dtype, zero_point,
                          style_ == Style::small   ? 4
                          : style_ == Style::aimed ? 1
                                                   : 0);
    const Element limit =
        random_.one_in(4) ? static_cast<Element>(lowest_integer(dtype)) : largest(dtype) - random_.below(3);
    return random_.one_in(8) ? wrapped(dtype, random_.bits()) : limit;
  }

  /// A float bias is a real value, and an integer one counts in the accumulator's steps.
  void put_bias(std::size_t bias) {
    const DType dtype = draft_.dtype(bias, declared_dtype(draft_, vocabulary::accepts_bias, DType::int32));
    const bool is_real = draft_.meaning.option<Bias>({draft_.aim.dtype}) >= Bias::quantized;
    const bool is_row = is_real && draft_.meaning.option<ProductKind>({}) == ProductKind::matmul;
    TensorType type = {dtype,
                       joined(ones(is_row ? std::max(shapes_.x.rank(), 2) - 1 : 0), {shapes_.outputs})};
    Reals steps;
    for (const double scale : w_.scales())
      steps.push_back(rounded_to(DType::float32, scale_at(x_, 0) * scale));
    const Quantization scaling(steps, {0}, steps.size() > 1 ? std::optional(0) : std::nullopt);
    if (!is_real && draft_.op.signature().takes_quantized_inputs) type.quantization = scaling;
    draft_.put(bias, type, [&](DType own, std::size_t channel) {
      const double step = scale_at(scaling, channel);
      const Grid grid = grid_of(output_dtype_, scale_at(y_, 0) / step, zero_point_at(y_, 0));
      const double count = style_ == Style::aimed
                               ? real_of(DType::int32, near_tie(random_, DType::int32, grid))
                               : random_.small(-40, 40);
      return element_of(own, is_real ? count * step : count);
    });
  }

  Draft& draft_;
  Random& random_;
  Style style_;
  std::size_t weights_;
  DType weight_dtype_;
  ProductShapes shapes_;
  DType output_dtype_ = DType::int8;
  Quantization x_ = 1;
  Quantization w_ = 1;
  Quantization y_ = 1;
};

inline void make_quantized_product(Draft& draft) { QuantizedProductMaker(draft).make(); }

}  // namespace detail::hard
OPSEM_END_NAMESPACE

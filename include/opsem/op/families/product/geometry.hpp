// The shapes of convolutions and matrix products, brought to the one form that the kernel has.
#pragma once

#include <cstdint>

#include "opsem/op/families/scaling.hpp"
#include "opsem/op/families/staging.hpp"
#include "opsem/op/families/windows.hpp"
#include "opsem/rules/matmul.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class ProductKind : std::uint8_t {
  matmul,
  linear,
  fully_connected,
  convolution_nchw,
  convolution_nhwc,
  depthwise_nhwc
};

constexpr Setting setting_of(ProductKind product) {
  return listed_option(
      "product", product,
      {"[...,M,K] by [...,K,N], as in NumPy", "[...,K] by [N,K]", "the input as rows of K by [N,K]",
       "a convolution of [N,C,...] by [O,C/groups,...]", "a convolution of [N,...,C] by [O,...,C/groups]",
       "a convolution of [N,H,W,C] by [1,H,W,O], with a group for each channel"});
}

}  // namespace detail::choices

namespace detail {

/// With unknown dims, only `output`, `terms` and what is sure of `situation` are set.
struct ProductGeometry {
  ConvolutionShape shape;  ///< of one product
  Shape output;
  Shape full_output;  ///< with the axes that 1-d operands drop
  std::int64_t terms = unknown_dim;
  std::int64_t outputs = unknown_dim;  ///< channels or columns
  int weight_channel_axis = 0;
  AxisMove input_move;   ///< to channels last; it does the same for the output
  AxisMove weight_move;  ///< to outputs first and inputs last
  Broadcast batches;     ///< of a matmul
  std::int64_t products = 1;
  std::int64_t weight_matrices = 1;
  Situation situation = Situation::none;

  /// On a tile, the whole call's outputs that lie before and after it.
  AxisPadding other_outputs;

  int channel_axis() const {
    return input_move.from != input_move.to ? input_move.from : full_output.rank() - 1;
  }

  /// Which matrix of an operand, shaped as `batches.x` or `batches.y`, goes into a product.
  std::int64_t matrix_of(const Shape& operand, std::int64_t product) const {
    return broadcast_source(product, batches.shape, operand);
  }

  static std::int64_t broadcast_position(const Shape& operand, const Shape& coordinates) {
    std::int64_t position = 0;
    for (int axis = 0; axis < operand.rank(); ++axis)
      position = position * operand[axis] + coordinates[axis] % operand[axis];
    return position;
  }
};

class GeometryReader {
 public:
  GeometryReader(const Meaning& meaning, const Context& context, const Shape& x, const Shape& weights)
      : meaning_(meaning),
        context_(context),
        product_(meaning.option<ProductKind>(context)),
        x_(x),
        w_(weights) {}

  Result<ProductGeometry> read() {
    if (!x_.has_rank() || !w_.has_rank()) {
      result_.output = result_.full_output = Shape::unranked();
      return result_;
    }
    const Status status = product_ == ProductKind::matmul            ? read_matmul()
                          : product_ <= ProductKind::fully_connected ? read_linear()
                                                                     : read_convolution();
    if (!status) return status.within("the input ", x_, " and the weights ", w_);
    result_.situation |= situation_if(result_.terms == 0, Situation::no_terms);
    return result_;
  }

 private:
  static std::int64_t count_of(const Shape& shape) { return element_count(shape).value_or(unknown_dim); }

  void set_matrix(std::int64_t rows, std::int64_t terms, std::int64_t columns) {
    result_.shape.images = rows;
    result_.shape.group_inputs = result_.terms = terms;
    result_.shape.group_outputs = result_.outputs = columns;
  }

  Status read_matmul() {
    const MatMulShape product = matmul_shape(x_, w_);
    if (!product) return refused(Refusal::shape, place_of_violation(product), product.violation);
    result_.batches = product.batches;
    result_.output = product.shape;
    result_.full_output = product.batches.shape;
    for (const std::int64_t dim : {product.rows, product.columns}) result_.full_output.push_back(dim);
    if (w_.rank() > 1) result_.weight_move = {w_.rank() - 2, w_.rank() - 1};
    result_.weight_channel_axis = w_.rank() - 1;

    // With one matrix of weights, all of x's rows make one product.
    result_.weight_matrices = count_of(product.batches.y);
    const bool is_one_product = result_.weight_matrices == 1;
    result_.products = is_one_product ? 1 : count_of(product.batches.shape);
    set_matrix(is_one_product ? count_of(part_of(x_, 0, x_.rank() - 1)) : product.rows, product.terms,
               product.columns);

    result_.situation =
        situation_if(x_.rank() == 1 || w_.rank() == 1, Situation::vector_operand) |
        situation_if(x_.rank() != w_.rank(), Situation::ranks_differ) |
        situation_if(empty_batch_stretches(product, x_, w_), Situation::empty_batch_stretches);
    return {};
  }

  Status read_linear() {
    if (w_.rank() != 2) return refused(Refusal::shape, "the weights must be 2-d");
    if (w_[1] == 0) return refused(Refusal::shape, "a row of weights cannot be empty");
    const bool flattens =
        product_ == ProductKind::fully_connected && meaning_.integer("keep_num_dims", 0) == 0;
    if (!flattens && (x_.rank() == 0 || !may_equal(x_[x_.rank() - 1], w_[1]))) {
      return refused(Refusal::shape, "the last dims must be equal");
    }
    const bool known = count_of(x_) != unknown_dim && w_[1] != unknown_dim;
    set_matrix(known ? count_of(x_) / w_[1] : unknown_dim, w_[1], w_[0]);
    result_.output = flattens ? Shape{result_.shape.images} : part_of(x_, 0, x_.rank() - 1);
    result_.output.push_back(w_[0]);
    result_.full_output = result_.output;
    result_.situation = situation_if(x_.rank() == 1, Situation::vector_operand);
    return {};
  }

  /// From an attribute if the operator has one, and else from the shapes.
  std::int64_t count_groups(std::int64_t channels, std::int64_t group_inputs) const {
    if (product_ == ProductKind::depthwise_nhwc) return channels;
    const bool known = channels != unknown_dim && group_inputs != unknown_dim;
    const std::int64_t derived = !known ? unknown_dim : group_inputs == 0 ? 0 : channels / group_inputs;
    const std::int64_t given = meaning_.integer("group", meaning_.integer("groups", derived));
    return given < 0 && given != derived ? 0 : given;
  }

  Status read_convolution() {
    const bool is_2d = meaning_.option<WindowAttributes>(context_) == WindowAttributes::named_axes;
    if (x_.rank() != w_.rank() || x_.rank() < 3 || (is_2d && x_.rank() != 4)) {
      return refused(Refusal::shape, is_2d ? "both must be 4-d" : "they must have one rank, of at least 3");
    }
    const int last = x_.rank() - 1;
    const bool depthwise = product_ == ProductKind::depthwise_nhwc;
    if (product_ == ProductKind::convolution_nchw) result_.input_move = result_.weight_move = {1, last};
    if (depthwise) result_.weight_move = {result_.weight_channel_axis = last, 0};
    const Shape x = result_.input_move(x_);
    const Shape w = result_.weight_move(w_);  // if depthwise, [O,1,H,W]

    const std::int64_t group_inputs = w[depthwise ? 1 : last];
    const std::int64_t groups = count_groups(x[last], group_inputs);
    const bool known = groups != unknown_dim && group_inputs != unknown_dim;
    if (groups == 0 ||
        (known && x[last] != unknown_dim && checked_product(groups, group_inputs) != x[last]) ||
        (groups > 0 && w[0] != unknown_dim && w[0] % groups != 0)) {
      return refused(Refusal::shape, "the groups must divide the ", x[last], " channels into the weights' ",
                     group_inputs, " each, and divide the ", w[0], " outputs; there are ", groups);
    }

    ConvolutionShape& shape = result_.shape = {x[0], {}, groups, group_inputs, w[0] / groups};
    const Shape lengths = part_of(x, 1, last - 1);
    const Shape taps = part_of(w, depthwise ? 2 : 1, last - 1);
    const Status status =
        WindowReader(meaning_, context_, lengths, taps).read(shape.windows, result_.situation);
    if (!status) return status;
    Shape output = {x[0]};
    for (int axis = spatial_axes - lengths.rank(); axis < spatial_axes; ++axis)
      output.push_back(shape.windows[axis].count);
    output.push_back(result_.outputs = w[0]);
    result_.output = result_.full_output = result_.input_move.back()(output);
    result_.terms = count_of(part_of(w, 1, last));

    const bool is_plain_depthwise = group_inputs == 1 && shape.group_outputs == 1 && lengths.rank() < 3;
    const bool ragged = (group_inputs % 4 != 0 || shape.group_outputs % 4 != 0) && !is_plain_depthwise;
    const std::int64_t multiplier = meaning_.integer("depth_multiplier", 0);
    result_.situation |=
        situation_if(groups > 1, Situation::grouped) |
        situation_if(groups > 1 && ragged, Situation::ragged_groups) |
        situation_if(multiplier > 0 && w[0] % multiplier == 0, Situation::depth_multiplier_divides);
    return {};
  }

  const Meaning& meaning_;
  const Context& context_;
  ProductKind product_;
  const Shape& x_;
  const Shape& w_;
  ProductGeometry result_;
};

}  // namespace detail

OPSEM_END_NAMESPACE

// Quantized convolutions and matrix products in the manner of ONNX, where scales and zero points are inputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opsem/op/families/product.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// `Order` has the `signature`, and the position of each parameter in it. One that it lacks is
/// `no_such_input`.
template <class Order>
class ProductOfInputs : Order {
 public:
  using Order::signature;
  static constexpr auto defaults = product_defaults;
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::int32; }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    return infer_product(meaning, analyse(meaning, inputs));
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_call(meaning, *analyse(meaning, inputs), inputs, loops);
  }

  static LocalForm local_form(const Meaning& meaning, Span<TensorType> inputs, const Shape& /*output*/) {
    const ProductCall call = *analyse(meaning, inputs);
    const ProductTiles tiles(meaning, call.context, call.geometry, inputs, Order::weights);
    LocalForm form = tiles.form();
    for (const std::size_t input : {Order::input_scale, Order::input_zero_point})
      tiles.follow_rows(form, input);
    for (const std::size_t input : {Order::weight_scale, Order::weight_zero_point})
      tiles.follow_columns(form, input);
    tiles.follow_bias(form, Order::bias);
    form.prepare = &prepare_product_tile<&analyse, &prepare_call, Order::weights>;

    // Here one channel's parameter decides for all, so a tile must see every one that could.
    if (meaning.option<WeightZeroPoint>(call.context) == WeightZeroPoint::must_be_equal &&
        !is_uniform_constant(inputs[Order::weight_zero_point])) {
      keep_together(form, Order::weight_zero_point);
    }
    if (meaning.option<Scales>(call.context) == Scales::any_with_finite_ratio &&
        !are_tame_scales(at(inputs, Order::input_scale), at(inputs, Order::weight_scale),
                         at(inputs, Order::output_scale))) {
      for (const std::size_t input : {Order::input_scale, Order::weight_scale}) keep_together(form, input);
    }
    return form;
  }

 private:
  static Result<SharedExecutable> prepare_call(const Meaning& meaning, const ProductCall& call,
                                               Span<TensorType> inputs, LoopSource loops) {
    using Parameters = ProductParameters;
    Vector<ParameterSource> sources;
    for (const auto& [field, input] : {std::pair(&Parameters::weights, Order::weights),
                                       {&Parameters::bias, Order::bias},
                                       {&Parameters::input_scale, Order::input_scale},
                                       {&Parameters::input_zero_point, Order::input_zero_point},
                                       {&Parameters::weight_scale, Order::weight_scale},
                                       {&Parameters::weight_zero_point, Order::weight_zero_point},
                                       {&Parameters::output_scale, Order::output_scale},
                                       {&Parameters::output_zero_point, Order::output_zero_point}}) {
      if (input < inputs.size()) sources.push_back({field, input});
    }
    return prepare_product(meaning, call, inputs, std::move(sources), loops);
  }

  static const TensorType& at(Span<TensorType> inputs, std::size_t index) {
    static const TensorType omitted;
    return index < inputs.size() ? inputs[index] : omitted;
  }

  static Status check_types(const Meaning& meaning, const Context& context, Span<TensorType> inputs) {
    Status status = check_type(context.input, meaning.types(vocabulary::accepts, context), "the input");
    const auto also = [&](std::size_t index, DTypeSet accepted, std::string_view role) {
      if (status && !at(inputs, index).omitted()) status = check_type(inputs[index].dtype, accepted, role);
    };
    if (status)
      status = check_operand_types(meaning, context, inputs[Order::weights], at(inputs, Order::bias));
    also(Order::input_zero_point, set_of(context.input), "the input's zero point");
    also(Order::weight_zero_point, set_of(inputs[Order::weights].dtype), "the weights' zero point");
    also(Order::output_zero_point, meaning.types(vocabulary::produces, context), "the output");
    also(Order::input_scale, meaning.types(vocabulary::accepts_scale), "the input's scale");
    also(Order::weight_scale, set_of(at(inputs, Order::input_scale).dtype), "the weights' scale");
    also(Order::output_scale, set_of(at(inputs, Order::input_scale).dtype), "the output's scale");
    return status;
  }

  /// Of a matrix operand: a value for each index along all its axes but `summed`, which counts from the end.
  static bool may_vary_over(const Shape& parameter, Shape operand, int summed) {
    if (operand.rank() < 2) return !operand.has_rank();
    if (operand.rank() == 2 && may_equal(parameter, Shape{operand[summed == 1 ? 0 : 1]})) return true;
    operand[operand.rank() - summed] = 1;
    return may_equal(parameter, operand);
  }

  static Status check_parameter_shapes(const Meaning& meaning, ProductCall& call, Span<TensorType> inputs) {
    const bool is_matmul = meaning.option<ProductKind>(call.context) == ProductKind::matmul;
    Status status;
    const auto check = [&](std::size_t index, std::string_view role, Situation several, auto may_be_list) {
      const Shape& shape = at(inputs, index).shape;
      if (may_be_single(shape)) return;
      call.context.situation |= several;
      if (status && !may_be_list(shape))
        status = refused(Refusal::shape, role, " cannot have the shape ", shape);
    };
    const auto by_row = [&](const Shape& shape) {
      return is_matmul && may_vary_over(shape, inputs[0].shape, 1);
    };
    const auto by_column = [&](const Shape& shape) {
      return is_matmul ? may_vary_over(shape, inputs[Order::weights].shape, 2)
                       : may_equal(shape, Shape{call.geometry.outputs});
    };
    const auto never = [](const Shape& /*shape*/) { return false; };
    check(Order::input_scale, "the input's scale", Situation::several_input_parameters, by_row);
    check(Order::input_zero_point, "the input's zero point", Situation::several_input_parameters, by_row);
    check(Order::weight_scale, "the weights' scale", Situation::several_scales, by_column);
    check(Order::weight_zero_point, "the weights' zero point", Situation::several_weight_zero_points,
          by_column);
    check(Order::output_scale, "the output's scale", Situation::none, never);
    check(Order::output_zero_point, "the output's zero point", Situation::none, never);
    return status;
  }

  static Result<ProductCall> analyse(const Meaning& meaning, Span<TensorType> inputs) {
    const TensorType& weights = inputs[Order::weights];
    const TensorType& bias = at(inputs, Order::bias);
    const TensorType& zero_point = at(inputs, Order::output_zero_point);
    ProductCall call;
    call.context = {inputs[0].dtype, zero_point.omitted() ? DType::int32 : zero_point.dtype,
                    operand_situation(weights, bias)};
    const Status types =
        meaning.check_gates(call.context).and_also(check_types(meaning, call.context, inputs));
    const auto geometry = GeometryReader(meaning, call.context, inputs[0].shape, weights.shape).read();
    if (!types || !geometry) return types.and_also(geometry.status());
    call.geometry = *geometry;
    call.context.situation |= geometry->situation;
    call.output = {call.context.output, geometry->output};
    Status status = check_parameter_shapes(meaning, call, inputs);
    if (status) status = check_bias_shape(meaning, call, bias);
    return {ProductCall(call), status.and_also(meaning.check_gates(call.context))};
  }
};

inline constexpr std::size_t no_such_input = SIZE_MAX;

struct IntegerOrder {
  static constexpr Signature signature = mixing({"x|w|x_zero_point|w_zero_point", 2});
  static constexpr std::size_t weights = 1, input_zero_point = 2, weight_zero_point = 3;
  static constexpr std::size_t input_scale = no_such_input, weight_scale = no_such_input,
                               output_scale = no_such_input;
  static constexpr std::size_t output_zero_point = no_such_input, bias = no_such_input;
};

struct QLinearOrder {
  static constexpr Signature signature =
      mixing({"x|x_scale|x_zero_point|w|w_scale|w_zero_point|y_scale|y_zero_point", 8});
  static constexpr std::size_t input_scale = 1, input_zero_point = 2, weights = 3, weight_scale = 4,
                               weight_zero_point = 5;
  static constexpr std::size_t output_scale = 6, output_zero_point = 7, bias = 8;
};

struct QLinearOrderWithBias : QLinearOrder {
  static constexpr Signature signature =
      mixing({"x|x_scale|x_zero_point|w|w_scale|w_zero_point|y_scale|y_zero_point|B", 8});
};

}  // namespace detail

namespace families {

// Declared as QuantizedProduct is, with `accepts_scale`. The first gives raw accumulators.
using IntegerProduct = detail::ProductOfInputs<detail::IntegerOrder>;
using QLinearProduct = detail::ProductOfInputs<detail::QLinearOrder>;
using QLinearProductWithBias = detail::ProductOfInputs<detail::QLinearOrderWithBias>;

}  // namespace families

OPSEM_END_NAMESPACE

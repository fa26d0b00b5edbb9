// Convolutions and transposed convolutions of floats, or of integers that wrap.
//
// A declaration gives `accepts`, the window lists of window_lists.hpp, and the options of conv/options.hpp.
// It may give `computes_in<float32>`, and an attribute `output_padding` that is spelled as the strides are.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "opsem/kernels/conv_sums.hpp"
#include "opsem/op/families/conv/tiles.hpp"
#include "opsem/op/families/row_major_run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class ConvRun : public RowMajorRun {
 public:
  ConvRun(const Meaning& meaning, Assembler& assembler, Span<TensorType> inputs, ConvOperands at,
          const ConvGeometry& geometry)
      : windows_(geometry.axes.windows),
        working_(working_type(meaning, geometry.context)),
        is_transposed_(meaning.option<ConvDirection>({}) == ConvDirection::transposed),
        is_empty_(element_count(geometry.output) == 0) {
    const auto count = [](const Shape& shape) { return element_count(shape).value_or(0); };
    const auto index = [](int operand) { return static_cast<std::size_t>(operand); };
    const bool has_bias = at.bias != ConvOperands::absent && !inputs[index(at.bias)].omitted();
    const std::int64_t weights = count(inputs[index(at.weights)].shape);
    sizes_ = {count(geometry.batch),
              geometry.groups,
              geometry.inputs,
              geometry.outputs,
              weights > 0 ? count(geometry.axes.taps) : 0,
              count(geometry.axes.input),
              count(geometry.axes.output),
              has_bias ? count(inputs[index(at.bias)].shape) : 0,
              meaning.option<ConvSumStart>(geometry.context) == ConvSumStart::negative_zero,
              windows_};

    const bool channels_lead = meaning.option<WindowLayout>({}) == WindowLayout::channels_first;
    const AxisMove move = channels_lead ? AxisMove() : AxisMove{geometry.output.rank() - 1, 1};
    add_input(assembler, inputs, index(at.x), working_, move);
    add_input(assembler, inputs, index(at.weights), working_);
    if (has_bias) add_input(assembler, inputs, index(at.bias), working_);
    add_output(assembler, {geometry.context.input, geometry.output}, working_, move);
    if (is_transposed_) sums_ = regions.add(count(geometry.output), 8);

    const auto layout = meaning.option<ConvWeights>({});
    taps_lead_ = layout != ConvWeights::outputs_first && layout != ConvWeights::groups_first && weights > 0;
    if (taps_lead_) {
      turn_weights_ = {assembler, working_, working_};
      turned_weights_ = regions.add(weights, size_of(working_));
    }
    needs_finite_weights_ = !is_transposed_ && working_ == DType::float32 && reads_padding() &&
                            meaning.option<ConvPaddingTerms>(geometry.context) == ConvPaddingTerms::are_open;
  }

 private:
  static DType working_type(const Meaning& meaning, const Context& context) {
    if (contains(dtypes::integers, context.input)) return DType::uint64;
    const DType declared = meaning.type(working_type_setting, context).value_or(context.input);
    return declared == DType::float64 ? declared : DType::float32;
  }

  bool reads_padding() const {
    for (const Window& window : windows_) {
      if (window.before > 0 || position_in(window, window.count - 1, window.taps - 1) >= window.input)
        return true;
    }
    return false;
  }

  Status compute(const Operands& operands, const RunOptions& options) const override {
    if (is_empty_) return {};
    const void* const weights = taps_lead_ ? turned(operands, options) : operands.inputs[1];
    if (needs_finite_weights_ && !are_finite(static_cast<const float*>(weights)))
      return unsupported("opsem does not know whether an infinite or NaN weight multiplies the padding");
    if (working_ == DType::float64) {
      sum<double>(operands, weights, options);
    } else if (working_ == DType::uint64) {
      sum<std::uint64_t>(operands, weights, options);
    } else if (!offer(operands, weights, options.products)) {
      sum<float>(operands, weights, options);
    }
    return {};
  }

  /// From [taps, inputs, outputs] of the forward convolution to [outputs, inputs, taps].
  const void* turned(const Operands& operands, const RunOptions& options) const {
    const std::int64_t inputs = is_transposed_ ? sizes_.outputs : sizes_.inputs;
    const std::int64_t outputs = sizes_.groups * (is_transposed_ ? sizes_.inputs : sizes_.outputs);
    const Shape shape = {outputs, inputs, sizes_.taps};
    char* const spare = operands.scratch + turned_weights_;
    turn_weights_.copy({operands.inputs[1], working_, shape, {1, outputs, inputs * outputs}},
                       {spare, working_, shape}, {nullptr, nullptr, options.parallel_for});
    return spare;
  }

  bool are_finite(const float* weights) const {
    const std::int64_t count = sizes_.groups * sizes_.outputs * sizes_.taps * sizes_.inputs;
    for (std::int64_t index = 0; index < count; ++index) {
      if (!std::isfinite(weights[index])) return false;
    }
    return true;
  }

  /// False if the hook cannot state this convolution, or the backend declines it.
  bool offer(const Operands& operands, const void* weights, const ProductBackend& backend) const {
    const bool bias_fits = sizes_.biases == 0 || sizes_.biases >= sizes_.groups * sizes_.outputs;
    if (backend.convolve == nullptr || is_transposed_ || windows_.size() > 3 || !bias_fits ||
        sizes_.taps == 0 || sizes_.input_pixels == 0) {
      return false;
    }
    FloatConvolution work;
    work.batch = sizes_.images;
    work.groups = sizes_.groups;
    work.inputs = sizes_.inputs;
    work.outputs = sizes_.outputs;
    std::size_t axis = 3 - windows_.size();
    for (const Window& window : windows_) {
      if (window.dilation < 1) return false;
      work.axes[axis++] = {window.input,    window.taps,   window.stride,
                           window.dilation, window.before, window.count};
    }
    work.x = static_cast<const float*>(operands.inputs[0]);
    work.weights = static_cast<const float*>(weights);
    work.bias = sizes_.biases > 0 ? static_cast<const float*>(operands.inputs[2]) : nullptr;
    work.y = static_cast<float*>(operands.outputs[0]);
    return backend.convolve(work, backend.context);
  }

  template <class T>
  void sum(const Operands& operands, const void* weights, const RunOptions& options) const {
    const ConvSums<T> sums(sizes_, operands.inputs[0], weights, operands.inputs[2], operands.outputs[0]);
    if (is_transposed_) {
      sums.transpose(operands.scratch + sums_, options.parallel_for);
    } else {
      sums.convolve(options.parallel_for);
    }
  }

  Vector<Window> windows_;
  ConvSizes sizes_;
  DType working_;
  bool is_transposed_;
  bool is_empty_;
  bool taps_lead_ = false;
  bool needs_finite_weights_ = false;
  Stager turn_weights_;
  std::int64_t turned_weights_ = 0;
  std::int64_t sums_ = 0;
};

inline Result<Inference> infer_conv(const Meaning& meaning, Span<TensorType> inputs, ConvOperands at) {
  const auto geometry = ConvReader(meaning, inputs, at).read(Situation::none);
  if (!geometry) return geometry.status();
  const Context& context = geometry->context;
  const std::int64_t taps =
      geometry->inputs == unknown_dim ? unknown_dim : product_of_dims(geometry->axes.taps);
  const std::int64_t terms = product_of_dims({geometry->inputs, taps});
  const std::int64_t bias = includes(context.situation, Situation::has_bias) ? 1 : 0;
  Inference inference = {{{context.input, geometry->output}}, bias};
  if (meaning.option<ConvDirection>({}) == ConvDirection::forward) {
    const std::int64_t steps = product_of_dims({2, terms});
    inference.flops_per_element = steps == unknown_dim ? steps : steps + bias;
  } else {
    const std::int64_t elements = product_of_dims(inputs[static_cast<std::size_t>(at.x)].shape);
    inference.other_flops = product_of_dims({2, elements, geometry->outputs, taps});
  }
  if (contains(dtypes::floats, context.input)) {
    const DType precision = meaning.type(working_type_setting, context).value_or(context.input);
    inference.summation = {terms, precision, at.x, at.weights, 1, bias != 0 ? at.bias : Summation::no_input};
  }
  return inference;
}

inline Result<SharedExecutable> prepare_conv(const Meaning& meaning, Span<TensorType> inputs, ConvOperands at,
                                             const Result<ConvGeometry>& geometry, LoopSource loops) {
  if (!geometry) return geometry.status();
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<ConvRun>(meaning, assembler, inputs, at, *geometry);
  if (const Status status = run->regions.status(); !status) return status;
  return assembler.finish(std::move(run), geometry->context);
}

template <int X, int Bias, int Lengths>
struct ConvFamily {
  static constexpr auto defaults = vocabulary::group(rules::Cast{});

  static constexpr DTypeSet extra_types(DTypeSet operands) {
    const bool has_integers = (operands & dtypes::integers) != DTypeSet{};
    return dtypes::float32 | (has_integers ? dtypes::uint64 : DTypeSet{});
  }
  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    return infer_conv(meaning, inputs, at);
  }
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_conv(meaning, inputs, at, ConvReader(meaning, inputs, at).read(ConvFact::is_run), loops);
  }
  static LocalForm local_form(const Meaning& meaning, Span<TensorType> inputs, const Shape& /*output*/) {
    LocalForm form = conv_form(meaning, inputs, at);
    form.prepare = [](const Meaning& same, Span<TensorType> whole, const OperatorTile& tile,
                      LoopSource loops) {
      return prepare_conv(same, cropped(whole, tile), at, conv_on_tile(same, whole, at, tile), loops);
    };
    return form;
  }

 private:
  static constexpr ConvOperands at = {X, 1, Bias, Lengths};
};

}  // namespace detail

// They differ only in their inputs. A plan needs a requested shape as a constant.
namespace families {

struct Conv : detail::ConvFamily<0, 2, detail::ConvOperands::absent> {
  static constexpr detail::Signature signature = detail::structural_signature("x|weights|bias", 2);
};

struct UnbiasedConv : detail::ConvFamily<0, detail::ConvOperands::absent, detail::ConvOperands::absent> {
  static constexpr detail::Signature signature = detail::structural_signature("x|weights", 2);
};

struct ConvToShape : detail::ConvFamily<0, detail::ConvOperands::absent, 2> {
  static constexpr detail::Signature signature = detail::structural_signature("x|weights|output_shape", 2);
};

struct ConvInputGradient : detail::ConvFamily<2, detail::ConvOperands::absent, 0> {
  static constexpr detail::Signature signature =
      detail::structural_signature("input_sizes|filter|out_backprop", 3);
};

}  // namespace families
OPSEM_END_NAMESPACE

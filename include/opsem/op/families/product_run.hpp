// Runs a convolution or a matrix product: derives the packed filter and the multipliers, accumulates into
// scratch, and requantizes. If the parameters are constants, the first step is done once, for the plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opsem/op/families/product_multipliers.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A parameter is an input, or is fixed by a tensor's type or an attribute, or is not there.
struct ParameterSource {
  View ProductParameters::*field;
  std::optional<std::size_t> input;
  Tensor fixed = {};
};

class ProductRun : public Executable {
 public:
  ProductRun(const Meaning& meaning, const Context& context, const ProductGeometry& geometry,
             Span<TensorType> inputs, Vector<ParameterSource> sources, Assembler& assembler)
      : geometry_(geometry),
        sources_(std::move(sources)),
        weight_zero_point_(meaning.option<WeightZeroPoint>(context)),
        bias_(meaning.option<Bias>(context)),
        halves_weights_(meaning.option<Weights>(context) == Weights::halved),
        accumulate_(assembler.loop(rules::Accumulate::aspect, context, DType::int32, DType::int32)),
        stage_input_(assembler, context.input, context.input) {
    const ProductParameters shapes =
        gather([&](std::size_t input) { return View(nullptr, inputs[input].dtype, inputs[input].shape); });
    const ConvolutionShape& shape = geometry.shape;
    const DType accumulator = accumulator_type(context.input);
    filter_ = {shape, context.input, shapes.weights.dtype};
    filter_.zero_point_per_image = count_in(shapes.input_zero_point) > 1;
    filter_.accumulation = meaning.option<Accumulation>(context);
    stage_weights_ = {assembler, shapes.weights.dtype, shapes.weights.dtype};
    is_empty_ = element_count(geometry.output) == 0;

    weights_ = derived_.add(count_in(shapes.weights));
    weight_zero_points_ = derived_.add(geometry.weight_matrices, geometry.outputs, 4);
    bias_offset_ = derived_.add(geometry.outputs, 8);
    input_zero_points_ = derived_.add(count_in(shapes.input_zero_point) + 1, 4);
    if (const auto scheme = scheme_of(meaning, context)) {
      multipliers_.emplace(meaning, context, geometry, shapes, *scheme, assembler, derived_);
    } else {
      stage_output_ = {assembler, accumulator, context.output};
    }
    input_ = scratch_.add(element_count(inputs[0].shape).value_or(0), size_of(context.input));
    accumulators_ = scratch_.add(element_count(geometry.output).value_or(0), size_of(accumulator));
    if (is_empty_ || !derived_.status() || !scratch_.status()) return;
    packed_pitch_ = round_up(ConvolutionJob::packed_bytes(shape), 64);
    packed_ = derived_.add(geometry.weight_matrices, packed_pitch_);
    padded_ = scratch_.add(ConvolutionJob::scratch_bytes(shape));
  }

  Status take_constants(Span<TensorType> inputs) {
    if (const Status status = derived_.status().and_also(scratch_.status()); !status) return status;
    for (std::size_t input = 1; input < inputs.size(); ++input) {
      if (!inputs[input].omitted() && !inputs[input].constant) return {};
    }
    auto memory = Tensor::zeros({DType::uint8, {static_cast<std::int64_t>(derived_.bytes())}});
    if (!memory) return memory.status();
    constants_ = *memory;
    constant_memory_ = Regions::aligned(constants_.data());
    return derive(gather([&](std::size_t input) { return inputs[input].constant.value_or(View()); }),
                  constant_memory_);
  }

  std::size_t scratch_bytes() const override {
    return scratch_.bytes() + (constant_memory_ != nullptr ? 0 : derived_.bytes());
  }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    char* const scratch = Regions::aligned(options.scratch);
    char* derived = constant_memory_;
    if (derived == nullptr) {
      derived = Regions::aligned(static_cast<char*>(options.scratch) + scratch_.bytes());
      const Status status = derive(
          gather([&](std::size_t input) { return input < inputs.size() ? inputs[input] : View(); }), derived);
      if (!status) return status;
    }
    if (is_empty_) return {};

    Findings findings = accumulate_all(inputs[0], derived, scratch, options);
    const AxisMove& move = geometry_.input_move;
    const View sums = move.back()(
        View(scratch + accumulators_, accumulator_type(filter_.input_type), move(geometry_.full_output)));
    const MutableView output = with_dropped_axes(outputs[0]);
    if (!multipliers_) {
      stage_output_.copy(sums, output, {nullptr, nullptr, options.parallel_for});
    } else {
      findings.merge(multipliers_->apply(sums, output, geometry_.channel_axis(), derived, options));
      if (multipliers_->leave_all_unspecified(derived))
        return report_all_unspecified(outputs, options, "the scales' ratio is not finite");
    }
    return report(findings, outputs[0].shape);
  }

 private:
  template <class ViewOf>
  ProductParameters gather(ViewOf view_of_input) const {
    ProductParameters parameters;
    for (const auto& [field, input, fixed] : sources_)
      parameters.*field = input ? view_of_input(*input) : fixed.view();
    return parameters;
  }

  MutableView with_dropped_axes(const MutableView& output) const {
    const Shape& full = geometry_.full_output;
    Strides strides;
    for (int axis = 0, kept = 0; axis < full.rank(); ++axis) {
      while (kept < output.shape.rank() && output.shape[kept] == 1) ++kept;
      strides.push_back(full[axis] == 1 ? 0 : output.strides[kept++]);
    }
    return {output.data, output.dtype, full, strides};
  }

  ConvolutionJob job_for(std::int64_t weight_matrix, char* derived) const {
    ConvolutionJob job = {filter_, derived + packed_ + weight_matrix * packed_pitch_};
    job.filter.weights = derived + weights_ + weight_matrix * geometry_.outputs * geometry_.terms;
    job.filter.weight_zero_points =
        reinterpret_cast<std::int32_t*>(derived + weight_zero_points_) + weight_matrix * geometry_.outputs;
    job.filter.bias = reinterpret_cast<std::int64_t*>(derived + bias_offset_);
    job.filter.input_zero_points = reinterpret_cast<std::int32_t*>(derived + input_zero_points_);
    return job;
  }

  Status derive_zero_points(const ProductParameters& parameters, char* memory) const {
    const auto first = cyclic_element<std::int32_t>(parameters.weight_zero_point, 0);
    for (std::int64_t column = 0; column < geometry_.weight_matrices * geometry_.outputs; ++column) {
      const auto zero_point = cyclic_element<std::int32_t>(parameters.weight_zero_point, column);
      if (zero_point != 0 && weight_zero_point_ == WeightZeroPoint::must_be_zero) {
        return refused(Refusal::value, "the weights' zero point must be 0, not ", zero_point);
      }
      if (zero_point != first && weight_zero_point_ == WeightZeroPoint::must_be_equal) {
        return refused(Refusal::value, "the weights' zero points must be equal, not ", first, " and ",
                       zero_point);
      }
      store_element(memory + weight_zero_points_, static_cast<std::size_t>(column),
                    weight_zero_point_ == WeightZeroPoint::ignored ? 0 : zero_point);
    }
    for (std::int64_t row = 0; row <= count_in(parameters.input_zero_point); ++row) {
      store_element(memory + input_zero_points_, static_cast<std::size_t>(row),
                    cyclic_element<std::int32_t>(parameters.input_zero_point, row));
    }
    return {};
  }

  std::int64_t accumulated_bias(const ProductParameters& parameters, std::int64_t column) const {
    if (is_real(bias_) || parameters.bias.dtype == DType::none) return 0;
    if (bias_ != Bias::quantized) return cyclic_element<std::int64_t>(parameters.bias, column);
    const double scale = cyclic_element<double>(parameters.input_scale, 0) *
                         cyclic_element<double>(parameters.weight_scale, column);
    return quantize<std::int32_t>(cyclic_element<float>(parameters.bias, column), cast<float>(scale), 0,
                                  Rounding::half_even, ScaleDivision::by_reciprocal);
  }

  Status derive(const ProductParameters& parameters, char* memory) const {
    Status status = derive_zero_points(parameters, memory);
    if (status && multipliers_) status = multipliers_->derive(geometry_, parameters, memory);
    if (!status || is_empty_) return status;
    for (std::int64_t column = 0; column < geometry_.outputs; ++column) {
      store_element(memory + bias_offset_, static_cast<std::size_t>(column),
                    accumulated_bias(parameters, column));
    }
    const View weights = geometry_.weight_move(parameters.weights);
    stage_weights_.copy(weights, {memory + weights_, weights.dtype, weights.shape});
    for (std::size_t index = 0; halves_weights_ && index < static_cast<std::size_t>(count_in(weights));
         ++index) {
      const std::int64_t half =
          rounding_shift_right(load_element<std::int8_t>(memory + weights_, index), 1, Rounding::half_even);
      store_element(memory + weights_, index, cast<std::int8_t>(half));
    }
    for (std::int64_t matrix = 0; matrix < geometry_.weight_matrices; ++matrix) {
      ConvolutionJob job = job_for(matrix, memory);
      accumulate_({{}, nullptr, 0, &job});
    }
    return {};
  }

  Findings accumulate_all(const View& x, char* derived, char* scratch, const RunOptions& options) const {
    const ConvolutionShape& shape = geometry_.shape;
    const auto* input = static_cast<const char*>(
        stage_input_.row_major(geometry_.input_move(x), scratch + input_, options.parallel_for));
    if (input == nullptr) input = scratch + input_;  // it is empty
    const auto sum_size = static_cast<std::int64_t>(size_of(accumulator_type(filter_.input_type)));
    const bool batched = geometry_.weight_matrices != 1;
    Findings findings;
    for (std::int64_t product = 0; product < geometry_.products; ++product) {
      ConvolutionJob job = job_for(batched ? geometry_.matrix_of(geometry_.batches.y, product) : 0, derived);
      const std::int64_t first_row =
          batched ? geometry_.matrix_of(geometry_.batches.x, product) * shape.images : 0;
      const std::int64_t first_sum = product * shape.pixels() * shape.outputs();
      if (filter_.zero_point_per_image) job.filter.input_zero_points += first_row;
      job.input =
          input + first_row * shape.channels() * static_cast<std::int64_t>(size_of(filter_.input_type));
      job.scratch = scratch + padded_;
      job.accumulators = scratch + accumulators_ + first_sum * sum_size;
      job.parallel_for = options.parallel_for;
      if (any(accumulate_({{}, nullptr, 0, &job})))
        locate_overflows(job, first_sum, mask_of(options, 0), findings);
    }
    return findings;
  }

  /// A raw accumulator that overflows is left to wrap. One that is to be requantized becomes 0.
  void locate_overflows(const ConvolutionJob& job, std::int64_t first_sum, bool* mask,
                        Findings& findings) const {
    const ConvolutionShape& shape = geometry_.shape;
    const std::int64_t per_image = shape.image_pixels();
    const bool channels_first = geometry_.input_move.from != geometry_.input_move.to;
    for (std::int64_t index = 0; index < shape.pixels() * shape.outputs(); ++index) {
      const std::int64_t pixel = index / shape.outputs();
      const std::int64_t output = index % shape.outputs();
      if (fits(accumulate(job.filter, job.input, pixel, output), DType::int32)) continue;
      const std::int64_t position =
          channels_first ? (pixel / per_image * shape.outputs() + output) * per_image + pixel % per_image
                         : first_sum + index;
      findings.merge({{}, {Hazard::accumulator_overflow, position}, 1});
      if (mask != nullptr) mask[position] = true;
      if (multipliers_) store_element(job.accumulators, static_cast<std::size_t>(index), 0);
    }
  }

  ProductGeometry geometry_;
  Vector<ParameterSource> sources_;
  WeightZeroPoint weight_zero_point_;
  Bias bias_;
  bool halves_weights_;
  Loop accumulate_;
  Stager stage_input_;
  Stager stage_weights_;
  Stager stage_output_;
  Filter filter_;
  std::optional<ProductMultipliers> multipliers_;  ///< none for raw accumulators
  bool is_empty_ = false;

  Regions derived_;
  std::int64_t weights_ = 0;
  std::int64_t weight_zero_points_ = 0;
  std::int64_t bias_offset_ = 0;
  std::int64_t input_zero_points_ = 0;
  std::int64_t packed_ = 0;
  std::int64_t packed_pitch_ = 0;
  Tensor constants_;
  char* constant_memory_ = nullptr;

  Regions scratch_;
  std::int64_t input_ = 0;
  std::int64_t accumulators_ = 0;
  std::int64_t padded_ = 0;
};

}  // namespace detail
OPSEM_END_NAMESPACE

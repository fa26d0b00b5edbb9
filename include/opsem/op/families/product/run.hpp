// Runs a convolution or a matrix product: derives the packed filter and the multipliers, and then accumulates
// and requantizes block by block. If the parameters are constants, the first step is done once, for the plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "opsem/op/families/product/bands.hpp"
#include "opsem/op/families/product/multipliers.hpp"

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
    if (is_empty_ || !derived_.status()) return;
    if (element_count(inputs[0].shape) != 0)
      scratch_.add(Bands(shape).most_elements(), size_of(context.input));
    packed_pitch_ = round_up(ConvolutionJob::packed_bytes(shape), 64);
    packed_ = derived_.add(geometry.weight_matrices, packed_pitch_);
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

    const ProductOutput output(with_dropped_axes(outputs[0]), geometry_.input_move,
                               accumulator_type(filter_.input_type), mask_of(options, 0));
    const Findings findings =
        run_products(geometry_.input_move(inputs[0]), {output, derived, options.parallel_for}, scratch);
    if (multipliers_ && multipliers_->leave_all_unspecified(derived))
      return report_all_unspecified(outputs, options, "the scales' ratio is not finite");
    return report(findings, outputs[0].shape);
  }

 private:
  struct Call {
    const ProductOutput& output;
    char* derived;
    const ParallelFor& parallel_for;
  };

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

  /// `x` has its channels last.
  Findings run_products(const View& x, const Call& call, char* scratch) const {
    const ConvolutionShape& shape = geometry_.shape;
    const bool batched = geometry_.weight_matrices != 1;
    const bool reads_in_place = is_row_major(x);
    Findings findings;
    for (std::int64_t product = 0; product < geometry_.products; ++product) {
      const std::int64_t first_row =
          batched ? geometry_.matrix_of(geometry_.batches.x, product) * shape.images : 0;
      const std::int64_t first = first_row * shape.channels();
      const auto run_band = [&](const Band& band, const void* input) {
        ConvolutionJob job =
            job_for(batched ? geometry_.matrix_of(geometry_.batches.y, product) : 0, call.derived);
        job.filter.shape = band.shape;
        if (filter_.zero_point_per_image)
          job.filter.input_zero_points += first_row + band.first_pixel / shape.image_pixels();
        job.input = input;
        findings.merge(run_blocks(job, product * shape.pixels() + band.first_pixel, call));
      };
      if (reads_in_place) {
        const char* const data = x.data != nullptr ? static_cast<const char*>(x.data) : scratch;  // if empty
        run_band({shape, 0, {}}, data + first * static_cast<std::int64_t>(size_of(x.dtype)));
        continue;
      }
      Bands(shape).for_each([&](const Band& band) {
        copy_range(stage_input_.pipeline(), x, first + band.elements.first, first + band.elements.end,
                   scratch, call.parallel_for);
        run_band(band, scratch);
      });
    }
    return findings;
  }

  /// `earlier` counts the output's pixels before the job's.
  Findings run_blocks(const ConvolutionJob& whole, std::int64_t earlier, const Call& call) const {
    const SumBlocks blocks(whole.filter.shape, size_of(accumulator_type(filter_.input_type)));
    constexpr std::int64_t products_per_task = 1'000'000;  // some ten microseconds
    const std::int64_t each =
        products_per_task / (blocks[0].pixels * blocks[0].outputs) / (geometry_.terms + 16) + 1;
    return find_in_parallel(
        call.parallel_for, blocks.count(), each, [&](std::int64_t begin, std::int64_t end) {
          alignas(64) char sums[SumBlock::most_bytes];
          ConvolutionJob job = whole;
          job.sums = sums;
          Findings findings;
          for (std::int64_t index = begin; index < end; ++index) {
            job.block = blocks[index];
            const bool overflows = any(accumulate_({{}, nullptr, 0, &job}));
            call.output.for_each_rectangle(job.block, earlier, sums, [&](const SumRectangle& part) {
              if (overflows) findings.merge(locate_overflows(job, part.first_row - earlier, part));
              findings.merge(multipliers_ ? multipliers_->apply(part, call.derived)
                                          : part.walk(stage_output_.pipeline()));
            });
          }
          return findings;
        });
  }

  /// A raw accumulator that overflows is left to wrap. One that is to be requantized becomes 0.
  Findings locate_overflows(const ConvolutionJob& job, std::int64_t first_pixel,
                            const SumRectangle& part) const {
    Findings findings;
    for (std::int64_t row = 0; row < part.rows.length; ++row) {
      for (std::int64_t column = 0; column < part.columns.length; ++column) {
        if (fits(accumulate(job.filter, job.input, first_pixel + row, part.first_column + column),
                 DType::int32))
          continue;
        const std::int64_t position = part.buffers.first_position + row * part.rows.strides[position_track] +
                                      column * part.columns.strides[position_track];
        findings.merge({{}, {Hazard::accumulator_overflow, position}, 1});
        if (part.buffers.mask != nullptr) part.buffers.mask[position] = true;
        const std::int64_t at = (first_pixel + row - job.block.first_pixel) * job.block.pitch() + column;
        if (multipliers_) store_element(job.sums, static_cast<std::size_t>(at), 0);
      }
    }
    return findings;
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

  Regions scratch_;  ///< a band of the input
};

}  // namespace detail
OPSEM_END_NAMESPACE

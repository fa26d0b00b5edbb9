// The plan of a resize, and the family that every spelling of it shares.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "opsem/op/families/resize/taps.hpp"
#include "opsem/op/families/row_major_run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Resamples an axis at a time, from the innermost, with doubles in between.
class ResizeRun : public RowMajorRun {
 public:
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, ResizeCall call,
                                          LoopSource loops) {
    if (!call.has_all_constants) return invalid("a plan needs every input but the first as a constant");
    const Shape shape = call.output();
    if (!includes(call.context.situation, ResizeFact::shape_changes) &&
        meaning.option<UnchangedShape>(call.context) == UnchangedShape::copied) {
      for (ResizedAxis& axis : call.axes) axis.is_resized = false;
    }
    const ResizeStyle style(meaning, call);
    auto run = std::make_shared<ResizeRun>();
    run->count_ = element_count(shape).value_or(0);
    run->has_input_ = element_count(call.input).value_or(0) > 0;
    for (int number = 0; number < shape.rank() && run->count_ > 0 && run->has_input_; ++number) {
      TapMaker maker(style, call.axis(number), call.input[number]);
      if (!(maker.tap_count() <= 0x1p28)) return unsupported("axis ", number, " would need over 2^28 taps");
      run->axes_.push_back(std::move(maker).make());
    }
    run->choose_method(style, call);
    Assembler assembler(meaning, loops);
    run->add_input(assembler, inputs, 0, run->reads_);
    run->add_output(assembler, {call.context.output, shape}, run->writes_);
    if (!run->regions.status()) return run->regions.status();
    return assembler.finish(run, call.context);
  }

 private:
  enum class Method : std::uint8_t { picks, passes, corners };

  struct Pass : ResamplePass {
    std::int64_t offset;  ///< of its result in scratch, unless it is the last
  };

  void choose_method(const ResizeStyle& style, const ResizeCall& call) {
    result_ = call.context.output;
    integers_ = style.integers;
    reads_ = writes_ = result_;
    bool moves = false;
    for (const AxisTaps& axis : axes_) moves = moves || !axis.stays();
    if (moves && style.filter != ResizeFilter::nearest) {
      const bool is_float = contains(dtypes::floats, result_);
      method_ = integers_ == ResizedIntegers::truncated_float32 ? Method::corners : Method::passes;
      writes_ = result_ == DType::float32 ? DType::float32 : DType::float64;
      reads_ = method_ == Method::corners || size_of(result_) < 4 || (is_float && result_ != DType::float64)
                   ? DType::float32
                   : DType::float64;
    }
    if (style.storage == ResizeStorage::float32) {
      rounds_int32_ = contains(dtypes::integers, result_);
      reads_ = writes_ = rounds_int32_ ? DType::int32 : DType::float32;
    }
    if (method_ == Method::passes) plan_passes();
    visit_dtype<dtypes::numbers | dtypes::boolean>(writes_, [&](auto tag) {
      const double fill =
          method_ == Method::picks || contains(dtypes::floats, result_) ? call.fill : std::trunc(call.fill);
      const auto element = cast<typename decltype(tag)::type>(fill);
      std::memcpy(fill_, &element, sizeof element);
    });
  }

  void plan_passes() {
    std::int64_t outer = 1;
    for (const AxisTaps& axis : axes_) outer *= axis.input;
    for (std::size_t number = axes_.size(); number-- > 0;) {
      const AxisTaps& axis = axes_[number];
      outer /= axis.input;
      if (axis.stays()) continue;
      if (!passes_.empty()) {
        Pass& earlier = passes_.back();
        earlier.offset = regions.add(earlier.outer, earlier.axis->output, earlier.inner, sizeof(double));
      }
      passes_.push_back({{&axis, outer, outputs_between(axes_, number + 1, axes_.size())}, 0});
    }
  }

  Status compute(const Operands& operands, const RunOptions& options) const override {
    if (count_ == 0) return {};
    char* const output = static_cast<char*>(operands.outputs[0]);
    if (!has_input_) {
      std::memset(output, 0, static_cast<std::size_t>(count_) * size_of(writes_));
    } else if (method_ == Method::picks) {
      resize_nearest(static_cast<const char*>(operands.inputs[0]), axes_, size_of(writes_), output,
                     options.parallel_for);
    } else if (method_ == Method::corners) {
      blend_corners(static_cast<const float*>(operands.inputs[0]), axes_,
                    static_cast<double*>(operands.outputs[0]), options.parallel_for);
    } else {
      run_passes(operands, options.parallel_for);
    }
    if (rounds_int32_) round_to_float32(static_cast<std::int32_t*>(operands.outputs[0]));
    fill_outside(axes_, count_, fill_, size_of(writes_), output);
    return {};
  }

  void run_passes(const Operands& operands, const ParallelFor& parallel_for) const {
    const void* from = operands.inputs[0];
    for (const Pass& pass : passes_) {
      const bool is_last = &pass == &passes_.back();
      const bool reads_floats = &pass == &passes_.front() && reads_ == DType::float32;
      const bool writes_floats = is_last && writes_ == DType::float32;
      void* const to = is_last ? operands.outputs[0] : operands.scratch + pass.offset;
      const auto resample =
          reads_floats ? (writes_floats ? resample_axis<float, float> : resample_axis<float, double>)
                       : (writes_floats ? resample_axis<double, float> : resample_axis<double, double>);
      resample(from, pass, to, parallel_for);
      if (contains(dtypes::integers, result_))
        round_sums(static_cast<double*>(to), pass.outer * pass.axis->output * pass.inner, is_last);
      from = to;
    }
  }

  void round_to_float32(std::int32_t* values) const {
    constexpr float largest = 0x1.fffffep30F;  // that fits int32
    for (std::int32_t* value = values; value != values + count_; ++value)
      *value = static_cast<std::int32_t>(std::fmin(static_cast<float>(*value), largest));
  }

  /// Takes off the rounding errors that would decide a tie.
  static double snapped(double sum) { return std::nearbyint(sum * 0x1p32) * 0x1p-32; }

  /// What is left of a fraction, the cast to the result's type truncates.
  void round_sums(double* sums, std::int64_t count, bool is_last) const {
    if (integers_ >= ResizedIntegers::weights_of_16_bits) {
      for (double* sum = sums; sum != sums + count; ++sum) {
        const std::int64_t byte = index_within(*sum + 0.5, 0, 255);
        *sum = static_cast<double>(result_ == DType::int8 && byte > 127 ? byte - 256 : byte);
      }
    } else if (integers_ == ResizedIntegers::rounded && is_last) {
      const bool is_signed = contains(dtypes::signed_integers, result_);
      const double beyond = std::ldexp(1.0, static_cast<int>(8 * size_of(result_)) - (is_signed ? 1 : 0));

      for (double* sum = sums; sum != sums + count; ++sum)
        *sum = std::fmin(std::fmax(std::nearbyint(snapped(*sum)), is_signed ? -beyond : 0), beyond - 1);
    }
  }

  Vector<AxisTaps> axes_;

  Vector<Pass> passes_;
  Method method_ = Method::picks;
  ResizedIntegers integers_ = {};
  DType result_ = DType::none;
  DType reads_ = DType::none;
  DType writes_ = DType::none;
  std::int64_t count_ = 0;
  bool has_input_ = false;
  bool rounds_int32_ = false;
  char fill_[8] = {};
};

/// `read` turns a framework's inputs and attributes into a checked request.
template <Result<ResizeCall> (*read)(const Meaning&, Span<TensorType>)>
struct ResizeFamily {
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::wide_floats | dtypes::int32; }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    const auto call = read(meaning, inputs);
    if (!call) return call.status();
    return resize_inference(meaning, *call);
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return ResizeRun::prepare(meaning, inputs, *read(meaning, inputs), loops);
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

// A request to resize, in no framework's spelling, and what can be inferred from it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/resize/options.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Its lengths may be unknown_dim. `input` includes the padding.
struct ResizedAxis : ResizeAxis {
  /// Is known to have a scale other than 1.
  bool is_scaled() const {
    const bool is_known = scale > 0 || (input > 0 && output != unknown_dim);
    return is_resized && is_known && resize_scale<float>(*this) != 1;
  }

  bool is_resized = false;
  bool is_innermost = false;  ///< of the spatial axes
  std::int64_t padding_before = 0;
};

struct ResizeCall {
  /// Starts with no axis resized.
  ResizeCall(DType dtype, const Shape& shape) : context{dtype, dtype}, input(shape) {
    for (const std::int64_t dim : shape) axes.push_back({{dim, dim}});
  }

  ResizedAxis& axis(int number) { return axes[static_cast<std::size_t>(number)]; }

  /// `length` may be unknown_dim.
  void resize_to(int number, std::int64_t length) {
    ResizedAxis& resized = axis(number);
    resize_by(number, 0, length);
    if (length > 0) note_shrinking(static_cast<double>(resized.input) / static_cast<double>(length));
  }

  void resize_by(int number, double scale, std::int64_t length_if_input_is_known) {
    ResizedAxis& resized = axis(number);
    resized.is_resized = true;
    resized.scale = scale;
    resized.output = scale > 0 && resized.input == unknown_dim ? unknown_dim : length_if_input_is_known;
    if (scale > 0) note_shrinking(1 / scale);
    ++named_axes;
  }

  void note_shrinking(double factor) {
    shrinking = std::fmax(shrinking, std::ceil(std::fmin(factor, 0x1p40)));
  }

  Shape output() const {
    Shape shape = input.has_rank() ? Shape() : input;
    for (const ResizedAxis& each : axes) shape.push_back(each.output);
    return shape;
  }

  Context context;
  Shape input;
  Vector<ResizedAxis> axes;
  std::int64_t named_axes = 0;  ///< that the call gives a size or a scale
  double shrinking = 1;         ///< the most inputs to an output that it asks for, rounded up
  double cubic_a = -0.75;
  double fill = 0;
  bool antialias = false;
  bool has_all_constants = true;
};

/// A wrong length is as much the fault of the shape as of the input or the attribute that gives it.
inline Status bad_resize_length(Refusal source, const Status& refusal) {
  return refusal.and_also(refused(Refusal::shape, "")).and_also(refused(source, ""));
}

inline void note_resize_rank(ResizeCall& call) {
  Situation& facts = call.context.situation;
  const int rank = call.input.rank();
  facts.note(call.input.has_rank(), rank == 3   ? ResizeFact::three_dims
                                    : rank == 4 ? ResizeFact::four_dims
                                    : rank == 5 ? ResizeFact::five_dims
                                                : ResizeFact::other_rank);

  facts.note(call.input.has_rank() && rank < 5, ResizeFact::under_five_dims);
  facts.note(rank > 5, ResizeFact::over_five_dims);
}

/// Notes the facts that the axes give, and checks the declaration's gates and types.
inline Status check_resize(const Meaning& meaning, ResizeCall& call) {
  Situation& facts = call.context.situation;
  const int rank = call.input.rank();
  const Shape output = call.output();
  note_resize_rank(call);
  facts.note(rank == 4 && output[2] >= 0 && output[3] >= 0 && output[2] <= 128 - output[3],
             ResizeFact::small_image);
  facts.note(rank == 4 && output[3] == 1, ResizeFact::one_column);
  facts.note(rank > 1 && call.input[1] > 4, ResizeFact::over_four_channels);
  facts.note(rank == 4 && call.input[1] == 3 && call.input[2] > 1 && output[2] == 1 && output[3] == 1,
             ResizeFact::rows_to_one_rgb_pixel);
  facts.note(!call.antialias, ResizeFact::not_antialiased);
  bool is_empty = false;
  for (const ResizedAxis& axis : call.axes) {
    is_empty = is_empty || axis.input == 0;
    if (!axis.is_resized) continue;
    facts.note(std::fmin(axis.start, axis.end) < 0 || std::fmax(axis.start, axis.end) > 1,
               ResizeFact::roi_overhangs);
    facts.note(axis.input == 0, ResizeFact::empty_axis);
    facts.note(axis.output == 0, ResizeFact::emptied_axis);
    if (axis.input <= 0 || axis.output < 0) continue;
    facts.note(axis.input != axis.output, ResizeFact::shape_changes);
    facts.note(resize_scale<float>(axis) < 1, ResizeFact::shrinks);
  }
  facts.note(is_empty, Situation::empty_operand);
  facts.note(is_empty && element_count(output).value_or(0) > 0, ResizeFact::output_from_nothing);
  const DType dtype = call.context.input;
  const Status gates = meaning.check_gates(call.context);
  const Status type = check_type(dtype, meaning.types(vocabulary::accepts, call.context), "the input");
  return gates.answer() == Answer::refused ? gates.and_also(type) : type.and_also(gates);
}

inline Inference resize_inference(const Meaning& meaning, const ResizeCall& call) {
  const Context& context = call.context;
  Inference inference = {{{context.output, call.output()}}};
  const auto filter = meaning.option<ResizeFilter>(context);
  if (filter == ResizeFilter::nearest) return inference;

  const auto window = meaning.option<ResizeWindow>(context);
  const bool stretches =
      window == ResizeWindow::pillow || (call.antialias && window >= ResizeWindow::stretched);
  const double taps = filter == ResizeFilter::linear ? 2 : 4;
  double flops = 0;
  double elements = static_cast<double>(element_count(call.input).value_or(0));
  for (int number = call.input.rank() - 1; number >= 0 && elements > 0; --number) {
    const ResizedAxis& axis = call.axes[static_cast<std::size_t>(number)];
    const double step = static_cast<double>(axis.input) / std::fmax(static_cast<double>(axis.output), 1);
    elements = elements / static_cast<double>(call.input[number]) * static_cast<double>(axis.output);
    if (axis.output != axis.input) flops += elements * 2 * taps * (stretches ? std::ceil(step) : 1);
  }
  const bool is_known = call.input.is_static() && inference.outputs[0].shape.is_static();
  inference.other_flops = is_known && flops < 0x1p62 ? static_cast<std::int64_t>(flops) : unknown_dim;
  if (!contains(dtypes::floats, context.output)) return inference;

  // The weights' magnitudes sum to little more than 1. The gain covers that, and their own rounding.
  const double gain = filter == ResizeFilter::linear ? 2 : 8 * std::fmax(std::abs(call.cubic_a), 1);
  const double terms =
      taps * std::fmax(static_cast<double>(call.named_axes), 1) * (stretches ? call.shrinking : 1);
  const bool has_terms = call.has_all_constants && (is_known || !stretches);
  inference.summation = Summation{has_terms ? static_cast<std::int64_t>(terms) : unknown_dim,
                                  meaning.type(working_type_setting, context).value_or(context.output), 0,
                                  Summation::no_input, gain / terms};
  return inference;
}

}  // namespace detail
OPSEM_END_NAMESPACE

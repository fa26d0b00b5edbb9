// Resizing as OpenVINO spells it: the input is padded with zeros, and the axes are an input too.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opsem/op/constants.hpp"
#include "opsem/op/families/resize/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class ResizeTarget : std::uint8_t { sizes, scales, scales_for_lengths };

constexpr Setting setting_of(ResizeTarget target) {
  return listed_option("second input", target,
                       {"sizes", "scales; a length is input * (scale + 1e-6) in float32, rounded down",
                        "scales, which set the lengths alone"});
}

}  // namespace detail::choices

namespace detail {

/// A list that is too short ends in zeros, and what is too much is ignored.
inline Status read_resize_pads(const Meaning& meaning, std::string_view name, bool is_before,
                               ResizeCall& call) {
  const Span<std::int64_t> pads = meaning.attribute(name)->integers();
  for (std::size_t place = 0; place < pads.size(); ++place) {
    if (pads[place] < 0) return refused(Refusal::attribute, name, " cannot be negative");
    if (place >= call.axes.size()) continue;
    call.context.situation.note(pads[place] > 0, ResizeFact::padded);
    ResizedAxis& axis = call.axes[place];
    if (axis.input == unknown_dim) continue;
    if (pads[place] > INT64_MAX - axis.input)
      return refused(Refusal::shape, name, " makes an axis too large to address");
    if (is_before) axis.padding_before = pads[place];
    axis.output = axis.input += pads[place];
  }
  return {};
}

/// A kernel for spatial axes serves others too, where transposing can move just two out of the way.
inline void note_resize_axes(const Meaning& meaning, Span<std::int64_t> axes, ResizeCall& call) {
  const int rank = call.input.rank();
  const auto count = static_cast<int>(axes.size());
  bool ascends = true;
  for (std::size_t place = 1; place < axes.size(); ++place)
    ascends = ascends && axes[place - 1] < axes[place];
  const bool spares_two = count > 0 && count == rank - 2;
  const bool is_moved = spares_two && (call.axis(0).is_resized || call.axis(1).is_resized);
  Situation& facts = call.context.situation;
  facts.note(count != 2, ResizeFact::other_than_two_axes);
  facts.note(!ascends, ResizeFact::unordered_axes);
  facts.note(is_moved, ResizeFact::moved_axes);
  facts.note(rank == 5 && count == 3 && call.axis(2).input > 0 && call.axis(2).input == call.axis(2).output,
             ResizeFact::depth_stays);
  facts.note(!ascends || rank < 2 || !(count == rank || (rank >= 4 && spares_two && !is_moved)),
             ResizeFact::partial_axes);
  const bool has_lone_rows = rank == 1 || ((rank == 2 || rank == 3) && !call.axis(0).is_scaled() &&
                                           !call.axis(rank - 2).is_scaled());
  facts.note(has_lone_rows, ResizeFact::lone_rows);
  note_resize_rank(call);
  const auto filtered = meaning.option<FilteredAxes>(call.context);
  bool has_started = false;
  for (int number = 0; number < rank; ++number) {
    ResizedAxis& axis = call.axis(number);
    has_started = has_started || axis.is_scaled();
    facts.note(axis.is_scaled() && !is_moved && rank >= 4 && number < 2,
               ResizeFact::batch_or_channels_change);
    facts.note(axis.is_scaled() && !is_moved && number < rank - 2, ResizeFact::outer_axis_changes);
    if (filtered == FilteredAxes::from_first_scaled)
      axis.is_resized = has_started && (axis.is_resized || !is_moved);
    const bool is_kept_depth = rank == 5 && number == 2 && axis.input == axis.output;
    if (filtered == FilteredAxes::spatial && ((rank >= 4 && number < 2) || is_kept_depth))
      axis.is_resized = false;
    if (filtered == FilteredAxes::last_two && !is_moved)
      axis.is_resized = number >= rank - (has_lone_rows ? 1 : 2);
  }
}

inline Status read_resize_targets(const Meaning& meaning, Span<TensorType> inputs, ResizeCall& call) {
  const auto target = meaning.option<ResizeTarget>({});
  auto axes = constant_values<std::int64_t>(inputs[2]);
  const auto values = constant_values<double>(inputs[1]);
  call.has_all_constants = axes && values;
  if (!axes) {
    for (ResizedAxis& axis : call.axes) axis.output = unknown_dim;
    return {};
  }
  for (int axis = 0; inputs[2].omitted() && axis < call.input.rank(); ++axis) axes->push_back(axis);
  if (const auto count = element_count(inputs[1].shape);
      count && static_cast<std::size_t>(*count) < axes->size())
    return refused(Refusal::shape, "there are ", *count, " sizes or scales for ", axes->size(), " axes");
  for (std::size_t place = 0; place < axes->size(); ++place) {
    const std::int64_t given = (*axes)[place];
    if (given < 0 || given >= call.input.rank())
      return refused(Refusal::value, "axis ", given, " is out of range for the shape ", call.input)
          .and_also(refused(Refusal::attribute, ""));
    const int number = static_cast<int>(given);
    if (call.axis(number).is_resized) return unsupported("opsem takes no axis twice");
    const double value = values ? (*values)[place] : 0;
    if (!(value >= 0))
      return unsupported("a size or a scale of ", value, " leaves the output's shape dynamic");
    if (!values || target == ResizeTarget::sizes || value == 0) {
      call.resize_to(number, values ? index_within(value, 0, INT64_MAX) : unknown_dim);
    } else {
      call.resize_by(number, value,
                     scaled_length(call.axis(number).input, static_cast<float>(value) + 1e-6F));
      if (target == ResizeTarget::scales_for_lengths) call.axis(number).scale = 0;
    }
  }
  note_resize_axes(meaning, *axes, call);
  return {};
}

inline Result<ResizeCall> read_padded_resize(const Meaning& meaning, Span<TensorType> inputs) {
  constexpr DTypeSet wide_integers = dtypes::int32 | dtypes::int64 | dtypes::uint32 | dtypes::uint64;
  ResizeCall call(inputs[0].dtype, inputs[0].shape);
  call.cubic_a = cast<float>(meaning.attribute("cube_coeff")->reals()[0]);
  call.antialias = meaning.integer("antialias", 0) != 0;
  call.has_all_constants = call.input.has_rank();
  const auto target = meaning.option<ResizeTarget>({});
  Status status = target == ResizeTarget::sizes
                      ? check_type(inputs[1].dtype, wide_integers, "the sizes")
                      : check_type(inputs[1].dtype, dtypes::floats - dtypes::float64, "the scales");
  if (status && !inputs[2].omitted()) status = check_type(inputs[2].dtype, wide_integers, "the axes");
  for (const TensorType& list : {inputs[1], inputs[2]}) {
    if (status && !list.omitted() && list.shape.has_rank() && list.shape.rank() != 1)
      status = refused(Refusal::shape, "sizes, scales and axes must be 1-d, not ", list.shape);
  }
  if (status) status = read_resize_pads(meaning, "pads_begin", true, call);
  if (status) status = read_resize_pads(meaning, "pads_end", false, call);
  if (status && call.input.has_rank()) status = read_resize_targets(meaning, inputs, call);
  status = status.and_also(check_resize(meaning, call));
  return {std::move(call), status};
}

}  // namespace detail

namespace families {

/// A declaration gives `accepts`, a ResizeTarget and the options of options.hpp, and the attributes
/// antialias, cube_coeff, pads_begin and pads_end.
struct PaddedResize : detail::ResizeFamily<&detail::read_padded_resize> {
  static constexpr detail::Signature signature =
      detail::structural_signature("image|scales_or_sizes|axes", 2);
};

}  // namespace families
OPSEM_END_NAMESPACE

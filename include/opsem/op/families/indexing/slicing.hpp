// What the families of slices share. Each reads its own form of bounds into a Slicer, whose result is a
// strided view of the input; the walker copies that.
//
// A declaration gives `accepts`, a SliceClamp, `index_types` if the bounds are inputs, and gates by
// SliceFact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "opsem/op/families/indexing/common.hpp"
#include "opsem/rules/slice.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class SliceClamp : std::uint8_t { as_python, starting_inside, open_at_int_max, with_wrapping_count };

constexpr Setting setting_of(SliceClamp clamp) {
  return listed_option(
      "bounds", clamp,
      {"clamped as in Python", "clamped as in Python, but a walk backwards always starts on an element",
       "clamped as in Python, but a walk backwards always starts on an element, and an end of 2^31-1 or "
       "2^63-1 "
       "means no end",
       "clamped as in Python; with a step near 2^63 the count wraps, to none or to a refusal"});
}

enum class SliceFact : std::uint8_t {
  zero_dim_data,
  rank_above_six,
  rank_above_eight,
  bound_inputs,
  no_bound_inputs,
  bound_types_differ,
  bound_beyond_int64,
  no_bounds,
  repeated_axis,
  backwards,
  backwards_on_empty_axis,
  step_below_int32,
  stride_wraps,
  empty_ellipsis_in_matrix,
  ellipsis_marked_twice,
  mark_without_bounds,
  reshaped_before_unnamed_axes,
};

constexpr std::string_view text_of(SliceFact fact) {
  constexpr std::string_view texts[] = {
      "the data is 0-d",
      "the data's rank is above 6",
      "the data's rank is above 8",
      "a bound is an input",
      "the starts or the ends are not an input",
      "the bounds differ in type",
      "a uint64 bound is 2^63 or more",
      "the lists of bounds are empty",
      "an axis is repeated",
      "a step is negative",
      "a step is negative on an empty axis",
      "a step is -2^31 or less",
      "the step times the axis's row-major stride wraps to a negative int64",
      "the data is 2-d, and an ellipsis for no axis comes before one of its axes",
      "the ellipsis is also marked as a new or a shrunk axis",
      "an ellipsis, a new axis or a shrunk axis is marked past the last bound",
      "there are both new and shrunk axes, no ellipsis, and axes that no entry names"};
  return texts[static_cast<std::size_t>(fact)];
}

}  // namespace detail::choices

namespace detail {

/// Starts, stops, steps or axes, as far as they are known.
struct SliceList {
  SliceList() = default;
  explicit SliceList(const TensorType& input)
      : given(!input.omitted()), shape(input.shape), values(constant_values<std::int64_t>(input)) {}
  explicit SliceList(const AttributeValue* attribute) : given(attribute != nullptr) {
    if (!given) return;
    values.emplace(attribute->integers().begin(), attribute->integers().end());
    shape = {static_cast<std::int64_t>(values->size())};
  }

  /// Nothing if the list is not a constant.
  std::optional<std::int64_t> at(std::int64_t entry, std::int64_t if_absent = 0) const {
    if (!given) return if_absent;
    return values ? std::optional((*values)[static_cast<std::size_t>(entry)]) : std::nullopt;
  }

  bool given = false;
  Shape shape;
  std::optional<Vector<std::int64_t>> values;
};

/// Collects a call's facts, and what it selects. It starts with the whole of the data.
class Slicer {
 public:
  static constexpr std::int64_t new_axis = -1;

  Slicer(const Meaning& of, Span<TensorType> all)
      : meaning(of), inputs(all), data(all[0].shape), context{all[0].dtype, all[0].dtype} {
    select_all();
    note(data == Shape(), SliceFact::zero_dim_data);
    note(data.rank() > 6, SliceFact::rank_above_six);
    note(data.rank() > 8, SliceFact::rank_above_eight);
    for (std::size_t index = 1; index < inputs.size(); ++index) {
      if (inputs[index].omitted()) continue;
      note(true, SliceFact::bound_inputs);
      note(inputs[index].dtype != inputs[1].dtype, SliceFact::bound_types_differ);
      if (inputs[index].dtype != DType::uint64) continue;
      for (const std::int64_t wrapped : SliceList(inputs[index]).values.value_or(Vector<std::int64_t>()))
        note(wrapped < 0, SliceFact::bound_beyond_int64);
    }
  }

  /// For data of unknown rank, where the bounds tell it.
  void take_rank(int rank) {
    data = unknown_dims(rank);
    select_all();
  }

  void note(bool holds, SliceFact fact) { context.situation.note(holds, fact); }

  /// For bounds that are wrong in their values, and in their lengths.
  Refusal bad_bound() const { return bounds_are_inputs() ? Refusal::value : Refusal::attribute; }
  Refusal bad_length() const { return bounds_are_inputs() ? Refusal::shape : Refusal::attribute; }
  bool bounds_are_inputs() const { return includes(context.situation, SliceFact::bound_inputs); }

  /// Of the lists that were given; it may be unknown_dim.
  Result<std::int64_t> common_length(Span<const SliceList*> lists) {
    std::int64_t length = unknown_dim;
    for (const SliceList* list : lists) {
      if (!list->given || !list->shape.has_rank()) continue;
      if (list->shape.rank() != 1)
        return refused(bad_length(), "a list of bounds must be 1-d, not ", list->shape);
      const std::int64_t own = list->shape[0];
      if (own != unknown_dim && length != unknown_dim && own != length)
        return refused(bad_length(), "the lists of bounds differ in length: ", length, " and ", own);
      if (own != unknown_dim) length = own;
    }
    note(length == 0, SliceFact::no_bounds);
    return length;
  }

  Status clamp(int axis, std::optional<std::int64_t> start, std::optional<std::int64_t> stop,
               std::optional<std::int64_t> step) {
    if (step == 0) return refused(bad_bound(), "the step along axis ", axis, " is zero");
    note(step && *step < 0, SliceFact::backwards);
    note(step && *step < 0 && data[axis] == 0, SliceFact::backwards_on_empty_axis);
    note(step && *step <= INT32_MIN, SliceFact::step_below_int32);
    if (!start || !stop || !step || data[axis] == unknown_dim) {
      forget(axis);
      return {};
    }
    const auto range = clamped(data[axis], *start, *stop, *step);
    if (!range)
      return refused(bad_bound(), "the step ", *step, " makes the length of axis ", axis, " overflow");
    ranges[axis] = *range;
    return {};
  }

  /// For an axis whose bounds are not known. `count` is what is known of its length all the same.
  void forget(int axis, std::int64_t count = unknown_dim) {
    ranges[axis].count = data[axis] == 0 ? 0 : count;
    is_known = false;
  }

  Shape output() const {
    Shape shape = sources;
    for (int axis = 0; axis < shape.rank(); ++axis)
      shape[axis] = sources[axis] == new_axis ? 1 : ranges[sources[axis]].count;
    return shape;
  }

  const Meaning& meaning;
  Span<TensorType> inputs;
  Shape data;
  Context context;
  SliceRange ranges[max_rank];  ///< by the data's axis; a count may be unknown_dim
  Shape sources;                ///< for each axis of the output, that of the data or `new_axis`
  bool is_known = true;

 private:
  void select_all() {
    sources = data;
    for (int axis = 0; axis < data.rank(); ++axis) {
      ranges[axis] = {0, 1, data[axis]};
      sources[axis] = axis;
    }
  }

  std::optional<SliceRange> clamped(std::int64_t length, std::int64_t start, std::int64_t stop,
                                    std::int64_t step) const {
    switch (meaning.option<SliceClamp>(context)) {
      case SliceClamp::starting_inside: return slice_starting_inside(length, start, stop, step);
      case SliceClamp::open_at_int_max: return slice_open_at_int_max(length, start, stop, step);
      case SliceClamp::with_wrapping_count: return slice_with_wrapping_count(length, start, stop, step);
      case SliceClamp::as_python: break;
    }
    return slice_as_python(length, start, stop, step);
  }
};

class SliceRun : public Executable {
 public:
  SliceRun(const Slicer& slicer, const Pipeline& copy)
      : ranges_(slicer.ranges, slicer.ranges + slicer.data.rank()), sources_(slicer.sources), copy_(copy) {}

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    const View& data = inputs[0];
    const Shape& shape = outputs[0].shape;
    if (element_count(shape) == 0) return {};
    const char* first = static_cast<const char*>(data.data);
    for (int axis = 0; axis < data.shape.rank(); ++axis)
      first += range(axis).first * stride_along(data, axis);
    View part(first, data.dtype, shape);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const auto source = static_cast<int>(sources_[axis]);
      // The step of a single element may be too large to multiply.
      if (shape[axis] > 1) part.strides[axis] = data.strides[source] * range(source).step;
    }
    walk(copy_, {{part, 0}}, outputs[0], {nullptr, nullptr, options.parallel_for});
    return {};
  }

 private:
  const SliceRange& range(int axis) const { return ranges_[static_cast<std::size_t>(axis)]; }

  Vector<SliceRange> ranges_;
  Shape sources_;
  Pipeline copy_;
};

class SliceFamily : public IndexingFamily {
 public:
  static constexpr auto defaults = vocabulary::group(rules::Cast{});

 protected:
  using ReadBounds = Status (*)(Slicer&);

  static Result<Inference> infer_with(ReadBounds read_bounds, const Meaning& meaning,
                                      Span<TensorType> inputs) {
    Slicer slicer(meaning, inputs);
    const Status status = analyse(read_bounds, slicer);
    return {Inference{{{inputs[0].dtype, slicer.output()}}}, status};
  }

  static Result<SharedExecutable> prepare_with(ReadBounds read_bounds, const Meaning& meaning,
                                               Span<TensorType> inputs, LoopSource loops) {
    Slicer slicer(meaning, inputs);
    if (const Status status = analyse(read_bounds, slicer); !status) return status;
    if (!slicer.is_known) return invalid("a plan needs the bounds as constants");
    Assembler assembler(meaning, loops);
    return assembler.finish(std::make_shared<SliceRun>(slicer, copy_of(assembler, inputs[0].dtype)),
                            slicer.context);
  }

  static Status check_bound_types(const Slicer& slicer, std::size_t count) {
    Status status;
    for (std::size_t index = 1; index <= count && status; ++index)
      status =
          check_index_type(slicer.inputs[index], slicer.meaning.types(vocabulary::index_types), "the bounds");
    return status;
  }

 private:
  static Status analyse(ReadBounds read_bounds, Slicer& slicer) {
    const Status types =
        check_type(slicer.context.input, slicer.meaning.types(vocabulary::accepts), "the data");
    const Status bounds = read_bounds(slicer);
    return types.and_also(slicer.meaning.check_gates(slicer.context)).and_also(bounds);
  }
};

/// `Form` has `read_bounds`.
template <class Form>
struct SliceFamilyOf : SliceFamily {
  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    return infer_with(&Form::read_bounds, meaning, inputs);
  }
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_with(&Form::read_bounds, meaning, inputs, loops);
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

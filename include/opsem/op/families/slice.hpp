// Slices that keep the rank: by lists of axes and bounds, along one axis, or by a start and a size.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/op/families/indexing/slicing.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class SliceAxes : std::uint8_t { from_either_end, non_negative, clamped };

constexpr Setting setting_of(SliceAxes axes) {
  return listed_option("sliced axes", axes,
                       {"a negative one counts from the end", "a negative one is refused",
                        "a negative one counts from the end, and one out of range is the nearest"});
}

}  // namespace detail::choices

namespace detail {

inline Result<int> resolve_sliced_axis(const Slicer& slicer, std::int64_t axis) {
  const auto rule = slicer.meaning.option<SliceAxes>(slicer.context);
  if (rule == SliceAxes::clamped && slicer.data.rank() > 0) axis = clamp_index(slicer.data.rank(), axis);
  if (rule == SliceAxes::non_negative && axis < 0)
    return refused(slicer.bad_bound(), "axis ", axis, " is negative");
  auto resolved = resolve_axis(axis, slicer.data);
  return resolved || !slicer.bounds_are_inputs() ? resolved : refuse_axis_value(resolved.status());
}

/// Without axes, the bounds are those of the first axes; without steps, each is 1.
inline Status slice_by_lists(Slicer& slicer, const SliceList& starts, const SliceList& stops,
                             const SliceList& steps, const SliceList& axes) {
  const auto count = slicer.common_length({&starts, &stops, &steps, &axes});
  if (!count) return count.status();
  for (const std::int64_t step : steps.values.value_or(Vector<std::int64_t>())) {
    if (step == 0) return refused(slicer.bad_bound(), "a step is zero");
  }
  if (!slicer.data.has_rank()) return {};
  const int rank = slicer.data.rank();
  const Status too_many = *count > rank ? refused(slicer.bad_length(), "there are bounds for ", *count,
                                                  " axes, and the data is ", slicer.data)
                                        : Status();
  if (*count == unknown_dim || (axes.given && !axes.values)) {
    for (int axis = 0; axis < rank; ++axis) slicer.forget(axis);
    return too_many;
  }
  bool is_sliced[max_rank] = {};
  for (std::int64_t entry = 0; entry < *count; ++entry) {
    const auto axis = resolve_sliced_axis(slicer, axes.at(entry, entry).value_or(0));
    if (!axis) return too_many.and_also(axis.status());
    slicer.note(is_sliced[*axis], SliceFact::repeated_axis);
    if (is_sliced[*axis])
      return too_many.and_also(refused(slicer.bad_bound(), "axis ", *axis, " is listed twice"));
    is_sliced[*axis] = true;
    const Status status = slicer.clamp(*axis, starts.at(entry), stops.at(entry), steps.at(entry, 1));
    if (!status) return status;
  }
  return {};
}

inline Status slice_by_attributes(Slicer& slicer) {
  const auto list = [&](std::string_view name) { return SliceList(slicer.meaning.attribute(name)); };
  return slice_by_lists(slicer, list("starts"), list("ends"), list("strides"), list("axes"));
}

/// The bounds may be taken to be at fault, or the shape.
inline Status refuse_slice_range(const Slicer& slicer, int axis, std::int64_t start, std::int64_t count) {
  return refused(slicer.bad_bound(), count, " elements from ", start, " do not fit axis ", axis, " of ",
                 slicer.data)
      .and_also(refused(Refusal::shape, ""));
}

}  // namespace detail

namespace families {

/// Reads the attributes `starts`, `ends`, `axes` and `strides`.
struct SliceByAttributes : detail::SliceFamilyOf<SliceByAttributes> {
  static constexpr detail::Signature signature = detail::structural_signature("x", 1);

  static Status read_bounds(detail::Slicer& slicer) { return detail::slice_by_attributes(slicer); }
};

/// Where no bound is an input, it reads the attributes of SliceByAttributes.
struct SliceByAxesAndSteps : detail::SliceFamilyOf<SliceByAxesAndSteps> {
  static constexpr detail::Signature signature =
      detail::structural_signature("data|starts|ends|axes|steps", 1);

  static Status read_bounds(detail::Slicer& slicer) {
    using detail::SliceList;
    const Span<TensorType> inputs = slicer.inputs;
    slicer.note(inputs[1].omitted() || inputs[2].omitted(), SliceFact::no_bound_inputs);
    if (!slicer.bounds_are_inputs()) return detail::slice_by_attributes(slicer);
    if (const Status status = check_bound_types(slicer, 4); !status) return status;
    return slice_by_lists(slicer, SliceList(inputs[1]), SliceList(inputs[2]), SliceList(inputs[4]),
                          SliceList(inputs[3]));
  }
};

struct SliceByStepsAndAxes : detail::SliceFamilyOf<SliceByStepsAndAxes> {
  static constexpr detail::Signature signature = detail::structural_signature("data|start|stop|step|axes", 4);

  static Status read_bounds(detail::Slicer& slicer) {
    using detail::SliceList;
    const Span<TensorType> inputs = slicer.inputs;
    if (const Status status = check_bound_types(slicer, 4); !status) return status;
    return slice_by_lists(slicer, SliceList(inputs[1]), SliceList(inputs[2]), SliceList(inputs[3]),
                          SliceList(inputs[4]));
  }
};

/// Reads the attributes `dim`, `start`, `end` and `step`.
struct SliceAlongDim : detail::SliceFamilyOf<SliceAlongDim> {
  static constexpr detail::Signature signature = detail::structural_signature("x", 1);

  static Status read_bounds(detail::Slicer& slicer) {
    const detail::Meaning& meaning = slicer.meaning;
    const std::int64_t step = meaning.integer("step", 1);
    slicer.note(step < 0, SliceFact::backwards);
    if (!slicer.data.has_rank())
      return step == 0 ? refused(Refusal::attribute, "the step is zero") : Status();
    const auto axis = detail::resolve_axis(meaning.integer("dim", 0), slicer.data);
    if (!axis) return axis.status();
    slicer.note(step > 0 && stride_wraps(slicer.data, *axis, step), SliceFact::stride_wraps);
    return slicer.clamp(*axis, meaning.integer("start", 0), meaning.integer("end", INT64_MAX), step);
  }

 private:
  static bool stride_wraps(const Shape& shape, int axis, std::int64_t step) {
    auto stride = static_cast<std::uint64_t>(step);
    for (int inner = axis + 1; inner < shape.rank(); ++inner) {
      if (shape[inner] == unknown_dim) return false;
      if (shape[inner] > 0) stride *= static_cast<std::uint64_t>(shape[inner]);
    }
    return stride > INT64_MAX;
  }
};

/// Reads the attributes `dim`, `start` and `length`. A negative start counts from the end; nothing is
/// clamped.
struct SliceByLength : detail::SliceFamilyOf<SliceByLength> {
  static constexpr detail::Signature signature = detail::structural_signature("x", 1);

  static Status read_bounds(detail::Slicer& slicer) {
    const std::int64_t start = slicer.meaning.integer("start", 0);
    const std::int64_t count = slicer.meaning.integer("length", 0);
    if (count < 0) return refused(Refusal::attribute, "the length ", count, " is negative");
    if (!slicer.data.has_rank()) return {};
    const auto axis = detail::resolve_axis(slicer.meaning.integer("dim", 0), slicer.data);
    if (!axis) return axis.status();
    const std::int64_t length = slicer.data[*axis];
    if (length == unknown_dim) {
      slicer.forget(*axis, count);
      return {};
    }
    const auto range = slice_unclamped(length, start < 0 ? start + length : start, count);
    if (!range) return refuse_slice_range(slicer, *axis, start, count);
    slicer.ranges[*axis] = *range;
    return {};
  }
};

/// A begin and a size for every axis. A size of -1 reaches the end; nothing is clamped.
struct SliceBySizes : detail::SliceFamilyOf<SliceBySizes> {
  static constexpr detail::Signature signature = detail::structural_signature("input|begin|size", 3);

  static Status read_bounds(detail::Slicer& slicer) {
    if (const Status status = check_bound_types(slicer, 2); !status) return status;
    const detail::SliceList begins(slicer.inputs[1]);
    const detail::SliceList sizes(slicer.inputs[2]);
    const auto count = slicer.common_length({&begins, &sizes});
    if (!count) return count.status();
    if (!slicer.data.has_rank()) {
      if (*count == unknown_dim || *count > max_rank) return {};
      slicer.take_rank(static_cast<int>(*count));
    }
    if (*count != unknown_dim && *count != slicer.data.rank())
      return refused(Refusal::shape, "there are bounds for ", *count, " axes, and the data is ", slicer.data);
    Status status;
    for (int axis = 0; axis < slicer.data.rank() && status; ++axis)
      status = read_axis(slicer, axis, begins.at(axis), sizes.at(axis));
    return status;
  }

 private:
  static Status read_axis(detail::Slicer& slicer, int axis, std::optional<std::int64_t> begin,
                          std::optional<std::int64_t> size) {
    constexpr std::int64_t the_rest = -1;
    const bool has_length = slicer.data[axis] != unknown_dim;
    // What is unknown is taken at its most favourable, so that a refusal holds whatever it turns out to be.
    const std::int64_t length = has_length ? slicer.data[axis] : INT64_MAX;
    const std::int64_t start = begin.value_or(0);
    const std::int64_t count = size.value_or(the_rest);
    const auto range =
        slice_unclamped(length, start, count == the_rest && start >= 0 ? length - start : count);
    if (!range) return refuse_slice_range(slicer, axis, start, count);
    slicer.ranges[axis] = *range;
    if (!has_length || !begin || !size) slicer.forget(axis, count == the_rest ? unknown_dim : count);
    return {};
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

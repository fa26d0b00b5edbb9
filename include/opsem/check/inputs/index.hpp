// Inputs of gathers and slices: positions at both ends of an axis, and just beyond.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/check/inputs/shapes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// The farthest position that the caller named, unless it only stands for an end.
inline std::int64_t farthest_named(const Draft& draft, std::string_view names) {
  std::int64_t farthest = 0;
  for (const std::int64_t position : settled_list(draft, names).value_or(Integers())) {
    if (position > -4096 && position < 4096) farthest = std::max({farthest, position, -position});
  }
  return farthest;
}

inline void make_gather(Draft& draft) {
  Random& random = draft.random;
  const Integers settled = settled_list(draft, "axis|dim").value_or(Integers());
  const int batches =
      static_cast<int>(std::clamp<std::int64_t>(draft.integer("batch_dims").value_or(0), 0, max_rank - 1));
  const Shape& pinned = draft.pinned_shape(1);
  // Some gathers take an index for each element of the result, and the others one for each slice.
  const bool by_element = random.one_in(2);
  Shape data = by_element && pinned.is_static()
                   ? pinned
                   : shape_from_rank(draft, 0, std::max(rank_for(settled), batches + 1));
  const int from_end = draft.rarely(3) ? data.rank() : 0;
  const std::int64_t named =
      settled.empty() ? random.between(batches, data.rank() - 1) - from_end : settled[0];
  if (const auto along = axis_in(data, named); along && draft.is_fixed(1))
    data[*along] = farthest_named(draft, "indices") + random.between(1, 2);
  data = draft.shape(0, data);
  put_numbered(draft, 0, data);
  if (draft.position("axis") != no_input) put_list(draft, "axis", {named}, ones(draft.rarely(5) ? 1 : 0));

  const auto axis = axis_in(data, named);
  Shape shape = by_element ? data
                           : joined(part_of(data, 0, std::min(batches, data.rank())),
                                    any_shape(draft, random.pick({0, 1, 1, 1, 2})));
  if (by_element && draft.rarely(3)) shape = with_some_ones(random, shape);
  if (by_element && axis) shape[*axis] = random.between(1, 5);
  const std::int64_t length = axis ? data[*axis] : 1;
  const std::int64_t beyond = draft.aim.caution == Caution::none && draft.rarely(6) ? 2 : 0;
  const std::int64_t low =
      draft.aim.caution < Caution::tame_operands && random.one_in(2) ? -length - beyond : 0;
  const std::int64_t high = length - 1 + beyond;
  draft.put(1, {index_dtype(draft), shape}, [&](DType dtype, std::size_t /*at*/) {
    // It is valid again once it is narrowed to 32 bits.
    if (beyond > 0 && random.one_in(4)) return whole_element(dtype, (std::int64_t{1} << 32) + length - 1);
    return whole_element(dtype,
                         random.pick({low, high, random.between(low, high), random.between(low, high)}));
  });
}

/// Where a slice begins and ends along one axis. Most are not empty.
struct Cut {
  Cut(Draft& draft, std::int64_t length, bool may_step) {
    Random& random = draft.random;
    begin = random.between(0, length - 1);
    end = random.between(begin + 1, length);
    size = draft.rarely(4) ? -1 : end - begin;
    first = begin;
    if (may_step) step = random.pick({1, 1, 2, 3, -1, -1, -2});
    if (step < 0) {
      std::swap(--begin, --end);
      if (end < 0) end = -length - 1;
    }
    for (std::int64_t* bound : {&begin, &end}) {
      if (*bound >= 0 && *bound < length && draft.rarely(3)) *bound -= length;
      if (draft.rarely(6))
        *bound = random.pick<std::int64_t>(
            {length, length + 2, -length - 1, -length - 3, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN});
    }
    // Exporters write "to the end" so, even where the step leads away from it.
    if (step < 0 && draft.rarely(6)) end = random.pick<std::int64_t>({INT32_MAX, INT64_MAX});
  }

  std::int64_t begin;
  std::int64_t end;
  std::int64_t step = 1;
  std::int64_t first;  ///< with `size`, the other way to say it
  std::int64_t size;
};

inline void make_slice(Draft& draft) {
  constexpr std::string_view begins = "starts|start|begin";
  constexpr std::string_view ends = "ends|stop|end";
  constexpr std::string_view steps = "steps|step|strides";
  Random& random = draft.random;
  auto axes = settled_list(draft, "axes|dim");
  auto count = settled_length(draft, begins);
  for (const std::string_view names : {ends, steps, std::string_view("axes|size")}) {
    if (!count) count = settled_length(draft, names);
  }
  const bool has_sizes = draft.position("size") != no_input;
  const int least =
      axes ? rank_for(*axes) : static_cast<int>(std::min<std::int64_t>(count.value_or(1), max_rank));
  Shape shape = has_sizes && count ? any_shape(draft, least) : shape_from_rank(draft, 0, least);
  if (!count) count = has_sizes ? shape.rank() : random.between(1, shape.rank());
  const bool has_axes =
      wants_list(draft, "axes", random.one_in(2) || draft.is_demanded(draft.position("steps")));
  if (!axes) axes = has_axes ? any_axes(draft, *count, shape.rank()) : Integers();
  const auto axis_of = [&](std::size_t entry) {
    return axis_in(shape, entry < axes->size() ? (*axes)[entry] : static_cast<std::int64_t>(entry));
  };
  const auto entries = static_cast<std::size_t>(std::min<std::int64_t>(*count, max_rank));
  const std::int64_t reach = std::max(farthest_named(draft, begins) + farthest_named(draft, "size|length"),
                                      farthest_named(draft, ends));
  for (std::size_t entry = 0; entry < entries && reach > 0; ++entry) {
    const auto axis = axis_of(entry);
    if (axis && shape[*axis] > 0 && !draft.rarely(3)) shape[*axis] = reach + random.between(0, 2);
  }
  shape = draft.shape(0, shape);
  put_numbered(draft, 0, shape);
  if (draft.declared("dim") != nullptr) return;  // its bounds are single attributes

  const bool has_steps = wants_list(draft, steps, draft.declared(begins) == nullptr && !random.one_in(3));
  Integers lists[3];
  for (std::size_t entry = 0; entry < entries; ++entry) {
    const auto axis = axis_of(entry);
    const Cut cut(draft, axis ? shape[*axis] : 1, has_steps);
    lists[0].push_back(has_sizes ? cut.first : cut.begin);
    lists[1].push_back(has_sizes ? cut.size : cut.end);
    lists[2].push_back(cut.step);
  }
  put_list(draft, begins, lists[0]);
  put_list(draft, has_sizes ? "size" : ends, lists[1]);
  if (has_steps) put_list(draft, steps, lists[2]);
  if (has_axes) put_list(draft, "axes", *axes);
  for (const char* mask : {"begin_mask", "end_mask", "new_axis_mask", "shrink_axis_mask", "ellipsis_mask"}) {
    if (!draft.varies(mask) || type_of(*draft.declared(mask)) != AttributeType::integers) continue;
    Integers flags;
    while (flags.size() < entries) flags.push_back(random.one_in(4) ? 1 : 0);
    put_list(draft, mask, flags);
  }
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

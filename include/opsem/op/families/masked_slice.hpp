// Python's whole subscript, `x[1, None, ..., ::2]`, as three lists and five masks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/op/families/indexing/slicing.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class SliceMasks : std::uint8_t { bits, lists };

constexpr Setting setting_of(SliceMasks masks) {
  return listed_option("masks", masks,
                       {"the bits of an int32, for at most 31 entries",
                        "lists of 0 and 1, each empty or as long as begin_mask; without strides, each is 1"});
}

enum class ShrunkAxis : std::uint8_t { needs_positive_stride, at_begin, at_masked_begin };

constexpr Setting setting_of(ShrunkAxis shrunk) {
  return listed_option(
      "shrunk axis", shrunk,
      {"the element at begin; the stride must be positive", "the element at begin, whatever the stride",
       "the element at begin, or the first under begin_mask, whatever the stride"});
}

}  // namespace detail::choices

namespace vocabulary {

/// Of a masked slice's strides, if they are not its `index_types`.
constexpr auto stride_types(DTypeSet types) { return detail::type_setting("stride types", types); }

}  // namespace vocabulary

namespace detail {

/// Bit n of each marks entry n of the lists.
struct SliceMarks {
  static constexpr std::int64_t most_entries = 63;

  static bool has(std::uint64_t mask, std::int64_t entry) { return (mask >> entry & 1) != 0; }

  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t ellipsis = 0;
  std::uint64_t new_axis = 0;
  std::uint64_t shrink = 0;
};

inline Status read_slice_mask(const Meaning& meaning, std::string_view name, std::uint64_t& mask) {
  const Span<std::int64_t> given = meaning.attribute(name)->integers();
  if (meaning.option<SliceMasks>({}) == SliceMasks::bits) {
    mask = static_cast<std::uint32_t>(given[0]);
    if (given[0] >= INT32_MIN && given[0] <= INT32_MAX) return {};
    return refused(Refusal::attribute, name, " must fit int32, and is ", given[0]);
  }
  const std::size_t length = meaning.attribute("begin_mask")->integers().size();
  if (!given.empty() && given.size() != length)
    return refused(Refusal::attribute, name, " has ", given.size(), " entries, and begin_mask has ", length);
  if (given.size() > SliceMarks::most_entries) return unsupported(name, " has more entries than opsem takes");
  for (std::size_t entry = 0; entry < given.size(); ++entry) {
    if (given[entry] != 0 && given[entry] != 1)
      return refused(Refusal::attribute, name, " holds ", given[entry], ", which is neither 0 nor 1");
    mask |= static_cast<std::uint64_t>(given[entry]) << entry;
  }
  return {};
}

inline Result<SliceMarks> read_slice_marks(const Meaning& meaning) {
  SliceMarks marks;
  Status status = read_slice_mask(meaning, "begin_mask", marks.begin);
  if (status) status = read_slice_mask(meaning, "end_mask", marks.end);
  if (status) status = read_slice_mask(meaning, "ellipsis_mask", marks.ellipsis);
  if (status) status = read_slice_mask(meaning, "new_axis_mask", marks.new_axis);
  if (status) status = read_slice_mask(meaning, "shrink_axis_mask", marks.shrink);
  if (!status) return status;
  if ((marks.ellipsis & (marks.ellipsis - 1)) != 0)
    return refused(Refusal::attribute, "ellipsis_mask marks more than one ellipsis");
  return marks;
}

}  // namespace detail

namespace families {

/// A declaration gives the five masks as attributes, a SliceMasks and a ShrunkAxis. Of the marks on one
/// entry, an ellipsis goes before a new axis, and that before a shrunk one.
class MaskedSlice : public detail::SliceFamilyOf<MaskedSlice> {
 public:
  static constexpr detail::Signature signature = detail::structural_signature("input|begin|end|strides", 3);

  static Status read_bounds(detail::Slicer& slicer) {
    const auto marks = detail::read_slice_marks(slicer.meaning);
    if (const Status status = check_types(slicer).and_also(marks.status()); !status) return status;
    const Subscript subscript = {*marks, detail::SliceList(slicer.inputs[1]),
                                 detail::SliceList(slicer.inputs[2]), detail::SliceList(slicer.inputs[3])};
    const auto count = slicer.common_length({&subscript.begins, &subscript.ends, &subscript.strides});
    if (!count) return count.status();
    if (has_bit_masks(slicer) && *count > 31)
      return refused(Refusal::shape, "the masks have room for 31 entries, and the lists have ", *count);
    if (*count > Marks::most_entries) return unsupported("the lists have more entries than opsem takes");
    if (slicer.data.has_rank() && *count != unknown_dim) return read_entries(slicer, subscript, *count);
    // Without new or shrunk axes, the rank stays whatever the lists hold.
    if ((marks->new_axis | marks->shrink) != 0) slicer.sources = Shape::unranked();
    for (int axis = 0; axis < slicer.data.rank(); ++axis) slicer.forget(axis);
    return {};
  }

 private:
  using Marks = detail::SliceMarks;

  struct Subscript {
    Marks marks;
    detail::SliceList begins;
    detail::SliceList ends;
    detail::SliceList strides;
  };

  static bool has_bit_masks(const detail::Slicer& slicer) {
    return slicer.meaning.option<SliceMasks>(slicer.context) == SliceMasks::bits;
  }

  static Status check_types(const detail::Slicer& slicer) {
    const TensorType& strides = slicer.inputs[3];
    if (strides.omitted() && has_bit_masks(slicer)) return invalid("the strides cannot be omitted");
    const DTypeSet own = slicer.meaning.types(vocabulary::stride_types);
    if (own == DTypeSet{}) return check_bound_types(slicer, 3);
    return check_bound_types(slicer, 2).and_also(detail::check_index_type(strides, own, "the strides"));
  }

  static Status read_entries(detail::Slicer& slicer, const Subscript& subscript, std::int64_t count) {
    const Marks& marks = subscript.marks;
    const int rank = slicer.data.rank();
    int unnamed = rank;
    for (std::int64_t entry = 0; entry < count; ++entry)
      unnamed -= Marks::has(marks.ellipsis | marks.new_axis, entry) ? 0 : 1;
    if (unnamed < 0)
      return refused(Refusal::shape, "there are bounds for ", rank - unnamed, " axes, and the data is ",
                     slicer.data);
    slicer.note((marks.ellipsis | marks.new_axis | marks.shrink) >> count != 0,
                SliceFact::mark_without_bounds);

    slicer.sources = {};
    int axis = 0;
    Status status;
    for (std::int64_t entry = 0; entry < count && status; ++entry) {
      if (Marks::has(marks.ellipsis, entry)) {
        slicer.note(unnamed == 0 && rank == 2 && axis < rank, SliceFact::empty_ellipsis_in_matrix);
        slicer.note(Marks::has(marks.new_axis | marks.shrink, entry), SliceFact::ellipsis_marked_twice);
        for (; unnamed > 0; --unnamed) slicer.sources.push_back(axis++);
      } else if (Marks::has(marks.new_axis, entry)) {
        slicer.sources.push_back(detail::Slicer::new_axis);
      } else if (Marks::has(marks.shrink, entry)) {
        status = shrink(slicer, axis++, subscript, entry);
      } else {
        slicer.sources.push_back(axis);
        status = clamp(slicer, axis++, subscript, entry);
      }
    }
    const bool shrinks = (marks.shrink & ~marks.new_axis) != 0;
    slicer.note(axis < rank && shrinks && marks.new_axis != 0, SliceFact::reshaped_before_unnamed_axes);
    while (axis < rank) slicer.sources.push_back(axis++);
    return status;
  }

  static Status clamp(detail::Slicer& slicer, int axis, const Subscript& subscript, std::int64_t entry) {
    const auto stride = subscript.strides.at(entry, 1);
    const bool backwards = stride.value_or(1) < 0;
    auto begin = subscript.begins.at(entry);
    auto end = subscript.ends.at(entry);
    if (Marks::has(subscript.marks.begin, entry)) begin = backwards ? INT64_MAX : 0;
    if (Marks::has(subscript.marks.end, entry)) end = backwards ? INT64_MIN : INT64_MAX;
    return slicer.clamp(axis, begin, end, stride);
  }

  static Status shrink(detail::Slicer& slicer, int axis, const Subscript& subscript, std::int64_t entry) {
    const auto rule = slicer.meaning.option<ShrunkAxis>(slicer.context);
    const std::int64_t stride = subscript.strides.at(entry, 1).value_or(1);
    if (rule == ShrunkAxis::needs_positive_stride && stride <= 0)
      return refused(Refusal::value, "the stride of the shrunk axis ", axis, " must be positive, and is ",
                     stride);
    const auto begin = subscript.begins.at(entry);
    if (!begin || !subscript.strides.at(entry) || slicer.data[axis] == unknown_dim) {
      slicer.forget(axis);
      return {};
    }
    const auto index = resolve_index(slicer.data[axis], *begin, NegativeIndex::from_the_end);
    if (!index)
      return refused(Refusal::value, "index ", *begin, " is out of range for axis ", axis, " of ",
                     slicer.data);
    const bool takes_first = rule == ShrunkAxis::at_masked_begin && Marks::has(subscript.marks.begin, entry);
    slicer.ranges[axis] = {takes_first ? 0 : *index, 1, 1};
    return {};
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

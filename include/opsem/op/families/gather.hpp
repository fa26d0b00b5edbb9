// Gathers: of whole slices along an axis, with or without batch dims, and of single elements.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/op/families/indexing/gathering.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

/// The indices that a gather of slices takes.
enum class IndexShape : std::uint8_t { any, list, list_or_column, scalar_list_or_column };

constexpr Setting setting_of(IndexShape shape) {
  return listed_option(
      "shape of the indices", shape,
      {"any; it takes the axis's place", "1-d, or 0-d as a list of one", "1-d, or a column as a list",
       "0-d, which drops the axis; 1-d; or a column as a list"});
}

/// How the indices of a gather of elements must fit the data, off the axis.
enum class IndexFit : std::uint8_t { within, equal, broadcast, within_unless_empty };

constexpr Setting setting_of(IndexFit fit) {
  return listed_option(
      "dims of the indices, off the axis", fit,
      {"no larger than the data's", "the data's", "the data's, where a 1 on either side stretches",
       "no larger than the data's; 0-d counts as 1-d, and empty indices may have any shape"});
}

}  // namespace detail::choices

namespace vocabulary {

/// Of a gather's axis, where that is an input.
constexpr auto gather_axis_types(DTypeSet types) { return detail::type_setting("axis types", types); }

}  // namespace vocabulary

namespace detail {

/// The one dim that both stand for, or nothing if they differ.
constexpr std::optional<std::int64_t> same_gather_dim(std::int64_t a, std::int64_t b) {
  if (a == unknown_dim) return b;
  return b == unknown_dim || a == b ? std::optional(a) : std::nullopt;
}

/// The data's axes, with those of `indices` after its `batch` dims in the place of the one selected along.
inline Status lay_out_gathered_slices(GatherCall& call, const Shape& indices, int batch) {
  constexpr int still = GatherLayout::no_axis;
  for (int axis = 0; axis < call.data.rank(); ++axis) {
    if (axis < batch) {
      const auto dim = same_gather_dim(call.data[axis], indices[axis]);
      if (!dim)
        return refused(Refusal::shape, "the data ", call.data, " and the indices ", indices,
                       " differ in batch dim ", axis);
      call.add_axis(*dim, axis, axis);
    } else if (axis == call.layout.axis) {
      for (int own = batch; own < indices.rank(); ++own) call.add_axis(indices[own], still, own);
    } else {
      call.add_axis(call.data[axis], axis, still);
    }
  }
  return {};
}

}  // namespace detail

namespace families {

/// Its axis is the attribute `axis` or `dim`. A declaration also gives an IndexShape.
struct GatherSlices : detail::GatherFamilyOf<GatherSlices> {
  static constexpr detail::Signature signature = detail::structural_signature("data|indices", 2);

  static Status lay_out(detail::GatherCall& call) {
    const auto indices = as_taken(call.indices, call.meaning.option<IndexShape>(call.context));
    const Status status =
        indices.status().and_also(call.data.has_rank() ? call.select_along_attribute() : Status());
    if (!status) return status;
    if (!call.data.has_rank() || !indices->has_rank()) {
      call.output = Shape::unranked();
      return {};
    }
    if (call.data.rank() == 0 && element_count(*indices).value_or(1) != 1)
      return refused(Refusal::shape, "0-d data takes one index, and the indices are ", call.indices);
    return lay_out_gathered_slices(call, *indices, 0);
  }

 private:
  static Result<Shape> as_taken(const Shape& indices, IndexShape rule) {
    const bool drops_axis = rule == IndexShape::scalar_list_or_column;
    if (rule == IndexShape::any || indices.rank() == 1 || (drops_axis && indices == Shape())) return indices;
    if (!indices.has_rank()) return drops_axis ? indices : Shape{unknown_dim};
    if (rule == IndexShape::list && indices.rank() == 0) return Shape{1};
    if (rule != IndexShape::list && indices.rank() == 2) {
      if (indices[1] == 1) return Shape{indices[0]};
      if (indices[1] == unknown_dim) return Shape{drops_axis ? unknown_dim : indices[0]};
      if (indices[1] == 0 && drops_axis) return Shape{0};
    }
    return refused(Refusal::shape, "the indices cannot be ", indices, "; accepted: ", setting_of(rule).text);
  }
};

/// Its axis is an input, of the `gather_axis_types`. The data and the indices share their first `batch_dims`
/// dims.
struct GatherBatchedSlices : detail::GatherFamilyOf<GatherBatchedSlices> {
  static constexpr detail::Signature signature = detail::structural_signature("data|indices|axis", 3);

  static Status lay_out(detail::GatherCall& call) {
    const TensorType& axis = call.inputs[2];
    call.note(axis.shape.rank() > 0, GatherFact::axis_is_a_list);
    Status status =
        detail::check_index_type(axis, call.meaning.types(vocabulary::gather_axis_types), "the axis");
    if (!status) return status;
    if (axis.shape.rank() > 1 || element_count(axis.shape).value_or(1) != 1)
      return refused(Refusal::shape, "the axis must be one number, and is ", axis.shape);
    const auto batch = batch_dims(call);
    if (!batch) return batch.status();

    call.is_known = axis.constant && call.data.has_rank();
    if (call.is_known) {
      status = call.select_along(detail::cyclic_element<std::int64_t>(axis.constant.value_or(View()), 0));
      if (!status) return detail::refuse_axis_value(status);
    } else {
      call.layout.axis = call.data.rank() - 1;
    }
    if (!call.data.has_rank() || !call.indices.has_rank()) {
      call.output = Shape::unranked();
      return {};
    }
    if (*batch > 0 && *batch > call.layout.axis)
      return refused(Refusal::attribute, "batch_dims ", *batch, " is above the axis ", call.layout.axis)
          .and_also(refused(Refusal::value, ""));
    status = lay_out_gathered_slices(call, call.indices, *batch);
    // Where only the last axis comes after the batch dims, it is the one.
    const bool has_one_layout = call.is_known || *batch == call.layout.axis;
    for (int each = *batch; !has_one_layout && each < call.output.rank(); ++each)
      call.output[each] = unknown_dim;
    return status;
  }

 private:
  static Result<int> batch_dims(detail::GatherCall& call) {
    const std::int64_t given = call.meaning.integer("batch_dims", 0);
    const int rank = call.indices.rank();
    if (!call.indices.has_rank()) return 0;
    call.note(given < -rank, GatherFact::batch_dims_below_range);
    if (given < -rank || given > rank)
      return refused(Refusal::attribute, "batch_dims ", given, " is out of range for the indices ",
                     call.indices);
    return static_cast<int>(given < 0 ? given + rank : given);
  }
};

/// An index for each element of the output. Its axis is the attribute `axis` or `dim`. A declaration also
/// gives an IndexFit.
struct GatherSingleElements : detail::GatherFamilyOf<GatherSingleElements> {
  static constexpr detail::Signature signature = detail::structural_signature("data|indices", 2);

  static Status lay_out(detail::GatherCall& call) {
    const auto fit = call.meaning.option<IndexFit>(call.context);
    const bool is_lenient = fit == IndexFit::within_unless_empty;
    if (!is_lenient && !call.data.has_rank() && call.indices.has_rank())
      call.data = detail::unknown_dims(call.indices.rank());
    if (!is_lenient && !call.indices.has_rank() && call.data.has_rank())
      call.indices = detail::unknown_dims(call.data.rank());
    const Status status = call.data.has_rank() ? call.select_along_attribute() : Status();
    if (!status) return status;
    if (!call.data.has_rank() || (is_lenient && element_count(call.indices).value_or(0) == 0)) {
      call.output = call.indices;
      return {};
    }
    const auto counted_rank = [&](const Shape& shape) {
      return is_lenient && shape.rank() == 0 ? 1 : shape.rank();
    };
    if (counted_rank(call.data) != counted_rank(call.indices))
      return refused(Refusal::shape, "the data ", call.data, " and the indices ", call.indices,
                     " differ in rank");
    for (int axis = 0; axis < call.indices.rank(); ++axis) {
      const bool is_selected = axis == call.layout.axis;
      const auto dim = is_selected ? call.indices[axis] : fitted(call.data[axis], call.indices[axis], fit);
      if (!dim)
        return refused(Refusal::shape, "the indices ", call.indices, " do not fit the data ", call.data,
                       " along axis ", axis);
      call.add_axis(*dim, is_selected ? detail::GatherLayout::no_axis : axis, axis);
    }
    return {};
  }

 private:
  static std::optional<std::int64_t> fitted(std::int64_t data, std::int64_t indices, IndexFit fit) {
    if (fit == IndexFit::broadcast && (data == 1 || indices == 1)) return data == 1 ? indices : data;
    if (fit == IndexFit::broadcast || fit == IndexFit::equal) return detail::same_gather_dim(data, indices);
    return data == unknown_dim || indices <= data ? std::optional(indices) : std::nullopt;
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

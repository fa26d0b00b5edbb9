// The shapes on which a framework's maximum or minimum meets the elements of a set out of order.
#pragma once

#include <cstdint>

#include "opsem/kernels/search_sets.hpp"
#include "opsem/op/families/reduction/options.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Eigen's matrix loops. A row's vectors start at an aligned address, and the number of threads decides
/// whether the loops for three runs of axes are taken at all.
inline bool matrix_views_reorder(const MergedAxes& runs, DType dtype) {
  const Shape& dims = runs.shape;
  const int last = dims.rank() - 1;
  const bool pairs = dtype == DType::int64;  // whose order matters from two elements on
  if (last == 2 && runs.axes.has(0)) return dims[1] > 1 && dims[2] > 1;
  if (last == 2) return dims[0] > 1 && dims[2] > 1 && dims[1] >= (pairs ? 2 : 5);
  return (last == 0 || last == 1) && runs.axes.has(last) &&
         dims[last] >= (pairs                     ? 2
                        : dtype == DType::float64 ? 3
                                                  : 4);
}

/// Of a shape that is not empty.
inline bool searches_out_of_order(VectorSearch search, const Shape& shape, ReducedAxes axes, DType dtype) {
  if (search == VectorSearch::always) return true;
  if (search == VectorSearch::matrix_views)
    return matrix_views_reorder(merged_axes(shape, axes, false), dtype);
  const MergedAxes runs = merged_axes(shape, axes, true);
  const int last = runs.shape.rank() - 1;
  if (last < 0) return false;
  const std::int64_t innermost = runs.shape[last];
  if (search == VectorSearch::long_runs) return innermost >= 128 / static_cast<std::int64_t>(size_of(dtype));
  const std::int64_t lanes = dtype == DType::float64 ? 4 : 8;
  // More than three runs are transposed into rows.
  if (last > 2 && search != VectorSearch::whole_tensor && reduced_count(shape, axes) >= lanes) return true;
  if (search == VectorSearch::rows_and_columns) return innermost >= lanes;
  return innermost >= lanes && runs.axes.has(last) && (search == VectorSearch::rows || last == 0);
}

constexpr SetRivals rivals_in(UnsteadySets sets) {
  const bool nan = sets == UnsteadySets::zeros_and_nan;
  return {nan || sets == UnsteadySets::zeros, nan, sets == UnsteadySets::bit_31};
}

}  // namespace detail
OPSEM_END_NAMESPACE

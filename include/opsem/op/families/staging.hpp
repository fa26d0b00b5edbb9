// For kernels that want row-major operands: moving axes, and the scratch memory to copy into.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/kernels/rearrange.hpp"
#include "opsem/op/buffers.hpp"
#include "opsem/op/families/assembly.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A kernel can take the view as an array of `working`, without a copy.
inline bool is_plain_array(const View& view, DType working) {
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(view.data) % size_of(working) == 0;
  return view.dtype == working && is_aligned && is_row_major(view);
}

struct AxisMove {
  int from = 0;
  int to = 0;

  constexpr Shape operator()(Shape dims) const {
    for (int axis = from; axis != to;) {
      const int next = axis < to ? axis + 1 : axis - 1;
      const std::int64_t moved = dims[axis];
      dims[axis] = dims[next];
      dims[axis = next] = moved;
    }
    return dims;
  }

  template <class Void>
  BasicView<Void> operator()(const BasicView<Void>& view) const {
    return {view.data, view.dtype, (*this)(view.shape), (*this)(view.strides)};
  }
  constexpr AxisMove back() const { return {to, from}; }
};

/// Hands out offsets into one block of memory, each on a cache line.
class Regions {
 public:
  /// Counts are taken as doubles, so that no product of dims overflows before it is found to be too large.
  template <class... Factors>
  std::int64_t add(Factors... factors) {
    const double bytes = (static_cast<double>(factors) * ...);
    too_large_ = too_large_ || bytes > 0x1p46;
    const std::int64_t offset = end_;
    if (!too_large_) end_ += round_up(static_cast<std::int64_t>(bytes), alignment);
    return offset;
  }

  Status status() const {
    return too_large_ ? unsupported("its working memory would exceed 64 TiB") : Status();
  }

  /// With room to align any pointer.
  std::size_t bytes() const { return static_cast<std::size_t>(end_ + alignment); }

  static char* aligned(void* memory) {
    const auto address = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(memory) % alignment);
    return static_cast<char*>(memory) + (alignment - address) % alignment;
  }

 private:
  static constexpr std::int64_t alignment = 64;

  std::int64_t end_ = 0;
  bool too_large_ = false;
};

/// Copies a view's elements into row-major order.
class Stager {
 public:
  Stager() = default;
  Stager(Assembler& assembler, DType from, DType to) {
    copy_.loop = assembler.loop(rules::Cast::aspect, {from, to});
  }

  Findings copy(const View& view, const MutableView& to, const WalkOptions& options = {}) const {
    return walk(copy_, {{view, 0}}, to, options);
  }

  /// The view's own data where that will do, and else `spare`.
  const void* row_major(const View& view, void* spare, const ParallelFor& parallel_for) const {
    if (is_row_major(view)) return view.data;
    copy(view, {spare, view.dtype, view.shape}, {nullptr, nullptr, parallel_for});
    return spare;
  }

  const Pipeline& pipeline() const { return copy_; }

 private:
  Pipeline copy_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

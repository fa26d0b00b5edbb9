// The loop that all reductions share. It takes several elements at a time, of one set or of neighbouring
// sets.
#pragma once

#include <atomic>
#include <cstdint>

#include "opsem/core/parallel.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A row-major array [outer, terms, inner], which has a set for each outer and inner index.
struct SetLayout {
  std::int64_t outer = 1;
  std::int64_t terms = 1;
  std::int64_t inner = 1;
};

template <class T>
struct StridedSet {
  const T& operator[](std::int64_t term) const { return first[term * stride]; }

  const T* first;
  std::int64_t count;
  std::int64_t stride;
};

/// The outputs that the framework has no stable value for. Threads may share it.
class UnsteadyOutputs {
 public:
  explicit UnsteadyOutputs(bool* mask) : mask_(mask) {}

  void mark(std::int64_t position) {
    if (mask_ != nullptr) mask_[position] = true;
    count_.fetch_add(1, std::memory_order_relaxed);
  }
  std::int64_t count() const { return count_.load(std::memory_order_relaxed); }

 private:
  bool* mask_;
  std::atomic<std::int64_t> count_ = 0;
};

/// The same on every instruction set, as it decides the order of a sum.
inline constexpr int fold_width = 16;

/// A fold has `Lanes`, its running results; `absorb(lanes, elements, width)`, which gives each lane an
/// element; `merge(lanes, into, from)`; and `finish(lanes, lane, set, position)`.
template <class T, class Fold>
void fold_sets(const T* x, const SetLayout& layout, const Fold& fold, const ParallelFor& parallel_for) {
  const std::int64_t terms = layout.terms;
  const std::int64_t inner = layout.inner;
  const auto width_of = [](std::int64_t left) {
    return left < fold_width ? static_cast<int>(left) : fold_width;
  };
  // A constant width lets the compiler vectorize.
  const auto absorb_whole = [&](const T* first, std::int64_t count, std::int64_t stride) {
    typename Fold::Lanes lanes;
    for (std::int64_t step = 0; step < count; ++step) fold.absorb(lanes, first + step * stride, fold_width);
    return lanes;
  };

  const auto fold_row = [&](std::int64_t row) {
    const T* const first = x + row * terms;
    auto lanes = absorb_whole(first, terms / fold_width, fold_width);
    fold.absorb(lanes, first + terms / fold_width * fold_width, static_cast<int>(terms % fold_width));
    for (int lane = 1; lane < width_of(terms); ++lane) fold.merge(lanes, 0, lane);
    fold.finish(lanes, 0, {first, terms, 1}, row);
  };
  const auto fold_columns = [&](std::int64_t outer, std::int64_t column) {
    const T* const first = x + outer * terms * inner + column;
    const int width = width_of(inner - column);
    const std::int64_t whole = width == fold_width ? terms : 0;
    auto lanes = absorb_whole(first, whole, inner);
    for (std::int64_t term = whole; term < terms; ++term) fold.absorb(lanes, first + term * inner, width);
    for (int lane = 0; lane < width; ++lane)
      fold.finish(lanes, lane, {first + lane, terms, inner}, outer * inner + column + lane);
  };

  const std::int64_t blocks = (inner - 1) / fold_width + 1;
  share_out(parallel_for, layout.outer * blocks, terms * width_of(inner),
            [&](std::int64_t begin, std::int64_t end) {
              for (std::int64_t item = begin; item < end; ++item) {
                if (inner == 1) {
                  fold_row(item);
                } else {
                  fold_columns(item / blocks, item % blocks * fold_width);
                }
              }
            });
}

}  // namespace detail
OPSEM_END_NAMESPACE

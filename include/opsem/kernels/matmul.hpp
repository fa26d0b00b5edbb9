// Matrix products of row-major operands. Floats are summed in double and integers in uint64, term after term,
// so neither the vector width nor the threads change a bit.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "opsem/core/lanes.hpp"
#include "opsem/core/parallel.hpp"
#include "opsem/core/unfused.hpp"
#include "opsem/rules/matmul.hpp"
#include "opsem/simd/batch.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class T>
using MatMulSum = std::conditional_t<std::is_floating_point_v<T>, double, std::uint64_t>;

/// Static, and with a result that is not empty.
struct MatMulLayout {
  MatMulShape product;
  MatMulTransposes transposed;

  std::int64_t matrices() const { return element_count(product.batches.shape).value_or(0); }

  /// Where the operands of one product begin.
  std::int64_t a_offset(std::int64_t matrix) const {
    return broadcast_source(matrix, product.batches.shape, product.batches.x) * product.rows * product.terms;
  }
  std::int64_t b_offset(std::int64_t matrix) const {
    return broadcast_source(matrix, product.batches.shape, product.batches.y) * product.terms *
           product.columns;
  }

  std::int64_t a_row_step() const { return transposed.a ? 1 : product.terms; }
  std::int64_t a_term_step() const { return transposed.a ? product.rows : 1; }
  std::int64_t b_term_step() const { return transposed.b ? 1 : product.columns; }
  std::int64_t b_column_step() const { return transposed.b ? product.terms : 1; }
};

/// A block of the result is summed on the stack, from a copy of b's columns that is contiguous and widened.
struct MatMulBlock {
  static constexpr std::int64_t rows = 64;
  static constexpr std::int64_t terms = 64;
  static constexpr std::int64_t columns = 16;

  /// How much of a block of `size` lies within `total`.
  static constexpr std::int64_t extent(std::int64_t first, std::int64_t size, std::int64_t total) {
    return total - first < size ? total - first : size;
  }
};

template <class T, class Sum = MatMulSum<T>>
void add_row_products(const T* a, std::int64_t step, std::int64_t terms, const Sum* panel, Sum* totals) {
  constexpr std::size_t width =
      simd::register_bytes > 0 && std::is_floating_point_v<T> ? simd::register_bytes / sizeof(Sum) : 1;
  constexpr std::size_t count = MatMulBlock::columns / width;
  using V = Lanes<Sum, width>;
  V sums[count];
  std::memcpy(sums, totals, sizeof sums);
  for (std::int64_t term = 0; term < terms; ++term, panel += MatMulBlock::columns) {
    const auto factor = static_cast<Sum>(a[term * step]);
#ifdef __GNUC__
#pragma GCC unroll 8  // to keep the sums in registers
#endif
    for (std::size_t index = 0; index < count; ++index) {
      V b;
      std::memcpy(&b, panel + index * width, sizeof b);
      if constexpr (std::is_same_v<T, double>) {
        sums[index] += unfused(factor * b);
      } else {
        sums[index] += factor * b;  // exact, so fusing changes nothing
      }
    }
  }
  std::memcpy(totals, sums, sizeof sums);
}

/// The pointers are to the block's first row and column.
template <class T, class Sum = MatMulSum<T>>
OPSEM_NOINLINE void multiply_block(const MatMulLayout& layout, const T* a, const T* b, std::int64_t rows,
                                   std::int64_t columns, Sum* sums) {
  constexpr std::int64_t width = MatMulBlock::columns;
  Sum totals[MatMulBlock::rows][width];
  Sum panel[MatMulBlock::terms][width];
  std::memset(totals, 0, static_cast<std::size_t>(rows) * sizeof totals[0]);
  for (std::int64_t first = 0; first < layout.product.terms; first += MatMulBlock::terms) {
    const std::int64_t terms = MatMulBlock::extent(first, MatMulBlock::terms, layout.product.terms);
    if (columns < width) std::memset(panel, 0, static_cast<std::size_t>(terms) * sizeof panel[0]);
    for (std::int64_t term = 0, step = layout.b_column_step(); term < terms; ++term) {
      const T* const from = b + (first + term) * layout.b_term_step();
      for (std::int64_t column = 0; column < columns; ++column) panel[term][column] = from[column * step];
    }
    for (std::int64_t row = 0; row < rows; ++row) {
      add_row_products(a + row * layout.a_row_step() + first * layout.a_term_step(), layout.a_term_step(),
                       terms, &panel[0][0], totals[row]);
    }
  }
  for (std::int64_t row = 0; row < rows; ++row)
    std::memcpy(sums + row * layout.product.columns, totals[row],
                static_cast<std::size_t>(columns) * sizeof(Sum));
}

/// T is float, double or uint64. There is at least one term. Each sum starts from +0.
template <class T>
void multiply_matrices(const MatMulLayout& layout, const T* a, const T* b, MatMulSum<T>* sums,
                       const ParallelFor& parallel_for) {
  const MatMulShape& product = layout.product;
  const std::int64_t down = (product.rows - 1) / MatMulBlock::rows + 1;
  const std::int64_t across = (product.columns - 1) / MatMulBlock::columns + 1;
  const std::int64_t steps = MatMulBlock::extent(0, MatMulBlock::rows, product.rows) * product.terms;
  share_out(parallel_for, layout.matrices() * down * across, steps,
            [&](std::int64_t begin, std::int64_t end) {
              for (std::int64_t block = begin; block < end; ++block) {
                const std::int64_t matrix = block / across / down;
                const std::int64_t row = block / across % down * MatMulBlock::rows;
                const std::int64_t column = block % across * MatMulBlock::columns;
                multiply_block(layout, a + layout.a_offset(matrix) + row * layout.a_row_step(),
                               b + layout.b_offset(matrix) + column * layout.b_column_step(),
                               MatMulBlock::extent(row, MatMulBlock::rows, product.rows),
                               MatMulBlock::extent(column, MatMulBlock::columns, product.columns),
                               sums + (matrix * product.rows + row) * product.columns + column);
              }
            });
}

/// A sum of products of integers, as a float32 kernel of any order would give it.
struct IntegerSumInFloat32 {
  void add(std::int64_t a, std::int64_t b) {
    const double product = double{static_cast<float>(a)} * double{static_cast<float>(b)};
    terms += product != 0 ? 1 : 0;
    (product > 0 ? positive : negative) += product;
  }

  /// No partial sum can be rounded, or a lone product is rounded once and fits int32.
  bool is_settled() const {
    return (positive <= 0x1p24 && negative >= -0x1p24) ||
           (terms == 1 && value() >= -0x1p31F && value() < 0x1p31F);
  }
  float value() const { return static_cast<float>(positive + negative); }

  double positive = 0;
  double negative = 0;
  std::int64_t terms = 0;
};

/// Sets `open` where the order of the sum matters. With `low_words`, each factor is first wrapped to int32.
inline void multiply_integers_in_float32(const MatMulLayout& layout, const std::uint64_t* a,
                                         const std::uint64_t* b, bool low_words, std::uint64_t* sums,
                                         bool* open, const ParallelFor& parallel_for) {
  const MatMulShape& product = layout.product;
  const auto read = [low_words](std::uint64_t bits) {
    return low_words ? std::int64_t{static_cast<std::int32_t>(bits)} : static_cast<std::int64_t>(bits);
  };
  const auto multiply_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const std::int64_t matrix = row / product.rows;
      const std::uint64_t* const left =
          a + layout.a_offset(matrix) + row % product.rows * layout.a_row_step();
      const std::uint64_t* const right = b + layout.b_offset(matrix);
      for (std::int64_t column = 0; column < product.columns; ++column) {
        IntegerSumInFloat32 sum;
        for (std::int64_t term = 0; term < product.terms; ++term) {
          sum.add(read(left[term * layout.a_term_step()]),
                  read(right[term * layout.b_term_step() + column * layout.b_column_step()]));
        }
        const std::int64_t at = row * product.columns + column;
        open[at] = !sum.is_settled();
        sums[at] = open[at] ? 0 : static_cast<std::uint64_t>(static_cast<std::int64_t>(sum.value()));
      }
    }
  };
  share_out(parallel_for, layout.matrices() * product.rows, product.terms * product.columns, multiply_rows);
}

/// alpha times a sum plus beta times an addend. Where either is left out, its stand-in is added instead; -0
/// changes nothing.
template <class Sum>
struct MatMulScaling {
  Sum alpha = 1;
  Sum beta = 1;
  Sum without_sum = 0;
  Sum without_addend = 0;

  static Sum times(Sum scale, Sum value) {
    if constexpr (std::is_floating_point_v<Sum>) {
      return unfused(scale * value);
    } else {
      return scale * value;
    }
  }
};

/// The sums and the addend stretch to the result. The three shapes have one rank, of at least 1.
struct MatMulJoining {
  Shape result;
  Shape sums;
  Shape addend;
};

/// `sums` and `addend` may be null, to leave them out.
template <class T, class Sum = MatMulSum<T>>
void scale_sums_and_addend(const MatMulScaling<Sum>& rule, const MatMulJoining& layout, const Sum* sums,
                           const T* addend, T* result, const ParallelFor& parallel_for) {
  const int last = layout.result.rank() - 1;
  const std::int64_t columns = layout.result[last];
  const std::int64_t rows = element_count(layout.result).value_or(0) / columns;
  share_out(parallel_for, rows, columns, [&](std::int64_t begin, std::int64_t end) {
    const std::int64_t sum_step = layout.sums[last] == 1 ? 0 : 1;
    const std::int64_t addend_step = layout.addend[last] == 1 ? 0 : 1;
    for (std::int64_t at = begin * columns; at < end * columns; at += columns) {
      const Sum* const sum =
          sums != nullptr ? sums + broadcast_source(at, layout.result, layout.sums) : nullptr;
      const T* const extra =
          addend != nullptr ? addend + broadcast_source(at, layout.result, layout.addend) : nullptr;
      for (std::int64_t column = 0; column < columns; ++column) {
        const Sum first = sum != nullptr ? rule.times(rule.alpha, sum[column * sum_step]) : rule.without_sum;
        const Sum second =
            extra != nullptr ? rule.times(rule.beta, extra[column * addend_step]) : rule.without_addend;
        result[at + column] = static_cast<T>(first + second);
      }
    }
  });
}

}  // namespace detail
OPSEM_END_NAMESPACE

// What the declarations of reductions and of softmax choose from. Each enum's first member is the default.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "opsem/kernels/softmax.hpp"
#include "opsem/op/term.hpp"
#include "opsem/rules/reduce.hpp"
#include "opsem/rules/winner.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

using detail::SoftmaxSpecials;

enum class ReductionFact : std::uint8_t {
  axes_input,
  axes_are_0d,
  axes_are_1d,
  axes_above_1d,
  axes_are_int16,
  axes_out_of_sequence,
  input_is_0d,
  rank_above_1,
  rank_above_5,
  rank_above_6,
  rank_above_7,
  rank_above_9,
  empty_input,
  empty_output,
  empty_sets,
  empty_sets_have_results,
  one_term,
  all_axes,
  last_axes,
  long_rows,
};

constexpr std::string_view text_of(ReductionFact fact) {
  constexpr std::string_view texts[] = {"the axes are an input",
                                        "the axes input is 0-d",
                                        "the axes input is 1-d",
                                        "the axes input is 2-d or more",
                                        "the axes input is int16",
                                        "a listed axis is not the one after the last",
                                        "x is 0-d",
                                        "the rank is above 1",
                                        "the rank is above 5",
                                        "the rank is above 6",
                                        "the rank is above 7",
                                        "the rank is above 9",
                                        "x is empty",
                                        "the result is empty",
                                        "a reduced dim is 0",
                                        "a reduced dim is 0, and no other is",
                                        "each set has one element",
                                        "every axis is reduced",
                                        "the reduced axes are the last ones",
                                        "each set is 8 or more adjacent elements"};
  return texts[static_cast<std::size_t>(fact)];
}

// Axes and shapes

constexpr Setting setting_of(NoAxes value) {
  return listed_option("without axes", value, {"all are reduced", "none is reduced"});
}

enum class ReductionAxisRange : std::uint8_t {
  from_either_end,
  scalar_has_one,
  negatives_ignored,
  unchecked
};

constexpr Setting setting_of(ReductionAxisRange value) {
  return listed_option("axis range", value,
                       {"-rank to rank - 1", "-rank to rank - 1, and 0 or -1 on a 0-d tensor",
                        "-rank to rank - 1, but a negative axis is ignored",
                        "an axis that is negative or too large is ignored"});
}

enum class ReductionAxisBits : std::uint8_t { all, low_32 };

constexpr Setting setting_of(ReductionAxisBits value) {
  return listed_option("an axis is read", value, {"whole", "as int32"});
}

enum class ReducedDims : std::uint8_t { dropped, kept, kept_and_scalar_gains_one };

constexpr Setting setting_of(ReducedDims value) {
  return listed_option("reduced dims", value,
                       {"dropped", "stay as 1", "stay as 1, and a 0-d tensor gains one"});
}

// Results

enum class Reducer : std::uint8_t { sum, sum_of_squares, mean, value, index };

constexpr Setting setting_of(Reducer value) {
  return listed_option("result", value,
                       {"the sum", "the sum of the squares", "the sum over the count; integers truncate",
                        "the winner", "the winner's row-major index in its set"});
}

enum class ReducedType : std::uint8_t { as_input, int64 };

constexpr Setting setting_of(ReducedType value) {
  return listed_option("result type", value, {"the input's", "int64"});
}

enum class EmptySetResult : std::uint8_t { identity, zero, unspecified };

constexpr Setting setting_of(EmptySetResult value) {
  return listed_option(
      "empty set", value,
      {"a sum is 0, a float mean NaN, an extreme the seed or else the type's far end", "0", "unspecified"});
}

// Sums

enum class PartialSums : std::uint8_t { widened, in_element_type };

constexpr Setting setting_of(PartialSums value) {
  return listed_option("partial sums", value,
                       {"at least float32, or 64-bit integers", "in the element type"});
}

enum class SumStart : std::uint8_t { zero, first_term };

constexpr Setting setting_of(SumStart value) {
  return listed_option("a sum starts at", value, {"+0", "its first term, so a sum of -0 is -0"});
}

// Maximum and minimum

constexpr Setting setting_of(Extreme value) {
  return listed_option("winner", value, {"the largest", "the smallest"});
}

/// The order in which a set over several axes is searched, which decides between +0 and -0.
enum class SetOrder : std::uint8_t { row_major, last_axis_outermost, last_run_outermost };

constexpr Setting setting_of(SetOrder value) {
  return listed_option("order of a set", value,
                       {"row-major", "column-major, unless every axis is reduced",
                        "row-major, but with one run of kept axes between two reduced ones, the "
                        "later of those changes slowest"});
}

constexpr Setting setting_of(TieWinner value) {
  return listed_option("ties", value, {"the first wins", "the last wins"});
}

constexpr Setting setting_of(NanRank value) {
  return listed_option("NaN in a set", value,
                       {"wins", "wins from the first place if there is no seed, and is else skipped",
                        "wins from the last place, and else hides the elements before it"});
}

enum class SearchSeed : std::uint8_t { none, infinite, finite };

constexpr Setting setting_of(SearchSeed value) {
  return listed_option(
      "seed", value,
      {"none", "the type's far end, infinite for floats", "the type's far end, finite for floats"});
}

enum class SearchedSubnormals : std::uint8_t { ordered, tie_with_zero, flushed };

constexpr Setting setting_of(SearchedSubnormals value) {
  return listed_option("subnormals in a set", value, {"are ordered", "tie with zero", "are flushed"});
}

/// Where a vector loop meets the elements out of order. `vector_paths.hpp` has the shapes.
enum class VectorSearch : std::uint8_t {
  always,
  matrix_views,
  long_runs,
  rows,
  rows_and_columns,
  whole_tensor
};

constexpr Setting setting_of(VectorSearch value) {
  return listed_option(
      "searched out of order", value,
      {"every set", "last axes of 4 elements (64-bit: fewer), middle axes of 5, and first with last axes",
       "where the innermost run of reduced or of kept axes has 128 bytes",
       "where the innermost axes are reduced, and have 8 elements (float64: 4)",
       "where the innermost run of reduced or of kept axes has 8 elements",
       "where every axis is reduced, and there are 8 elements (float64: 4)"});
}

enum class UnsteadySets : std::uint8_t { none, zeros, zeros_and_nan, bit_31 };

constexpr Setting setting_of(UnsteadySets value) {
  return listed_option("unspecified if searched out of order", value,
                       {"nothing", "a set that both zeros would win",
                        "a set that both zeros would win, or with NaN among numbers",
                        "a set with an element that shares the winner's high half and differs in bit 31"});
}

// Softmax

enum class SoftmaxAxes : std::uint8_t { one, flattened_from_it, by_rank };

constexpr Setting setting_of(SoftmaxAxes value) {
  return listed_option("normalizes over", value,
                       {"the axis, by default the last", "the axis and all after it",
                        "axis 0 at ranks 0, 1 and 3, and else axis 1"});
}

enum class SoftmaxFloor : std::uint8_t { none, minus_64 };

constexpr Setting setting_of(SoftmaxFloor value) {
  return listed_option("x - max", value, {"as it is", "raised to -64, so no result is 0"});
}

constexpr Setting setting_of(SoftmaxSpecials value) {
  return listed_option(
      "a set with NaN or +inf", value,
      {"is NaN", "its other elements are unspecified",
       "its other elements are unspecified beside NaN, and else 0", "is unspecified", "is 1"});
}

}  // namespace detail::choices
OPSEM_END_NAMESPACE

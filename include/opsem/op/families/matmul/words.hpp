// What a declaration can say about a matrix product. `a` and `b` are its factors, whatever the framework
// calls them, and the addend is Gemm's C, addmm's input, or a bias.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/vocabulary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class MatMulRanks : std::uint8_t { from_one, from_two, two, three };

constexpr Setting setting_of(MatMulRanks ranks) {
  return listed_option("the factors are", ranks, {"1-d or more", "2-d or more", "2-d", "3-d"});
}

enum class MatMulBatches : std::uint8_t { numpy, equal, unchecked, of_first };

constexpr Setting setting_of(MatMulBatches batches) {
  return listed_option(
      "batch dims", batches,
      {"broadcast as in NumPy", "must be equal",
       "not checked: those of the factor of higher rank; between equal ranks 0, or else the larger",
       "checked as in NumPy, but the result has the first factor's"});
}

enum class MatMulAddend : std::uint8_t { stretches, same_shape, numpy, stretches_over_rows };

constexpr Setting setting_of(MatMulAddend addend) {
  return listed_option("the addend", addend,
                       {"stretches to the product's shape", "has the product's shape",
                        "broadcasts with the product, as in NumPy",
                        "stretches to the product, taken as one matrix of all its rows"});
}

enum class MatMulRounding : std::uint8_t { once, before_addend, at_each_step };

constexpr Setting setting_of(MatMulRounding rounding) {
  return listed_option(
      "the product is rounded", rounding,
      {"with the addend", "before the addend is added", "at each step, which only the bound allows for"});
}

enum class MatMulScales : std::uint8_t { float32, working_type, own_type };

constexpr Setting setting_of(MatMulScales scales) {
  return listed_option("alpha and beta", scales,
                       {"rounded to float32",
                        "cast to the operands' type, or to float32 for a half; refused if they overflow it",
                        "cast to the operands' type; a beta of a higher kind is refused, unless it is 0"});
}

/// It shows only in NaN, the infinities and the sign of a zero.
enum class MatMulZeroScale : std::uint8_t { drops_addend, multiplies, as_in_blas };

constexpr Setting setting_of(MatMulZeroScale zero) {
  return listed_option("a scale of 0", zero,
                       {"as beta, leaves the addend out", "multiplies like any other; an absent addend is 0",
                        "as alpha, leaves the product out; as beta, makes the addend +0"});
}

enum class MatMulOfNoTerms : std::uint8_t { zero, scaled_addend, unscaled_addend, first_matrix_is_zero };

constexpr Setting setting_of(MatMulOfNoTerms result) {
  return listed_option("with an inner dim of 0", result,
                       {"the product is 0", "the result is beta times the addend",
                        "the result is the addend, unless beta is 0",
                        "the first product is 0, and the others are unspecified; a 1-d b makes each row of a "
                        "its own product"});
}

enum class MatMulIntegers : std::uint8_t { wrap, saturate, in_float32, as_int32_in_float32 };

constexpr Setting setting_of(MatMulIntegers integers) {
  return listed_option(
      "integer sums", integers,
      {"exact, and wrap", "exact, and saturate",
       "taken in float32; unspecified if a partial sum could pass 2^24",
       "taken in float32, of factors wrapped to int32; unspecified if a partial sum could pass 2^24"});
}

enum class MatMulFact : std::uint8_t {
  a_is_vector,
  a_is_matrix,
  b_is_vector,
  b_has_batches,
  b_adds_no_axis,
  matrix_is_transposed,
  vector_meets_no_rows,
  higher_rank_stretches,
  addend_is_zero_dim,
  addend_is_vector,

  empty_product,
  fractional_scale,
};

constexpr std::string_view text_of(MatMulFact fact) {
  constexpr std::string_view texts[] = {
      "the first factor is 1-d",
      "the first factor is 2-d",
      "the second factor is 1-d",
      "the second factor is 3-d or more",
      "the second factor is 2-d or more, and of no higher rank than the first",
      "a factor that is 2-d or more is transposed",
      "the second factor is 1-d, and the first has no rows",
      "neither factor is empty, and that of higher rank stretches along a batch dim",
      "the addend is 0-d",
      "the addend is 1-d, or has one dim that is not 1",

      "the product is empty",
      "alpha, or beta beside an addend, is not a whole number that fits int64"};
  return texts[static_cast<std::size_t>(fact)];
}

}  // namespace detail::choices

namespace vocabulary {

inline constexpr detail::Setting first_factor_transposed =
    detail::option("the first factor", true, "transposed, unless it is 1-d");
inline constexpr detail::Setting second_factor_transposed =
    detail::option("the second factor", true, "transposed, unless it is 1-d");

/// Two bool attributes.
constexpr auto factors_transposed_by(std::string_view first, std::string_view second) {
  return group(
      attribute(first, AttributeType::boolean, "false"), when(first, "true", first_factor_transposed),
      attribute(second, AttributeType::boolean, "false"), when(second, "true", second_factor_transposed));
}

/// Without this, the second factor has the first's type.
constexpr detail::Setting accepts_second_factor(DTypeSet types) {
  return detail::type_setting("the second factor's types", types);
}

constexpr auto alpha_and_beta(AttributeType type) {
  return group(attribute("alpha", type, "1"), attribute("beta", type, "1"));
}

}  // namespace vocabulary

OPSEM_END_NAMESPACE

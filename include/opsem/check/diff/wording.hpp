// Puts two answers to one question into the few words in which they differ.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "opsem/check/diff/report.hpp"
#include "opsem/graph/graph.hpp"
#include "opsem/op/explain.hpp"
#include "opsem/op/families/conv/options.hpp"
#include "opsem/op/families/pointwise.hpp"
#include "opsem/op/families/pooling/options.hpp"
#include "opsem/op/families/product/options.hpp"
#include "opsem/op/families/reduction/options.hpp"
#include "opsem/op/families/resize/options.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// What the rules whose names begin so do about one matter.
struct Stance {
  std::string_view prefix;
  std::string_view matter;
  std::string_view words;
};

inline constexpr Stance stances[] = {
    {"trunc_div", "quotient rounding", "toward zero"},
    {"floor_div", "quotient rounding", "floor"},
    {"floor_of_quotient", "quotient rounding", "floor"},
    {"true_div", "quotient rounding", "none"},
    {"trunc_mod", "the remainder's sign", "the dividend's"},
    {"floor_mod", "the remainder's sign", "the divisor's"},
    {"round_half_even", "rounding", "ties to even"},
    {"round_half_away", "rounding", "ties away from zero"},
    {"round_down", "rounding", "floor"},
    {"round_up", "rounding", "ceiling"},
    {"round_toward_zero", "rounding", "toward zero"},
    {"quantize_half_even", "rounding", "ties to even"},
    {"quantize_half_away", "rounding", "ties away from zero"},
    {"quantize_truncating", "rounding", "toward zero"},
    {"quantize_half_even", "scaling", "division by the scale"},
    {"quantize_by_reciprocal", "scaling", "multiplication by the reciprocal"}};

template <class Enum>
inline constexpr Setting first_option_of = setting_of(Enum{});

template <class... Enum>
inline constexpr const Setting* defaults_of[] = {&first_option_of<Enum>...};

/// What a family does where a declaration is silent. Null unless that is one of a few options.
inline const Setting* unstated_setting(std::string_view aspect) {
  for (const Setting* setting :
       defaults_of<Route, Operands, Subnormals, Parameters, CrossedBounds, Truth, PythonScalars, ScalarShape,
                   WindowPadding, NegativeSamePadding, WindowLayout, PoolWindows, PoolDefaultStride,
                   WindowRounding, PoolSameSpan, PoolEndPadding, PoolReduction, PoolScan, PoolSubnormals,
                   PoolStart, PoolIndices, PoolMissingIndex, AverageDivisor, AverageStep, EmptyAverage,
                   PoolSum, NoAxes, ReducedDims, Reducer, ReducedType, EmptySetResult, PartialSums, SumStart,
                   Extreme, SetOrder, TieWinner, NanRank, SearchSeed, SoftmaxAxes, SoftmaxFloor,
                   SoftmaxSpecials, ResizeFilter, CoordinateMode, NearestRounding, CoordinateArithmetic,
                   ResizeWindow, ResizeEdge, ZeroWeights, ResizeShortcut, UnchangedShape, ResizedIntegers,
                   ConvDirection, ConvWeights, ConvOverhang, ConvSameDilation, ConvPaddingTerms, ConvSumStart,
                   Accumulation, Bias>) {
    if (setting->aspect == aspect) return setting;
  }
  return nullptr;
}

inline std::string unstated_answer(std::string_view aspect) {
  if (const Setting* setting = unstated_setting(aspect)) return std::string(setting->text);
  return aspect == working_type_setting(DType::none).aspect ? "the operands' type" : "none";
}

inline std::string words_for(const Setting* setting, std::string_view aspect) {
  if (setting == nullptr) return unstated_answer(aspect);
  return setting->kind == Setting::Kind::rule ? std::string(setting->text) : describe(*setting, {}, {}).text;
}

inline Names clauses_of(const std::string& text) {
  Names clauses;
  for (std::size_t begin = 0; begin < text.size(); begin += clauses.back().size() + 2)
    clauses.push_back(text.substr(begin, text.find("; ", begin) - begin));
  return clauses;
}

/// All of `text` if `other` has every clause of it.
inline std::string own_clauses(const std::string& text, const std::string& other) {
  const Names shared = clauses_of(other);
  std::string own;
  for (const std::string& clause : clauses_of(text)) {
    if (std::find(shared.begin(), shared.end(), clause) == shared.end())
      own += concat(own.empty() ? "" : "; ", clause);
  }
  return own.empty() ? text : own;
}

inline Cause contrast(std::string_view aspect, const std::string& a, const std::string& b) {
  return {std::string(aspect), own_clauses(a, b), own_clauses(b, a)};
}

inline Cause contrast(std::string_view aspect, const Setting* a, const Setting* b) {
  const auto takes = [](const Setting* setting, const Stance& stance) {
    return setting != nullptr && setting->word.substr(0, stance.prefix.size()) == stance.prefix;
  };
  for (const Stance& x : stances) {
    for (const Stance& y : stances) {
      if (takes(a, x) && takes(b, y) && x.matter == y.matter && x.words != y.words)
        return {std::string(x.matter), std::string(x.words), std::string(y.words)};
    }
  }
  return contrast(aspect, words_for(a, aspect), words_for(b, aspect));
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

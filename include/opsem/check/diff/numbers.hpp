// Which of two numbers is the simpler, and every number of a trial as something that can be replaced.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "opsem/check/diff/cuts.hpp"
#include "opsem/check/inputs/elements.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

using hard::Element;
using hard::Elements;

/// The magnitude of a finite float as it is printed: `digits` times ten to the `exponent`.
struct Decimal {
  Decimal(DType dtype, double value) {
    char text[32];
    constexpr auto format = std::chars_format::scientific;
    const char* end =
        dtype == DType::float64
            ? std::to_chars(text, text + sizeof text, std::abs(value), format).ptr
            : std::to_chars(text, text + sizeof text, static_cast<float>(std::abs(value)), format).ptr;
    const char* letter = text;
    for (; *letter != 'e'; ++letter) {
      if (*letter == '.') continue;
      digits = digits * 10 + static_cast<std::uint64_t>(*letter - '0');
      ++length;
    }
    std::from_chars(letter + (letter[1] == '+' ? 2 : 1), end, exponent);
    exponent -= length - 1;
  }

  std::uint64_t digits = 0;
  int length = 0;
  int exponent = 0;
};

/// A size, and whether the number is negative. The lesser is the simpler: 0, 1, -1, 2, ..., 0.1, ..., inf.
using Weight = std::pair<std::uint64_t, bool>;

inline Weight weight_of(DType dtype, Element element) {
  if (!is_float(dtype)) {
    const bool negative = is_signed_integer(dtype) && static_cast<std::int64_t>(element) < 0;
    return {negative ? 0 - element : element, negative};
  }
  const double value = hard::real_of(dtype, element);
  if (std::isnan(value)) return {1001, false};
  if (std::isinf(value)) return {1000, value < 0};
  const Decimal decimal(dtype, value);
  return {decimal.digits + 10 * static_cast<std::uint64_t>(std::abs(decimal.exponent)), std::signbit(value)};
}

/// Those that are simpler than `limit`, once each, the simplest first.
inline Elements simplest_first(DType dtype, const Elements& elements, Weight limit) {
  Vector<std::pair<Weight, Element>> weighed;
  for (const Element element : elements) {
    if (const Weight weight = weight_of(dtype, element); weight < limit)
      weighed.emplace_back(weight, element);
  }
  std::sort(weighed.begin(), weighed.end());
  Elements sorted;
  for (const auto& [weight, element] : weighed) {
    if (sorted.empty() || sorted.back() != element) sorted.push_back(element);
  }
  return sorted;
}

/// The numbers that a person would try: the least with either sign, and the rest with the sign of `like`.
inline Elements plain_numbers(DType dtype, Element like) {
  Elements plain;
  for (const double value : {0., 1., -1., 2., -2., 3., -3.}) plain.push_back(hard::element_of(dtype, value));
  const double sign = weight_of(dtype, like).second ? -1 : 1;
  for (const double value : {4., 5., 6., 7., 8., 9., .1, .2, .3, .5, .7, 1.5, 2.5, 3.5, .25, .35, .45, .75})
    plain.push_back(hard::element_of(dtype, sign * value));
  return plain;
}

inline void add_nearer_integers(DType dtype, Element element, Elements& nearer) {
  const auto [magnitude, negative] = weight_of(dtype, element);
  for (int bit = 0; bit < 64 && magnitude >> bit != 0; ++bit) {
    const Element power = Element{1} << bit;
    // Half of the range and more is bisected; the powers of two are where types run out.
    for (const Element less : {magnitude - (magnitude >> bit), power, power + 1}) {
      if (less < magnitude) nearer.push_back(negative ? 0 - less : less);
    }
  }
  if (negative && magnitude <= highest_integer(dtype)) nearer.push_back(magnitude);
}

/// With fewer digits, or nearer to 1 by powers of ten.
inline void add_shorter_floats(DType dtype, Element element, Elements& shorter) {
  const double value = hard::real_of(dtype, element);
  shorter.push_back(hard::negated(dtype, element));
  if (!std::isfinite(value)) return;
  const auto add = [&](std::uint64_t digits, int exponent) {
    if (const auto parsed = parse_number<double>(concat(digits, 'e', exponent)))
      shorter.push_back(hard::element_of(dtype, std::copysign(*parsed, value)));
  };
  const Decimal decimal(dtype, value);
  int exponent = decimal.exponent;
  for (std::uint64_t digits = decimal.digits / 10; digits > 0; digits /= 10) {
    add(digits, ++exponent);
    add(digits + 1, exponent);
  }
  for (int step = decimal.exponent + decimal.length - 1; step != 0; step /= 2)
    add(decimal.digits, decimal.exponent - step);
}

inline Elements simpler_than(DType dtype, Element element) {
  Elements candidates = plain_numbers(dtype, element);
  (is_float(dtype) ? add_shorter_floats : add_nearer_integers)(dtype, element, candidates);
  return simplest_first(dtype, candidates, weight_of(dtype, element));
}

/// One number of a trial.
struct Cell {
  enum Kind : std::uint8_t { element, scale, zero_point, attribute } kind;
  std::size_t owner;  ///< an input, or an attribute
  std::size_t index;
  DType dtype;
};

inline void add_attribute_cells(const Trial& trial, Vector<Cell>& cells) {
  for (std::size_t owner = 0; owner < trial.attributes.size(); ++owner) {
    const AttributeValue& value = trial.attributes[owner].value;
    if (value.kind() == AttributeValue::Kind::boolean) continue;
    const DType dtype = value.integers().empty() ? DType::float64 : DType::int64;
    for (std::size_t index = 0; index < value.reals().size(); ++index)
      cells.push_back({Cell::attribute, owner, index, dtype});
  }
}

inline void add_scaling_cells(const Trial& trial, std::size_t input, Vector<Cell>& cells) {
  const auto& scaling = trial.inputs[input].type().quantization;
  for (std::size_t index = 0; scaling && index < scaling->scales().size(); ++index)
    cells.push_back({Cell::scale, input, index, DType::float64});
  for (std::size_t index = 0; scaling && index < scaling->zero_points().size(); ++index)
    cells.push_back({Cell::zero_point, input, index, DType::int64});
}

inline Element number_at(const Trial& trial, const Cell& cell) {
  if (cell.kind == Cell::element) return hard::element_at(trial.inputs[cell.owner], cell.index);
  const bool is_real = cell.dtype == DType::float64;
  if (cell.kind == Cell::attribute) {
    const AttributeValue& value = trial.attributes[cell.owner].value;
    return is_real ? bit_cast<Element>(value.reals()[cell.index])
                   : static_cast<Element>(value.integers()[cell.index]);
  }
  const Quantization& scaling = *trial.inputs[cell.owner].type().quantization;
  return is_real ? bit_cast<Element>(scaling.scales()[cell.index])
                 : static_cast<Element>(scaling.zero_points()[cell.index]);
}

template <class Number>
Vector<Number> with_item(Span<Number> list, bool changes, std::size_t index, Element number) {
  Vector<Number> items(list.begin(), list.end());
  if (changes) items[index] = bit_cast<Number>(number);
  return items;
}

/// Leaves intact the data that the trial shares with others.
inline Trial with_number(Trial trial, const Cell& cell, Element number) {
  const bool is_real = cell.dtype == DType::float64;
  if (cell.kind == Cell::attribute) {
    AttributeValue& value = trial.attributes[cell.owner].value;
    if (!value.is_list()) {
      value = is_real ? AttributeValue(bit_cast<double>(number)) : static_cast<std::int64_t>(number);
    } else {
      value = is_real ? AttributeValue::list_of(with_item(value.reals(), true, cell.index, number))
                      : AttributeValue::list_of(with_item(value.integers(), true, cell.index, number));
    }
    return trial;
  }
  Tensor& tensor = trial.inputs[cell.owner];
  if (cell.kind == Cell::element) {
    tensor = copy_as(tensor, tensor.type());
    hard::set_element(tensor, cell.index, number);
    return trial;
  }
  const Quantization& old = *tensor.type().quantization;
  tensor.set_quantization({with_item(old.scales(), is_real, cell.index, number),
                           with_item(old.zero_points(), !is_real, cell.index, number), old.axis()});
  return trial;
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

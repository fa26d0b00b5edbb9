// The values of each type on which implementations part ways.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "opsem/check/inputs/elements.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

/// Keeps the first of equal values.
class ValueList {
 public:
  explicit ValueList(DType dtype) : dtype_(dtype) {}

  void add(Element element) {
    if (std::find(values.begin(), values.end(), element) == values.end()) values.push_back(element);
  }

  void add_both_signs(Element element) {
    add(element);
    if (is_float(dtype_) || is_signed_integer(dtype_)) add(negated(dtype_, element));
  }

  /// Leaves out what is beyond the type's range.
  void add_reals(Span<double> reals, Span<int> steps = {0}) {
    for (const double real : reals) {
      if (real > real_of(dtype_, largest(dtype_))) continue;
      for (const int step : steps) add_both_signs(stepped(dtype_, element_of(dtype_, real), step));
    }
  }

  Elements values;

 private:
  DType dtype_;
};

inline Elements hard_integers(DType dtype) {
  ValueList list(dtype);
  list.add_reals({0, 1, 2, 3, 5, 7});
  const Element top = largest(dtype);
  for (const Element limit : {top, top - 1, top / 2, top / 2 + 1, top / 2 + 2}) list.add_both_signs(limit);
  list.add(static_cast<Element>(lowest_integer(dtype)));
  list.add_reals({4, 6, 10, 100});
  // Shifts by a type's width, the limits of narrower types, and the first integers that each float skips.
  list.add_reals({static_cast<double>(bit_width(dtype)), 128, 256, 0x1p15, 0x1p16, 0x1p31, 0x1p32},
                 {-1, 0, 1});
  list.add_reals({0x1p11, 0x1p24, 0x1p53}, {1, 3});
  // Just past a tie of a narrow float, where rounding through a wider one first lands on the tie.
  list.add_reals({0x1.01p30, 0x1.000001p60}, {1});
  return list.values;
}

inline Elements hard_floats(DType dtype) {
  ValueList list(dtype);
  list.add_reals({0, 1, 2, 3, 0.5, 1.5, 2.5, 0.1});
  list.add(element_of(dtype, not_a_number));
  if (dtype != DType::float8_e4m3fn) list.add_both_signs(element_of(dtype, infinity));
  const Element least_normal = Element{1} << mantissa_bits(dtype);
  for (const Element limit : {largest(dtype), least_normal, least_normal - 1, Element{1}})
    list.add_both_signs(limit);
  list.add_reals({0.3, 0.75, 3.5, 6, 7, 100});
  // Adding a half and flooring goes wrong just below a half, and on odd integers with no bit to spare.
  list.add_reals({0.5, 1}, {-1, 1});
  list.add_reals({two_to(mantissa_bits(dtype))}, {-1, 1});
  // The limits of the integers and of the narrower floats.
  list.add_reals({127.5, 128.5, 255.5, 256, 464, 32767.5, 65520, 0x1p24, 0x1p32, 0x1p64});
  if (bit_width(dtype) >= 16) list.add_reals({480, 61440});
  list.add_reals({0x1p31, 0x1p63}, {-1, 0});
  if (bit_width(dtype) >= 32) list.add_reals({0x1p-25, 0x1.002p0, 0x1.01p0}, {0, 1});
  if (dtype == DType::float64) list.add_reals({0x1p-150, 0x1.8p-149, 0x1.000001p0, 0x1.ffffffp127});
  return list.values;
}

/// Of a type of at most 16 bits.
inline Elements every_element(DType dtype) {
  Elements all;
  for (Element bits = 0; bits <= all_bits(dtype); ++bits) all.push_back(wrapped(dtype, bits));
  return all;
}

/// The plainest first.
inline const Elements& hard_elements(DType dtype) {
  static const auto lists = [] {
    std::array<Elements, dtype_count + 1> made;
    for_each_dtype(dtypes::all, [&](DType each) {
      made[static_cast<std::size_t>(each)] = bit_width(each) <= 4 ? every_element(each)
                                             : is_float(each)     ? hard_floats(each)
                                                                  : hard_integers(each);
    });
    return made;
  }();
  return lists[static_cast<std::size_t>(dtype)];
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

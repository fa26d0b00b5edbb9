// Between C++ element types and DType values.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "opsem/core/dtype.hpp"
#include "opsem/core/nibble.hpp"
#include "opsem/core/small_float.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class T>
struct Tag {
  using type = T;
};

template <std::size_t Index, class First, class... Rest>
constexpr auto nth_type() {
  if constexpr (Index == 0) {
    return Tag<First>{};
  } else {
    return nth_type<Index - 1, Rest...>();
  }
}

}  // namespace detail

/// The C++ type that holds one element of `D`.
template <DType D>
using ElementOf =
    typename decltype(detail::nth_type<static_cast<std::size_t>(D), bool, int4, std::int8_t, std::int16_t,
                                       std::int32_t, std::int64_t, uint4, std::uint8_t, std::uint16_t,
                                       std::uint32_t, std::uint64_t, float8_e4m3fn, float8_e5m2, float16,
                                       bfloat16, float, double>())::type;

namespace detail {

// Integers match by size and sign, since `long` and `long long` are distinct types of one width.
template <class T>
inline constexpr int integer_kind =
    std::is_integral_v<T> && !std::is_same_v<T, bool> ? int{sizeof(T)} * (std::is_signed_v<T> ? -1 : 1) : 0;

template <class A, class B>
constexpr bool same_representation() {
  constexpr int kind = integer_kind<A>;
  return std::is_same_v<A, B> || (kind != 0 && kind == integer_kind<B>);
}

template <class T, std::size_t Index = 0>
constexpr DType find_dtype() {
  constexpr auto dtype = static_cast<DType>(Index);
  static_assert(dtype != DType::none, "this C++ type is not one of opsem's element types");
  if constexpr (same_representation<T, ElementOf<dtype>>()) {
    return dtype;
  } else {
    return find_dtype<T, Index + 1>();
  }
}

template <DTypeSet Set, DType D, class Visitor>
void visit_if_match(DType dtype, Visitor& visitor) {
  if constexpr (contains(Set, D)) {
    if (dtype == D) visitor(Tag<ElementOf<D>>{});
  }
}

template <DTypeSet Set, class Visitor, std::size_t... Index>
void visit_dtype(DType dtype, Visitor& visitor, std::index_sequence<Index...> /*all*/) {
  (visit_if_match<Set, static_cast<DType>(Index)>(dtype, visitor), ...);
}

/// Calls `visitor(Tag<Element>{})` if `dtype` is in `Set`. Only the members of `Set` are instantiated.
template <DTypeSet Set = dtypes::all, class Visitor>
void visit_dtype(DType dtype, Visitor&& visitor) {
  visit_dtype<Set>(dtype, visitor, std::make_index_sequence<dtype_count>{});
}

}  // namespace detail

template <class T>
inline constexpr DType dtype_of = detail::find_dtype<std::remove_cv_t<T>>();

/// The built-in type that arithmetic on `T` happens in: float for small floats, int for nibbles, else `T`.
template <class T>
using ArithmeticOf =
    std::conditional_t<std::is_arithmetic_v<T>, T, std::conditional_t<is_float(dtype_of<T>), float, int>>;

/// The same value, as a built-in type.
template <class T>
constexpr ArithmeticOf<T> widen(T value) {
  return static_cast<ArithmeticOf<T>>(value);
}

OPSEM_END_NAMESPACE

// Lets one expression serve a number and a vector of numbers, in the vector notation that g++ and clang
// share. There, a comparison gives a mask, and `mask ? a : b` chooses lane by lane.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "opsem/core/bits.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class T, std::size_t Count>
struct LanesOf {
#ifdef __GNUC__
  // NOLINTNEXTLINE(modernize-use-using): g++ drops the attribute from a dependent alias
  typedef T type __attribute__((vector_size(Count * sizeof(T))));
#endif
};

template <class T>
struct LanesOf<T, 1> {
  using type = T;
};

template <class T, std::size_t Count>
using Lanes = typename LanesOf<T, Count>::type;

template <class V, class = void>
struct LaneTraits {
  using Lane = V;
};

template <class V>
struct LaneTraits<V, std::void_t<decltype(std::declval<V>()[0])>> {
  using Lane = std::decay_t<decltype(std::declval<V>()[0])>;
};

/// The type of one lane. A number is its own.
template <class V>
using Lane = typename LaneTraits<V>::Lane;

template <class V>
inline constexpr bool has_floats = std::is_floating_point_v<Lane<V>>;

template <class V>
inline constexpr int lane_bits = 8 * int{sizeof(Lane<V>)};

template <std::size_t Size>
using UnsignedOfSize =
    std::conditional_t<Size == 1, std::uint8_t,
                       std::conditional_t<Size == 2, std::uint16_t,
                                          std::conditional_t<Size == 4, std::uint32_t, std::uint64_t>>>;

/// As many integer lanes, of the same width. A cast to them keeps an integer's bits.
template <class V>
using UnsignedLanes = Lanes<UnsignedOfSize<sizeof(Lane<V>)>, sizeof(V) / sizeof(Lane<V>)>;
template <class V>
using SignedLanes = Lanes<std::make_signed_t<UnsignedOfSize<sizeof(Lane<V>)>>, sizeof(V) / sizeof(Lane<V>)>;

template <class To, class V>
OPSEM_INLINE auto converted(V x) {
  if constexpr (std::is_arithmetic_v<V>) {
    return static_cast<To>(x);
  } else {
#ifdef __GNUC__
    return __builtin_convertvector(x, Lanes<To, sizeof(V) / sizeof(Lane<V>)>);
#endif
  }
}

/// `value` in every lane. Subtracting zero keeps -0, where adding it would not.
template <class V, class Number>
constexpr V every(Number value) {
  return V(static_cast<Lane<V>>(value) - V{});
}

template <class V>
constexpr auto is_nan(V x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

/// Of floats. True for -0.
template <class V>
auto has_sign_bit(V x) {
  return bit_cast<SignedLanes<V>>(x) < 0;
}

/// Of floats.
template <class V>
V without_sign(V x) {
  return bit_cast<V>(UnsignedLanes<V>(bit_cast<UnsignedLanes<V>>(x) << 1) >> 1);
}

/// 1 where the comparison holds, and else 0.
template <class V, class Mask>
constexpr V one_if(Mask holds) {
  return holds ? every<V>(1) : V{};
}

}  // namespace detail
OPSEM_END_NAMESPACE

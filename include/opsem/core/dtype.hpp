// Element types as run-time values, and sets of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/core/config.hpp"

namespace opsem {

enum class DType : std::uint8_t {
  bool_,
  int4,
  int8,
  int16,
  int32,
  int64,
  uint4,
  uint8,
  uint16,
  uint32,
  uint64,
  float8_e4m3fn,
  float8_e5m2,
  float16,
  bfloat16,
  float32,
  float64,
  none,  ///< stands for an omitted optional input
};

/// A set of element types. An enum, so that it can be a template argument.
enum class DTypeSet : std::uint32_t {};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

constexpr DTypeSet set_of(DType dtype) { return DTypeSet{1U << static_cast<unsigned>(dtype)}; }

constexpr DTypeSet operator|(DTypeSet a, DTypeSet b) {
  return DTypeSet{static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b)};
}
constexpr DTypeSet operator&(DTypeSet a, DTypeSet b) {
  return DTypeSet{static_cast<std::uint32_t>(a) & static_cast<std::uint32_t>(b)};
}
constexpr DTypeSet operator-(DTypeSet a, DTypeSet b) {
  return DTypeSet{static_cast<std::uint32_t>(a) & ~static_cast<std::uint32_t>(b)};
}
constexpr bool contains(DTypeSet set, DType dtype) { return (set & set_of(dtype)) != DTypeSet{}; }

/// Sets to write declarations with: `dtypes::int32 | dtypes::floats`.
namespace dtypes {
inline constexpr DTypeSet boolean = set_of(DType::bool_);
inline constexpr DTypeSet int4 = set_of(DType::int4);
inline constexpr DTypeSet int8 = set_of(DType::int8);
inline constexpr DTypeSet int16 = set_of(DType::int16);
inline constexpr DTypeSet int32 = set_of(DType::int32);
inline constexpr DTypeSet int64 = set_of(DType::int64);
inline constexpr DTypeSet uint4 = set_of(DType::uint4);
inline constexpr DTypeSet uint8 = set_of(DType::uint8);
inline constexpr DTypeSet uint16 = set_of(DType::uint16);
inline constexpr DTypeSet uint32 = set_of(DType::uint32);
inline constexpr DTypeSet uint64 = set_of(DType::uint64);
inline constexpr DTypeSet float8_e4m3fn = set_of(DType::float8_e4m3fn);
inline constexpr DTypeSet float8_e5m2 = set_of(DType::float8_e5m2);
inline constexpr DTypeSet float16 = set_of(DType::float16);
inline constexpr DTypeSet bfloat16 = set_of(DType::bfloat16);
inline constexpr DTypeSet float32 = set_of(DType::float32);
inline constexpr DTypeSet float64 = set_of(DType::float64);

// The groups that have arithmetic leave out the storage-only types, which have groups of their own.
inline constexpr DTypeSet signed_integers = int8 | int16 | int32 | int64;
inline constexpr DTypeSet unsigned_integers = uint8 | uint16 | uint32 | uint64;
inline constexpr DTypeSet integers = signed_integers | unsigned_integers;
inline constexpr DTypeSet bytes = int8 | uint8;
inline constexpr DTypeSet half_floats = float16 | bfloat16;
inline constexpr DTypeSet wide_floats = float32 | float64;
inline constexpr DTypeSet floats = half_floats | wide_floats;
inline constexpr DTypeSet numbers = integers | floats;
inline constexpr DTypeSet nibbles = int4 | uint4;
inline constexpr DTypeSet float8s = float8_e4m3fn | float8_e5m2;
inline constexpr DTypeSet all = boolean | numbers | nibbles | float8s;
}  // namespace dtypes

namespace detail {

inline constexpr std::size_t dtype_count = static_cast<std::size_t>(DType::none);

struct DTypeFacts {
  std::string_view name;
  int bits;
};

inline constexpr DTypeFacts dtype_facts[dtype_count + 1] = {
    {"bool", 1},     {"int4", 4},          {"int8", 8},        {"int16", 16},   {"int32", 32},
    {"int64", 64},   {"uint4", 4},         {"uint8", 8},       {"uint16", 16},  {"uint32", 32},
    {"uint64", 64},  {"float8_e4m3fn", 8}, {"float8_e5m2", 8}, {"float16", 16}, {"bfloat16", 16},
    {"float32", 32}, {"float64", 64},      {"none", 0}};

/// Calls `visitor(dtype)` for each member, in the order of the enum.
template <class Visitor>
constexpr void for_each_dtype(DTypeSet set, Visitor&& visitor) {
  for (std::size_t index = 0; index < dtype_count; ++index) {
    if (contains(set, static_cast<DType>(index))) visitor(static_cast<DType>(index));
  }
}

/// How many members come before `dtype`.
constexpr std::size_t place_in(DTypeSet set, DType dtype) {
  std::size_t place = 0;
  for (auto bits = static_cast<std::uint32_t>(set) & (static_cast<std::uint32_t>(set_of(dtype)) - 1);
       bits != 0; bits &= bits - 1)
    ++place;
  return place;
}

constexpr std::size_t count_in(DTypeSet set) { return place_in(set, DType::none); }

/// The member at that place, or none.
constexpr DType member_of(DTypeSet set, std::size_t place) {
  for (std::size_t index = 0; index < dtype_count; ++index) {
    if (contains(set, static_cast<DType>(index)) && place-- == 0) return static_cast<DType>(index);
  }
  return DType::none;
}

}  // namespace detail

/// NumPy's name, or that of ml_dtypes.
constexpr std::string_view name_of(DType dtype) {
  return detail::dtype_facts[static_cast<std::size_t>(dtype)].name;
}
constexpr int bit_width(DType dtype) { return detail::dtype_facts[static_cast<std::size_t>(dtype)].bits; }
constexpr std::size_t size_of(DType dtype) { return static_cast<std::size_t>(bit_width(dtype) + 7) / 8; }

constexpr bool is_float(DType dtype) { return contains(dtypes::floats | dtypes::float8s, dtype); }
constexpr bool is_integer(DType dtype) { return contains(dtypes::integers | dtypes::nibbles, dtype); }
constexpr bool is_signed_integer(DType dtype) {
  return contains(dtypes::signed_integers | dtypes::int4, dtype);
}

/// Of a float, without its hidden bit.
constexpr int mantissa_bits(DType dtype) {
  constexpr int bits[] = {3, 2, 10, 7, 23, 52};
  return bits[static_cast<std::size_t>(dtype) - static_cast<std::size_t>(DType::float8_e4m3fn)];
}

/// The range of an integer type.
constexpr std::uint64_t highest_integer(DType dtype) {
  return ~std::uint64_t{0} >> (64 - bit_width(dtype) + (is_signed_integer(dtype) ? 1 : 0));
}
constexpr std::int64_t lowest_integer(DType dtype) {
  return is_signed_integer(dtype) ? -static_cast<std::int64_t>(highest_integer(dtype)) - 1 : 0;
}

constexpr std::optional<DType> dtype_named(std::string_view name) {
  for (std::size_t index = 0; index < detail::dtype_count; ++index) {
    if (detail::dtype_facts[index].name == name) return static_cast<DType>(index);
  }
  return std::nullopt;
}

OPSEM_END_NAMESPACE

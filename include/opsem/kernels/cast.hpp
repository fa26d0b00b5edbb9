// The loop of any conversion rule.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "opsem/core/lanes.hpp"
#include "opsem/kernels/loop.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/simd/lanes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

#ifdef OPSEM_SIMD
/// The vector form of the plain cast: `apply` converts `width` elements, or returns false. Some pairs have
/// none.
template <class From, class To>
struct CastForm {
  static constexpr DTypeSet pair = set_of(dtype_of<From>) | set_of(dtype_of<To>);
  static constexpr bool is_within(DTypeSet types) { return pair - types == DTypeSet{}; }

  static constexpr bool in_float_lanes = is_within(dtypes::half_floats | dtypes::float32);
  static constexpr bool built_in = std::is_arithmetic_v<From> && std::is_arithmetic_v<To>;
  static constexpr bool truncates = built_in && std::is_floating_point_v<From> && is_integer(dtype_of<To>);
  static constexpr bool widens =
      built_in && is_integer(dtype_of<From>) && sizeof(From) <= 2 && sizeof(To) == 4;

  using Lane = std::conditional_t<truncates && (sizeof(From) == 8 || sizeof(To) > 2), double, float>;
  static constexpr bool exists =
      in_float_lanes || (built_in && !(sizeof(From) == 8 && truncates && sizeof(To) <= 2));
  static constexpr std::size_t width = in_float_lanes || truncates || widens ? simd::Batch<Lane>::size : 32;

  static bool apply(const void* from, void* to) {
    if constexpr (in_float_lanes) {
      simd::store_as<To>(to, simd::load_as<float, From>(from));
    } else if constexpr (truncates) {
      // Within int32 and the target, there is no hazard.
      constexpr auto highest = static_cast<Lane>(sizeof(To) < 4 ? std::numeric_limits<To>::max() : INT32_MAX);
      const simd::Batch<Lane> whole = simd::trunc(simd::load_as<Lane, From>(from));
      const simd::Batch<Lane> lowest(std::is_signed_v<To> ? -highest - 1 : 0);
      if (!xsimd::all((whole >= lowest) & (whole <= simd::Batch<Lane>(highest)))) return false;
      simd::store_as<To>(to, whole);
    } else if constexpr (widens && std::is_integral_v<To>) {
      simd::store(to, simd::load_widened<From>(from));
    } else if constexpr (widens) {
      simd::store(to, simd::load_as<float, From>(from));
    } else {
      // Compilers vectorise a loop of fixed length into a local array, even at -O2.
      std::conditional_t<std::is_same_v<To, bool>, std::uint8_t, To> results[width];
      for (std::size_t lane = 0; lane < width; ++lane)
        results[lane] = cast<To>(load_element<From>(from, lane));
      std::memcpy(to, results, sizeof results);
    }
    return true;
  }
};
#endif

template <class Rule, class From, class To>
Hazard cast_loop(const LoopArgs& all) {
  const auto element = [](const LoopArgs& args, std::size_t index) {
    const From from = read<From>(args.inputs[0], index);
    store_element(args.output, index, Rule::template apply<To>(from));
    return cast_hazards<To>(from, Rule::rounding);
  };
#ifdef OPSEM_SIMD
  if constexpr (std::is_same_v<Rule, rules::Cast> && CastForm<From, To>::exists) {
    const auto batch = [](const LoopArgs& args, std::size_t index) {
      return CastForm<From, To>::apply(address_of<From>(args.inputs[0], index),
                                       address_of<To>(args.output, index));
    };
    return vector_loop<CastForm<From, To>::width>(all, batch, element);
  }
#endif
  return scalar_loop(all, 0, all.count, element);
}

OPSEM_NOINLINE inline Hazard cast_in_two_steps(const LoopArgs& args, Loop widen, std::size_t from_size,
                                               Loop convert, std::size_t to_size) {
  constexpr std::size_t block = 512;
  alignas(64) char wide[block * 8];
  Hazard met = Hazard::none;
  for (std::size_t begin = 0; begin < args.count; begin += block) {
    const std::size_t count = args.count - begin < block ? args.count - begin : block;
    widen({{args.inputs[0].from(begin, from_size)}, wide, count});
    met = met | convert({{{wide}},
                         static_cast<char*>(args.output) + begin * to_size,
                         count,
                         nullptr,
                         args.hazards != nullptr ? args.hazards + begin : nullptr});
  }
  return met;
}

template <Loop Widen, std::size_t FromSize, Loop Convert, std::size_t ToSize>
Hazard cast_through(const LoopArgs& args) {
  return cast_in_two_steps(args, Widen, FromSize, Convert, ToSize);
}

/// A type that holds every value of `from`, and that has quicker loops; else `from`.
constexpr DType cast_stop(DType from, DType to) {
  constexpr DTypeSet small_floats = dtypes::half_floats | dtypes::float8s;
  if (from == to) return from;
  if (contains(dtypes::nibbles, from)) return to == DType::int8 ? from : DType::int8;
  if (contains(small_floats, from)) return to == DType::float32 ? from : DType::float32;
  if (is_float(from) || !contains(small_floats, to) || size_of(from) == 8) return from;
  return size_of(from) <= 2 ? DType::float32 : DType::float64;
}

/// Pairs of types share a loop where they can, or the 289 of them would be most of the catalog.
template <class Rule, class From, class To>
constexpr Loop shared_cast_loop() {
  constexpr DType stop = cast_stop(dtype_of<From>, dtype_of<To>);
  constexpr bool plain = std::is_same_v<Rule, rules::Cast>;
  constexpr bool shares = simd::register_bytes != 0 && (plain || std::is_same_v<Rule, rules::SaturatingCast>);
  if constexpr (shares && stop != dtype_of<From>) {
    return &cast_through<shared_cast_loop<rules::Cast, From, ElementOf<stop>>(), sizeof(From),
                         shared_cast_loop<Rule, ElementOf<stop>, To>(), sizeof(To)>;
  } else if constexpr (shares && plain && std::is_same_v<From, To> && !std::is_same_v<To, bool>) {
    return &cast_loop<Rule, UnsignedOfSize<sizeof(To)>, UnsignedOfSize<sizeof(To)>>;
  } else if constexpr (shares && std::is_integral_v<From> && std::is_integral_v<To>) {
    // A sign matters only where it is extended.
    constexpr bool keeps_source = std::is_same_v<From, bool> || sizeof(From) < sizeof(To);
    return &cast_loop<Rule, std::conditional_t<keeps_source, From, UnsignedOfSize<sizeof(From)>>,
                      std::conditional_t<std::is_same_v<To, bool>, bool, UnsignedOfSize<sizeof(To)>>>;
  } else {
    return &cast_loop<Rule, From, To>;
  }
}

template <class Rule>
struct Kernel<Rule, IfKind<Rule, rules::CastRule>> {
  template <class From, class To>
  static constexpr Loop loop = shared_cast_loop<Rule, From, To>();
};

}  // namespace detail
OPSEM_END_NAMESPACE

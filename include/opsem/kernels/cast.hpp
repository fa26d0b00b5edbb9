// The loop of any conversion rule.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "opsem/kernels/loop.hpp"
#include "opsem/rules/cast.hpp"
#include "opsem/simd/lanes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

template <class Rule>
struct Kernel<Rule, IfKind<Rule, rules::CastRule>> {
  template <class From, class To>
  static Hazard loop(const LoopArgs& all) {
    const auto element = [](const LoopArgs& args, std::size_t index) {
      const From from = read<From>(args.inputs[0], index);
      store_element(args.output, index, Rule::template apply<To>(from));
      return cast_hazards<To>(from, Rule::rounding);
    };
#ifdef OPSEM_SIMD
    // The vector path covers conversions to a float, and between integers.
    constexpr bool plain = std::is_same_v<Rule, rules::Cast> && !std::is_same_v<From, To>;
    constexpr DTypeSet pair = set_of(dtype_of<From>) | set_of(dtype_of<To>);
    constexpr DTypeSet float_lanes = dtypes::half_floats | dtypes::float32;
    constexpr DTypeSet built_in = dtypes::numbers - dtypes::half_floats;
    if constexpr (plain && pair - float_lanes == DTypeSet{}) {
      return vector_loop<simd::Floats::size>(
          all,
          [](const LoopArgs& args, std::size_t index) {
            const auto lanes = simd::load_as<float, From>(address_of<From>(args.inputs[0], index));
            simd::store_as<To>(address_of<To>(args.output, index), lanes);
            return true;
          },
          element);
    } else if constexpr (plain && std::is_integral_v<From> && pair - built_in == DTypeSet{} &&
                         sizeof(From) <= 2 && sizeof(To) == 4) {
      return vector_loop<simd::Ints::size>(
          all,
          [](const LoopArgs& args, std::size_t index) {
            const simd::Ints lanes = simd::load_widened<From>(address_of<From>(args.inputs[0], index));
            if constexpr (std::is_integral_v<To>) {
              simd::store(address_of<To>(args.output, index), lanes);
            } else {
              simd::store(address_of<To>(args.output, index), xsimd::batch_cast<float>(lanes));
            }
            return true;
          },
          element);
    } else if constexpr (plain && pair - built_in == DTypeSet{} && sizeof(From) <= 4 &&
                         (std::is_floating_point_v<To> || std::is_integral_v<From>)) {
      // Compilers vectorise a loop of fixed length between local arrays, even at -O2.
      return vector_loop<repeated_copies>(
          all,
          [](const LoopArgs& args, std::size_t index) {
            From from[repeated_copies];
            To to[repeated_copies];
            std::memcpy(from, address_of<From>(args.inputs[0], index), sizeof from);
            for (std::size_t lane = 0; lane < repeated_copies; ++lane) to[lane] = cast<To>(from[lane]);
            std::memcpy(address_of<To>(args.output, index), to, sizeof to);
            return true;
          },
          element);
    }
#endif
    return scalar_loop(all, 0, all.count, element);
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

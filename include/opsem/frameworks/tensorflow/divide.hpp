// TensorFlow's division and remainder.
#pragma once

#include "opsem/frameworks/tensorflow/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tensorflow {

inline constexpr auto division =
    group(refuses(Hazard::zero_divisor), TruncDiv{}, on(floats, TrueDivFlushing{}));
inline constexpr auto truncated_remainder =
    group(accepts(int32 | int64 | wide_floats), refuses(Hazard::zero_divisor), TruncMod{},
          on(floats, TruncModFlushing{}));

}  // namespace detail::tensorflow

namespace tensorflow {

using namespace detail::tensorflow;

inline constexpr auto Div = binary("Div", division);
inline constexpr auto RealDiv = binary("RealDiv", accepts(floats), division);
inline constexpr auto DivNoNan =
    binary("DivNoNan", accepts(floats), division, reads_flushed, then(ZeroOnZeroDivisor{}));
inline constexpr auto FloorDiv =
    binary("FloorDiv", division, on(integers, rules::FloorDiv{}), on(floats, then(RoundDown{})));
inline constexpr auto TruncateDiv = binary("TruncateDiv", division, on(floats, then(RoundTowardZero{})));
inline constexpr auto Mod = binary("Mod", truncated_remainder);
inline constexpr auto TruncateMod = binary("TruncateMod", truncated_remainder);
inline constexpr auto FloorMod =
    binary("FloorMod", refuses(Hazard::zero_divisor), rules::FloorMod{}, on(floats, FloorModFlushing{}));

}  // namespace tensorflow
OPSEM_END_NAMESPACE

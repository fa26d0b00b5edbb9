// What Paddle's declarations share.
#pragma once

#include "opsem/op/declaration.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::paddle {

using namespace vocabulary;

inline constexpr Framework framework = {"paddle", "cpu"};

inline constexpr auto releases_since_3_0 =
    group(recorded("3.0.0"), recorded("3.1.1"), recorded("3.2.2"), recorded("3.3.1"));
inline constexpr auto releases_since_2_3 =
    group(recorded("2.3.2"), recorded("2.4.2"), recorded("2.5.2"), recorded("2.6.2"), releases_since_3_0);
inline constexpr auto releases_since_2_2 = group(recorded("2.2.2"), releases_since_2_3);
inline constexpr auto releases_since_2_0 = group(recorded("2.0.2"), recorded("2.1.3"), releases_since_2_2);

}  // namespace detail::paddle
OPSEM_END_NAMESPACE

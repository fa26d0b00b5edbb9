#pragma once

#include <cmath>

#include "opsem/core/config.hpp"

namespace opsem {

/// How far a framework may be from opsem on an approximate operator. NaN and the infinities are always exact.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  OPSEM_INLINE bool allows(double got, double want) const {
    return std::isfinite(want) && std::abs(got - want) <= absolute + relative * std::abs(want);
  }
};

}  // namespace opsem

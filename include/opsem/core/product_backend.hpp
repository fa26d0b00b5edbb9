// The hook through which the caller lends a tuned library for float32 products. Its sums may take any order.
#pragma once

#include <cstdint>

#include "opsem/core/config.hpp"

namespace opsem {

/// c = a times b. All are row-major.
struct MatrixProduct {
  std::int64_t rows = 0;
  std::int64_t terms = 0;
  std::int64_t columns = 0;
  const float* a = nullptr;
  const float* b = nullptr;
  float* c = nullptr;
  bool a_is_transposed = false;  ///< stored as [terms, rows]
  bool b_is_transposed = false;  ///< stored as [columns, terms]
};

/// All row-major. Unused spatial axes come first, and keep their defaults.
struct FloatConvolution {
  struct Axis {
    std::int64_t input = 1;
    std::int64_t taps = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t before = 0;  ///< padding
    std::int64_t output = 1;
  };

  std::int64_t batch = 0;
  std::int64_t groups = 1;
  std::int64_t inputs = 0;   ///< channels, of a group
  std::int64_t outputs = 0;  ///< likewise
  Axis axes[3];
  const float* x = nullptr;        ///< [batch, groups * inputs, ...]
  const float* weights = nullptr;  ///< [groups * outputs, inputs, ...]
  const float* bias = nullptr;     ///< one an output channel, or null
  float* y = nullptr;              ///< [batch, groups * outputs, ...]
};

/// A function returns false to decline, and opsem then sums in double. `context` is passed back to it.
struct ProductBackend {
  bool (*multiply)(const MatrixProduct& product, void* context) = nullptr;
  bool (*convolve)(const FloatConvolution& convolution, void* context) = nullptr;
  void* context = nullptr;
};

}  // namespace opsem

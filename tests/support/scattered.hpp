#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "opsem/core/view.hpp"

#include "support/values.hpp"

namespace opsem::test {

/// A buffer with its axes in any order, some reversed and some with gaps.
template <class T>
class Scattered {
 public:
  Scattered(Random& random, const Shape& shape) : shape_(shape), strides_(shape) {
    std::vector<int> order(static_cast<std::size_t>(shape.rank()));
    std::iota(order.rbegin(), order.rend(), 0);
    const bool plain = random() % 2 == 0;
    if (!plain) std::shuffle(order.begin(), order.end(), random);
    std::int64_t span = 1;
    for (const int axis : order) {
      const std::int64_t stride = span * (plain ? 1 : between(random, 1, 2));
      span = stride * std::max<std::int64_t>(shape[axis], 1);
      strides_[axis] = !plain && random() % 3 == 0 ? -stride : stride;
      if (strides_[axis] < 0) origin_ += span - stride;
    }
    for (std::int64_t index = 0; index < span; ++index) {
      data.push_back(static_cast<T>(between(random, -120, 120)));
    }
  }

  MutableView view() { return {data.data() + origin_, shape_, strides_}; }

  /// Broadcasts as NumPy does.
  T& at(const Shape& coordinates) {
    std::int64_t offset = origin_;
    for (int axis = 0; axis < shape_.rank(); ++axis) {
      offset +=
          shape_[axis] == 1 ? 0 : strides_[axis] * coordinates[axis + coordinates.rank() - shape_.rank()];
    }
    return data[static_cast<std::size_t>(offset)];
  }

  std::vector<T> data;

 private:
  Shape shape_;
  Strides strides_;
  std::int64_t origin_ = 0;
};

}  // namespace opsem::test

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include <doctest/doctest.h>

#include "opsem/rules/transposed_window.hpp"

namespace opsem::test::rules_conv {
namespace {

template <class Visit>
void for_each_transposed_axis(const Visit& visit) {
  for (const std::int64_t input : {1, 2, 5}) {
    for (const std::int64_t taps : {1, 2, 3}) {
      for (std::int64_t stride = 1; stride <= 4; ++stride) {
        for (const std::int64_t dilation : {1, 3}) {
          for (const std::int64_t extra : {std::int64_t{0}, stride - 1})
            visit(TransposedAxis{input, taps, stride, dilation, extra});
        }
      }
    }
  }
}

// The node tests convtranspose_pads, convtranspose_output_shape and convtranspose_autopad_same.
static_assert(transposed_length({3, 3, 3}, {1, 1}) == 7);
static_assert(transposed_padding({3, 3, 3}, 10, OddPadding::before).after == -1);
static_assert(transposed_padding({3, 3, 2}, 6, OddPadding::after).after == 1);

TEST_CASE("a transposed convolution's output ends at the last element that a tap reaches") {
  for_each_transposed_axis([](const TransposedAxis& axis) {
    std::int64_t last = 0;
    for (std::int64_t index = 0; index < axis.input; ++index) {
      for (std::int64_t tap = 0; tap < axis.taps; ++tap)
        last = std::max(last, index * axis.stride + tap * axis.dilation);
    }
    CHECK(transposed_length(axis) == last + 1 + axis.output_padding);
    CHECK(transposed_length(axis, {2, -1}) == last + axis.output_padding);
  });
}

TEST_CASE("the forward convolution of a transposed one's output has the input's length") {
  for_each_transposed_axis([](const TransposedAxis& axis) {
    const Window windows = transposed_windows(axis, {1, 0});
    CHECK(padded_by(windows, 1, 0).count == axis.input);
    CHECK(windows.count == axis.input);
    CHECK(position_in(windows, 0, 0) == -1);
  });
}

TEST_CASE("transposed padding gives the wanted length, and the chosen end gets the odd element") {
  for_each_transposed_axis([](const TransposedAxis& axis) {
    const std::int64_t uncropped = transposed_length(axis);
    for (std::int64_t length = std::max<std::int64_t>(uncropped - 3, 0); length < uncropped + 4; ++length) {
      for (const OddPadding odd : {OddPadding::after, OddPadding::before}) {
        const AxisPadding even = transposed_padding(axis, length, odd);
        const std::int64_t lead =
            odd == OddPadding::after ? even.after - even.before : even.before - even.after;
        CHECK(transposed_length(axis, even) == length);
        CHECK((lead == 0 || lead == 1));

        const AxisPadding growing = transposed_padding_growing_at_end(axis, length, odd);
        CHECK(transposed_length(axis, growing) == length);
        CHECK(growing.before == (length > uncropped ? 0 : even.before));
      }
    }
  });
}

}  // namespace
}  // namespace opsem::test::rules_conv

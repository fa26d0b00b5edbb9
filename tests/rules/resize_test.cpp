// The rules of resizing, against integer arithmetic and the filters' defining properties.
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include <doctest/doctest.h>

#include "opsem/rules/coordinate.hpp"

namespace opsem::test::rules_resize {
namespace {

static_assert(scaled_length(10, 0.7F) == 7 && scaled_length(10, double{0.7F}) == 6);
static_assert(scaled_length(3, 1e300) == INT64_MAX && scaled_length(3, -1.0) == 0);
static_assert(nearest_index(NearestRounding::half_down, {4, 2}, 2.5) == 2);
static_assert(nearest_index(NearestRounding::half_up, {4, 2}, 2.5) == 3);

TEST_CASE("exact coordinates pick what integer arithmetic does, at ties too") {
  std::int64_t wrong = 0;
  for (std::int64_t input = 1; input <= 48; ++input) {
    for (std::int64_t output = 2; output <= 48; ++output) {
      for (std::int64_t i = 0; i < output; ++i) {
        const auto expect = [&](CoordinateMode mode, NearestRounding rounding, std::int64_t want) {
          const ResizeAxis axis = {input, output};
          if (nearest_index(rounding, axis, exact_coordinate(mode, axis, i).value()) != want) ++wrong;
        };
        const std::int64_t centre = (2 * i + 1) * input;
        expect(CoordinateMode::half_pixel, NearestRounding::half_up, centre / (2 * output));
        expect(CoordinateMode::half_pixel, NearestRounding::half_down, (centre - 1) / (2 * output));
        expect(CoordinateMode::half_pixel_symmetric, NearestRounding::half_up, centre / (2 * output));
        expect(CoordinateMode::tf_half_pixel_for_nn, NearestRounding::floor, centre / (2 * output));
        expect(CoordinateMode::asymmetric, NearestRounding::floor, i * input / output);
        expect(CoordinateMode::align_corners, NearestRounding::ceil,
               (i * (input - 1) + output - 2) / (output - 1));
        expect(CoordinateMode::tf_crop_and_resize, NearestRounding::floor, i * (input - 1) / (output - 1));
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("the three arithmetics agree but for rounding") {
  for (const CoordinateMode mode : {CoordinateMode::half_pixel, CoordinateMode::tf_half_pixel_for_nn,
                                    CoordinateMode::align_corners, CoordinateMode::asymmetric}) {
    const ResizeAxis axis = {14, 46};
    const auto step = resize_step<float>(mode, axis);
    for (std::int64_t i = 0; i < axis.output; ++i) {
      const double exact = exact_coordinate(mode, axis, i).value();
      CHECK(std::abs(coordinate_by_scale(mode, axis, i) - exact) < 4e-6);
      CHECK(std::abs(coordinate_by_step(mode, step, i) - exact) < 4e-6);
      CHECK(std::abs(coordinate_by_step(mode, step, i, /*fused=*/true) - exact) < 4e-6);
    }
  }
}

TEST_CASE("float32 falls short of a whole coordinate") {
  const ResizeAxis axis = {26, 22};
  const CoordinateMode mode = CoordinateMode::asymmetric;
  CHECK(exact_coordinate(mode, axis, 11).value() == 13);
  CHECK(coordinate_by_step(mode, resize_step<float>(mode, axis), 11) < 13);
}

TEST_CASE("a given scale is not the ratio of the lengths") {
  CHECK(coordinate_by_scale(CoordinateMode::asymmetric, {7, 3, 0.5}, 2) == 4);
  CHECK(exact_coordinate(CoordinateMode::asymmetric, {7, 3}, 2).value() == 14.0 / 3);
  CHECK(resize_step<float>(CoordinateMode::half_pixel, {7, 3, 0.5}) == 2);
  CHECK(exact_coordinate(CoordinateMode::half_pixel_symmetric, {7, 3, 0.5}, 1).value() == 3);
}

TEST_CASE("any coordinate picks an element of the axis") {
  const double infinity = std::numeric_limits<double>::infinity();
  for (const NearestRounding rounding :
       {NearestRounding::half_down, NearestRounding::floor, NearestRounding::ceil}) {
    CHECK(nearest_index(rounding, {5, 9}, -0.4) == 0);
    CHECK(nearest_index(rounding, {5, 9}, 4.6) == 4);
    CHECK(nearest_index(rounding, {5, 9}, infinity) == 4);
    CHECK(nearest_index(rounding, {5, 9}, std::nan("")) == 0);
  }
  CHECK(nearest_index(NearestRounding::ceil_if_shrinking, {5, 3}, 1.25) == 2);
  CHECK(nearest_index(NearestRounding::ceil_if_shrinking, {5, 9}, 1.75) == 1);
}

TEST_CASE("the filters sum to 1, and the cubic of -0.5 reproduces a parabola") {
  for (int sixteenths = 0; sixteenths < 16; ++sixteenths) {
    const double fraction = sixteenths / 16.0;
    double line = 0;
    double total = 0;
    double parabola = 0;
    for (int tap = -1; tap <= 2; ++tap) {
      line += linear_weight(tap - fraction) * (tap + 1);
      total += cubic_weight(tap - fraction, -0.75);
      parabola += cubic_weight(tap - fraction, -0.5) * tap * tap;
      CHECK(cubic_neighbour_weight(tap, fraction, -0.75) == cubic_weight(tap - fraction, -0.75));
    }
    CHECK(line == fraction + 1);
    CHECK(total == 1);
    CHECK(parabola == fraction * fraction);
  }
  CHECK(cubic_weight(1.5, -0.75) == -3.0 / 32);
}

}  // namespace
}  // namespace opsem::test::rules_resize

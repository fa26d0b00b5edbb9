// The typed call.
#include "opsem/xtensor.hpp"

#include <cstdint>
#include <vector>

#if __has_include(<xtensor/views/xview.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/generators/xbuilder.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xbuilder.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>
#endif

#include "opsem/opsem.hpp"

#include "support/answers.hpp"

namespace opsem::test::front_xtensor {
namespace {

using Ints = xt::xarray<int>;

TEST_CASE("a typed call takes a release and attributes") {
  const Ints x = {{-3, 3, 7}, {-7, 8, -9}};
  const Ints y = {2, 4};
  CHECK(eval(paddle::elementwise_floordiv.at("2.4"), {{"axis", 0}}, x, y).value() ==
        Ints{{-1, 1, 3}, {-1, 2, -2}});
  CHECK(eval(paddle::elementwise_floordiv, {{"axis", 0}}, x, y).value() == Ints{{-2, 1, 3}, {-2, 2, -3}});
  CHECK(told(eval(paddle::elementwise_floordiv, x, y).status()) ==
        Mentions{"cannot broadcast [2,3] with [2]"});
}

TEST_CASE("containers, views, expressions and numbers are all operands") {
  const xt::xtensor<int, 2, xt::layout_type::column_major> x = {{-3, 3, 7}, {-7, 8, -9}};
  const std::vector<int> twos = {2, 2};
  const auto divided = [](const auto& a, const auto& b) { return eval(numpy::floor_divide, a, b).value(); };
  CHECK(divided(x, 2) == Ints{{-2, 1, 3}, {-4, 4, -5}});
  CHECK(divided(xt::transpose(x), xt::adapt(twos)) == Ints{{-2, -4}, {1, 4}, {3, -5}});
  CHECK(divided(xt::view(x, 1, xt::range(2, 0, -1)), 2) == Ints{-5, 4});
  CHECK(divided(xt::view(x, xt::keep(1), xt::all()), 2) == Ints{{-4, 4, -5}});
  CHECK(divided(x + 1, x * x) == Ints{{-1, 0, 0}, {-1, 0, -1}});
}

TEST_CASE("a Python scalar yields to the tensor's type, and a number does not") {
  const xt::xarray<std::int8_t> x = {-3, 3};
  CHECK(eval(numpy::floor_divide, x, weak(2)).value() == xt::xarray<std::int8_t>{-2, 1});
  CHECK(eval<int>(numpy::floor_divide, x, 2).value() == Ints{-2, 1});
}

TEST_CASE("a wrong output type is answered with the right one") {
  const Ints x = {-3, 3};
  CHECK(told(eval(torch::div, x, 2).status()) == Mentions{"here the result is float32; name that type"});
  CHECK(eval<float>(torch::div, x, 2).value() == xt::xarray<float>{-1.5F, 1.5F});
}

TEST_CASE("several outputs make a tuple") {
  const xt::xarray<float> x = {-10, 0, 500};
  const auto [y, scale, zero_point] =
      eval<std::uint8_t, float, std::uint8_t>(onnx::DynamicQuantizeLinear, x).value();
  CHECK(y == xt::xarray<std::uint8_t>{0, 5, 255});
  CHECK(scale() == 2);
  CHECK(zero_point() == 5);
}

TEST_CASE("an array can be given its scale") {
  using Bytes = xt::xarray<std::int8_t>;
  const Bytes x = {{1, 0}, {-2, 0}, {10, 0}, {-6, 0}};
  const Bytes weights = xt::ones<std::int8_t>({1, 2});
  const auto by = [&](const char* backend) {
    const Bytes y =
        eval(tflite::FULLY_CONNECTED.on(backend), {{"output_scale", 4}}, scaled(x, 1), scaled(weights, 1))
            .value();
    return std::vector<int>(y.begin(), y.end());
  };
  CHECK(by("reference") == std::vector{1, -1, 3, -2});
  CHECK(by("optimized") == std::vector{1, 0, 3, -1});
  CHECK(by("xnnpack") == std::vector{0, 0, 2, -2});
}

TEST_CASE("an unspecified result is not handed over as a value") {
  const auto result = eval(paddle::floor_divide, Ints{INT32_MIN, 7}, Ints{-1, 2});
  CHECK_THROWS(result.value());
  CHECK(result.value_even_if_unspecified()(1) == 3);
}

}  // namespace
}  // namespace opsem::test::front_xtensor

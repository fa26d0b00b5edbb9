// Mistakes of the kinds that real converters and runtimes shipped. With default settings each must be caught,
// and its correct twin must pass.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "opsem/adapters/doctest.hpp"

#include "check/chips.hpp"
#include "check/kernels.hpp"
#include "support/answers.hpp"

namespace opsem::test::check_wrong_kernels {
namespace {

using namespace kernels;  // NOLINT(google-build-using-namespace)
using chips::Q31;

class Twins {
 public:
  /// `domain` holds only what the kernels are written for: their types, ranks and constants.
  template <class Right>
  Twins(const char* reference, Right right, MatchOptions domain = {})
      : reference_(reference), domain_(std::move(domain)) {
    CHECK(matches(right, reference, domain_));
  }

  /// `told` is part of the message.
  template <class Wrong>
  const Twins& catches(Wrong wrong, const char* told) const {
    const Match match = matches(wrong, reference_, domain_);
    INFO(std::string(reference_));
    CHECK((match.status && match.differing > 0 && !match));
    CHECK(match.message == Mentions{told});
    return *this;
  }

 private:
  const char* reference_;
  MatchOptions domain_;
};

TEST_CASE("wrong kernels: division") {
  Twins("numpy.floor_divide", floor_quotient)
      .catches([](int32_t x, int32_t y) { return y == 0 ? 0 : static_cast<int32_t>(int64_t{x} / y); },
               "toward zero")
      .catches(
          [](int32_t x, int32_t y) {
            const float detour = std::floor(static_cast<float>(x) / static_cast<float>(y));
            return std::abs(detour) < 0x1p31F ? static_cast<int32_t>(detour) : floor_quotient(x, y);
          },
          "x = 16777217, y = 1: got 16777216, want 16777217")
      .catches(
          [](int32_t x, int32_t y) {
            return y == 0 ? 0 : static_cast<int32_t>(int64_t{x} / y - ((x < 0) != (y < 0)));
          },
          "x = 0, y = -1: got -1, want 0");
  // These twins trap on a zero divisor and on MIN / -1, which the references leave out.
  Twins("onnx.Div", [](int32_t x, int32_t y) { return x / y; }).catches(floor_quotient, "numpy.floor_divide");
  Twins("paddle.elementwise_floordiv@2.4", [](int32_t x, int32_t y) {
    return x / y;
  }).catches(floor_quotient, "paddle.elementwise_floordiv@");
  Twins("onnx.Div", [](int64_t x, int64_t y) { return x / y; })
      .catches(
          [](int64_t x, int64_t y) {
            return static_cast<int64_t>(
                std::clamp(static_cast<double>(x) / static_cast<double>(y), -0x1p63, 0x1.fffffffffffffp62));
          },
          "x = 9007199254740993");
  Twins("numpy.floor_divide", float_floor_quotient)
      .catches([](float x, float y) { return std::floor(x / y); }, "Yours resembles tensorflow.FloorDiv");
  Twins("numpy.true_divide", [](float x, float y) {
    return x / y;
  }).catches([](float x, float y) { return x * (1 / y); }, "Yours follows openvino.Divide/cpu");
}

TEST_CASE("wrong kernels: remainder") {
  const auto truncated = [](int32_t x, int32_t y) { return static_cast<int32_t>(int64_t{x} % y); };
  Twins("onnx.Mod(fmod=0)", floor_remainder)
      .catches(truncated, "Yours follows onnx.Mod(fmod=true)")
      .catches(
          [](int32_t x, int32_t y) {
            return static_cast<int32_t>(int64_t{x} % y + (int64_t{x} % y < 0 ? std::abs(int64_t{y}) : 0));
          },
          "no known rule");
  Twins("onnx.Mod(fmod=1)", truncated).catches(floor_remainder, "Yours follows onnx.Mod(fmod=false)");
  Twins("numpy.remainder", float_floor_remainder)
      .catches([](float x, float y) { return std::fmod(x, y); }, "numpy.fmod")
      .catches([](float x, float y) { return x - y * std::floor(x / y); },
               "Yours follows openvino.FloorMod/cpu");
}

TEST_CASE("wrong kernels: rounding") {
  Twins("onnx.Round", [](float x) { return std::nearbyint(x); })
      .catches([](float x) { return std::round(x); }, "x = 0.5: got 1.0, want 0.0")
      .catches([](float x) { return std::nearbyint(x) + 0.0F; }, "got 0.0, want -0.0")
      .catches(
          [](float x) {
            return std::abs(x) > 0x1p30F ? x
                                         : std::copysign(chips::stored(std::abs(x) + 0x1p23F) - 0x1p23F, x);
          },
          "x = 8388609.0");
  Twins("jax.lax.round", [](float x) { return std::round(x); })
      .catches([](float x) { return std::copysign(std::floor(std::abs(x) + 0.5F), x); },
               "x = 8388609.0: got 8388610.0");
}

TEST_CASE("wrong kernels: quantize") {
  Twins("onnx.QuantizeLinear",
        [](float x, float scale, int8_t zero) { return saturated(std::nearbyint(x / scale) + 1.0 * zero); })
      .catches(
          [](float x, float scale, int8_t zero) { return saturated(std::round(x / scale) + 1.0 * zero); },
          "Yours follows tflite.QUANTIZE")
      .catches(
          [](float x, float scale, int8_t zero) { return saturated(std::nearbyint(x / scale + 1.0 * zero)); },
          "x = 1.0, y_scale = 2.0, y_zero_point = 1: got 2, want 1")
      .catches(
          [](float x, float scale, int8_t zero) {
            return saturated(std::nearbyint(std::isfinite(1 / scale) ? x * (1 / scale) : x / scale) +
                             1.0 * zero);
          },
          "Yours follows torch.quantize_per_tensor")
      .catches(
          [](float x, float scale, int8_t zero) {
            return saturated(std::max(std::nearbyint(x / scale) + 1.0 * zero, -127.0));
          },
          "y_scale = 1.0, y_zero_point = 0: got -127, want -128");
  MatchOptions constants;
  constants.fixed = {{}, float16(2.0F), int8_t{0}};
  Twins(
      "onnx.QuantizeLinear",
      [](float16 x) { return saturated(std::nearbyint(widen(float16(widen(x) / 2)))); }, constants)
      .catches([](float16 x) { return saturated(std::trunc(widen(x) / 2)); },
               "Yours follows onnxruntime.QuantizeLinear");
  Twins("torch.quantize_per_tensor(output_scale=0.3, output_zero_point=1, output_dtype=int8)", [](float x) {
    return saturated(std::nearbyint(x * (1 / 0.3F)) + 1.0);
  }).catches([](float x) { return saturated(std::nearbyint(x / 0.3F) + 1.0); }, "onnx.QuantizeLinear");
}

TEST_CASE("wrong kernels: requantize") {
  const auto by = [](int64_t (*formula)(int32_t, Q31)) {
    return
        [formula](int32_t sum, double multiplier) { return chips::to_int8(formula(sum, Q31(multiplier))); };
  };
  Twins("opsem.requantize(scheme=gemmlowp)", by(chips::by_gemmlowp))
      .catches(by(chips::once), "Yours fits single_rounding")
      .catches(by(chips::twice_up), "Yours fits double_rounding_up")
      .catches(by(chips::by_bare_shift), "rounding=down")
      .catches(
          [](int32_t sum, int32_t mantissa, int shift) {
            return static_cast<int8_t>(chips::by_gemmlowp(sum, {mantissa, shift}));
          },
          "overflow=wraps");
  Twins("opsem.requantize(scheme=single_rounding)", by(chips::once))
      .catches(by(chips::in_15_bits), "Yours fits q15")
      .catches(by(chips::once_away), "; tvm_to_nearest");
  Twins("opsem.requantize(scheme=float32)",
        [](int32_t sum, float multiplier, int32_t zero) {
          return chips::to_int8(chips::in_float(sum, multiplier) + zero);
        })
      .catches(
          [](int32_t sum, float multiplier, int32_t zero) {
            return chips::to_int8(
                std::llrint(chips::stored(static_cast<float>(sum) * multiplier) + static_cast<float>(zero)));
          },
          "onednn")
      .catches([](int32_t sum, double multiplier,
                  int32_t zero) { return chips::to_int8(std::llrint(sum * multiplier) + zero); },
               "Yours fits single_rounding(rounding=half_even)");
  Twins("opsem.requantize(scheme=gemmlowp, input_scale=0.0003)",
        [](int32_t sum) { return chips::to_int8(chips::by_gemmlowp(sum, Q31(0.0003F))); })
      .catches([](int32_t sum) { return chips::to_int8(chips::once(sum, Q31(0.0003F))); },
               "Yours fits single_rounding");
}

TEST_CASE("wrong kernels: products") {
  const Shape matrix = {unknown_dim, unknown_dim};
  Twins("onnx.MatMulInteger", byte_product(false), {{}, {{DType::uint8, matrix}, {DType::int8, matrix}}})
      .catches(byte_product(true), "opsem.matmul(accumulation=saturating_pairs)");
  Twins("tflite.FULLY_CONNECTED(output_scale=0.75, output_zero_point=-3)",
        fully_connected([](int32_t sum, double by) { return chips::by_gemmlowp(sum, Q31(by)); }),
        {{}, {{DType::int8, matrix, Quantization(0.5, 7)}, {DType::int8, matrix, Quantization(0x1.4p-6)}}})
      .catches(fully_connected([](int32_t sum, double by) { return std::llround(sum * by); }),
               "litert/reference");
}

TEST_CASE("wrong kernels: casts and promotion") {
  Twins("onnx.Cast(to=int32)", [](float x) {
    return static_cast<int32_t>(x);
  }).catches([](float x) { return static_cast<int32_t>(std::nearbyint(x)); }, "got 1, want 0");
  const auto saturating = [](float x) {
    return std::isnan(x) ? 0 : static_cast<int32_t>(std::clamp<double>(x, INT32_MIN, INT32_MAX));
  };
  Twins("jax.lax.convert_element_type(new_dtype=int32)", saturating)
      .catches([](float x) { return std::abs(x) < 0x1p31F ? static_cast<int32_t>(x) : INT32_MIN; },
               "got -2147483648");
  Twins("onnx.Cast(to=int8)", [](int32_t x) {
    return static_cast<int8_t>(x);
  }).catches([](int32_t x) { return saturated(x); }, "x = 128: got 127, want -128");
  Twins("onnx.Cast(to=bfloat16)",
        [](float x) {
          const auto bits = detail::bit_cast<std::uint32_t>(x);
          return bfloat16::from_bits(
              static_cast<std::uint16_t>(std::isnan(x) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16));
        })
      .catches(
          [](float x) {
            return bfloat16::from_bits(static_cast<std::uint16_t>(detail::bit_cast<std::uint32_t>(x) >> 16));
          },
          "Yours follows tensorflow.Cast(Truncate=true)");

  Graph twice = {
      {{"x", {DType::float32, Shape::unranked()}}},
      {},
      {{*find("onnx.Cast(to=int32)"), {"x"}, {"whole"}}, {*find("onnx.Cast(to=bool)"), {"whole"}, {"y"}}},
      {"y"}};
  CHECK(matches([](float x) { return static_cast<int32_t>(x) != 0; }, twice));
  CHECK(matches([](float x) { return x != 0; }, twice).message == Mentions{"got true, want false"});

  Twins("torch.ge", [](int32_t x, float y) {
    return static_cast<float>(x) >= y;
  }).catches([&](int32_t x, float y) { return x >= saturating(y); }, "got true, want false");
  Twins("numpy.add", [](int32_t x, float y) {
    return x + double{y};
  }).catches([](int32_t x, float y) { return static_cast<float>(x) + y; }, "got float32");
  Twins("numpy.add", [](int8_t x, int8_t y) {
    return static_cast<int8_t>(x + y);
  }).catches([](int8_t x, int8_t y) { return saturated(x + y); }, "Yours follows openvino.Add/cpu");
}

TEST_CASE("wrong kernels: NaN, ties and empty sets") {
  Twins("torch.minimum", [](float x, float y) { return std::isnan(x) || x < y ? x : y; })
      .catches([](float x, float y) { return x < y ? x : y; }, "got 0.0, want nan")
      .catches([](float x, float y) { return std::fmin(x, y); }, "fmin");
  Twins("torch.relu", [](float x) {
    return x < 0 ? 0 : x;
  }).catches([](float x) { return x >= 0 ? x : 0; }, "x = nan");

  const auto maximum = [](float start, bool keeps_nan) {
    return along_rows<float, float>([=](const float* first, const float* last) {
      float best = start;
      for (; first != last; ++first)
        best = *first > best || (keeps_nan && std::isnan(*first)) ? *first : best;
      return best;
    });
  };
  Twins("torch.amax(dim=-1)", maximum(-HUGE_VALF, true))
      .catches(maximum(-HUGE_VALF, false), "want nan")
      .catches(maximum(std::numeric_limits<float>::lowest(), true), "want -inf");

  using Numbers = const int32_t*;
  Twins("torch.argmax(dim=-1)", along_rows<int32_t, int64_t>([](Numbers first, Numbers last) {
          return std::max_element(first, last) - first;
        }),
        {dtypes::int32})
      .catches(along_rows<int32_t, int64_t>([](Numbers first, Numbers last) {
                 return std::minmax_element(first, last).second - first;
               }),
               "Yours follows onnx.ArgMax(select_last_index=1)");

  const auto largest_or = [](int32_t empty) {
    return along_rows<int32_t, int32_t>([empty](Numbers first, Numbers last) {
      return first == last ? empty : *std::max_element(first, last);
    });
  };
  Twins("tensorflow.Max", largest_or(INT32_MIN), {dtypes::int32, {}, {{}, -1}})
      .catches(largest_or(0), "got 0, want -2147483648");
}

TEST_CASE("wrong kernels: resize, softmax and axis broadcast") {
  Twins("tensorflow.ResizeBilinear(half_pixel_centers=true)", bilinear(true))
      .catches(bilinear(false), "half_pixel_centers=false");
  Twins("tensorflow.ResizeNearestNeighbor(align_corners=true)",
        nearest_with_aligned_corners([](float at) { return std::round(at); }))
      .catches(nearest_with_aligned_corners([](float at) { return std::floor(at); }), "got 0.0, want 1.0")
      .catches(nearest_with_aligned_corners([](float at) { return std::nearbyint(at); }),
               "got 0.0, want 1.0");
  Twins("onnx.Softmax(opset=11, axis=1)", softmax(true))
      .catches(softmax(false), "opset=13")
      .catches(softmax(true, false), "nan");
  const TensorTypes ranks = {{DType::int32, detail::unknown_dims(3)}, {DType::int32, {unknown_dim}}};
  Twins("openvino.Add(auto_broadcast=pdpd, axis=1)", add_along(1), {{}, ranks})
      .catches(add_along(-1), "y = int32:[0, 1]: at [0,1,0], got 0, want 1");
}

TEST_CASE("wrong kernels: slices and windows") {
  const TensorType one = {DType::int64, {1}};
  Twins("onnx.Slice", slice(0), {{}, {{DType::int32, {unknown_dim}}, one, one, one, one}})
      .catches(slice(-1), "got int32[0], want int32[1]");
  const MatchOptions lines = {{}, {{DType::float32, {1, 1, unknown_dim}}}};
  Twins("onnx.AveragePool(kernel_shape=[3], pads=[1,1])", mean_of_three(false), lines)
      .catches(mean_of_three(true),
               "Yours follows onnx.AveragePool(kernel_shape=[3], pads=[1, 1], count_include_pad=1)");
}

TEST_CASE("wrong kernels: tails") {
  const auto round_all = [](const float* x, float* y, size_t count) {
    std::transform(x, x + count, y, [](float value) { return std::nearbyint(value); });
  };
  Twins("onnx.Round", rounding_loop(16, round_all))
      .catches(rounding_loop(16,
                             [](const float* x, float* y, size_t left) {
                               std::transform(x, x + left, y, [](float value) { return std::round(value); });
                             }),
               "another length")
      .catches(rounding_loop(8, [](const float*, float*, size_t) {}), "never to be written")
      .catches(
          rounding_loop(8, [=](const float* x, float* y, size_t left) { round_all(x, y, left > 0 ? 8 : 0); }),
          "past the end")
      .catches(rounding_loop(8,
                             [=](const float* x, float* y, size_t left) {
                               std::fill(y + left - 8, y, 0.0F);
                               round_all(x, y, left);
                             }),
               "before the start")
      .catches(rounding_loop(64, [=](const float* x, float* y,
                                     size_t left) { round_all(x, y, left == 63 ? 62 : left); }),
               "at [62]")
      .catches([=](const float* x, float* y, size_t count) { round_all(x, y, std::max<size_t>(count, 1)); },
               "float32[0]");
}

}  // namespace
}  // namespace opsem::test::check_wrong_kernels

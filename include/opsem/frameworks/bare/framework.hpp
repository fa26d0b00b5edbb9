// What the bare kernels share. The catalog knows them as opsem.*.
#pragma once

#include "opsem/op/declaration.hpp"
#include "opsem/op/families/scheme.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::bare {

using namespace vocabulary;

inline constexpr Framework framework = {"opsem"};

constexpr auto scheme_attribute(std::string_view fallback) {
  return choice(
      "scheme",
      "double_rounding|double_rounding_up|single_rounding|q15|float32|float64|gemmlowp|cmsis_nn|"
      "cmsis_nn_single_rounding|ruy|ruy_x86|xnnpack|xnnpack_rndnu|xnnpack_rndnu16|qnnpack|tvm_upward|"
      "tvm_to_nearest|onnx_reference|onednn|ncnn|tpu_mlir_bm32|tpu_mlir_bm8|tpu_mlir_cv8",
      fallback);
}

constexpr auto named(std::string_view names, const RequantScheme& scheme) {
  return when("scheme", names, requantizes(scheme));
}

inline constexpr auto named_schemes =
    group(named("double_rounding|gemmlowp|cmsis_nn", schemes::double_rounding),
          named("double_rounding_up|ruy_x86", schemes::double_rounding_up),
          named("single_rounding|cmsis_nn_single_rounding|ruy", schemes::single_rounding),
          named("q15", schemes::q15), named("float32|xnnpack", schemes::float32),
          named("float64", schemes::float64), named("xnnpack_rndnu", schemes::xnnpack_rndnu),
          named("xnnpack_rndnu16", schemes::xnnpack_rndnu16), named("qnnpack", schemes::qnnpack),
          named("tvm_upward", schemes::tvm_upward), named("tvm_to_nearest", schemes::tvm_to_nearest),
          named("onnx_reference", schemes::onnx_reference), named("onednn", schemes::onednn),
          named("ncnn", schemes::ncnn), named("tpu_mlir_bm32", schemes::tpu_mlir_bm32),
          named("tpu_mlir_bm8", schemes::tpu_mlir_bm8), named("tpu_mlir_cv8", schemes::tpu_mlir_cv8));

}  // namespace detail::bare
OPSEM_END_NAMESPACE

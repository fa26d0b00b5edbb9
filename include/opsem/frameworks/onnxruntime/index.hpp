// ONNX Runtime's Slice, Gather and GatherElements.
#pragma once

#include "opsem/frameworks/onnx/index.hpp"
#include "opsem/frameworks/onnxruntime/framework.hpp"

OPSEM_BEGIN_NAMESPACE
namespace onnxruntime {

using namespace detail::onnxruntime;

inline constexpr auto Slice = declare<families::SliceByAxesAndSteps>(
    framework, "Slice", releases, detail::onnx::slice_schema, SliceClamp::open_at_int_max,
    quirk("walking backwards to an end of 2^31-1 or 2^63-1 takes every element, where the standard takes "
          "none"));
inline constexpr auto Gather = declare<families::GatherSlices>(framework, "Gather", releases,
                                                               detail::onnx::gather_schema, IndexShape::any);
inline constexpr auto GatherElements = declare<families::GatherSingleElements>(
    framework, "GatherElements", releases, detail::onnx::first_opset(11), detail::onnx::gather_schema,
    IndexFit::within);

}  // namespace onnxruntime
OPSEM_END_NAMESPACE

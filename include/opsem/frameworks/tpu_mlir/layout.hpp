// Reshape and Permute, in both of TPU-MLIR's dialects.
#pragma once

#include "opsem/frameworks/list.hpp"
#include "opsem/frameworks/tpu_mlir/framework.hpp"
#include "opsem/op/families/keeping_scale.hpp"
#include "opsem/op/families/rearrange.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::tpu_mlir {

inline constexpr auto layout_op =
    group(release, given(LayoutFact::empty_input, unknown("opsem needs an element here")));
inline constexpr auto reshape = group(layout_op, list_attribute("shape"), ReshapeZero::copies_dim);
inline constexpr auto permute =
    group(layout_op, list_attribute("order"),
          given(LayoutFact::negative_entry, unknown("opsem needs axes that are not negative")));
inline constexpr auto moved_types = accepts(float32 | half_floats | bytes);

}  // namespace detail::tpu_mlir

namespace tpu_mlir {
namespace top {

using namespace detail::tpu_mlir;

inline constexpr auto Reshape =
    declare<families::Reshape<1>>(framework, "top.Reshape", reshape, accepts(float32));
inline constexpr auto Permute =
    declare<families::Transpose<1>>(framework, "top.Permute", permute, accepts(float32));

}  // namespace top

namespace tpu {

using namespace detail::tpu_mlir;

inline constexpr auto Reshape =
    declare<families::KeepingScale<families::Reshape<1>>>(framework, "tpu.Reshape", reshape, moved_types);
inline constexpr auto Permute =
    declare<families::KeepingScale<families::Transpose<1>>>(framework, "tpu.Permute", permute, moved_types);

}  // namespace tpu

using Layouts = detail::DeclarationList<top::Permute, top::Reshape, tpu::Permute, tpu::Reshape>;

}  // namespace tpu_mlir
OPSEM_END_NAMESPACE

// Sophgo's BM1684X, as TPU-MLIR lowers for it.
#pragma once

#include "opsem/convert/targets/bm1684x_elementwise.hpp"
#include "opsem/convert/targets/bm1684x_products.hpp"
#include "opsem/convert/targets/tpu_layout.hpp"
#include "opsem/convert/targets/tpu_mlir_ranges.hpp"
#include "opsem/graph/local_memories.hpp"

OPSEM_BEGIN_NAMESPACE
namespace targets {

inline Target bm1684x() {
  Target target = {"bm1684x", dtypes::float32 | dtypes::half_floats | dtypes::int8, DType::float32,
                   detail::bm1684x_cast, detail::bm1684x_elementwise_patterns()};
  target.rewrites = detail::tpu_mlir_patterns::constant_operand_rewrites();
  target.ranges = detail::TpuMlirRanges::on_bm1684x;
  target.untied_ranges = detail::TpuMlirRanges::untied;
  target.memory = local_memories::bm1684x;
  return target.with(detail::tpu_layout_patterns(target.name)).with(detail::bm1684x_product_patterns());
}

}  // namespace targets
OPSEM_END_NAMESPACE

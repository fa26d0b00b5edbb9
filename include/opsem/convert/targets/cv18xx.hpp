// Sophgo's CV18xx chips, as TPU-MLIR lowers for the CV183x.
#pragma once

#include "opsem/convert/targets/cv18xx_elementwise.hpp"
#include "opsem/convert/targets/cv18xx_products.hpp"
#include "opsem/convert/targets/tpu_layout.hpp"
#include "opsem/convert/targets/tpu_mlir_ranges.hpp"
#include "opsem/graph/local_memories.hpp"

OPSEM_BEGIN_NAMESPACE
namespace targets {

inline Target cv18xx() {
  Target target = {"cv18xx", dtypes::bfloat16 | dtypes::int8, DType::bfloat16, detail::cv18xx_cast,
                   detail::cv18xx_elementwise_patterns()};
  target.rewrites = detail::tpu_mlir_patterns::constant_operand_rewrites();
  target.ranges = detail::TpuMlirRanges::on_cv18xx;
  target.untied_ranges = detail::TpuMlirRanges::untied;
  target.has_zero_points = false;
  target.memory = local_memories::cv183x;
  return target.with(detail::tpu_layout_patterns(target.name)).with(detail::cv18xx_product_patterns());
}

}  // namespace targets
OPSEM_END_NAMESPACE

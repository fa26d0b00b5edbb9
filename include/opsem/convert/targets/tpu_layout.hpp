// Reshape and Permute, for both of TPU-MLIR's chips.
#pragma once

#include <string>
#include <string_view>

#include "opsem/convert/lower/rewriter.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A Reshape takes whatever type it is given, except that CV18xx first casts an input of the graph.
inline Patterns tpu_layout_patterns(const std::string& backend) {
  const auto reshape = [backend](Rewriter& r) {
    std::string x = r.input(0, r.computed_type(0));
    if (backend == "cv18xx" && r.is_graph_input(x)) x = r.input(0);
    r.finish(r.add("tpu_mlir.tpu.Reshape/" + backend, {x},
                   {{"shape", AttributeValue::list_of(r.output_shape())}}));
  };
  const auto permute = [backend](Rewriter& r) {
    r.finish(r.add("tpu_mlir.tpu.Permute/" + backend, {r.input(0)}, r.attributes("order")));
  };
  return {{"tpu_mlir.top.Reshape", dtypes::all, reshape}, {"tpu_mlir.top.Permute", dtypes::all, permute}};
}

}  // namespace detail
OPSEM_END_NAMESPACE

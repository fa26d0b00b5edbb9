// Gathers the range of each value of a graph from sample inputs.
#pragma once

#include <cmath>
#include <cstddef>
#include <set>
#include <string>

#include "opsem/convert/lower/constants.hpp"
#include "opsem/convert/lower/target.hpp"
#include "opsem/graph/values.hpp"

OPSEM_BEGIN_NAMESPACE

/// Widens the entries to hold every float value that the graph has on one sample. The threshold is the
/// largest magnitude, so nothing that was seen is clipped. A NaN stays, for `lower` to report.
inline Status calibrate(const Graph& graph, Span<Tensor> sample, Calibration& calibration) {
  const auto result = evaluate_values(graph, sample);
  if (!result.status().has_outputs()) return result.status();
  std::set<std::string> constants;
  for (const Constant& constant : graph.constants) constants.insert(constant.name);
  for (const auto& [name, value] : result.value_even_if_unspecified()) {
    if (!is_float(value.dtype()) || value.size() == 0 || constants.count(name) != 0) continue;
    RealRange range = range_of(reals_of(value));
    if (const auto old = calibration.find(name); old != calibration.end())
      range = range_of({range.min, range.max, old->second.min, old->second.max});
    calibration[name] = {range.magnitude(), range.min, range.max};
  }
  return {};
}

OPSEM_END_NAMESPACE

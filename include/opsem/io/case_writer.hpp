// Writes hard inputs with their expected results, as a case file.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cstddef>
#include <ostream>
#include <string>

#include "opsem/check/hard_inputs.hpp"
#include "opsem/io/graph_file.hpp"
#include "opsem/io/reply_json.hpp"

OPSEM_BEGIN_NAMESPACE

struct CaseCounts {
  std::size_t values = 0;
  std::size_t unspecified = 0;  ///< cases in which some element is
  std::size_t refused = 0;

  std::size_t total() const { return values + unspecified + refused; }
};

namespace detail {

/// With the release and the opset, so that the case keeps its meaning when opsem learns of newer ones.
inline Json called_json(const Operator& op) {
  OperatorName name = op.spelling();
  if (const Graph* graph = graph_of(op)) return {{"op", name.op}, {"graph", graph_json(*graph)}};
  if (name.release.empty()) name.release = op.provenance().release;
  if (op.meaning().opset > 0) name.attributes.emplace_back("opset", op.meaning().opset);
  return name_json(name);
}

inline Json case_json(const std::string& id, const Operator& op, Span<Tensor> inputs, Reply reply) {
  Json json = {{"id", id}};
  json.update(called_json(op));
  for (const Tensor& input : inputs) json["inputs"].push_back(tensor_json(input));
  // A bound may overflow, and JSON has no infinity.
  if (reply.tolerance) reply.tolerance->absolute = std::min(DBL_MAX, reply.tolerance->absolute);
  return reply_json(json, reply);
}

}  // namespace detail

/// A line for each trial. It fails before it writes if there is none, and stops early if the stream fails.
inline Result<CaseCounts> write_cases(std::ostream& stream, const Operator& op,
                                      const TrialOptions& options = {}) {
  if (const Graph* graph = graph_of(op)) {
    if (const Status status = detail::check_flat(*graph); !status) return status;
  }
  CaseCounts counts;
  const Status status = for_each_trial(op, options, [&](const Trial& trial) {
    const Operator closed = op.with(trial.attributes).value();
    const Reply reply = reply_to(closed, trial.inputs);
    const std::string id = detail::concat("hard-", options.seed, '-', counts.total());
    stream << detail::dump(detail::case_json(id, closed, trial.inputs, reply)) << '\n';
    ++(reply.status ? counts.values : reply.status.has_outputs() ? counts.unspecified : counts.refused);
    return stream.good();
  });
  return {CaseCounts(counts), status};
}

/// The file is replaced only once it is complete.
inline Result<CaseCounts> save_cases(const std::string& path, const Operator& op,
                                     const TrialOptions& options = {}) {
  Result<CaseCounts> counts = CaseCounts();
  const Status saved = detail::replace_file(path, [&](std::ostream& stream) {
    counts = write_cases(stream, op, options);
    if (!counts) stream.setstate(std::ios::failbit);
  });
  return counts && !saved ? saved : counts;
}

OPSEM_END_NAMESPACE

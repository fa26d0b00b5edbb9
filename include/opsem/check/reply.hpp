// All that an operator answers to one call.
#pragma once

#include <cstddef>
#include <optional>

#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE

/// For each output, row-major positions.
using Positions = detail::Vector<detail::Vector<std::size_t>>;

/// What opsem says to one call.
struct Reply {
  Status status;
  Tensors outputs;                          ///< if the status has outputs
  Positions unspecified;                    ///< likewise
  Provenance provenance;                    ///< if the operator was found
  std::optional<Tolerance> tolerance = {};  ///< if it is approximate on these inputs
};

inline Reply reply_to(const Operator& op, Span<Tensor> inputs) {
  Tensors masks;
  const auto outputs = op.evaluate(inputs, &masks);
  Reply reply = {outputs.status(), {}, {}, op.provenance()};
  if (!reply.status.has_outputs()) return reply;
  reply.outputs = outputs.value_even_if_unspecified();
  reply.tolerance = op.tolerance(detail::constant_types(inputs)).value();
  for (const Tensor& mask : masks) {
    auto& positions = reply.unspecified.emplace_back();
    for (std::size_t position = 0; !reply.status && position < mask.size(); ++position) {
      if (mask.at<bool>(position)) positions.push_back(position);
    }
  }
  return reply;
}

inline Reply reply_to(const Result<Operator>& op, Span<Tensor> inputs) {
  return op ? reply_to(*op, inputs) : Reply{op.status(), {}, {}, {}};
}

OPSEM_END_NAMESPACE

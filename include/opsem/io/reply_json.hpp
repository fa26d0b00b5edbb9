// An operator's answer in the JSON of `eval`.
#pragma once

#include <cstddef>

#include "opsem/check/reply.hpp"
#include "opsem/io/tensor_json.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline Json failure_json(const Status& status) {
  if (status.answer() != Answer::refused) return {{"unsupported", status.message()}};
  return {{"error", name_of(status.refusal())}, {"message", status.message()}};
}

inline Json tolerance_json(const Tolerance& bound) {
  return {{"relative", bound.relative}, {"absolute", bound.absolute}};
}

/// Adds the answer to the fields that `json` has.
inline Json reply_json(Json json, const Reply& reply) {
  if (!reply.status.has_outputs()) {
    json.update(failure_json(reply.status));
    return json;
  }
  for (const Tensor& output : reply.outputs) json["outputs"].push_back(tensor_json(output));
  if (!reply.status) {
    for (const auto& positions : reply.unspecified)
      json["unspecified"].push_back(list_json<std::size_t>(positions));
    json["message"] = reply.status.message();
  }
  if (reply.tolerance) json["tolerance"] = tolerance_json(*reply.tolerance);
  json["evidence"] = name_of(reply.provenance.evidence);
  return json;
}

}  // namespace detail
OPSEM_END_NAMESPACE

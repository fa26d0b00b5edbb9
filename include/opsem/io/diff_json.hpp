// A diff's report as JSON.
#pragma once

#include <string>

#include "opsem/check/diff/report.hpp"
#include "opsem/io/case_writer.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline Json dtypes_json(DTypeSet dtypes) {
  Json names = Json::array();
  for_each_dtype(dtypes, [&](DType dtype) { names.push_back(name_of(dtype)); });
  return names;
}

/// As a case, but a graph goes only by its name.
inline Json example_json(const DiffCall& call) {
  Json json = name_json(call.op.spelling());
  json["inputs"] = Json::array();
  for (const Tensor& input : call.inputs) json["inputs"].push_back(tensor_json(input));
  return reply_json(json, call.reply);
}

inline Json coverage_json(const Coverage& coverage) {
  Json json = {
      {"calls", coverage.trials},
      {"elements", coverage.elements},
      {"dtypes", dtypes_json(coverage.dtypes)},
      {"mixed_types", coverage.mixes_types},
      {"ranks", coverage.trials > 0 ? Json{coverage.lowest_rank, coverage.highest_rank} : Json::array()},
      {"longest_dim", coverage.longest_dim},
      {"attributes", list_json<std::string>(coverage.attributes)},
      {"sweeps", Json::array()}};
  for (const Sweep& sweep : coverage.sweeps) {
    json["sweeps"].push_back({{"dtype", name_of(sweep.dtype)},
                              {"domain", sweep.domain},
                              {"total", sweep.total},
                              {"tried", sweep.tried},
                              {"left_out", sweep.left_out},
                              {"differing", sweep.differing}});
  }
  return json;
}

inline Json causes_json(const Causes& causes) {
  Json list = Json::array();
  for (const Cause& cause : causes)
    list.push_back({{"aspect", cause.aspect}, {"a", cause.a}, {"b", cause.b}, {"text", to_string(cause)}});
  return list;
}

inline void add_difference_json(const Discrepancy& difference, Json& json) {
  const auto as_case = [](const std::string& id, const DiffCall& call) {
    return case_json(id, call.op, call.inputs, call.reply);
  };
  const Json a = as_case("a", difference.a);
  json["kind"] = name_of(difference.kind);
  json["inputs"] = a["inputs"];
  json["a"] = a;
  json["b"] = as_case("b", difference.b);
  json["causes"] = causes_json(difference.causes);
  json["other_rules"] = causes_json(difference.other_rules);
}

inline Json diff_json(const DiffReport& report) {
  Json json = {{"verdict", name_of(report.verdict)}};
  if (report.difference) add_difference_json(*report.difference, json);
  if (!report.proof.empty()) json["proof"] = report.proof;
  json["count"] = count_compared(report.coverage);
  json["domain"] = coverage_json(report.coverage);
  json["differing_types"] = dtypes_json(report.differing_types);
  json["types_b_refuses"] = dtypes_json(report.types_b_refuses);
  json["paired"] = list_json<std::string>(report.pairings);
  json["notes"] = list_json<std::string>(report.notes);
  if (report.tolerance) {
    json["tolerance"] = tolerance_json(*report.tolerance);
    json["within_tolerance"] = report.within_tolerance;
  }
  json["set_aside"] = Json::array();
  for (const SetAside& entry : report.set_aside) {
    json["set_aside"].push_back({{"side", entry.is_of_b ? "b" : "a"},
                                 {"answer", name_of(entry.answer)},
                                 {"cause", entry.cause},
                                 {"count", entry.count},
                                 {"example", example_json(entry.example)}});
  }
  return json;
}

}  // namespace detail
OPSEM_END_NAMESPACE

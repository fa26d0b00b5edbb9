// Case files, format 1: an operator, its inputs, and what the real framework did with them.
#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/check/reply.hpp"
#include "opsem/io/file.hpp"
#include "opsem/io/tensor_json.hpp"

OPSEM_BEGIN_NAMESPACE

struct Case {
  std::string id;
  std::size_t line = 0;

  /// `invalid` if the case is malformed, `unsupported` if it uses a type that opsem lacks. Then only `id` and
  /// `line` can be relied on.
  Status status;

  OperatorName name;
  std::string graph;  ///< the text of a graph file, if that stands for the operator; `name.op` then labels it
  Tensors inputs;

  // What is expected: outputs, a refusal, or neither.
  Tensors outputs;
  Refusal error = Refusal::none;
  Positions unspecified;
  std::optional<Tolerance> tolerance;
};

namespace detail {

inline Status read_tensors(const Json& list, std::string_view role, Tensors& tensors) {
  if (!list.is_array()) return invalid(role, "s must be a list of tensors");
  for (const Json& item : list) {
    const auto tensor = tensor_from_json(item);
    if (!tensor) return tensor.status().within(role, ' ', tensors.size());
    tensors.push_back(*tensor);
  }
  return {};
}

inline Status read_unspecified(const Json& lists, Case& into) {
  into.unspecified.resize(into.outputs.size());
  if (lists.is_null() || (lists.is_array() && lists.empty())) return {};
  const Status malformed = invalid("unspecified must hold, for each output, a list of flat indices into it");
  if (!lists.is_array() || lists.size() != into.outputs.size()) return malformed;
  for (std::size_t output = 0; output < lists.size(); ++output) {
    if (!lists[output].is_array()) return malformed;
    for (const Json& item : lists[output]) {
      const auto position = parse_element<std::uint64_t>(scalar_text(item));
      if (!position || *position >= into.outputs[output].size()) return malformed;
      into.unspecified[output].push_back(static_cast<std::size_t>(*position));
    }
  }
  return {};
}

inline Status read_tolerance(const Json& json, Case& into) {
  if (json.is_null()) return {};
  const auto bound = [&](const char* name) {
    const Json& number = field(json, name);
    return number.is_null() ? 0 : parse_number<double>(scalar_text(number)).value_or(-1);
  };
  if (json.is_object()) into.tolerance = {bound("relative"), bound("absolute")};
  if (into.tolerance && into.tolerance->relative >= 0 && into.tolerance->absolute >= 0) return {};
  return invalid("tolerance must hold the numbers relative and absolute, neither negative");
}

inline Status read_expectation(const Json& json, Case& into) {
  const Json& outputs = field(json, "outputs");
  const Json& error = field(json, "error");
  if (const Status status = read_tolerance(field(json, "tolerance"), into); !status) return status;
  if (!error.is_null()) {
    if (!outputs.is_null()) return invalid("a case has outputs or an error, not both");
    for (const Refusal kind :
         {Refusal::shape, Refusal::dtype, Refusal::attribute, Refusal::division_by_zero, Refusal::value}) {
      if (error == name_of(kind)) into.error = kind;
    }
    if (into.error != Refusal::none) return {};
    return invalid("error must be shape, dtype, attribute, division_by_zero or value, not ",
                   Quoted{scalar_text(error)});
  }
  if (outputs.is_null()) return {};
  const Status status = read_tensors(outputs, "output", into.outputs);
  return status ? read_unspecified(field(json, "unspecified"), into) : status;
}

inline Status read_operator(const Json& json, Case& into) {
  const Json& graph = field(json, "graph");
  if (graph.is_null()) return read_name(json, into.name);
  if (!graph.is_object()) return invalid("graph must be an object, as in a graph file");
  for (const char* key : {"version", "backend", "attrs"}) {
    if (!field(json, key).empty()) return invalid("a case with a graph has no ", key, "; its nodes do");
  }
  into.name.op = field(json, "op").is_null() ? "graph" : scalar_text(field(json, "op"));
  into.graph = dump(graph);
  return {};
}

inline Case case_from_json(const Json& json, std::size_t line) {
  Case result;
  result.line = line;
  result.id = field(json, "id").is_null() ? concat("line ", line) : scalar_text(field(json, "id"));
  result.status = read_operator(json, result);
  if (result.status) result.status = read_tensors(field(json, "inputs"), "input", result.inputs);
  if (result.status) result.status = read_expectation(json, result);
  return result;
}

}  // namespace detail

/// Calls `visit(case)` for each case, holding one at a time. Fails, naming the line, where the text is not
/// JSON.
template <class Visit>
Status for_each_case(std::istream& stream, Visit&& visit) {
  for (detail::JsonStream objects(stream); objects.more();) {
    const std::size_t line = objects.line();
    const auto json = objects.next();
    if (!json) return json.status();
    visit(detail::case_from_json(*json, line));
  }
  return {};
}

template <class Visit>
Status for_each_case(const std::string& path, Visit&& visit) {
  std::ifstream stream;
  const Status status = detail::open_to_read(path, stream);
  return (status ? for_each_case(stream, visit) : status).within(detail::short_path(path));
}

OPSEM_END_NAMESPACE

// Runs a case through the catalog, and holds the answer against what the case expects.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>

#include "opsem/check/compare.hpp"
#include "opsem/frameworks/catalog.hpp"
#include "opsem/io/case_file.hpp"
#include "opsem/io/graph_file.hpp"

OPSEM_BEGIN_NAMESPACE

/// Where outputs are optional, a case asks for as many as it expects, unless it gives `num_outputs` itself.
inline Reply reply_to(const Case& given) {
  if (!given.status) return {given.status, {}, {}, {}};
  if (!given.graph.empty()) {
    std::istringstream text(given.graph);
    const auto graph = read_graph(text);
    return reply_to(graph ? as_operator(*graph, given.name.op) : graph.status(), given.inputs);
  }
  const auto has_count = [](const Attributes& attributes) {
    return std::any_of(attributes.begin(), attributes.end(),
                       [](const Attribute& attribute) { return attribute.name == "num_outputs"; });
  };
  const auto op = find(given.name);
  if (!op || given.outputs.empty() || !has_count(op->attributes()) || has_count(given.name.attributes))
    return reply_to(op, given.inputs);
  OperatorName name = given.name;
  name.attributes.emplace_back("num_outputs", given.outputs.size());
  return reply_to(find(name), given.inputs);
}

struct Verdict {
  enum class Kind : std::uint8_t { passed, failed, unsupported, invalid };

  Kind kind = Kind::passed;
  std::string reason;
};

namespace detail {

inline Vector<std::size_t> without(Vector<std::size_t> positions, Vector<std::size_t> excused) {
  std::sort(excused.begin(), excused.end());
  const auto is_excused = [&](std::size_t position) {
    return std::binary_search(excused.begin(), excused.end(), position);
  };
  positions.erase(std::remove_if(positions.begin(), positions.end(), is_excused), positions.end());
  return positions;
}

/// Empty if they agree.
inline std::string output_difference(const Case& expected, const Reply& reply, std::size_t output) {
  const Tensor& want = expected.outputs[output];
  const Tensor& got = reply.outputs[output];
  if (want.dtype() != got.dtype() || want.shape() != got.shape()) {
    return concat("got ", to_string(got.type()), ", want ", to_string(want.type()));
  }
  const auto marked = without(reply.unspecified[output], expected.unspecified[output]);
  if (!marked.empty())
    return concat("opsem leaves element ", marked[0], " unspecified, and the case does not");
  const auto tolerance = reply.tolerance ? expected.tolerance : std::nullopt;
  const auto differing = without(differing_positions(got, want, tolerance), expected.unspecified[output]);
  if (differing.empty()) return {};
  return concat(
      differing.size(), " of ", want.size(), " differ; element ", differing[0], ": got ",
      element_text(got, differing[0]), ", want ", element_text(want, differing[0]),
      expected.tolerance && !tolerance ? " (the operator is exact, so the tolerance does not apply)" : "");
}

}  // namespace detail

inline Verdict judge(const Case& expected, const Reply& reply) {
  using detail::concat;
  using Kind = Verdict::Kind;
  const Status& status = reply.status;
  if (status.answer() == Answer::invalid) return {Kind::invalid, status.message()};
  if (status.answer() == Answer::unsupported) return {Kind::unsupported, status.message()};
  if (expected.error != Refusal::none) {
    if (status.is_refused_for(expected.error)) return {};
    const std::string got =
        status.has_outputs() ? "outputs" : concat(name_of(status.refusal()), " (", status.message(), ')');
    return {Kind::failed, concat("want the error ", name_of(expected.error), ", got ", got)};
  }
  if (expected.outputs.empty())
    return {Kind::invalid, "the case expects nothing: it has neither outputs nor an error"};
  if (!status.has_outputs()) return {Kind::failed, concat("want outputs, got a refusal: ", status.message())};
  if (reply.outputs.size() != expected.outputs.size()) {
    return {Kind::failed, concat("got ", reply.outputs.size(), " outputs, want ", expected.outputs.size())};
  }
  for (std::size_t output = 0; output < reply.outputs.size(); ++output) {
    const std::string difference = detail::output_difference(expected, reply, output);
    if (!difference.empty()) return {Kind::failed, concat("output ", output, ": ", difference)};
  }
  return {};
}

OPSEM_END_NAMESPACE

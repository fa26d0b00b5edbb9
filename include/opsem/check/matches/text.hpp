// Says in a few lines on what a kernel is wrong, and what it computes instead.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "opsem/check/diff/causes.hpp"
#include "opsem/check/diff/text.hpp"
#include "opsem/check/matches/match.hpp"
#include "opsem/check/matches/requantization.hpp"
#include "opsem/check/matches/rivals.hpp"
#include "opsem/core/tensor_text.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

inline std::string inputs_text(const Call& call) {
  const bool is_one_row = call.op->signature().is_elementwise && call.want.outputs[0].size() == 1;
  const Names names = diffing::input_names(*call.op);
  std::string list;
  for (std::size_t index = 0; index < call.trial.inputs.size(); ++index) {
    const Tensor& input = call.trial.inputs[index];
    if (input.type().omitted()) continue;
    const bool is_plain = is_one_row && input.size() == 1 && !input.type().quantization && call.fault.empty();
    append_item(list, names[index], " = ", is_plain ? element_text(input, 0) : diffing::literal_of(input));
  }
  for (const auto& [name, value] : call.trial.attributes) append_item(list, name, " = ", to_string(value));
  return list;
}

inline std::string outcome_text(const Call& call) {
  if (!call.fault.empty()) return call.fault;
  const auto [output, at] = call.first_wrong();
  const Tensor& got = call.got.outputs[output];
  const Tensor& want = call.want.outputs[output];
  std::string text = call.wrong.size() > 1 ? concat("in output ", output, ", ") : "";
  if (want.size() > 1)
    text += concat("at ", coordinates_of(static_cast<std::int64_t>(at), want.shape()), ", ");
  text += concat("got ", element_text(got, at), ", want ", element_text(want, at));
  if (const auto bound = diffing::joint_tolerance(call.want.tolerance, call.got.tolerance);
      bound && is_float(want.dtype()) && std::isfinite(hard::real_at(want, at)))
    text += concat(" within ",
                   cast<float>(bound->absolute + bound->relative * std::abs(hard::real_at(want, at))));
  return call.is_unwritten(output, at) ? text + "; it seems never to be written" : text;
}

inline std::string scheme_text(const Candidates& schemes, Match& match) {
  constexpr std::size_t most = 3;
  std::string list;
  for (const Candidate& scheme : schemes) {
    if (!match.follows.empty() && !scheme.is_known()) break;
    match.follows.push_back(scheme.name);
    const std::string others = identification::also_known_as(scheme);
    if (match.follows.size() <= most)
      list += concat(list.empty() ? "" : "; ", scheme.name, others.empty() ? "" : concat(" (", others, ')'));
  }
  return concat("Yours fits ", list,
                match.follows.size() > most ? concat("; and ", match.follows.size() - most, " more") : "",
                '.');
}

/// A line for each rule in which the rival differs from the reference.
inline std::string causes_text(const Rival& rival, const Call& smallest) {
  std::string text;
  const auto [op, trial] = *rival.pose(*smallest.op, smallest.trial);
  const DiffCall theirs = {op, trial.inputs, reply_to(op, trial.inputs)};
  const DiffCall wanted = {*smallest.op, smallest.trial.inputs,
                           reply_to(*smallest.op, smallest.trial.inputs)};
  const DifferenceKind kind =
      diffing::compare_types(theirs.reply.outputs, wanted.reply.outputs).value_or(DifferenceKind::value);
  for (const Cause& cause : diffing::causes_of({kind, theirs, wanted}))
    text += concat("\n  ", to_string(cause));
  return text;
}

/// A kernel may take a framework's formula, but not its way with subnormals, say.
inline std::string nearest_text(Span<Call> calls, const Operator& reference, Span<Binding> catalog) {
  const Vector<Rival> rivals = find_followers(calls, reference, catalog, Fit::rough);
  if (rivals.empty() && catalog.empty())
    return "Yours follows no variant of the reference. Give that by name to search all operators.";
  if (rivals.empty()) return "Yours follows no known rule.";
  const auto is_nearer = [](const Rival& a, const Rival& b) { return a.exceptions() < b.exceptions(); };
  const Rival& nearest = *std::min_element(rivals.begin(), rivals.end(), is_nearer);
  return concat("Yours resembles ", to_string(nearest.op().spelling()), ", but differs from that on ",
                diffing::counted(nearest.exceptions(), "result"), '.', causes_text(nearest, calls[0]));
}

/// `calls` begins with the smallest that fails.
inline std::string diagnose(Span<Call> calls, const Operator& reference, Span<Binding> catalog,
                            Match& match) {
  if (const Candidates schemes = schemes_followed(calls, catalog); !schemes.empty())
    return scheme_text(schemes, match);
  const Vector<Rival> rivals = find_followers(calls, reference, catalog, Fit::exact);
  if (rivals.empty()) return nearest_text(calls, reference, catalog);
  std::string list;
  for (const Rival& rival : rivals)
    append_item(list, match.follows.emplace_back(to_string(rival.op().spelling())));
  return concat("Yours follows ", list, '.', causes_text(rivals[0], calls[0]));
}

}  // namespace detail::matching
OPSEM_END_NAMESPACE

// Puts recipes into words.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>

#include "opsem/check/diff/text.hpp"
#include "opsem/convert/recipes/recipe.hpp"
#include "opsem/core/tensor_text.hpp"
#include "opsem/op/explain.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

inline constexpr std::size_t most_shown = 32;

/// Only its type, if it is empty or long.
inline std::string literal_of(const Tensor& tensor) {
  return tensor.size() == 0 || tensor.size() > most_shown ? to_string(tensor.type())
                                                          : diffing::literal_of(tensor);
}

inline std::string joined(const Names& parts, const char* separator) {
  std::string text;
  for (const std::string& part : parts) text += concat(&part == parts.data() ? "" : separator, part);
  return text;
}

/// A value that is used once is written where it is used, as far as that leaves the lines short. A constant
/// that is named after its value needs no line.
inline std::string graph_lines(const Graph& graph, const char* indent) {
  constexpr std::size_t longest_inlined = 40;
  std::string text;
  for (const auto& [name, value] : graph.constants) {
    if (!parse_number<double>(name)) text += concat(indent, name, " = ", literal_of(value), '\n');
  }
  std::map<std::string, int> uses;
  for (const Node& node : graph.nodes) {
    for (const std::string& input : node.inputs) ++uses[input];
  }
  std::map<std::string, std::string> inlined = {{"", "none"}};
  for (const auto& [op, inputs, outputs] : graph.nodes) {
    Names arguments;
    for (const std::string& input : inputs)
      arguments.push_back(inlined.count(input) > 0 ? inlined[input] : input);
    for (const auto& [key, value] : op.spelling().attributes)
      arguments.push_back(concat(key, '=', to_string(value)));
    const std::string& name = op.spelling().op;
    const std::string call = concat(name.substr(name.find('.') + 1), '(', joined(arguments, ", "), ')');
    if (outputs.size() == 1 && uses[outputs[0]] == 1 && call.size() <= longest_inlined) {
      inlined[outputs[0]] = call;
    } else {
      text += concat(indent, joined(outputs, ", "), " = ", call, '\n');
    }
  }
  return text;
}

inline std::string reply_text(const Reply& reply) {
  if (!reply.status.has_outputs()) return concat("refuses (", name_of(reply.status.refusal()), ')');
  Names outputs;
  for (const Tensor& output : reply.outputs) outputs.push_back(literal_of(output));
  return reply.status ? concat("gives ", joined(outputs, " and ")) : "leaves it unspecified";
}

inline std::string counterexample_text(const Discrepancy& difference) {
  const DiffCall& a = difference.a;
  const DiffCall& b = difference.b;
  Names inputs;
  for (const Tensor& input : a.inputs) inputs.push_back(literal_of(input));
  const std::string on = concat("on ", joined(inputs, " "));
  if (!b.reply.status.has_outputs() || diffing::compare_types(a.reply.outputs, b.reply.outputs) ||
      a.reply.outputs[0].size() <= most_shown)
    return concat(on, " the source ", reply_text(a.reply), ", and the recipe ", reply_text(b.reply));
  return concat(on, " the recipe ",
                difference.kind == DifferenceKind::value ? "gives other values" : "leaves some unspecified",
                "; the JSON has the data");
}

inline std::string check_text(const RecipeCheck& check) {
  if (!check.report)
    return concat(check.verdict == MapVerdict::differ ? "cannot run it: " : "unknown: ", check.remark);
  if (check.verdict == MapVerdict::proved_equal) return "proved equal";
  if (holds(check.verdict))
    return concat("no difference found", check.report->tolerance ? " beyond the order of summation" : "");
  return check.except.empty() ? "differs" : concat("holds except on ", joined(check.except, "; "));
}

inline std::string recipe_text(const Recipe& recipe) {
  std::string text = concat(describe_types(recipe.dtypes), ": ",
                            holds(recipe.verdict)                       ? "the recipe holds"
                            : recipe.verdict == MapVerdict::unsupported ? "unsupported"
                                                                        : "no exact mapping");
  text += recipe.reason.empty() ? "\n" : concat(": ", recipe.reason, '\n');
  if (recipe.graph.nodes.empty()) return text;
  if (recipe.verdict == MapVerdict::no_exact_mapping) text += "  the closest, which is wrong:\n";
  if (recipe.verdict == MapVerdict::differ) text += "  the closest, which is wrong only in corner cases:\n";
  if (recipe.has_sample_shapes) {
    Names shapes;
    for (const auto& [name, type] : recipe.graph.inputs) shapes.push_back(concat(name, ' ', type.shape));
    text += concat("  for the sample shapes ", joined(shapes, ", "), "; give your own:\n");
  }
  for (const auto& [name, type] : recipe.graph.inputs) {
    if (!type.quantization || type.quantization->scales().size() != 1) continue;
    text += concat("  for ", name, " with scale ", type.quantization->scales()[0], " and zero point ",
                   type.quantization->zero_points()[0], ":\n");
  }
  if (count_in(recipe.dtypes) > 1 && !recipe.graph.constants.empty())
    text += concat("  on ", recipe.graph.inputs[0].type.dtype, ":\n");
  text += graph_lines(recipe.graph, "    ");
  for (const RecipeCheck& check : recipe.checks) {
    text += concat("  ", check.backend, ": ", check_text(check), '\n');
    if (check.report && check.report->difference)
      text += concat("    ", counterexample_text(*check.report->difference), '\n');
    if (check.may_fuse && (holds(check.verdict) || !check.except.empty()))
      text += "    that takes each node alone; this backend fuses nodes, which can change results\n";
  }
  if (!recipe.shorter) return text;
  return text + concat("  shorter, except on ", joined(recipe.shorter_except, "; "), ":\n",
                       graph_lines(*recipe.shorter, "    "));
}

}  // namespace detail::recipes

inline std::string to_string(const Mapping& mapping) {
  std::string text = detail::concat(to_string(mapping.source.spelling()), " to ", mapping.target, '\n');
  std::string samples;
  for (const Attribute& sample : mapping.samples) detail::append_item(samples, sample.name);
  if (!samples.empty()) text += detail::concat("sample values stand for ", samples, "; give your own\n");
  for (const Recipe& recipe : mapping.recipes) text += "\n" + detail::recipes::recipe_text(recipe);
  return text;
}

OPSEM_END_NAMESPACE

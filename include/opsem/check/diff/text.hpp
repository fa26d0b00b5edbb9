// A diff's report, for people.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/check/diff/compare_replies.hpp"
#include "opsem/check/diff/links.hpp"
#include "opsem/core/tensor_text.hpp"
#include "opsem/op/explain.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

inline std::string counted(std::uint64_t count, std::string_view thing) {
  return concat(count, ' ', thing, count == 1 ? "" : "s");
}

/// As the command line reads it, unless it is long, or empty in a way that brackets cannot show.
inline std::string literal_of(const Tensor& tensor) {
  constexpr std::size_t most_shown = 200;
  const TensorType& type = tensor.type();
  if (type.omitted()) return "none";
  const bool hides_dims =
      std::find(type.shape.begin(), type.shape.end(), 0) - type.shape.begin() + 1 < type.shape.rank();
  if (hides_dims || tensor.size() > most_shown) return to_string(type);
  std::string fields;
  if (const auto& scaling = type.quantization) {
    const auto list = [](auto items) {
      return to_string(items.size() == 1 ? AttributeValue(items[0]) : AttributeValue::list_of(items));
    };
    fields = concat("{scale=", list(scaling->scales()), ",zero_point=", list(scaling->zero_points()),
                    scaling->axis() ? concat(",axis=", *scaling->axis()) : "", '}');
  }
  return concat(type.weak ? "weak" : name_of(type.dtype), fields, ':', to_string(tensor));
}

inline std::string inputs_text(const DiffCall& call) {
  const Names names = input_names(call.op);
  std::string text;
  for (std::size_t index = 0; index < call.inputs.size(); ++index)
    text += concat(index == 0 ? "" : "  ", names[index], " = ", literal_of(call.inputs[index]));
  return text;
}

inline std::string reply_text(const Reply& reply) {
  const Status& status = reply.status;
  if (status.answer() == Answer::refused)
    return concat("refused (", name_of(status.refusal()), "): ", status.message());
  if (!status.has_outputs()) return concat("unsupported: ", status.message());
  std::string text;
  for (const Tensor& output : reply.outputs) text += concat(text.empty() ? "" : "  ", literal_of(output));
  return status ? text : concat(text, "  unspecified: ", status.message());
}

inline std::string_view headline(DifferenceKind kind) {
  constexpr std::string_view texts[] = {"the values differ", "the shapes differ", "the types differ",
                                        "B leaves unspecified what A defines", "B refuses what A defines"};
  return texts[static_cast<std::size_t>(kind)];
}

inline std::string coverage_text(const Coverage& coverage) {
  if (coverage.trials == 0) return "nothing, as B refuses every call";
  const bool has_one_rank = coverage.lowest_rank == coverage.highest_rank;
  return concat(counted(coverage.elements, "result"), " of ", counted(coverage.trials, "call"), " on ",
                describe_types(coverage.dtypes), coverage.mixes_types ? ", also beside other types" : "",
                has_one_rank ? "; rank " : concat("; ranks ", coverage.lowest_rank, " to "),
                coverage.highest_rank, ", dims up to ", coverage.longest_dim);
}

inline std::string sweep_text(const Sweep& sweep) {
  return concat(sweep.domain, ": ", sweep.tried < sweep.total ? concat(sweep.tried, " of ") : "",
                counted(sweep.total, "input"), ", of which ", sweep.differing, " differ",
                sweep.left_out > 0 ? concat(" and ", sweep.left_out, " have no value in A") : "");
}

inline std::string set_aside_text(const SetAside& entry) {
  const bool is_unspecified = entry.answer == Answer::unspecified;
  const std::string_view what = is_unspecified                    ? "A leaves unspecified"
                                : entry.answer == Answer::refused ? "A refuses"
                                : entry.is_of_b                   ? "unsupported for B:"
                                                                  : "unsupported for A:";
  const std::string attributes = to_string(OperatorName{{}, {}, {}, entry.example.op.spelling().attributes});
  const std::string example =
      entry.example.inputs.empty() ? "" : concat(", such as ", inputs_text(entry.example));
  return concat(what, ' ', counted(entry.count, is_unspecified ? "result" : "call"), " (", entry.cause, ')',
                example, example.empty() || attributes.empty() ? "" : "  ",
                example.empty() ? "" : attributes);
}

/// Labelled lines, with a label shown only on the first of a run.
class Lines {
 public:
  void add(std::string_view label, const std::string& line) {
    constexpr std::size_t width = 12;
    const std::string_view shown = label == last_ ? "" : label;
    text += concat("  ", shown, std::string(width - shown.size(), ' '), line, '\n');
    last_ = label;
  }

  std::string text;

 private:
  std::string_view last_;
};

inline void add_difference(const Discrepancy& difference, Lines& lines) {
  const std::string inputs[] = {inputs_text(difference.a), inputs_text(difference.b)};
  const bool are_shared = std::equal(difference.a.inputs.begin(), difference.a.inputs.end(),
                                     difference.b.inputs.begin(), difference.b.inputs.end(), same_tensor);
  lines.add("A", to_string(difference.a.op.spelling()));
  lines.add("B", to_string(difference.b.op.spelling()));
  lines.add("inputs", inputs[0]);
  if (!are_shared) lines.add("B's inputs", inputs[1]);
  lines.add("A gives", reply_text(difference.a.reply));
  lines.add("B gives", reply_text(difference.b.reply));
  for (const Cause& cause : difference.causes) lines.add("why", to_string(cause));
  for (const Cause& rule : difference.other_rules) lines.add("other rules", to_string(rule));
}

}  // namespace detail::diffing

/// Several lines, the verdict first.
inline std::string to_string(const DiffReport& report) {
  namespace diffing = detail::diffing;
  using detail::concat;
  diffing::Lines lines;
  lines.text = report.difference       ? concat("differ: ", diffing::headline(report.difference->kind), '\n')
               : !report.proof.empty() ? concat("proved equal: ", report.proof, '\n')
                                       : "no difference found\n";
  if (report.difference) diffing::add_difference(*report.difference, lines);
  if (report.differing_types != DTypeSet{})
    lines.add("types", concat("differences were found on ", detail::describe_types(report.differing_types)));
  if (report.types_b_refuses != DTypeSet{})
    lines.add("types", concat("A takes and B refuses ", detail::describe_types(report.types_b_refuses)));
  for (const std::string& pairing : report.pairings) lines.add("paired", pairing);
  lines.add("compared", diffing::coverage_text(report.coverage));
  for (const Sweep& sweep : report.coverage.sweeps) lines.add("swept", diffing::sweep_text(sweep));
  std::string varied;
  for (const std::string& name : report.coverage.attributes) detail::append_item(varied, name);
  if (!varied.empty()) lines.add("varied", varied);
  if (const auto& bound = report.tolerance) {
    lines.add("approximate",
              concat("compared within the declared tolerance, at its tightest ",
                     static_cast<float>(bound->absolute), " + ", static_cast<float>(bound->relative),
                     " * |value|; ", diffing::counted(report.within_tolerance, "result"), " needed it"));
  }
  for (const std::string& note : report.notes) lines.add("note", note);
  for (const SetAside& entry : report.set_aside) lines.add("set aside", diffing::set_aside_text(entry));
  return lines.text;
}

OPSEM_END_NAMESPACE

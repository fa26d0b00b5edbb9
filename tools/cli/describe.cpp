// list, explain and infer: the commands that describe operators without running them.
#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/frameworks/catalog.hpp"
#include "opsem/io/tensor_json.hpp"

#include "commands.hpp"
#include "report.hpp"

namespace opsem::cli {
namespace {

/// The pattern's parts between its stars must occur in order, in any case.
bool matches(std::string_view name, std::string_view pattern) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  for (const auto* at = name.begin(); !pattern.empty();) {
    const std::string_view part = pattern.substr(0, pattern.find('*'));
    pattern.remove_prefix(std::min(part.size() + 1, pattern.size()));
    at = std::search(at, name.end(), part.begin(), part.end(), same_letter);
    if (at == name.end() && !part.empty()) return false;
    at += part.size();
  }
  return true;
}

Json statements_json(const Statements& statements, const char* key) {
  Json list = Json::array();
  for (const auto& [aspect, text, when, rule] : statements) {
    list.push_back({{key, aspect}, {"text", text}});
    if (!when.empty()) list.back()["when"] = when;
    if (!rule.empty()) list.back()["rule"] = rule;
  }
  return list;
}

Json provenance_json(const Provenance& provenance) {
  Json json = {{"evidence", name_of(provenance.evidence)}, {"release", provenance.release}};
  if (!provenance.source.empty()) json["source"] = provenance.source;
  return json;
}

Json releases_json(const Explanation& explanation) {
  Json list = Json::array();
  for (const Provenance& release : explanation.releases) list.push_back(provenance_json(release));
  return list;
}

void print_statements(const char* title, const Statements& statements) {
  if (statements.empty()) return;
  Table table;
  std::string_view previous;
  for (const auto& [aspect, text, when, rule] : statements) {
    table.push_back({aspect == previous ? "" : aspect, when.empty() ? text : concat('(', when, ") ", text)});
    previous = aspect;
  }
  std::cout << '\n' << title << '\n';
  print_table(table, "  ");
}

std::string span_of_releases(const Explanation& explanation) {
  if (explanation.releases.empty()) return {};
  const std::string_view oldest = explanation.releases.front().release;
  const std::string_view newest = explanation.releases.back().release;
  return oldest == newest ? concat(newest) : concat(oldest, " to ", newest);
}

Json optional_json(const std::optional<std::int64_t>& number) { return number ? Json(*number) : Json(); }
std::string optional_text(const std::optional<std::int64_t>& number) {
  return number ? concat(*number) : "unknown";
}

struct ListOptions {
  std::string pattern;
  bool json = false;

  std::vector<Flag> flags() { return {{"PATTERN", "", "Part of a name; * stands for any text", &pattern}}; }
};

struct ExplainOptions {
  std::string op;
  bool json = false;

  std::vector<Flag> flags() { return {{"OP", "", "The operator", &op, Flag::required}}; }
};

struct InferOptions {
  std::string op;
  Words inputs;
  bool json = false;

  std::vector<Flag> flags() { return {operator_flag(op), inputs_flag("TYPE", inputs)}; }
};

Exit run_list(const ListOptions& options) {
  Json list = Json::array();
  Table table;
  for (const std::string& name : operator_names()) {
    if (!matches(name, options.pattern)) continue;
    const auto explanation = explain(name);
    if (!explanation) return fail(explanation.status());
    list.push_back({{"op", name}, {"releases", releases_json(*explanation)}});
    table.push_back({name, concat('(', explanation->inputs, ')'), span_of_releases(*explanation)});
  }
  options.json ? print_json(list) : print_table(table);
  if (table.empty())
    std::cerr << concat("opsem: no operator matches ", detail::Quoted{options.pattern}, '\n');
  return Exit::done;
}

Exit run_explain(const ExplainOptions& options) {
  const auto explanation = explain(options.op);
  if (!explanation) return fail(explanation.status(), options.json);
  if (options.json) {
    Json json = {
        {"op", explanation->name}, {"backend", explanation->backend}, {"inputs", explanation->inputs}};
    json.update(provenance_json(explanation->provenance));
    json["attributes"] = statements_json(explanation->attributes, "name");
    json["rules"] = statements_json(explanation->rules, "aspect");
    json["elsewhere"] = statements_json(explanation->elsewhere, "aspect");
    json["releases"] = releases_json(*explanation);
    print_json(json);
    return Exit::done;
  }
  std::cout << printable(explanation->name) << " (" << explanation->inputs << ")\n";
  if (!explanation->backend.empty()) std::cout << "Backend: " << explanation->backend << '\n';
  std::cout << "Evidence: " << describe(explanation->provenance) << '\n';
  print_statements("Attributes", explanation->attributes);
  print_statements("Rules", explanation->rules);
  print_statements("At other releases or with other attributes", explanation->elsewhere);
  Statements releases;
  for (const Provenance& known : explanation->releases) {
    if (!known.release.empty())
      releases.push_back({concat(known.release), describe({known.evidence, {}, known.source}), {}});
  }
  print_statements("Releases", releases);
  return Exit::done;
}

Exit run_infer(const InferOptions& options) {
  TensorTypes inputs;
  for (const std::string& text : options.inputs) {
    const auto type = parse_tensor_type(text);
    if (!type) return fail(type.status());
    inputs.push_back(*type);
  }
  const auto op = operator_from(options.op);
  const auto outputs = op ? op->infer(inputs) : op.status();
  if (!outputs) return fail(outputs.status(), options.json);
  const auto flops = op->flops(inputs).value();
  const auto plan = op->prepare(inputs);  // fails for unknown dims
  const auto scratch = plan ? std::optional(static_cast<std::int64_t>(plan->scratch_bytes())) : std::nullopt;

  Json json;
  Table table;
  for (const TensorType& output : *outputs) {
    json["outputs"].push_back(detail::type_json(output));
    table.push_back({"output", to_string(output)});
  }
  json.update({{"flops", optional_json(flops)},
               {"scratch_bytes", optional_json(scratch)},
               {"evidence", name_of(op->evidence())}});
  table.insert(table.end(), {{"flops", optional_text(flops)},
                             {"scratch bytes", optional_text(scratch)},
                             {"evidence", describe(op->provenance())}});
  options.json ? print_json(json) : print_table(table);
  return Exit::done;
}

}  // namespace

Command list_command() { return command("list", "List the operators", run_list); }
Command explain_command() {
  return command("explain", "Show an operator's rules, types, releases and evidence", run_explain);
}
Command infer_command() {
  return command("infer", "Give the output types, FLOPs and scratch bytes", run_infer);
}

}  // namespace opsem::cli

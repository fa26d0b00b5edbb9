// eval and check: the commands that run operators for their answers.
#include "opsem/io/replay.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iostream>
#include <string>
#include <string_view>

#include "opsem/io/reply_json.hpp"

#include "commands.hpp"
#include "report.hpp"

namespace opsem::cli {
namespace {

std::string describe_values(const Tensor& tensor) {
  constexpr std::size_t most_shown = 1000;
  if (tensor.size() <= most_shown) return to_string(tensor);
  std::string first;
  for (std::size_t position = 0; position < 8; ++position)
    detail::append_item(first, detail::element_text(tensor, position));
  return concat(first, ", ... (", tensor.size(), " elements; -o and --json give them all)");
}

void add_rows(Table& table, const std::string& op, const Reply& reply) {
  if (!reply.status.has_outputs()) table.push_back({op, describe_failure(reply.status)});
  for (const Tensor& output : reply.outputs) {
    table.push_back(
        {&output == reply.outputs.data() ? op : "", to_string(output.type()), describe_values(output)});
  }
  if (reply.status.answer() == Answer::unspecified)
    table.push_back({"", concat("unspecified: ", reply.status.message())});
  if (const auto& bound = reply.tolerance)
    table.push_back(
        {"", concat("approximate: within ", bound->absolute, " + ", bound->relative, " * |value|")});
  const bool doubtful = reply.status.has_outputs() && reply.provenance.evidence == Evidence::assumed;
  if (doubtful) table.push_back({"", describe(reply.provenance)});
}

Status save(const std::string& path, const Tensors& outputs) {
  if (outputs.size() == 1) return save_npy(path, outputs[0]);
  const std::string stem = detail::has_npy_suffix(path) ? path.substr(0, path.rfind('.')) : path;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    if (const Status status = save_npy(concat(stem, '.', index, ".npy"), outputs[index]); !status)
      return status;
  }
  return {};
}

class Tally {
 public:
  void add(const std::string& path, const Case& given, const Verdict& verdict) {
    const auto kind = static_cast<std::size_t>(verdict.kind);
    ++counts_[kind];
    if (verdict.kind == Verdict::Kind::passed) return;
    failures_.push_back({{"id", given.id},
                         {"file", path},
                         {"line", given.line},
                         {"verdict", names[kind]},
                         {"reason", verdict.reason}});
  }

  std::size_t count(Verdict::Kind kind) const { return counts_[static_cast<std::size_t>(kind)]; }
  std::size_t total() const { return count(Verdict::Kind::passed) + failures_.size(); }

  void print(bool as_json) const {
    Json json = {{"cases", total()}};
    std::string summary;
    for (std::size_t kind = 0; kind < names.size(); ++kind) {
      json[names[kind]] = counts_[kind];
      if (kind < 2 || counts_[kind] > 0) detail::append_item(summary, counts_[kind], ' ', names[kind]);
    }
    json["failures"] = failures_;
    if (as_json) return print_json(json);
    for (const Json& failure : failures_) {
      const auto text = [&](const char* key) { return detail::scalar_text(failure[key]); };
      std::cout << printable(concat(text("file"), ':', text("line"), ": ", text("id"), ": ", text("verdict"),
                                    ": ", text("reason")))
                << '\n';
    }
    std::cout << summary << '\n';
  }

 private:
  static constexpr std::array<const char*, 4> names = {"passed", "failed", "unsupported", "invalid"};

  std::array<std::size_t, names.size()> counts_ = {};
  Json failures_ = Json::array();
};

struct EvalOptions {
  Words operators;
  Words inputs;
  Words files;
  std::string output;
  bool json = false;

  std::vector<Flag> flags() {
    return {{"OP", "", "Operators, or graph files", &operators},
            inputs_flag("TENSOR", inputs, Flag::optional),
            {"-o,--output", "FILE", "Save the output as .npy; several become FILE.0.npy and so on", &output},
            {"--cases", "FILE", "Answer every case of a file, a JSON line each", &files}};
  }
};

struct CheckOptions {
  Words files;
  bool json = false;

  std::vector<Flag> flags() { return {{"FILE", "", "Case files", &files, Flag::required}}; }
};

Exit eval_operators(const EvalOptions& options) {
  if (options.operators.empty()) return fail(invalid("eval needs an operator before -i, or --cases FILE"));
  const auto inputs = load_inputs(options.inputs);
  if (!inputs) return fail(inputs.status());

  Exit worst = Exit::done;
  Table table;
  Tensors outputs;
  for (const std::string& op : options.operators) {
    const Reply reply = reply_to(operator_from(op), *inputs);
    worst = std::max(worst, exit_for(reply.status));
    outputs.insert(outputs.end(), reply.outputs.begin(), reply.outputs.end());
    if (options.json) {
      print_json(detail::reply_json({{"id", op}}, reply));
    } else if (exit_for(reply.status) == Exit::unusable) {
      fail(reply.status);
    } else {
      add_rows(table, op, reply);
    }
  }
  print_table(table);
  if (options.output.empty() || worst != Exit::done) return worst;
  const Status saved = save(options.output, outputs);
  return saved ? Exit::done : fail(saved);
}

Exit run_eval(const EvalOptions& options) {
  if (options.files.empty()) return eval_operators(options);
  if (!options.operators.empty() || !options.inputs.empty() || !options.output.empty())
    return fail(invalid("--cases excludes an operator, -i and -o"));
  Exit worst = Exit::done;
  for (const std::string& path : options.files) {
    const Status status = for_each_case(path, [&](const Case& given) {
      print_json(detail::reply_json({{"id", given.id}}, reply_to(given)));
      if (given.status.answer() == Answer::invalid)
        worst = fail(given.status.within(path, ": line ", given.line));
    });
    if (!status) worst = fail(status);
  }
  return worst;
}

Exit run_check(const CheckOptions& options) {
  Tally tally;
  bool readable = true;
  for (const std::string& path : options.files) {
    const std::size_t before = tally.total();
    Status status = for_each_case(
        path, [&](const Case& given) { tally.add(path, given, judge(given, reply_to(given))); });
    if (status && tally.total() == before) status = invalid(path, ": it holds no cases");
    if (!status) fail(status);
    readable = readable && status;
  }
  tally.print(options.json);
  if (!readable || tally.count(Verdict::Kind::invalid) > 0) return Exit::unusable;
  if (tally.count(Verdict::Kind::failed) > 0) return Exit::differs_or_refused;
  return tally.count(Verdict::Kind::unsupported) > 0 ? Exit::unusable : Exit::done;
}

}  // namespace

Command eval_command() { return command("eval", "Run operators on the same inputs, side by side", run_eval); }
Command check_command() {
  return command("check", "Replay case files against their expected results", run_check);
}

}  // namespace opsem::cli

// diff: the smallest input on which two operators part ways.
#include "opsem/check/diff.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opsem/io/diff_json.hpp"
#ifdef _OPENMP
#include "opsem/adapters/openmp.hpp"
#endif

#include "commands.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "type_flags.hpp"

namespace opsem::cli {
namespace {

using detail::Quoted;

struct DiffFlags {
  std::string a;
  std::string b;
  std::string dtype;
  Words types;
  Words fixed;
  std::int64_t seed = 0;
  std::int64_t count = static_cast<std::int64_t>(DiffOptions().inputs.count);
  bool varies_attributes = false;
  bool exhaustive = false;
  std::string shard;
  bool json = false;

  std::vector<Flag> flags() {
    return {{"A", "", "The source: an operator, or a graph file", &a, Flag::required},
            {"B", "", "What should give the same answers", &b, Flag::required},
            dtypes_flag(dtype),
            inputs_flag("TYPE", types, Flag::optional),
            {"--fix", "NAME=TENSOR", "Hold one of A's inputs at a value", &fixed},
            {"--seed", "S", "Chooses the inputs", &seed},
            {"--count", "N", "Calls to draw for each side", &count},
            {"--vary-attributes", "", "Also choose the optional attributes that are left out",
             &varies_attributes},
            {"--exhaustive", "", "Try every value of up to 32 bits of operands, on all cores", &exhaustive},
            {"--shard", "I/N", "Only part I, from 1 to N, of an exhaustive run", &shard}};
  }
};

Status read_shard(std::string_view text, Shard& shard) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const auto index = detail::parse_number<std::int64_t>(text.substr(0, slash));
  const auto count = detail::parse_number<std::int64_t>(text.substr(std::min(slash + 1, text.size())));
  if (!index || !count) return invalid("--shard is written I/N, as in 1/4, and not ", Quoted{text});
  shard = {*index, *count};
  return {};
}

Status read_fixed(const std::string& text, const Operator& op, Tensors& fixed) {
  const Names names = detail::diffing::input_names(op);
  const std::size_t mark = text.find('=');
  const auto index =
      static_cast<std::size_t>(std::find(names.begin(), names.end(), text.substr(0, mark)) - names.begin());
  if (mark == std::string::npos || index == names.size()) {
    return invalid("--fix is written NAME=TENSOR, with one of ", detail::list_words(op.signature().inputs),
                   ", and not ", Quoted{text});
  }
  const auto tensor = load_inputs({text.substr(mark + 1)});
  if (!tensor) return tensor.status();
  fixed.resize(std::max(fixed.size(), index + 1));
  fixed[index] = tensor->front();
  return {};
}

Result<DiffOptions> read_options(const DiffFlags& given, const Operator& a) {
  if (given.seed < 0 || given.count < 1) return invalid("--seed must be at least 0, and --count at least 1");
  if (!given.shard.empty() && !given.exhaustive) return invalid("--shard needs --exhaustive");
  DiffOptions options;
  options.inputs.seed = static_cast<std::uint64_t>(given.seed);
  options.inputs.count = static_cast<std::size_t>(given.count);
  options.inputs.vary_optional_attributes = given.varies_attributes;
  options.exhaustive = given.exhaustive;
#ifdef _OPENMP
  options.parallel_for = openmp_parallel_for();
#endif
  Status status = read_dtype_list(given.dtype, options.inputs.dtypes);
  status = status.and_also(read_input_types(given.types, options.inputs.types));
  if (status && !given.shard.empty()) status = read_shard(given.shard, options.shard);
  for (const std::string& text : given.fixed)
    status = status.and_also(read_fixed(text, a, options.inputs.fixed));
  return {std::move(options), status};
}

Result<DiffReport> diff_showing_progress(const Operator& a, const Operator& b, DiffOptions options) {
  Progress progress("inputs tried");
  options.progress = std::ref(progress);
  return diff(a, b, options);
}

/// A side that is refused outright gives no verdict, so exit status 1 always means a difference.
Exit unusable(const Status& status, bool json) {
  fail(status, json);
  return Exit::unusable;
}

Exit run_diff(const DiffFlags& given) {
  const auto a = operator_from(given.a);
  const auto b = a ? operator_from(given.b) : a.status();
  const auto options = b ? read_options(given, *a) : b.status();
  const auto report = options ? diff_showing_progress(*a, *b, *options) : options.status();
  if (!report) return unusable(report.status(), given.json);
  if (given.json) {
    print_json(detail::diff_json(*report));
  } else {
    std::istringstream lines(to_string(*report));
    for (std::string line; std::getline(lines, line);) std::cout << printable(line) << '\n';
  }
  return report->difference ? Exit::differs_or_refused : Exit::done;
}

}  // namespace

Command diff_command() {
  return command("diff", "Find the smallest input on which two operators differ", run_diff);
}

}  // namespace opsem::cli

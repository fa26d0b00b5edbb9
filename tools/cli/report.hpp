// How the commands print: failures, JSON and tables.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "opsem/core/status.hpp"
#include "opsem/io/json_stream.hpp"
#include "opsem/io/load.hpp"
#include "opsem/op/operator.hpp"

#include "commands.hpp"

namespace opsem::cli {

using detail::concat;
using detail::Json;

inline Exit exit_for(const Status& status) {
  if (status.has_outputs()) return Exit::done;
  return status.answer() == Answer::refused ? Exit::differs_or_refused : Exit::unusable;
}

/// Text from a file must not steer the terminal.
inline std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return text;
}

inline void print_json(const Json& json) { std::cout << detail::dump(json) << '\n'; }

inline Json failure_json(const Status& status) {
  if (status.answer() != Answer::refused) return {{"unsupported", status.message()}};
  return {{"error", name_of(status.refusal())}, {"message", status.message()}};
}

inline std::string describe_failure(const Status& status) {
  if (status.answer() == Answer::refused)
    return concat("refused (", name_of(status.refusal()), "): ", status.message());
  return concat(status.answer() == Answer::unsupported ? "unsupported: " : "", status.message());
}

/// With `json`, what the framework refuses and what opsem lacks are answers, and go to standard output.
inline Exit fail(const Status& status, bool json = false) {
  if (json && status.answer() != Answer::invalid) {
    print_json(failure_json(status));
  } else {
    std::cerr << "opsem: " << printable(describe_failure(status)) << '\n';
  }
  return exit_for(status);
}

inline std::string describe(const Provenance& provenance) {
  const auto [evidence, release, source] = provenance;
  if (evidence == Evidence::assumed) return concat("assumed to be like ", release);
  if (evidence == Evidence::read) return concat("read in ", source);
  return release.empty() ? "recorded" : concat("recorded from ", release);
}

using Table = std::vector<std::vector<std::string>>;

inline void print_table(const Table& rows, const std::string& indent = "") {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    // A row's last cell may run on without widening its column.
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : rows) {
    std::string line = indent;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += row[column];
      if (column + 1 < row.size()) line.append(widths[column] - row[column].size() + 2, ' ');
    }
    std::cout << printable(line.erase(line.find_last_not_of(' ') + 1)) << '\n';
  }
}

inline Flag inputs_flag(const std::string& kind, Words& inputs, Flag::Need need = Flag::required) {
  return {"-i,--input", kind, "The inputs, in the framework's order", &inputs, need};
}

inline Flag operator_flag(std::string& op) {
  return {"OP", "", "The operator, or a graph file", &op, Flag::required};
}

/// An operator's name or a graph file. Required attributes may be left open.
Result<Operator> operator_from(const std::string& text);

inline Result<Tensors> load_inputs(const Words& texts) {
  Tensors tensors;
  for (const std::string& text : texts) {
    const auto tensor = load_tensor(text);
    if (!tensor) return invalid(tensor.status().message());
    tensors.push_back(*tensor);
  }
  return tensors;
}

}  // namespace opsem::cli

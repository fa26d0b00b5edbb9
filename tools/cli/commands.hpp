// The commands, each a thin shell over the library. They describe their flags as data, so that only main.cpp
// knows the parser.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace opsem::cli {

enum class Exit { done = 0, differs_or_refused = 1, unusable = 2 };

using Words = std::vector<std::string>;

struct Flag {
  enum Need { optional, required };

  std::string names;  ///< `-i,--input`, or `OP` for a positional one
  std::string kind;   ///< of its value, for the help: `FILE`
  std::string help;
  std::variant<bool*, std::int64_t*, double*, std::string*, Words*> target;
  Need need = optional;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Flag> flags;
  std::function<Exit()> run;  ///< prints the result; it owns what the flags point to
};

/// `Flags` has the member `json`, and `flags()`, which point to its other members.
template <class Flags>
Command command(std::string name, std::string summary, Exit (*run)(const Flags&)) {
  const auto options = std::make_shared<Flags>();
  std::vector<Flag> flags = options->flags();
  flags.push_back({"--json", "", "Print JSON", &options->json});
  return {std::move(name), std::move(summary), std::move(flags), [options, run] { return run(*options); }};
}

Command eval_command();
Command check_command();
Command list_command();
Command explain_command();
Command infer_command();
Command bench_command();
Command diff_command();
Command map_command();
Command cases_command();
Command identify_command();
Command lower_command();

}  // namespace opsem::cli

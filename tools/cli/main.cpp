// Parses the command line.
#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <CLI/CLI.hpp>

#include "opsem/core/scanner.hpp"
#include "opsem/core/suggest.hpp"

#include "commands.hpp"

namespace opsem::cli {
namespace {

constexpr const char* notation =
    R"(An operator is framework.Op[@release][/backend][(attribute=value, ...)], or a graph file.
A tensor is a .npy path or a literal: int32:[[-3,3],[5,7]], [-3], 2.5, weak:2, int8{scale=0.5}:[1].
A type is float32[1,?,224,224], or float32[*] for an unknown rank.
Exit status: 0 done; 1 results differ, or the framework refuses; 2 bad usage, unreadable or unsupported.)";

/// CLI11 would split `[1,2]` at its commas, and take `-inf` for `-i nf`. A leading space stops both, and
/// means nothing to a literal.
std::string shield_literal(std::string_view argument) {
  const bool is_list = !argument.empty() && argument.front() == '[' && argument.back() == ']';
  const bool is_negative = argument.substr(0, 1) == "-" && detail::parse_number<double>(argument).has_value();
  return (is_list || is_negative ? " " : "") + std::string(argument);
}

std::vector<Command> all_commands() {
  return {eval_command(),     check_command(), list_command(), explain_command(),
          infer_command(),    diff_command(),  map_command(),  cases_command(),
          identify_command(), lower_command(), bench_command()};
}

void add_flag(CLI::App& app, const Flag& flag) {
  const auto add = [&](auto* target) {
    if constexpr (std::is_same_v<decltype(target), bool*>) {
      return app.add_flag(flag.names, *target, flag.help);
    } else {
      return app.add_option(flag.names, *target, flag.help)->type_name(flag.kind);
    }
  };
  std::visit(add, flag.target)->required(flag.need == Flag::required);
}

class CommandLine {
 public:
  CommandLine() {
    app_.footer(notation);
    app_.require_subcommand(1);
    for (const Command& command : commands_) {
      CLI::App* subcommand = app_.add_subcommand(command.name, command.summary);
      for (const Flag& flag : command.flags) add_flag(*subcommand, flag);
      subcommand->callback([this, &command] { chosen_ = &command; });
    }
  }

  Exit run(std::vector<std::string> arguments) {
    if (arguments.size() > 1 && arguments[0] == "--json") std::swap(arguments[0], arguments[1]);
    if (!arguments.empty() && !knows(arguments.front())) return Exit::unusable;
    std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::done : Exit::unusable;
    }
    return chosen_->run();
  }

 private:
  bool knows(const std::string& word) {
    if (word.substr(0, 1) == "-") return true;
    detail::Suggester suggester(word);
    for (const CLI::App* command : app_.get_subcommands({})) {
      if (command->get_name() == word) return true;
      suggester.consider(command->get_name());
    }
    std::cerr << detail::concat("opsem: unknown command ", detail::Quoted{word}, " (see --help)",
                                suggester.hint(), '\n');
    return false;
  }

  CLI::App app_{"What exactly an operator computes, in each framework and release.", "opsem"};
  const std::vector<Command> commands_ = all_commands();
  const Command* chosen_ = nullptr;
};

}  // namespace
}  // namespace opsem::cli

int main(int argc, char** argv) {
  using opsem::cli::Exit;
  try {
    std::vector<std::string> arguments;
    for (int index = 1; index < argc; ++index) arguments.push_back(opsem::cli::shield_literal(argv[index]));
    const Exit status = opsem::cli::CommandLine().run(arguments);
    if (std::cout.flush()) return static_cast<int>(status);
    std::cerr << "opsem: cannot write to standard output\n";
  } catch (const std::exception& error) {
    std::cerr << "opsem: " << error.what() << '\n';
  }
  return static_cast<int>(Exit::unusable);
}

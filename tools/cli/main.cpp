// Parses the command line.
#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <CLI/CLI.hpp>

#include "opsem/core/scanner.hpp"
#include "opsem/core/suggest.hpp"

#include "commands.hpp"

namespace opsem::cli {
namespace {

constexpr const char* notation = R"(An operator is framework.Op[@release][/backend][(attribute=value, ...)].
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

class CommandLine {
 public:
  CommandLine() {
    app_.footer(notation);
    app_.require_subcommand(1);
    app_.add_flag("--json", options_.json, "Print JSON");

    CLI::App* eval =
        add("eval", "Run operators on the same inputs, side by side", [](const Options& options) {
          return options.files.empty() ? run_eval(options) : run_eval_cases(options);
        });
    CLI::Option* cases =
        eval->add_option("--cases", options_.files, "Answer every case of a file, a JSON line each");
    cases->type_name("FILE");
    eval->add_option("OP", options_.operators, "Operators")->excludes(cases);
    add_inputs(eval, "TENSOR")->excludes(cases);
    eval->add_option("-o,--output", options_.output,
                     "Save the output as .npy; several become FILE.0.npy and so on")
        ->type_name("FILE")
        ->excludes(cases);

    add("check", "Replay case files against their expected results", run_check)
        ->add_option("FILE", options_.files, "Case files")
        ->required();
    add("list", "List the operators", run_list)
        ->add_option("PATTERN", options_.pattern, "Part of a name; * stands for any text");
    add_operator(add("explain", "Show an operator's rules, types, releases and evidence", run_explain));
    add_inputs(add_operator(add("infer", "Give the output types, FLOPs and scratch bytes", run_infer)),
               "TYPE")
        ->required();

    CLI::App* bench = add_operator(add("bench", "Time a prepared operator", run_bench));
    add_inputs(bench, "TENSOR")->required();
    bench->add_option("--threads", options_.threads, "Threads to use")->check(CLI::Range(1, 1024));
  }

  Exit run(std::vector<std::string> arguments) {
    if (!arguments.empty() && !knows(arguments.front())) return Exit::unusable;
    std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::done : Exit::unusable;
    }
    return chosen_(options_);
  }

 private:
  using Command = Exit (*)(const Options&);

  CLI::App* add(const std::string& name, const std::string& description, Command command) {
    CLI::App* subcommand = app_.add_subcommand(name, description);
    subcommand->add_flag("--json", options_.json, "Print JSON");
    subcommand->callback([this, command] { chosen_ = command; });
    return subcommand;
  }

  CLI::App* add_operator(CLI::App* command) {
    command->add_option("OP", options_.operators, "The operator")
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
    return command;
  }

  CLI::Option* add_inputs(CLI::App* command, const std::string& kind) {
    return command->add_option("-i,--input", options_.inputs, "The inputs, in the framework's order")
        ->type_name(kind);
  }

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
  Options options_;
  Command chosen_ = nullptr;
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

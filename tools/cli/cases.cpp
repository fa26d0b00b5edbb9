// cases: hard inputs with their expected results, for a converter in any language.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "opsem/io/case_writer.hpp"

#include "commands.hpp"
#include "report.hpp"
#include "type_flags.hpp"

namespace opsem::cli {
namespace {

struct CasesFlags {
  std::string op;
  std::string dtype;
  Words inputs;
  std::int64_t seed = 0;
  std::int64_t count = static_cast<std::int64_t>(TrialOptions().count);
  bool varies_attributes = false;
  bool keeps_one_type = false;
  std::string output;
  bool json = false;

  std::vector<Flag> flags() {
    return {
        operator_flag(op),
        dtypes_flag(dtype),
        inputs_flag("TYPE", inputs, Flag::optional),
        {"--seed", "S", "Chooses the inputs", &seed},
        {"--count", "N", "At most this many cases", &count},
        {"--vary-attributes", "", "Also choose the optional attributes that OP leaves out",
         &varies_attributes},
        {"--no-mixed-types", "", "No Python scalars, and no operands that need promotion", &keeps_one_type},
        {"-o,--output", "FILE", "Write the cases there, and print how many there are", &output}};
  }
};

Result<TrialOptions> read_options(const CasesFlags& given) {
  if (given.seed < 0 || given.count < 1) return invalid("--seed must be at least 0, and --count at least 1");
  TrialOptions options;
  options.seed = static_cast<std::uint64_t>(given.seed);
  options.count = static_cast<std::size_t>(given.count);
  options.vary_optional_attributes = given.varies_attributes;
  options.mix_types = !given.keeps_one_type;
  const Status status =
      read_dtype_list(given.dtype, options.dtypes).and_also(read_input_types(given.inputs, options.types));
  return {std::move(options), status};
}

void print_counts(const CasesFlags& given, const CaseCounts& counts) {
  if (given.json) {
    return print_json({{"file", given.output},
                       {"cases", counts.total()},
                       {"values", counts.values},
                       {"unspecified", counts.unspecified},
                       {"refused", counts.refused}});
  }
  std::cout << printable(concat(given.output, ": ", counts.total(), counts.total() == 1 ? " case" : " cases",
                                " (", counts.unspecified, " with unspecified elements, ", counts.refused,
                                " refused)"))
            << '\n';
}

Exit run_cases(const CasesFlags& given) {
  const auto op = operator_from(given.op);
  const auto options = op ? read_options(given) : op.status();
  if (!options) return fail(options.status(), given.json);
  const bool saves = !given.output.empty();
  const auto counts = saves ? save_cases(given.output, *op, *options) : write_cases(std::cout, *op, *options);
  if (!counts) return fail(counts.status(), given.json);
  if (saves) print_counts(given, *counts);
  return Exit::done;
}

}  // namespace

Command cases_command() {
  return command("cases", "Write hard inputs with their expected results, as a case file", run_cases);
}

}  // namespace opsem::cli

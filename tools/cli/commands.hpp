// The commands, each a thin shell over the library. They print their result and return the exit status.
#pragma once

#include <string>
#include <vector>

namespace opsem::cli {

enum class Exit { done = 0, differs_or_refused = 1, unusable = 2 };

struct Options {
  std::vector<std::string> operators;
  std::vector<std::string> inputs;
  std::vector<std::string> files;
  std::string output;
  std::string pattern;
  int threads = 1;
  bool json = false;
};

Exit run_eval(const Options& options);
Exit run_eval_cases(const Options& options);
Exit run_check(const Options& options);
Exit run_list(const Options& options);
Exit run_explain(const Options& options);
Exit run_infer(const Options& options);
Exit run_bench(const Options& options);

}  // namespace opsem::cli

// Reads operators and graph files for every command, so that the optimised ones need not compile that.
#include "opsem/io/graph_file.hpp"

#include "report.hpp"

namespace opsem::cli {

Result<Operator> operator_from(const std::string& text) { return load_operator(text); }

}  // namespace opsem::cli

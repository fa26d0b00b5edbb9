// Reads operators and graph files for every command, compiled once.
#include "opsem/io/graph_file.hpp"

#include "report.hpp"

namespace opsem::cli {

Result<Operator> operator_from(const std::string& text) { return load_operator(text); }

}  // namespace opsem::cli

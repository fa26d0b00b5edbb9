// The flags that narrow the types on which an operator is tried.
#pragma once

#include <sstream>
#include <string>

#include "opsem/io/literal.hpp"

#include "commands.hpp"

namespace opsem::cli {

inline Flag dtypes_flag(std::string& list) {
  return {"--dtype", "T", "Only data of this type, or of these: int8,int16", &list};
}

/// An empty list leaves `dtypes` as it is.
inline Status read_dtype_list(const std::string& list, DTypeSet& dtypes) {
  if (list.empty()) return {};
  std::istringstream names(list + ',');
  dtypes = {};
  for (std::string name; std::getline(names, name, ',');) {
    const auto dtype = dtype_named(name);
    if (!dtype) return invalid("--dtype: ", detail::unknown_dtype_message(name));
    dtypes = dtypes | set_of(*dtype);
  }
  return {};
}

inline Status read_input_types(const Words& texts, TensorTypes& types) {
  for (const std::string& text : texts) {
    const auto type = parse_tensor_type(text);
    if (!type) return type.status();
    types.push_back(*type);
  }
  return {};
}

}  // namespace opsem::cli

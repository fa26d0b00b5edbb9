#pragma once

#include <string>
#include <string_view>

#include "opsem/io/literal.hpp"
#include "opsem/io/npy.hpp"
#include "opsem/io/raw.hpp"

OPSEM_BEGIN_NAMESPACE

/// A literal, or a path that ends in .npy, which may follow a type: `int8{scale=0.5}:weights.npy`.
/// A type with a shape precedes the path of a raw file: `int32[?,64]:dump.bin`. `none` is an omitted optional
/// input.
inline Result<Tensor> load_tensor(std::string_view text) {
  if (detail::is_none(text)) return Tensor();
  if (const auto path = detail::raw_path_in(text)) {
    const auto type = parse_tensor_type(text.substr(0, text.size() - path->size() - 1));
    return type ? load_raw(std::string(*path), *type) : type.status();
  }
  if (!detail::has_npy_suffix(text)) return parse_tensor(text);

  detail::Scanner scanner(text);
  TensorType type;
  if (!dtype_named(text.substr(0, text.find_first_of(":{")))) return load_npy(std::string(text));
  if (const Status status = detail::scan_tensor_prefix(scanner, type); !status)
    return status.within("tensor ", detail::Quoted{text});
  auto tensor = load_npy(std::string(scanner.rest()), type.dtype);
  if (tensor && type.quantization) tensor->set_quantization(*type.quantization);
  return tensor;
}

OPSEM_END_NAMESPACE

#pragma once

#include <string>
#include <string_view>

#include "opsem/io/literal.hpp"
#include "opsem/io/npy.hpp"

OPSEM_BEGIN_NAMESPACE

/// A literal, or a path that ends in .npy, which may follow a type: `int8{scale=0.5}:weights.npy`.
/// `none` is an omitted optional input.
inline Result<Tensor> load_tensor(std::string_view text) {
  if (detail::is_none(text)) return Tensor();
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

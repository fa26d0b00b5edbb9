// Files of bare elements, as a simulator or a debugger dumps them: row-major and little-endian.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/io/npy.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// What follows the colon of `int8{scale=0.5}[2,3]:path`, if the text has that form.
inline std::optional<std::string_view> raw_path_in(std::string_view text) {
  const std::size_t colon = text.find(':');
  const bool has_type = dtype_named(text.substr(0, text.find_first_of("[{"))).has_value();
  if (!has_type || colon == std::string_view::npos || text[colon - 1] != ']') return std::nullopt;
  return text.substr(colon + 1);
}

inline Result<Tensor> read_raw(std::istream& stream, TensorType type) {
  const auto bytes = bytes_left(stream);
  if (!bytes) return invalid("its size cannot be told; copy it to a file first");
  if (std::string start(npy_magic.size(), ' '); *bytes >= 10) {
    stream.read(start.data(), static_cast<std::streamsize>(start.size())).seekg(0);
    if (start == npy_magic) return invalid("it is a .npy file, which has its own shape; leave that out");
  }
  const std::string asked = to_string(type);
  const std::int64_t* open = std::find(type.shape.begin(), type.shape.end(), unknown_dim);
  const int open_axis = open != type.shape.end() ? static_cast<int>(open - type.shape.begin()) : -1;
  if (open_axis >= 0) type.shape[open_axis] = 1;
  if (!type.shape.is_static()) return invalid(asked, " leaves more than one dim open");
  if (const Status status = check_limits(type.dtype, type.shape); !status) return invalid(status.message());

  const auto size = static_cast<std::int64_t>(size_of(type.dtype));
  const std::int64_t needed = element_count(type.shape).value_or(0) * size;
  const bool stretches = open_axis >= 0 && needed > 0;
  if (stretches ? *bytes % needed != 0 : *bytes != needed)
    return invalid("it has ", *bytes, " bytes, and ", asked, " needs ", stretches ? "a multiple of " : "",
                   needed);
  if (stretches) type.shape[open_axis] = *bytes / needed;

  auto tensor = Tensor::zeros(type);
  if (!tensor) return tensor;
  char* data = static_cast<char*>(tensor->data());
  if (!stream.read(data, *bytes)) return invalid("it cannot be read to its end");
  if (!is_little_endian()) reverse_bytes(*tensor);
  return tensor;
}

}  // namespace detail

/// The file holds exactly that tensor. One dim may be unknown, and then follows from the file's size.
inline Result<Tensor> load_raw(const std::string& path, const TensorType& type) {
  std::ifstream stream;
  const Status status = detail::open_to_read(path, stream);
  auto tensor = status ? detail::read_raw(stream, type) : status;
  return tensor ? tensor : tensor.status().within(detail::short_path(path));
}

OPSEM_END_NAMESPACE

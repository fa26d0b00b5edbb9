// NumPy's .npy files: versions 1 to 3, either byte order, C or Fortran order.
//
// The format has no code for bfloat16, float8 or int4. NumPy saves those as raw bytes (`V2`, `V1`), and so
// does opsem; to read such a file, say which type it holds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <istream>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "opsem/core/scanner.hpp"
#include "opsem/core/tensor.hpp"
#include "opsem/io/file.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

inline bool has_npy_suffix(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && (path.substr(dot) == ".npy" || path.substr(dot) == ".NPY");
}

inline bool is_little_endian() { return load_element<std::uint16_t>("\1") == 1; }

inline void reverse_bytes(Tensor& tensor) {
  char* data = static_cast<char*>(tensor.data());
  const std::size_t size = size_of(tensor.dtype());
  for (std::size_t at = 0; at < tensor.size_bytes(); at += size) std::reverse(data + at, data + at + size);
}

/// `i4`, without the byte order.
inline std::string npy_code(DType dtype) {
  const bool raw = contains(dtypes::bfloat16 | dtypes::float8s | dtypes::nibbles, dtype);
  const char kind = raw                        ? 'V'
                    : dtype == DType::bool_    ? 'b'
                    : is_float(dtype)          ? 'f'
                    : is_signed_integer(dtype) ? 'i'
                                               : 'u';
  return concat(kind, size_of(dtype));
}

struct NpyHeader {
  std::string descr;
  std::optional<bool> fortran_order;
  std::optional<Shape> shape;
};

inline Status scan_npy_field(Scanner& scanner, NpyHeader& header) {
  const auto key = scanner.quoted();
  if (!key || !scanner.take(':')) return scanner.expected("a key and ':'");
  if (*key == "descr") {
    header.descr = scanner.quoted().value_or("");
    return header.descr.empty() ? unsupported("structured arrays are not tensors") : Status();
  }
  if (*key == "fortran_order") {
    header.fortran_order = parse_bool(scanner.word());
    return {};
  }
  if (*key != "shape" || !scanner.take('(')) return invalid("unexpected key ", Quoted{*key});
  Shape& shape = header.shape.emplace();
  return scanner.list_until(')', [&] {
    std::string_view word = scanner.word();
    if (!word.empty() && word.back() == 'L') word.remove_suffix(1);  // from Python 2
    const std::int64_t dim = parse_number<std::int64_t>(word).value_or(-1);
    shape.push_back(dim);
    return dim >= 0 ? Status() : invalid(Quoted{word}, " is not a dim");
  });
}

inline Status read_npy_header(std::istream& stream, NpyHeader& header) {
  char start[8] = {};
  stream.read(start, sizeof start);
  if (!stream || std::string_view(start, npy_magic.size()) != npy_magic)
    return invalid("it is not a .npy file");
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) return unsupported("it has .npy version ", version, "; opsem reads 1 to 3");
  std::size_t length = 0;
  for (int byte = 0; byte < (version == 1 ? 2 : 4); ++byte)
    length |= static_cast<std::size_t>(stream.get() & 0xFF) << (8 * byte);
  if (length > 65535) return invalid("its header claims ", length, " bytes");
  std::string text(length, ' ');
  if (!stream.read(text.data(), static_cast<std::streamsize>(length)))
    return invalid("it ends inside its header");

  Scanner scanner(text);
  const Status status = scanner.take('{')
                            ? scanner.list_until('}', [&] { return scan_npy_field(scanner, header); })
                            : scanner.expected("'{'");
  if (!status) return status.within("its header");
  const bool complete = !header.descr.empty() && header.fortran_order && header.shape;
  return complete ? Status() : invalid("its header lacks descr, fortran_order or shape");
}

inline Result<DType> npy_dtype(std::string_view descr, DType expected) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  // ml_dtypes has NumPy save float8_e5m2 as f1.
  if (expected != DType::none &&
      (code == npy_code(expected) || (code == "f1" && expected == DType::float8_e5m2)))
    return expected;
  if (code == "V1" || code == "V2" || code == "f1") {
    return invalid("it holds raw ", code.substr(1),
                   "-byte elements; name a type of that size, as in bfloat16:FILE");
  }
  DType found = DType::none;
  for_each_dtype(dtypes::all, [&](DType dtype) { found = code == npy_code(dtype) ? dtype : found; });
  if (found == DType::none) return unsupported("opsem has no element type for ", Quoted{descr});
  if (expected != DType::none) return invalid("it holds ", found, ", not ", expected);
  return found;
}

/// Nothing for a stream that cannot seek.
inline std::optional<std::int64_t> bytes_left(std::istream& stream) {
  const auto here = stream.tellg();
  if (here < 0) return std::nullopt;
  const auto end = stream.seekg(0, std::ios::end).tellg();
  stream.seekg(here);
  return end - here;
}

inline Result<Tensor> from_fortran_order(const Tensor& stored) {
  auto tensor = Tensor::zeros(stored.type());
  const Shape& shape = stored.shape();
  const std::size_t size = size_of(stored.dtype());
  for (std::size_t position = 0; tensor && position < stored.size(); ++position) {
    const Shape coordinates = coordinates_of(static_cast<std::int64_t>(position), shape);
    std::int64_t source = 0;
    for (int axis = shape.rank() - 1; axis >= 0; --axis) source = source * shape[axis] + coordinates[axis];
    std::memcpy(static_cast<char*>(tensor->data()) + position * size,
                static_cast<const char*>(stored.data()) + static_cast<std::size_t>(source) * size, size);
  }
  return tensor;
}

}  // namespace detail

/// If `expected` is given, the file must hold that type. Nothing is allocated for data that is not there.
inline Result<Tensor> read_npy(std::istream& stream, DType expected = DType::none) {
  detail::NpyHeader header;
  if (const Status status = detail::read_npy_header(stream, header); !status) return status;
  const auto dtype = detail::npy_dtype(header.descr, expected);
  if (!dtype) return dtype.status();
  const TensorType type(*dtype, header.shape.value_or(Shape()));
  if (const Status status = check_limits(type.dtype, type.shape); !status) return invalid(status.message());
  const auto size = static_cast<std::int64_t>(size_of(*dtype));
  const std::int64_t bytes = element_count(type.shape).value_or(0) * size;
  const Status cut_short = invalid("it ends before the ", bytes, " bytes of its ", to_string(type));
  if (detail::bytes_left(stream).value_or(bytes) < bytes) return cut_short;

  auto tensor = Tensor::zeros(type);
  if (!tensor) return tensor;
  char* data = static_cast<char*>(tensor->data());
  if (!stream.read(data, bytes)) return cut_short;
  if (header.descr.front() == (detail::is_little_endian() ? '>' : '<')) detail::reverse_bytes(*tensor);
  return header.fortran_order.value_or(false) ? detail::from_fortran_order(*tensor) : tensor;
}

inline Result<Tensor> load_npy(const std::string& path, DType expected = DType::none) {
  std::ifstream stream;
  const Status status = detail::open_to_read(path, stream);
  auto tensor = status ? read_npy(stream, expected) : status;
  return tensor ? tensor : tensor.status().within(detail::short_path(path));
}

inline void write_npy(std::ostream& stream, const Tensor& tensor) {
  std::string dims;
  for (const std::int64_t dim : tensor.shape()) detail::append_item(dims, dim);
  if (tensor.shape().rank() == 1) dims += ',';
  const char order = size_of(tensor.dtype()) == 1 ? '|' : detail::is_little_endian() ? '<' : '>';
  std::string header = detail::concat("{'descr': '", order, detail::npy_code(tensor.dtype()),
                                      "', 'fortran_order': False, 'shape': (", dims, "), }");
  constexpr std::size_t before_header = 10;
  header.append(63 - (before_header + header.size()) % 64, ' ') += '\n';
  stream << detail::npy_magic << '\1' << '\0' << static_cast<char>(header.size() & 0xFF)
         << static_cast<char>(header.size() >> 8) << header;
  stream.write(static_cast<const char*>(tensor.data()), static_cast<std::streamsize>(tensor.size_bytes()));
}

/// Replaces the file only once the new one is complete.
inline Status save_npy(const std::string& path, const Tensor& tensor) {
  return detail::replace_file(path, [&](std::ostream& stream) { write_npy(stream, tensor); });
}

OPSEM_END_NAMESPACE

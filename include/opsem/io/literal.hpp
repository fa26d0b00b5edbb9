// Tensors and types as people type them: `int32:[[-3,3],[5,7]]`, `2.5`, `weak:2`, `float32[1,?,224]`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/core/suggest.hpp"
#include "opsem/io/element_text.hpp"
#include "opsem/op/coerce.hpp"
#include "opsem/op/name.hpp"
#include "opsem/op/vocabulary.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// An omitted optional input.
constexpr bool is_none(std::string_view text) { return is_one_of(text, "none|None|null"); }

/// From the fields `scale`, `zero_point` and `axis`. Whether their values will do is for an operator to say.
inline Result<Quantization> make_quantization(Span<Attribute> fields) {
  Attribute known[] = {{"scale", {}}, {"zero_point", 0}, {"axis", {}}};
  constexpr AttributeType types[] = {AttributeType::reals, AttributeType::integers, AttributeType::integer};
  for (const auto& [name, value] : fields) {
    std::size_t index = 0;
    while (index < 3 && known[index].name != name) ++index;
    if (index == 3) return invalid("a quantized tensor has scale, zero_point and axis, not ", Quoted{name});
    const auto field = coerce(value, attribute_setting(name, types[index], {}));
    if (!field) return invalid(field.status().message());
    known[index].value = *field;
  }
  const auto& [scale, zero_point, axis] = known;
  if (!scale.value.has_value()) return invalid("a quantized tensor needs a scale");
  return Quantization(scale.value.reals(), zero_point.value.integers(),
                      axis.value.has_value() ? std::optional(axis.value.integers()[0]) : std::nullopt);
}

/// `int8` or `int8{scale=0.5}`, into `type`.
inline Status scan_element_type(Scanner& scanner, TensorType& type) {
  const std::string_view name = scanner.word();
  const auto dtype = dtype_named(name);
  if (!dtype) return invalid(unknown_dtype_message(name));
  type.dtype = *dtype;
  if (!scanner.take('{')) return {};
  Attributes fields;
  if (const Status status = scan_attributes(scanner, '}', fields); !status) return status;
  const auto quantization = make_quantization(fields);
  if (quantization) type.quantization = *quantization;
  return quantization.status();
}

/// Nested lists, as their shape and their elements' words.
class NestedLists {
 public:
  Status scan(Scanner& scanner, int depth = 0) {
    if (!scanner.take('[')) {
      if (rank_ >= 0 && rank_ != depth) return ragged();
      rank_ = depth;
      return words.emplace_back(scanner.word()).empty() ? scanner.expected("a number") : Status();
    }
    if (depth == max_rank) return unsupported("the rank exceeds opsem's limit of ", max_rank);
    if (rank_ >= 0 && depth >= rank_) return ragged();
    if (depth == shape.rank()) shape.push_back(unknown_dim);
    std::int64_t length = 0;
    const Status status = scanner.list_until(']', [&] { return ++length, scan(scanner, depth + 1); });
    if (!status) return status;
    if (length == 0 && rank_ < 0) rank_ = depth + 1;
    if (shape[depth] != unknown_dim && shape[depth] != length) return ragged();
    shape[depth] = length;
    return {};
  }

  /// bool if all are true or false, int32 if all are integers, else float32.
  DType natural_type() const {
    bool bools = !words.empty();
    bool integers = true;
    for (const std::string_view word : words) {
      bools = bools && parse_bool(word).has_value();
      integers = integers && word.find_first_not_of("+-0123456789") == std::string_view::npos;
    }
    return bools ? DType::bool_ : integers ? DType::int32 : DType::float32;
  }

  Shape shape;
  Vector<std::string_view> words;

 private:
  static Status ragged() { return invalid("the lists are not all of one length and depth"); }

  int rank_ = -1;
};

inline DType python_type(const NestedLists& scalar) {
  const DType natural = scalar.natural_type();
  if (natural != DType::int32) return natural == DType::float32 ? DType::float64 : natural;
  return parse_number<std::int64_t>(scalar.words[0]) ? DType::int64 : DType::uint64;
}

/// `type` has what the prefix said; the data supplies the rest.
inline Result<Tensor> scan_tensor_data(Scanner& scanner, TensorType type) {
  NestedLists lists;
  if (const Status status = lists.scan(scanner); !status) return status;
  if (!scanner.done()) return scanner.expected("the end");
  if (type.weak && lists.shape.rank() > 0) return invalid("weak: takes one Python scalar, not a list");
  type.shape = lists.shape;
  if (type.omitted()) type.dtype = type.weak ? python_type(lists) : lists.natural_type();
  auto tensor = Tensor::zeros(type);
  for (std::size_t position = 0; tensor && position < lists.words.size(); ++position) {
    if (const Status status = set_element(*tensor, position, lists.words[position]); !status) return status;
  }
  return tensor;
}

/// Consumes `int8{...}:` or `weak:`, if the text starts with a word and one of those marks.
inline Status scan_tensor_prefix(Scanner& scanner, TensorType& type) {
  Scanner ahead = scanner;
  const std::string_view word = ahead.word();
  if (word.empty() || !(ahead.sees(':') || ahead.sees('{'))) return {};
  if (word == "weak") {
    type.weak = true;
    scanner = ahead;
  } else if (const Status status = scan_element_type(scanner, type); !status) {
    return status;
  }
  return scanner.take(':') ? Status() : scanner.expected("':'");
}

inline Status scan_dims(Scanner& scanner, Shape& shape) {
  if (!scanner.take('[')) return scanner.expected("dims, such as [2,?], [] or [*],");
  if (scanner.take('*')) {
    shape = Shape::unranked();
    return scanner.take(']') ? Status() : scanner.expected("']'");
  }
  return scanner.list_until(']', [&] {
    const Scanner before = scanner;
    const std::string_view word = scanner.word();
    const auto dim = word == "?" ? std::optional(unknown_dim) : parse_number<std::int64_t>(word);
    if (!dim || *dim < unknown_dim) return before.expected("a dim or '?'");
    shape.push_back(*dim);
    return Status();
  });
}

}  // namespace detail

/// Without a type, integers are int32 and other numbers float32. A value that does not fit is an error.
inline Result<Tensor> parse_tensor(std::string_view text) {
  detail::Scanner scanner(text);
  TensorType type;
  const Status status = detail::scan_tensor_prefix(scanner, type);
  auto tensor = status ? detail::scan_tensor_data(scanner, type) : status;
  return tensor ? tensor : tensor.status().within("tensor ", detail::Quoted{text});
}

/// `float32[1,?,224]`, `float32[*]`, `int8{scale=0.5}[4]`, or `weak:2` for the type of that Python scalar.
inline Result<TensorType> parse_tensor_type(std::string_view text) {
  if (detail::is_none(text)) return TensorType();
  if (text.substr(0, 5) == "weak:") {
    const auto scalar = parse_tensor(text);
    return scalar ? Result<TensorType>(scalar->type()) : scalar.status();
  }
  detail::Scanner scanner(text);
  TensorType type;
  Status status = detail::scan_element_type(scanner, type);
  if (status) status = detail::scan_dims(scanner, type.shape);
  if (status && !scanner.done()) status = scanner.expected("the end");
  return {std::move(type), status.within("type ", detail::Quoted{text})};
}

OPSEM_END_NAMESPACE

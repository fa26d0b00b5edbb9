// Tensors, types and attribute values in the JSON of case files.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "opsem/io/json_stream.hpp"
#include "opsem/io/literal.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Null if it is absent, or if `object` is no object.
inline const Json& field(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found != object.end() ? *found : absent;
}

inline std::string scalar_text(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_float()) return float_text(json.get<double>());
  if (json.is_number_unsigned()) return concat(json.get<std::uint64_t>());
  // The parser calls an integer signed only if it had a minus sign.
  if (json.is_number_integer()) return json == 0 ? "-0" : concat(json.get<std::int64_t>());
  return dump(json);
}

inline Result<AttributeValue> attribute_from_json(const Json& json) {
  if (json.is_null()) return AttributeValue();
  if (json.is_boolean()) return AttributeValue(json.get<bool>());
  if (json.is_string()) {
    const auto text = json.get<std::string>();
    const auto boolean = parse_bool(text);
    return boolean ? AttributeValue(*boolean) : AttributeValue(text);
  }
  std::string text = json.is_array() ? "" : scalar_text(json);
  if (json.is_array()) {
    for (const Json& item : json) append_item(text, scalar_text(item));
    text = concat('[', text, ']');
  }
  Scanner scanner(text);
  const auto value = scan_attribute_value(scanner);
  return value ? value
               : unsupported("an attribute is a bool, a number, a text or a list of numbers, not ",
                             Quoted{text});
}

inline Status read_quantization(const Json& json, TensorType& type) {
  Attributes fields;
  for (const char* key : {"scale", "zero_point", "axis"}) {
    if (field(json, key).is_null()) continue;
    const auto value = attribute_from_json(field(json, key));
    if (!value) return invalid(key, " must be a number or a list of numbers");
    fields.emplace_back(key, *value);
  }
  if (fields.empty()) return {};
  const auto quantization = make_quantization(fields);
  if (quantization) type.quantization = *quantization;
  return quantization.status();
}

inline Result<TensorType> type_from_json(const Json& json) {
  const Json& name = field(json, "dtype");
  const Json& dims = field(json, "shape");
  const Json& weak = field(json, "weak");
  if (!name.is_string() || !dims.is_array()) return invalid("a tensor needs a dtype and a shape");
  if (!weak.is_null() && !weak.is_boolean()) return invalid("weak must be true or false");
  const auto dtype = dtype_named(name.get<std::string>());
  if (!dtype) return unsupported(unknown_dtype_message(name.get<std::string>()));
  TensorType type(*dtype, {});
  type.weak = weak == true;
  for (const Json& item : dims) {
    const std::int64_t dim = parse_element<std::int64_t>(scalar_text(item)).value_or(-1);
    if (dim < 0) return invalid(Quoted{scalar_text(item)}, " is not a dim");
    type.shape.push_back(dim);
  }
  const Status status = read_quantization(json, type);
  return {std::move(type), status};
}

inline Result<Tensor> tensor_from_json(const Json& json) {
  if (json.is_null()) return Tensor();
  const auto type = type_from_json(json);
  if (!type) return type.status();
  const Json& data = field(json, "data");
  if (!data.is_array()) return invalid("a tensor needs its data, as one flat list");
  if (!type->shape.too_deep() && element_count(type->shape) != static_cast<std::int64_t>(data.size())) {
    return invalid("the shape is ", type->shape, ", but data has ", data.size(), " elements");
  }
  auto tensor = Tensor::zeros(*type);
  for (std::size_t position = 0; tensor && position < data.size(); ++position) {
    if (const Status status = set_element(*tensor, position, scalar_text(data[position])); !status)
      return status;
  }
  return tensor;
}

template <class T>
Json list_json(Span<T> items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(item);
  return list;
}

/// An unknown dim is null, and so is the shape of an unknown rank.
inline Json type_json(const TensorType& type) {
  Json shape = type.shape.has_rank() ? Json::array() : Json();
  for (const std::int64_t dim : type.shape) shape.push_back(dim == unknown_dim ? Json() : Json(dim));
  Json json = {{"dtype", name_of(type.dtype)}, {"shape", shape}};
  if (type.weak) json["weak"] = true;
  if (const auto& quantization = type.quantization) {
    json["scale"] = list_json(quantization->scales());
    json["zero_point"] = list_json(quantization->zero_points());
    if (const auto axis = quantization->axis()) json["axis"] = *axis;
  }
  return json;
}

inline Json tensor_json(const Tensor& tensor) {
  Json data = Json::array();
  visit_dtype(tensor.dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    for (std::size_t position = 0; position < tensor.size(); ++position) {
      const auto value = widen(tensor.at<T>(position));
      if constexpr (is_float(dtype_of<T>)) {
        data.push_back(std::isfinite(value) ? Json(double{value}) : Json(float_text(value)));
      } else {
        data.push_back(value);
      }
    }
  });
  Json json = type_json(tensor.type());
  json["data"] = std::move(data);
  return json;
}

}  // namespace detail
OPSEM_END_NAMESPACE

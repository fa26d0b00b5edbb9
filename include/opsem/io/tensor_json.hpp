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

inline Status read_name(const Json& json, OperatorName& name) {
  if (!field(json, "op").is_string()) return invalid("it needs an op");
  const auto parsed = parse_operator_name(field(json, "op").get<std::string>());
  if (!parsed) return parsed.status();
  name = *parsed;
  for (const auto& [key, part] : {std::pair("version", &name.release), std::pair("backend", &name.backend)}) {
    const Json& given = field(json, key);
    if (given.is_null()) continue;
    if (!given.is_string()) return invalid(key, " must be a string");  // as a number, 2.10 would be 2.1
    if (!part->empty() && given != *part) return invalid("op names another ", key, " than the field does");
    *part = given.get<std::string>();
  }
  const Json& attributes = field(json, "attrs");
  if (!attributes.is_null() && !attributes.is_object()) return invalid("attrs must be an object");
  for (const auto& item : attributes.items()) {
    const auto value = attribute_from_json(item.value());
    if (!value) return value.status().within(Quoted{item.key()});
    name.attributes.emplace_back(item.key(), *value);
  }
  return {};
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

inline Status read_dtype(const Json& json, TensorType& type) {
  const std::string name = scalar_text(field(json, "dtype"));
  const auto dtype = dtype_named(name);
  if (dtype) type.dtype = *dtype;
  return dtype ? Status() : unsupported(unknown_dtype_message(name));
}

/// An unknown dim is null.
inline Status read_shape(const Json& json, bool allows_unknown, TensorType& type) {
  if (!field(json, "shape").is_array()) return invalid("a shape is a list of dims");
  type.shape = {};
  for (const Json& item : field(json, "shape")) {
    const std::int64_t dim = parse_element<std::int64_t>(scalar_text(item)).value_or(unknown_dim);
    if (dim < 0 && !(allows_unknown && item.is_null()))
      return invalid(Quoted{scalar_text(item)}, " is not a dim");
    type.shape.push_back(dim);
  }
  return {};
}

inline Result<TensorType> type_from_json(const Json& json) {
  const Json& weak = field(json, "weak");
  if (!field(json, "dtype").is_string() || !field(json, "shape").is_array())
    return invalid("a tensor needs a dtype and a shape");
  if (!weak.is_null() && !weak.is_boolean()) return invalid("weak must be true or false");
  TensorType type;
  type.weak = weak == true;
  Status status = read_dtype(json, type);
  if (status) status = read_shape(json, /*allows_unknown=*/false, type);
  if (status) status = read_quantization(json, type);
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

inline Json real_json(double value) { return std::isfinite(value) ? Json(value) : Json(float_text(value)); }

template <class T>
Json list_json(Span<T> items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(item);
  return list;
}

inline Json attribute_json(const AttributeValue& value) {
  using Kind = AttributeValue::Kind;
  if (value.kind() == Kind::none) return {};
  if (value.kind() == Kind::text) return value.text();
  if (value.kind() == Kind::boolean) return value.integers()[0] != 0;
  Json items = list_json(value.integers());
  for (const double real : value.kind() == Kind::real ? value.reals() : Span<double>())
    items.push_back(real_json(real));
  return value.is_list() ? items : items[0];
}

/// The fields `op`, `version`, `backend` and `attrs` of a case or a node.
inline Json name_json(const OperatorName& name) {
  Json json = {{"op", name.op}};
  if (!name.release.empty()) json["version"] = name.release;
  if (!name.backend.empty()) json["backend"] = name.backend;
  json["attrs"] = Json::object();
  for (const auto& [key, value] : name.attributes) json["attrs"][key] = attribute_json(value);
  return json;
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
  if (tensor.type().omitted()) return {};
  Json data = Json::array();
  visit_dtype(tensor.dtype(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    for (std::size_t position = 0; position < tensor.size(); ++position) {
      const auto value = widen(tensor.at<T>(position));
      if constexpr (is_float(dtype_of<T>)) {
        data.push_back(real_json(value));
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

// Graph files, format 1: one JSON object with inputs, constants, nodes and outputs.
#pragma once

#include <cstddef>
#include <filesystem>
#include <istream>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/frameworks/catalog.hpp"
#include "opsem/graph/as_operator.hpp"
#include "opsem/io/file.hpp"
#include "opsem/io/npy.hpp"
#include "opsem/io/tensor_json.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline constexpr int graph_format = 1;

/// A misspelt `attrs` must not pass for a node without attributes.
inline Status check_keys(const Json& object, std::string_view keys) {
  if (!object.is_object()) return invalid("it must be an object with ", list_words(keys));
  for (const auto& item : object.items()) {
    if (!is_one_of(item.key(), keys))
      return invalid("unknown field ", Quoted{item.key()}, "; the fields are ", list_words(keys));
  }
  return {};
}

inline Status read_names(const Json& object, const char* key, Names& names) {
  const Json& list = field(object, key);
  bool valid = list.is_array();
  for (const Json& item : list) {
    valid = valid && (item.is_string() || item.is_null());
    if (valid) names.push_back(item.is_null() ? "" : item.get<std::string>());
  }
  return valid ? Status() : invalid(key, " must be a list of names");
}

inline Result<GraphInput> graph_input_from_json(const Json& json) {
  if (json.is_string()) return GraphInput{json.get<std::string>()};
  if (const Status status = check_keys(json, "name|dtype|shape|scale|zero_point|axis"); !status)
    return status;
  if (!field(json, "name").is_string()) return invalid("it needs a name");
  GraphInput input = {field(json, "name").get<std::string>()};
  Status status = field(json, "dtype").is_null() ? Status() : read_dtype(json, input.type);
  if (status && !field(json, "shape").is_null())
    status = read_shape(json, /*allows_unknown=*/true, input.type);
  if (status) status = read_quantization(json, input.type);
  if (status) status = check_limits(input.type.dtype, input.type.shape);
  return {std::move(input), status};
}

inline Result<Tensor> constant_from_json(const Json& json, const std::filesystem::path& folder) {
  if (json.is_string()) return parse_tensor(json.get<std::string>());
  if (!json.is_object()) return invalid("it must be a tensor, or a literal such as \"int32:1\"");
  if (!field(json, "file").is_string()) return tensor_from_json(json);
  TensorType type;
  Status status = check_keys(json, "file|dtype|scale|zero_point|axis");
  if (status && !field(json, "dtype").is_null()) status = read_dtype(json, type);
  if (status) status = read_quantization(json, type);
  auto tensor =
      status ? load_npy((folder / field(json, "file").get<std::string>()).string(), type.dtype) : status;
  if (tensor && type.quantization) tensor->set_quantization(*type.quantization);
  return tensor;
}

template <class Find>
Result<Node> node_from_json(const Json& json, Find& find_operator) {
  OperatorName name;
  Names inputs;
  Names outputs;
  Status status = check_keys(json, "op|version|backend|attrs|inputs|outputs|name");
  if (status) status = read_name(json, name);
  if (status) status = read_names(json, "inputs", inputs).and_also(read_names(json, "outputs", outputs));
  if (!status) return status;
  const Result<Operator> op = find_operator(name);
  if (op) return Node{*op, std::move(inputs), std::move(outputs)};
  // The fault is the file's, even where a framework would refuse such a node too.
  return op.status().answer() == Answer::refused ? invalid(op.status().message()) : op.status();
}

template <class Find>
Result<Graph> graph_from_json(const Json& json, const std::filesystem::path& folder, Find& find_operator) {
  const Json& format = field(json, "format");
  if (!format.is_null() && format != graph_format)
    return unsupported("this release reads graph format ", graph_format, ", not ",
                       Quoted{scalar_text(format)});
  const Json& constants = field(json, "constants");
  if (!field(json, "inputs").is_array() || !field(json, "nodes").is_array())
    return invalid("a graph needs the lists inputs, nodes and outputs");
  if (!constants.is_null() && !constants.is_object()) return invalid("constants must map names to tensors");

  Graph graph;
  for (const Json& item : field(json, "inputs")) {
    const auto input = graph_input_from_json(item);
    if (!input) return input.status().within("input ", graph.inputs.size());
    graph.inputs.push_back(*input);
  }
  for (const auto& item : constants.items()) {
    const auto value = constant_from_json(item.value(), folder);
    if (!value) return value.status().within("constant ", Quoted{item.key()});
    graph.constants.push_back({item.key(), *value});
  }
  for (const Json& item : field(json, "nodes")) {
    const auto node = node_from_json(item, find_operator);
    if (!node) return node.status().within("node ", graph.nodes.size());
    graph.nodes.push_back(*node);
  }
  Status status = read_names(json, "outputs", graph.outputs);
  if (status) status = Wiring::of(graph).status();
  return {std::move(graph), status};
}

inline Json names_json(const Names& names) {
  Json list = Json::array();
  for (const std::string& name : names) list.push_back(name.empty() ? Json() : Json(name));
  return list;
}

inline Status check_flat(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (graph_of(node.op) != nullptr) return unsupported("a file cannot hold a graph within a graph");
  }
  return {};
}

inline Json graph_json(const Graph& graph) {
  Json json = {{"format", graph_format},
               {"inputs", Json::array()},
               {"constants", Json::object()},
               {"nodes", Json::array()},
               {"outputs", names_json(graph.outputs)}};
  for (const auto& [name, type] : graph.inputs) {
    Json input = {{"name", name}};
    input.update(type_json(type));
    if (type.omitted()) input.erase("dtype");
    if (!type.shape.has_rank()) input.erase("shape");
    json["inputs"].push_back(input.size() > 1 ? input : Json(name));
  }
  for (const auto& [name, value] : graph.constants) json["constants"][name] = tensor_json(value);
  for (const auto& [op, inputs, outputs] : graph.nodes) {
    Json node = name_json(op.spelling());
    node["inputs"] = names_json(inputs);
    node["outputs"] = names_json(outputs);
    json["nodes"].push_back(std::move(node));
  }
  return json;
}

template <class Deferred>
struct CatalogFinder {
  Result<Operator> operator()(const OperatorName& name) const { return find<Deferred>(name); }
};

}  // namespace detail

/// A constant's `file` is looked for in `folder`. `find_operator(name)` can add operators of one's own to the
/// catalog's.
template <class Find = detail::CatalogFinder<void>>
Result<Graph> read_graph(std::istream& stream, const std::string& folder = {}, Find find_operator = {}) {
  detail::JsonStream objects(stream);
  if (!objects.more()) return invalid("it holds no graph");
  const auto json = objects.next();
  if (!json) return json.status();
  if (objects.more()) return invalid("line ", objects.line(), ": text follows the graph");
  return detail::graph_from_json(*json, folder, find_operator);
}

template <class Find = detail::CatalogFinder<void>>
Result<Graph> load_graph(const std::string& path, Find find_operator = {}) {
  std::ifstream stream;
  const Status status = detail::open_to_read(path, stream);
  const std::string folder = std::filesystem::path(path).parent_path().string();
  auto graph = status ? read_graph(stream, folder, find_operator) : status;
  return graph ? graph : graph.status().within(detail::short_path(path));
}

/// A line for each input, constant and node.
inline void write_graph(std::ostream& stream, const Graph& graph) {
  const detail::Json json = detail::graph_json(graph);
  stream << "{\n  \"format\": " << json["format"];
  for (const char* key : {"inputs", "constants", "nodes"}) {
    const bool is_map = json[key].is_object();
    stream << ",\n  \"" << key << "\": " << (is_map ? '{' : '[');
    const char* separator = "\n    ";
    for (const auto& item : json[key].items()) {
      stream << std::exchange(separator, ",\n    ") << (is_map ? detail::dump(item.key()) + ": " : "")
             << detail::dump(item.value());
    }
    stream << (json[key].empty() ? "" : "\n  ") << (is_map ? '}' : ']');
  }
  stream << ",\n  \"outputs\": " << detail::dump(json["outputs"]) << "\n}\n";
}

inline Status save_graph(const std::string& path, const Graph& graph) {
  if (const Status status = detail::check_flat(graph); !status) return status;
  return detail::replace_file(path, [&](std::ostream& stream) { write_graph(stream, graph); });
}

/// An operator's name, or the path of a graph file, which exists or ends in .json. As with `find_open`,
/// required attributes may be left open.
template <class Deferred = void>
Result<Operator> load_operator(const std::string& text) {
  std::error_code ignored;
  const bool is_json = std::filesystem::path(text).extension() == ".json";
  auto named = is_json ? Result<Operator>(invalid("")) : find_open<Deferred>(text);
  if (named || !(is_json || std::filesystem::exists(text, ignored))) return named;
  auto graph = load_graph(text, detail::CatalogFinder<Deferred>());
  return graph ? as_operator(std::move(*graph), detail::short_path(text)) : graph.status();
}

OPSEM_END_NAMESPACE

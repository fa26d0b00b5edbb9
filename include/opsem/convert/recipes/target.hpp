// Where a recipe is to run.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/lower/draft.hpp"
#include "opsem/convert/recipes/formulas.hpp"
#include "opsem/op/name.hpp"
#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// A framework at one release and backend: the name of any of its operators, less the operator.
struct Runtime {
  Result<Operator> find(const std::string& op, Attributes attributes) const {
    attributes.insert(attributes.end(), name.attributes.begin(), name.attributes.end());
    return finder(to_string(OperatorName{concat(name.op, '.', op), name.release, name.backend, {}}),
                  attributes);
  }

  bool fuses_nodes() const { return name.op == "openvino" && name.backend == "cpu"; }

  OperatorName name;
  FindOperator finder;
};

struct MapTarget {
  /// `openvino@2026.4/cpu`, or `onnx(opset=13)`.
  static Result<MapTarget> named(std::string_view text, FindOperator finder) {
    auto name = parse_operator_name(text);
    if (!name) return invalid("the target ", Quoted{text}, " must read framework@release/backend(opset=N)");
    if (name->op == "onnx" && name->backend == "onnxruntime") name->op = std::exchange(name->backend, {});
    if (!is_one_of(name->op, "openvino|onnx|onnxruntime|tpu_mlir")) {
      return unsupported("the table has no target ", Quoted{name->op},
                         "; it has openvino, onnx, onnxruntime and tpu_mlir");
    }
    for (const Attribute& attribute : name->attributes) {
      if (attribute.name != "opset")
        return invalid("a target takes the attribute opset, not ", Quoted{attribute.name});
    }
    MapTarget target = {name->op == "openvino" ? Dialect::openvino : Dialect::onnx, 0, {*name, finder}};
    if (target.is_top()) return target;
    const auto probe = target.asked.find("Add", {});
    if (!probe)
      return probe.status().answer() == Answer::refused ? invalid(probe.status().message()) : probe.status();
    target.opset = probe->meaning().opset;
    if (name->op == "openvino") target.add_openvino_runtimes(*probe);
    if (name->op == "onnx") target.others.push_back({{"onnxruntime", {}, {}, name->attributes}, finder});
    if (name->op == "onnxruntime") target.others.push_back({{"onnx", {}, {}, name->attributes}, finder});
    return target;
  }

  bool is_top() const { return asked.name.op == "tpu_mlir"; }

  /// As `--to` takes it, with the backend spelt out.
  static std::string label(const Runtime& runtime) {
    OperatorName name = runtime.name;
    if (name.op == "openvino" && name.backend.empty()) name.backend = "core";
    return to_string(name);
  }

  Dialect dialect;
  int opset;
  Runtime asked;
  Vector<Runtime> others = {};  ///< the target's other backends
  Vector<Runtime> older =
      {};  ///< every backend at the earlier known releases, unless a release was asked for

 private:
  void add_openvino_runtimes(const Operator& probe) {
    const OperatorName& name = asked.name;
    others.push_back({{name.op, name.release, name.backend == "cpu" ? "" : "cpu", {}}, asked.finder});
    for (const auto& [condition, setting] : probe.meaning().terms) {
      if (!name.release.empty() || setting.kind != Setting::Kind::evidence) continue;
      const Version release = version_of(setting);
      if (!(release < probe.meaning().release)) continue;
      for (const char* backend : {"", "cpu"})
        older.push_back({{name.op, concat(release.major, '.', release.minor), backend, {}}, asked.finder});
    }
  }
};

}  // namespace detail::recipes
OPSEM_END_NAMESPACE

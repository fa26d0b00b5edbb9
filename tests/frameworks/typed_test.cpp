// A typed call compiles loops only for the types that it expects. They must be all that any recorded case
// needs.
#include <map>
#include <string>

#include "opsem/frameworks/declarations.hpp"

#include "frameworks/recorded.hpp"

namespace opsem::test::frameworks_typed {
namespace {

using TypesFor = DTypeSet (*)(DTypeSet);

template <const auto&... Declared>
void collect(detail::DeclarationList<Declared...> /*list*/, std::map<std::string, TypesFor>& into) {
  const std::pair<Declaration, TypesFor> all[] = {
      {Declared.located().declaration, &detail::loop_types<std::decay_t<decltype(Declared)>>}...};
  for (const auto& [declaration, types] : all) into[detail::full_name(declaration)] = types;
}

template <class... List>
void collect(detail::DeclarationLists<List...> /*lists*/, std::map<std::string, TypesFor>& into) {
  (collect(List{}, into), ...);
}

DTypeSet compiled_types = {};

Loop find_compiled_loop(const LoopKey& key) {
  return contains(compiled_types, key.input) && contains(compiled_types, key.output)
             ? compiled::find_loop(key)
             : nullptr;
}

TEST_CASE("a typed call has the loops for every recorded case") {
  std::map<std::string, TypesFor> types_for;
  collect(detail::AllDeclarations{}, types_for);
  for (const Case& given : recorded_cases()) {
    if (given.outputs.empty()) continue;
    TensorTypes inputs;
    DTypeSet named = {};
    for (const Tensor& input : given.inputs) inputs.push_back(input.constant_type());
    for (const Tensors* tensors : {&given.inputs, &given.outputs}) {
      for (const Tensor& each : *tensors) named = named | (set_of(each.dtype()) & dtypes::all);
    }
    compiled_types = types_for.at(given.name.op)(named);
    detail::Binding binding = *detail::find_binding(detail::catalog<void>(), given.name.op);
    binding.loops = &find_compiled_loop;
    const auto op = Operator::from(binding, given.name.release, given.name.backend, given.name.attributes);
    CHECK_MESSAGE(told(op->prepare(inputs).status()) == "value", given.id);
  }
}

}  // namespace
}  // namespace opsem::test::frameworks_typed

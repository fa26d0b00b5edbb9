#define OPSEM_NO_SIMD
#define OPSEM_ISA scalar_oracle

#include "kernels/scalar_loops.hpp"

#include <type_traits>

#include "opsem/frameworks/declarations.hpp"

namespace opsem::test {
namespace {

using Rules = detail::AllDeclarations::Rules;

template <class Kind, class... Rule>
std::vector<LoopKey> keys_of(detail::RuleList<Rule...> /*rules*/) {
  std::vector<LoopKey> keys;
  const auto add = [&](std::string_view name, DTypeSet inputs, DTypeSet outputs) {
    detail::for_each_dtype(inputs, [&](DType input) {
      detail::for_each_dtype(outputs == DTypeSet{} ? set_of(input) : outputs, [&](DType output) {
        keys.push_back({name, input, output});
      });
    });
  };
  (add(Rule::name, std::is_base_of_v<Kind, Rule> ? Rule::inputs : DTypeSet{}, Rule::outputs), ...);
  return keys;
}

}  // namespace

Loop find_scalar_loop(const LoopKey& key) { return detail::find_loop<Rules, dtypes::all>(key); }

std::vector<LoopKey> loop_keys(RuleKind kind) {
  if (kind == RuleKind::binary) return keys_of<rules::BinaryRule>(Rules{});
  return kind == RuleKind::cast ? keys_of<rules::CastRule>(Rules{}) : keys_of<rules::QuantizeRule>(Rules{});
}

}  // namespace opsem::test

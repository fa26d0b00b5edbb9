#define OPSEM_NO_SIMD
#define OPSEM_ISA scalar_oracle

#include "kernels/scalar_loops.hpp"

#include <type_traits>

#include "opsem/op/term.hpp"

#include "compiled/rules.hpp"

namespace opsem::test {
namespace {

using detail::listed::Rules;

template <class Rule>
constexpr RuleKind kind_of() {
  if (std::is_base_of_v<rules::ScalarRule, Rule> || std::is_base_of_v<rules::LaneRule, Rule>)
    return RuleKind::elementwise;
  if (std::is_base_of_v<rules::CastRule, Rule>) return RuleKind::cast;
  return std::is_base_of_v<rules::QuantizeRule, Rule> ? RuleKind::quantize : RuleKind::other;
}

template <class... Rule>
std::vector<LoopUnderTest> loops_among(detail::RuleList<Rule...> /*rules*/, RuleKind wanted) {
  static constexpr std::pair<RuleKind, detail::RuleFacts> all[] = {
      {kind_of<Rule>(), detail::facts_of<Rule>}...};
  std::vector<LoopUnderTest> loops;
  for (const auto& entry : all) {
    const detail::RuleFacts& rule = entry.second;
    detail::for_each_dtype(entry.first == wanted ? rule.inputs : DTypeSet{}, [&](DType input) {
      std::vector<DType> operands(rule.operands, input);
      if (rule.second != DType::none) operands[1] = rule.second;
      if (wanted == RuleKind::quantize) operands = {input, input, DType::int32};
      detail::for_each_dtype(rule.outputs == DTypeSet{} ? set_of(input) : rule.outputs, [&](DType output) {
        loops.push_back({{rule.name, input, output}, operands});
      });
    });
  }
  return loops;
}

}  // namespace

Loop find_scalar_loop(const LoopKey& key) { return detail::find_loop<Rules, dtypes::all>(key); }

std::vector<LoopUnderTest> loops_of(RuleKind kind) { return loops_among(Rules{}, kind); }

}  // namespace opsem::test

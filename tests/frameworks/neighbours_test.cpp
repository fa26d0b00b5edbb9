// The recorded cases tell the schemes apart: a declaration with a neighbour in place of one of its schemes
// fails.
#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "opsem/op/families/scheme.hpp"

#include "frameworks/recorded.hpp"

namespace opsem::test::frameworks_neighbours {
namespace {

using vocabulary::requantizes;

/// Each differs from `scheme` in one respect that changes results.
std::vector<detail::Setting> neighbours_of(const RequantScheme& scheme, bool composes_three_scales) {
  std::vector<detail::Setting> all;
  for (const RequantScheme& other :
       {schemes::double_rounding, schemes::double_rounding_up, schemes::single_rounding, schemes::float32}) {
    const bool same_steps =
        is_fixed_point(other.format) == is_fixed_point(scheme.format) && other.roundings == scheme.roundings;
    if (same_steps && other.rounding == scheme.rounding) continue;
    all.push_back(requantizes(other));
  }
  if (!composes_three_scales) return all;
  if (!is_fixed_point(scheme.format)) {
    const bool is_inside = scheme.zero_point == ZeroPoint::before_rounding;
    all.push_back(requantizes(scheme, is_inside ? ZeroPoint::after_rounding : ZeroPoint::before_rounding));
  }
  // Fifteen bits of mantissa hide how the scales were composed.
  if (scheme.format == MultiplierFormat::q15) return all;
  for (const auto composition :
       {ScaleComposition::float64, ScaleComposition::float32, ScaleComposition::float32_reciprocal}) {
    if (composition != scheme.composition) all.push_back(requantizes(scheme, composition));
  }
  return all;
}

bool some_case_fails(const detail::Binding& binding, const std::vector<const Case*>& cases) {
  return std::any_of(cases.begin(), cases.end(), [&](const Case* given) {
    const auto op = Operator::from(binding, given->name.release, given->name.backend, given->name.attributes);
    return judge(*given, reply_to(op, given->inputs)).kind != Verdict::Kind::passed;
  });
}

TEST_CASE("a case fails when a scheme is swapped for a neighbour") {
  const std::string_view aspect = requantizes({}).aspect;
  int swaps = 0;
  for (const detail::Binding& binding : detail::catalog<void>()) {
    const std::string op = detail::full_name(binding.declaration);
    std::vector<const Case*> cases;
    for (const Case& given : recorded_cases()) {
      if (given.name.op == op) cases.push_back(&given);
    }
    // The bare kernels offer schemes that no framework here runs, and a vector body may show only as
    // unspecified.
    if (binding.declaration.framework.name == "opsem") continue;
    std::set<std::uint32_t> schemes_in_use;
    bool is_product = false;
    for (const auto& [condition, setting] : binding.declaration.terms()) {
      is_product = is_product || setting.word == "accumulate";
      if (setting.aspect == aspect && !detail::includes(condition.situation, Situation::in_vector_body))
        schemes_in_use.insert(setting.value);
    }
    for (const std::uint32_t scheme : schemes_in_use) {
      for (const detail::Setting& neighbour : neighbours_of(detail::unpack_scheme(scheme), is_product)) {
        auto terms = binding.declaration.terms();
        std::string own;
        for (detail::Term& term : terms) {
          if (term.setting.aspect != aspect || term.setting.value != scheme) continue;
          own = detail::describe_scheme(term.setting);
          term.setting = neighbour;
        }
        detail::Binding swapped = binding;
        swapped.declaration.parts = terms;
        CHECK_MESSAGE(some_case_fails(swapped, cases), op, ": no case tells (", own, ") from (",
                      detail::describe_scheme(neighbour), ")");
        ++swaps;
      }
    }
  }
  CHECK(swaps > 200);
}

}  // namespace
}  // namespace opsem::test::frameworks_neighbours

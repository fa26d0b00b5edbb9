// Puts proofs by the rules to the test, without the search that would otherwise hide a false one.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opsem/check/diff/same_rules.hpp"
#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test {

/// At each release that is known, on each backend, and at two old opsets.
inline std::vector<Operator> variants_of(const Operator& op) {
  const Declaration& declaration = op.binding().declaration;
  std::vector<Operator> variants;
  const auto add = [&](std::string_view release, std::string_view backend,
                       const Attributes& attributes = {}) {
    if (const auto one = Operator::open_from(op.binding(), release, backend, attributes))
      variants.push_back(*one);
  };
  Names releases = {""};
  for (const auto& [condition, setting] : declaration.terms()) {
    if (setting.kind == detail::Setting::Kind::evidence) detail::diffing::add_name(releases, setting.word);
  }
  for (const std::string& release : releases) add(release, "");
  detail::for_each_word(declaration.framework.backends, [&](std::string_view backend) { add("", backend); });
  for (const int opset : {11, 13}) add("", "", {{"opset", opset}});
  return variants;
}

/// Returns how many proofs it has put to the test.
inline std::size_t check_proofs_among(const std::vector<Operator>& ops, DTypeSet dtypes) {
  std::size_t proofs = 0;
  std::vector<bool> is_done(ops.size());
  for (std::size_t first = 0; first < ops.size(); ++first) {
    std::vector<std::pair<Trial, Reply>> calls;
    for (std::size_t second = first + 1; !is_done[first] && second < ops.size(); ++second) {
      const Operator& a = ops[first];
      const Operator& b = ops[second];
      if (is_done[second] || a.binding().family != b.binding().family) continue;
      TrialOptions options = {dtypes, 0, 40};
      options.mix_types = dtypes == dtypes::all;
      if (calls.empty()) {
        static_cast<void>(for_each_trial(a, options, [&](const Trial& trial) {
          calls.emplace_back(trial, reply_to(a.with(trial.attributes), trial.inputs));
          return true;
        }));
      }
      Names varied;
      for (const auto& call : calls) {
        for (const Attribute& attribute : call.first.attributes)
          detail::diffing::add_name(varied, attribute.name);
      }
      is_done[first] = calls.empty();
      if (calls.empty() || !detail::diffing::same_rules(a, b, dtypes, varied)) continue;
      is_done[second] = true;
      ++proofs;
      for (const auto& call : calls) {
        if (!detail::diffing::defines_anything(call.second)) continue;
        INFO(to_string(a.spelling()), " against ", to_string(b.spelling()), " on ", detail::concat(dtypes));
        CHECK_FALSE(
            detail::diffing::compare(call.second, reply_to(b.with(call.first.attributes), call.first.inputs))
                .kind);
      }
    }
  }
  return proofs;
}

inline std::size_t check_proofs(const std::vector<std::string>& names,
                                std::initializer_list<DTypeSet> domains) {
  std::vector<Operator> ops;
  for (const std::string& name : names) {
    const auto op = find_open(name);
    for (const Operator& variant : op ? variants_of(*op) : std::vector<Operator>()) ops.push_back(variant);
  }
  std::size_t proofs = 0;
  for (const DTypeSet dtypes : domains) proofs += check_proofs_among(ops, dtypes);
  return proofs;
}

}  // namespace opsem::test

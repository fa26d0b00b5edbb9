// Replays what the real frameworks answered, and holds each declaration's evidence against those recordings.
#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "opsem/io/replay.hpp"

#include "frameworks/recorded.hpp"

namespace opsem::test::frameworks_cases {
namespace {

/// `paddle.divide 2.4 cpu`.
std::string coordinates(const std::string& op, std::string_view release, std::string_view backend) {
  const detail::Version line = detail::parse_version(release).value_or(detail::Version{});
  return detail::concat(op, ' ', line.major, '.', line.minor, ' ', backend);
}

TEST_CASE("every recorded case passes" * doctest::test_suite("per instruction set")) {
  for (const Case& given : recorded_cases()) {
    const Verdict verdict = judge(given, reply_to(given));
    CHECK_MESSAGE(verdict.kind == Verdict::Kind::passed, given.id, ": ", verdict.reason);
  }
  CHECK(recorded_cases().size() > 15000);
}

// A sum of small whole numbers is exact in any order, so an approximate operator has exact cases too.
TEST_CASE("a case's tolerance is the declared one, and each declared one is borne out by a case") {
  std::set<std::string> declared;
  std::set<std::string> used;
  for (const Case& given : recorded_cases()) {
    if (given.outputs.empty()) continue;
    const std::optional<Tolerance> bound = reply_to(given).tolerance;
    const std::string where = detail::concat(
        coordinates(given.name.op, given.name.release, given.name.backend), ' ', given.outputs[0].dtype());
    if (bound) declared.insert(where);
    if (!given.tolerance) continue;
    used.insert(where);
    const auto same = [](double a, double b) { return a == b || std::abs(a - b) <= 1e-6 * b; };
    CHECK_MESSAGE((bound && same(given.tolerance->relative, bound->relative) &&
                   same(given.tolerance->absolute, bound->absolute)),
                  given.name.op, " ", given.id);
  }
  for (const std::string& each : declared) CHECK_MESSAGE(used.count(each) == 1, each);
  CHECK(used.size() > 20);
}

TEST_CASE("a release and backend is called recorded exactly if its results are on disk") {
  std::set<std::string> on_disk;
  for (const Case& given : recorded_cases()) {
    if (given.outputs.empty()) continue;
    const std::string suffix = given.name.backend.empty() ? "" : '/' + given.name.backend;
    on_disk.insert(coordinates(given.name.op, given.name.release, explain(given.name.op + suffix)->backend));
  }

  std::set<std::string> claimed;
  for (const detail::Binding& binding : detail::catalog<void>()) {
    const std::string op = detail::full_name(binding.declaration);
    const auto claim = [&](std::string_view backend) {
      const Explanation explanation =
          explain(backend.empty() ? op : detail::concat(op, '/', backend)).value();
      for (const Provenance& known : explanation.releases) {
        if (known.evidence == Evidence::recorded)
          claimed.insert(coordinates(op, known.release, explanation.backend));
      }
    };
    claim({});
    detail::for_each_word(binding.declaration.framework.backends, claim);
  }
  for (const std::string& each : claimed) CHECK_MESSAGE(on_disk.count(each) == 1, "no case for ", each);
  for (const std::string& each : on_disk) CHECK_MESSAGE(claimed.count(each) == 1, "not declared: ", each);
}

TEST_CASE("the catalog is sorted, and has no operator twice") {
  const auto names = operator_names();
  CHECK(std::adjacent_find(names.begin(), names.end(), std::greater_equal<>()) == names.end());
}

}  // namespace
}  // namespace opsem::test::frameworks_cases

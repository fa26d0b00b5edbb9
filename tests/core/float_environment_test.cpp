#include "opsem/core/float_environment.hpp"

#include <cfenv>
#include <string>

#include <doctest/doctest.h>

namespace opsem::test::core_float_environment {
namespace {

template <class Change>
std::string complaint_after(Change change) {
  std::fenv_t saved;
  std::fegetenv(&saved);
  change(saved);
  const Status status = check_float_environment();
  std::fesetenv(&saved);
  return status.message();
}

TEST_CASE("the self-check passes IEEE arithmetic, and names another rounding mode") {
  CHECK(check_float_environment());
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    const std::string complaint = complaint_after([&](std::fenv_t /*saved*/) { std::fesetround(mode); });
    CHECK(complaint.find("does not round to nearest") != std::string::npos);
  }
}

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))
TEST_CASE("the self-check names flushing") {
#ifdef __x86_64__
  constexpr auto control = &std::fenv_t::__mxcsr;
  constexpr unsigned flags[] = {1U << 15, 1U << 6};  // of results, and of operands
#else
  constexpr auto control = &std::fenv_t::__fpcr;
  constexpr unsigned flags[] = {1U << 24};
#endif
  for (const unsigned flag : flags) {
    const std::string complaint = complaint_after([&](std::fenv_t environment) {
      environment.*control |= flag;
      std::fesetenv(&environment);
    });
    CHECK(complaint.find("flushes subnormals") != std::string::npos);
  }
}
#endif

}  // namespace
}  // namespace opsem::test::core_float_environment

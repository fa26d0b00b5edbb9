#include "opsem/core/status.hpp"

#include <stdexcept>
#include <string>
#include <vector>

#include "opsem/core/result.hpp"
#include "opsem/core/tensor.hpp"

#include "support/answers.hpp"

namespace opsem::test::core_status {
namespace {

TEST_CASE("a status puts its message together from parts, and is led by where it arose") {
  const Status status = refused(Refusal::shape, DType::int8, Shape{2, unknown_dim}, " at ", 0.5);
  CHECK(told(status.within("input ", 1)) == "refused (shape): input 1: int8[2,?] at 0.5");
}

TEST_CASE("a long message is cut, not overrun") {
  CHECK(invalid(std::string(5000, 'x')).within("place").message().size() < 500);
}

TEST_CASE("of two refusals the first is told, and both apply") {
  const Status both = refused(Refusal::dtype, "first").and_also(refused(Refusal::shape, "second"));
  CHECK(told(both) == "refused (dtype): first");
  CHECK(both.is_refused_for(Refusal::shape));
  CHECK_FALSE(both.is_refused_for(Refusal::value));
}

TEST_CASE("an unspecified value has to be asked for") {
  const Result<int> result(7, unspecified(1, "no stable result"));
  CHECK_FALSE(result);
  CHECK_THROWS_WITH_AS(result.value(), "no stable result", std::runtime_error);
  CHECK(result.value_even_if_unspecified() == 7);
  CHECK_THROWS_WITH(Result<int>(7, invalid("wrong")).value_even_if_unspecified(), "wrong");
}

TEST_CASE("an element count that overflows is an error, unless a dim is zero") {
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  CHECK_FALSE(element_count({huge, huge}));
  CHECK(element_count({huge, huge, 0}) == 0);
  CHECK(element_count({unknown_dim, 0}) == 0);
  CHECK(told(Tensor::zeros({DType::int8, {huge, huge}}).status()) == Mentions{"its size overflows"});
  CHECK(told(check_limits(DType::int64, {huge, 1 << 21})) == Mentions{"its size overflows"});
}

TEST_CASE("the rank is limited") {
  CHECK(check_limits(DType::int8, Shape::of(std::vector<int>(max_rank, 1))));
  CHECK(told(check_limits(DType::int8, Shape::of(std::vector<int>(max_rank + 1, 1)))) ==
        "unsupported: the rank exceeds opsem's limit of 32");
}

}  // namespace
}  // namespace opsem::test::core_status

#include "opsem/io/literal.hpp"

#include <string>

#include "support/answers.hpp"

namespace opsem::test::io_literal {
namespace {

std::string parsed(std::string_view text) {
  const auto result = parse_tensor(text);
  return result ? shown(*result) : told(result.status());
}

TEST_CASE("a literal without a type is int32, float32 or bool") {
  CHECK(parsed("[-3]") == "int32[1] [-3]");
  CHECK(parsed("2.5") == "float32[] 2.5");
  CHECK(parsed("[[1, -0.0], [nan, -inf]]") == "float32[2,2] [[1.0, -0.0], [nan, -inf]]");
  CHECK(parsed("[True,false]") == "bool[2] [true, false]");
  CHECK(parsed("int8:[[],[]]") == "int8[2,0] []");
  CHECK(parsed("weak:2") == "weak int64 2");
}

TEST_CASE("integers are exact to 64 bits, and never wrap") {
  CHECK(parsed("uint64:18446744073709551615") == "uint64[] 18446744073709551615");
  CHECK(parsed("int64:[-9223372036854775807, 3.0]") == "int64[2] [-9223372036854775807, 3]");
  CHECK(parsed("int8:[1,128]") == Mentions{"element 1, '128', is not a value of int8"});
  CHECK(parsed("uint8:-1") == Mentions{"is not a value of uint8"});
  CHECK(parsed("int32:2.5") == Mentions{"is not a value of int32"});
  CHECK(parsed("float16:70000") == Mentions{"is not a value of float16"});
}

TEST_CASE("a malformed literal says why") {
  CHECK(parsed("[[1],[2,3]]") == Mentions{"not all of one length and depth"});
  CHECK(parsed("[1,[2]]") == Mentions{"not all of one length and depth"});
  CHECK(parsed("[1,2") == Mentions{"expected ',' or ']' at the end"});
  CHECK(parsed("[1] 2") == Mentions{"expected the end at '2'"});
  CHECK(parsed("in32:[1]") == Mentions{"did you mean int32?"});
  CHECK(parsed(std::string(100'000, '[')) == Mentions{"the rank exceeds"});
}

TEST_CASE("a quantized literal carries its scales") {
  const Quantization quantization =
      tensor("int8{scale=[0.5,2],zero_point=3,axis=0}:[1,2]").type().quantization.value_or(Quantization(0));
  CHECK(quantization.scales()[1] == 2);
  CHECK(quantization.zero_points()[0] == 3);
  CHECK(quantization.axis() == 0);
  CHECK(parsed("int8{zero_point=1}:1") == Mentions{"needs a scale"});
}

TEST_CASE("a type may leave dims or the rank open") {
  CHECK(parse_tensor_type("float32[1,?,224]")->shape == Shape{1, unknown_dim, 224});
  CHECK(parse_tensor_type("float32[*]")->shape == Shape::unranked());
  CHECK(told(parse_tensor_type("float32[-2]").status()) == Mentions{"expected a dim or '?'"});
}

}  // namespace
}  // namespace opsem::test::io_literal

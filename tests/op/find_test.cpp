// Names, releases, backends and attributes.
#include <string>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_find {
namespace {

std::string found(std::string_view name, Span<Attribute> attributes = {}) {
  return told(find(name, attributes).status());
}

TEST_CASE("a name has four coordinates and attributes") {
  const OperatorName name =
      parse_operator_name("torch.nn.pool@2.10/cpu( size=[2, 3], ceil=True, mode='a b')").value();
  CHECK(name.op == "torch.nn.pool");
  CHECK(name.release == "2.10");
  CHECK(name.backend == "cpu");
  REQUIRE(name.attributes.size() == 3);
  CHECK(to_string(name.attributes[0].value) == "[2, 3]");
  CHECK(to_string(name.attributes[1].value) == "true");
  CHECK(to_string(name.attributes[2].value) == "a b");
}

TEST_CASE("a malformed name says what was expected") {
  CHECK(found("") == Mentions{"expected framework.Op at the end"});
  CHECK(found("paddle.divide@") == Mentions{"expected a release"});
  CHECK(found("paddle.divide(axis") == Mentions{"expected '=' after 'axis'"});
  CHECK(found("paddle.divide(a=[1,x])") == Mentions{"expected a number at 'x])'"});
  CHECK(found("paddle.divide@new") == Mentions{"'new' is not a release"});
}

TEST_CASE("a misspelt name gets a suggestion") {
  CHECK(found("paddle.elementwise_flordiv") == Mentions{"did you mean paddle.elementwise_floordiv?"});
  CHECK(found("openvino.divide") == Mentions{"did you mean openvino.Divide?"});
  CHECK(found("openvino.Divide(pythondiv=false)") == Mentions{"did you mean m_pythondiv?"});
  CHECK(found("torch.div(rounding_mode=flor)") == Mentions{"did you mean floor?"});
  CHECK(found("onnx.Cast(to=flaot16)") == Mentions{"did you mean float16?"});
  CHECK(found("nothing.alike") == "unsupported: opsem knows no operator 'nothing.alike'");
}

TEST_CASE("no attribute or backend is ignored") {
  CHECK(found("numpy.fmod(axis=1)") == Mentions{"unsupported: numpy.fmod@2.5.5: unknown attribute 'axis'"});
  CHECK(found("openvino.Mod/gpu") == Mentions{"no backend 'gpu'; it knows core, cpu"});
  CHECK(found("openvino.Mod(axis=1)", {{"axis", 1}}) == Mentions{"'axis' is given twice"});
  CHECK(found("openvino.Mod(axis=1.5)") == Mentions{"axis must be an integer, not '1.5'"});
  CHECK(found("onnx.Cast") == Mentions{"the attribute to is required"});
  CHECK(found("onnx.Cast(to=int8, opset=13, saturate=true)") ==
        Mentions{"saturate does not exist at opset 13"});
}

TEST_CASE("attributes may be spelt as JSON and Python spell them") {
  CHECK(answer("openvino.Divide(m_pythondiv=0, axis=-1.0)", {"-3", "2"}) == "int32[] -1");
  CHECK(answer("opsem.requantize(scheme=float32, input_scale='0.5', output_zero_point='1')", {"4"}) ==
        "int8[] 3");
  CHECK(answer("torch.div(rounding_mode=None)", {"-3", "2"}) == "float32[] -1.5");
}

TEST_CASE("a release stands for its line, and none for the newest") {
  CHECK(answer("paddle.elementwise_floordiv@2.4", {"[-3]", "[2]"}) == "int32[1] [-1]");
  CHECK(answer("paddle.elementwise_floordiv@2.4.9", {"[-3]", "[2]"}) == "int32[1] [-1]");
  CHECK(answer("paddle.elementwise_floordiv@2.5", {"[-3]", "[2]"}) == "int32[1] [-2]");
  CHECK(answer("paddle.elementwise_floordiv", {"[-3]", "[2]"}) == "int32[1] [-2]");
}

TEST_CASE("a release beyond those known is assumed to be like the nearest") {
  CHECK(find("paddle.divide@2.4")->evidence() == Evidence::recorded);
  CHECK(find("paddle.divide@9.0")->evidence() == Evidence::assumed);
  CHECK(find("paddle.divide@2.9")->provenance().release == "2.6.2");
  CHECK(find("paddle.elementwise_div@1.0")->provenance().release == "1.8.5");
  CHECK(find("onnx.Cast(to=int8, opset=99)")->evidence() == Evidence::assumed);
}

TEST_CASE("an explanation tells what holds here from what holds elsewhere") {
  const auto joined = [](const Statements& statements) {
    std::string text;
    for (const Statement& statement : statements) text += '(' + statement.when + ") " + statement.text + '\n';
    return text;
  };
  const Explanation explanation = explain("paddle.elementwise_floordiv@2.4").value();
  CHECK(joined(explanation.rules) == Mentions{"() trunc_div:"});
  CHECK_FALSE(joined(explanation.rules) == Mentions{"floor_div:"});
  CHECK(joined(explanation.elsewhere) == Mentions{"(since 2.5) floor_div:"});
}

}  // namespace
}  // namespace opsem::test::op_find

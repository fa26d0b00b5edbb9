// Reading cases, and that judging them can fail.
#include <sstream>
#include <string>

#include "opsem/io/replay.hpp"

#include "support/answers.hpp"

namespace opsem::test::io_case_file {
namespace {

/// A line for each case, and one for the file if it is unreadable.
std::string verdicts(const std::string& text) {
  constexpr const char* names[] = {"passed", "failed: ", "unsupported: ", "invalid: "};
  std::istringstream stream(text);
  std::string lines;
  const Status status = for_each_case(stream, [&](const Case& given) {
    const Verdict verdict = judge(given, reply_to(given));
    lines += names[static_cast<int>(verdict.kind)] + verdict.reason + '\n';
  });
  return status ? lines : lines + told(status);
}

std::string pair_of(const std::string& dtype, const std::string& data) {
  return R"({"dtype":")" + dtype + R"(","shape":[2],"data":[)" + data + "]}";
}

std::string division(const std::string& op, const std::string& dtype, const std::string& y,
                     const std::string& rest) {
  return R"({"op":")" + op + R"(","inputs":[)" + pair_of(dtype, "-3,0") + ',' + pair_of(dtype, y) + "]," +
         rest + '}';
}

std::string gives(const std::string& dtype, const std::string& data) {
  return R"("outputs":[)" + pair_of(dtype, data) + ']';
}

TEST_CASE("a case fails on a value, a type or a refusal") {
  const auto judged = [](const std::string& y, const std::string& expectation) {
    return verdicts(division("openvino.Divide", "int32", y, expectation));
  };
  CHECK(judged("2,2", gives("int32", "-2,0")) == "passed\n");
  CHECK(judged("2,2", gives("int32", "-1,0")) ==
        "failed: output 0: 1 of 2 differ; element 0: got -2, want -1\n");
  CHECK(judged("2,2", gives("int64", "-2,0")) == Mentions{"got int32[2], want int64[2]"});
  CHECK(judged("2,0", R"("error":"division_by_zero")") == "passed\n");
  CHECK(judged("2,0", R"("error":"shape")") ==
        Mentions{"failed: want the error shape, got division_by_zero"});
  CHECK(judged("2,2", R"("error":"shape")") == Mentions{"failed: want the error shape, got outputs"});
  CHECK(judged("2,0", gives("int32", "-2,0")) == Mentions{"failed: want outputs, got a refusal"});
  CHECK(judged("2,2", R"("id":"empty")") == Mentions{"invalid: the case expects nothing"});
}

TEST_CASE("any NaN equals any NaN, and -0 differs from +0") {
  const auto judged = [](const std::string& y, const std::string& want) {
    return verdicts(division("numpy.true_divide", "float32", y, gives("float32", want)));
  };
  CHECK(judged("0,0", R"("-inf","nan")") == "passed\n");
  CHECK(judged("0,0", "-Infinity,NaN") == "passed\n");
  CHECK(judged("1,-1", "-3,-0.0") == "passed\n");
  CHECK(judged("1,-1", "-3,0.0") == Mentions{"got -0.0, want 0.0"});
}

TEST_CASE("opsem may leave unspecified only what the case does") {
  const auto judged = [](const std::string& marks) {
    return verdicts(division("openvino.Mod", "int32", "2,0", gives("int32", "-1,5") + marks));
  };
  CHECK(judged(R"(,"unspecified":[[1]])") == "passed\n");
  CHECK(judged("") == Mentions{"opsem leaves element 1 unspecified, and the case does not"});
  CHECK(judged(R"(,"unspecified":[[2]])") == Mentions{"invalid: unspecified must hold"});
}

TEST_CASE("a tolerance excuses an approximate operator within it, and no exact one") {
  const auto judged = [](const std::string& op, const std::string& want, const std::string& bound) {
    return verdicts(division(op, "float32", "2,2", gives("float32", want) + R"(,"tolerance":)" + bound));
  };
  CHECK(judged("numpy.power", "9.05,0", R"({"relative":0.01})") == "passed\n");
  CHECK(judged("numpy.power", "9.5,0", R"({"relative":0.01})") == Mentions{"failed: "});
  CHECK(judged("numpy.power", "9,0.5", R"({"absolute":0.5})") == "passed\n");
  CHECK(judged("numpy.add", "-1,2.5", R"({"absolute":0.5})") == Mentions{"the operator is exact"});
  CHECK(judged("numpy.power", "9,0", R"({"relative":-1})") == Mentions{"invalid: tolerance must hold"});
}

TEST_CASE("cases are read however they were saved") {
  const std::string one = division("numpy.fmod", "int32", "2.0,2", gives("int32", "-1,0"));
  CHECK(verdicts("\xEF\xBB\xBF" + one + "\r\n\r\n" + one) == "passed\npassed\n");
  CHECK(verdicts("[\n" + one + ",\n" + one + "\n]\n") == "passed\npassed\n");
  CHECK(verdicts(detail::Json::parse(one).dump(2)) == "passed\n");
}

TEST_CASE("an object is refused as soon as it is too long") {
  for (const char* start : {"{\"data\":[", "{\"id\":\""}) {
    std::istringstream stream(start + std::string(1000, '1'));
    CHECK(told(detail::JsonStream(stream, 100).next().status()) ==
          "invalid: line 1: this object is longer than 100 bytes");
    CHECK(stream.tellg() == 100);
  }
}

TEST_CASE("a damaged file names its line") {
  const std::string one = division("numpy.fmod", "int32", "2,2", gives("int32", "-1,0"));
  CHECK(verdicts(one + '\n' + one.substr(0, 40)) == "passed\ninvalid: line 2: this object is never closed");
  CHECK(verdicts("\n\n{\"op\" 1}") == Mentions{"invalid: line 3: not valid JSON"});
  CHECK(verdicts("\n{\n\"op\": 1,\n\"id\" 2,\n\"inputs\": []\n}") == Mentions{"line 4: not valid JSON"});
  CHECK(verdicts("{\"op\":" + std::string(100'000, '[')) == Mentions{"nested deeper than 64"});
  CHECK(verdicts(division("numpy.fmod", "int8", "2,300", "\"id\":1")) ==
        Mentions{"'300', is not a value of int8"});
  CHECK(verdicts(division("numpy.fmod", "int8", "2", "\"id\":1")) ==
        Mentions{"[2], but data has 1 elements"});
}

}  // namespace
}  // namespace opsem::test::io_case_file

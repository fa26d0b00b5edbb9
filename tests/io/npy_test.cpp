#include "opsem/io/npy.hpp"

#include <sstream>
#include <string>

#include "support/answers.hpp"

namespace opsem::test::io_npy {
namespace {

using namespace std::string_literals;

std::string file(const std::string& descr, const std::string& shape, const std::string& data,
                 const std::string& fortran_order = "False", char version = 1) {
  const std::string header =
      "{'descr': '" + descr + "', 'fortran_order': " + fortran_order + ", 'shape': " + shape + ", }\n";
  const std::string length = static_cast<char>(header.size()) + std::string(version == 1 ? 1 : 3, '\0');
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

std::string read(const std::string& bytes, DType expected = DType::none) {
  std::istringstream stream(bytes);
  const auto result = read_npy(stream, expected);
  return result ? shown(*result) : told(result.status());
}

TEST_CASE(".npy is read in each version, byte order and element order") {
  CHECK(read(file("<i2", "(2,)", "\1\0\xFE\xFF"s)) == "int16[2] [1, -2]");
  CHECK(read(file(">i2", "(2,)", "\0\1\xFF\xFE"s, "False", 2)) == "int16[2] [1, -2]");
  CHECK(read(file("|u1", "(2, 3)", "\1\4\2\5\3\6", "True", 3)) == "uint8[2,3] [[1, 2, 3], [4, 5, 6]]");
  CHECK(read(file("<f2", "()", "\0\x3C"s)) == "float16[] 1.0");
  CHECK(read(file("<f8", "(0, 3)", "")) == "float64[0,3] []");
}

TEST_CASE("raw elements need their type named") {
  CHECK(read(file("<V2", "()", "\x80\x3F")) == Mentions{"as in bfloat16:FILE"});
  CHECK(read(file("<V2", "()", "\x80\x3F"), DType::bfloat16) == "bfloat16[] 1.0");
  CHECK(read(file("<i2", "()", "\1\1"), DType::int8) == "invalid: it holds int16, not int8");
}

TEST_CASE("a damaged .npy file says what is wrong") {
  CHECK(read("PK") == "invalid: it is not a .npy file");
  CHECK(read(file("<c8", "()", "12345678")) == Mentions{"no element type for '<c8'"});
  CHECK(read(file("<i4", "(-1,)", "")) == Mentions{"'-1' is not a dim"});
  CHECK(read(file("|i1", "(1099511627776,)", "x")) == Mentions{"it ends before the 1099511627776 bytes"});
  const std::string whole = file("<i2", "(2,)", "abcd");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    CHECK(read(whole.substr(0, length)) == Mentions{"invalid: it "});
  }
}

TEST_CASE("what is written has NumPy's header, and reads back") {
  std::ostringstream stream;
  write_npy(stream, tensor("int16:[1,-2]"));
  const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  CHECK(stream.str() ==
        "\x93NUMPY\1\0v\0"s + header + std::string(117 - header.size(), ' ') + "\n\1\0\xFE\xFF"s);
  CHECK(read(stream.str()) == "int16[2] [1, -2]");
}

}  // namespace
}  // namespace opsem::test::io_npy

// The bare round trip, against the two ONNX operators that it stands for.
#include <string>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_fake_quantize {
namespace {

TEST_CASE("fake quantization is QuantizeLinear and then DequantizeLinear") {
  const Tensor x = tensor("[[0.25,0.75,-1.25,1e9],[-1e9,1.55,3.3,-0.0]]");
  const struct {
    const char* attributes;
    const char* scale;
    const char* zero_point;
    const char* zero;
  } layouts[] = {{"", "0.5", "1", "0"},
                 {"(axis=0)", "[0.5,0.1]", "[1,3]", "[0,0]"},
                 {"(block_size=3)", "[[0.5,2],[0.1,7]]", "[[1,0],[3,2]]", "[[0,0],[0,0]]"}};
  for (const auto& layout : layouts) {
    for (const std::string dtype :
         {"int4", "uint4", "int8", "uint8", "int16", "uint16", "float8_e4m3fn", "float8_e5m2"}) {
      const Tensor scale = tensor(layout.scale);
      const Tensor zero_point = tensor(dtype + ':' + (dtype[0] == 'f' ? layout.zero : layout.zero_point));
      const auto by = [&](const std::string& op, const Tensor& input) {
        return find(op + layout.attributes)->evaluate({input, scale, zero_point}).value()[0];
      };
      CHECK(shown(by("opsem.fake_quantize", x)) ==
            shown(by("onnx.DequantizeLinear", by("onnx.QuantizeLinear", x))));
    }
  }
}

TEST_CASE("fake quantization checks its scales") {
  CHECK(answer("opsem.fake_quantize(axis=0)", {"[1.0,2]", "[1.0,0]", "int8:[0,0]"}) ==
        Mentions{"positive and finite, and one is 0"});
  CHECK(answer("opsem.fake_quantize", {"1.0", "1.0", "float8_e5m2:1"}) ==
        Mentions{"the zero point of float8_e5m2 must be 0"});
}

}  // namespace
}  // namespace opsem::test::op_fake_quantize

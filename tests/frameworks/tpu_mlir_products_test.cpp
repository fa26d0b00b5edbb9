// What recorded cases cannot show of TPU-MLIR's convolutions, matrix products and pools.
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/allocations.hpp"
#include "support/answers.hpp"

namespace opsem::test::frameworks_tpu_mlir_products {
namespace {

/// With a 2x2 kernel.
std::string windowed(const std::string& op, const std::string& more = "") {
  return "tpu_mlir." + op + "(kernel_shape=[2,2],strides=[2,2],pads=[0,0,0,0]" + more + ")";
}

TEST_CASE("TPU-MLIR's products infer what is known of their results") {
  CHECK(inferred(windowed("top.Conv"), {"float32[?,3,?,9]", "float32[5,3,2,2]"}) == "float32[?,5,?,4]");
  CHECK(inferred(windowed("top.Conv"), {"float32[*]", "float32[5,3,2,2]"}) == "float32[?,5,?,?]");
  CHECK(inferred(windowed("top.MaxPool", ",ceil_mode=true"), {"float32[1,?,?,9]"}) == "float32[1,?,?,5]");
  CHECK(inferred("tpu_mlir.top.MatMul", {"float32[?,8,2,2]", "float32[32,7]"}) == "float32[?,7]");
  CHECK(inferred("tpu_mlir.top.MatMul", {"float32[2,?,4]", "float32[4,7]"}) == "float32[2,?,7]");
  CHECK(inferred("tpu_mlir.top.MatMul", {"float32[2,3,?]", "float32[4,7]"}) == "float32[*]");
  CHECK(inferred("tpu_mlir.top.MatMul(keep_dims=false)", {"float32[*]", "float32[4,7]"}) == "float32[?,7]");
  const std::string global = "tpu_mlir.top.AvgPool(kernel_shape=[],strides=[],pads=[]";
  CHECK(inferred(global + ")", {"float32[2,3,?,7]"}) == "float32[2,3,1,1]");
  CHECK(inferred(global + ",keepdims=false)", {"float32[2,3,?,7]"}) == "float32[2,3]");
  CHECK(inferred(global + ")", {"float32[*]"}) == "float32[*]");
}

TEST_CASE("TPU-MLIR's products say what is wrong with a call") {
  const std::vector<std::string> bytes = {"int8[1,1,4,4]", "int8[3,1,2,2]"};
  const auto conv = [](const std::string& more) { return windowed("tpu.Conv2D", ",output_scale=1" + more); };
  CHECK(inferred(conv(",rshift=[1]"), bytes) == "int8[1,3,2,2]");
  CHECK(inferred(conv(""), bytes) == Mentions{"integers need rshift"});
  CHECK(inferred(windowed("tpu.Conv2D", ",rshift=[1]"), bytes) == Mentions{"output_scale is required"});
  CHECK(inferred(conv(",rshift=[1,2]"), bytes) == Mentions{"one of each, or 3"});
  CHECK(inferred(conv(",rshift=[99]"), bytes) == Mentions{"right shifts from -31 to 63"});
  CHECK(inferred(conv(",rshift=[1],kernel_zp=200"), bytes) == Mentions{"200 does not fit the weights"});
  CHECK(inferred(conv(",rshift=[1],with_bias=true"), bytes) == Mentions{"with_bias"});
  CHECK(inferred(conv(",rshift=[1]"), {bytes[0], "float32[3,1,2,2]"}) ==
        Mentions{"the weights cannot be float32"});
  CHECK(inferred(conv(",rshift=[1]"), {bytes[0], bytes[1], "int32[2]"}) == Mentions{"the bias has 2"});
  CHECK(inferred(conv(",rshift=[1]"), {"int8[0,1,4,4]", bytes[1]}) == Mentions{"not empty"});
  CHECK(inferred("tpu_mlir.top.MaxPool(kernel_shape=[2],strides=[0],pads=[0,0])", {"float32[1,1,4]"}) ==
        Mentions{"must be positive"});
  CHECK(inferred("tpu_mlir.top.MaxPool(kernel_shape=[9],strides=[1],pads=[0,0])", {"float32[1,1,4]"}) ==
        Mentions{"longer than the padded input by 5"});
  CHECK(inferred("tpu_mlir.top.AvgPool(kernel_shape=[1],strides=[1],pads=[1,0])", {"float32[1,1,4]"}) ==
        Mentions{"smaller than the kernel"});
  CHECK(inferred("tpu_mlir.top.MatMul", {"float32[2,3]", "float32[3,4]", "float32[2,4]"}) ==
        Mentions{"must be one row of 4"});
  CHECK(answer("tpu_mlir.tpu.MatMul", {"float32:[[[1]]]", "float32:[[[1]],[[2]]]"}) ==
        Mentions{"unspecified"});
}

TEST_CASE("TPU-MLIR's int8 convolution allocates nothing as it runs") {
  const Tensors inputs = {tensor("int8{scale=1,zero_point=3}:[[[[1,2],[3,4]]]]"),
                          tensor("int8:[[[[1,1],[1,1]]]]"), tensor("[[[[-12]]]]")};
  const Plan plan = find(windowed("tpu.Conv2D", ",output_scale=1,multiplier=[3],rshift=[1]"))
                        ->prepare({inputs[0].type(), inputs[1].type(), inputs[2].type()})
                        .value();
  std::vector<char> scratch(plan.scratch_bytes());
  RunOptions options;
  options.scratch = scratch.data();
  options.scratch_bytes = scratch.size();
  std::int8_t y = 0;
  const std::size_t before = allocation_count();
  const Status status = plan.run({inputs[0].view(), inputs[1].view(), inputs[2].view()},
                                 {MutableView(&y, {1, 1, 1, 1})}, options);
  CHECK(allocation_count() == before);
  CHECK(status);
  CHECK(y == -3);  // (10 - 12) * 3 / 2
}

}  // namespace
}  // namespace opsem::test::frameworks_tpu_mlir_products

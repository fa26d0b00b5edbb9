// Resizing as operators: inference, FLOPs, bad input, threads, and where the frameworks part ways.
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "support/answers.hpp"

namespace opsem::test::op_resize {
namespace {

const std::string interpolate = "torch.nn.functional.interpolate";

/// Resizes a 1-d input, with no roi. Sizes are int64, and scales float32.
std::string resized(const std::string& op, const std::string& x, const std::string& target) {
  if (target.rfind("int64", 0) == 0) return answer(op, {x, "float32:[]", "float32:[]", target});
  return answer(op, {x, "float32:[]", target});
}

TEST_CASE("a resize infers what it can") {
  CHECK(inferred(interpolate + "(scale_factor=1.5)", {"float32[?,3,5,?]"}) == "float32[?,3,7,?]");
  CHECK(inferred(interpolate + "(size=[4,6], mode=bilinear)", {"float16[*]"}) == "float16[?,?,4,6]");
  CHECK(inferred(interpolate + "(size=4)", {"float32[*]"}) == "float32[*]");
  CHECK(inferred("paddle.nn.functional.interpolate(size=[4,6], data_format=NHWC)", {"float32[2,?,?,3]"}) ==
        "float32[2,4,6,3]");
  CHECK(inferred("tensorflow.ResizeBilinear", {"uint8[2,5,5,3]", "int32[2]"}) == "float32[2,?,?,3]");
  CHECK(inferred("tensorflow.ResizeNearestNeighbor", {"uint8[*]", "int32[?]"}) == "uint8[?,?,?,?]");
  CHECK(inferred("onnx.Resize(axes=[-1])", {"float32[2,?,5]", "float32[0]", "float32[1]"}) ==
        "float32[2,?,?]");
  CHECK(inferred("onnx.Resize", {"float32[*]", "float32[0]", "float32[3]"}) == "float32[?,?,?]");
  CHECK(inferred("onnxruntime.Resize(mode=linear)", {"float32[1,3,?,?]", "float32[0]", "float32[4]"}) ==
        "float32[?,?,?,?]");
  CHECK(inferred("openvino.Interpolate", {"float32[2,3]", "int64[1]", "int64[1]"}) == "float32[?,?]");
}

TEST_CASE("a resize uses constant sizes, and a plan needs a constant roi") {
  const Tensor sizes = tensor("int64:[8,6]");
  const Tensor axes = tensor("int64:[2,3]");
  const TensorType image(DType::float32, {unknown_dim, 3, unknown_dim, 4});
  const auto shape = [](const char* op, const TensorTypes& inputs) {
    return to_string(find(op)->infer(inputs).value()[0]);
  };
  CHECK(shape("onnx.Resize(axes=[2,3])", {image, {}, {}, sizes.constant_type()}) == "float32[?,3,8,6]");
  CHECK(shape("onnx.Resize(axes=[2,3], keep_aspect_ratio_policy=not_larger)",
              {image, {}, {}, sizes.constant_type()}) == "float32[?,3,?,?]");
  CHECK(shape("openvino.Interpolate(pads_end=[0,2])", {image, sizes.constant_type(), axes.constant_type()}) ==
        "float32[?,5,8,6]");

  const auto plan =
      find("onnx.Resize(coordinate_transformation_mode=tf_crop_and_resize)")
          ->prepare({{DType::float32, {2, 2}}, {DType::float32, {4}}, {}, sizes.constant_type()});
  CHECK(told(plan.status()) == Mentions{"as a constant"});
}

TEST_CASE("each tap of each changed axis is two FLOPs") {
  const auto flops = [](const std::string& attributes, std::int64_t height) {
    return find(interpolate + attributes)->flops({{DType::float32, {1, 3, height, 8}}}).value().value_or(-1);
  };
  CHECK(flops("(size=[2,16])", 4) == 0);
  CHECK(flops("(size=[2,16], mode=bilinear)", 4) == 4 * (3 * 4 * 16 + 3 * 2 * 16));
  CHECK(flops("(size=[4,2], mode=bicubic, antialias=true)", 4) == 2 * 16 * (3 * 4 * 2));
  CHECK(flops("(size=[2,16], mode=bilinear)", unknown_dim) == -1);
}

TEST_CASE("bad scales, sizes and axes get a clear error") {
  const std::string x = "float32:[1,2]";
  CHECK(resized("onnx.Resize", x, "float32:[0]") == Mentions{"a scale must be above 0"});
  CHECK(resized("onnx.Resize", x, "float32:[nan]") == Mentions{"a scale must be above 0"});
  CHECK(resized("onnx.Resize", x, "float32:[1,2]") == Mentions{"scales has 2 values for 1 axes"});
  CHECK(resized("onnx.Resize", x, "int64:[-1]") == Mentions{"cannot become -1"});
  CHECK(resized("onnx.Resize(axes=[1])", x, "int64:[3]") == Mentions{"axis 1 is out of range"});
  CHECK(resized("onnxruntime.Resize(axes=[-1])", x, "int64:[3]") == Mentions{"every element is unspecified"});
  CHECK(resized("onnxruntime.Resize", "int64:[1]", "int64:[3]") == Mentions{"accepted: int8, int32, uint8"});
  CHECK(inferred(interpolate + "(size=1, mode=bilinear)", {"uint8[1,3,2,2]"}) == Mentions{"one RGB pixel"});
  CHECK(answer("openvino.Interpolate(pads_end=[-1])", {x, "[3]"}) == Mentions{"pads_end cannot be negative"});
}

TEST_CASE("a resize that is too large is refused before anything is allocated") {
  const std::string x = "float32:[1,2]";
  CHECK(resized("onnx.Resize", x, "float32:[1e30]") == Mentions{"too large to address"});
  CHECK(resized("onnx.Resize", x, "int64:[9223372036854775807]") == Mentions{"too large to address"});
  CHECK(resized("onnx.Resize", x, "int64:[1099511627776]") == Mentions{"over 2^28 taps"});
  CHECK(inferred(interpolate + "(scale_factor=1e10)", {"float32[1,1,2,2]"}) ==
        Mentions{"too large to address"});
  CHECK(answer("openvino.Interpolate(pads_end=[9223372036854775807])", {x, "[3]"}) ==
        Mentions{"too large to address"});
}

TEST_CASE("threads do not change a resize") {
  const auto backwards = [](const Tasks& tasks, void* count) {
    *static_cast<std::size_t*>(count) += tasks.count();
    for (std::size_t index = tasks.count(); index-- > 0;) tasks.run(index);
  };
  std::vector<float> x(std::size_t{3} * 70 * 90);
  for (std::size_t index = 0; index < x.size(); ++index) x[index] = static_cast<float>(index * index % 251);
  const View input(x.data(), {1, 3, 70, 90});
  for (const std::string mode : {"nearest", "bilinear", "bicubic"}) {
    const Plan plan =
        find(detail::concat(interpolate, "(size=[151,203], mode=", mode, ')'))->prepare({input}).value();
    std::vector<float> alone(std::size_t{3} * 151 * 203);
    std::vector<float> shared(alone.size());
    std::vector<char> scratch(plan.scratch_bytes());
    std::size_t tasks = 0;
    const Shape& shape = plan.outputs()[0].shape;
    CHECK(plan.run({input}, {MutableView(alone.data(), shape)}, {scratch.data(), scratch.size(), {}, {}}));
    CHECK(plan.run({input}, {MutableView(shared.data(), shape)},
                   {scratch.data(), scratch.size(), {backwards, &tasks}, {}}));
    CHECK(tasks > 1);
    CHECK(alone == shared);
  }
}

TEST_CASE("known converter mistakes in resizing stay caught") {
  const std::string row = "float32:[[[[0],[10]]]]";
  CHECK(answer("tensorflow.ResizeBilinear(half_pixel_centers=true)", {row, "[1,4]"}) ==
        shown(tensor("float32:[[[[0],[2.5],[7.5],[10]]]]")));
  CHECK(answer("tensorflow.ResizeBilinear", {row, "[1,4]"}) ==
        shown(tensor("float32:[[[[0],[5],[10],[10]]]]")));
  CHECK(answer("tensorflow.ResizeNearestNeighbor(align_corners=true)", {row, "[1,3]"}) ==
        shown(tensor("float32:[[[[0],[10],[10]]]]")));
  CHECK(resized("onnxruntime.Resize(coordinate_transformation_mode=align_corners, nearest_mode=floor)",
                "[0,10]", "int64:[3]") == "int32[3] [0, 0, 10]");
}

TEST_CASE("the frameworks resize differently") {
  CHECK(resized("onnxruntime.Resize", "[0,1,2,3]", "int64:[2]") == "int32[2] [0, 2]");
  CHECK(answer(interpolate + "(size=2)", {"uint8:[[[0,1,2,3]]]"}) == shown(tensor("uint8:[[[0,2]]]")));
  CHECK(answer(interpolate + "(size=2, mode=nearest-exact)", {"uint8:[[[0,1,2,3]]]"}) ==
        shown(tensor("uint8:[[[1,3]]]")));
  const std::string row = "[[[[0],[1],[2],[3]]]]";
  CHECK(answer("tensorflow.ResizeNearestNeighbor", {row, "[1,2]"}) == shown(tensor("[[[[0],[2]]]]")));
  CHECK(answer("tensorflow.ResizeNearestNeighbor(half_pixel_centers=true)", {row, "[1,2]"}) ==
        shown(tensor("[[[[1],[3]]]]")));

  const std::string aligned = ".Resize(coordinate_transformation_mode=align_corners)";
  CHECK(resized("onnxruntime" + aligned, "[0,1,2,3,4,5,6]", "float32:[0.5]") == "int32[3] [0, 3, 6]");
  CHECK(resized("onnx" + aligned, "[0,1,2,3,4,5,6]", "float32:[0.5]") == "int32[3] [0, 2, 5]");
  CHECK(resized("onnxruntime.Resize(nearest_mode=floor)", "[0,1,2,3]", "float32:[1.2]") ==
        "int32[4] [0, 1, 2, 3]");
  CHECK(resized("onnx.Resize(nearest_mode=floor)", "[0,1,2,3]", "float32:[1.2]") == "int32[4] [0, 0, 1, 2]");
}

}  // namespace
}  // namespace opsem::test::op_resize

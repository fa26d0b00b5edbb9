// Each framework's operator is the reference for its Top form, and for its lowering to each target.
#include <vector>

#include "opsem/check/compare.hpp"
#include "opsem/convert/targets.hpp"

#include "convert/networks.hpp"
#include "support/answers.hpp"

namespace opsem::test::convert_to_top {
namespace {

struct Call {
  std::string op;
  std::vector<Shape> inputs;
  std::vector<Shape> weights;
  std::string top;
  std::vector<std::string> literals = {};
};

FloatModel network_of(const Call& call) {
  FloatModel net;
  Names names;
  for (const Shape& shape : call.inputs) names.push_back(net.input(detail::concat('x', names.size()), shape));
  for (const Shape& shape : call.weights) names.push_back(net.weights(shape));
  for (const std::string& literal : call.literals)
    names.push_back(literal.empty() ? "" : net.constant(tensor(literal)));
  net.node("y", call.op, names);
  return net;
}

const Shape image = {2, 4, 7, 8};
const std::string functional = "torch.nn.functional.";

const std::vector<Call> calls = {
    {"onnx.Add", {image, image}, {}, "Add"},
    {"onnx.Add(opset=6,broadcast=1,axis=1)", {image}, {{4}}, "Add"},
    {"onnxruntime.Sub", {image, {4, 1, 8}}, {}, "Sub"},
    {"onnx.Mul", {image, {2, 4, 1, 1}}, {}, "Mul"},
    {"onnx.Div", {image}, {}, "Div", {"0.25"}},
    {"torch.add(alpha=-3)", {image, image}, {}, "Mul Add"},
    {"torch.sub(alpha=2)", {image}, {{8}}, "Mul Sub"},
    {"torch.mul", {image}, {}, "Mul", {"weak:3"}},
    {"caffe.Eltwise(coeff=[2,1,-1])", {image, image, image}, {}, "Mul Add Mul Add"},
    {"caffe.Eltwise(operation=PROD)", {image, image}, {}, "Mul"},
    {"caffe.Scale", {image}, {{4}, {4}}, "Mul Add"},
    {"caffe.Bias(axis=-2)", {image, {7}}, {}, "Reshape Add"},
    {"torch.relu", {image}, {}, "Relu"},
    {"onnx.Clip", {image}, {}, "Relu", {"0.0", "0.5"}},
    {"onnx.Clip(opset=6,min=0,max=0.75)", {image}, {}, "Relu"},
    {"torch.clamp", {image}, {}, "Mul Mul Sub", {"", "weak:0.5"}},
    {functional + "relu6", {image}, {}, "Relu"},
    {functional + "hardtanh(min_val=-0.5,max_val=0.25)", {image}, {}, "Mul Mul Sub"},
    {"caffe.ReLU(negative_slope=0.25)", {image}, {}, "Relu Mul Mul Add"},
    {"caffe.Sigmoid", {image}, {}, "Sigmoid"},
    {"onnx.Reshape", {image}, {}, "Reshape", {"int64:[0,-1]"}},
    {"torch.transpose(dim0=-1,dim1=1)", {image}, {}, "Permute"},
    {"onnx.Conv(pads=[1,1,1,1])", {image}, {{6, 4, 3, 3}, {6}}, "Conv"},
    {"onnx.Conv(auto_pad=SAME_LOWER,strides=[2,2],group=2)", {image}, {{6, 2, 2, 3}}, "Conv"},
    {"onnx.Conv(pads=[2,0,1,3],dilations=[2,1],group=4)", {image}, {{8, 1, 3, 2}, {8}}, "Conv"},
    {"onnx.Conv", {image, {3, 4, 2, 2}}, {}, "Conv"},
    {functional + "conv2d(padding=same,dilation=[1,2])", {{4, 7, 8}}, {{3, 4, 2, 3}}, "Reshape Conv Reshape"},
    {functional + "conv1d(padding=2,stride=3)", {{2, 4, 11}}, {{5, 4, 3}, {5}}, "Conv"},
    {"caffe.Convolution(pad=1,stride=2)", {image}, {{6, 4, 3, 3}, {6}}, "Conv"},
    {"onnx.MaxPool(kernel_shape=[3,3],strides=[2,2],pads=[1,1,1,1])", {image}, {}, "MaxPool"},
    {"onnx.AveragePool(kernel_shape=[3,2],auto_pad=SAME_UPPER)", {image}, {}, "AvgPool"},
    {"onnx.AveragePool(kernel_shape=[3,3],strides=[2,2],pads=[1,1,1,1])", {image}, {}, "AvgPool"},
    {"onnx.GlobalAveragePool", {image}, {}, "AvgPool"},
    {"onnx.GlobalMaxPool", {image}, {}, "MaxPool"},
    {"onnx.ReduceMean(keepdims=0)", {image}, {}, "AvgPool Reshape", {"int64:[-1,2]"}},
    {functional + "max_pool2d(kernel_size=2,ceil_mode=true)", {image}, {}, "MaxPool"},
    {functional + "avg_pool2d(kernel_size=3,stride=2,padding=1)", {image}, {}, "AvgPool"},
    {functional + "avg_pool2d(kernel_size=3,stride=2,padding=1,ceil_mode=true)", {image}, {}, "AvgPool Mul"},
    {functional + "avg_pool2d(kernel_size=2,divisor_override=3)", {image}, {}, "AvgPool Mul"},
    {functional + "avg_pool1d(kernel_size=2)", {{2, 4, 9}}, {}, "AvgPool"},
    {functional + "adaptive_avg_pool2d(output_size=[1,4])", {image}, {}, "AvgPool"},
    {"caffe.Pooling(pool=AVE,kernel_size=2,stride=2)", {image}, {}, "AvgPool"},
    {"caffe.Pooling(kernel_size=3,stride=2)", {image}, {}, "MaxPool"},
    {"onnx.MatMul", {{3, 5, 16}}, {{16, 6}}, "MatMul"},
    {"onnx.MatMul", {{3, 5, 16}, {3, 16, 6}}, {}, "MatMul"},
    {"onnx.MatMul", {{2, 1, 5, 16}, {3, 16, 6}}, {}, "Mul Reshape Mul MatMul"},
    {"torch.matmul", {{16}}, {{16, 6}}, "Reshape MatMul Reshape"},
    {"torch.matmul", {{5, 16}}, {{16}}, "MatMul Reshape"},
    {"onnx.Gemm(transB=1,alpha=2,beta=0.5)", {{5, 16}}, {{6, 16}, {1, 6}}, "MatMul"},
    {"onnx.Gemm(transA=1)", {{16, 5}}, {{16, 6}, {5, 1}}, "Permute MatMul Add"},
    {"torch.addmm(beta=2)", {{5, 6}, {5, 16}}, {{16, 6}}, "MatMul Mul Add"},
    {functional + "linear", {{2, 5, 16}}, {{6, 16}, {6}}, "MatMul"},
};

TEST_CASE("an operator's Top form gives its result") {
  for (const Call& call : calls) {
    CAPTURE(call.op);
    const FloatModel net = network_of(call);
    const auto top = to_top(net.graph);
    CHECK(told(top.status()) == "value");
    if (!top) continue;
    CHECK(operators_of(*top) == call.top);
    const Tensor want = output_of(net.graph, net.sample);
    const Tensor got = output_of(*top, net.sample);
    REQUIRE(got.shape() == want.shape());
    CHECK(detail::differing_positions(got, want, Tolerance{1e-6, 1e-6}).empty());
  }
}

bool averages_part_of_a_window(const FloatModel& net) {
  const Node first = to_top(net.graph)->nodes[0];
  return detail::is_top(&first, "AvgPool") && detail::real_attribute(first, "count_include_pad") == 0 &&
         range_of(first.op.meaning().attribute("pads")->reals()).max > 0;
}

TEST_CASE("each operator lowers to each precision of each target") {
  for (const Target& target : {targets::bm1684x(), targets::cv18xx(), targets::tflite(), targets::onnx()}) {
    for (const Call& call : calls) {
      const FloatModel net = network_of(call);
      const Tensor want = output_of(net.graph, net.sample);
      const auto check = [&](DType precision, bool asymmetric, double distance) {
        if (!contains(target.precisions, precision) || (asymmetric && !target.has_zero_points)) return;
        INFO(target.name, " ", std::string(name_of(precision)), " ", asymmetric, " ", call.op);
        LowerOptions options = net.options(precision);
        options.asymmetric = asymmetric;
        const auto lowered = lower(net.graph, target, options);
        CHECK(told(lowered.status()) == "value");
        if (lowered) CHECK(distance_between(output_of(lowered->graph, net.sample), want) < distance);
      };
      check(DType::float32, false, 1e-6);
      check(DType::float16, false, 2e-3);
      check(DType::bfloat16, false, 2e-2);
      check(DType::int8, false, 6e-2);
      // There TPU-MLIR divides by the whole window, even where an average leaves the padding out.
      if (target.name != "bm1684x" || !averages_part_of_a_window(net)) check(DType::int8, true, 6e-2);
    }
  }
}

TEST_CASE("tflite and onnx clamp a pool whose padding takes a correction") {
  FloatModel net;
  net.node("p", "onnx.AveragePool(kernel_shape=[3,3],strides=[2,2],pads=[1,1,1,1])", {net.input("x", image)});
  net.node("y", "onnx.Clip(opset=6,min=0,max=0.25)", {"p"});
  for (const Target& target : {targets::tflite(), targets::onnx()}) {
    const Graph graph = lower(net.graph, target, {})->graph;
    CHECK(distance_between(output_of(graph, net.sample), output_of(net.graph, net.sample)) < 1e-6);
  }
}

TEST_CASE("a ReLU, a bias and a SiLU are fused where nothing else reads the value") {
  FloatModel net;
  net.node("c", "onnx.Conv", {net.input("x", image), net.weights({4, 4, 1, 1}, 4)});
  net.node("r", "onnx.Relu", {"c"});
  net.node("r6", functional + "relu6", {"r"});
  net.node("p", "onnx.MaxPool(kernel_shape=[1,1])", {"r6"});
  net.node("after_pool", "onnx.Relu", {"p"});
  net.node("t", "onnx.Transpose", {net.weights({5, 8})});
  net.node("m", "onnx.MatMul", {"after_pool", "t"});
  net.node("b", "onnx.Add", {net.weights({5}), "m"});
  net.node("shared", "onnx.Relu", {"b"});
  net.node("s", "onnx.Sigmoid", {"b"});
  net.node("silu", "onnx.Mul", {"s", "b"});
  net.node("y", "onnx.Add", {"silu", "shared"});
  const Graph top = *to_top(net.graph);
  CHECK(operators_of(top) == "Conv MaxPool MatMul Relu SiLU Add");
  CHECK(top.nodes[0].outputs[0] == "r6");
  CHECK(to_string(top.nodes[0].op.spelling()) == Mentions{"do_relu=true, relu_limit=6"});
  CHECK(distance_between(output_of(top, net.sample), output_of(net.graph, net.sample)) < 1e-6);
  CHECK(operators_of(*to_top(top)) == operators_of(top));
}

TEST_CASE("one operator maps to Top, with its constants and for unknown shapes") {
  const TensorType any = {DType::float32, Shape::unranked()};
  const Tensor six = tensor("6.0");
  const Tensor zero = tensor("0.0");
  CHECK(operators_of(*to_top(*find("torch.div"), {any, any})) == "Div");
  const Graph clip = *to_top(*find("onnx.Clip"), {any, zero.constant_type(), six.constant_type()});
  CHECK(clip.inputs.size() == 1);
  CHECK(shown(output_of(clip, {tensor("[-1.0,2.0,7.0]")})) == "float32[3] [0.0, 2.0, 6.0]");
}

TEST_CASE("what has no Top form is named, with what it would need") {
  const TensorType x = {DType::float32, image};
  const auto why = [](const std::string& op, const TensorTypes& inputs) {
    return told(to_top(*find(op), inputs).status());
  };
  CHECK(why("onnx.Elu", {x}) == Mentions{"onnx.Elu 'output': tpu_mlir.top has no pattern for it"});
  CHECK(why("onnx.Add", {{DType::int32, {2}}, {DType::int32, {2}}}) == Mentions{"it needs float32 inputs"});
  CHECK(why("torch.div(rounding_mode=floor)", {x, x}) == Mentions{"does not round"});
  CHECK(why("onnx.Clip", {x, {DType::float32, {}}}) == Mentions{"bounds that are constant"});
  CHECK(why("onnx.MaxPool(kernel_shape=[2,2],dilations=[2,2])", {x}) == Mentions{"no dilation"});
  CHECK(why("onnx.MaxPool(kernel_shape=[2,2],num_outputs=2)", {x}) == Mentions{"only its first output"});
  CHECK(why("onnx.GlobalMaxPool", {{DType::float32, {1, 2, unknown_dim}}}) == Mentions{"static shapes"});
  CHECK(why(functional + "adaptive_avg_pool2d(output_size=3)", {x}) == Mentions{"divides the input's"});
  CHECK(why("torch.mean(dim=1)", {x}) == Mentions{"the last ones"});
}

}  // namespace
}  // namespace opsem::test::convert_to_top

#include <sstream>

#include "opsem/check/reply.hpp"
#include "opsem/io/graph_file.hpp"

#include "support/allocations.hpp"
#include "support/answers.hpp"

namespace opsem::test::graph_graph {
namespace {

Result<Operator> graph(const std::string& text) {
  std::istringstream stream(text);
  const auto read = read_graph(stream);
  return read ? as_operator(*read) : read.status();
}

std::string over_x_and_y(const std::string& nodes, const std::string& outputs = R"(["z"])") {
  return R"({"inputs":["x","y"],"nodes":[)" + nodes + R"(],"outputs":)" + outputs + "}";
}

const std::string through_float = over_x_and_y(R"(
    {"op":"onnx.Cast","attrs":{"to":"float32"},"inputs":["x"],"outputs":["a"]},
    {"op":"onnx.Cast","attrs":{"to":"float32"},"inputs":["y"],"outputs":["b"]},
    {"op":"onnx.Div","inputs":["a","b"],"outputs":["q"]},
    {"op":"onnx.Floor","inputs":["q"],"outputs":["f"]},
    {"op":"onnx.Cast","attrs":{"to":"int32"},"inputs":["f"],"outputs":["z"]})");

TEST_CASE("a graph infers, counts and runs as an operator does") {
  const Operator op = graph(through_float).value();
  const Tensors inputs = {tensor("[-3,16777217]"), tensor("[[2],[1]]")};
  CHECK(shown(op.evaluate(inputs)->at(0)) == "int32[2,2] [[-2, 8388608], [-3, 16777216]]");
  CHECK(to_string(op.infer({{DType::int32, {unknown_dim}}, {DType::int8, {2, 1}}})->at(0)) == "int32[2,?]");
  CHECK(op.flops({inputs[0].type(), inputs[1].type()}).value() == 8);
  CHECK(op.signature().is_elementwise);
  CHECK(graph_of(op)->nodes.size() == 5);
  CHECK(graph_of(find("onnx.Div").value()) == nullptr);
  CHECK(told(op.evaluate({tensor("[1,2]"), tensor("[1,2,3]")}).status()) ==
        Mentions{"refused (shape): graph: node 2 (q): onnx.Div"});
}

TEST_CASE("an operator that takes no scales reads the stored integers") {
  const Operator op =
      graph(over_x_and_y(R"({"op":"onnx.DequantizeLinear","inputs":["x","y"],"outputs":["z"]})")).value();
  const Tensors inputs = {tensor("int8{scale=4,zero_point=1}:[3]"), tensor("0.5")};
  CHECK(shown(op.evaluate(inputs)->at(0)) == "float32[1] [1.5]");
  CHECK(shown(evaluate_values(*graph_of(op), inputs)->at("z")) == "float32[1] [1.5]");
}

TEST_CASE("a graph's tolerance follows the data that reaches its sums, at any size") {
  const Operator op = graph(over_x_and_y(R"(
      {"op":"onnx.Mul","inputs":["x","y"],"outputs":["product"]},
      {"op":"onnx.ReduceSum","inputs":["product"],"outputs":["z"]})"))
                          .value();
  const Operator sum = find("onnx.ReduceSum").value();
  for (const std::int64_t count : {8, 1000}) {
    Tensor x = Tensor::zeros({DType::float32, {count}}).value();
    Tensor product = Tensor::zeros({DType::float32, {count}}).value();
    static_cast<float*>(x.data())[3] = 500;
    static_cast<float*>(product.data())[3] = 4000;
    const Tensor y = tensor("8.0");
    const auto whole = op.tolerance({x.constant_type(), y.constant_type()}).value();
    CHECK(whole.value().absolute == sum.tolerance({product.constant_type()}).value().value().absolute);
  }
  CHECK(!graph(through_float)->tolerance({{DType::int32, {2}}, {DType::int32, {2}}}).value());
}

TEST_CASE("a graph's plan allocates nothing") {
  const int x[] = {-3, 3};
  const int y[] = {2, 2};
  int z[2] = {};
  const Plan plan = graph(through_float)->prepare({View(x, {2}), View(y, {2})}).value();
  std::vector<char> scratch(plan.scratch_bytes());
  const RunOptions options = {scratch.data(), scratch.size(), {}, {}};
  const std::size_t before = allocation_count();
  const Status status = plan.run({View(x, {2}), View(y, {2})}, {MutableView(z, {2})}, options);
  CHECK(allocation_count() == before);
  CHECK(told(status) == "value");
  CHECK(z[0] == -2);
  CHECK(z[1] == 1);
}

TEST_CASE("what follows from an unspecified element is unspecified") {
  const std::string remainder = R"({"op":"openvino.Mod","inputs":["x","y"],"outputs":["r"]},)";
  const Tensors inputs = {tensor("[7,7,7]"), tensor("[2,0,4]")};
  const auto marked = [&](const std::string& node) {
    const Reply reply = reply_to(graph(over_x_and_y(remainder + node)), inputs);
    return std::vector<std::size_t>(reply.unspecified.at(0).begin(), reply.unspecified.at(0).end());
  };
  using List = std::vector<std::size_t>;
  CHECK(marked(R"({"op":"onnx.Add","inputs":["r","x"],"outputs":["z"]})") == List{1});
  CHECK(marked(R"({"op":"onnx.ReduceSum","inputs":["r"],"outputs":["z"]})") == List{0});
  CHECK(marked(R"({"op":"onnx.Add","inputs":["y","x"],"outputs":["z"]})").empty());
}

TEST_CASE("sizes that a graph computes from constants steer its later nodes") {
  const auto op = graph(R"({"inputs":["x"],"constants":{"half":"int64:[1,-1]","two":"int64:[2,1]"},"nodes":[
      {"op":"onnx.Mul","inputs":["half","two"],"outputs":["dims"]},
      {"op":"onnx.Reshape","inputs":["x","dims"],"outputs":["z"]}],"outputs":["z"]})");
  CHECK(shown(op->evaluate({tensor("[1,2,3,4]")})->at(0)) == "int32[2,2] [[1, 2], [3, 4]]");
  const NamedTensors values = evaluate_values(*graph_of(*op), {tensor("[1,2]")}).value();
  CHECK(shown(values.at("dims")) == "int64[2] [2, -1]");
  CHECK(to_string(infer_values(*graph_of(*op), {{DType::int8, {6}}})->at("z")) == "int8[2,3]");
}

TEST_CASE("a graph holds a call to its declared inputs") {
  const auto op = graph(R"({"inputs":[{"name":"x","dtype":"int32","shape":[null,2]}],
      "nodes":[{"op":"onnx.Neg","inputs":["x"],"outputs":["z"]}],"outputs":["z"]})");
  CHECK(to_string(op->infer({{DType::int32, Shape::unranked()}})->at(0)) == "int32[?,2]");
  CHECK(told(op->evaluate({tensor("[[1.0,2.0]]")}).status()) == Mentions{"'x' must be int32, not float32"});
  CHECK(told(op->evaluate({tensor("[1,2]")}).status()) == Mentions{"must have the shape [?,2], not [2]"});
}

TEST_CASE("a graph file reads back as it was written") {
  const std::string text = R"({
  "format": 1,
  "inputs": [
    {"name":"x \"1\"","dtype":"float32","shape":[null]}
  ],
  "constants": {
    "high": {"dtype":"float32","shape":[],"data":["inf"]}
  },
  "nodes": [
    {"op":"onnx.Clip","attrs":{"opset":13},"inputs":["x \"1\"",null,"high"],"outputs":["y"]},
    {"op":"paddle.nn.functional.leaky_relu","version":"2.6","attrs":{"negative_slope":0.1},"inputs":["y"],"outputs":["z"]}
  ],
  "outputs": ["z"]
}
)";
  std::ostringstream written;
  write_graph(written, *graph_of(graph(text).value()));
  CHECK(written.str() == text);
}

TEST_CASE("a faulty graph is an error that names the cause") {
  const auto fault = [](const std::string& text) { return told(graph(text).status()); };
  const auto add = [](const std::string& rest) { return over_x_and_y(R"({"op":"onnx.Add",)" + rest + "}"); };
  CHECK(fault(add(R"("inputs":["x","w"],"outputs":["z"])")) ==
        Mentions{"invalid: node 0 (z): the value 'w' is undefined"});
  CHECK(fault(add(R"("inputs":["x","z"],"outputs":["z"])")) == Mentions{"'z' is undefined"});
  CHECK(fault(add(R"("inputs":["x","y"],"outputs":["x"])")) == Mentions{"'x' is defined twice"});
  CHECK(fault(add(R"("inputs":["x"],"outputs":["z"])")) == Mentions{"are x, y; it has 1"});
  CHECK(fault(add(R"("inputs":["x","y"],"outputs":["z"],"atrs":{})")) == Mentions{"unknown field 'atrs'"});
  CHECK(fault(add(R"("inputs":"x","outputs":["z"])")) == Mentions{"inputs must be a list of names"});
  CHECK(fault(over_x_and_y("", R"(["x"])")) == Mentions{"'x' must come from a node"});
  CHECK(fault(over_x_and_y(R"({"op":"onnx.Cast","inputs":["x"],"outputs":["z"]})")) ==
        Mentions{"invalid: node 0: onnx.Cast"});
  CHECK(fault(R"({"format":2})") == Mentions{"reads graph format 1, not '2'"});
  CHECK(fault("") == Mentions{"it holds no graph"});
  CHECK(fault(through_float + "{}") == Mentions{"text follows the graph"});
}

TEST_CASE("an open operator refuses calls until its required attributes are given") {
  const Operator open = find_open("onnx.Cast(opset=13)").value();
  CHECK(open.is_open());
  CHECK(told(open.evaluate({tensor("1")}).status()) == Mentions{"the attribute to is required"});
  const Operator closed = open.with({{"to", "int8"}})->with({{"to", "float32"}}).value();
  CHECK(to_string(closed.spelling()) == "onnx.Cast(to=float32, opset=13)");
  CHECK(shown(closed.evaluate({tensor("1")})->at(0)) == "float32[] 1.0");
}

}  // namespace
}  // namespace opsem::test::graph_graph

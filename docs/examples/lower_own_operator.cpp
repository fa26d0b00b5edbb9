// One new operator, from its declaration to an int8 graph that runs in tiles. Nothing in opsem knows of it.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <memory>
#include <string>

#include "opsem/convert/lower.hpp"
#include "opsem/convert/targets/bm1684x.hpp"
#include "opsem/graph/tiled_text.hpp"
#include "opsem/rules/fraction.hpp"

using namespace opsem;
using namespace opsem::vocabulary;
using detail::Meaning;

namespace toy {

// 1. Inference: each row of an NCHW image less the row above. In int8, it is then multiplied and shifted.
struct RowDifferenceRun : detail::Executable {
  static std::int64_t offset(const Shape& at, const Strides& steps) {
    return at[0] * steps[0] + at[1] * steps[1] + at[2] * steps[2] + at[3] * steps[3];
  }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& /*options*/) const override {
    const View& x = inputs[0];
    const MutableView& y = outputs[0];
    for (std::int64_t position = 0; position < *element_count(y.shape); ++position) {
      const Shape at = coordinates_of(position, y.shape);
      if (y.dtype == DType::float32) {
        const float* above = static_cast<const float*>(x.data) + offset(at, x.strides);
        static_cast<float*>(y.data)[offset(at, y.strides)] = above[x.strides[2]] - above[0];
      } else {
        const std::int8_t* above = static_cast<const std::int8_t*>(x.data) + offset(at, x.strides);
        const std::int64_t scaled =
            rounding_shift_right((above[x.strides[2]] - above[0]) * multiplier, shift, Rounding::half_up);
        static_cast<std::int8_t*>(y.data)[offset(at, y.strides)] =
            static_cast<std::int8_t>(std::clamp<std::int64_t>(scaled, -128, 127));
      }
    }
    return {};
  }

  std::int64_t multiplier = 1;
  int shift = 0;
};

struct RowDifferenceFamily {
  static constexpr detail::Signature signature = [] {
    auto own = detail::structural_signature("x", 1);
    own.takes_quantized_inputs = true;
    return own;
  }();
  static constexpr auto defaults = group(accepts(float32));
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return {}; }

  // 2. Shape and FLOPs.
  static Result<detail::Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    const DType dtype = inputs[0].dtype;
    Shape shape = inputs[0].shape;
    if (const Status status = detail::check_type(dtype, meaning.types(accepts), "x"); !status) return status;
    if (shape.rank() != 4 || shape[2] == 0) return refused(Refusal::shape, "x must be NCHW, with a row");
    if (shape[2] != unknown_dim) --shape[2];
    TensorType y = {dtype, shape};
    if (const AttributeValue* scale = meaning.attribute("scale"))
      y.quantization = Quantization(scale->reals()[0], 0);
    return detail::Inference{{y}, /*flops_per_element=*/1};
  }

  static Result<detail::SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> /*inputs*/,
                                                  LoopSource /*loops*/) {
    const auto run = std::make_shared<RowDifferenceRun>();
    run->multiplier = meaning.integer("multiplier", 1);
    run->shift = static_cast<int>(meaning.integer("shift", 0));
    return detail::SharedExecutable(run);
  }

  // 3. Tiling: a row of the output needs a window of two rows. The chip's kernel wants an int16 buffer.
  static LocalForm local_form(const Meaning& /*meaning*/, Span<TensorType> inputs, const Shape& output) {
    LocalForm form;
    for (const int axis : {0, 1, 3}) form.follow(0, axis, axis);
    form.slide(0, 2, 2,
               {inputs[0].shape[2], /*taps=*/2, /*stride=*/1, /*dilation=*/1, /*before=*/0, output[2]});
    form.buffer_bytes = [](const Meaning&, Span<TensorType>, const OperatorTile& tile,
                           const LocalMemory& memory) {
      return lane_bytes_of(memory, DType::int16, shape_of(tile.output));
    };
    return form;
  }
};

// 4. The declarations: one for the framework's level, and one for the chip's.
constexpr Framework framework = {"toy"};
constexpr auto row_difference =
    declare<RowDifferenceFamily>(framework, "RowDifference", read_in("1.0", "edges.c"));
constexpr auto row_difference_int8 =
    declare<RowDifferenceFamily>(framework, "RowDifferenceInt8", read_in("1.0", "edges.c"), accepts(int8),
                                 required_attribute("scale", AttributeType::real),
                                 required_attribute("multiplier", AttributeType::integer),
                                 required_attribute("shift", AttributeType::integer));

// 5. The pattern. In any other precision the operator stays in float32, between casts.
void lower_to_int8(Rewriter& r) {
  const ElementType x = r.input_type(0);
  const ElementType y = r.output_type();
  if (r.is_asymmetric() || x.dtype != DType::int8 || y.dtype != DType::int8)
    return r.fall_back("it needs symmetric, signed types");
  const Fraction ratio = nearest_fraction(static_cast<float>(x.scale / y.scale), 8, /*lowest_shift=*/0);
  const auto op = opsem::bind(row_difference_int8,
                              {{"scale", y.scale}, {"multiplier", ratio.multiplier}, {"shift", ratio.shift}});
  const std::string result = r.add(op, {r.input(0)});
  r.note("multiplier", ratio.multiplier);
  r.note("shift", ratio.shift);
  r.finish(result);
}

const Target target =
    targets::bm1684x().with({{"toy.RowDifference", int8, lower_to_int8},
                             {"toy.RowDifference", float32, [](Rewriter& r) { r.keep(); }}});

// A whole target is one declaration too.
const Target edge_unit = {
    "edge_unit",
    int8,
    /*fallback=*/DType::float32,
    [](Rewriter& r, const std::string& value, const ElementType& /*from*/, const ElementType& to) {
      return r.add("tpu_mlir.tpu.Cast", {value}, with_output_type({}, to));
    },
    {{"toy.RowDifference", int8, lower_to_int8}, {"onnx.Sigmoid", float32, [](Rewriter& r) { r.keep(); }}}};

}  // namespace toy

int main() {
  const Shape shape = {1, 4, 33, 32};
  const Operator edges = opsem::bind(toy::row_difference).value();
  const Graph graph = {{{"x", {DType::float32, shape}}},
                       {},
                       {{edges, {"x"}, {"edges"}}, {find("onnx.Sigmoid").value(), {"edges"}, {"y"}}},
                       {"y"}};
  const TensorType type = graph.inputs[0].type;
  const bool infers =
      edges.infer({type})->at(0).shape == Shape{1, 4, 32, 32} && edges.flops({type}).value() == 4096;

  Reals values(std::size_t{4} * 33 * 32);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = static_cast<double>(at * at % 101) / 50 - 1;
  const Tensors sample = {tensor_of_reals(DType::float32, shape, values).value()};

  // Calibrate on the sample, lower, and compare each value with its float counterpart.
  const Lowered lowered = lower(graph, toy::target, {DType::int8, {}, {sample}}).value();
  Accuracies accuracies;
  const Tensors global = measure_accuracy(graph, lowered, sample, accuracies).value();
  const bool is_close = lowered.origins[1].type.dtype == DType::int8 && accuracies[1].sqnr() > 35;

  const Lowered on_unit = lower(graph, toy::edge_unit, {DType::int8, lowered.calibration}).value();
  const bool falls_back = on_unit.graph.nodes.back().op.spelling().op == "onnx.Sigmoid";

  // Run the first again within 4 lanes of 2 KiB.
  const TiledPlan plan = plan_tiles(lowered.graph, {4, 2048, 16}).value();
  const bool is_tiled = plan.groups().size() == 1 && plan.groups()[0].has_halo();
  const bool is_equal = reals_of(plan.evaluate(sample)->at(0)) == reals_of(global[0]);
  std::cout << to_string(plan, /*tiles=*/1) << "SQNR of the edges: " << accuracies[1].sqnr() << " dB\n";
  return infers && is_close && falls_back && is_tiled && is_equal ? 0 : 1;
}

// Seeded small networks of convolutions, pools, products and elementwise operators, with residual branches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/check/inputs/random.hpp"
#include "opsem/frameworks/catalog.hpp"
#include "opsem/graph/values.hpp"

namespace opsem::test {

using Dice = detail::hard::Random;
using detail::concat;

/// Floats lie between -2 and 2, int32 is small enough for a bias, and other integers take any value.
inline Tensor noise(Dice& dice, const TensorType& type) {
  Tensor tensor = Tensor::zeros(type).value();
  for (std::size_t at = 0; at < tensor.size(); ++at) {
    if (type.dtype == DType::float32) {
      detail::store_element(tensor.data(), at, static_cast<float>(dice.between(-99991, 99991)) / 49999);
    } else if (type.dtype == DType::int32) {
      detail::store_element(tensor.data(), at, dice.small(-3000, 3000));
    } else {
      detail::store_element(tensor.data(), at, static_cast<std::uint8_t>(dice.bits()));
    }
  }
  return tensor;
}

/// Without the release and the attributes. Only TPU-MLIR's second chip is told apart.
inline std::string chip_and_name(const Operator& op) {
  const OperatorName& name = op.spelling();
  return name.op + (name.backend == "cv18xx" ? "/cv18xx" : "");
}

enum class Dialect : std::uint8_t { onnx, onnx_int8, torch, tensorflow, openvino, tflite, tpu_mlir };

/// A layer that the framework refuses is left out.
class Network {
 public:
  Network(Dialect dialect, std::uint64_t seed)
      : dice_(seed, static_cast<std::uint64_t>(dialect)), dialect_(dialect) {
    Shape shape = {dice_.between(1, 2), dice_.between(5, 17), dice_.between(5, 17), dice_.between(5, 17)};
    shape[channel_axis()] = dice_.pick({1, 3, 4, 6, 10});
    TensorType type = {is_integer() ? DType::int8 : DType::float32, shape};
    if (dialect == Dialect::tflite) type.quantization.emplace(0.0625, dice_.between(-9, 9));
    if (dialect == Dialect::tpu_mlir) type.quantization.emplace(0.0625, seed % 2 == 0 ? 0 : 5);
    backend_ = dialect == Dialect::tflite     ? dice_.pick({"", "/optimized", "/xnnpack"})
               : dialect == Dialect::tpu_mlir ? (zero_point(type) == 0 ? dice_.pick({"", "/cv18xx"}) : "")
               : dialect == Dialect::openvino ? "/cpu"
                                              : "";
    framework_ = dice_.pick({"onnx.", "onnxruntime."});
    graph.inputs.push_back({"x", type});
    input = noise(dice_, type);
    values_.push_back({"x", type});
    const std::size_t layers = 2 + dice_.below(5);
    for (int attempt = 0; attempt < 60 && graph.nodes.size() < layers; ++attempt) add_layer();
    graph.outputs = {values_.back().name};
    if (values_.size() > 2 && dice_.one_in(3))
      graph.outputs.push_back(values_[1 + dice_.below(values_.size() - 2)].name);
  }

  Graph graph;
  Tensor input;

 private:
  struct Value {
    std::string name;
    TensorType type;
  };

  /// Of both spatial axes.
  struct Windows {
    Shape taps;
    Shape strides;
    Shape dilations;
    Shape before;
    Shape after;
    bool is_same = false;
  };

  bool is_integer() const { return dialect_ >= Dialect::tflite || dialect_ == Dialect::onnx_int8; }
  int channel_axis() const { return dialect_ == Dialect::tflite || dialect_ == Dialect::tensorflow ? 3 : 1; }

  std::string constant(const Tensor& value) {
    graph.constants.push_back({concat("c", graph.constants.size()), value});
    return graph.constants.back().name;
  }
  std::string constant(DType dtype, const Shape& shape, std::optional<Quantization> scales = {}) {
    return constant(noise(dice_, {dtype, shape, std::move(scales)}));
  }
  std::string floats(const Shape& shape) { return constant(DType::float32, shape); }

  std::vector<double> scales(std::int64_t count) {
    std::vector<double> all;
    while (static_cast<std::int64_t>(all.size()) < count)
      all.push_back(static_cast<double>(dice_.between(1, 8)) / 1024);
    return all;
  }
  std::string scale_input(const Shape& shape) {
    Tensor tensor = Tensor::zeros({DType::float32, shape}).value();
    std::size_t at = 0;
    for (const double scale : scales(*element_count(shape)))
      detail::store_element(tensor.data(), at++, static_cast<float>(scale));
    return constant(tensor);
  }
  std::string weights(const Shape& shape, int axis) {
    return constant(DType::int8, shape, Quantization(scales(shape[axis]), {0}, axis));
  }

  void add(const std::string& name, const std::string& attributes, const Names& inputs) {
    const TensorType& x = graph.inputs[0].type;
    const std::string scaling =
        x.quantization ? concat("output_scale=0.0625,output_zero_point=", zero_point(x), ",") : "";
    const auto op =
        find(concat(name, name.rfind("onnx.", 0) == 0 ? "" : backend_, '(', scaling, attributes, ')'));
    if (!op) return;
    const std::string output = concat("v", graph.nodes.size());
    graph.nodes.push_back({*op, inputs, {output}});
    graph.outputs = {output};
    const auto types = infer_values(graph);
    const std::int64_t count = types ? element_count(types->at(output).shape).value_or(0) : 0;
    count > 0 && count < 8000 ? values_.push_back({output, types->at(output)}) : graph.nodes.pop_back();
  }
  static std::int64_t zero_point(const TensorType& type) { return type.quantization->zero_points()[0]; }

  /// Half of them keep the shape, so that branches can meet again.
  Windows windows() {
    Windows made;
    const bool keeps_shape = dice_.one_in(2);
    made.is_same = dice_.one_in(keeps_shape ? 2 : 4) || (keeps_shape && dialect_ == Dialect::tflite);
    for (int axis = 0; axis < 2; ++axis) {
      made.taps.push_back(keeps_shape ? dice_.pick({1, 3, 3}) : dice_.small(1, 4));
      made.strides.push_back(keeps_shape ? 1 : dice_.small(1, 3));
      made.dilations.push_back(dice_.pick({1, 1, 1, 2, 3}));
      const std::int64_t half = made.taps[axis] / 2 * made.dilations[axis];
      made.before.push_back(keeps_shape ? half : dice_.between(0, half + 1));
      made.after.push_back(keeps_shape ? half : dice_.between(0, half + 1));
    }
    return made;
  }

  std::string spelt_by_onnx(const Windows& at) {
    return concat("strides=", at.strides, ",dilations=", at.dilations, ",kernel_shape=", at.taps,
                  at.is_same ? concat(",auto_pad=", dice_.pick({"SAME_UPPER", "SAME_LOWER"}))
                             : concat(",pads=", Shape{at.before[0], at.before[1], at.after[0], at.after[1]}));
  }
  static std::string spelt_by_openvino(const Windows& at) {
    return concat("strides=", at.strides, ",pads_begin=", at.before, ",pads_end=", at.after,
                  ",auto_pad=", at.is_same ? "same_lower" : "explicit");
  }
  static std::string spelt_by_tflite(const Windows& at) {
    return concat("stride_h=", at.strides[0], ",stride_w=", at.strides[1],
                  ",padding=", at.is_same ? "SAME" : "VALID");
  }
  static std::string spelt_by_tpu_mlir(const Windows& at) {
    return concat("kernel_shape=", at.taps, ",strides=", at.strides,
                  ",pads=", Shape{at.before[0], at.before[1], at.after[0], at.after[1]});
  }
  static Shape nhwc(const Shape& pair) { return {1, pair[0], pair[1], 1}; }

  void add_layer() {
    const Value x = values_[dice_.one_in(4) ? dice_.below(values_.size()) : values_.size() - 1];
    const std::size_t kind = dice_.below(12);
    if (x.type.shape.rank() != 4 || kind < 2) return add_elementwise(x);
    if (kind < 6) return add_convolution(x, windows());
    if (kind < 8) return add_pool(x, windows());
    kind < 11 ? add_sum(x) : add_product(x);
  }

  void add_convolution(const Value& x, const Windows& at) {
    const std::int64_t channels = x.type.shape[channel_axis()];
    const std::int64_t groups = dice_.pick<std::int64_t>({1, 1, channels, channels % 2 == 0 ? 2 : 1});
    const std::int64_t outputs = dice_.one_in(2) ? channels : groups * dice_.between(1, groups == 1 ? 12 : 3);
    const std::int64_t inputs = channels / groups;
    const std::int64_t height = at.taps[0];
    const std::int64_t width = at.taps[1];
    const Shape filter = {outputs, inputs, height, width};
    const bool is_depthwise = groups == channels;
    switch (dialect_) {
      case Dialect::onnx:
        return add(framework_ + "Conv", concat("group=", groups, ',', spelt_by_onnx(at)),
                   {x.name, floats(filter), floats({outputs})});
      case Dialect::onnx_int8: {
        const std::string attributes = concat("group=", groups, ',', spelt_by_onnx(at));
        const std::string scale = scale_input({});
        const std::string zero = constant(Tensor::zeros({DType::int8, {outputs}}).value());
        return add(
            framework_ + "QLinearConv", attributes,
            {x.name, scale, constant(DType::int8, {}), constant(DType::int8, filter), scale_input({outputs}),
             zero, scale, constant(DType::int8, {}), constant(DType::int32, {outputs})});
      }
      case Dialect::torch:
        return add("torch.nn.functional.conv2d",
                   concat("groups=", groups, ",stride=", at.strides, ",dilation=", at.dilations,
                          ",padding=", at.is_same ? "same" : to_string(at.before)),
                   {x.name, floats(filter), floats({outputs})});
      case Dialect::openvino:
        return add("openvino.GroupConvolution",
                   concat("dilations=", at.dilations, ',', spelt_by_openvino(at)),
                   {x.name, floats({groups, outputs / groups, inputs, height, width})});
      case Dialect::tensorflow:
        return add(is_depthwise ? "tensorflow.DepthwiseConv2dNative" : "tensorflow.Conv2D",
                   concat("strides=", nhwc({at.strides[0], at.strides[is_depthwise ? 0 : 1]}),
                          ",dilations=", nhwc(at.dilations),
                          at.is_same ? ",padding=SAME"
                                     : concat(",padding=EXPLICIT,explicit_paddings=",
                                              Shape{0, 0, at.before[0], at.after[0], at.before[1],
                                                    at.after[1], 0, 0})),
                   {x.name, floats(is_depthwise ? Shape{height, width, channels, outputs / groups}
                                                : Shape{height, width, inputs, outputs})});
      case Dialect::tflite:
        return add(is_depthwise ? "tflite.DEPTHWISE_CONV_2D" : "tflite.CONV_2D",
                   concat(spelt_by_tflite(at), ",dilation_h_factor=", at.dilations[0],
                          ",dilation_w_factor=", at.dilations[1],
                          is_depthwise ? concat(",depth_multiplier=", outputs / groups) : ""),
                   {x.name,
                    is_depthwise ? weights({1, height, width, outputs}, 3)
                                 : weights({outputs, height, width, inputs}, 0),
                    constant(DType::int32, {outputs})});
      case Dialect::tpu_mlir: {
        std::string multipliers;
        std::string shifts;
        for (std::int64_t output = 0; output < outputs; ++output) {
          detail::append_item(multipliers, dice_.between(1 << 29, 1 << 30));
          detail::append_item(shifts, dice_.between(7, 9) * (backend_.empty() ? -1 : 1));
        }
        return add("tpu_mlir.tpu.Conv2D",
                   concat(spelt_by_tpu_mlir(at), ",dilations=", at.dilations, ",group=", groups,
                          ",quant_mode=QDM,multiplier=[", multipliers, "],rshift=[", shifts, ']'),
                   {x.name, constant(DType::int8, filter), constant(DType::int32, {1, outputs, 1, 1})});
      }
    }
  }

  void add_pool(const Value& x, const Windows& at) {
    const bool averages = dialect_ != Dialect::onnx_int8 && dice_.one_in(2);
    const int ceil = dice_.small(0, 1);
    const int counts_padding = dice_.small(0, 1);
    const std::string divisor = averages ? concat(",count_include_pad=", counts_padding) : "";
    switch (dialect_) {
      case Dialect::onnx:
      case Dialect::onnx_int8:
        return add(framework_ + (averages ? "AveragePool" : "MaxPool"),
                   concat(spelt_by_onnx(at), ",ceil_mode=", ceil, divisor), {x.name});
      case Dialect::torch:
        return add(averages ? "torch.nn.functional.avg_pool2d" : "torch.nn.functional.max_pool2d",
                   concat("kernel_size=", at.taps, ",stride=", at.strides,
                          ",padding=", Shape{at.taps[0] / 2, 0}, ",ceil_mode=", ceil, divisor),
                   {x.name});
      case Dialect::openvino:
        return add("openvino.AvgPool",
                   concat(spelt_by_openvino(at), ",kernel=", at.taps,
                          ",rounding_type=", ceil != 0 ? "ceil" : "floor", ",exclude_pad=", counts_padding),
                   {x.name});
      case Dialect::tensorflow:
        return add(averages ? "tensorflow.AvgPool" : "tensorflow.MaxPool",
                   concat("ksize=", nhwc(at.taps), ",strides=", nhwc(at.strides),
                          ",padding=", at.is_same ? "SAME" : "VALID"),
                   {x.name});
      case Dialect::tflite:
        return add(averages ? "tflite.AVERAGE_POOL_2D" : "tflite.MAX_POOL_2D",
                   concat(spelt_by_tflite(at), ",filter_height=", at.taps[0], ",filter_width=", at.taps[1]),
                   {x.name});
      case Dialect::tpu_mlir:
        return add("tpu_mlir.tpu.Pool2D",
                   concat(spelt_by_tpu_mlir(at), ",ceil_mode=", ceil, divisor,
                          averages ? ",pool_mode=Avg,multiplier=77,rshift=9" : ",pool_mode=Max"),
                   {x.name});
    }
  }

  /// By dialect.
  std::string named(std::initializer_list<std::string> names) const {
    return names.begin()[static_cast<int>(dialect_)];
  }

  void add_sum(const Value& x) {
    const auto is_partner = [&](const Value& value) {
      return value.name != x.name && value.type.shape == x.type.shape;
    };
    const auto partner = std::find_if(values_.begin(), values_.end(), is_partner);
    if (partner == values_.end()) return;
    add(named({framework_ + "Add", "onnx.Max", "torch.add", "tensorflow.AddV2", "openvino.Add", "tflite.ADD",
               "tpu_mlir.tpu.Add"}),
        dialect_ != Dialect::tpu_mlir ? ""
        : backend_.empty()            ? "multipliers=[51,90],rshifts=[7,8]"
                                      : "multipliers=[51,90],rshifts=[7]",
        {x.name, partner->name});
  }

  /// An activation, or with a constant that stretches along some axes. A softmax only runs globally.
  void add_elementwise(const Value& x) {
    if (!is_integer() && dice_.one_in(2))
      return add(dice_.pick({"onnx.Softmax", "onnx.Relu", "onnx.Sigmoid"}), "", {x.name});
    if (dialect_ == Dialect::tpu_mlir && dice_.one_in(2))
      return add("tpu_mlir.tpu.Lut", "", {x.name, constant(DType::int8, {256})});
    Shape shape;
    for (int axis = dice_.small(0, x.type.shape.rank()); axis < x.type.shape.rank(); ++axis)
      shape.push_back(dice_.one_in(2) ? 1 : x.type.shape[axis]);
    add(named({framework_ + "Mul", "onnx.Min", "torch.mul", "tensorflow.Mul", "openvino.Multiply",
               "tflite.ADD", "tpu_mlir.tpu.Mul"}),
        dialect_ == Dialect::tpu_mlir ? "multiplier=77,rshift=13" : "",
        {x.name, constant(x.type.dtype, shape, x.type.quantization)});
  }

  void add_product(const Value& x) {
    const std::int64_t terms = x.type.shape[3];
    const std::int64_t columns = dice_.between(1, 20);
    if (dialect_ == Dialect::tflite) {
      return add("tflite.FULLY_CONNECTED", concat("keep_num_dims=", dice_.small(0, 1)),
                 {x.name, weights({columns, terms}, 0), constant(DType::int32, {columns})});
    }
    if (dialect_ == Dialect::tpu_mlir) {
      return add("tpu_mlir.tpu.MatMul", "quant_mode=MultiplierShift,multipliers=[77],rshifts=[15]",
                 {x.name, constant(DType::int8, {terms, columns}), constant(DType::int32, {columns})});
    }
    const Shape shape = dice_.one_in(2) ? Shape{terms, columns} : Shape{x.type.shape[1], terms, columns};
    if (dialect_ != Dialect::onnx_int8) {
      return add(
          named({framework_ + "MatMul", "", "torch.matmul", "tensorflow.BatchMatMulV2", "openvino.MatMul"}),
          "", {x.name, floats(shape)});
    }
    const std::string scale = scale_input({});
    const std::string zero = constant(DType::int8, {});
    add(framework_ + "QLinearMatMul", "",
        {x.name, scale, zero, constant(DType::int8, shape), scale_input({}), zero, scale, zero});
  }

  Dice dice_;
  Dialect dialect_;
  std::string framework_;  ///< of the operators that ONNX and its runtime share
  std::string backend_;
  std::vector<Value> values_;
};

}  // namespace opsem::test

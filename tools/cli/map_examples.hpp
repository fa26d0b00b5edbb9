// The sources that `map --all` goes through: every rule of the table, in the frameworks that have it.
#pragma once

#include <string_view>
#include <vector>

namespace opsem::cli {

struct MapExample {
  std::string_view op;

  /// `a|b`: types of the first input alone, or the types of all inputs, with spaces.
  std::string_view inputs;
};

inline const std::vector<MapExample> map_examples = {
    // Division
    {"paddle.elementwise_floordiv@2.3", "int64"},
    {"paddle.elementwise_floordiv@2.4", "int32|int64"},
    {"paddle.elementwise_floordiv@2.6", "int8|uint8|int32|float32"},
    {"paddle.divide", "int32|float32"},
    {"numpy.floor_divide", "bool|int16|int32|uint32|int64|float16|float32|float64"},
    {"numpy.true_divide", "int32|float16"},
    {"torch.div(rounding_mode=trunc)", "int32|float32"},
    {"torch.div(rounding_mode=floor)", "int64|float16[?,3] float16[?,3]"},
    {"torch.floor_divide@1.12", "int32"},
    {"tensorflow.FloorDiv", "int32|float32"},
    {"tensorflow.TruncateDiv", "int32|float32"},
    {"tensorflow.DivNoNan", "float32"},
    {"tflite.DIV", "int32|float32"},
    {"tflite.FLOOR_DIV", "int32|float32"},
    {"litert.DIV(fused_activation_function=RELU)", "int32"},
    {"onnx.Div", "uint8|int32|float32"},

    // Remainder
    {"paddle.elementwise_mod@1.8", "int32|float32"},
    {"paddle.remainder", "int64|float32"},
    {"numpy.remainder", "int32|float16|float32"},
    {"numpy.fmod", "int64|float32"},
    {"torch.remainder", "int8|int32|float32"},
    {"torch.fmod", "int32|float16"},
    {"tensorflow.FloorMod", "int32|float32"},
    {"tensorflow.Mod", "int64|float32"},
    {"tflite.FLOOR_MOD", "int16|float32"},
    {"onnx.Mod(fmod=0)", "int32|int64"},
    {"onnx.Mod(fmod=1)", "int32|float32"},

    // Rounding
    {"paddle.round@2.6", "float32|float64"},
    {"paddle.round", "int32|float32"},
    {"paddle.floor@2.3", "float32"},
    {"paddle.trunc", "int64|float32"},
    {"numpy.rint", "int16|float16"},
    {"torch.ceil", "bfloat16|float32"},
    {"tensorflow.Round", "int32|float32"},
    {"tflite.ROUND", "float32"},
    {"onnx.Floor", "float32"},

    // Maximum and minimum
    {"paddle.elementwise_max@2.6", "int32|float32[?,?] float32[?]|float32[?] float32[?,?]"},
    {"paddle.minimum", "float32[?] float32[?]"},
    {"paddle.maximum@2.3", "float32[?] float32[?]"},
    {"paddle.minimum@2.3", "float32[?] float32[?]"},
    {"paddle.fmax", "int32|float32[?] float32[?]"},
    {"paddle.fmin", "float32[?] float32[?]"},
    {"paddle.fmax@2.3", "float32[?] float32[?]"},
    {"paddle.fmin@2.3", "float32[?] float32[?]"},
    {"numpy.maximum", "bool|int8|float16|float32"},
    {"numpy.minimum", "uint16|float16|float32"},
    {"numpy.fmin", "float32"},
    {"torch.maximum", "int64|float32"},
    {"torch.fmax", "float32"},
    {"tensorflow.Maximum", "bfloat16|float32"},
    {"tensorflow.Minimum", "bfloat16"},
    {"tflite.MINIMUM", "int8|float32"},
    {"onnx.Max", "float32|int32[?] int32[?] int32[?]"},
    {"caffe.Eltwise(operation=MAX)", "float32[?] float32[?] float32[?]"},

    {"numpy.clip", "int32|float32"},
    {"torch.clamp", "float32"},
    {"onnx.Clip(opset=6, min=-1, max=2)", "float32"},

    // Arithmetic and broadcasts
    {"paddle.elementwise_floordiv@2.4(axis=1)",
     "int32|int32[2,3,4,5] int32[3,4]|int32[?,?,?,?] int32[?,?]|int32[3] int32[2,3,4]"},
    {"paddle.elementwise_add(axis=0)", "float32|float32[?,?,?] float32[?]"},
    {"paddle.elementwise_sub(axis=1)", "float32[2,3,4] float32[3]"},
    {"paddle.elementwise_mul", "bool|float32[?] float64[?]"},
    {"onnx.Add(opset=6, broadcast=1, axis=1)", "float32[?,3,?] float32[3]"},
    {"onnx.Div(opset=6, broadcast=1, axis=0)", "int32[4,?] int32[4]"},
    {"caffe.Scale", "float32[?,3,?,?] float32[3]"},
    {"caffe.Scale(bias_term=true)", "float32[?,3,?,?] float32[3] float32[3]"},
    {"caffe.Bias(axis=-2)", "float32[?,4,?] float32[4]"},
    {"numpy.add", "bool|uint8|int8[?] float32[?]"},
    {"torch.sub(alpha=3)", "int32"},
    {"tensorflow.Mul", "float32"},
    {"tflite.ADD(fused_activation_function=RELU6)", "int32|float32"},

    // Quantization
    {"torch.quantize_per_tensor(output_scale=0.1, output_zero_point=3, output_dtype=int8)", "float32"},
    {"torch.quantize_per_tensor(output_scale=0.1, output_zero_point=3, output_dtype=int32)", "float32"},
    {"torch.quantize_per_channel(output_scale=[0.1,0.3], output_zero_point=[3,0], axis=1, "
     "output_dtype=uint8)",
     "float32[?,2,?]"},
    {"torch.dequantize", "uint8|int32|int8{scale=[0.1,0.3],zero_point=[1,2],axis=0}[2,?]"},
    {"tflite.QUANTIZE(output_scale=0.3, output_zero_point=3, output_dtype=int8)", "uint8|int16|float32"},
    {"tflite.QUANTIZE/xnnpack(output_scale=0.3, output_zero_point=3, output_dtype=int8)", "int8|float32"},
    {"tflite.DEQUANTIZE", "int8"},
    {"onnx.QuantizeLinear", "float32[?,?] float32[] int8[]|float32[?,3,?] float32[3] uint8[3]"},
    {"onnx.DequantizeLinear(axis=0)", "uint8[3,?] float32[3] uint8[3]"},
    {"paddle.quantize_linear(quant_axis=-1)", "float32[?] float32[1] float32[1]"},
    {"paddle.quantize_linear(round_type=1)", "float32[3,?] float32[3] float32[3]"},
    {"paddle.dequantize_linear(quant_axis=1)", "int8[?,3] float32[3] float32[3]"},

    // Pools
    {"torch.nn.functional.max_pool2d(kernel_size=3, stride=2, padding=1, ceil_mode=true)",
     "uint8[?,?,?,?]|float32[?,?,?,?]|int16[?,?,?]"},
    {"torch.nn.functional.max_pool2d(kernel_size=2, dilation=2, return_indices=true)", "float32[?,?,6,7]"},
    {"torch.nn.functional.avg_pool2d(kernel_size=3, stride=2, padding=1, ceil_mode=true)",
     "float32[?,?,?,?]"},
    {"torch.nn.functional.avg_pool2d(kernel_size=2, padding=1, divisor_override=3)", "float32[?,?,?,?]"},
    {"torch.nn.functional.avg_pool1d(kernel_size=3, padding=1, count_include_pad=false)", "float32[?,?,?]"},
    {"torch.nn.functional.adaptive_avg_pool2d(output_size=1)", "float32[?,?,?,?]"},
    {"torch.nn.functional.adaptive_avg_pool2d(output_size=[2,3])", "float32[?,?,5,6]"},
    {"paddle.nn.functional.max_pool2d(kernel_size=2, ceil_mode=true, data_format=NHWC)", "float32"},
    {"paddle.nn.functional.avg_pool2d(kernel_size=3, stride=2, padding=1, exclusive=false)", "float32"},
    {"tensorflow.MaxPool(ksize=[1,3,3,1], strides=[1,2,2,1], padding=SAME)", "int8|float32"},
    {"tensorflow.AvgPool(ksize=[1,2,3,1], strides=[1,1,2,1], padding=SAME)", "float32"},
    {"tflite.MAX_POOL_2D(filter_height=2, filter_width=2, stride_h=2, stride_w=2, output_scale=0.1, "
     "fused_activation_function=RELU6)",
     "int8"},
    {"tflite.AVERAGE_POOL_2D(filter_height=3, filter_width=2, stride_h=1, stride_w=2, output_scale=0.1)",
     "int8"},
    {"onnx.MaxPool(kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], ceil_mode=1)", "float32[?,?,?,?]"},
    {"onnx.AveragePool(kernel_shape=[2,2], auto_pad=SAME_LOWER)", "float32[?,?,?,?]"},
    {"onnx.GlobalMaxPool", "float32[?,?,?,?]"},
    {"caffe.Pooling(kernel_size=3, stride=2)", "float32"},
    {"caffe.Pooling(pool=AVE, kernel_size=3, stride=2, pad=1)", "float32"},

    // Resizing
    {"torch.nn.functional.interpolate(scale_factor=2)", "uint8[?,?,?,?]|float32[?,?,?,?]"},
    {"torch.nn.functional.interpolate(size=[7,46], mode=nearest-exact)", "float32|float32[?,?,4,14]"},
    {"torch.nn.functional.interpolate(size=[5,7], mode=bilinear, align_corners=true)", "float32"},
    {"torch.nn.functional.interpolate(scale_factor=2, mode=bicubic)", "float32"},
    {"torch.nn.functional.interpolate(size=[3,4], mode=bilinear, antialias=true)", "float32"},
    {"paddle.nn.functional.interpolate(scale_factor=2, mode=bilinear, align_mode=1)", "float32"},
    {"tensorflow.ResizeNearestNeighbor(align_corners=true)", "float32"},
    {"tensorflow.ResizeNearestNeighbor(half_pixel_centers=true)", "uint8"},
    {"tensorflow.ResizeBilinear(half_pixel_centers=true)", "uint8|float32"},
    {"tensorflow.ResizeBicubic", "float32"},
    {"onnx.Resize(mode=linear, axes=[2,3])", "float32[?,?,?,?] float32[0] float32[0] int64[2]"},
};

inline const std::vector<MapExample> top_examples = {
    {"onnx.Add", "float32"},
    {"torch.sub(alpha=3)", "float32"},
    {"onnx.Div", "float32"},
    {"caffe.Scale", "float32[2,3,4,5] float32[3]"},
    {"onnx.Relu", "float32"},
    {"onnx.Clip", "float32|float32[?] float32:-1 float32:6"},
    {"torch.sigmoid", "float32"},
    {"onnx.Reshape", "float32|float32[2,6] int64:[3,-1]"},
    {"onnx.Gemm(transB=1)", "float32"},
    {"torch.nn.functional.linear", "float32[2,3,4] float32[5,4] float32[5]"},
    {"onnx.Conv", "float32"},
    {"torch.nn.functional.conv2d(stride=2, padding=1)", "float32[1,3,8,8] float32[4,3,3,3] float32[4]"},
    {"torch.nn.functional.max_pool2d", "float32"},
    {"caffe.Pooling(pool=AVE, kernel_size=3, stride=2, pad=1)", "float32[1,2,8,8]"},
    {"onnx.GlobalAveragePool", "float32"},
};

}  // namespace opsem::cli

// Which operators stand side by side in the reference, and on which page.
#pragma once

#include <string_view>

namespace opsem::reference {

struct Page {
  std::string_view file;
  std::string_view title;
  bool is_structural = false;  ///< its operators share too little with the rest of their framework
};

struct Topic {
  std::string_view page;
  std::string_view title;
  /// `a|b`: the last word of an operator's name, in lower case and without underscores. A whole name
  /// overrides that.
  std::string_view names;
};

inline constexpr Page pages[] = {{"division", "Division and remainder"},
                                 {"arithmetic", "Arithmetic"},
                                 {"extrema", "Maximum, minimum and clip"},
                                 {"rounding", "Rounding and sign"},
                                 {"shifts", "Shifts"},
                                 {"logic", "Comparisons and logic"},
                                 {"activations", "Activations"},
                                 {"casts", "Casts"},
                                 {"quantization", "Quantization"},
                                 {"products", "Matrix products", true},
                                 {"convolutions", "Convolutions", true},
                                 {"pools", "Pools", true},
                                 {"resizing", "Resizing", true},
                                 {"indexing", "Slices and gathers", true},
                                 {"layout", "Padding and layout", true},
                                 {"reductions", "Reductions and softmax", true}};

inline constexpr Topic topics[] = {
    {"division", "Divide", "div|divide|truedivide|realdiv|truncatediv|divnonan|elementwisediv"},
    {"division", "Floor division", "floordiv|floordivide|elementwisefloordiv"},
    {"division", "Remainder", "mod|rem|remainder|fmod|floormod|truncatemod|elementwisemod"},
    {"arithmetic", "Add", "add|addv2|addconst|elementwiseadd|qlinearadd|bias"},
    {"arithmetic", "Subtract", "sub|subtract|elementwisesub"},
    {"arithmetic", "Multiply", "mul|multiply|mulconst|elementwisemul|qlinearmul|scale"},
    {"arithmetic", "Sum, product or maximum of several", "eltwise"},
    {"arithmetic", "Power", "pow|power|elementwisepow"},
    {"extrema", "Maximum", "max|maximum|fmax|elementwisemax"},
    {"extrema", "Minimum", "min|minimum|fmin|elementwisemin"},
    {"extrema", "Clip", "clip|clamp|clipbyvalue"},
    {"rounding", "Round", "round|rint"},
    {"rounding", "Floor", "floor"},
    {"rounding", "Ceiling", "ceil|ceiling"},
    {"rounding", "Truncate", "trunc"},
    {"rounding", "Sign", "sign"},
    {"rounding", "Absolute value", "abs|absolute"},
    {"rounding", "Negate", "neg|negative"},
    {"shifts", "Shift left", "leftshift|shiftleft|bitwiseleftshift"},
    {"shifts", "Shift right", "rightshift|shiftrightlogical|shiftrightarithmetic|bitwiserightshift"},
    {"shifts", "Shift either way", "bitshift"},
    {"logic", "Equal", "eq|equal"},
    {"logic", "Not equal", "ne|notequal"},
    {"logic", "Less", "lt|less|lessthan"},
    {"logic", "Less or equal", "le|lessequal|lessorequal"},
    {"logic", "Greater", "gt|greater|greaterthan"},
    {"logic", "Greater or equal", "ge|greaterequal|greaterorequal"},
    {"logic", "And", "and|logicaland"},
    {"logic", "Or", "or|logicalor"},
    {"logic", "Exclusive or", "xor|logicalxor"},
    {"logic", "Not", "not|logicalnot"},
    {"logic", "Where", "where|select|selectv2"},
    {"activations", "Relu", "relu"},
    {"activations", "Relu with an upper bound", "relu6|relun1to1|relu0to1|hardtanh"},
    {"activations", "Leaky Relu", "leakyrelu"},
    {"activations", "PRelu", "prelu"},
    {"activations", "Thresholded Relu", "thresholdedrelu"},
    {"activations", "Elu", "elu"},
    {"activations", "Sigmoid", "sigmoid|logistic"},
    {"activations", "Tanh", "tanh"},
    {"activations", "SiLU", "silu"},
    {"activations", "By a mode or a table", "active|lut|lutbf16"},
    {"casts", "Cast", "cast|convert|astype|to|convertelementtype"},
    {"quantization", "Quantize",
     "quantize|quantizelinear|quantizepertensor|quantizeperchannel|dynamicquantizelinear|genericcpu"},
    {"quantization", "Dequantize", "dequantize|dequantizelinear|dequantint"},
    {"quantization", "Fake quantization", "fakequantize"},
    {"quantization", "Requantize", "requantize|rescale|requantint|requantintaxis|requantfp|mulshift"},

    {"products", "Matrix product", "matmul|mm|bmm|batchmatmul|batchmatmulv2|batchmatmulv3"},
    {"products", "With an addend", "gemm|addmm|linear|fullyconnected"},
    {"products", "ONNX's int8 forms", "matmulinteger|qlinearmatmul"},
    {"convolutions", "Convolution",
     "conv|convolution|conv1d|conv2d|conv3d|groupconvolution|depthwiseconv2d|depthwiseconv2dnative"},
    {"convolutions", "Transposed convolution",
     "convtranspose|deconvolution|convolutionbackpropdata|groupconvolutionbackpropdata|conv2dbackpropinput|"
     "conv1dtranspose|conv2dtranspose|conv3dtranspose|convtranspose1d|convtranspose2d|convtranspose3d"},
    {"convolutions", "ONNX's int8 forms", "convinteger|qlinearconv"},
    {"pools", "Maximum", "maxpool|maxpool1d|maxpool2d|maxpool3d"},
    {"pools", "Average", "averagepool|averagepool2d|avgpool|avgpool1d|avgpool2d|avgpool3d"},
    {"pools", "Either", "pooling|pool1d|pool2d|pool3d"},
    {"pools", "Global and adaptive",
     "globalaveragepool|globalmaxpool|adaptiveavgpool1d|adaptiveavgpool2d|adaptiveavgpool3d"},
    {"resizing", "Resize", "resize|interpolate|resizenearestneighbor|resizebilinear|resizebicubic"},
    {"indexing", "Slice", "slice|stridedslice|narrow|torch.ops.aten.slice.Tensor"},
    {"indexing", "Gather slices", "gather|gatherv2|indexselect"},
    {"indexing", "Gather elements", "gatherelements|takealongaxis|torch.gather"},
    {"layout", "Pad", "pad|padv2|mirrorpad"},
    {"layout", "Reshape", "reshape"},
    {"layout", "Concatenate", "concat"},
    {"layout", "Transpose", "transpose|permute"},
    {"layout", "Unsqueeze", "unsqueeze|expanddims"},
    {"reductions", "Sum", "sum|reducesum|reducesumsquare"},
    {"reductions", "Mean", "mean|reducemean"},
    {"reductions", "Maximum", "reducemax|amax|paddle.max|tensorflow.Max"},
    {"reductions", "Minimum", "reducemin|amin|paddle.min|tensorflow.Min"},
    {"reductions", "Index of the maximum or minimum", "argmax|argmin"},
    {"reductions", "Softmax", "softmax"}};

}  // namespace opsem::reference

// Which operators stand side by side in the reference, and on which page.
#pragma once

#include <string_view>

namespace opsem::reference {

struct Page {
  std::string_view file;
  std::string_view title;
};

struct Topic {
  std::string_view page;
  std::string_view title;
  std::string_view
      names;  ///< `a|b`: the last word of an operator's name, in lower case and without underscores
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
                                 {"layers", "Quantized products and pools"}};

inline constexpr Topic topics[] = {
    {"division", "Divide", "div|divide|truedivide|realdiv|truncatediv|divnonan|elementwisediv"},
    {"division", "Floor division", "floordiv|floordivide|elementwisefloordiv"},
    {"division", "Remainder", "mod|rem|remainder|fmod|floormod|truncatemod|elementwisemod"},
    {"arithmetic", "Add", "add|addv2|elementwiseadd|qlinearadd|bias"},
    {"arithmetic", "Subtract", "sub|subtract|elementwisesub"},
    {"arithmetic", "Multiply", "mul|multiply|elementwisemul|qlinearmul|scale"},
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
    {"casts", "Cast", "cast|convert|astype|to|convertelementtype"},
    {"quantization", "Quantize",
     "quantize|quantizelinear|quantizepertensor|quantizeperchannel|dynamicquantizelinear"},
    {"quantization", "Dequantize", "dequantize|dequantizelinear"},
    {"quantization", "Fake quantization", "fakequantize"},
    {"quantization", "Requantize", "requantize|rescale"},
    {"layers", "Matrix product", "matmul|matmulinteger|qlinearmatmul|fullyconnected|linear"},
    {"layers", "Convolution", "convolution|convinteger|qlinearconv|conv2d|depthwiseconv2d"},
    {"layers", "Pools and means", "averagepool2d|maxpool2d|mean"}};

}  // namespace opsem::reference

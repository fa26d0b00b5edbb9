// What the declarations of the ONNX standard share.
#pragma once

#include "opsem/op/declaration.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::onnx {

using namespace vocabulary;

inline constexpr Framework framework = {"onnx", {}, 26};
inline constexpr auto releases = recorded("1.21.0");

constexpr auto first_opset(int opset) {
  return before_opset(opset, rejected(Refusal::attribute, "the operator does not exist at this opset"));
}

/// A set of types that grew with the opsets: `word` is `accepts` or `produces`.
constexpr auto cast_types(Setting (*word)(DTypeSet)) {
  return group(word(boolean | (numbers - bfloat16)), since_opset(13, word(boolean | numbers)),
               since_opset(19, word(all - nibbles)), since_opset(21, word(all)));
}

inline constexpr auto saturate_attribute =
    since_opset(19, attribute("saturate", AttributeType::boolean, "true"));

}  // namespace detail::onnx
OPSEM_END_NAMESPACE

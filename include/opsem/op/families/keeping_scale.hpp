// Lets an operator that only moves elements take a quantized tensor.
#pragma once

#include "opsem/op/family.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

/// The output has the first input's one scale and zero point, and so must any other input that has a scale.
template <class Family>
struct KeepingScale : Family {
  static constexpr detail::Signature signature = [] {
    detail::Signature widened = Family::signature;
    widened.takes_quantized_inputs = true;
    return widened;
  }();

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto& kept = inputs[0].quantization;
    for (const TensorType& input : inputs) {
      const auto& own = input.quantization;
      if (own && (own->scales().size() != 1 || own->zero_points().size() != 1))
        return unsupported("opsem takes only one scale and zero point here");
      if (own &&
          (!kept || own->scales()[0] != kept->scales()[0] || own->zero_points()[0] != kept->zero_points()[0]))
        return unsupported("opsem needs every scale and zero point to be the first input's");
    }
    auto inference = Family::infer(meaning, inputs);
    if (inference) inference->outputs[0].quantization = kept;
    return inference;
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

// One operator with two families: one for tensors that carry a scale, and one for those that do not.
#pragma once

#include "opsem/op/local_form.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

/// The terms under Situation::no_scales are those of `Plain`, and the rest those of `Quantized`. Attributes
/// and evidence belong to both.
template <class Quantized, class Plain>
class ByScales {
 public:
  static constexpr detail::Signature signature = Quantized::signature;
  static constexpr auto defaults =
      vocabulary::group(Quantized::defaults, vocabulary::given(Situation::no_scales, Plain::defaults));
  static constexpr DTypeSet extra_types(DTypeSet operands) {
    return Quantized::extra_types(operands) | Plain::extra_types(operands);
  }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    return has_scales(inputs) ? Quantized::infer(meaning, inputs)
                              : Plain::infer(meaning.under(Situation::no_scales), inputs);
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    return has_scales(inputs) ? Quantized::prepare(meaning, inputs, loops)
                              : Plain::prepare(meaning.under(Situation::no_scales), inputs, loops);
  }

  static LocalForm local_form(const detail::Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    const auto hook = (has_scales(inputs) ? detail::hooks_of<Quantized> : detail::hooks_of<Plain>).local_form;
    if (hook == nullptr) return LocalForm::only_global("its family has no local form");
    if (has_scales(inputs)) return hook(meaning, inputs, output);
    const LocalForm form = hook(meaning.under(Situation::no_scales), inputs, output);
    const bool reads_meaning_later = form.prepare != nullptr || form.buffer_bytes != nullptr;
    return reads_meaning_later ? LocalForm::only_global("its tiles would get the terms for scaled tensors")
                               : form;
  }

 private:
  static bool has_scales(Span<TensorType> inputs) {
    bool found = false;
    for (const TensorType& input : inputs) found = found || input.quantization;
    return found;
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

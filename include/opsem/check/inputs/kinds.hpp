// Tells the kinds of operator apart by the names of their inputs and attributes, so that no family has to be
// instantiated. Whatever is not recognised gets operands of one type, in shapes that broadcast.
#pragma once

#include <algorithm>
#include <string_view>

#include "opsem/check/inputs/index.hpp"
#include "opsem/check/inputs/interpreted.hpp"
#include "opsem/check/inputs/layout.hpp"
#include "opsem/check/inputs/products.hpp"
#include "opsem/check/inputs/resize.hpp"
#include "opsem/check/inputs/sets.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

using Maker = void (*)(Draft&);

/// Some operators take tensors with scales and without.
inline void make_scaled_or_plain(Draft& draft) {
  const Vector<Term>& terms = draft.meaning.terms;
  const bool has_plain_form = std::any_of(terms.begin(), terms.end(), [](const Term& term) {
    return includes(term.condition.situation, Situation::no_scales);
  });
  const bool is_scaled = draft.value("output_scale") != nullptr || draft.pin(0).type.quantization;
  const bool may_be_scaled = contains(draft.meaning.types(vocabulary::accepts), draft.aim.dtype);
  if (has_plain_form && !is_scaled && (!may_be_scaled || draft.rarely(4) || draft.aim.attempt > 8))
    return make_pointwise(draft);
  if (draft.trial.inputs.size() > 1) return make_quantized_pair(draft);
  make_quantization(draft);
}

/// A product that takes floats, or integers with scales.
inline void make_fused_product(Draft& draft) {
  if (!is_float(draft.aim.dtype)) return make_quantized_product(draft);
  (draft.position("right") != no_input ? make_matrix_product : make_convolution)(draft);
}

inline Maker maker_for(const Operator& op) {
  const Signature& signature = op.signature();
  const Meaning& meaning = op.meaning();
  const auto takes = [&](std::string_view names) { return position_in(signature, names) != no_input; };
  const auto declares = [&](std::string_view names) { return declared_in(meaning, names) != nullptr; };
  const auto says = [&](auto option) { return meaning.find(setting_of(option).aspect, {}) != nullptr; };

  if (signature.is_elementwise) {
    if (takes("y_scale|x_scale|zero_point")) return make_linear_quantization;
    if (takes("C_scale")) return make_quantized_pair;
    if (takes("input_low")) return make_fake_quantization;
    if (takes("ZeroPoint")) return make_binning;
    if (takes("input_zp")) return make_given_multiplier;
    if (takes("accumulators")) return make_requantization;
    if (!signature.takes_quantized_inputs) return make_pointwise;
    if (takes("input") || declares("do_relu")) return make_interpreted;
    return declares("output_scale") ? make_scaled_or_plain : make_dequantization;
  }
  if (takes("table")) return make_interpreted;
  if (takes("quant")) return make_channel_requantization;
  if (takes("x1")) return make_concatenation;
  if (declares("offset") && declares("ends")) return make_box_slice;
  if (takes("weights|right") && declares("do_relu")) return make_fused_product;
  if (says(ProductKind{})) return make_quantized_product;
  if (takes("weights|filter")) return make_convolution;
  if (takes("a") && takes("b")) return make_matrix_product;
  if (says(PoolWindows{}) || declares(kernel_words.list) || declares(kernel_words.height)) return make_pool;
  if (takes("indices")) return make_gather;
  if (takes("starts|start|begin") || declares("starts|start")) return make_slice;
  if (takes("roi|size|scales_or_sizes") || declares("scale_factor")) return make_resize;
  if (takes("data")) {
    if (takes("pads|pads_begin") || declares("pad")) return make_pad;
    if (takes("shape") || declares("shape")) return make_reshape;
    return takes("order") || declares("perm|dims|dim0|order") ? make_transpose : make_unsqueeze;
  }
  return signature.input_count() == 1 || takes("axes") ? make_reduction : make_pointwise;
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

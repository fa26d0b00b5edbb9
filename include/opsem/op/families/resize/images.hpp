// Resizing the spatial axes of a batch of images or volumes: to a size that is an input, as in TensorFlow, or
// by attributes, as in PyTorch and Paddle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "opsem/op/constants.hpp"
#include "opsem/op/families/resize/run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

enum class ResizeLayout : std::uint8_t { channels_first, channels_last };

constexpr Setting setting_of(ResizeLayout layout) {
  return listed_option("layout", layout,
                       {"batch, channels, then the spatial axes", "batch, the spatial axes, then channels"});
}

enum class ResizeSize : std::uint8_t { number_or_list, list };

constexpr Setting setting_of(ResizeSize size) {
  return listed_option("form of size", size, {"a list, or one number for every spatial axis", "a list"});
}

}  // namespace detail::choices

namespace detail {

inline Status read_spatial_lengths(const Meaning& meaning, const AttributeValue& given, bool is_size,
                                   ResizeCall& call) {
  const int rank = call.input.rank();
  const std::string_view name = is_size ? "size" : "scale_factor";
  if (given.is_list() && given.reals().size() != static_cast<std::size_t>(rank - 2)) {
    return bad_resize_length(Refusal::attribute,
                             refused(Refusal::attribute, name, " has ", given.reals().size(), " values for ",
                                     rank - 2, " spatial axes"));
  }
  const bool is_last = meaning.option<ResizeLayout>({}) == ResizeLayout::channels_last;
  call.context.situation.note(call.input[is_last ? rank - 1 : 1] == 0, ResizeFact::no_channels);
  for (int spatial = 0; spatial < rank - 2; ++spatial) {
    const auto place = static_cast<std::size_t>(given.is_list() ? spatial : 0);
    const int number = spatial + (is_last ? 1 : 2);
    call.axis(number).is_innermost = spatial == rank - 3;
    const double value = given.reals()[place];
    if (!(value > 0))
      return bad_resize_length(Refusal::attribute,
                               refused(Refusal::shape, name, " must be above 0, not ", value));
    if (is_size) {
      call.resize_to(number, given.integers()[place]);
      continue;
    }
    call.resize_by(number, value, scaled_length(call.input[number], value));
    if (meaning.integer("recompute_scale_factor", 0) == 0) continue;
    // The length comes from where it would be with channels first, whatever the layout is.
    const std::int64_t length = call.input[spatial + 2];
    call.axis(number).output = length == unknown_dim ? unknown_dim : scaled_length(length, value);
    call.axis(number).scale = 0;
  }
  return {};
}

inline Result<ResizeCall> read_resize_attributes(const Meaning& meaning, Span<TensorType> inputs) {
  const AttributeValue* size = meaning.attribute("size");
  const AttributeValue* scale = meaning.attribute("scale_factor");
  if ((size == nullptr) == (scale == nullptr))
    return refused(Refusal::attribute, "give either size or scale_factor");
  if (size != nullptr && meaning.integer("recompute_scale_factor", 0) != 0)
    return refused(Refusal::attribute, "recompute_scale_factor does not go with size");
  if (size != nullptr && !size->is_list() && meaning.option<ResizeSize>({}) == ResizeSize::list)
    return refused(Refusal::attribute, "size must be a list");
  const AttributeValue& given = size != nullptr ? *size : *scale;
  const bool gives_rank = !inputs[0].shape.has_rank() && given.is_list() && given.reals().size() <= 3;
  ResizeCall call(inputs[0].dtype,
                  gives_rank ? unknown_dims(static_cast<int>(given.reals().size()) + 2) : inputs[0].shape);
  call.antialias = meaning.integer("antialias", 0) != 0;
  call.has_all_constants = call.input.has_rank();
  const Status status =
      call.input.rank() > 2 ? read_spatial_lengths(meaning, given, size != nullptr, call) : Status();
  const Status checked = status.and_also(check_resize(meaning, call));
  return {std::move(call), checked};
}

inline Result<ResizeCall> read_resize_size(const Meaning& meaning, Span<TensorType> inputs) {
  ResizeCall call(inputs[0].dtype, inputs[0].shape.has_rank() ? inputs[0].shape : unknown_dims(4));
  if (const Status status = check_type(inputs[1].dtype, dtypes::int32, "size"); !status) return status;
  if (call.input.rank() != 4) return refused(Refusal::shape, "the images must be 4-d, not ", call.input);
  const Shape& listed = inputs[1].shape;
  if (listed.has_rank() && listed != Shape{2} && listed != Shape{unknown_dim})
    return refused(Refusal::shape, "size must hold a height and a width, but its shape is ", listed);
  const auto size = constant_values<std::int64_t>(inputs[1]);
  call.has_all_constants = size.has_value();
  for (int number = 1; number <= 2; ++number) {
    const std::int64_t length = size ? (*size)[static_cast<std::size_t>(number - 1)] : unknown_dim;
    if (size && length <= 0)
      return bad_resize_length(Refusal::value, refused(Refusal::value, "size must be above 0, not ", length));
    call.resize_to(number, length);
  }
  call.context.situation.note(call.input[3] == 0, ResizeFact::no_channels);
  const Status status = check_resize(meaning, call);
  const DTypeSet produced = meaning.types(vocabulary::produces, call.context);
  for_each_dtype(produced, [&](DType dtype) { call.context.output = dtype; });
  return {std::move(call), status};
}

}  // namespace detail

namespace families {

/// A declaration gives `accepts`, the options above and those of options.hpp, and the attributes size,
/// scale_factor, recompute_scale_factor and antialias.
struct ResizeByAttributes : detail::ResizeFamily<&detail::read_resize_attributes> {
  static constexpr detail::Signature signature = detail::structural_signature("input", 1);
};

/// The images are NHWC. A declaration gives `accepts` and the options of options.hpp, and with `produces` the
/// type that the images are converted to first.
struct ResizeToSize : detail::ResizeFamily<&detail::read_resize_size> {
  static constexpr detail::Signature signature = detail::structural_signature("images|size", 2);
};

}  // namespace families
OPSEM_END_NAMESPACE

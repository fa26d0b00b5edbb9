// Puts a trial of one side into the other side's terms.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/diff/links.hpp"
#include "opsem/check/inputs/elements.hpp"
#include "opsem/op/families/resize/images.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

inline bool has_name(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// Compared in float32, which a scale passes through as an input. One number stands for a list of it.
inline bool same_value(const AttributeValue& a, const AttributeValue& b) {
  const Span<double> x = a.reals();
  const Span<double> y = b.reals();
  if (x.empty() || y.empty()) return x.size() == y.size() && a.text() == b.text();
  if (x.size() != y.size() && x.size() != 1 && y.size() != 1) return false;
  for (std::size_t index = 0; index < std::max(x.size(), y.size()); ++index) {
    if (static_cast<float>(x[index % x.size()]) != static_cast<float>(y[index % y.size()])) return false;
  }
  return true;
}

inline AttributeValue first_of(const AttributeValue& list) {
  return list.integers().empty() ? AttributeValue(list.reals()[0]) : AttributeValue(list.integers()[0]);
}

/// The items of a list, or `count` copies of a single number.
inline void append_items(AttributeValue& list, const AttributeValue& items, std::size_t count = 1) {
  const std::size_t size = items.reals().size();
  for (std::size_t index = 0; index < (size == 1 ? count : size); ++index) {
    items.integers().empty() ? list.append(items.reals()[index % size])
                             : list.append(items.integers()[index % size]);
  }
}

/// A trial outside what both sides cover is `invalid`, and one that the target has no words for
/// `unsupported`.
class Translation {
 public:
  /// `source` has the trial's attributes already. `open` are the attributes that `target` leaves to be
  /// varied.
  Translation(const Operator& source, const Trial& trial, const Operator& target, const Names& open)
      : source_(source), trial_(trial), target_(target), open_(open), data_(input(main_input(source))) {}

  /// `from` is the source's side of the links.
  Result<Trial> run(Span<Link> links, std::size_t from) && {
    result_.inputs.resize(target_.signature().input_count());
    for (const Link& link : links) {
      if (link.joins_inputs()) move_input(link.places[from], link.places[1 - from], links, from);
    }
    for (const Link& link : links) {
      if (status_ && !link.joins_inputs()) carry(link.carried, link.places[from], link.places[1 - from]);
    }
    while (!result_.inputs.empty() && result_.inputs.back().type().omitted()) result_.inputs.pop_back();
    if (status_ && !single_axes_.empty()) list_single_axes();
    return {std::move(result_), status_};
  }

 private:
  Tensor input(std::size_t index) const {
    return index < trial_.inputs.size() ? trial_.inputs[index] : Tensor();
  }
  std::size_t spatial_rank() const { return static_cast<std::size_t>(std::max(data_.shape().rank() - 2, 1)); }
  void fail(const Status& status) { status_ = status_.and_also(status); }

  void move_input(const Place& from, const Place& to, Span<Link> links, std::size_t side) {
    Tensor tensor = input(from.index);
    const Place scaling = {Place::scaling, {}, from.index};
    const auto takes_scale = [&](const Link& link) { return link.places[side] == scaling; };
    if (tensor.type().quantization && std::any_of(links.begin(), links.end(), takes_scale))
      tensor = without_scaling(tensor);
    result_.inputs[to.index] = std::move(tensor);
  }

  void carry(Carried carried, const Place& from, const Place& to) {
    AttributeValue value = read(carried, from);
    const bool is_varied = from.kind != Place::attribute || value_in(trial_.attributes, from.name) != nullptr;
    if (to.kind == Place::attribute && !is_varied && !wants(to.name, from.name)) return;
    if (!value.has_value()) {
      const bool has_one = to.kind == Place::attribute && target_.meaning().attribute(to.name) != nullptr;
      return fail(has_one && is_varied ? invalid(to.name, " cannot be left out") : Status());
    }
    if (from.name != to.name) value = reshaped(carried, value, from.name, to.name);
    if (!status_) return;
    if (carried == Carried::scale && from.kind != to.kind) carry_channels(value, from, to);
    if (carried == Carried::zero_point && from.kind == Place::input && to.kind == Place::attribute)
      set_attribute("output_dtype", output_dtype());
    if (to.kind == Place::attribute) return set_attribute(to.name, value);
    if (to.kind == Place::scaling) return set_scaling(carried, value, result_.inputs[to.index]);
    set_input(carried, value, from, to);
  }

  /// A default stays, unless the other side was given what this one leaves open.
  bool wants(std::string_view name, std::string_view source_name) const {
    if (given_attribute(target_, name) != nullptr) return false;
    return declared_attribute(target_, name)->word == must_be_given ||
           (has_name(open_, name) && given_attribute(source_, source_name) != nullptr);
  }

  AttributeValue read(Carried carried, const Place& place) {
    if (place.kind == Place::attribute) {
      const AttributeValue* value = source_.meaning().attribute(place.name);
      return value != nullptr ? *value : AttributeValue();
    }
    const Tensor tensor = input(place.index);
    AttributeValue list = AttributeValue::empty_list();
    if (place.kind == Place::scaling) {
      const auto& scaling = tensor.type().quantization;
      if (!scaling) return {};
      list = carried == Carried::scale ? AttributeValue::list_of(scaling->scales())
                                       : AttributeValue::list_of(scaling->zero_points());
    } else if (tensor.type().omitted()) {
      return carried == Carried::zero_point ? 0 : AttributeValue();
    } else if (tensor.shape().rank() > 1) {
      fail(unsupported(target_.name(), " cannot be given ", place.name, " with several axes"));
    }
    for (std::size_t at = 0; place.kind == Place::input && at < tensor.size(); ++at) {
      is_float(tensor.dtype()) ? list.append(hard::real_at(tensor, at))
                               : list.append(static_cast<std::int64_t>(hard::element_at(tensor, at)));
    }
    const bool is_scaling = carried == Carried::scale || carried == Carried::zero_point;
    const bool is_unused = carried >= Carried::resized_dims && list.reals().empty();
    if (list.reals().size() == 1 && (is_scaling || tensor.shape().rank() == 0)) return first_of(list);
    return is_unused ? AttributeValue() : list;
  }

  AttributeValue reshaped(Carried carried, const AttributeValue& value, std::string_view from,
                          std::string_view to) {
    if (carried < Carried::per_axis || value.reals().empty()) return value;
    if (carried >= Carried::resized_dims) return resizing(carried, value, to.back() == 's');
    AttributeValue list = AttributeValue::empty_list();
    if (from == "pads") {
      const auto half = static_cast<std::int64_t>(value.reals().size() / 2);
      return items_of(value,
                      [&](std::int64_t at) { return (at < half) == (carried == Carried::pads_before); });
    }
    if (to == "pads" && carried == Carried::pads_after) append_items(list, pads_before_, spatial_rank());
    append_items(list, value, spatial_rank());
    if (to != "pads" || carried != Carried::pads_before) return list;
    pads_before_ = list;
    return {};
  }

  /// TensorFlow's resizes, which take `size` as an input, have the channels last.
  static bool has_channels_last(const Operator& op) {
    return is_one_of("size", op.signature().inputs) ||
           op.meaning().option<ResizeLayout>({}) == ResizeLayout::channels_last;
  }

  AttributeValue resizing(Carried carried, const AttributeValue& value, bool to_every_axis) {
    const int rank = data_.shape().rank();
    if (rank < 2) {
      fail(invalid("there is no image to resize"));
      return value;
    }
    const int channels = has_channels_last(to_every_axis ? source_ : target_) ? rank - 1 : 1;
    const auto is_kept = [&](std::int64_t axis) { return axis == 0 || axis == channels; };
    const auto keep = [&](AttributeValue& list, int axis) {
      list.append(carried == Carried::resized_dims ? data_.shape()[axis] : 1);
    };
    AttributeValue list = AttributeValue::empty_list();
    keep(list, 0);
    if (to_every_axis && channels > 1) append_items(list, value, spatial_rank());
    keep(list, channels);
    if (to_every_axis && channels == 1) append_items(list, value, spatial_rank());
    if (to_every_axis) return list;
    if (!same_value(list, items_of(value, is_kept)))
      fail(unsupported(target_.name(), " cannot be told to resize the batch or the channels"));
    return items_of(value, [&](std::int64_t axis) { return !is_kept(axis); });
  }

  /// Without the attribute `axis`, the channels are a convolution's first axis and a matrix product's last.
  void carry_channels(const AttributeValue& scales, const Place& from, const Place& to) {
    channel_axis_.reset();
    if (scales.reals().size() == 1) return;
    const bool convolves = declared_attribute(source_, "kernel_shape") != nullptr;
    channel_axis_ = from.kind == Place::scaling ? channel_axis(input(from.index).type())
                                                : source_.meaning().integer("axis", convolves ? 0 : -1);
    if (to.kind == Place::scaling) return;
    if (declared_attribute(target_, "axis") != nullptr) return set_attribute("axis", *channel_axis_);
    if (to.kind == Place::attribute) fail(unsupported(target_.name(), " has no axis for a list of scales"));
  }

  DType output_dtype() {
    const auto types = source_.infer(constant_types(trial_.inputs));
    if (!types) fail(invalid(types.status().message()));
    return types ? (*types)[0].dtype : DType::uint8;
  }

  void set_attribute(std::string_view name, AttributeValue value) {
    const Setting* declared = declared_attribute(target_, name);
    if (declared == nullptr || !value.has_value()) return;
    if (value.reals().size() == 1 && !coerced(value, *declared).has_value()) value = first_of(value);
    const AttributeValue* settled = given_attribute(target_, name);
    if (settled == nullptr) settled = value_in(result_.attributes, name);
    if (settled != nullptr) return fail(same_value(*settled, value) ? Status() : invalid(name, " is fixed"));
    if (!coerced(value, *declared).has_value())
      return fail(unsupported(target_.name(), " has no such value of ", name));
    result_.attributes.emplace_back(name, std::move(value));
  }

  void set_scaling(Carried carried, const AttributeValue& value, Tensor& tensor) {
    if (carried == Carried::scale) {
      const std::int64_t rank = tensor.shape().rank();
      if (channel_axis_ && *channel_axis_ < 0) *channel_axis_ += rank;
      return tensor.set_quantization(Quantization(value.reals(), {0}, channel_axis_));
    }
    const auto scaling = tensor.type().quantization;
    if (!scaling || value.integers().empty())
      return fail(unsupported(target_.name(), " takes only whole zero points"));
    tensor.set_quantization(Quantization(scaling->scales(), value.integers(), scaling->axis()));
  }

  DType dtype_for(Carried carried, const Place& from) {
    if (carried == Carried::bound) return data_.dtype();
    if (carried == Carried::scale)
      return contains(dtypes::half_floats, data_.dtype()) ? data_.dtype() : DType::float32;
    if (carried == Carried::zero_point)
      return from.kind == Place::scaling ? input(from.index).dtype() : output_dtype();
    return carried == Carried::resize_factors ? DType::float32 : DType::int64;
  }

  void set_input(Carried carried, const AttributeValue& value, const Place& from, const Place& to) {
    if (!value.has_value()) return;
    const DType dtype = to.name == "size" ? DType::int32 : dtype_for(carried, from);
    hard::Elements elements;
    for (std::size_t at = 0; at < value.reals().size(); ++at) {
      elements.push_back(value.integers().empty() ? hard::element_of(dtype, value.reals()[at])
                                                  : hard::whole_element(dtype, value.integers()[at]));
      if (!is_float(dtype) && hard::real_of(dtype, elements.back()) != value.reals()[at])
        fail(unsupported(target_.name(), " cannot hold that ", to.name, " in the type of its input"));
    }
    const bool is_scaling = carried == Carried::scale || carried == Carried::zero_point;
    const auto count = static_cast<std::int64_t>(elements.size());
    Shape shape = value.is_list() && !(is_scaling && count == 1) ? Shape{count} : Shape();
    if (carried == Carried::zero_point) shape = scale_shape_;
    if (carried == Carried::scale) scale_shape_ = shape;
    if (dtype == DType::int64 && carried == Carried::as_is && !value.is_list())
      single_axes_.push_back(to.index);
    result_.inputs[to.index] = hard::tensor_of({dtype, shape}, elements);
  }

  /// Frameworks disagree on whether a single axis is a number or a list of one.
  void list_single_axes() {
    const auto target = target_.with(result_.attributes);
    if (!target || target->infer(constant_types(result_.inputs))) return;
    for (const std::size_t index : single_axes_)
      result_.inputs[index] = copy_as(result_.inputs[index], {DType::int64, {1}});
  }

  const Operator& source_;
  const Trial& trial_;
  const Operator& target_;
  const Names& open_;
  const Tensor data_;
  Trial result_;
  Status status_;
  AttributeValue pads_before_;
  std::optional<std::int64_t> channel_axis_;  ///< of the latest scale
  Shape scale_shape_;                         ///< likewise
  Vector<std::size_t> single_axes_;
};

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

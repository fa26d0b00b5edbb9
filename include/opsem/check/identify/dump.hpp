// What a chip was given and what it returned, and the same in the form that schemes are tried on.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>

#include "opsem/check/inputs/elements.hpp"
#include "opsem/op/operator.hpp"
#include "opsem/rules/requantize.hpp"

OPSEM_BEGIN_NAMESPACE

/// Each list has one entry, or one for each channel.
struct Dump {
  Tensor accumulators;  ///< with the bias; omitted for a layer
  Tensor outputs;       ///< of 8 or 16 bits, or int32; flat, or shaped as the accumulators

  /// A real number; with `shift`, an integer that stands for multiplier / 2^shift.
  detail::Vector<double> multiplier = {};
  detail::Vector<std::int64_t> shift = {};

  /// In place of a multiplier. One that is left out is the tensor's own, or else 1.
  detail::Vector<double> input_scale = {};
  detail::Vector<double> weight_scale = {};
  detail::Vector<double> output_scale = {};

  std::optional<std::int64_t> axis = {};        ///< of the channels; the last, or the layer's
  std::optional<std::int64_t> zero_point = {};  ///< the outputs' own, or else 0
  std::optional<std::int64_t> output_min = {};
  std::optional<std::int64_t> output_max = {};

  /// In place of the accumulators: an operator on x, weights and bias, such as opsem.convolution or
  /// tflite.FULLY_CONNECTED. It gives the geometry and the activation; how it rounds plays no part.
  std::optional<Operator> layer = {};
  Tensors inputs = {};
};

namespace detail::identification {

enum class Form : std::uint8_t { real, integer, scales };

/// What one channel is multiplied by.
struct Scaling {
  Form form = Form::real;
  double real = 0;        ///< in every form
  Multiplier given = {};  ///< in the integer form
  float input = 1;
  float weight = 1;
  float output = 1;

  static Scaling of_integer(std::int32_t mantissa, int shift) {
    return {Form::integer, std::ldexp(mantissa, -shift), {mantissa, shift}};
  }
  static Scaling of_scales(float input, float weight, float output) {
    const double real = compose_scales(ScaleComposition::float64, input, weight, output);
    return {Form::scales, real, {}, input, weight, output};
  }

  /// Without the scales, all that a composition can do to a multiplier is to round it to float32.
  Multiplier stored_by(const RequantScheme& scheme) const {
    if (form == Form::scales) return make_unchecked_multiplier(scheme, input, weight, output);
    const bool is_exact = scheme.composition == ScaleComposition::float64;
    if (form == Form::integer && is_exact && scheme.format == MultiplierFormat::q31) return given;
    return encode_multiplier(scheme.format, is_exact ? real : cast<float>(real)).value_or(Multiplier{});
  }
};

/// The outputs' type and range.
struct Target {
  DType dtype = DType::none;
  OutputRange range = {};

  std::int32_t predict(const RequantScheme& scheme, std::int64_t accumulator, const Multiplier& by) const {
    switch (dtype) {
      case DType::int8: return requantize<std::int8_t>(scheme, accumulator, by, range);
      case DType::uint8: return requantize<std::uint8_t>(scheme, accumulator, by, range);
      case DType::int16: return requantize<std::int16_t>(scheme, accumulator, by, range);
      case DType::uint16: return requantize<std::uint16_t>(scheme, accumulator, by, range);
      default: return requantize<std::int32_t>(scheme, accumulator, by, range);
    }
  }
};

inline constexpr DTypeSet output_types = dtypes::bytes | dtypes::int16 | dtypes::uint16 | dtypes::int32;

inline Status check_tensors(const Tensor& accumulators, const Tensor& outputs) {
  if (!contains(dtypes::signed_integers, accumulators.dtype()))
    return invalid("the accumulators must be signed integers, not ", accumulators.dtype());
  if (!contains(output_types, outputs.dtype()))
    return invalid("the outputs cannot be ", outputs.dtype(), "; accepted: ", output_types);
  if (accumulators.size() != outputs.size()) {
    return invalid("the dumps differ in length: ", accumulators.size(), " accumulators ",
                   accumulators.shape(), " and ", outputs.size(), " outputs ", outputs.shape());
  }
  if (outputs.size() == 0) return invalid("the dump is empty, so it would fit every scheme");
  if (accumulators.shape().rank() > 1 && outputs.shape().rank() > 1 &&
      accumulators.shape() != outputs.shape())
    return invalid("the accumulators are ", accumulators.shape(), ", but the outputs ", outputs.shape());
  return {};
}

inline Result<Target> read_target(const Dump& dump) {
  const DType dtype = dump.outputs.dtype();
  OutputRange range = full_range(dtype);
  for (const auto& [name, given, field] :
       {std::tuple("the zero point", dump.zero_point, &range.zero_point),
        std::tuple("the least output", dump.output_min, &range.lowest),
        std::tuple("the greatest output", dump.output_max, &range.highest)}) {
    const std::int64_t value = given.value_or(*field);
    if (!fits(value, dtype)) return invalid(name, ", ", value, ", does not fit the outputs' type, ", dtype);
    *field = static_cast<std::int32_t>(value);
  }
  if (range.lowest <= range.highest) return Target{dtype, range};
  return invalid("the least output, ", range.lowest, ", is above the greatest, ", range.highest);
}

template <class T>
T of_channel(const Vector<T>& list, std::size_t channel) {
  return list.empty() ? 1 : list[list.size() == 1 ? 0 : channel];
}

inline Result<Scaling> read_scaling(const Dump& dump, std::size_t channel) {
  if (dump.multiplier.empty()) {
    const auto scale = [&](const Vector<double>& list) { return cast<float>(of_channel(list, channel)); };
    const Scaling scaling =
        Scaling::of_scales(scale(dump.input_scale), scale(dump.weight_scale), scale(dump.output_scale));
    if (make_multiplier(schemes::float32, scaling.input, scaling.weight, scaling.output)) return scaling;
    return invalid("in float32 each scale must be positive and finite, and their ratio finite: ",
                   scaling.input, " * ", scaling.weight, " / ", scaling.output);
  }
  const double multiplier = of_channel(dump.multiplier, channel);
  if (dump.shift.empty()) {
    if (encode_multiplier(MultiplierFormat::float32, multiplier)) return Scaling{Form::real, multiplier};
    return invalid("the multiplier must be finite in float32 and not negative, and it is ", multiplier);
  }
  if (!(multiplier >= 0 && multiplier <= INT32_MAX) || multiplier != std::floor(multiplier))
    return invalid("with a shift, the multiplier is an integer from 0 to 2^31 - 1, not ", multiplier);
  const std::int64_t shift = of_channel(dump.shift, channel);
  if (shift < -31 || shift > 62) return invalid("the shift to the right is from -31 to 62, not ", shift);
  return Scaling::of_integer(static_cast<std::int32_t>(multiplier), static_cast<int>(shift));
}

struct Channels {
  Vector<Scaling> scalings;
  std::size_t stride = 1;  ///< how many consecutive elements share one
};

/// The tensors have passed `check_tensors`.
inline Result<Channels> read_channels(const Dump& dump, const Shape& shape) {
  if (!dump.shift.empty() && dump.multiplier.empty()) return invalid("a shift needs a multiplier");
  const bool has_scales = dump.input_scale.size() + dump.weight_scale.size() + dump.output_scale.size() > 0;
  if (dump.multiplier.empty() && !has_scales) return invalid("the dump needs a multiplier, or scales");
  Channels channels;
  std::size_t count = 1;
  for (const auto& [name, size] :
       {std::pair("multipliers", dump.multiplier.size()), std::pair("shifts", dump.shift.size()),
        std::pair("input scales", dump.input_scale.size()),
        std::pair("weight scales", dump.weight_scale.size()),
        std::pair("output scales", dump.output_scale.size())}) {
    if (size <= 1) continue;
    const auto axis = resolve_axis(dump.axis.value_or(-1), shape);
    if (!axis) return invalid(axis.status().message());
    count = static_cast<std::size_t>(shape[*axis]);
    if (size != count)
      return invalid("there are ", size, ' ', name, ", but axis ", *axis, " of ", shape, " needs ", count);
    channels.stride = static_cast<std::size_t>(
        element_count(part_of(shape, *axis + 1, shape.rank() - *axis - 1)).value_or(1));
  }
  for (std::size_t channel = 0; channel < count; ++channel) {
    const auto scaling = read_scaling(dump, channel);
    if (!scaling) return count > 1 ? scaling.status().within("channel ", channel) : scaling.status();
    channels.scalings.push_back(*scaling);
  }
  return channels;
}

/// One element of the dump, and all its repeats.
struct Sample {
  std::int64_t accumulator;
  std::size_t channel;
  std::int32_t output;
  std::size_t position;  ///< the first
  std::size_t repeats;
};

/// The smallest accumulator first, so that the first mismatch is the plainest.
inline Vector<Sample> read_samples(const Tensor& accumulators, const Tensor& outputs,
                                   const Channels& channels) {
  Vector<Sample> all;
  all.reserve(outputs.size());
  for (std::size_t position = 0; position < outputs.size(); ++position) {
    all.push_back({static_cast<std::int64_t>(hard::element_at(accumulators, position)),
                   position / channels.stride % channels.scalings.size(),
                   static_cast<std::int32_t>(hard::element_at(outputs, position)), position, 1});
  }
  const auto order = [](const Sample& sample) {  // 0, 1, -1, 2, ...
    const auto bits = static_cast<std::uint64_t>(sample.accumulator);
    return sample.accumulator > 0 ? 2 * bits - 1 : 2 * ~bits + (bits == 1ULL << 63 ? 1 : 2);
  };
  std::sort(all.begin(), all.end(), [&](const Sample& a, const Sample& b) {
    if (a.accumulator != b.accumulator) return order(a) < order(b);
    return a.channel != b.channel ? a.channel < b.channel
           : a.output != b.output ? a.output < b.output
                                  : a.position < b.position;
  });
  std::size_t kept = 0;
  for (std::size_t next = 1; next < all.size(); ++next) {
    const Sample& sample = all[next];
    Sample& last = all[kept];
    if (sample.accumulator == last.accumulator && sample.channel == last.channel &&
        sample.output == last.output) {
      ++last.repeats;
    } else {
      all[++kept] = sample;
    }
  }
  all.resize(kept + 1);
  return all;
}

}  // namespace detail::identification

OPSEM_END_NAMESPACE

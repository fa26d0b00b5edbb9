// The words for a requantization scheme, and for a vector body that computes otherwise than its tail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/op/meaning.hpp"
#include "opsem/rules/requant_scheme.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

// A scheme is one setting, with four bits for each field.
template <class... Field>
constexpr std::uint32_t pack_fields(Field... fields) {
  std::uint32_t packed = 0;
  ((packed = packed << 4 | static_cast<std::uint32_t>(fields)), ...);
  return packed;
}

constexpr RequantScheme unpack_scheme(std::uint32_t packed) {
  const auto field = [packed](int from_last) { return packed >> (4 * from_last) & 15; };
  return {static_cast<ScaleComposition>(field(6)), static_cast<MultiplierFormat>(field(5)),
          static_cast<Roundings>(field(4)),        static_cast<Rounding>(field(3)),
          static_cast<ZeroPoint>(field(2)),        static_cast<Overflow>(field(1)),
          static_cast<NanGives>(field(0))};
}

inline std::string describe_scheme(const Setting& setting) {
  constexpr std::string_view compositions[] = {"scales composed in float64",
                                               "scales multiplied in float32 and divided in float64",
                                               "scales composed in float32",
                                               "scales composed in float32, by the output's reciprocal",
                                               "each scale in turn, the output's by its reciprocal",
                                               "each scale in turn",
                                               "the input scales' product, then the output's reciprocal"};
  constexpr std::string_view formats[] = {"a 31-bit mantissa",
                                          "a 31-bit mantissa, below 2^30",
                                          "a 15-bit mantissa",
                                          "a 15-bit mantissa on an int16",
                                          "whole 256ths",
                                          "the nearest 32-bit fraction",
                                          "the nearest 8-bit fraction",
                                          "a truncated 8-bit fraction",
                                          "in float32",
                                          "in float64"};
  constexpr std::string_view roundings[] = {"ties to even", "ties away from zero", "ties up",
                                            "toward zero",  "ties down",           "down"};
  constexpr std::string_view overflows[] = {"", "; symmetric saturation", "; saturation in float",
                                            "; beyond int32, the lowest value", "; it wraps"};
  constexpr std::string_view nans[] = {"", "; NaN gives the highest value", "; NaN gives 0"};
  const RequantScheme scheme = unpack_scheme(setting.value);
  const auto of = [](const auto& texts, auto value) { return texts[static_cast<std::size_t>(value)]; };
  return concat(of(compositions, scheme.composition), "; ", of(formats, scheme.format), "; ",
                scheme.roundings == Roundings::twice ? "rounded at bit 31 with ties up, then " : "",
                of(roundings, scheme.rounding),
                scheme.zero_point == ZeroPoint::before_rounding ? ", zero point included" : "",
                of(overflows, scheme.overflow), of(nans, scheme.nan));
}

constexpr void change(RequantScheme& scheme, ScaleComposition value) { scheme.composition = value; }
constexpr void change(RequantScheme& scheme, MultiplierFormat value) { scheme.format = value; }
constexpr void change(RequantScheme& scheme, Rounding value) { scheme.rounding = value; }
constexpr void change(RequantScheme& scheme, ZeroPoint value) { scheme.zero_point = value; }
constexpr void change(RequantScheme& scheme, Overflow value) { scheme.overflow = value; }
constexpr void change(RequantScheme& scheme, NanGives value) { scheme.nan = value; }

inline std::string describe_width(const Setting& setting) {
  return setting.value > 0 ? concat(setting.value) : "none";
}
inline std::string describe_bounds(const Setting& setting) {
  return concat("from ", setting.bounds[0], " to below ", setting.bounds[1]);
}

}  // namespace detail

namespace vocabulary {

/// `requantizes(schemes::double_rounding, ScaleComposition::float32)`: a scheme, with some fields changed.
template <class... Change>
constexpr detail::Setting requantizes(RequantScheme scheme, Change... changes) {
  (detail::change(scheme, changes), ...);
  const std::uint32_t packed =
      detail::pack_fields(scheme.composition, scheme.format, scheme.roundings, scheme.rounding,
                          scheme.zero_point, scheme.overflow, scheme.nan);
  return {detail::Setting::Kind::option, "requantization", {}, {}, packed, {}, &detail::describe_scheme};
}

/// Defines Situation::ratio_within_limits, for the ratio of the input scales to the output's, in float32.
constexpr detail::Setting ratio_limits(double lowest, double past_highest) {
  return {detail::Setting::Kind::option, "scale ratio limits",    {}, {}, 0,
          {lowest, past_highest},        &detail::describe_bounds};
}

/// 0 says that all elements are computed alike.
constexpr detail::Setting vector_width(std::uint32_t width) {
  return {detail::Setting::Kind::option, "vector width", {}, {}, width, {}, &detail::describe_width};
}

/// What the framework computes on each whole `width` of elements, as opposed to those left over. In an
/// elementwise operator, an element on which the two differ is unspecified. Other operators split by channel,
/// which is stable.
template <class... Parts>
constexpr auto vector_body(std::uint32_t width, const Parts&... parts) {
  return group(vector_width(width), given(Situation::in_vector_body, parts...));
}

}  // namespace vocabulary

namespace detail {

inline std::optional<RequantScheme> scheme_of(const Meaning& meaning, const Context& context) {
  const Setting* setting = meaning.find(vocabulary::requantizes({}).aspect, context);
  return setting != nullptr ? std::optional(unpack_scheme(setting->value)) : std::nullopt;
}

inline Situation ratio_situation(const Meaning& meaning, const Context& context, Span<float> ratios) {
  const Setting* limits = meaning.find(vocabulary::ratio_limits(0, 0).aspect, context);
  if (limits == nullptr) return Situation::none;
  for (const float ratio : ratios) {
    if (!(ratio >= limits->bounds[0] && ratio < limits->bounds[1])) return Situation::ratio_beyond_limits;
  }
  return Situation::ratio_within_limits;
}

/// How many of `length` consecutive elements the vector body takes.
inline std::int64_t body_length(const Meaning& meaning, const Context& context, std::int64_t length) {
  const Setting* width = meaning.find(vocabulary::vector_width(0).aspect, context);
  return width != nullptr && width->value > 0 ? length - length % width->value : 0;
}

inline Context in_body(Context context) {
  context.situation |= Situation::in_vector_body;
  return context;
}

}  // namespace detail

OPSEM_END_NAMESPACE

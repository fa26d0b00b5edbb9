// The words for an operator of a chip's compiler: how it rounds, what it costs, and the buffer that it needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/op/families/pointwise/words.hpp"
#include "opsem/op/families/scaling.hpp"
#include "opsem/op/local_form.hpp"
#include "opsem/rules/round_mode.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

constexpr Setting setting_of(RoundMode mode) {
  return listed_option("rounding", mode,
                       {"ties away from zero", "ties up", "ties down", "ties to even", "down", "down",
                        "toward zero", "up", "down"});
}

constexpr Setting setting_of(FractionProduct product) {
  return listed_option("multiplier", product,
                       {"exact, then shifted", "in float32, then shifted", "ignored: it only shifts",
                        "31 fractional bits, rounded with ties up, then shifted"});
}

/// What a positive shift attribute means.
enum class ShiftDirection : std::uint8_t { right, left };

constexpr Setting setting_of(ShiftDirection direction) {
  return option("a positive shift", direction,
                direction == ShiftDirection::right ? "goes right" : "goes left");
}

enum class OutputScale : std::uint8_t { optional, required };

constexpr Setting setting_of(OutputScale scale) {
  return option("output scale", scale, scale == OutputScale::required ? "required" : "optional");
}

}  // namespace detail::choices

namespace detail {

inline std::string describe_buffer(const Setting& setting) {
  if (!setting.text.empty()) return concat("none, as it runs only globally: ", setting.text);
  return concat(setting.bounds[0], " times the ", setting.word,
                setting.value > 0 ? concat(", and ", setting.value, " coefficients") : "");
}

constexpr Setting buffer_setting(std::string_view of, double copies, std::uint32_t coefficients = 0) {
  return {Setting::Kind::option, "local buffer", of, {}, coefficients, {copies, 0}, &describe_buffer};
}

}  // namespace detail

namespace vocabulary {

constexpr detail::Setting flops_each(std::uint32_t count) {
  return {detail::Setting::Kind::option, "FLOPs an element", {}, {}, count, {}, &detail::describe_value};
}

// The chip's buffer for a tile, in bytes a lane. By default it needs none.

constexpr detail::Setting buffer_of_outputs(int copies) { return detail::buffer_setting("output", copies); }
constexpr detail::Setting buffer_of_inputs(int copies) {
  return detail::buffer_setting("first input", copies);
}
constexpr detail::Setting buffer_of_items(int copies, std::uint32_t coefficients) {
  return detail::buffer_setting("input of one batch item", copies, coefficients);
}

constexpr detail::Setting only_global(std::string_view reason) {
  detail::Setting setting = buffer_of_outputs(0);
  setting.text = reason;
  return setting;
}

}  // namespace vocabulary

namespace detail {

inline Result<Inference> with_declared_flops(Result<Inference> inference, const Meaning& meaning) {
  const Setting* count = meaning.find(vocabulary::flops_each(0).aspect, {});
  if (inference && count != nullptr) inference->flops_per_element = count->value;
  return inference;
}

inline DType result_dtype(const Meaning& meaning, Span<TensorType> inputs) {
  return meaning.dtype("output_dtype").value_or(inputs[0].dtype);
}

inline const Setting* declared_buffer(const Meaning& meaning, Span<TensorType> inputs) {
  return meaning.find(vocabulary::buffer_of_outputs(0).aspect,
                      scaled_context(inputs[0], declared_output(meaning, inputs[0].dtype, {})));
}

inline std::int64_t declared_buffer_bytes(const Meaning& meaning, Span<TensorType> inputs,
                                          const OperatorTile& tile, const LocalMemory& memory) {
  const Setting& buffer = *declared_buffer(meaning, inputs);
  const auto copies = static_cast<std::int64_t>(buffer.bounds[0]);
  if (buffer.word == vocabulary::buffer_of_outputs(0).word)
    return copies * lane_bytes_of(memory, result_dtype(meaning, inputs), shape_of(tile.output));
  const Shape input = shape_of(tile.inputs[0].box);
  const std::int64_t bytes = lane_bytes_of(memory, inputs[0].dtype, input);
  if (buffer.value == 0) return copies * bytes;
  const auto coefficients = static_cast<std::int64_t>(buffer.value * size_of(inputs[0].dtype));
  return copies * bytes / (input.rank() > 1 ? input[0] : 1) + round_up(coefficients, memory.alignment);
}

/// The first `operands` inputs broadcast, and a tile needs all of the others.
inline LocalForm declared_local_form(const Meaning& meaning, Span<TensorType> inputs, std::size_t operands,
                                     const Shape& output) {
  const Setting* buffer = declared_buffer(meaning, inputs);
  if (buffer != nullptr && !buffer->text.empty()) return LocalForm::only_global(buffer->text);
  LocalForm form = LocalForm::elementwise({inputs.data(), operands}, output);
  if (buffer != nullptr) form.buffer_bytes = &declared_buffer_bytes;
  return form;
}

}  // namespace detail

OPSEM_END_NAMESPACE

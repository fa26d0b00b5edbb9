// Pads the axes of a tensor, or crops them. A plan needs the pads and the axes as constants.
//
// A declaration gives `accepts`, a `list_attribute` or `list_types`, and the Pad options and facts of
// layout/words.hpp. The constant is an input, the attribute `value`, or 0.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "opsem/kernels/rearrange.hpp"
#include "opsem/op/families/layout/pads.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// How many elements at each end of a padded axis have a stable value, counted outwards from those kept.
constexpr AxisPads stable_pads(const AxisPads& pads, std::int64_t kept, PadMode mode, PadCrop crop) {
  const AxisPads added = pads.added();
  const auto within = [&](std::int64_t begin, std::int64_t end) {
    return AxisPads{std::min(added.begin, begin), std::min(added.end, end)};
  };
  if (mode == PadMode::constant) return added;
  if (crop == PadCrop::either_way && pads.smaller() < 0) {
    if (kept <= 0 || mode == PadMode::wrap) return {};
    if (mode == PadMode::reflect) return within(kept - 1, kept - 1);
  }
  if (crop == PadCrop::first_within_output) {
    // The leading pad is written first, so the trailing one can draw on it.
    if (mode == PadMode::wrap) return within(kept, added.end);
    if (mode == PadMode::reflect) return within(kept - 1, kept - 1 + std::min(added.begin, kept - 1));
  }
  return added;
}

struct PadExecutable : Executable {
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    const MutableView& output = outputs[0];
    const std::int64_t count = element_count(output.shape).value_or(0);
    if (count == 0) return {};
    const View constant = constant_among(inputs);
    const WalkOptions walking = {nullptr, nullptr, options.parallel_for};
    if (element_count(source_lengths) == 0) {
      walk(fill, {{constant, 0}}, output, walking);
    } else {
      View source = inputs[0];
      for (int axis = 0; axis < source.shape.rank(); ++axis)
        source = run_along(source, axis, source_starts[axis], source_lengths[axis]);
      PadBlocks{copy, fill, constant, first_positions, mode, walking}.write(source, output);
    }

    const std::int64_t open = count - element_count(stable_lengths).value_or(0);
    if (open == 0) return {};
    if (bool* mask = mask_of(options, 0)) {
      for (std::int64_t position = 0; position < count; ++position)
        mask[position] = !is_stable(position, output.shape);
    }
    return unspecified(open, open, " of ", count, " elements are unspecified: ",
                       mode == PadMode::constant ? "the value is beyond the type's range"
                                                 : "a pad reaches beyond the elements that are kept");
  }

  View constant_among(Span<View> inputs) const {
    if (value_input == 0) return {&value, {}};
    const View& given = inputs[value_input];
    const bool clears = drops_zero_sign && cyclic_element<float>(given, 0, 1) == 0;
    return {clears ? &zero_of_any_type : given.data, given.dtype, {}};
  }

  bool is_stable(std::int64_t position, const Shape& shape) const {
    for (int axis = shape.rank() - 1; axis >= 0; position /= shape[axis--]) {
      const std::int64_t index = position % shape[axis] - stable_starts[axis];
      if (index < 0 || index >= stable_lengths[axis]) return false;
    }
    return true;
  }

  Pipeline copy;
  Pipeline fill;
  PadMode mode = PadMode::constant;
  std::size_t value_input = 0;  ///< 0 for `value`
  double value = 0;
  bool drops_zero_sign = false;
  Shape source_starts;  ///< the part of the input that is padded
  Shape source_lengths;
  Shape first_positions;
  Shape stable_starts;  ///< the part of the output that is specified
  Shape stable_lengths;
};

inline constexpr std::string_view pad_inputs[] = {"data", "data|pads", "data|pads|constant_value",
                                                  "data|pads|constant_value|axes"};

struct PadFamily : LayoutFamily {
  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    const auto call = analyse(meaning, inputs);
    if (!call) return call.status();
    return Inference{{{inputs[0].dtype, call->output}}};
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    const PadCall call = *analyse(meaning, inputs);
    if (!call.knows_pads) return invalid("a plan needs the pads and the axes as constants");
    const DType dtype = inputs[0].dtype;
    const auto crop = meaning.option<PadCrop>({});
    Assembler assembler(meaning, loops);
    auto run = std::make_shared<PadExecutable>();
    run->mode = meaning.option<PadMode>({});
    run->value_input = value_input(meaning, inputs);
    run->value = value_attribute(meaning);
    const auto value_form = meaning.option<PadValueInput>({});
    run->drops_zero_sign = value_form == PadValueInput::scalar_with_unsigned_zero ||
                           value_form == PadValueInput::one_element_with_unsigned_zero;
    run->copy = layout_copy(assembler, dtype, dtype, call.context.situation);
    run->fill = run->value_input != 0 ? layout_copy(assembler, dtype, dtype, Situation::side_operand)
                                      : layout_copy(assembler, DType::float64, dtype, Situation::attribute);

    const bool fills = run->mode == PadMode::constant || element_count(call.input) == 0;
    const bool casts_out_of_range = fills && is_integer(dtype) && !fits(run->value, dtype);
    for (int axis = 0; axis < call.input.rank(); ++axis) {
      const AxisPads& pads = call.pads[axis];
      const std::int64_t kept = std::max<std::int64_t>(pads.kept_length(call.input[axis]), 0);
      const bool crops_first = crop != PadCrop::last;
      run->source_starts.push_back(crops_first ? pads.removed().begin : 0);
      run->source_lengths.push_back(crops_first ? kept : call.input[axis]);
      run->first_positions.push_back(crops_first ? -pads.added().begin : -pads.begin);

      const AxisPads stable = casts_out_of_range               ? AxisPads()
                              : element_count(call.input) == 0 ? pads.added()
                                                               : stable_pads(pads, kept, run->mode, crop);
      run->stable_starts.push_back(pads.added().begin - stable.begin);
      run->stable_lengths.push_back(std::min(stable.padded_length(kept), call.output[axis]));
    }
    return assembler.finish(run, call.context);
  }

 private:
  static constexpr std::size_t axes_input = 3;

  static double value_attribute(const Meaning& meaning) {
    const AttributeValue* value = meaning.attribute("value");
    return value != nullptr ? value->reals()[0] : 0;
  }

  /// 0 if there is none to read.
  static std::size_t value_input(const Meaning& meaning, Span<TensorType> inputs) {
    const std::size_t index = meaning.option<PadList>({}) == PadList::two_inputs ? 3 : 2;
    const bool is_read = meaning.option<PadValueInput>({}) != PadValueInput::unread;
    return is_read && index < inputs.size() && !inputs[index].omitted() ? index : 0;
  }

  static Status check_value(const Meaning& meaning, Span<TensorType> inputs) {
    const std::size_t index = value_input(meaning, inputs);
    if (index == 0) return {};
    const Shape& shape = inputs[index].shape;
    const bool is_scalar = meaning.option<PadValueInput>({}) < PadValueInput::one_element;
    const Status status = check_type(inputs[index].dtype, set_of(inputs[0].dtype), "the constant");
    if (is_scalar ? shape.rank() == 0 : has_list_shape(shape, ListShape::one_element)) return status;
    return status.and_also(
        refused(Refusal::shape, "the constant must be ", is_scalar ? "0-d" : "one element", ", not ", shape));
  }

  static Status read_pads(PadList form, PadCall& call) {
    const std::int64_t length = call.list.length;
    if (!call.input.has_rank() && form < PadList::pairs_from_last && length != unknown_dim)
      call.output = call.input = shape_of_length(length / 2);
    if (!call.input.has_rank() || call.input.too_deep()) return {};
    const auto axes = padded_axes(form, call.input.rank(), length);
    return call.list.blame(axes ? place_pads(form, *axes, call) : axes.status(), call.input);
  }

  static Status read_pads_of_axes(const TensorType& input, PadCall& call) {
    const auto given = list_in(input, dtypes::int32 | dtypes::int64, ListShape::vector, "the axes");
    if (!given) return given.status();
    const std::int64_t length = call.list.length;
    if (length != unknown_dim && given->length != unknown_dim &&
        (length % 2 != 0 || length / 2 != given->length))
      return refused(Refusal::shape, "there are ", length, " pads for ", given->length, " axes");
    if (!call.input.has_rank()) return {};
    call.output = unknown_dims(call.input.rank());
    if (!given->is_known()) return {};
    const auto axes = given_padded_axes(*given, call.input);
    if (!axes) return axes.status();
    return call.list.blame(place_pads(PadList::begins_then_ends, *axes, call), call.input);
  }

  static Result<PadCall> analyse(const Meaning& meaning, Span<TensorType> inputs) {
    const DType dtype = inputs[0].dtype;
    const auto list = pad_list(meaning, inputs);
    if (!list) return list.status();
    const bool has_axes = meaning.option<PadList>({}) == PadList::begins_then_ends &&
                          inputs.size() > axes_input && !inputs[axes_input].omitted();
    PadCall call = {{dtype, dtype, pad_list_facts(inputs[0].shape, list->length)}, *list, inputs[0].shape};
    Situation& facts = call.context.situation;
    facts.note(has_axes, LayoutFact::has_axes);
    const auto gates = [&] { return list->blame(meaning.check_gates(call.context), call.input); };

    Status status = check_layout_type(meaning, call.context).and_also(check_value(meaning, inputs));
    if (status) status = list->blame(check_layout_rank(meaning, call.context, call.input), call.input);
    if (status) status = gates();
    if (!status) return status;
    status = has_axes ? read_pads_of_axes(inputs[axes_input], call)
                      : read_pads(meaning.option<PadList>(call.context), call);
    if (!status) return status;
    facts |= pad_facts(call);
    for (const AxisPads& pads : call.pads) {
      facts.note(pads.larger() > 0 && pad_value_overflows(value_attribute(meaning), dtype),
                 LayoutFact::value_overflows);
    }
    return {PadCall(call), gates()};
  }
};

}  // namespace detail

namespace families {

/// Takes from `Fewest` to `Most` of the inputs data, pads, constant_value and axes.
template <std::size_t Fewest, std::size_t Most = Fewest>
struct Pad : detail::PadFamily {
  static constexpr auto signature = detail::structural_signature(detail::pad_inputs[Most - 1], Fewest);
};

struct PadByBeginsAndEnds : detail::PadFamily {
  static constexpr auto signature = detail::structural_signature("data|pads_begin|pads_end|pad_value", 3);
  static constexpr auto defaults = vocabulary::group(detail::PadFamily::defaults, PadList::two_inputs);
};

}  // namespace families
OPSEM_END_NAMESPACE

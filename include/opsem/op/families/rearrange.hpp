// Reshape, Transpose and Unsqueeze. A plan needs the shape, the order or the axes as a constant.
//
// A declaration gives `accepts`, a `list_attribute` or the `list_types` of its second input, and the options
// of layout/words.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#include "opsem/kernels/rearrange.hpp"
#include "opsem/op/buffers.hpp"
#include "opsem/op/families/layout/list.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct RearrangeCall {
  Context context;
  LayoutList list;
  Shape output = Shape::unranked();
  Vector<std::int64_t> order = {};  ///< empty unless axes move
};

inline Status refusal_of(RearrangeFault fault, Refusal kind) {
  if (fault == RearrangeFault::none) return {};
  return refused(fault == RearrangeFault::wrong_length && kind == Refusal::value ? Refusal::shape : kind,
                 name_of(fault));
}

inline Status plan_reshape(const Meaning& meaning, const Shape& input, RearrangeCall& call) {
  const auto zero = meaning.option<ReshapeZero>({});
  const bool may_miscount = meaning.option<ReshapeCount>({}) == ReshapeCount::unchecked_after_copy;
  const Vector<std::int64_t>& target = call.list.entries;
  if (!call.list.is_known()) {
    call.output = shape_of_length(call.list.length);
    if (call.list.length == 1 && !may_miscount) call.output = {element_count(input).value_or(unknown_dim)};
    return {};
  }
  const Rearranged result = reshaped(input, target, zero, meaning.option<ReshapeBesideZero>({}));
  call.output = result.shape;
  const bool goes_unchecked = may_miscount && result.fault == RearrangeFault::count_differs &&
                              std::count(target.begin(), target.end(), 0) > 0 &&
                              std::count(target.begin(), target.end(), -1) == 0;
  return goes_unchecked ? Status() : refusal_of(result.fault, Refusal::shape);
}

inline Status plan_unsqueeze(const Meaning& meaning, const Shape& input, RearrangeCall& call) {
  const auto counting = meaning.option<UnsqueezeAxes>({});
  const std::int64_t length = call.list.length;
  if (call.list.is_known()) {
    const Rearranged result = unsqueezed(input, call.list.entries, counting);
    call.output = result.shape;
    return refusal_of(result.fault, call.list.kind);
  }
  if (!input.has_rank() || length == unknown_dim) return {};
  if (counting == UnsqueezeAxes::in_output_merged && length > 1) return {};
  call.output = shape_of_length(input.rank() + std::min<std::int64_t>(length, max_rank + 1));
  for (int axis = 0; axis < call.output.rank() && element_count(input) == 1; ++axis) call.output[axis] = 1;
  return {};
}

/// Writes out the axes that the list leaves implied.
inline Status complete_order(TransposeOrder form, int rank, const LayoutList& list,
                             Vector<std::int64_t>& order) {
  const bool reverses = list.entries.empty() && form == TransposeOrder::reversed_if_empty;
  for (int axis = 0; axis < rank; ++axis) order.push_back(reverses ? rank - 1 - axis : axis);
  if (reverses) return {};
  if (form != TransposeOrder::dim0_and_dim1 &&
      (form != TransposeOrder::leading_axes || list.length >= rank)) {
    order = list.entries;
    return {};
  }
  Vector<std::size_t> axes;
  for (const std::int64_t entry : list.entries) {
    const int axis = axis_among(entry, std::max(rank, 1));  // a 0-d tensor can swap its axis 0 with itself
    if (axis < 0) return refusal_of(RearrangeFault::axis_out_of_range, list.kind);
    axes.push_back(static_cast<std::size_t>(axis));
  }
  if (form == TransposeOrder::dim0_and_dim1) {
    if (rank > 0) std::swap(order[axes[0]], order[axes[1]]);
    return {};
  }
  for (std::size_t place = 0; place < axes.size(); ++place) {
    if (axes[place] >= axes.size()) return unsupported("opsem takes a short order only of the leading axes");
    order[place] = static_cast<std::int64_t>(axes[place]);
  }
  return {};
}

inline void note_order_facts(const Shape& input, RearrangeCall& call) {
  Situation& facts = call.context.situation;
  const bool has_negative = includes(facts, LayoutFact::negative_entry);
  bool keeps_order = true;
  for (int axis = 0, previous = -1; axis < input.rank(); ++axis) {
    const int source = axis_among(call.order[static_cast<std::size_t>(axis)], input.rank());
    facts.note(has_negative && source != axis, LayoutFact::negative_axis_moves);
    if (input[source] == 1) continue;
    keeps_order = keeps_order && source > previous;
    previous = source;
  }
  facts.note(keeps_order && call.output != input, LayoutFact::only_unit_dims_move);
}

inline Status plan_transpose(const Meaning& meaning, const Shape& input, RearrangeCall& call) {
  auto form = meaning.option<TransposeOrder>({});
  LayoutList& list = call.list;
  if (list.kind == Refusal::attribute && !list.is_known()) {
    form = TransposeOrder::reversed_if_empty;
    list.length = 0;
  }
  const bool gives_rank =
      list.length != unknown_dim &&
      (form == TransposeOrder::every_axis || (form == TransposeOrder::reversed_if_empty && list.length > 0));
  const Shape shape = !input.has_rank() && gives_rank ? shape_of_length(list.length) : input;
  call.output = shape;
  if (!shape.has_rank() || shape.too_deep()) return {};
  if (!list.is_known()) {
    if (gives_rank && list.length != shape.rank()) return refusal_of(RearrangeFault::wrong_length, list.kind);
    if (std::count(shape.begin(), shape.end(), shape[0]) < shape.rank())
      call.output = unknown_dims(shape.rank());
    return {};
  }
  if (const Status status = complete_order(form, shape.rank(), list, call.order); !status) return status;
  const Rearranged result = transposed(shape, call.order);
  call.output = result.shape;
  if (result) note_order_facts(shape, call);
  return refusal_of(result.fault, list.kind);
}

struct RearrangeSteps {
  std::string_view role;
  Status (*plan)(const Meaning& meaning, const Shape& input, RearrangeCall& call);
};

inline Result<RearrangeCall> analyse_rearrangement(const RearrangeSteps& steps, const Meaning& meaning,
                                                   Span<TensorType> inputs) {
  const Shape& shape = inputs[0].shape;
  Context context = {inputs[0].dtype, inputs[0].dtype};
  if (const Status status = check_layout_type(meaning, context); !status) return status;
  const Result<LayoutList> list =
      meaning.option<TransposeOrder>({}) == TransposeOrder::dim0_and_dim1
          ? LayoutList{{meaning.integer("dim0", 0), meaning.integer("dim1", 0)}, 2}
          : layout_list(meaning, inputs, steps.role);
  if (!list) return list.status();
  context.situation = list->facts() | layout_input_facts(shape);
  context.situation.note(inputs.size() > 1 && size_of(inputs[1].dtype) < 4, LayoutFact::narrow_list);
  RearrangeCall call = {context, *list};
  Status status = check_layout_rank(meaning, context, shape);
  if (status) status = steps.plan(meaning, shape, call);
  if (status) status = meaning.check_gates(call.context);
  if (status) status = check_layout_rank(meaning, context, call.output);
  return {std::move(call), list->blame(status, shape)};
}

/// Copies the input, its axes in `order`, to the output in row-major order.
struct RearrangeRun : Executable {
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    View input = inputs[0];
    MutableView output = outputs[0];
    if (!order.empty()) {
      input.shape = output.shape;
      input.strides = transposed(input.strides, order).shape;
    }
    const std::int64_t count = element_count(output.shape).value_or(0);
    const std::int64_t given = element_count(input.shape).value_or(0);

    if (count == given && is_row_major(input)) input = {input.data, input.dtype, output.shape};
    if (count == given && is_row_major(output)) output = {output.data, output.dtype, input.shape};
    if (input.shape == output.shape) {
      copy_view(copy, input, output, options.parallel_for);
      return {};
    }

    if (count > given) walk(copy, {{View(&zero_of_any_type, output.dtype, {}), 0}}, output, {});
    share_out(options.parallel_for, std::min(count, given), 1,
              [&](std::int64_t begin, std::int64_t end) { copy_positions(copy, input, output, begin, end); });
    if (count <= given) return {};
    if (bool* mask = mask_of(options, 0); mask != nullptr)
      std::memset(mask + given, 1, static_cast<std::size_t>(count - given));
    return unspecified(count - given, "the framework reads ", count, " elements from an input of ", given);
  }

  Pipeline copy;
  Vector<std::int64_t> order;
};

inline Result<SharedExecutable> prepare_rearrangement(const RearrangeCall& call, const Meaning& meaning,
                                                      LoopSource loops) {
  if (!call.list.is_known()) return invalid("a plan needs the second input as a constant");
  Assembler assembler(meaning, loops);
  auto run = std::make_shared<RearrangeRun>();
  run->copy = layout_copy(assembler, call.context.input, call.context.output, call.context.situation);
  run->order = call.order;
  return assembler.finish(run, call.context);
}

template <const RearrangeSteps& Steps>
struct RearrangeFamily : LayoutFamily {
  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    const auto call = analyse_rearrangement(Steps, meaning, inputs);
    if (!call) return call.status();
    return Inference{{{inputs[0].dtype, call->output}}};
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_rearrangement(*analyse_rearrangement(Steps, meaning, inputs), meaning, loops);
  }
};

inline constexpr RearrangeSteps reshape_steps = {"the shape", &plan_reshape};
inline constexpr RearrangeSteps transpose_steps = {"the order", &plan_transpose};
inline constexpr RearrangeSteps unsqueeze_steps = {"the axes", &plan_unsqueeze};

}  // namespace detail

namespace families {

// Each takes from `Fewest` to `Most` inputs. Those differ where an attribute became an input at some opset.

template <std::size_t Fewest, std::size_t Most = Fewest>
struct Reshape : detail::RearrangeFamily<detail::reshape_steps> {
  static constexpr auto signature = detail::structural_signature(Most == 1 ? "data" : "data|shape", Fewest);
};

/// An optional attribute that is absent reverses the axes.
template <std::size_t Fewest, std::size_t Most = Fewest>
struct Transpose : detail::RearrangeFamily<detail::transpose_steps> {
  static constexpr auto signature = detail::structural_signature(Most == 1 ? "data" : "data|order", Fewest);
};

template <std::size_t Fewest, std::size_t Most = Fewest>
struct Unsqueeze : detail::RearrangeFamily<detail::unsqueeze_steps> {
  static constexpr auto signature = detail::structural_signature(Most == 1 ? "data" : "data|axes", Fewest);
};

}  // namespace families
OPSEM_END_NAMESPACE

// From a reduction's attributes and input types to its axes, types and facts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/reduction/options.hpp"

OPSEM_BEGIN_NAMESPACE

namespace vocabulary {

/// The types of an input that lists axes.
constexpr auto accepts_axes(DTypeSet types) { return detail::type_setting("axes types", types); }

/// The types that there is a kernel for, once an attribute has converted the input.
constexpr auto reduces(DTypeSet types) { return detail::type_setting("types after conversion", types); }

}  // namespace vocabulary

namespace detail {

struct ReductionCall {
  Context context;                  ///< from the input's type to the result's
  DType element = DType::none;      ///< that the input is converted to
  DType carried = DType::none;      ///< that the framework computes on; the element type unless `computes_in`
  std::optional<ReducedAxes> axes;  ///< if known
  std::int64_t terms = unknown_dim;
};

/// A declaration has at most one of these.
inline const AttributeValue* reduction_axes_attribute(const Meaning& meaning) {
  for (const char* name : {"axes", "axis", "dim"}) {
    if (const AttributeValue* value = meaning.attribute(name)) return value;
  }
  return nullptr;
}

/// The attribute `dtype` or `output_type` names the result's type. Unless that is an index, x converts to it.
inline ReductionCall start_reduction(const Meaning& meaning, const TensorType& x, bool gives_index) {
  ReductionCall call;
  Situation& facts = call.context.situation;
  facts.note(x.shape == Shape(), ReductionFact::input_is_0d);
  facts.note(x.shape.rank() > 1, ReductionFact::rank_above_1);
  facts.note(x.shape.rank() > 5, ReductionFact::rank_above_5);
  facts.note(x.shape.rank() > 6, ReductionFact::rank_above_6);
  facts.note(x.shape.rank() > 7, ReductionFact::rank_above_7);
  facts.note(x.shape.rank() > 9, ReductionFact::rank_above_9);
  facts.note(element_count(x.shape) == 0, ReductionFact::empty_input);

  call.context.input = x.dtype;
  const bool widens = gives_index || meaning.option<ReducedType>(call.context) == ReducedType::int64;
  call.context.output =
      meaning.dtype("dtype").value_or(meaning.dtype("output_type").value_or(widens ? DType::int64 : x.dtype));
  call.element = gives_index ? x.dtype : call.context.output;
  call.carried = meaning.type(working_type_setting, call.context).value_or(call.element);
  return call;
}

/// Of a shape that has a rank. An axis out of range is refused as `refusal`.
inline Result<ReducedAxes> read_reduced_axes(const Meaning& meaning, Span<std::int64_t> list,
                                             const Shape& shape, Refusal refusal, Context& context) {
  using Range = ReductionAxisRange;
  const auto range = meaning.option<Range>(context);
  const int rank = range == Range::scalar_has_one && shape.rank() == 0 ? 1 : shape.rank();
  const ListedAxes listed = reduced_axes(list, rank, meaning.option<NoAxes>(context));
  if (listed.out_of_range && range != Range::unchecked)
    return refused(refusal, resolve_axis(*listed.out_of_range, shape).status().message());
  context.situation.note(listed.has_repeats, Situation::repeated_axes);
  for (std::size_t place = 1; place < list.size() && !listed.out_of_range; ++place) {
    const bool follows = (list[place] + rank) % rank == (list[place - 1] + rank) % rank + 1;
    context.situation.note(!follows, ReductionFact::axes_out_of_sequence);
  }
  if (list.empty() || range == Range::from_either_end || range == Range::scalar_has_one)
    return ReducedAxes(listed.axes);

  Vector<std::int64_t> heeded;
  for (const std::int64_t axis : list) {
    if (axis >= 0) heeded.push_back(axis);
  }
  return reduced_axes(heeded, rank, NoAxes::reduce_none).axes;
}

inline void set_reduced_axes(ReductionCall& call, const Shape& shape, ReducedAxes axes) {
  call.axes = axes;
  call.terms = reduced_count(shape, axes);
  const Shape kept = reduced_shape(shape, axes, false);
  const auto results = element_count(kept);
  Situation& facts = call.context.situation;
  facts.note(results == 0, ReductionFact::empty_output);
  facts.note(call.terms == 0, ReductionFact::empty_sets);
  facts.note(call.terms == 0 && results > 0, ReductionFact::empty_sets_have_results);
  facts.note(call.terms == 1, ReductionFact::one_term);
  facts.note(kept.rank() == 0, ReductionFact::all_axes);
  facts.note(kept.rank() == 0 || axes == ReducedAxes::between(kept.rank(), shape.rank()),
             ReductionFact::last_axes);
  if (call.terms >= 8 && element_count(shape) > 0) {
    const MergedAxes runs = merged_axes(shape, axes, true);
    facts.note(runs.shape.rank() <= 2 && runs.axes.has(runs.shape.rank() - 1), ReductionFact::long_rows);
  }
}

inline Status check_reduction_types(const Meaning& meaning, const ReductionCall& call) {
  const Context& context = call.context;
  Status status = check_type(context.input, meaning.types(vocabulary::accepts, context), "x");
  if (const DTypeSet kernels = meaning.types(vocabulary::reduces, context); kernels != DTypeSet{})
    status = status.and_also(check_type(context.output, kernels, "the result"));
  return status;
}

/// The narrowest type that the framework holds a partial sum in.
inline DType sum_precision(const Meaning& meaning, const ReductionCall& call) {
  if (meaning.option<PartialSums>(call.context) == PartialSums::in_element_type) return call.carried;
  if (is_float(call.carried)) return call.carried == DType::float64 ? DType::float64 : DType::float32;
  return contains(dtypes::unsigned_integers, call.carried) ? DType::uint64 : DType::int64;
}

}  // namespace detail
OPSEM_END_NAMESPACE

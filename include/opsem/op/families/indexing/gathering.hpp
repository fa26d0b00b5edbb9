// What the families of gathers share. Each lines the output's axes up with those of the data and the indices.
// The indices are read when a plan runs, and never before.
//
// A declaration gives `accepts`, `index_types`, a NegativeIndex, an IndexOutOfRange, and gates by GatherFact.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "opsem/kernels/gather.hpp"
#include "opsem/op/families/indexing/common.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

constexpr Setting setting_of(NegativeIndex negative) {
  return option("negative index", negative,
                negative == NegativeIndex::from_the_end ? "counts from the end" : "is out of range");
}

enum class IndexOutOfRange : std::uint8_t { refused, refused_if_read, gives_zero, spoils_all };

constexpr Setting setting_of(IndexOutOfRange response) {
  return listed_option(
      "index out of range", response,
      {"refused", "refused, unless the output is empty", "gives zero", "leaves every element unspecified"});
}

enum class IndexWidth : std::uint8_t { full, int32 };

constexpr Setting setting_of(IndexWidth width) {
  return option("index width", width, width == IndexWidth::int32 ? "wraps to int32" : "all of its bits");
}

enum class GatherFact : std::uint8_t {
  zero_dim_data,
  data_below_rank_two,
  data_above_rank_eight,
  empty_data,
  empty_indices,
  reads_empty_data,
  unusual_index_type,
  axis_is_a_list,
  axis_below_range,
  batch_dims_below_range,
};

constexpr std::string_view text_of(GatherFact fact) {
  constexpr std::string_view texts[] = {"the data is 0-d",
                                        "the data is 0-d or 1-d",
                                        "the data's rank is above 8",
                                        "the data is empty",
                                        "the indices are empty",
                                        "the data is empty, and the output is not",
                                        "the indices are neither int32 nor int64",
                                        "the axis is not 0-d",
                                        "the axis is below minus the data's rank",
                                        "batch_dims is below minus the indices' rank"};
  return texts[static_cast<std::size_t>(fact)];
}

}  // namespace detail::choices

namespace detail {

/// Collects a call's facts, its output's shape, and where each axis of that comes from.
struct GatherCall {
  GatherCall(const Meaning& of, Span<TensorType> all)
      : meaning(of),
        inputs(all),
        data(all[0].shape),
        indices(all[1].shape),
        context{all[0].dtype, all[0].dtype} {
    note(data == Shape(), GatherFact::zero_dim_data);
    note(data.has_rank() && data.rank() < 2, GatherFact::data_below_rank_two);
    note(data.rank() > 8, GatherFact::data_above_rank_eight);
    note(element_count(data) == 0, GatherFact::empty_data);
    note(element_count(indices) == 0, GatherFact::empty_indices);
    note(!contains(dtypes::int32 | dtypes::int64, all[1].dtype), GatherFact::unusual_index_type);
  }

  void note(bool holds, GatherFact fact) { context.situation.note(holds, fact); }

  /// The data has a rank. A 0-d tensor counts as one element on one axis, for the frameworks that take it.
  Status select_along(std::int64_t axis) {
    const bool is_scalar = data.rank() == 0;
    note(!is_scalar && axis < -data.rank(), GatherFact::axis_below_range);
    const auto resolved = is_scalar && (axis == 0 || axis == -1) ? 0 : resolve_axis(axis, data);
    if (!resolved) return resolved.status();
    layout.axis = *resolved;
    layout.reading.length = is_scalar ? 1 : data[*resolved];
    return {};
  }

  /// The attribute is called `axis` or `dim`.
  Status select_along_attribute() { return select_along(meaning.integer("axis", meaning.integer("dim", 0))); }

  void add_axis(std::int64_t length, int data_axis, int index_axis) {
    output.push_back(length);
    layout.add(data_axis, index_axis);
  }

  const Meaning& meaning;
  Span<TensorType> inputs;
  Shape data;
  Shape indices;
  Context context;
  Shape output;
  GatherLayout layout;
  bool is_known = true;
};

class GatherRun : public Executable {
 public:
  GatherRun(const GatherCall& call, const Pipeline& copy)
      : layout_(call.layout), response_(call.meaning.option<IndexOutOfRange>(call.context)), copy_(copy) {
    layout_.reading.negative = call.meaning.option<NegativeIndex>(call.context);
    layout_.reading.wraps_to_int32 = call.meaning.option<IndexWidth>(call.context) == IndexWidth::int32;
  }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    const MutableView& output = outputs[0];
    if (element_count(output.shape) == 0)
      return response_ == IndexOutOfRange::refused ? check_indices(inputs) : Status();
    const bool in_range = Gatherer(layout_, inputs[0], inputs[1], output).run(options.parallel_for);
    if (copy_.inputs[0].count > 0)
      walk(copy_, {{View(output), 0}}, output, {nullptr, nullptr, options.parallel_for});
    if (in_range || response_ == IndexOutOfRange::gives_zero) return {};
    if (response_ != IndexOutOfRange::spoils_all) return check_indices(inputs);
    return report_all_unspecified(outputs, options, std::string_view("an index is out of range"));
  }

 private:
  Status check_indices(Span<View> inputs) const {
    const View& indices = inputs[1];
    const std::int64_t count = element_count(indices.shape).value_or(0);
    for (std::int64_t position = 0; position < count; ++position) {
      const auto index = cyclic_element<std::int64_t>(indices, position);
      if (layout_.reading.resolve(index)) continue;
      const bool for_its_sign = index < 0 && layout_.reading.negative == NegativeIndex::out_of_range;
      return refused(Refusal::value, "index ", index, " at ", coordinates_of(position, indices.shape),
                     " is out of range for axis ", layout_.axis, " of ", inputs[0].shape,
                     std::string_view(for_its_sign ? "; a negative index is not taken" : ""));
    }
    return {};
  }

  GatherLayout layout_;
  IndexOutOfRange response_;
  Pipeline copy_;
};

class GatherFamily : public IndexingFamily {
 public:
  static constexpr auto defaults = vocabulary::group(rules::Cast{});

 protected:
  using LayOut = Status (*)(GatherCall&);

  static Result<Inference> infer_with(LayOut lay_out, const Meaning& meaning, Span<TensorType> inputs) {
    GatherCall call(meaning, inputs);
    const Status status = analyse(lay_out, call);
    return {Inference{{{inputs[0].dtype, call.output}}}, status};
  }

  static Result<SharedExecutable> prepare_with(LayOut lay_out, const Meaning& meaning,
                                               Span<TensorType> inputs, LoopSource loops) {
    GatherCall call(meaning, inputs);
    if (const Status status = analyse(lay_out, call); !status) return status;
    if (!call.is_known) return invalid("a plan needs the axis as a constant");
    Assembler assembler(meaning, loops);
    return assembler.finish(std::make_shared<GatherRun>(call, copy_of(assembler, inputs[0].dtype)),
                            call.context);
  }

 private:
  static Status analyse(LayOut lay_out, GatherCall& call) {
    const Meaning& meaning = call.meaning;
    const Status shapes = lay_out(call);
    call.note(element_count(call.data) == 0 && element_count(call.output) > 0, GatherFact::reads_empty_data);
    return meaning.check_gates(call.context)
        .and_also(
            check_type(call.context.input, meaning.types(vocabulary::accepts, call.context), "the data"))
        .and_also(check_index_type(call.inputs[1], meaning.types(vocabulary::index_types, call.context),
                                   "the indices"))
        .and_also(shapes);
  }
};

/// `Form` has `lay_out`.
template <class Form>
struct GatherFamilyOf : GatherFamily {
  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    return infer_with(&Form::lay_out, meaning, inputs);
  }
  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    return prepare_with(&Form::lay_out, meaning, inputs, loops);
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

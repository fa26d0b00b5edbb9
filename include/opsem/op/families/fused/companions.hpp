// What the lowering of a fused operator can bring along: a slice and a concatenation for the bands of a pool,
// and a requantization by channel for a convolution that leaves int32.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "opsem/op/families/fused/finish.hpp"
#include "opsem/op/families/row_major_run.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Copies a box of each input to a box of the output.
struct BoxCopies final : Executable {
  struct Copy {
    Box from;
    Box to;
  };

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    for (std::size_t index = 0; index < copies.size(); ++index) {
      stager.copy(cropped(inputs[index], copies[index].from), cropped(outputs[0], copies[index].to),
                  {nullptr, nullptr, options.parallel_for});
    }
    return {};
  }

  Vector<Copy> copies;
  TensorType output;
  Stager stager;
};

using SharedBoxCopies = std::shared_ptr<BoxCopies>;

inline Result<SharedBoxCopies> start_box_copies(const Meaning& meaning, Span<TensorType> inputs) {
  const auto output = fused_output(meaning, inputs);
  if (!output) return output.status();
  for (const TensorType& input : inputs) {
    if (!input.shape.is_static())
      return unsupported("opsem knows it only on static shapes, not ", input.shape);
  }
  auto run = std::make_shared<BoxCopies>();
  run->output = *output;
  return run;
}

inline Result<SharedBoxCopies> read_box_slice(const Meaning& meaning, Span<TensorType> inputs) {
  auto run = start_box_copies(meaning, inputs);
  if (!run) return run;
  const Shape& x = inputs[0].shape;
  const Integers firsts = integers_in(meaning, "offset");
  const Integers ends = integers_in(meaning, "ends");
  const auto rank = static_cast<std::size_t>(x.rank());
  if (firsts.size() != rank || ends.size() != rank) return misfit("offset and ends need ", rank, " entries");
  if (integers_in(meaning, "steps") != Integers(rank, 1)) return unsupported("opsem knows only steps of 1");
  Box box = whole_box(x);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    box[axis] = {firsts[axis], std::min(ends[axis], box[axis].end)};
    if (firsts[axis] < 0 || box[axis].end <= firsts[axis])
      return unsupported("opsem knows only offsets from 0 to below the end");
  }
  (*run)->output.shape = shape_of(box);
  (*run)->copies.push_back({box, whole_box(shape_of(box))});
  return run;
}

inline Result<SharedBoxCopies> read_box_concat(const Meaning& meaning, Span<TensorType> inputs) {
  auto run = start_box_copies(meaning, inputs);
  if (!run) return run;
  const auto axis = resolve_axis(meaning.integer("axis", 0), inputs[0].shape);
  if (!axis) return axis.status();
  Shape& joined = (*run)->output.shape = inputs[0].shape;
  joined[*axis] = 0;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const TensorType& input = inputs[index];
    if (input.omitted()) continue;
    if (index != (*run)->copies.size()) return invalid("input ", index, " follows one that is omitted");
    if (input.dtype != inputs[0].dtype) return refused(Refusal::dtype, "the inputs must have one type");
    const std::int64_t first = joined[*axis];
    if (input.shape.rank() == joined.rank()) joined[*axis] = input.shape[*axis];
    if (input.shape != joined)
      return refused(Refusal::shape, input.shape, " does not go with ", inputs[0].shape);
    if (const Status status = check_window_limit(joined[*axis]); !status) return status;
    Box to = whole_box(joined);
    to[static_cast<std::size_t>(*axis)] = {first, joined[*axis] += first};
    (*run)->copies.push_back({whole_box(input.shape), to});
  }
  return run;
}

template <Result<SharedBoxCopies> (*Read)(const Meaning&, Span<TensorType>)>
struct BoxFamily {
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return {}; }

  static Result<Inference> infer(const Meaning& meaning, Span<TensorType> inputs) {
    const auto run = Read(meaning, inputs);
    if (!run) return run.status();
    return Inference{{(*run)->output}};
  }

  static Result<SharedExecutable> prepare(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops) {
    const SharedBoxCopies run = *Read(meaning, inputs);
    Assembler assembler(meaning, loops);
    run->stager = {assembler, inputs[0].dtype, inputs[0].dtype};
    return assembler.finish(run);
  }
};

/// It reads both inputs as float32.
struct ChannelRequantRun final : RowMajorRun {
  Status compute(const Operands& operands, const RunOptions& /*options*/) const override {
    const auto* x = static_cast<const float*>(operands.inputs[0]);
    auto* y = static_cast<std::int32_t*>(operands.outputs[0]);
    const std::int64_t length = element_count(part_of(shape, 2, shape.rank() - 2)).value_or(0);
    for (std::int64_t row = 0; row < shape[0] * shape[1]; ++row) {
      const float* const entry = static_cast<const float*>(operands.inputs[1]) + 3 * (row % shape[1]);
      const auto multiplier = static_cast<std::int64_t>(entry[0]);
      const int shift = static_cast<int>(clamp(-static_cast<std::int64_t>(entry[1]), -64, 64));
      for (std::int64_t at = 0; at < length; ++at) {
        const std::int64_t scaled =
            shift_right(wrapping_product(static_cast<std::int64_t>(*x++), multiplier), shift, rounding);
        const auto wrapped = static_cast<std::uint64_t>(scaled) +
                             static_cast<std::uint64_t>(static_cast<std::int64_t>(entry[2]));
        *y++ = clamp_to(range, static_cast<std::int32_t>(wrapped));
      }
    }
    return {};
  }

  Shape shape;
  RoundMode rounding = {};
  OutputRange range = {};
};

}  // namespace detail

namespace families {

/// By the attributes `offset`, `ends` and `steps`.
struct BoxSlice : detail::BoxFamily<&detail::read_box_slice> {
  static constexpr detail::Signature signature = detail::fused_signature("x", 1);
};

/// Along the attribute `axis`. Integers are copied, whatever their scales.
struct BoxConcat : detail::BoxFamily<&detail::read_box_concat> {
  static constexpr detail::Signature signature = detail::fused_signature("x0|x1|x2|x3|x4|x5|x6|x7", 1);
};

/// The second input is [1,C,...,3]: a multiplier, a left shift and a zero point for each channel.
struct RequantByChannel {
  static constexpr detail::Signature signature = detail::fused_signature("x|quant", 2);
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) { return dtypes::float32; }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    auto output = detail::fused_output(meaning, inputs);
    if (!output) return output.status();
    if (const Status status = detail::check_type(inputs[1].dtype, dtypes::int32, "quant"); !status)
      return status;
    if (detail::has_nonzero_zero_point(inputs[0])) return unsupported("opsem knows it only on raw sums");
    const Shape& x = output->shape = inputs[0].shape;
    const Shape& table = inputs[1].shape;
    const bool is_known = x.is_static() && table.is_static();
    if (is_known && (x.rank() < 2 || table.rank() < 3 || table[1] != x[1] || table[table.rank() - 1] != 3 ||
                     element_count(table) != 3 * x[1])) {
      return refused(Refusal::shape, "quant ", table, " needs three entries for each channel of ", x);
    }
    return detail::Inference{{*output}, 2};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const TensorType output = infer(meaning, inputs)->outputs[0];
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<detail::ChannelRequantRun>();
    run->shape = output.shape;
    run->rounding = meaning.option<RoundMode>({});
    run->range = full_range(output.dtype);
    for (const std::size_t input : {0U, 1U}) run->add_input(assembler, inputs, input, DType::float32);
    run->add_output(assembler, output, DType::int32);
    return run->regions.status() ? assembler.finish(run) : run->regions.status();
  }

  static LocalForm local_form(const detail::Meaning& /*meaning*/, Span<TensorType> inputs,
                              const Shape& output) {
    LocalForm form = LocalForm::elementwise({inputs.data(), 1}, output);
    form.follow(1, 1, 1);
    return form;
  }
};

}  // namespace families
OPSEM_END_NAMESPACE

// Elementwise operators of two operands: broadcast, promote, apply a rule.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "opsem/kernels/binary.hpp"
#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/broadcasting.hpp"
#include "opsem/op/families/promotion.hpp"

OPSEM_BEGIN_NAMESPACE

namespace families {

/// A declaration gives `accepts` and a binary rule. By default nothing broadcasts and nothing is promoted.
/// Conditions on a type refer to the promoted one; for a conversion, to its own source and target.
class Binary {
 public:
  static constexpr detail::Signature signature = {"x|y", 2, /*takes_python_scalars=*/true};
  static constexpr auto defaults = vocabulary::group(BroadcastRule::none, Promotion::none, rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet operands) { return detail::types_on_the_way(operands); }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const detail::Broadcasting shapes(meaning, inputs[0].shape, inputs[1].shape);
    const auto dtype = detail::promote(meaning, inputs[0], inputs[1]);
    const Situation situation =
        shapes.situation | detail::situation_if(inputs[0].dtype != inputs[1].dtype, Situation::types_differ);
    Status status;
    for (const TensorType& input : inputs)
      status = status.and_also(meaning.check_gates({input.dtype, DType::none, situation}));
    if (status.answer() == Answer::unsupported) return status;
    // Frameworks choose a kernel before they look at the shapes.
    if (status = dtype.status().and_also(shapes.status).and_also(status); !status) return status;
    return detail::Inference{{TensorType(*dtype, shapes.result.shape)}, 1};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const detail::Broadcasting shapes(meaning, inputs[0].shape, inputs[1].shape);
    const DType dtype = *detail::promote(meaning, inputs[0], inputs[1]);
    const detail::Context context = {dtype, dtype, shapes.situation};
    const DType working = meaning.type(vocabulary::computes_in, context).value_or(dtype);
    const auto operands = meaning.option<Operands>(context);

    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    for (std::size_t slot = 0; slot < 2; ++slot) {
      const std::size_t index = operands == Operands::swapped ? 1 - slot : slot;
      const TensorType& input = inputs[index];
      run->sources[slot] = {index, index == 0 ? shapes.result.x_axis : shapes.result.y_axis, input.weak};
      const DType first = index == 1 && operands == Operands::y_unrounded ? working : dtype;
      assembler.convert(run->pipeline.inputs[slot], input.dtype, first,
                        detail::situation_if(input.weak, Situation::python_scalar));
      assembler.convert(run->pipeline.inputs[slot], first, working);
    }
    run->pipeline.loop = assembler.loop(rules::Rule::aspect, context, working, working);
    assembler.convert(run->pipeline.output, working, dtype);
    assembler.watch_hazards(run->pipeline, context);
    run->overhangs = shapes.result.overhangs;
    return assembler.finish(run);
  }

 private:
  struct Source {
    std::size_t input;
    int axis;
    bool python_scalar;
  };

  /// Whether a Python scalar survives the conversion to `dtype`.
  static Hazard scalar_hazards(const View& scalar, DType dtype) {
    if (!is_integer(dtype)) return Hazard::none;
    bool fits = true;
    detail::visit_dtype<dtypes::numbers>(scalar.dtype, [&](auto tag) {
      fits = detail::fits(widen(detail::load_element<typename decltype(tag)::type>(scalar.data)), dtype);
    });
    return detail::hazard_if(!fits, is_float(scalar.dtype) ? Hazard::beyond_target : Hazard::wide_scalar);
  }

  struct Run : detail::Executable {
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const MutableView& output = outputs[0];
      Hazard of_scalars = Hazard::none;
      for (const Source& source : sources) {
        if (source.python_scalar)
          of_scalars = of_scalars | scalar_hazards(inputs[source.input], output.dtype);
      }
      if (any(of_scalars & pipeline.refused))
        return refused(Refusal::value, name_of(of_scalars), ", ", output.dtype);

      const bool all_unspecified = overhangs || any(of_scalars & pipeline.unspecified);
      detail::Pipeline lenient;
      if (all_unspecified) (lenient = pipeline).refused = Hazard::none;
      const auto placed = [&](const Source& source) {
        return detail::Placed{inputs[source.input], source.axis};
      };
      const auto findings =
          walk(all_unspecified ? lenient : pipeline, {placed(sources[0]), placed(sources[1])}, output,
               detail::walk_options(options));
      if (!all_unspecified) return report(findings, output.shape);
      if (!overhangs) return detail::report_all_unspecified(outputs, options, name_of(of_scalars));
      return detail::report_all_unspecified(
          outputs, options, "with ", inputs[0].shape, " and ", inputs[1].shape,
          ", trailing 1s stick out past the last dim, and the framework writes out of bounds");
    }

    Source sources[2] = {};
    detail::Pipeline pipeline;
    bool overhangs = false;
  };
};

}  // namespace families

OPSEM_END_NAMESPACE

// Operators that convert a tensor to the type that their attribute `to` names.
#pragma once

#include <memory>

#include "opsem/op/families/assembly.hpp"

OPSEM_BEGIN_NAMESPACE
namespace families {

/// A declaration gives `accepts` and `produces`, and may give conversion rules, a Route and hazards.
class Convert {
 public:
  static constexpr detail::Signature signature = {"input", 1};
  static constexpr auto defaults =
      vocabulary::group(vocabulary::required_attribute("to", AttributeType::dtype), rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet operands) { return detail::types_on_the_way(operands); }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const detail::Context context = context_of(meaning, inputs[0]);
    Status status = detail::check_type(context.input, meaning.types(vocabulary::accepts), "the input");
    if (status)
      status = detail::check_type(context.output, meaning.types(vocabulary::produces), "the output");
    status = status.and_also(meaning.check_gates(context));
    return {detail::Inference{{TensorType(context.output, inputs[0].shape)}, 0}, status};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    const detail::Context context = context_of(meaning, inputs[0]);
    detail::Assembler assembler(meaning, loops);
    auto run = std::make_shared<Run>();
    // The last cast of the route is the pipeline's own loop, as only that one's hazards are watched.
    detail::Conversion& route = run->pipeline.inputs[0];
    assembler.convert(route, context.input, context.output);
    run->pipeline.loop =
        route.count > 0 ? route.steps[--route.count] : assembler.loop(rules::Cast::aspect, context);
    assembler.watch_hazards(run->pipeline, context);
    return assembler.finish(run);
  }

 private:
  static detail::Context context_of(const detail::Meaning& meaning, const TensorType& input) {
    const DType to = meaning.dtype("to").value_or(input.dtype);
    return {input.dtype, to, detail::situation_if(to != input.dtype, Situation::types_differ)};
  }

  struct Run : detail::Executable {
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      return report(walk(pipeline, {{inputs[0], 0}}, outputs[0], detail::walk_options(options)),
                    outputs[0].shape);
    }

    detail::Pipeline pipeline;
  };
};

}  // namespace families
OPSEM_END_NAMESPACE

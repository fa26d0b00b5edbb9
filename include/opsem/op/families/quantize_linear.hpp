// Operators in the manner of ONNX's QuantizeLinear: x, a scale and an optional zero point, which apply to the
// whole tensor, along the attribute `axis`, or to blocks of `block_size` along it.
#pragma once

#include <cstdint>
#include <memory>

#include "opsem/kernels/divide.hpp"
#include "opsem/kernels/quantize.hpp"
#include "opsem/op/families/assembly.hpp"
#include "opsem/rules/broadcast.hpp"

OPSEM_BEGIN_NAMESPACE

namespace vocabulary {

constexpr detail::Setting accepts_scale(DTypeSet types) { return detail::type_setting("scale types", types); }

}  // namespace vocabulary

namespace families {

/// A declaration gives `accepts`, `accepts_scale`, `produces` and a rule. For a float8 output the rule stays
/// in floats, and the conversion rule follows it. The division is in the type of `computes_in`, else that of
/// the attribute `precision`, else the scale's.
class QuantizeLinear {
 public:
  static constexpr detail::Signature signature = {"x|y_scale|y_zero_point", 2};
  static constexpr auto defaults = vocabulary::group(rules::Cast{});
  static constexpr DTypeSet extra_types(DTypeSet /*operands*/) {
    return dtypes::floats | dtypes::uint8 | dtypes::int32;
  }

  static Result<detail::Inference> infer(const detail::Meaning& meaning, Span<TensorType> inputs) {
    const auto layout = analyse(meaning, inputs);
    if (!layout) return layout.status();
    return detail::Inference{{TensorType(layout->context.output, inputs[0].shape)}, 2};
  }

  static Result<detail::SharedExecutable> prepare(const detail::Meaning& meaning, Span<TensorType> inputs,
                                                  LoopSource loops) {
    auto run = std::make_shared<Run>();
    const Layout& layout = run->layout = *analyse(meaning, inputs);
    const DType output = layout.context.output;
    const DType rounded = is_float(output) ? layout.precision : output;
    run->zero_point_type = is_float(output) ? layout.precision : DType::int32;

    detail::Assembler assembler(meaning, loops);
    detail::Pipeline& pipeline = run->pipeline;
    assembler.convert(pipeline.inputs[0], inputs[0].dtype, layout.precision);
    assembler.convert(pipeline.inputs[1], inputs[1].dtype, layout.precision);
    if (!inputs[2].omitted()) assembler.convert(pipeline.inputs[2], inputs[2].dtype, run->zero_point_type);
    pipeline.loop = assembler.loop(rules::Rule::aspect, layout.context, layout.precision, rounded);
    assembler.convert(pipeline.output, rounded, output);
    assembler.watch_hazards(pipeline, layout.context);
    return assembler.finish(run);
  }

 private:
  struct Layout {
    detail::Context context;
    DType precision = DType::none;
    int axis = 0;
    std::int64_t block_size = 0;  ///< 0 unless there are several scales, one a block
  };

  static bool may_equal(const Shape& a, const Shape& b) { return static_cast<bool>(broadcast_none(a, b)); }
  static bool may_be_single(const Shape& shape) { return may_equal(shape, {}) || may_equal(shape, {1}); }

  static Status check_types(const detail::Meaning& meaning, Span<TensorType> inputs, Layout& layout) {
    const auto named = meaning.dtype("output_dtype");
    const DType output = inputs[2].omitted() ? named.value_or(DType::uint8) : inputs[2].dtype;
    layout.context = {inputs[0].dtype, output,
                      detail::situation_if(inputs[0].dtype != inputs[1].dtype, Situation::types_differ)};
    layout.precision = meaning.type(vocabulary::computes_in, layout.context)
                           .value_or(meaning.dtype("precision").value_or(inputs[1].dtype));
    if (named && *named != output)
      return refused(Refusal::dtype, "output_dtype is ", *named, " but the zero point is ", output);
    Status status = detail::check_type(inputs[0].dtype, meaning.types(vocabulary::accepts), "x");
    if (status)
      status = detail::check_type(inputs[1].dtype, meaning.types(vocabulary::accepts_scale), "the scale");
    if (status) status = detail::check_type(output, meaning.types(vocabulary::produces), "the output");
    return status;
  }

  /// Several scales: one an index along the axis, or one a block.
  static Status check_scale_shape(const detail::Meaning& meaning, const Shape& x, const Shape& scale,
                                  Layout& layout) {
    if (!x.has_rank()) return {};
    const auto axis = detail::resolve_axis(meaning.integer("axis", 1), x);
    if (!axis) return axis.status();
    layout.axis = *axis;
    const std::int64_t length = x[*axis];
    Shape wanted = {length};
    if (layout.block_size > 0) {
      wanted = x;
      wanted[*axis] = length <= 0 ? length : (length - 1) / layout.block_size + 1;
      bool across_rows = false;
      for (int inner = *axis + 1; inner < x.rank(); ++inner) across_rows = across_rows || x[inner] != 1;
      layout.context.situation =
          layout.context.situation | detail::situation_if(across_rows, Situation::blocked_across_rows);
    }
    if (may_equal(scale, wanted)) return {};
    return refused(Refusal::shape, "for x of shape ", x, " at axis ", *axis, " and block_size ",
                   layout.block_size, ", the scale's shape must be ", wanted, ", not ", scale);
  }

  static Status check_shapes(const detail::Meaning& meaning, Span<TensorType> inputs, Layout& layout) {
    const Shape& scale = inputs[1].shape;
    const Shape& zero_point = inputs[2].omitted() ? scale : inputs[2].shape;
    if (!may_equal(scale, zero_point) && !(may_be_single(scale) && may_be_single(zero_point))) {
      return refused(Refusal::shape, "the scale's shape ", scale, " and the zero point's ", zero_point,
                     " must be equal");
    }
    const std::int64_t block_size = meaning.integer("block_size", 0);
    if (block_size < 0) return refused(Refusal::attribute, "block_size is negative: ", block_size);
    const bool several = !may_be_single(scale);
    layout.context.situation = layout.context.situation |
                               detail::situation_if(block_size > 0, Situation::blocked) |
                               detail::situation_if(several, Situation::several_scales) |
                               detail::situation_if(!several && scale.is_static(), Situation::one_scale);
    if (const Status status = meaning.check_gates(layout.context); !status || !several) return status;
    layout.block_size = block_size;
    return check_scale_shape(meaning, inputs[0].shape, scale, layout);
  }

  static Result<Layout> analyse(const detail::Meaning& meaning, Span<TensorType> inputs) {
    Layout layout;
    const Status types = check_types(meaning, inputs, layout);
    if (const Status status = types.and_also(check_shapes(meaning, inputs, layout)); !status) return status;
    if (contains(dtypes::floats, layout.precision)) return layout;
    return unsupported("the standard does not say how to divide in ", layout.precision);
  }

  struct Run : detail::Executable {
    Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
      const std::int64_t zero = 0;  // in every type
      const bool has_zero_point = inputs.size() > 2 && inputs[2].dtype != DType::none;
      const View zero_point = has_zero_point ? inputs[2] : View(&zero, zero_point_type, {});
      detail::WalkOptions walk_options = detail::walk_options(options);
      const MutableView& y = outputs[0];
      if (layout.block_size == 0) {
        return report(walk(pipeline, {{inputs[0], 0}, {inputs[1], layout.axis}, {zero_point, layout.axis}}, y,
                           walk_options),
                      y.shape);
      }
      detail::Findings findings;
      const std::int64_t blocks = element_count(y.shape) == 0 ? 0 : inputs[1].shape[layout.axis];
      for (std::int64_t block = 0; block < blocks; ++block) {
        const std::int64_t begin = block * layout.block_size;
        const std::int64_t rest = y.shape[layout.axis] - begin;
        walk_options.slab = {layout.axis, begin, rest < layout.block_size ? rest : layout.block_size};
        findings.merge(walk(
            pipeline, {{inputs[0], 0}, {of_block(inputs[1], block), 0}, {of_block(zero_point, block), 0}}, y,
            walk_options));
      }
      return report(findings, y.shape);
    }

    View of_block(View parameters, std::int64_t block) const {
      parameters.data =
          static_cast<const char*>(parameters.data) + block * detail::stride_along(parameters, layout.axis);
      if (parameters.shape.rank() > 0) parameters.shape[layout.axis] = 1;
      return parameters;
    }

    Layout layout;
    DType zero_point_type = DType::none;
    detail::Pipeline pipeline;
  };
};

}  // namespace families

OPSEM_END_NAMESPACE

// Scales in the manner of ONNX: an input beside x, with an optional zero point, that applies to the whole
// tensor, along the attribute `axis`, or to blocks of `block_size` along it.
#pragma once

#include <cstdint>

#include "opsem/op/families/assembly.hpp"
#include "opsem/op/families/scaling.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class ScaleLayout {
 public:
  /// Adds what it finds to the context, and checks the gates.
  Status read(const Meaning& meaning, Span<TensorType> inputs, Context& context) {
    const Shape& scale = inputs[1].shape;
    const Shape& zero_point = inputs[2].omitted() ? scale : inputs[2].shape;
    if (!may_equal(scale, zero_point) && !(may_be_single(scale) && may_be_single(zero_point))) {
      return refused(Refusal::shape, "the scale's shape ", scale, " and the zero point's ", zero_point,
                     " must be equal");
    }
    const std::int64_t block_size = meaning.integer("block_size", 0);
    if (block_size < 0) return refused(Refusal::attribute, "block_size is negative: ", block_size);
    const bool several = !may_be_single(scale);
    context.situation |= situation_if(block_size > 0, Situation::blocked) |
                         situation_if(several, Situation::several_scales) |
                         situation_if(!several && scale.is_static(), Situation::one_scale);
    if (const Status status = meaning.check_gates(context); !status || !several) return status;
    block_size_ = block_size;
    return read_axis(meaning, inputs[0].shape, scale, context);
  }

  /// Of a call that `read` accepts.
  static LocalForm local_form(const Meaning& meaning, Span<TensorType> inputs, const Shape& output) {
    LocalForm form = LocalForm::walking();
    form.stretch(0, output, output, 0);
    if (may_be_single(inputs[1].shape)) return form;
    const int axis = *resolve_axis(meaning.integer("axis", 1), output);
    const std::int64_t block_size = meaning.integer("block_size", 0);
    for (std::size_t input = 1; input < 3; ++input) {
      if (block_size == 0) form.follow(input, 0, axis);
      for (int each = 0; block_size > 0 && each < output.rank(); ++each)
        form.follow(input, each, each, 1, each == axis ? block_size : 1);
    }
    if (block_size > 0) form.cut_at_multiples(axis, block_size);
    return form;
  }

  /// The pipeline takes x, the scale and the zero point. An omitted one is a 0 of `zero_point_type`.
  Status run(const Pipeline& pipeline, DType zero_point_type, Span<View> inputs, const MutableView& y,
             const RunOptions& options, void* state = nullptr) const {
    const std::int64_t zero = 0;  // in every type
    const bool has_zero_point = inputs.size() > 2 && inputs[2].dtype != DType::none;
    const View zero_point = has_zero_point ? inputs[2] : View(&zero, zero_point_type, {});
    WalkOptions walking = walk_options(options, state);
    if (block_size_ == 0) {
      return report(walk(pipeline, {{inputs[0], 0}, {inputs[1], axis_}, {zero_point, axis_}}, y, walking),
                    y.shape);
    }
    Findings findings;
    const std::int64_t blocks = element_count(y.shape) == 0 ? 0 : inputs[1].shape[axis_];
    for (std::int64_t block = 0; block < blocks; ++block) {
      const std::int64_t begin = block * block_size_;
      const std::int64_t rest = y.shape[axis_] - begin;
      walking.slab = {axis_, begin, rest < block_size_ ? rest : block_size_};
      findings.merge(walk(pipeline,
                          {{inputs[0], 0}, {of_block(inputs[1], block), 0}, {of_block(zero_point, block), 0}},
                          y, walking));
    }
    return report(findings, y.shape);
  }

 private:
  /// Several scales: one an index along the axis, or one a block.
  Status read_axis(const Meaning& meaning, const Shape& x, const Shape& scale, Context& context) {
    if (!x.has_rank()) return {};
    const auto axis = resolve_axis(meaning.integer("axis", 1), x);
    if (!axis) return axis.status();
    axis_ = *axis;
    const std::int64_t length = x[axis_];
    Shape wanted = {length};
    if (block_size_ > 0) {
      wanted = x;
      wanted[axis_] = length <= 0 ? length : (length - 1) / block_size_ + 1;
      for (int inner = axis_ + 1; inner < x.rank(); ++inner)
        context.situation |= situation_if(x[inner] != 1, Situation::blocked_across_rows);
    }
    if (may_equal(scale, wanted)) return {};
    return refused(Refusal::shape, "for x of shape ", x, " at axis ", axis_, " and block_size ", block_size_,
                   ", the scale's shape must be ", wanted, ", not ", scale);
  }

  View of_block(View parameters, std::int64_t block) const {
    parameters.data = static_cast<const char*>(parameters.data) + block * stride_along(parameters, axis_);
    if (parameters.shape.rank() > 0) parameters.shape[axis_] = 1;
    return parameters;
  }

  int axis_ = 0;
  std::int64_t block_size_ = 0;  ///< 0 unless there are several scales, one a block
};

struct ScaledRun : Executable {
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    return layout.run(pipeline, zero_point_type, inputs, outputs[0], options);
  }

  ScaleLayout layout;
  DType zero_point_type = DType::none;
  Pipeline pipeline;
};

}  // namespace detail
OPSEM_END_NAMESPACE

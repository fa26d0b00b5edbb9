// An executable that walks one pipeline over inputs and constants.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "opsem/core/tensor.hpp"
#include "opsem/kernels/rival.hpp"
#include "opsem/op/families/assembly.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class Elementwise : public Executable {
 public:
  /// Adds the loop's next operand, whose first dim lies at `axis` of the output. Returns its conversion.
  Conversion& add_input(std::size_t input, int axis = 0) {
    sources_.push_back({input, axis, {}});
    return pipeline.inputs[sources_.size() - 1];
  }

  void add_constant(Tensor constant, int axis = 0) { sources_.push_back({0, axis, std::move(constant)}); }

  /// Leaves each list of constants the part that a box of the output needs.
  void crop_constants(const Box& output) {
    for (Source& source : sources_) {
      if (source.constant.size() > 1)
        source.view = cropped(source.view, {output[static_cast<std::size_t>(source.axis)]});
    }
  }

  /// Keeps a copy for as long as the plan lives, for use as a loop's state.
  template <class State>
  void* keep(const State& value) {
    return kept_.emplace_back(std::make_shared<State>(value)).get();
  }

  /// Has the loop so far stand for the framework's tail, and compares it with the body.
  void add_rival(Loop body, void* body_state, DType result) {
    state = keep(Rivals{{pipeline.loop, state}, {body, body_state}, result});
    pipeline.loop = &compare_rivals;
    pipeline.unspecified = pipeline.unspecified | Hazard::depends_on_position;
  }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    return run_with(state, inputs, outputs[0], options);
  }

  Pipeline pipeline;
  void* state = nullptr;

 protected:
  Status run_with(void* loop_state, Span<View> inputs, const MutableView& output,
                  const RunOptions& options) const {
    Placed placed[max_loop_inputs];
    for (std::size_t slot = 0; slot < sources_.size(); ++slot) {
      const Source& source = sources_[slot];
      placed[slot] = {source.view.dtype != DType::none ? source.view : inputs[source.input], source.axis};
    }
    return report(walk(pipeline, {placed, sources_.size()}, output, walk_options(options, loop_state)),
                  output.shape);
  }

 private:
  struct Source {
    std::size_t input;
    int axis;
    Tensor constant;
    View view = constant.view();
  };

  Vector<Source> sources_;
  Vector<std::shared_ptr<void>> kept_;
};

/// Of a walk whose operands lie against the output's last axes.
inline LocalForm walking_form(Span<TensorType> inputs, const Shape& output) {
  LocalForm form = LocalForm::elementwise(inputs, output);
  form.reuses_whole = true;
  return form;
}

}  // namespace detail
OPSEM_END_NAMESPACE

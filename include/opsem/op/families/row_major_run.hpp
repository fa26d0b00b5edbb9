// The base of executables whose kernels want aligned, row-major operands of a working type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/op/families/staging.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Passes a buffer through where it will do, and else copies it by way of scratch. Its family has
/// `rules::Cast` among its defaults, the working types among its `extra_types`, and does not run in place.
class RowMajorRun : public Executable {
 public:
  static constexpr std::size_t most_operands = 4;

  struct Operands {
    const void* inputs[most_operands] = {};  ///< in the order of `add_input`; null if omitted
    void* outputs[most_operands] = {};
    char* scratch = nullptr;  ///< for the offsets that `regions` gave
  };

  /// The kernel sees the input's axes after `move`.
  void add_input(Assembler& assembler, Span<TensorType> inputs, std::size_t index, DType working,
                 AxisMove move = {}) {
    const DType stored = inputs[index].dtype;
    inputs_.push_back(
        stored == DType::none
            ? Stage()
            : Stage{index, working, move, {assembler, stored, working}, room_for(inputs[index], working)});
  }

  /// For each output, in order. The kernel writes the output's axes as they are after `move`.
  void add_output(Assembler& assembler, const TensorType& type, DType working, AxisMove move = {}) {
    outputs_.push_back(
        {outputs_.size(), working, move, {assembler, working, type.dtype}, room_for(type, working)});
  }

  std::size_t scratch_bytes() const final { return regions.bytes(); }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const final {
    const WalkOptions walking = {nullptr, nullptr, options.parallel_for};
    Operands operands;
    operands.scratch = Regions::aligned(options.scratch);
    for (std::size_t slot = 0; slot < inputs_.size(); ++slot) {
      const Stage& stage = inputs_[slot];
      if (stage.working == DType::none) continue;
      const View view = stage.move(inputs[stage.index]);
      char* const spare = operands.scratch + stage.offset;
      operands.inputs[slot] = stage.passes(view) ? view.data : spare;
      if (!stage.passes(view)) stage.stager.copy(view, {spare, stage.working, view.shape}, walking);
    }
    for (const Stage& stage : outputs_) {
      const MutableView view = stage.move(outputs[stage.index]);
      operands.outputs[stage.index] = stage.passes(view) ? view.data : operands.scratch + stage.offset;
    }
    Status status = compute(operands, options);
    for (const Stage& stage : outputs_) {
      const MutableView view = stage.move(outputs[stage.index]);
      if (status.has_outputs() && !stage.passes(view))
        stage.stager.copy({operands.outputs[stage.index], stage.working, view.shape}, view, walking);
    }
    return status;
  }

  Regions regions;

 protected:
  /// Is called for empty operands too. The masks in `options` go by the outputs' own axes.
  virtual Status compute(const Operands& operands, const RunOptions& options) const = 0;

 private:
  struct Stage {
    bool passes(const View& view) const { return is_plain_array(view, working); }

    std::size_t index = 0;
    DType working = DType::none;
    AxisMove move;
    Stager stager;
    std::int64_t offset = 0;
  };

  std::int64_t room_for(const TensorType& type, DType working) {
    return regions.add(element_count(type.shape).value_or(0), size_of(working));
  }

  Vector<Stage> inputs_;
  Vector<Stage> outputs_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

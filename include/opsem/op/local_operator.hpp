// An operator on tiles: from a box of its output to the boxes of its inputs, and a plan for just those.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

#include "opsem/op/local_form.hpp"
#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE

/// An operator on inputs of fixed types, whose first output can be computed a tile at a time. A tile has the
/// bits that the whole output has there. It borrows the data of constant inputs.
class LocalOperator {
 public:
  /// Unsupported, with the reason, if the call only runs globally.
  static Result<LocalOperator> of(const Operator& op, Span<TensorType> inputs) {
    auto outputs = op.infer(inputs);
    if (!outputs) return outputs.status();
    LocalOperator local(op, inputs, std::move((*outputs)[0]));
    if (const Status status = local.read_form(); !status) return status.within(op.name());
    return local;
  }

  const TensorTypes& inputs() const { return inputs_; }
  const TensorType& output() const { return output_; }
  const LocalForm& form() const { return form_; }

  /// Tiles start and end at multiples of this, or at the axis's end. It is the axis's length, or more, where
  /// the axis cannot be cut.
  std::int64_t grain(int output_axis) const { return grains_[output_axis]; }

  /// What each input must supply for a box of the output.
  Result<OperatorTile> tile(const Box& output) const {
    if (const Status status = check(output); !status) return status.within(op_.name());
    OperatorTile tile = {output, {}};
    for (const TensorType& input : inputs_) {
      const detail::Vector<AxisPadding> none(static_cast<std::size_t>(input.shape.rank()));
      tile.inputs.push_back({whole_box(input.shape), none, none});
    }
    for (const LocalForm::Link& link : form_.links) {
      const AxisTile along = input_tile(link, tile.along(link.output_axis));
      InputTile& input = tile.inputs[link.input];
      const auto axis = static_cast<std::size_t>(link.input_axis);
      input.box[axis] = along.part;
      input.halo[axis] = along.halo;
      input.padding[axis] = along.padding;
    }
    return tile;
  }

  /// Runs on buffers of the tile's shapes, and tells the scratch that it needs. `tile` is one of `tile`'s.
  Result<Plan> prepare(const OperatorTile& tile) const {
    const auto executable = executable_for(tile);
    if (!executable) return executable.status().within(op_.name());
    TensorTypes inputs = cropped(inputs_, tile);
    for (TensorType& input : inputs) input.constant.reset();
    return Plan(op_.name(), std::move(inputs), {cropped(output_, tile.output)}, *executable,
                op_.signature().runs_in_place);
  }

  /// The bytes a lane that the target's own kernel needs beside its operands; 0 if the operator states none.
  std::int64_t buffer_bytes(const OperatorTile& tile, const LocalMemory& memory) const {
    return form_.buffer_bytes != nullptr ? form_.buffer_bytes(op_.meaning(), padded_, tile, memory) : 0;
  }

  /// One link of `form()` on its own.
  static AxisTile input_tile(const LocalForm::Link& link, WindowPart outputs) {
    const std::int64_t each = link.outputs_a_window;
    return opsem::input_tile(link.window, {outputs.first / each, detail::steps_to_cover(outputs.end, each)});
  }

 private:
  LocalOperator(const Operator& op, Span<TensorType> inputs, TensorType output)
      : op_(op), inputs_(inputs.begin(), inputs.end()), padded_(inputs_), output_(std::move(output)) {
    padded_.resize(op.signature().input_count());
  }

  Result<detail::SharedExecutable> executable_for(const OperatorTile& tile) const {
    const detail::Binding& binding = op_.binding();
    if (form_.prepare != nullptr) return form_.prepare(op_.meaning(), padded_, tile, binding.loops);
    return binding.family->prepare(op_.meaning(), form_.reuses_whole ? padded_ : cropped(padded_, tile),
                                   binding.loops);
  }

  static Status check_shape(const Shape& shape) {
    if (!shape.is_static()) return invalid("tiles need static shapes, not ", shape);
    return element_count(shape) == 0 ? unsupported("it only runs globally: a tensor is empty") : Status();
  }

  Status read_form() {
    const auto hook = op_.binding().family->local_form;
    Status status = hook != nullptr ? check_shape(output_.shape) : unsupported("it only runs globally");
    for (const TensorType& input : inputs_) status = status.and_also(check_shape(input.shape));
    if (!status) return status;
    form_ = hook(op_.meaning(), padded_, output_.shape);
    if (!form_.obstacle.empty()) return unsupported("it only runs globally: ", form_.obstacle);

    auto& links = form_.links;
    const auto is_absent = [&](const LocalForm::Link& link) {
      return link.input >= inputs_.size() || inputs_[link.input].omitted();
    };
    links.erase(std::remove_if(links.begin(), links.end(), is_absent), links.end());
    grains_ = output_.shape;
    for (LocalForm::Link& link : links) {
      if (status = complete(link); !status) return status;
      grains_[link.output_axis] = 1;
    }
    for (const auto& [axis, positions] : form_.grains) {
      if (!has_axis(output_.shape, axis) || positions < 0) return invalid("its local form has a stray grain");
      const std::int64_t length = output_.shape[axis];
      grains_[axis] = positions == 0 || grains_[axis] >= length ? length : std::lcm(grains_[axis], positions);
    }
    return {};
  }

  static bool has_axis(const Shape& shape, int axis) { return axis >= 0 && axis < shape.rank(); }

  Status complete(LocalForm::Link& link) const {
    const Shape& input = inputs_[link.input].shape;
    Window& window = link.window;
    if (!has_axis(input, link.input_axis) || !has_axis(output_.shape, link.output_axis) ||
        std::min({window.taps, window.stride, window.dilation, link.outputs_a_window}) < 1) {
      return invalid("its local form cannot lead from axis ", link.output_axis, " of ", output_.shape,
                     " to axis ", link.input_axis, " of ", input);
    }
    window.input = input[link.input_axis];
    window.count = detail::steps_to_cover(output_.shape[link.output_axis], link.outputs_a_window);
    return {};
  }

  Status check(const Box& box) const {
    const Shape& shape = output_.shape;
    if (box.size() != static_cast<std::size_t>(shape.rank()))
      return invalid("a box of ", box.size(), " axes does not go with the output ", shape);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const auto [first, end] = box[static_cast<std::size_t>(axis)];
      if (first < 0 || end <= first || end > shape[axis])
        return invalid(first, " to ", end, " is no part of axis ", axis, " of the output ", shape);
      if (first % grains_[axis] == 0 && (end % grains_[axis] == 0 || end == shape[axis])) continue;
      if (grains_[axis] >= shape[axis]) return unsupported("axis ", axis, " of the output cannot be cut");
      return unsupported("axis ", axis, " of the output can only be cut at multiples of ", grains_[axis]);
    }
    return {};
  }

  Operator op_;
  TensorTypes inputs_;
  TensorTypes padded_;  ///< with an entry for each input of the signature
  TensorType output_;
  LocalForm form_;
  Shape grains_;
};

OPSEM_END_NAMESPACE

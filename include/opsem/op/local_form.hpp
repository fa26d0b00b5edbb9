// What a family says so that its operators can run tile by tile. It is optional: one more static member,
//   static LocalForm local_form(const Meaning&, Span<TensorType> inputs, const Shape& output);
// which is asked only about calls that `infer` accepts, with static shapes and no empty tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/op/family.hpp"
#include "opsem/op/local_memory.hpp"
#include "opsem/op/tile.hpp"

OPSEM_BEGIN_NAMESPACE

/// How the first output's axes lead back to the inputs'. The output can be cut along those that do, and a
/// tile needs all of any other axis of an input.
struct LocalForm {
  static constexpr int any_axis = -1;

  struct Link {
    std::size_t input;
    int input_axis;
    int output_axis;
    Window window;
    std::int64_t outputs_a_window;
    bool slides;
  };

  /// For a call that cannot run locally. `reason` is a literal.
  static LocalForm only_global(std::string_view reason) {
    LocalForm form;
    form.obstacle = reason;
    return form;
  }

  /// Each input lies against the output's last axes, as in NumPy.
  static LocalForm elementwise(Span<TensorType> inputs, const Shape& output) {
    LocalForm form;
    for (std::size_t input = 0; input < inputs.size(); ++input)
      form.stretch(input, inputs[input].shape, output, output.rank() - inputs[input].shape.rank());
    return form;
  }

  /// For a family whose executable takes the shapes from its buffers. The one for the whole call then serves
  /// every tile, so that no tile's shape can pick another rule.
  static LocalForm walking() {
    LocalForm form;
    form.reuses_whole = true;
    return form;
  }

  /// Each `outputs` positions of the output need the next `inputs` positions of the input: one and one, or
  /// the channels of a group.
  void follow(std::size_t input, int input_axis, int output_axis, std::int64_t inputs = 1,
              std::int64_t outputs = 1) {
    links.push_back({input, input_axis, output_axis, {1, inputs, inputs}, outputs, false});
  }

  /// Tiles that differ only in their place along such an axis, and not in padding, share one executable.
  void slide(std::size_t input, int input_axis, int output_axis, const Window& window = {}) {
    links.push_back({input, input_axis, output_axis, window, 1, true});
  }

  /// Follows each axis that does not stretch. The input's first lies at `first_axis` of the output.
  void stretch(std::size_t input, const Shape& shape, const Shape& output, int first_axis) {
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const int target = first_axis + axis;
      if (shape[axis] > 1 && target >= 0 && target < output.rank()) follow(input, axis, target);
    }
  }

  /// Cuts only at multiples of `grain`, as between groups.
  void cut_at_multiples(int output_axis, std::int64_t grain) { grains.push_back({output_axis, grain}); }

  /// For an axis along which a cut would change a bit.
  void keep_whole(int output_axis) { cut_at_multiples(output_axis, 0); }

  /// Which axis of an input is dealt out to the lanes. By default, the one that follows the output's.
  void deal_out(std::size_t input, int axis) { input_lane_axes.push_back({input, axis}); }

  /// The output's axis that is dealt out to the lanes. Left open, it is the neighbours', or else 1.
  int lane_axis = any_axis;

  /// The output's axis that the weights lie along, which is cut last. Left open, it is the lanes'.
  int channel_axis = any_axis;

  /// Gets the types of the whole tensors, and gives what runs on buffers of the tile's shapes. Left null,
  /// the family's `prepare` gets `cropped(inputs, tile)`, which is right if no window is padded and nothing
  /// else depends on a shape or a position.
  Result<detail::SharedExecutable> (*prepare)(const detail::Meaning& meaning, Span<TensorType> inputs,
                                              const OperatorTile& tile, LoopSource loops) = nullptr;

  /// The bytes a lane that the target's own kernel needs for a tile, beside its inputs and its output.
  std::int64_t (*buffer_bytes)(const detail::Meaning& meaning, Span<TensorType> inputs,
                               const OperatorTile& tile, const LocalMemory& memory) = nullptr;

  // What the functions above have recorded.
  struct Grain {
    int axis;
    std::int64_t positions;
  };
  struct LaneAxis {
    std::size_t input;
    int axis;
  };
  detail::Vector<Link> links;
  detail::Vector<Grain> grains;
  detail::Vector<LaneAxis> input_lane_axes;
  std::string_view obstacle;
  bool reuses_whole = false;
};

OPSEM_END_NAMESPACE

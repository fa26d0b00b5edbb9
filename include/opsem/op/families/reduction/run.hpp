// The base of the executables of reductions and softmax. Unlike RowMajorRun, it gathers any set of axes, and
// converts in several steps.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opsem/kernels/fold_sets.hpp"
#include "opsem/op/families/reduction/call.hpp"
#include "opsem/op/families/staging.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class SetsRun : public Executable {
 public:
  /// The kernel reads elements of the type `working`.
  void set_input(Assembler& assembler, const ReductionCall& call, const Shape& shape, bool rounds_to_element,
                 DType working, SetOrder order = SetOrder::row_major) {
    const DType stored = call.context.input;
    const DType first_stop = rounds_to_element ? call.element : stored;
    if (is_float(stored) && is_integer(first_stop)) {  // only a pipeline's loop reports hazards
      load_.loop = assembler.loop(rules::Cast::name, stored, first_stop);
      load_.refused = Hazard::beyond_target;
      assembler.convert(load_.output, first_stop, working);
    } else {
      assembler.convert(load_.inputs[0], stored, first_stop);
      assembler.convert(load_.inputs[0], first_stop, call.carried);
      load_.loop = assembler.loop(rules::Cast::name, call.carried, working);
    }
    working_ = working;
    converts_ = stored != working || first_stop != working || call.carried != working;
    input_ = regions_.add(element_count(shape).value_or(0), size_of(working));
    set_layout(shape, call.axes.value_or(ReducedAxes()), order);
  }

  /// The kernel writes elements of the type `working`, which reach the output by way of `carried`.
  void set_output(Assembler& assembler, const TensorType& output, DType working, DType carried,
                  Situation facts = Situation::none) {
    store_.loop = assembler.loop(rules::Cast::name, working, carried);
    assembler.convert(store_.output, carried, output.dtype, facts);
    written_ = working;
    output_ = regions_.add(element_count(output.shape).value_or(0), size_of(working));
  }

  Status status() const { return regions_.status(); }
  std::size_t scratch_bytes() const final { return regions_.bytes(); }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const final {
    const MutableView& output = outputs[0];
    if (element_count(output.shape) == 0) return {};
    const WalkOptions walking = {nullptr, nullptr, options.parallel_for};
    char* const scratch = Regions::aligned(options.scratch);

    const View x = gathered(inputs[0]);
    const bool passes = !converts_ && is_plain_array(x, working_) && layout_.terms > 0;
    if (!passes && walk(load_, {{x, 0}}, {scratch + input_, working_, x.shape}, walking).refuses())
      return unsupported("x has a float that the integer type cannot hold");

    UnsteadyOutputs unsteady(mask_of(options, 0));
    const Status status =
        compute(passes ? x.data : scratch + input_, scratch + output_, unsteady, options.parallel_for);
    if (!status) return status;
    walk(store_, {{View(scratch + output_, written_, output.shape), 0}}, output, walking);
    if (unsteady.count() == 0) return {};
    return unspecified(unsteady.count(), "the framework has no stable result at ", unsteady.count(), " of ",
                       element_count(output.shape).value_or(0), " elements: ", unsteady_reason());
  }

 protected:
  /// There is at least one result.
  virtual Status compute(const void* x, void* results, UnsteadyOutputs& unsteady,
                         const ParallelFor& parallel_for) const = 0;
  virtual const char* unsteady_reason() const = 0;

  const SetLayout& layout() const { return layout_; }
  DType working_type() const { return working_; }

 private:
  void set_layout(const Shape& shape, ReducedAxes axes, SetOrder order) {
    layout_ = {element_count(reduced_shape(shape, axes, false)).value_or(0), 0, 1};
    if (element_count(shape) == 0) return;
    layout_.terms = reduced_count(shape, axes);
    const MergedAxes runs = merged_axes(shape, axes, true);
    const int last = runs.shape.rank() - 1;
    const bool straddles = last == 2 && runs.axes.has(0);
    Shape reduced;
    int kept = shape.rank();  // the first one that is not a 1
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (axes.has(axis)) reduced.push_back(axis);
      if (!axes.has(axis) && shape[axis] != 1 && axis < kept) kept = axis;
    }
    const int count = reduced.rank();
    if (order == SetOrder::last_axis_outermost && count > 1 && count < shape.rank()) {
      for (int place = count - 1; place >= 0; --place) gathered_axes_.push_back(reduced[place]);
    } else if (order == SetOrder::last_run_outermost && straddles) {
      for (const bool later : {true, false}) {
        for (const std::int64_t axis : reduced) {
          if ((axis > kept) == later) gathered_axes_.push_back(axis);
        }
      }
    } else if (last > 2 || straddles) {
      gathered_axes_ = reduced;
    } else if (last > 0 && !runs.axes.has(last)) {
      layout_.inner = runs.shape[last];
      layout_.outer /= layout_.inner;
    }
  }

  /// Moves `gathered_axes_` to the end, in their order.
  View gathered(const View& x) const {
    View moved(x.data, x.dtype, {}, {});
    const auto append = [&](int axis) {
      moved.shape.push_back(x.shape[axis]);
      moved.strides.push_back(x.strides[axis]);
    };
    std::uint64_t late = 0;
    for (const std::int64_t axis : gathered_axes_) late |= std::uint64_t{1} << axis;
    for (int axis = 0; axis < x.shape.rank(); ++axis) {
      if ((late >> axis & 1) == 0) append(axis);
    }
    for (const std::int64_t axis : gathered_axes_) append(static_cast<int>(axis));
    return moved;
  }

  SetLayout layout_;
  Shape gathered_axes_;  ///< the reduced ones, if they do not lie together in the order of the search
  Pipeline load_;
  Pipeline store_;
  DType working_ = DType::none;
  DType written_ = DType::none;
  bool converts_ = false;
  Regions regions_;
  std::int64_t input_ = 0;
  std::int64_t output_ = 0;
};

}  // namespace detail
OPSEM_END_NAMESPACE

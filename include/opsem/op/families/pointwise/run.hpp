// Runs a prepared elementwise operator. Single numbers are converted and checked once, before the walk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "opsem/kernels/chain.hpp"
#include "opsem/kernels/rival.hpp"
#include "opsem/op/families/pointwise/linker.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

class PointwiseRun : public Executable {
 public:
  PointwiseRun(const PointwiseCall& call, Assembler& assembler)
      : promoted_(call.promoted), overhangs_(call.overhangs), error_(call.option<KernelError>()) {
    const Slots operands(call, assembler);
    for (std::size_t index = 0; index < operands.all.size() && index < max_loop_inputs; ++index) {
      const Slot& slot = slots_.emplace_back(operands.all[index]);
      singles_.emplace_back(nullptr, slot.dtype, Shape());
      if (slot.kind == Slot::Kind::tensor) pipeline_.inputs[index] = slot.conversion;
    }
    assembler.watch_hazards(pipeline_, call.context());
    if (call.inputs.size() > 1) crossed_bounds_ = call.option<CrossedBounds>();

    const auto linker = [&] {
      return Linker(call, operands, assembler, pipeline_.refused | pipeline_.unspecified);
    };
    usual_ = linker().link({});
    other_ = linker().link(Situation::other_path);
    if (element_count(call.shape) == 0 && call.option<EmptyResult>() == EmptyResult::checks_y)
      y_test_ = {{pipeline_.inputs[1]}, linker().y_test(), {}, pipeline_.refused};

    rivals_ = {side_of(usual_), side_of(other_), call.result};
    const bool has_rival = !has_same_loops(usual_, other_);
    pipeline_.loop = has_rival ? &compare_rivals : rivals_.tail.loop;
    state_ = has_rival ? &rivals_ : rivals_.tail.state;
    pipeline_.unspecified = pipeline_.unspecified | hazard_if(has_rival, Hazard::depends_on_position);
    lenient_ = pipeline_;
    lenient_.refused = Hazard::none;
  }

  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    std::uint64_t numbers[max_loop_inputs];
    Placed placed[max_loop_inputs];
    Hazard of_scalars = Hazard::none;
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      const Slot& slot = slots_[index];
      if (slot.kind == Slot::Kind::tensor) {
        placed[index] = {inputs[slot.input], slot.axis};
      } else {
        of_scalars = of_scalars | read_single(slot, inputs, numbers[index]);
        placed[index] = {singles_[index], 0, &numbers[index]};
      }
    }
    if (any(of_scalars & pipeline_.refused))
      return refused(Refusal::value, name_of(of_scalars & pipeline_.refused), ", ", promoted_);
    if (crossed_bounds_ >= CrossedBounds::refused && !are_ordered(inputs, numbers))
      return refused(Refusal::value, "the lower bound must not exceed the upper");

    if (y_test_.loop != nullptr) {
      const View& y = *placed[1].view;
      const Finding found =
          walk(y_test_, {{y, 0, placed[1].data}}, {nullptr, y.dtype, y.shape}, {}).first_refused;
      if (any(found.hazard))
        return refused(refusal_for(found.hazard), name_of(found.hazard), " at index ",
                       coordinates_of(found.position, y.shape), " of y");
    }

    const bool all_unspecified = overhangs_ || any(of_scalars & pipeline_.unspecified);
    const auto walk_with = [&](const Pipeline& pipeline) {
      return walk(pipeline, {placed, slots_.size()}, outputs[0], walk_options(options, state_));
    };
    const Findings findings = walk_with(all_unspecified ? lenient_ : pipeline_);
    if (findings.refuses() && error_ == KernelError::lost) {
      walk_with(lenient_);
      return report_all_unspecified(outputs, options, "the framework stops at ",
                                    name_of(findings.first_refused.hazard), ", and reports no error");
    }
    if (!all_unspecified) return report(findings, outputs[0].shape);
    if (!overhangs_) return report_all_unspecified(outputs, options, name_of(of_scalars));
    return report_all_unspecified(
        outputs, options, "with ", inputs[0].shape, " and ", inputs[1].shape,
        ", trailing 1s stick out past the last dim, and the framework writes out of bounds");
  }

 private:
  /// A single rule on the operands in their order needs no chain around it.
  Rivals::Side side_of(Chain& chain) const {
    bool is_direct = chain.links.size() == 1;
    for (std::size_t index = 0; index < 3 && index < slots_.size(); ++index)
      is_direct = is_direct && chain.links[0].operands[index] == index;
    return {is_direct ? chain.links[0].loop : &run_chain, &chain};
  }

  /// Holds any 64-bit integer where the compiler's long double is wider than a double.
  static long double value_of(const void* element, DType dtype) {
    long double value = 0;
    visit_dtype<dtypes::numbers>(
        dtype, [&](auto tag) { value = widen(load_element<typename decltype(tag)::type>(element)); });
    return value;
  }

  Hazard read_single(const Slot& slot, Span<View> inputs, std::uint64_t& number) const {
    number = slot.constant;
    Hazard met = Hazard::none;
    if (slot.kind == Slot::Kind::scalar) {
      const View& given = inputs[slot.input];
      const long double value = value_of(given.data, given.dtype);
      if (slot.loose_for != DType::none) {
        if (slot.role == Role::lower_bound ? value <= lowest_integer(slot.loose_for)
                                           : value >= highest_integer(slot.loose_for))
          return met;
      }
      std::memcpy(&number, given.data, size_of(given.dtype));
      met = is_float(given.dtype) ? scalar_hazards(static_cast<double>(value), promoted_)
            : value < 0           ? scalar_hazards(static_cast<std::int64_t>(value), promoted_)
                                  : scalar_hazards(static_cast<std::uint64_t>(value), promoted_);
    }
    for (std::size_t step = 0; step < slot.conversion.count; ++step) {
      const std::uint64_t from = number;
      slot.conversion.steps[step]({{{&from}}, &number, 1});
    }
    return slot.role == Role::condition ? Hazard::none : met;
  }

  bool are_ordered(Span<View> inputs, const std::uint64_t* numbers) const {
    long double lower = 0;
    long double upper = 0;
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      const Slot& slot = slots_[index];
      if (slot.role == Role::value) continue;
      (slot.role == Role::lower_bound ? lower : upper) = value_of(&numbers[index], slot.dtype);
      if (crossed_bounds_ == CrossedBounds::refused_as_given && slot.role == Role::lower_bound &&
          slot.kind == Slot::Kind::scalar)
        lower = static_cast<float>(value_of(inputs[slot.input].data, inputs[slot.input].dtype));
    }
    return lower <= upper;
  }

  Vector<Slot> slots_;
  Vector<View> singles_;  ///< each slot as one number, without its data
  Pipeline pipeline_;
  Pipeline lenient_;  ///< refuses nothing, for a result that is unspecified throughout
  Pipeline y_test_;   ///< only for an empty result, which has no element to meet it
  void* state_ = nullptr;
  Chain usual_;
  Chain other_;
  Rivals rivals_;
  DType promoted_;
  bool overhangs_;
  KernelError error_;
  CrossedBounds crossed_bounds_ = CrossedBounds::upper_wins;
};

}  // namespace detail
OPSEM_END_NAMESPACE

// Runs a graph's plans one after another, with the values between them in scratch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "opsem/graph/values.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Which elements of each value follow from an unspecified one. Through an elementwise node on one shape
/// that is the element at the same place; through any other node it may be all of them.
class Doubts {
 public:
  using Mask = Vector<std::uint8_t>;  ///< empty if no element is in doubt

  explicit Doubts(std::size_t values) : masks(values) {}

  void pass_on(const Plan& plan, bool elementwise, const Wiring::Slots& reads, std::size_t output,
               Mask& mask) {
    for (std::size_t input = 0; input < reads.size(); ++input) {
      if (reads[input] == Wiring::omitted || masks[reads[input]].empty()) continue;
      const bool in_step = elementwise && plan.inputs()[input].shape == plan.outputs()[output].shape;
      for (std::size_t at = 0; at < mask.size(); ++at) {
        if (!in_step || masks[reads[input]][at] != 0) mask[at] = 1;
      }
    }
    if (std::find(mask.begin(), mask.end(), 1) == mask.end()) mask.clear();
  }

  Vector<Mask> masks;
};

/// Adds whole cache lines for a value to the bytes that are `taken`.
inline Status reserve_value(const TensorType& type, std::size_t& taken) {
  const std::size_t bytes =
      static_cast<std::size_t>(element_count(type.shape).value_or(0)) * size_of(type.dtype);
  if (bytes > PTRDIFF_MAX / 2 - taken)
    return refused(Refusal::shape, "the values are too large to address together");
  taken += (bytes + 63) / 64 * 64;
  return {};
}

class GraphRun : public Executable {
 public:
  static Result<SharedExecutable> prepare(const Graph& graph, const Wiring& wiring,
                                          const TensorTypes& types) {
    auto run = std::make_shared<GraphRun>();
    for (std::size_t input = 0; input < graph.inputs.size(); ++input)
      run->places_.push_back({Place::input, input});
    for (const Constant& constant : graph.constants) {
      run->places_.push_back({Place::constant, run->constants_.size()});
      run->constants_.push_back(constant.value);
    }
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
      const Operator& op = graph.nodes[node].op;
      auto plan = op.prepare(read_by(op, types, wiring.node_inputs[node]));
      const Status status = plan ? run->add({std::move(*plan), node_label(graph, node),
                                             op.signature().is_elementwise, wiring.node_inputs[node]},
                                            wiring.node_outputs[node], wiring.outputs)
                                 : plan.status();
      if (!status) return status.within(node_label(graph, node));
    }
    run->outputs_ = wiring.outputs;
    return SharedExecutable(std::move(run));
  }

  std::size_t scratch_bytes() const override { return value_bytes_ + step_bytes_; }

  /// Tracing unspecified elements takes a second pass, which allocates.
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    const Buffers buffers = {inputs, outputs, static_cast<char*>(options.scratch)};
    const RunOptions each = {
        buffers.scratch + value_bytes_, step_bytes_, options.parallel_for, {}, options.products};
    Status first;
    for (const Step& step : steps_) {
      const Status status = run_step(step, buffers, each);
      if (!status.has_outputs()) return status;
      first = first.and_also(status);
    }
    if (first) return {};
    const std::int64_t count = trace_unspecified(buffers, each, options);
    return count > 0 ? unspecified(count, first.message()) : Status();
  }

 private:
  struct Place {
    enum Kind : std::uint8_t { input, constant, output, scratch } kind;
    std::size_t index;  ///< in scratch, the offset
    DType dtype = DType::none;
    Shape shape = {};
  };

  struct Step {
    Plan plan;
    std::string label;
    bool elementwise;
    Wiring::Slots reads;
    Wiring::Slots named = {};
    Vector<Place> writes = {};
  };

  struct Buffers {
    Span<View> inputs;
    Span<MutableView> outputs;
    char* scratch;
  };

  static constexpr std::size_t most_node_inputs = 12;
  static constexpr std::size_t most_node_outputs = 4;

  Status add(Step step, const Wiring::Slots& named, const Wiring::Slots& graph_outputs) {
    const TensorTypes& types = step.plan.outputs();
    if (step.reads.size() > most_node_inputs || types.size() > most_node_outputs)
      return unsupported("a node has at most ", most_node_inputs, " inputs and ", most_node_outputs,
                         " outputs");
    for (std::size_t index = 0; index < types.size(); ++index) {
      const std::size_t slot = index < named.size() ? named[index] : Wiring::omitted;
      const auto found = std::find(graph_outputs.begin(), graph_outputs.end(), slot);
      Place place = {Place::output, static_cast<std::size_t>(found - graph_outputs.begin())};
      if (found == graph_outputs.end()) {
        place = {Place::scratch, value_bytes_, types[index].dtype, types[index].shape};
        if (const Status status = reserve_value(types[index], value_bytes_); !status) return status;
      }
      step.writes.push_back(place);
      if (index < named.size()) places_.push_back(place);
    }
    step.named = named;
    step_bytes_ = std::max(step_bytes_, step.plan.scratch_bytes());
    steps_.push_back(std::move(step));
    return {};
  }

  static std::size_t count_of(const TensorType& type) {
    return static_cast<std::size_t>(element_count(type.shape).value_or(0));
  }

  static MutableView written(const Place& place, const Buffers& buffers) {
    if (place.kind == Place::output) return buffers.outputs[place.index];
    return {buffers.scratch + place.index, place.dtype, place.shape};
  }

  View read(std::size_t slot, const Buffers& buffers) const {
    if (slot == Wiring::omitted) return {};
    const Place& place = places_[slot];
    if (place.kind == Place::input) return buffers.inputs[place.index];
    return place.kind == Place::constant ? constants_[place.index].view() : View(written(place, buffers));
  }

  Status run_step(const Step& step, const Buffers& buffers, const RunOptions& options) const {
    View inputs[most_node_inputs];
    MutableView outputs[most_node_outputs];
    for (std::size_t index = 0; index < step.reads.size(); ++index)
      inputs[index] = read(step.reads[index], buffers);
    for (std::size_t index = 0; index < step.writes.size(); ++index)
      outputs[index] = written(step.writes[index], buffers);
    return step.plan.run({inputs, step.reads.size()}, {outputs, step.writes.size()}, options)
        .within(step.label);
  }

  std::int64_t trace_unspecified(const Buffers& buffers, RunOptions each, const RunOptions& caller) const {
    Doubts doubts(places_.size());
    for (const Step& step : steps_) {
      Vector<Doubts::Mask> masks;
      each.unspecified_masks.clear();
      for (const TensorType& type : step.plan.outputs())
        each.unspecified_masks.emplace_back(masks.emplace_back(count_of(type)).data(), DType::bool_,
                                            type.shape);
      static_cast<void>(run_step(step, buffers, each));
      for (std::size_t index = 0; index < step.named.size(); ++index) {
        doubts.pass_on(step.plan, step.elementwise, step.reads, index, masks[index]);
        doubts.masks[step.named[index]] = std::move(masks[index]);
      }
    }
    std::int64_t count = 0;
    for (std::size_t output = 0; output < outputs_.size(); ++output) {
      const Doubts::Mask& mask = doubts.masks[outputs_[output]];
      count += std::count(mask.begin(), mask.end(), 1);
      if (bool* into = mask_of(caller, output)) std::copy(mask.begin(), mask.end(), into);
    }
    return count;
  }

  Tensors constants_;
  Vector<Place> places_;
  Vector<Step> steps_;
  Wiring::Slots outputs_;
  std::size_t value_bytes_ = 0;
  std::size_t step_bytes_ = 0;
};

}  // namespace detail
OPSEM_END_NAMESPACE

// A graph that runs in groups, tile by tile, within a local memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <utility>

#include "opsem/graph/as_operator.hpp"
#include "opsem/graph/local_memories.hpp"
#include "opsem/graph/tiling/cutter.hpp"
#include "opsem/graph/tiling/run.hpp"

OPSEM_BEGIN_NAMESPACE

/// Stands for the local memory during one run. Any alignment will do.
struct Arena {
  void* data = nullptr;
  std::size_t bytes = 0;
};

/// Is called before each step of each tile loads its inputs; for a global group once, with zeros.
using StepObserver = std::function<void(std::size_t group, std::size_t tile, std::size_t step)>;

/// Gives the bits that the graph gives as one operator. Immutable, so threads can share one.
class TiledPlan {
 public:
  const Graph& graph() const { return *graph_of(whole_); }
  const LocalMemory& memory() const { return memory_; }

  /// Each node is in one group, in the graph's order.
  const detail::Vector<LayerGroup>& groups() const { return groups_; }

  const TensorTypes& inputs() const { return inputs_; }
  const TensorTypes& outputs() const { return outputs_; }

  /// Of global memory: for the values that pass between groups, and the scratch of global groups.
  std::size_t scratch_bytes() const { return value_bytes_ + kernel_bytes_; }

  /// The arena has at least `memory().bytes()`. It allocates nothing unless it meets an unspecified element:
  /// those are traced to the outputs by a second pass on whole tensors.
  Status run(Span<View> inputs, Span<MutableView> outputs, const Arena& arena, const RunOptions& options = {},
             const StepObserver& observer = {}) const {
    if (const std::size_t bytes = arena.data != nullptr ? arena.bytes : 0; bytes < memory_.bytes())
      return invalid("the plan needs an arena of ", memory_.bytes(), " bytes, and has ", bytes);
    Status status = detail::begin_run({inputs_, outputs_, scratch_bytes(), false}, inputs, outputs, options);
    const Call call = {inputs, outputs, arena, options, observer};
    for (std::size_t group = 0; status.has_outputs() && group < groups_.size(); ++group)
      status =
          worse(status, groups_[group].is_local() ? run_locally(group, call) : run_globally(group, call));
    return status.answer() == Answer::unspecified ? trace_unspecified(inputs, options) : status;
  }

  /// Allocates the outputs, the scratch and an arena of the memory's size, and runs.
  Result<Tensors> evaluate(Span<Tensor> inputs, Tensors* masks = nullptr,
                           const StepObserver& observer = {}) const {
    detail::Vector<View> views;
    for (const Tensor& input : inputs) views.push_back(input.view());
    detail::OwnedBuffers owned(outputs_, scratch_bytes(), masks);
    const Arena arena = {owned.allocate_bytes(memory_.bytes()), memory_.bytes()};
    if (!owned.status) return owned.status;
    const Status status = run(views, owned.output_views, arena, owned.options, observer);
    return {std::move(owned.outputs), status};
  }

 private:
  friend Result<TiledPlan> plan_tiles(const Graph& graph, const LocalMemory& memory, Span<TensorType> inputs);

  struct Call {
    Span<View> inputs;
    Span<MutableView> outputs;
    const Arena& arena;
    const RunOptions& options;
    const StepObserver& observer;
  };

  /// Where a computed value lies in global memory.
  struct Home {
    std::optional<std::size_t> output;
    std::size_t offset = 0;  ///< in the scratch, if it is no output
    DType dtype = DType::none;
    Shape shape = {};
  };

  struct GlobalStep {
    Plan plan;
    detail::Wiring::Slots writes;  ///< with slots of their own for the outputs that have no name
  };

  TiledPlan(Operator whole, const LocalMemory& memory) : whole_(std::move(whole)), memory_(memory) {}

  const detail::Wiring& wiring() const { return detail::GraphFamily::of(whole_.meaning()).wiring; }

  Status plan(Span<TensorType> inputs) {
    const auto slots = detail::SlotTypes::of(graph(), wiring(), inputs);
    if (!slots) return slots.status();
    const TensorTypes& types = slots->types;
    for (std::size_t slot = 0; slot < types.size(); ++slot) {
      if (!types[slot].shape.is_static())
        return invalid("tiles need static shapes, and ", detail::Quoted{wiring().names[slot]}, " is ",
                       types[slot].shape);
      if (element_count(types[slot].shape) > most_elements)
        return unsupported(detail::Quoted{wiring().names[slot]},
                           " is too large to tile: ", types[slot].shape);
    }
    inputs_.assign(types.data(), types.data() + inputs.size());
    outputs_ = detail::at_slots(types, wiring().outputs);
    for (TensorTypes* const kept : {&inputs_, &outputs_}) {
      for (TensorType& type : *kept) type.constant.reset();
    }
    detail::LocalNodes nodes(graph(), wiring(), types);
    auto groups = detail::find_groups(nodes, memory_);
    if (!groups) return groups.status();
    groups_ = std::move(*groups);
    homes_.resize(types.size());
    Status status;
    for (const LayerGroup& group : groups_) status = status.and_also(find_homes(group, types));
    return status;
  }

  Status find_homes(const LayerGroup& group, const TensorTypes& types) {
    std::optional<GlobalStep>& global = global_steps_.emplace_back();
    detail::Wiring::Slots& slots = buffer_slots_.emplace_back();
    Status status;
    for (const LocalBuffer& buffer : group.buffers) {
      slots.push_back(wiring().slot_of(buffer.name));
      if (buffer.is_stored) status = status.and_also(add_home(slots.back(), types[slots.back()]));
    }
    if (group.is_local()) return status;

    const std::size_t node = group.steps[0].node;
    const Operator& op = graph().nodes[node].op;
    auto plan = op.prepare(detail::read_by(op, types, wiring().node_inputs[node]));
    if (!plan) return plan.status().within(detail::node_label(graph(), node));
    if (plan->outputs().size() > most_outputs)
      return unsupported("a node has at most ", most_outputs, " outputs");
    kernel_bytes_ = std::max(kernel_bytes_, plan->scratch_bytes());
    global = {std::move(*plan), wiring().node_outputs[node]};
    for (std::size_t index = 0; index < global->plan.outputs().size(); ++index) {
      if (index == global->writes.size()) {
        global->writes.push_back(homes_.size());
        homes_.emplace_back();
      }
      status = status.and_also(add_home(global->writes[index], global->plan.outputs()[index]));
    }
    return status;
  }

  Status add_home(std::size_t slot, const TensorType& type) {
    const detail::Wiring::Slots& outputs = wiring().outputs;
    const auto found = std::find(outputs.begin(), outputs.end(), slot);
    homes_[slot] = {std::nullopt, value_bytes_, type.dtype, type.shape};
    if (found != outputs.end()) {
      homes_[slot].output = static_cast<std::size_t>(found - outputs.begin());
      return {};
    }
    return detail::reserve_value(type, value_bytes_);
  }

  MutableView written(std::size_t slot, const Call& call) const {
    const Home& home = homes_[slot];
    if (home.output) return call.outputs[*home.output];
    return {static_cast<char*>(call.options.scratch) + home.offset, home.dtype, home.shape};
  }

  View read(std::size_t slot, const Call& call) const {
    if (slot == detail::Wiring::omitted) return {};
    if (slot < inputs_.size()) return call.inputs[slot];
    const std::size_t constant = slot - inputs_.size();
    return constant < graph().constants.size() ? graph().constants[constant].value.view()
                                               : View(written(slot, call));
  }

  static Status worse(const Status& so_far, const Status& next) {
    return so_far || !next.has_outputs() ? next : so_far;
  }

  Status within_node(const Status& status, std::size_t node) const {
    return status ? status : status.within(detail::node_label(graph(), node));
  }

  Status run_globally(std::size_t group, const Call& call) const {
    if (call.observer) call.observer(group, 0, 0);
    const GlobalStep& step = *global_steps_[group];
    const std::size_t node = groups_[group].steps[0].node;
    const detail::Wiring::Slots& reads = wiring().node_inputs[node];
    View inputs[detail::BufferCheck::most_buffers];
    MutableView outputs[most_outputs];
    for (std::size_t index = 0; index < reads.size(); ++index) inputs[index] = read(reads[index], call);
    for (std::size_t index = 0; index < step.writes.size(); ++index)
      outputs[index] = written(step.writes[index], call);
    const RunOptions& given = call.options;
    const RunOptions options = {static_cast<char*>(given.scratch) + value_bytes_,
                                kernel_bytes_,
                                given.parallel_for,
                                {},
                                given.products};
    return within_node(step.plan.run({inputs, reads.size()}, {outputs, step.writes.size()}, options), node);
  }

  Status run_locally(std::size_t index, const Call& call) const {
    const LayerGroup& group = groups_[index];
    const detail::Wiring::Slots& slots = buffer_slots_[index];
    Status status;
    for (std::size_t tile = 0; tile < group.tiles.size(); ++tile) {
      const detail::TileInArena local(group, group.tiles[tile], memory_, call.arena.data);
      for (std::size_t step = 0; step < group.steps.size(); ++step) {
        if (call.observer) call.observer(index, tile, step);
        for (std::size_t buffer = 0; buffer < slots.size(); ++buffer) {
          if (group.buffers[buffer].is_loaded && group.buffers[buffer].first_step == step)
            local.load(buffer, read(slots[buffer], call));
        }
        const std::size_t output = group.steps[step].output;
        status = worse(status, local.run_step(step, call.options.parallel_for));
        if (!status.has_outputs()) {
          return within_node(status.within("in the tile ", to_string(group.tiles[tile].boxes[output])),
                             group.steps[step].node);
        }
        if (group.buffers[output].is_stored) local.store(output, written(slots[output], call));
      }
    }
    return status;
  }

  Status trace_unspecified(Span<View> inputs, const RunOptions& options) const {
    TensorTypes types;
    for (const TensorType& type : inputs_) types.push_back(type.with_constant(inputs[types.size()]));
    const auto plan = whole_.prepare(types);
    Tensors masks;
    const Status status = plan ? plan->evaluate(inputs, &masks).status() : plan.status();
    for (std::size_t output = 0; status.has_outputs() && output < options.unspecified_masks.size();
         ++output) {
      if (masks[output].size() > 0)
        std::memcpy(options.unspecified_masks[output].data, masks[output].data(), masks[output].size());
    }
    return status;
  }

  static constexpr std::size_t most_outputs = 4;
  static constexpr std::int64_t most_elements = std::int64_t{1} << 40;  // so that no padded size overflows

  Operator whole_;
  LocalMemory memory_;
  TensorTypes inputs_;
  TensorTypes outputs_;
  detail::Vector<LayerGroup> groups_;
  detail::Vector<detail::Wiring::Slots> buffer_slots_;      ///< by group
  detail::Vector<std::optional<GlobalStep>> global_steps_;  ///< by group
  detail::Vector<Home> homes_;                              ///< by slot
  std::size_t value_bytes_ = 0;
  std::size_t kernel_bytes_ = 0;
};

/// Groups and cuts a graph to fit a memory. Left empty, `inputs` are those that the graph declares. If one
/// operator's smallest tile does not fit, the status names it and the bytes that it needs.
inline Result<TiledPlan> plan_tiles(const Graph& graph, const LocalMemory& memory,
                                    Span<TensorType> inputs = {}) {
  if (const Status status = detail::check_memory(memory); !status) return status.within("the local memory");
  auto whole = as_operator(graph);
  if (!whole) return whole.status();
  const auto declared = detail::declared_inputs(graph, inputs);
  if (!declared) return declared.status();
  TiledPlan plan(std::move(*whole), memory);
  const Status status = plan.plan(*declared);
  return {std::move(plan), status};
}

OPSEM_END_NAMESPACE

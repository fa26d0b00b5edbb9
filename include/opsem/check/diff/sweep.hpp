// Tries every value of an elementwise pair's operands.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "opsem/check/diff/block.hpp"
#include "opsem/check/diff/search.hpp"
#include "opsem/check/diff/shape_blind.hpp"
#include "opsem/core/tensor_text.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// What is cheap enough to try without being asked, and what `exhaustive` takes on.
inline constexpr int usual_sweep_bits = 16;
inline constexpr int exhaustive_sweep_bits = 32;

/// A result depends on the operands' elements at its place, and not on where that is.
inline bool can_be_swept(const Operator& op) {
  const Graph* graph = graph_of(op);
  const auto is_single = [](const Constant& constant) { return constant.value.size() == 1; };
  return op.signature().is_elementwise &&
         (graph == nullptr || std::all_of(graph->constants.begin(), graph->constants.end(), is_single));
}

struct SweepPlan {
  SweepLayout layout;
  bool covers_operands = true;  ///< none had to be held at one value
  bool covers_all = true;       ///< nor did anything else that the domain leaves free
  bool covers_shapes = true;    ///< what holds in one shape holds in all
};

class Sweeper {
 public:
  Sweeper(const Pairing& pairing, const Domain& domain, const DiffOptions& options, Search& search)
      : pairing_(pairing), domain_(domain), options_(options), search_(search) {}

  /// Builds on the plainest trial that the search compared. Nothing if no operand can be swept.
  std::optional<SweepPlan> plan(DType dtype) const {
    const Vector<Trial>& kinds = search_.record_of(dtype).kinds;
    const Trial* model = nullptr;
    for (const Trial& trial : kinds) {
      if (has_single_parameters(trial) && (model == nullptr || oddness(trial) < oddness(*model)))
        model = &trial;
    }
    if (model == nullptr) return std::nullopt;
    SweepPlan plan = {{*model, {}}};
    take_operand(domain_.main(), plan);
    for (std::size_t input = 0; input < model->inputs.size(); ++input) {
      if (input != domain_.main() && is_free_operand(*model, input)) take_operand(input, plan);
    }
    // Fewer calls might not have shown that there are other kinds.
    constexpr std::size_t enough_calls = 100;
    plan.covers_all = plan.covers_operands && kinds.size() == 1 && leaves_nothing_free(*model) &&
                      search_.record_of(dtype).compared >= enough_calls;
    const auto [a, b] = search_.calls_for(*model);
    plan.covers_shapes = shapes_cannot_matter(a, b);
    return !plan.layout.swept.empty() && find_shape(plan.layout) ? std::optional(plan) : std::nullopt;
  }

  /// Adds to the search's report, and hands it the first differences. False if they had to be left out.
  bool run(const SweepPlan& plan) {
    const SweepLayout& layout = plan.layout;
    const std::uint64_t length = layout.block_length();
    const std::uint64_t blocks = (std::uint64_t{1} << layout.bits()) / length;
    const auto edge = [&](std::int64_t part) {
      return blocks * static_cast<std::uint64_t>(part) / static_cast<std::uint64_t>(options_.shard.count) *
             length;
    };
    const std::uint64_t begin = edge(options_.shard.index - 1);
    const std::uint64_t end = edge(options_.shard.index);
    const auto tally = sweep(layout, begin, end);
    if (!tally) return false;
    search_.report.coverage.sweeps.push_back({layout.model.inputs[domain_.main()].dtype(), describe(layout),
                                              blocks * length, end - begin, tally->left_out,
                                              tally->differing});
    return true;
  }

 private:
  bool is_free_operand(const Trial& trial, std::size_t input) const {
    return domain_.is_operand(input) && !domain_.is_fixed(input) && !trial.inputs[input].type().omitted();
  }

  bool has_single_parameters(const Trial& trial) const {
    for (std::size_t input = 0; input < trial.inputs.size(); ++input) {
      const TensorType& type = trial.inputs[input].type();
      if (type.weak && !domain_.is_fixed(input)) return false;
      if (type.quantization && type.quantization->scales().size() != 1) return false;
      if (is_free_operand(trial, input) ? domain_.type_of(input).shape.has_rank()
                                        : !type.omitted() && trial.inputs[input].size() != 1)
        return false;
    }
    return std::all_of(trial.attributes.begin(), trial.attributes.end(),
                       [](const Attribute& attribute) { return attribute.value.reals().size() <= 1; });
  }

  std::tuple<std::size_t, std::size_t, std::size_t> oddness(const Trial& trial) const {
    std::size_t other_types = 0;
    std::size_t scaled = 0;
    for (const Tensor& input : trial.inputs) {
      other_types += input.dtype() != trial.inputs[domain_.main()].dtype() ? 1U : 0U;
      scaled += input.type().quantization ? 1U : 0U;
    }
    return {other_types, scaled, trial.inputs.size()};
  }

  /// One that there is no room for is held at 7, by which nothing divides exactly in binary.
  void take_operand(std::size_t input, SweepPlan& plan) const {
    Tensor& tensor = plan.layout.model.inputs[input];
    if (domain_.is_fixed(input)) return;
    if (plan.layout.bits() + bit_width(tensor.dtype()) <= exhaustive_sweep_bits)
      return plan.layout.swept.push_back(input);
    tensor = hard::tensor_of({tensor.dtype(), {}, tensor.type().quantization},
                             {hard::whole_element(tensor.dtype(), 7)});
    plan.covers_operands = false;
  }

  bool leaves_nothing_free(const Trial& model) const {
    for (const Attribute& attribute : model.attributes) {
      if (!pairing_.is_settled_by_b({Place::attribute, attribute.name})) return false;
    }
    for (std::size_t input = 0; input < domain_.input_count(); ++input) {
      const Place place = {Place::input, {}, input};
      if (pairing_.link_of(0, place) == nullptr || pairing_.is_settled_by_b(place) || domain_.is_fixed(input))
        continue;
      if (input >= model.inputs.size() || !is_free_operand(model, input)) return false;
      if (model.inputs[input].type().quantization && !domain_.type_of(input).quantization) return false;
    }
    return true;
  }

  /// The first that A takes: an `axis` may need a higher rank, and bounds may have to be scalars.
  bool find_shape(SweepLayout& layout) const {
    constexpr int highest_rank = 5;
    for (layout.rank = 1; layout.rank <= highest_rank; ++layout.rank) {
      for (const bool scalars : {false, true}) {
        layout.others_are_scalars = scalars;
        if (Block(pairing_, layout, layout.block_length()).suits_a()) return true;
      }
    }
    return false;
  }

  /// Nothing if B does not take the blocks, which the search then judges.
  std::optional<Tally> sweep(const SweepLayout& layout, std::uint64_t begin, std::uint64_t end) {
    const std::uint64_t length = layout.block_length();
    if (Block probe(pairing_, layout, length); !probe.suits_both()) {
      search_.examine(probe.fill(std::min(length, (std::uint64_t{1} << layout.bits()) - length)));
      return std::nullopt;
    }
    const Tally tally = share_out_range(layout, begin, end);
    search_.report.within_tolerance += tally.within_tolerance;
    for (const std::uint64_t number : {tally.first_unequal, tally.first_unanswered}) {
      if (number == UINT64_MAX) continue;
      search_.examine(Block(pairing_, layout, 1).fill(number));
      if (!search_.has_difference())
        search_.examine(Block(pairing_, layout, length).fill(number / length * length));
    }
    return tally.differing == 0 || search_.has_difference() ? std::optional(tally) : std::nullopt;
  }

  /// In rounds, between which the calling thread reports progress.
  Tally share_out_range(const SweepLayout& layout, std::uint64_t begin, std::uint64_t end) const {
    constexpr std::uint64_t per_task = std::uint64_t{1} << 21;  // against which preparing costs little
    constexpr std::uint64_t per_round = 128 * per_task;
    Tally total;
    for (std::uint64_t first = begin; first < end; first += per_round) {
      const std::uint64_t last = std::min(first + per_round, end);
      Vector<Tally> tallies(static_cast<std::size_t>((last - first - 1) / per_task + 1));
      const auto work = [&](std::int64_t from, std::int64_t to) {
        Tally tally;
        Block(pairing_, layout, layout.block_length())
            .compare(first + static_cast<std::uint64_t>(from) * per_task,
                     std::min(first + static_cast<std::uint64_t>(to) * per_task, last), tally);
        tallies[static_cast<std::size_t>(from)] = tally;
      };
      share_out(options_.parallel_for, static_cast<std::int64_t>(tallies.size()), per_task, work);
      for (const Tally& tally : tallies) total.add(tally);
      if (options_.progress && layout.bits() > usual_sweep_bits) options_.progress(last - begin, end - begin);
    }
    return total;
  }

  std::string describe(const SweepLayout& layout) const {
    std::string swept;
    std::string held;
    for (std::size_t input = 0; input < layout.model.inputs.size(); ++input) {
      const Tensor& tensor = layout.model.inputs[input];
      const std::string& name = domain_.name_of_input(input);
      if (std::find(layout.swept.begin(), layout.swept.end(), input) != layout.swept.end()) {
        swept += concat(swept.empty() ? "every " : " with every ", tensor.dtype(), ' ', name);
      } else if (!tensor.type().omitted()) {
        append_item(held, name, '=', tensor.dtype(), ':', element_text(tensor, 0));
      }
      if (const auto& scaling = tensor.type().quantization)
        append_item(held, name, "'s scale ", scaling->scales()[0], " and zero point ",
                    scaling->zero_points()[0]);
    }
    for (const auto& [name, value] : layout.model.attributes) append_item(held, name, '=', to_string(value));
    return held.empty() ? swept : concat(swept, ", at ", held);
  }

  const Pairing& pairing_;
  const Domain& domain_;
  const DiffOptions& options_;
  Search& search_;
};

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

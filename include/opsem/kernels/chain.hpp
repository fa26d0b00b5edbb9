// Several rules in a row, each on the result of the one before: a clip is a maximum and then a minimum.
#pragma once

#include <cstddef>

#include "opsem/core/vector.hpp"
#include "opsem/kernels/loop.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

struct Link {
  /// An operand is one of the chain's inputs, by number, or the result so far. The numbers from
  /// `max_loop_inputs` on are its constants.
  static constexpr std::size_t so_far = ~std::size_t{0};

  Loop loop;
  std::size_t operands[3];
  bool writes = true;  ///< a hazard test does not
};

/// The state of `run_chain`.
struct Chain {
  struct Constant {
    char copies[repeated_copies * 8];
  };

  LoopInput operand(const LoopArgs& args, std::size_t number, std::size_t begin) const {
    return number < max_loop_inputs ? args.inputs[number].from(begin, input_sizes[number])
                                    : LoopInput{constants[number - max_loop_inputs].copies, 0};
  }

  Vector<Link> links;
  Vector<Constant> constants;
  std::size_t last_writer = 0;
  std::size_t input_sizes[max_loop_inputs] = {};
  std::size_t result_size = 0;
};

inline bool has_same_loops(const Chain& a, const Chain& b) {
  bool same = a.links.size() == b.links.size();
  for (std::size_t index = 0; same && index < a.links.size(); ++index)
    same = a.links[index].loop == b.links[index].loop;
  return same;
}

inline Hazard run_chain(const LoopArgs& args) {
  const Chain& chain = *static_cast<const Chain*>(args.state);
  constexpr std::size_t block = 1024;
  alignas(64) char buffers[2][block * 8];
  Hazard hazards[block];
  Hazard met = Hazard::none;
  for (std::size_t begin = 0; begin < args.count; begin += block) {
    LoopArgs step = {{}, nullptr, args.count - begin < block ? args.count - begin : block};
    if (args.hazards != nullptr) step.hazards = hazards;
    const void* so_far = nullptr;
    for (std::size_t index = 0; index < chain.links.size(); ++index) {
      const Link& link = chain.links[index];
      for (std::size_t slot = 0; slot < 3; ++slot) {
        const std::size_t input = link.operands[slot];
        step.inputs[slot] = input == Link::so_far ? LoopInput{so_far} : chain.operand(args, input, begin);
      }
      step.output = index == chain.last_writer ? static_cast<char*>(args.output) + begin * chain.result_size
                                               : buffers[so_far == buffers[0] ? 1 : 0];
      met = met | link.loop(step);
      if (link.writes) so_far = step.output;
      for (std::size_t at = 0; args.hazards != nullptr && at < step.count; ++at)
        args.hazards[begin + at] = (index == 0 ? Hazard::none : args.hazards[begin + at]) | hazards[at];
    }
  }
  return met;
}

}  // namespace detail
OPSEM_END_NAMESPACE

// The loop of any lane rule. Its vector form is the rule itself, so a loop is one small function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "opsem/core/lanes.hpp"
#include "opsem/kernels/loop.hpp"
#include "opsem/simd/batch.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// A loop that takes only whole vectors, and does not say which element met a hazard.
struct VectorLoop {
  Loop loop;
  std::size_t operands;
  std::size_t width;
  std::size_t input_size;
  std::size_t output_size;

  /// Runs fewer elements than a vector holds. The last fills the other lanes, so they add no hazard.
  Hazard run_padded(const LoopArgs& args, std::size_t begin, std::size_t count) const {
    alignas(64) char buffers[max_loop_inputs + 1][64];
    LoopArgs padded = {{}, buffers[max_loop_inputs], width};
    for (std::size_t input = 0; input < operands; ++input) {
      const auto& [data, step] = args.inputs[input];
      padded.inputs[input].data = step == 0 ? data : buffers[input];
      if (step == 0) continue;
      char* const lanes = buffers[input];
      std::memcpy(lanes, static_cast<const char*>(data) + begin * input_size, count * input_size);
      for (std::size_t byte = count * input_size; byte < width * input_size; ++byte)
        lanes[byte] = lanes[byte - input_size];
    }
    const Hazard met = loop(padded);
    std::memcpy(static_cast<char*>(args.output) + begin * output_size, padded.output, count * output_size);
    return met;
  }

  OPSEM_NOINLINE Hazard run(const LoopArgs& args) const {
    if (args.hazards != nullptr) return run_singly(args);
    LoopArgs whole = args;
    whole.count -= args.count % width;
    const Hazard met = loop(whole);
    return met | run_padded(args, whole.count, args.count - whole.count);
  }

 private:
  Hazard run_singly(const LoopArgs& args) const {
    Hazard met = Hazard::none;
    for (std::size_t index = 0; index < args.count; ++index) {
      args.hazards[index] = run_padded(args, index, 1);
      met = met | args.hazards[index];
    }
    return met;
  }
};

/// A byte for each lane of a mask. g++ narrows well only by halves.
template <class V>
OPSEM_INLINE auto mask_as_bools(V mask) {
  if constexpr (std::is_arithmetic_v<V>) {
    return mask != 0;
  } else if constexpr (sizeof(Lane<V>) == 1) {
    return mask & 1;
  } else {
    return mask_as_bools(converted<UnsignedOfSize<sizeof(Lane<V>) / 2>>(mask));
  }
}

template <class Rule, class T, std::size_t... Input>
Hazard lane_loop(const LoopArgs& args) {
  using Computed = std::conditional_t<Rule::in_double, double, T>;
  constexpr std::size_t width = simd::register_bytes > 0 ? simd::register_bytes / sizeof(Computed) : 1;
  constexpr bool gives_bools = Rule::outputs == dtypes::boolean;
  using V = Lanes<T, width>;
  if (args.hazards != nullptr || args.count % width != 0) {
    constexpr std::size_t written = any(Rule::hazard) ? 0 : gives_bools ? 1 : sizeof(T);
    static constexpr VectorLoop whole = {&lane_loop<Rule, T, Input...>, sizeof...(Input), width, sizeof(T),
                                         written};
    return whole.run(args);
  }

  const LoopInput inputs[] = {args.inputs[Input]...};
  [[maybe_unused]] void* const output = args.output;
  [[maybe_unused]] SignedLanes<V> met = {};
  for (std::size_t index = 0, end = args.count / width; index < end; ++index) {
    const auto result = Rule::apply(converted<Computed>(read<V>(inputs[Input], index))...);
    if constexpr (any(Rule::hazard)) {
      met = SignedLanes<V>(met | result);
    } else if constexpr (gives_bools) {
      store_element(output, index, mask_as_bools(result));
    } else {
      store_element<V>(output, index, converted<T>(result));
    }
  }
  constexpr SignedLanes<V> none = {};
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): integer lanes have no padding
  return any(Rule::hazard) ? hazard_if(std::memcmp(&met, &none, sizeof met) != 0, Rule::hazard)
                           : Hazard::none;
}

template <class Rule>
struct Kernel<Rule, IfKind<Rule, rules::LaneRule>> {
  template <class T, std::size_t... Input>
  static constexpr Loop over(std::index_sequence<Input...> /*inputs*/) {
    constexpr bool as_unsigned = std::is_same_v<T, bool> || (Rule::ignores_sign && std::is_integral_v<T>);
    return &lane_loop<Rule, std::conditional_t<as_unsigned, UnsignedOfSize<sizeof(T)>, T>, Input...>;
  }

  template <class In, class Out>
  static constexpr Loop loop = over<In>(std::make_index_sequence<Rule::operands>{});
};

}  // namespace detail
OPSEM_END_NAMESPACE

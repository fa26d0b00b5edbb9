// Prepared operators beside their C++ peers, on one thread. A peer's output is compared before it is timed.
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include <benchmark/benchmark.h>

#include "opsem/frameworks/catalog.hpp"
#include "opsem/rules/divide.hpp"
#include "opsem/rules/requantize.hpp"

#include "gemmlowp_peer.hpp"

namespace opsem::bench {
namespace {

constexpr std::int64_t count = 65'536;
constexpr float multiplier = 0.0007F;
constexpr int zero_point = -3;

/// Of either sign, and never zero.
Tensor random_ints(std::int32_t largest) {
  std::mt19937 random(static_cast<unsigned>(largest));
  std::uniform_int_distribution<std::int32_t> magnitude(1, largest);
  Tensor tensor = Tensor::zeros({DType::int32, {count}}).value();
  for (std::size_t index = 0; index < tensor.size(); ++index) {
    static_cast<std::int32_t*>(tensor.data())[index] = magnitude(random) * (random() % 2 == 0 ? 1 : -1);
  }
  return tensor;
}

Operator floor_division() { return find("numpy.floor_divide").value(); }

Operator requantization(const char* scheme) {
  return find("opsem.requantize",
              {{"scheme", scheme}, {"input_scale", multiplier}, {"output_zero_point", zero_point}})
      .value();
}

template <class Run>
void time(benchmark::State& state, const Run& run) {
  while (state.KeepRunning()) {
    run();
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * count);
}

void time_opsem(benchmark::State& state, const Operator& op, const Tensors& inputs) {
  TensorTypes types;
  std::vector<View> views;
  for (const Tensor& input : inputs) {
    types.push_back(input.type());
    views.push_back(input.view());
  }
  const Plan plan = op.prepare(types).value();
  Tensor output = op.evaluate(inputs).value()[0];
  const MutableView into = output.mutable_view();
  state.SetLabel(catalog_isa());
  time(state, [&] { benchmark::DoNotOptimize(plan.run(views, {&into, 1}).answer()); });
}

/// `peer(out)` must write what `op` gives.
template <class Out, class Peer>
void time_peer(benchmark::State& state, const Operator& op, const Tensors& inputs, const Peer& peer) {
  const Tensor want = op.evaluate(inputs).value()[0];
  Tensor got = Tensor::zeros(want.type()).value();
  const auto run = [&] { peer(static_cast<Out*>(got.data())); };
  run();
  if (std::memcmp(got.data(), want.data(), want.size_bytes()) != 0)
    return state.SkipWithError("the outputs differ");
  time(state, run);
}

const std::int32_t* ints(const Tensor& tensor) { return static_cast<const std::int32_t*>(tensor.data()); }
Tensors dividends_and_divisors() { return {random_ints(INT32_MAX), random_ints(1000)}; }
Tensors accumulators() { return {random_ints(200'000)}; }

void floor_div_opsem(benchmark::State& state) {
  time_opsem(state, floor_division(), dividends_and_divisors());
}

void floor_div_scalar_rule(benchmark::State& state) {
  const Tensors inputs = dividends_and_divisors();
  time_peer<std::int32_t>(state, floor_division(), inputs,
                          [x = ints(inputs[0]), y = ints(inputs[1])](auto* out) {
                            for (std::int64_t index = 0; index < count; ++index)
                              out[index] = floor_div(x[index], y[index]);
                          });
}

void requantize_opsem(benchmark::State& state, const char* scheme) {
  time_opsem(state, requantization(scheme), accumulators());
}

void requantize_gemmlowp(benchmark::State& state) {
  if (!__builtin_cpu_supports("avx2")) return state.SkipWithError("this CPU has no AVX2");
  const Tensors inputs = accumulators();
  const Multiplier fixed = encode_multiplier(MultiplierFormat::q31, multiplier).value_or(Multiplier{});
  time_peer<std::int8_t>(state, requantization("double_rounding"), inputs, [&](std::int8_t* out) {
    gemmlowp_requantize(ints(inputs[0]), out, count, fixed.mantissa, fixed.shift - 31, zero_point);
  });
}

BENCHMARK(floor_div_opsem);
BENCHMARK(floor_div_scalar_rule);
BENCHMARK_CAPTURE(requantize_opsem, double_rounding, "double_rounding");
BENCHMARK_CAPTURE(requantize_opsem, single_rounding, "single_rounding");
BENCHMARK_CAPTURE(requantize_opsem, float32, "float32");
BENCHMARK(requantize_gemmlowp);

}  // namespace
}  // namespace opsem::bench

BENCHMARK_MAIN();

// Lets the benchmark run opsem, and any kernel in C, on its own arrays and without Python between repeats.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "opsem/adapters/openmp.hpp"
#include "opsem/frameworks/catalog.hpp"

namespace opsem::bench {

/// compare/native.py has the same fields.
struct Operand {
  void* data;
  const char* dtype;
  std::size_t rank;
  const std::int64_t* shape;
  const std::int64_t* strides;
  bool is_constant;
  std::size_t channels;  ///< 0 unless it is quantized
  const double* scales;
  const std::int64_t* zero_points;
  std::int64_t axis;
};

struct Call {
  std::optional<Operator> op;
  TensorTypes types;
  std::vector<View> inputs;
  MutableView output;
  std::optional<Plan> plan;
  std::vector<char> scratch;
  std::string error;
};

namespace {

MutableView view_of(const Operand& operand) {
  return {operand.data, dtype_named(operand.dtype).value_or(DType::none),
          Shape::of(Span(operand.shape, operand.rank)), Shape::of(Span(operand.strides, operand.rank))};
}

TensorType type_of(const Operand& operand) {
  const View view = view_of(operand);
  TensorType type(view.dtype, view.shape);
  if (operand.channels > 0) {
    type.quantization.emplace(Span(operand.scales, operand.channels),
                              Span(operand.zero_points, operand.channels),
                              operand.channels > 1 ? std::optional(operand.axis) : std::nullopt);
  }
  return operand.is_constant ? type.with_constant(view) : type;
}

Status prepare(Call& call, const char* name, Span<Operand> inputs, const Operand& output) {
  const auto op = find(name);
  if (!op) return op.status();
  for (const Operand& input : inputs) {
    call.types.push_back(type_of(input));
    call.inputs.emplace_back(view_of(input));
  }
  const auto plan = op->prepare(call.types);
  if (!plan) return plan.status();
  call.op = *op;
  call.plan = *plan;
  call.output = view_of(output);
  call.scratch.resize(plan->scratch_bytes());
  return plan->run(call.inputs, {&call.output, 1}, {call.scratch.data(), call.scratch.size(), {}, {}});
}

}  // namespace

extern "C" {

const char* bench_isa() { return catalog_isa(); }

Call* bench_prepare(const char* name, const Operand* inputs, std::size_t count, const Operand* output) {
  auto* const call = new Call;
  call->error = prepare(*call, name, {inputs, count}, *output).message();
  return call;
}

/// Empty if a run gives a value.
const char* bench_error(const Call* call) { return call->error.c_str(); }

void bench_release(const Call* call) { delete call; }

void bench_run(Call* call, int threads, bool prepares, std::size_t repeats) {
  RunOptions options = {call->scratch.data(), call->scratch.size(), {}, {}};
  if (threads > 1) {
    omp_set_num_threads(threads);
    options.parallel_for = openmp_parallel_for();
  }
  for (; repeats > 0; --repeats) {
    if (prepares) call->plan = call->op->prepare(call->types).value();
    static_cast<void>(call->plan->run(call->inputs, {&call->output, 1}, options));
  }
  if (threads > 1) omp_set_num_threads(1);  // the peers share OpenMP
}

void bench_run_kernel(void (*kernel)(const void* const*, void*, std::size_t), const void* const* inputs,
                      void* output, std::size_t count, std::size_t repeats) {
  for (; repeats > 0; --repeats) kernel(inputs, output, count);
}
}

}  // namespace opsem::bench

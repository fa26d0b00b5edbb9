// One call of a kernel, on guarded memory, held against the reference's reply.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "opsem/check/matches/columns.hpp"
#include "opsem/check/matches/kernel.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

inline constexpr unsigned char guard_pattern = 0xA5;

struct Call {
  Trial trial;
  std::shared_ptr<const Operator> op;  ///< with the trial's attributes
  Reply want;
  Reply got = {};
  std::string fault = {};  ///< other than a wrong value
  bool strays = false;     ///< it wrote outside an output
  bool was_prefilled = false;
  Positions wrong = {};

  std::uint64_t results() const { return diffing::count_defined(want); }

  std::uint64_t differing() const {
    std::uint64_t count = 0;
    for (const auto& positions : wrong) count += positions.size();
    return fault.empty() ? count : std::max<std::uint64_t>(results(), 1);
  }

  /// The element is as GuardedOutput left it. A byte could be so by chance.
  bool is_unwritten(std::size_t output, std::size_t position) const {
    const std::size_t width = size_of(want.outputs[output].dtype());
    const auto* wanted = static_cast<const unsigned char*>(want.outputs[output].data()) + position * width;
    const auto* found = static_cast<const unsigned char*>(got.outputs[output].data()) + position * width;
    return was_prefilled &&
           std::equal(wanted, wanted + width, found, [](int a, int b) { return (a ^ b) == guard_pattern; });
  }

  bool is_wrong(std::size_t output, std::size_t position) const {
    return !fault.empty() || std::binary_search(wrong[output].begin(), wrong[output].end(), position);
  }

  /// The first output that has a wrong element, and where.
  std::pair<std::size_t, std::size_t> first_wrong() const {
    std::size_t output = 0;
    while (wrong[output].empty()) ++output;
    return {output, wrong[output][0]};
  }

  /// Of a call that fails: no rule would explain it.
  bool mishandles_outputs() const {
    if (!fault.empty()) return strays || got.outputs.empty();
    const auto [output, position] = first_wrong();
    return size_of(want.outputs[output].dtype()) > 1 && is_unwritten(output, position);
  }

  void set_outputs(Tensors outputs) {
    got.unspecified.resize(outputs.size());
    got.outputs = std::move(outputs);
  }

  void compare(std::optional<Tolerance> allowed) {
    if (!fault.empty()) return;
    if (diffing::compare_types(want.outputs, got.outputs)) {
      fault = concat("got ", types_of(got.outputs), ", want ", types_of(want.outputs));
      return;
    }
    for (std::size_t output = 0; output < want.outputs.size(); ++output) {
      got.tolerance = is_float(want.outputs[output].dtype()) ? allowed : std::nullopt;
      wrong.push_back(diffing::unequal_positions(want, got, output));
    }
    got.tolerance = allowed;
  }

 private:
  static std::string type_text(const TensorType& type) {
    if (!type.quantization) return to_string(type);
    const auto list = [](auto items) {
      return to_string(items.size() == 1 ? items[0] : AttributeValue::list_of(items));
    };
    return concat(type.dtype, "{scale=", list(type.quantization->scales()),
                  ", zero_point=", list(type.quantization->zero_points()), '}', type.shape);
  }

  static std::string types_of(const Tensors& tensors) {
    std::string list;
    for (const Tensor& tensor : tensors) append_item(list, type_text(tensor.type()));
    return list.empty() ? "no output" : list;
  }
};

/// An output with guard bytes on either side. No element starts out right, so one that is skipped shows.
class GuardedOutput {
 public:
  GuardedOutput(DType dtype, const Tensor& want)
      : result_(Tensor::zeros({dtype, want.shape()}).value()),
        memory_(Tensor::zeros({DType::uint8, {static_cast<std::int64_t>(result_.size_bytes() + 2 * guard)}})
                    .value()) {
    std::memset(memory_.data(), guard_pattern, memory_.size());
    const auto* wanted = static_cast<const unsigned char*>(want.data());
    unsigned char* bytes = start();
    for (std::size_t at = 0, size = dtype == want.dtype() ? result_.size_bytes() : 0; at < size; ++at)
      bytes[at] = wanted[at] ^ (dtype == DType::bool_ ? 1 : guard_pattern);
  }

  unsigned char* start() { return static_cast<unsigned char*>(memory_.data()) + guard; }
  MutableView view() { return {start(), result_.dtype(), result_.shape()}; }

  /// Notes a write outside the output.
  Tensor finish(Call& call) {
    call.was_prefilled = true;
    const auto is_touched = [](unsigned char byte) { return byte != guard_pattern; };
    unsigned char* end = start() + result_.size_bytes();
    const bool before = std::any_of(start() - guard, start(), is_touched);
    if (before || std::any_of(end, end + guard, is_touched)) {
      call.strays = true;
      call.fault = concat("it writes ", before ? "before the start" : "past the end", " of its output, ",
                          to_string(result_.type()));
    }
    std::memcpy(result_.data(), start(), result_.size_bytes());
    return result_;
  }

 private:
  static constexpr std::size_t guard = 512;  // a multiple of the alignment

  Tensor result_;
  Tensor memory_;
};

/// A loop that overruns reads more valid operands, so it meets the guards and not a zero divisor.
inline void run_on_rows(const Kernel& kernel, Span<Tensor> operands, bool one_by_one, Call& call) {
  constexpr std::size_t overrun = 64;
  const Tensor& want = call.want.outputs[0];
  const bool is_loop = kernel.form == Kernel::Form::loop;
  Tensors columns;
  for (const Tensor& operand : operands) {
    const Tensor source = operand.size() > 0 ? operand
                                             : hard::tensor_of({operand.dtype(), {}},
                                                               {hard::whole_element(operand.dtype(), 1)});
    columns.push_back(gather(source, rows_from(0, want.size() + (is_loop ? overrun : 0), source.size())));
  }
  Vector<const void*> pointers;
  for (const Tensor& column : columns) pointers.push_back(column.data());
  GuardedOutput output(kernel.result, want);
  if (!one_by_one) kernel.run(pointers.data(), output.start(), want.size());

  // Each call is on aligned memory of its own, as the whole one is.
  GuardedOutput single(kernel.result, hard::tensor_of({kernel.result, {1}}, {}));
  const std::size_t width = size_of(kernel.result);
  for (std::size_t row = 0; one_by_one && row < want.size(); ++row) {
    for (std::size_t index = 0; index < columns.size(); ++index)
      hard::set_element(columns[index], 0, hard::element_at(operands[index], row % operands[index].size()));
    std::memcpy(single.start(), output.start() + row * width, width);
    kernel.run(pointers.data(), single.start(), 1);
    std::memcpy(output.start() + row * width, single.start(), width);
  }
  call.set_outputs({output.finish(call)});
}

inline void run_on_tensors(const Kernel& kernel, Span<Tensor> operands, Call& call) {
  Vector<GuardedOutput> guarded;
  Vector<MutableView> views;
  for (std::size_t output = 0; output < kernel.views; ++output) {
    const Tensor& want = call.want.outputs[output];
    views.push_back(guarded.emplace_back(want.dtype(), want).view());
  }
  const Result<Tensors> returned = kernel.call(call.trial, operands, views);
  if (!returned.status().has_outputs()) {
    call.fault = concat("it fails where the reference has a value: ", returned.status().message());
    return;
  }
  Tensors outputs = returned.value_even_if_unspecified();
  for (GuardedOutput& output : guarded) outputs.push_back(output.finish(call));
  call.set_outputs(std::move(outputs));
}

/// A kernel may leave off later outputs, such as a pool's indices.
inline void keep_outputs(Reply& reply, std::size_t count) {
  if (count == 0 || count >= reply.outputs.size()) return;
  reply.outputs.resize(count);
  reply.unspecified.resize(count);
}

}  // namespace detail::matching
OPSEM_END_NAMESPACE

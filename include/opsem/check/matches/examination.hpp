// Puts a kernel through the trials, or a buffer through its one call, and keeps the smallest failure.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "opsem/check/matches/harness.hpp"
#include "opsem/check/matches/text.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

struct Reference {
  Result<Operator> op;
  Span<Binding> catalog;  ///< empty where it is not at hand
};

inline Match not_compared(const Status& status) {
  Match match = {status};
  match.message = concat("Nothing was compared: ", status.message());
  return match;
}

/// `calls` begins with the smallest that fails, if one does.
inline void conclude(Match& match, Span<Call> calls, const Operator& reference, Span<Binding> catalog,
                     bool depends_on_length = false) {
  const std::string name = to_string(reference.spelling());
  if (match.differing == 0) {
    match.message = concat("All ", match.tried, " results match ", name, '.');
    return;
  }
  const Call& smallest = calls[0];
  match.smallest = {smallest.trial, smallest.got.outputs, smallest.want.outputs};
  match.message = concat(match.differing, " of ", match.tried, " results differ from ", name,
                         ".\nSmallest: ", inputs_text(smallest), ": ", outcome_text(smallest), '.');
  if (smallest.mishandles_outputs()) return;
  match.message += '\n';
  match.message += depends_on_length
                       ? "Yours gives another result for the same operands in a call of another length."
                       : diagnose(calls, reference, catalog, match);
}

/// That is a small input, but nobody would take it for the cause.
inline bool has_zero_scale(const Call& call) {
  const Names names = diffing::input_names(*call.op);
  for (std::size_t input = 0; input < std::min(names.size(), call.trial.inputs.size()); ++input) {
    const Tensor& tensor = call.trial.inputs[input];
    if (diffing::mentions(names[input], "scale") && tensor.size() > 0 && hard::real_at(tensor, 0) == 0)
      return true;
  }
  return false;
}

class Examination {
 public:
  explicit Examination(Harness harness) : harness_(std::move(harness)) {}

  Match run(Span<Binding> catalog) && {
    const Status status = harness_.for_each([this](const Trial& trial) { return examine(trial), true; });
    if (!status) return not_compared(status);
    if (match_.tried == 0)
      return not_compared(harness_.obstacle() ? invalid("there are no inputs to try") : harness_.obstacle());
    if (smallest_) {
      ShrinkOptions options;
      options.held = harness_.held();
      options.most_calls = 1500;
      options.keeps_shapes = harness_.takes_elements() && smallest_->results() == 1;
      const auto still_fails = [&](const Trial& trial) {
        const auto call = failure_on(trial);
        return call && (has_zero_scale(*smallest_) || !has_zero_scale(*call));
      };
      const Trial least = shrink(smallest_->trial, still_fails, options);
      // A kernel with a state or a stray read may not fail twice.
      calls_.insert(calls_.begin(), failure_on(least).value_or(*smallest_));
    }
    conclude(match_, calls_, harness_.reference(), catalog, depends_on_length_);
    return std::move(match_);
  }

 private:
  static constexpr std::size_t longest_vector = 128;  // two AVX-512 registers of bytes
  static constexpr std::size_t tail_lengths = longest_vector + 4;

  void examine(Trial trial) {
    std::optional<Call> call = harness_.call(trial);
    // Taking rows out moves others into a vector body, where they may be unspecified too.
    for (int pass = 0; !call && pass < 4; ++pass) {
      auto part = harness_.defined_part(trial);
      if (!part) return;
      trial = std::move(*part);
      call = harness_.call(trial);
    }
    if (!call) return;
    record(call);
    const std::size_t rows = call->want.outputs[0].size();
    if (!harness_.is_loop() || rows == 0) return;

    // Each row goes through the loop's body and through its tail.
    const Table table = *Table::of(*call->op, trial);
    const auto call_with = [&](std::size_t first, std::size_t count) {
      return harness_.call(table.take(rows_from(first, count, rows), harness_.columns()));
    };
    const auto in_body = call_with(0, (rows / longest_vector + 1) * longest_vector);
    const auto in_tail = harness_.call(trial, /*one_by_one=*/true);
    record(in_body);
    record(in_tail);
    if (in_body && in_tail && in_body->fault.empty() && in_tail->fault.empty()) {
      const Tensor head = gather(in_body->got.outputs[0], rows_from(0, rows));
      depends_on_length_ |= !differing_positions(head, in_tail->got.outputs[0], call->got.tolerance).empty();
    }
    do {
      record(call_with(lengths_ * 61, lengths_ % tail_lengths));
    } while (++lengths_ < tail_lengths);
  }

  std::optional<Call> failure_on(const Trial& trial) {
    auto call = harness_.call(trial);
    return call && call->differing() > 0 ? call : std::nullopt;
  }

  void record(const std::optional<Call>& call) {
    constexpr std::uint64_t most_kept = 100'000;
    if (!call) return;
    const std::uint64_t differing = call->differing();
    match_.differing += differing;
    match_.tried += std::max(call->results(), differing);
    if (differing > 0) offer(*call);
    std::uint64_t& kept = kept_[differing > 0 ? 1 : 0];
    if (kept >= most_kept) return;
    kept += call->results();
    calls_.insert(differing > 0 ? calls_.begin() : calls_.end(), *call);
  }

  /// Of an elementwise call, the plainest wrong row is tried alone, and then as often as the call was long.
  void offer(Call call) {
    double weight = 0;
    if (const auto table = call.fault.empty() ? Table::of(*call.op, call.trial) : std::nullopt;
        table && !call.wrong[0].empty()) {
      std::size_t row = 0;
      std::tie(row, weight) = table->plainest(call.wrong[0]);
      for (const std::size_t count : {std::size_t{1}, std::min(table->rows(), 2 * longest_vector)}) {
        if (auto smaller = failure_on(table->take(Rows(count, row), harness_.columns()))) {
          call = std::move(*smaller);
          break;
        }
      }
    }
    std::size_t elements = 0;
    for (const Tensor& input : call.trial.inputs) elements += input.size();
    if (smallest_ && size_ <= std::pair(elements, weight)) return;
    size_ = {elements, weight};
    smallest_ = std::move(call);
  }

  Harness harness_;
  Match match_;
  Vector<Call> calls_;          ///< those that fail first
  std::uint64_t kept_[2] = {};  ///< results among them, of calls that pass and that fail
  std::optional<Call> smallest_;
  std::pair<std::size_t, double> size_;
  std::size_t lengths_ = 0;
  bool depends_on_length_ = false;
};

inline Match match_kernel(const Kernel& kernel, const Reference& reference, const MatchOptions& options) {
  auto harness = reference.op ? Harness::of(kernel, *reference.op, options) : reference.op.status();
  return harness ? Examination(std::move(*harness)).run(reference.catalog) : not_compared(harness.status());
}

/// The plainest wrong element as a call of its own, if the operator gives the same for it alone.
inline std::optional<Call> plainest_element(const Call& call) {
  if (!call.op->signature().is_elementwise || !call.fault.empty() || call.wrong.size() != 1)
    return std::nullopt;
  const Tensor& want = call.want.outputs[0];
  Trial wrong = call.trial;
  for (Tensor& input : wrong.inputs) {
    if (input.size() <= 1) continue;
    if (diffing::channel_axis(input.type()) >= 0 || !broadcast_unidirectional(want.shape(), input.shape()))
      return std::nullopt;
    Shape aligned;
    while (aligned.rank() + input.shape().rank() < want.shape().rank()) aligned.push_back(1);
    for (const std::int64_t dim : input.shape()) aligned.push_back(dim);
    Rows rows;
    for (const std::size_t at : call.wrong[0])
      rows.push_back(
          static_cast<std::size_t>(broadcast_source(static_cast<std::int64_t>(at), want.shape(), aligned)));
    input = gather(input, rows);
  }
  const Table table = *Table::of(*call.op, wrong);
  const Reply all = reply_to(*call.op, wrong.inputs);
  if (!all.status || all.outputs[0].size() != table.rows() ||
      !differing_positions(all.outputs[0], gather(want, call.wrong[0])).empty()) {
    return std::nullopt;
  }
  const std::size_t row = table.plainest(rows_from(0, table.rows())).first;
  Call single = {table.take({row}), call.op, {}};
  single.want = reply_to(*call.op, single.trial.inputs);
  if (!single.want.status) return std::nullopt;
  const Tensor got = gather(call.got.outputs[0], {call.wrong[0][row]});
  single.set_outputs({diffing::copy_as(got, single.want.outputs[0].type())});
  single.compare(call.got.tolerance);
  return single.differing() > 0 ? std::optional(single) : std::nullopt;
}

inline Match match_buffer(const Buffer& output, const Reference& reference, Span<Buffer> inputs,
                          std::optional<Tolerance> tolerance) {
  Status status = reference.op.status().and_also(output.status());
  for (const Buffer& input : inputs) status = status.and_also(input.status());
  if (!status) return not_compared(status);
  Call call = {{{}, {inputs.begin(), inputs.end()}}, std::make_shared<Operator>(*reference.op), {}};
  call.want = reply_to(*call.op, call.trial.inputs);
  if (!call.want.status.has_outputs()) return not_compared(call.want.status);
  keep_outputs(call.want, 1);

  const Tensor& want = call.want.outputs[0];
  TensorType type = output.type();
  if (type.shape.rank() <= 1 && output.size() == want.size()) type.shape = want.shape();
  call.set_outputs({type.omitted() ? Tensor() : diffing::copy_as(output, type)});
  call.compare(tolerance);
  Match match = {{}, std::max(call.results(), call.differing()), call.differing()};
  if (match.tried == 0)
    return not_compared(call.want.status ? invalid("the output is empty") : call.want.status);
  Vector<Call> calls = {call};
  if (const auto single = match.differing > 0 ? plainest_element(call) : std::nullopt)
    calls.insert(calls.begin(), *single);
  conclude(match, calls, *call.op, reference.catalog);
  return match;
}

}  // namespace detail::matching
OPSEM_END_NAMESPACE

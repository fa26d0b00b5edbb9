// Trials of an elementwise operator as rows: each input is a column, or one value for all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "opsem/check/diff/compare_replies.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

using Rows = Vector<std::size_t>;

/// `count` rows from `first` on, round and round the `total`.
inline Rows rows_from(std::size_t first, std::size_t count, std::size_t total = SIZE_MAX) {
  Rows rows(count);
  for (std::size_t at = 0; at < count; ++at) rows[at] = (first + at) % total;
  return rows;
}

/// A tensor of one element has it in every row.
inline Tensor gather(const Tensor& column, Span<std::size_t> rows) {
  TensorType type = column.type();
  type.shape = {static_cast<std::int64_t>(rows.size())};
  Tensor taken = Tensor::zeros(type).value();
  const std::size_t width = size_of(type.dtype);
  const std::size_t size = column.size();
  const char* from = static_cast<const char*>(column.data());
  char* to = static_cast<char*>(taken.data());
  for (std::size_t at = 0; at < rows.size(); ++at)
    std::memcpy(to + at * width, from + rows[at] % size * width, width);
  return taken;
}

class Table {
 public:
  /// Nothing unless the inputs line up so.
  static std::optional<Table> of(const Operator& op, const Trial& trial) {
    if (!op.signature().is_elementwise || trial.inputs.size() <= main_input(op)) return std::nullopt;
    Table table(trial, 1);
    for (const Tensor& input : trial.inputs) {
      if (input.type().omitted() || input.size() == 1) continue;
      if (input.shape().rank() != 1 || (table.rows_ != 1 && table.rows_ != input.size())) return std::nullopt;
      if (diffing::channel_axis(input.type()) >= 0) return std::nullopt;
      table.rows_ = input.size();
    }
    return table;
  }

  std::size_t rows() const { return rows_; }

  /// The inputs at the positions `stretched` become columns even if they hold one value.
  Trial take(Span<std::size_t> rows, Span<std::size_t> stretched = {}) const {
    Trial taken = trial_;
    for (std::size_t index = 0; index < taken.inputs.size(); ++index) {
      Tensor& input = taken.inputs[index];
      const bool is_column = input.size() != 1 || std::count(stretched.begin(), stretched.end(), index) > 0;
      if (is_column && !input.type().omitted()) input = gather(input, rows);
    }
    return taken;
  }

  /// Those on which the operator has a value. One zero divisor refuses a whole call, so this halves.
  Rows defined_rows(const Operator& op) const {
    Rows rows;
    collect(op, 0, rows_, rows);
    return rows;
  }

  /// The row that is nearest to 0, 1, -1 and the like, and how far it is.
  std::pair<std::size_t, double> plainest(Span<std::size_t> rows) const {
    std::pair best = {rows[0], weight(rows[0])};
    for (const std::size_t row : rows) {
      if (const double own = weight(row); own < best.second) best = {row, own};
    }
    return best;
  }

 private:
  Table(Trial trial, std::size_t rows) : trial_(std::move(trial)), rows_(rows) {}

  double weight(std::size_t row) const {
    double total = 0;
    for (const Tensor& input : trial_.inputs) {
      if (input.size() == 0) continue;
      const auto [size, negative] =
          diffing::weight_of(input.dtype(), hard::element_at(input, row % input.size()));
      total += static_cast<double>(size) + (negative ? 0.5 : 0);
    }
    return total;
  }

  void collect(const Operator& op, std::size_t first, std::size_t count, Rows& rows) const {
    const Reply reply = reply_to(op, take(rows_from(first, count)).inputs);
    for (std::size_t at = 0; reply.status.has_outputs() && at < count; ++at) {
      if (!diffing::is_unspecified(reply, 0, at)) rows.push_back(first + at);
    }
    if (count < 2 || !diffing::refuses_a_value(reply.status)) return;
    collect(op, first, count / 2, rows);
    collect(op, first + count / 2, count - count / 2, rows);
  }

  Trial trial_;
  std::size_t rows_;
};

}  // namespace detail::matching
OPSEM_END_NAMESPACE

// Lays separating inputs out as a dump of the same kind as the first, whose outputs are still to be filled
// in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "opsem/check/identify/separate.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::identification {

inline void add_channel(Dump& dump, const Scaling& scaling) {
  if (scaling.form == Form::scales) {
    dump.input_scale.push_back(scaling.input);
    dump.weight_scale.push_back(scaling.weight);
    dump.output_scale.push_back(scaling.output);
    return;
  }
  dump.multiplier.push_back(scaling.form == Form::real ? scaling.real : scaling.given.mantissa);
  if (scaling.form == Form::integer) dump.shift.push_back(scaling.given.shift);
}

template <class T>
void merge_if_equal(Vector<T>& list) {
  if (std::all_of(list.begin(), list.end(), [&](T item) { return item == list[0]; }) && !list.empty())
    list.resize(1);
}

inline Tensor integer_tensor(DType dtype, const Shape& shape, Span<std::int64_t> values) {
  const hard::Elements elements(values.begin(), values.end());
  return hard::tensor_of({dtype, shape}, elements);
}

/// A row for each multiplier, filled up with zeros.
inline void lay_out_rows(Span<Row> rows, DType dtype, Dump& next) {
  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.accumulators.size());
  Vector<std::int64_t> all;
  for (const Row& row : rows) {
    add_channel(next, row.scaling);
    all.insert(all.end(), row.accumulators.begin(), row.accumulators.end());
    all.resize(all.size() + width - row.accumulators.size());
  }
  next.axis = 0;
  next.accumulators = integer_tensor(dtype, Shape::of(std::array{rows.size(), width}), all);
}

/// A fully connected layer of one row. With zero weights, a channel's accumulator is its bias. One more
/// channel for each way to pair products reaches the greatest output, unless its one large pair saturates.
inline void lay_out_layer(Span<Row> rows, const Scaling& largest, const Dump& first,
                          std::size_t accumulations, Dump& next) {
  constexpr std::int64_t shortest_halved = 258;
  const std::int64_t terms = accumulations > 2 ? shortest_halved : 2;
  const DType x_type = first.inputs[0].dtype();
  const auto x = static_cast<std::int64_t>(highest_integer(x_type));
  Vector<std::int64_t> bias;
  for (const Row& row : rows) {
    for (const std::int64_t accumulator : row.accumulators) {
      add_channel(next, row.scaling);
      bias.push_back(accumulator);
    }
  }
  Vector<std::int64_t> weights(bias.size() * static_cast<std::size_t>(terms));
  for (std::size_t pairing = 1; pairing < accumulations; ++pairing) {
    weights.resize(weights.size() + static_cast<std::size_t>(terms));
    std::fill_n(weights.end() - (pairing == 1 ? terms : terms / 2), 2, INT8_MAX);
    add_channel(next, largest);
    const double room =
        cast<double>(next.output_max.value_or(0) - next.zero_point.value_or(0)) / largest.real;
    bias.push_back(cast<std::int64_t>(std::clamp(room, -0x1p30, 0x1p30)) - 2 * x * INT8_MAX);
  }
  const auto channels = static_cast<std::int64_t>(bias.size());
  next.inputs = {integer_tensor(x_type, {1, terms}, {x}),
                 integer_tensor(first.inputs[1].dtype(), {channels, terms}, weights),
                 integer_tensor(x_type == DType::int16 ? DType::int64 : DType::int32, {channels}, bias)};
}

inline Dump next_dump(const Dump& first, Span<Row> rows, Span<Scaling> scalings, const Target& target,
                      std::size_t accumulations, Span<Binding> catalog) {
  Dump next;
  next.zero_point = target.range.zero_point;
  next.output_min = target.range.lowest;
  next.output_max = target.range.highest;
  Shape shape;
  if (first.layer) {
    // A multiplier of more than 1 would saturate either sum.
    const auto order = [](const Scaling& scaling) {
      return scaling.real <= 1 ? scaling.real : -scaling.real;
    };
    const auto is_smaller = [&](const Scaling& a, const Scaling& b) { return order(a) < order(b); };
    lay_out_layer(rows, *std::max_element(scalings.begin(), scalings.end(), is_smaller), first, accumulations,
                  next);
    next.layer = *Operator::from(*find_binding(catalog, "tflite.FULLY_CONNECTED"), {}, {}, {});
    shape = {1, next.inputs[2].shape()[0]};
  } else {
    lay_out_rows(rows, first.accumulators.dtype(), next);
    shape = next.accumulators.shape();
  }
  next.outputs = integer_tensor(target.dtype, shape, {});
  for (Vector<double>* list : {&next.multiplier, &next.input_scale, &next.weight_scale, &next.output_scale})
    merge_if_equal(*list);
  merge_if_equal(next.shift);
  return next;
}

}  // namespace detail::identification
OPSEM_END_NAMESPACE

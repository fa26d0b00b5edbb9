// From a trial that fails to the smallest that still does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "opsem/check/diff/numbers.hpp"

OPSEM_BEGIN_NAMESPACE

using TrialTest = std::function<bool(const Trial&)>;

struct ShrinkOptions {
  bool keeps_shapes = false;
  std::size_t most_calls = 4000;  ///< of the test

  /// The positions of inputs that stay as they are.
  detail::Vector<std::size_t> held = {};

  /// Inputs beyond so many may be left off the end.
  std::size_t required_inputs = SIZE_MAX;
};

namespace detail::diffing {

/// Each step makes the trial strictly smaller, so the search ends without its budget too.
class Shrinker {
 public:
  Shrinker(Trial failing, const TrialTest& still_fails, const ShrinkOptions& options)
      : best_(std::move(failing)), still_fails_(still_fails), options_(options) {}

  Trial run() && {
    for (std::size_t before = SIZE_MAX; before != steps_ && has_budget();) {
      before = steps_;
      drop_what_is_optional();
      for (std::size_t input = 0; input < best_.inputs.size() && !options_.keeps_shapes; ++input) {
        for (int axis = best_.inputs[input].shape().rank() - 1; axis >= 0; --axis) shrink_axis({input, axis});
      }
      for (std::size_t input = 0; input < best_.inputs.size(); ++input) fill_stretches(input);
      const Vector<Cell> cells = free_cells();
      for (const Cell& cell : cells) simplify(cell, cells);
      if (before == steps_)
        simplify_heaviest_pair(cells.size() == 1 ? free_cells(/*with_zeros=*/true) : cells);
      if (before == steps_) start_from_unit_scales(cells);
    }
    return std::move(best_);
  }

 private:
  bool has_budget() const { return calls_ < options_.most_calls; }

  bool is_held(std::size_t input) const {
    return std::find(options_.held.begin(), options_.held.end(), input) != options_.held.end();
  }

  bool adopt(Trial candidate) {
    if (!has_budget()) return false;
    ++calls_;
    if (!still_fails_(candidate)) return false;
    best_ = std::move(candidate);
    ++steps_;
    return true;
  }

  void drop_what_is_optional() {
    for (std::size_t index = best_.attributes.size(); index-- > 0;) {
      Trial candidate = best_;
      candidate.attributes.erase(candidate.attributes.begin() + static_cast<std::ptrdiff_t>(index));
      adopt(std::move(candidate));
    }
    while (best_.inputs.size() > options_.required_inputs && !is_held(best_.inputs.size() - 1)) {
      if (!adopt({best_.attributes, {best_.inputs.begin(), best_.inputs.end() - 1}})) break;
    }
  }

  Vector<AxisGroup> free_groups(InputAxis lead) const {
    Vector<AxisGroup> groups;
    for (const AxisGroup& group : groups_around(best_, lead)) {
      if (std::none_of(group.begin(), group.end(), [&](InputAxis one) { return is_held(one.input); }))
        groups.push_back(group);
    }
    return groups;
  }

  void shrink_axis(InputAxis lead) {
    while (length_of(best_, {lead}) > 1 && shorten(lead)) continue;
    if (length_of(best_, {lead}) != 1) return;
    const int rank = best_.inputs[lead.input].shape().rank();
    for (const AxisGroup& group : free_groups(lead)) {
      const Trial lower = squeezed(best_, group);
      if (adopt(lower)) return;
      if (!lower.attributes.empty() && adopt({without_axis(lower.attributes, rank, lead.axis), lower.inputs}))
        return;
    }
  }

  /// Takes the most that it can off either end. A short axis may keep any one index.
  bool shorten(InputAxis lead) {
    constexpr std::int64_t short_axis = 8;
    const std::int64_t length = length_of(best_, {lead});
    const Vector<AxisGroup> groups = free_groups(lead);
    const auto keeps = [&](std::int64_t begin, std::int64_t count) {
      return std::any_of(groups.begin(), groups.end(), [&](const AxisGroup& group) {
        return has_budget() && adopt(cut(best_, group, begin, count));
      });
    };
    for (std::int64_t index = 0; length <= short_axis && index < length; ++index) {
      if (keeps(index, 1)) return true;
    }
    for (std::int64_t less = length / 2; less > 0 && length > 2; less /= 2) {
      if (keeps(0, length - less) || keeps(less, length - less)) return true;
    }
    return false;
  }

  /// Sets long runs of elements to 0 or 1, which spares most of the calls for single ones.
  void fill_stretches(std::size_t input) {
    const std::size_t size = is_held(input) ? 0 : best_.inputs[input].size();
    for (std::size_t length = size; length > 3; length = (length + 1) / 2) {
      for (std::size_t begin = 0; begin < size && has_budget(); begin += length) {
        const std::size_t end = std::min(begin + length, size);
        if (!fill(input, begin, end, 0)) fill(input, begin, end, 1);
      }
    }
  }

  bool fill(std::size_t input, std::size_t begin, std::size_t end, std::int64_t value) {
    const Tensor& old = best_.inputs[input];
    const Element number = hard::whole_element(old.dtype(), value);
    Trial candidate = best_;
    Tensor& filled = candidate.inputs[input] = copy_as(old, old.type());
    bool changes = false;
    for (std::size_t position = begin; position < end; ++position) {
      const Element present = hard::element_at(old, position);
      if (present == number || present == 0) continue;
      if (value != 0 && weight_of(old.dtype(), present).first == 0) continue;  // -0 is simpler than 1
      hard::set_element(filled, position, number);
      changes = true;
    }
    return !changes || adopt(std::move(candidate));
  }

  /// Scales and attributes come first, as the data has more room to follow them.
  Vector<Cell> free_cells(bool with_zeros = false) const {
    Vector<Cell> cells;
    add_attribute_cells(best_, cells);
    for (std::size_t input = 0; input < best_.inputs.size(); ++input) {
      if (!is_held(input)) add_scaling_cells(best_, input, cells);
    }
    for (std::size_t input = 0; input < best_.inputs.size(); ++input) {
      const Tensor& tensor = best_.inputs[input];
      for (std::size_t position = 0; !is_held(input) && position < tensor.size(); ++position)
        cells.push_back({Cell::element, input, position, tensor.dtype()});
    }
    const auto is_zero = [&](const Cell& cell) { return !with_zeros && number_at(best_, cell) == 0; };
    cells.erase(std::remove_if(cells.begin(), cells.end(), is_zero), cells.end());
    return cells;
  }

  /// Equal scales, zero points and attributes may have to stay equal, so they are also changed together.
  void simplify(const Cell& cell, const Vector<Cell>& cells) {
    for (bool gained = true; gained && has_budget();) {
      const Element present = number_at(best_, cell);
      Vector<Cell> twins;
      for (std::size_t index = 0; cell.kind != Cell::element && index < cells.size(); ++index) {
        const Cell& other = cells[index];
        if (other.kind != Cell::element && other.dtype == cell.dtype && number_at(best_, other) == present)
          twins.push_back(other);
      }
      const Elements candidates = simpler_than(cell.dtype, present);
      gained = std::any_of(candidates.begin(), candidates.end(), [&](Element number) {
        if (adopt(with_number(best_, cell, number))) return true;
        if (twins.size() < 2) return false;
        Trial together = best_;
        for (const Cell& twin : twins) together = with_number(std::move(together), twin, number);
        return adopt(std::move(together));
      });
    }
  }

  Weight weight(const Cell& cell) const { return weight_of(cell.dtype, number_at(best_, cell)); }

  /// A dividend and its divisor, or a value and its scale, can often move only together.
  void simplify_heaviest_pair(Vector<Cell> cells) {
    if (cells.size() < 2) return;
    for (const std::ptrdiff_t place : {0, 1}) {
      const auto lighter = [&](const Cell& a, const Cell& b) { return weight(a) < weight(b); };
      std::iter_swap(cells.begin() + place, std::max_element(cells.begin() + place, cells.end(), lighter));
    }
    const Weight limit = weight(cells[0]);
    if (cells[0].kind == cells[1].kind && cells[1].owner < cells[0].owner) std::swap(cells[0], cells[1]);
    const auto is_negative_float = [&](const Cell& cell) {
      return is_float(cell.dtype) && weight(cell).second;
    };
    const auto negated = [&](const Trial& trial, const Cell& cell) {
      return with_number(trial, cell, hard::negated(cell.dtype, number_at(trial, cell)));
    };
    if (is_negative_float(cells[0]) && is_negative_float(cells[1]) &&
        adopt(negated(negated(best_, cells[0]), cells[1])))
      return;
    try_plain_pairs(best_, cells[0], cells[1], limit);
  }

  /// A near-tie among several scales survives no single change. With all but the first at 1, plain numbers
  /// often give another.
  void start_from_unit_scales(const Vector<Cell>& cells) {
    Trial base = best_;
    const Cell* scale = nullptr;
    const Cell* heaviest = nullptr;
    for (const Cell& cell : cells) {
      if (cell.kind == Cell::element && (heaviest == nullptr || weight(*heaviest) < weight(cell)))
        heaviest = &cell;
      if (cell.kind != Cell::element && cell.dtype == DType::float64 && scale == nullptr) {
        scale = &cell;
      } else if (cell.kind == Cell::scale || cell.kind == Cell::zero_point) {
        base = with_number(std::move(base), cell,
                           hard::whole_element(cell.dtype, cell.kind == Cell::scale ? 1 : 0));
      }
    }
    if (scale != nullptr && heaviest != nullptr)
      try_plain_pairs(base, *scale, *heaviest, std::max(weight(*scale), weight(*heaviest)));
  }

  /// Gives both cells numbers that are simpler than `limit`.
  void try_plain_pairs(const Trial& base, const Cell& one, const Cell& other, Weight limit) {
    const auto plain = [&](const Cell& cell) {
      return simplest_first(cell.dtype, plain_numbers(cell.dtype, number_at(best_, cell)), limit);
    };
    const Elements firsts = plain(one);
    const Elements seconds = plain(other);
    const auto adopts = [&](std::size_t first, std::size_t second) {
      return first < firsts.size() && second < seconds.size() && has_budget() &&
             adopt(with_number(with_number(base, one, firsts[first]), other, seconds[second]));
    };
    for (std::size_t outer = 0; outer < std::max(firsts.size(), seconds.size()); ++outer) {
      for (std::size_t inner = 0; inner <= outer; ++inner) {
        if (adopts(inner, outer) || (inner < outer && adopts(outer, inner))) return;
      }
    }
  }

  Trial best_;
  const TrialTest& still_fails_;
  const ShrinkOptions& options_;
  std::size_t calls_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace detail::diffing

/// Lowers ranks and dims, drops attributes, and brings elements, scales and attributes toward 0, 1, -1, 2 and
/// so on, for as long as `still_fails`. It is deterministic, and changes no element type. The test also gets
/// trials that an operator would refuse, and should say false to those.
inline Trial shrink(Trial failing, const TrialTest& still_fails, const ShrinkOptions& options = {}) {
  return detail::diffing::Shrinker(std::move(failing), still_fails, options).run();
}

OPSEM_END_NAMESPACE

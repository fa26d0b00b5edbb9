// From a request to resize and a declaration's options, to each axis's table of taps.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "opsem/kernels/resize.hpp"
#include "opsem/op/families/resize/style.hpp"
#include "opsem/rules/round.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Makes one axis's table. Neither of its lengths is 0.
class TapMaker {
 public:
  /// `stored` is the input's length without padding.
  TapMaker(const ResizeStyle& style, const ResizedAxis& axis, std::int64_t stored)
      : style_(style), axis_(axis) {
    table_.input = stored;
    table_.output = axis.output;
    const bool is_same = axis.input == axis.output;
    if (style.shortcut == ResizeShortcut::same_or_double_length &&
        (is_same || axis.output - axis.input == axis.input))
      axis_.scale = 0;
    const bool skips = style.shortcut == ResizeShortcut::same_length_skipped ||
                       style.shortcut == ResizeShortcut::first_row_repeated;
    is_skipped_ = !axis.is_resized || (skips && is_same);
  }

  /// An upper bound, to be checked before `make`.
  double tap_count() const {
    if (is_left_alone()) return 0;
    const bool stretches = style_.window >= ResizeWindow::stretched;
    return static_cast<double>(axis_.output) * (stretches ? 4 * std::fmax(step(), 1) + 3 : 4);
  }

  AxisTaps make() && {
    if (is_left_alone()) return std::move(table_);
    table_.starts.push_back(0);
    for (std::int64_t index = 0; index < axis_.output; ++index) {
      add_taps(index);
      finish_output(index);
    }
    if (style_.integers == ResizedIntegers::weights_of_16_bits) round_weights(bits_that_fill_int16());
    if (style_.integers == ResizedIntegers::weights_of_22_bits) round_weights(22);
    if (is_identity()) table_.starts.clear();
    return std::move(table_);
  }

 private:
  bool is_left_alone() const { return !axis_.is_resized && axis_.input == table_.input; }

  /// Rounds the result of one operation to the type that the framework works in.
  double rounded(double value) const { return style_.in_float64() ? value : static_cast<float>(value); }

  double step() const {
    if (style_.shortcut == ResizeShortcut::single_output && axis_.output == 1) return 0;
    if (style_.arithmetic <= CoordinateArithmetic::by_scale)
      return rounded(1 / (style_.in_float64() ? resize_scale<double>(axis_) : resize_scale<float>(axis_)));
    return style_.in_float64() ? resize_step<double>(style_.mode, axis_)
                               : resize_step<float>(style_.mode, axis_);
  }

  /// The lower neighbour is found in float32, which may round up to it.
  static double floored_in_float32(double at) {
    return std::fmax(at, std::floor(double{static_cast<float>(at)}));
  }

  double coordinate(std::int64_t index) const {
    const bool tests_scale = style_.shortcut == ResizeShortcut::unit_scale || is_skipped_;
    if (tests_scale ? resize_scale<float>(axis_) == 1
                    : style_.shortcut == ResizeShortcut::same_length && axis_.input == axis_.output)
      return static_cast<double>(index);
    if (style_.arithmetic == CoordinateArithmetic::exact)
      return exact_coordinate(style_.mode, axis_, index).value();
    if (style_.arithmetic == CoordinateArithmetic::by_scale)
      return coordinate_by_scale(style_.mode, axis_, index);
    if (style_.in_float64())
      return floored_in_float32(coordinate_by_step(style_.mode, step(), index, /*fused=*/true));
    if (style_.arithmetic == CoordinateArithmetic::by_widened_step &&
        style_.mode == CoordinateMode::half_pixel) {
      const double at = coordinate_by_step(style_.mode, step(), index);
      return style_.filter == ResizeFilter::linear ? at : floored_in_float32(at);
    }
    const bool is_fused =
        style_.arithmetic == CoordinateArithmetic::by_fused_step ||
        (style_.arithmetic == CoordinateArithmetic::fused_but_innermost && !axis_.is_innermost);
    return coordinate_by_step(style_.mode, static_cast<float>(step()), index, is_fused);
  }

  double weight_at(double distance) const {
    return style_.filter == ResizeFilter::linear ? linear_weight(distance)
                                                 : cubic_weight(distance, style_.cubic_a);
  }

  /// Rounded down. Far outside the axis, every position is as good as another.
  std::int64_t position_below(double at) const {
    return index_within(std::floor(at), -(1LL << 52), 1LL << 52);
  }

  void add(std::int64_t position, double weight) {
    const std::int64_t inside = clamp(position, 0, axis_.input - 1);
    if (inside != position && style_.edge == ResizeEdge::excluded) {
      if (style_.window >= ResizeWindow::stretched) return;
      weight = 0;
    }
    total_ = rounded(total_ + weight);
    const bool folds =
        style_.edge == ResizeEdge::folded || style_.integers == ResizedIntegers::weights_of_16_bits;
    if (folds && tap_end() > table_.starts.back() && table_.sources.back() == inside) {
      table_.weights.back() = rounded(table_.weights.back() + weight);
      return;
    }
    table_.sources.push_back(inside);
    table_.weights.push_back(weight);
    if (style_.zero_weights != ZeroWeights::echoed || is_skipped_) return;
    table_.sources.push_back(inside);
    table_.weights.push_back(0);
  }

  void add_taps(std::int64_t index) {
    total_ = 0;
    if (style_.mode == CoordinateMode::tf_crop_and_resize && axis_.is_resized &&
        !is_inside(coordinate(index))) {
      table_.outside.push_back(index);
      if (style_.integers == ResizedIntegers::truncated_float32) add(0, 0);  // it takes two taps an output
      return add(is_skipped_ ? index : 0, 1);
    }
    if (is_skipped_) return add(index, 1);
    if (style_.shortcut == ResizeShortcut::first_row_repeated) index = 0;
    if (style_.shortcut == ResizeShortcut::same_length_twice && axis_.input == axis_.output) {
      add(index, 1);
      return add(index, 0);
    }
    add_sampled(coordinate(index), index);
  }

  bool is_inside(double at) const { return at >= 0 && at <= static_cast<double>(axis_.input - 1); }

  void add_sampled(double at, std::int64_t index) {
    if (style_.filter == ResizeFilter::nearest) return add(nearest_index(style_.rounding, axis_, at), 1);
    if (style_.arithmetic == CoordinateArithmetic::exact) return add_exact(index);
    switch (style_.window) {
      case ResizeWindow::neighbours:
      case ResizeWindow::float64_neighbours:
      case ResizeWindow::tabulated: add_neighbours(at, index); break;
      case ResizeWindow::differences: add_differences(at); break;
      case ResizeWindow::stretched: add_stretched(rounded(at + 0.5)); break;
      case ResizeWindow::pillow:
        add_stretched(rounded(style_.arithmetic == CoordinateArithmetic::by_scale
                                  ? at + 0.5
                                  : unfused(step() * (static_cast<double>(index) + 0.5))));
        break;
      case ResizeWindow::triangle:
      case ResizeWindow::eager_triangle: add_triangle(at); break;
    }
    if (style_.edge == ResizeEdge::excluded || style_.window >= ResizeWindow::stretched) normalize();
  }

  /// Takes each distance from the coordinate's own fraction, so that a long axis costs no precision.
  void add_exact(std::int64_t index) {
    const CoordinateRatio at = exact_coordinate(style_.mode, axis_, index);
    const bool stretches = style_.window == ResizeWindow::stretched && step() > 1;
    const CoordinateRatio scale = stretches ? exact_scale(axis_) : CoordinateRatio{1, 1};
    const double reach = style_.radius() / scale.value();
    for (std::int64_t tap = position_below(at.value() - reach); tap <= position_below(at.value() + reach) + 1;
         ++tap) {
      const double offset = std::fma(static_cast<double>(tap), at.denominator, -at.numerator);
      add(tap, weight_at(offset * scale.numerator / (at.denominator * scale.denominator)));
    }
    if (stretches || style_.edge == ResizeEdge::excluded) normalize();
  }

  void add_neighbours(double at, std::int64_t index) {
    const bool is_clamped = style_.edge == ResizeEdge::clamped;
    if (is_clamped || style_.edge == ResizeEdge::clamped_below) at = std::fmax(at, 0);
    const bool is_unrounded =
        style_.window == ResizeWindow::float64_neighbours && style_.mode == CoordinateMode::half_pixel;
    const std::int64_t below =
        position_below(is_unrounded ? std::fmax(coordinate_by_step(style_.mode, step(), index), 0) : at);
    double fraction = is_clamped && below >= axis_.input - 1 ? 0.5 : at - static_cast<double>(below);
    if (style_.window == ResizeWindow::tabulated) fraction = std::nearbyint(fraction * 1024) / 1024;
    if (style_.integers == ResizedIntegers::weights_of_10_bits) fraction = std::floor(fraction * 1024) / 1024;
    if (style_.filter == ResizeFilter::linear) {
      add(below, 1 - fraction);
      return add(below + 1, fraction);
    }
    for (int tap = -1; tap <= 2; ++tap) {
      add(below + tap,
          style_.arithmetic == CoordinateArithmetic::by_scale
              ? cubic_neighbour_weight(tap, static_cast<float>(fraction), static_cast<float>(style_.cubic_a))
              : weight_at(tap - fraction));
    }
  }

  /// Three taps, so that an infinity gives the NaN that its difference does.
  void add_differences(double at) {
    const std::int64_t below = position_below(at);
    const double fraction = at - std::floor(at);
    add(fraction > 0 ? below + 1 : below, fraction);
    add(below, -fraction);
    add(below, 1);
  }

  /// `centre` counts from the start of the first element, not from its middle.
  void add_stretched(double centre) {
    const double stretch = std::fmax(step(), 1);
    const double inverse = rounded(1 / stretch);
    const double reach = unfused(style_.radius() * stretch);
    const std::int64_t end = position_below(rounded(centre + reach) + 0.5);
    for (std::int64_t tap = position_below(rounded(centre - reach) + 0.5); tap < end; ++tap) {
      const double distance = unfused(rounded(rounded(static_cast<double>(tap) - centre) + 0.5) * inverse);
      const bool is_float32_cubic = !style_.in_float64() && style_.radius() == 2;
      add(tap, is_float32_cubic
                   ? cubic_weight(static_cast<float>(distance), static_cast<float>(style_.cubic_a))
                   : rounded(weight_at(rounded(distance))));
    }
  }

  void add_triangle(double at) {
    const double scale = style_.scales_triangle ? resize_scale<float>(axis_) : 1;
    const std::int64_t reach = scale > 1 ? 2 : position_below(std::ceil(rounded(2 / scale)));
    const std::int64_t middle = position_below(std::round(at));
    for (std::int64_t tap = middle - reach; tap <= middle + reach; ++tap)
      add(tap, linear_weight(rounded(unfused(scale * rounded(at - static_cast<double>(tap))))));
  }

  void normalize() {
    if (total_ == 0) return;
    const bool by_inverse = style_.integers == ResizedIntegers::weights_of_22_bits;
    for (auto tap = static_cast<std::size_t>(table_.starts.back()); tap < table_.weights.size(); ++tap) {
      double& weight = table_.weights[tap];
      weight = by_inverse ? rounded(weight * rounded(1 / total_)) : weight / total_;
    }
  }

  /// Moves the last output's taps from the padded axis to the stored one, and drops those that add nothing.
  void finish_output(std::int64_t index) {
    const auto first = static_cast<std::size_t>(table_.starts.back());
    std::size_t kept = first;
    for (std::size_t tap = first; tap < table_.sources.size(); ++tap) {
      const std::int64_t source = table_.sources[tap] - axis_.padding_before;
      const bool is_padding = source < 0 || source >= table_.input;
      if (style_.filter == ResizeFilter::nearest) {
        if (is_padding) table_.outside.push_back(index);
      } else if (is_padding || (table_.weights[tap] == 0 && style_.zero_weights == ZeroWeights::skipped)) {
        continue;
      }
      table_.sources[kept] = is_padding ? 0 : source;
      table_.weights[kept++] = table_.weights[tap];
    }
    table_.sources.resize(kept);
    table_.weights.resize(kept);
    const auto count = static_cast<std::int64_t>(kept - first);
    table_.width = index == 0 || table_.width == count ? count : 0;
    table_.starts.push_back(tap_end());
  }

  std::int64_t tap_end() const { return static_cast<std::int64_t>(table_.sources.size()); }

  int bits_that_fill_int16() const {
    double largest = 0;
    for (const double weight : table_.weights) largest = std::fmax(largest, weight);
    int bits = 0;
    while (bits < 22 && std::ldexp(largest, bits + 1) + 0.5 < 0x1p15) ++bits;
    return bits;
  }

  void round_weights(int bits) {
    for (double& weight : table_.weights) weight = std::ldexp(std::round(std::ldexp(weight, bits)), -bits);
  }

  bool is_identity() const {
    bool holds = table_.width == 1 && table_.input == table_.output;
    for (std::size_t tap = 0; holds && tap < table_.sources.size(); ++tap)
      holds = table_.sources[tap] == static_cast<std::int64_t>(tap) && table_.weights[tap] == 1;
    return holds;
  }

  const ResizeStyle& style_;
  ResizedAxis axis_;
  AxisTaps table_;
  bool is_skipped_ = false;
  double total_ = 0;  ///< of the weights of the output at hand
};

}  // namespace detail
OPSEM_END_NAMESPACE

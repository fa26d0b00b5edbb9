// Holds many recipes against one source on the same hard inputs, and says of each where it differs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "opsem/check/compare.hpp"
#include "opsem/check/hard_inputs.hpp"
#include "opsem/convert/recipes/elementwise.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

struct Finding {
  enum Kind : std::uint8_t { agrees, agrees_but_for_corners, differs, cannot_run, is_unknown };

  Kind kind = agrees;
  Names corners = {};
  std::size_t differences = 0;
  std::string message = {};  ///< why it cannot run, or is unknown
};

/// Large shapes get fewer trials.
inline TrialOptions trials_for(const TensorTypes& types, std::size_t count) {
  constexpr std::int64_t most_elements = 1 << 22;
  const std::int64_t size = std::max<std::int64_t>(element_count(types[0].shape).value_or(1), 1);
  TrialOptions options;
  options.dtypes = set_of(types[0].dtype);
  options.types = types;
  options.count = std::min(count, static_cast<std::size_t>(std::max<std::int64_t>(most_elements / size, 4)));
  return options;
}

/// A recipe has just these inputs.
inline bool has_types(const Trial& trial, const TensorTypes& types) {
  const auto fits = [](const Tensor& input, const TensorType& type) {
    return input.dtype() == type.dtype && !input.type().weak;
  };
  return std::equal(trial.inputs.begin(), trial.inputs.end(), types.begin(), types.end(), fits);
}

class Survey {
 public:
  Survey(const Operator& source, const TensorTypes& types, std::size_t count)
      : source_(&source), types_(types) {
    status_ = for_each_trial(source, trials_for(types, count), [&](const Trial& trial) {
      if (!has_types(trial, types)) return true;
      Reply reply = reply_to(source, trial.inputs);
      if (reply.status.has_outputs()) samples_.push_back({trial.inputs, std::move(reply)});
      return true;
    });
    if (status_ && samples_.empty()) status_ = invalid(source.name(), ": no hard input has these types");
  }

  const Status& status() const { return status_; }

  /// It stops at the first difference that no corner covers.
  Finding examine(const Operator& recipe, const Corners& corners, std::size_t most_trials) const {
    const Status runs = recipe.infer(types_).status();
    if (!runs)
      return {runs.answer() == Answer::refused ? Finding::cannot_run : Finding::is_unknown,
              {},
              0,
              runs.message()};
    Tally tally = {corners, Vector<std::size_t>(corners.size())};
    Finding finding = {Finding::is_unknown};
    for (const auto& [inputs, want] : Span<Sample>(samples_.data(), std::min(samples_.size(), most_trials))) {
      const Reply got = reply_to(recipe, inputs);
      if (got.status.answer() == Answer::unsupported) {
        finding.message = got.status.message();
        continue;
      }
      finding.kind = Finding::agrees;
      if (!compare({inputs, want, got}, tally)) return {Finding::differs};
    }
    for (std::size_t index = 0; index < corners.size(); ++index) {
      finding.differences += tally.counts[index];
      bool is_included = false;
      for (std::size_t later = index + 1; later < corners.size() && corners[later].includes_previous; ++later)
        is_included = is_included || tally.counts[later] > 0;
      if (tally.counts[index] > 0 && !is_included) finding.corners.push_back(corners[index].text);
    }
    if (finding.differences > 0) finding.kind = Finding::agrees_but_for_corners;
    return finding;
  }

 private:
  struct Sample {
    Tensors inputs;
    Reply reply;
  };

  struct Tally {
    bool add(const Site& site) {
      for (std::size_t index = 0; index < corners.size(); ++index) {
        if (corners[index].covers(site)) return ++counts[index] > 0;
      }
      return false;
    }

    const Corners& corners;
    Vector<std::size_t> counts;
  };

  static bool has_same_form(const Reply& a, const Reply& b) {
    const auto alike = [](const Tensor& x, const Tensor& y) {
      return x.dtype() == y.dtype() && x.shape() == y.shape();
    };
    return std::equal(a.outputs.begin(), a.outputs.end(), b.outputs.begin(), b.outputs.end(), alike);
  }

  static Vector<std::size_t> positions_at_odds(const Reply& want, const Reply& got, std::size_t output) {
    std::optional<Tolerance> tolerance;
    if (is_float(want.outputs[output].dtype()) && (want.tolerance || got.tolerance)) {
      const Tolerance a = want.tolerance.value_or(Tolerance{});
      const Tolerance b = got.tolerance.value_or(Tolerance{});
      tolerance = {a.relative + b.relative, a.absolute + b.absolute};
    }
    const auto unequal = differing_positions(got.outputs[output], want.outputs[output], tolerance);
    Vector<std::size_t> doubtful;
    Vector<std::size_t> positions;
    std::set_union(unequal.begin(), unequal.end(), got.unspecified[output].begin(),
                   got.unspecified[output].end(), std::back_inserter(doubtful));
    std::set_difference(doubtful.begin(), doubtful.end(), want.unspecified[output].begin(),
                        want.unspecified[output].end(), std::back_inserter(positions));
    return positions;
  }

  /// `whole` has no position yet. False on a difference outside the corners.
  bool compare(Site whole, Tally& tally) const {
    // The element that the source leaves open may be the one that is refused.
    if (!whole.recipe.status.has_outputs() && !whole.source.status) return true;
    if (!has_same_form(whole.source, whole.recipe)) return tally.add(whole);
    for (std::size_t output = 0; output < whole.source.outputs.size(); ++output) {
      const auto positions = positions_at_odds(whole.source, whole.recipe, output);
      if (positions.empty()) continue;
      const Vector<Shape> strides = operand_strides(whole);
      for (std::size_t at = 0; strides.empty() && at < whole.inputs[0].size(); ++at)
        whole.operands.include(whole.inputs[0], at);
      const auto& open = whole.recipe.unspecified[output];
      for (const std::size_t position : positions) {
        Site site = whole;
        site.position = position;
        site.want = hard::real_at(whole.source.outputs[output], position);
        site.got = hard::real_at(whole.recipe.outputs[output], position);
        site.is_open = std::binary_search(open.begin(), open.end(), position);
        add_operands(site, position, strides);
        if (!tally.add(site)) return false;
      }
    }
    return true;
  }

  /// How each input's position follows from the result's coordinates. Nothing for a pool or a resize.
  Vector<Shape> operand_strides(const Site& site) const {
    if (!source_->signature().is_elementwise) return {};
    const TensorTypes types = constant_types(site.inputs);
    const int rank = site.source.outputs[0].shape().rank();
    Vector<int> axes(types.size(), 0);
    if (is_pointwise(*source_)) {
      const PointwiseCall call(source_->meaning(), types, Form::values);
      for (const CallInput& input : call.inputs) axes[input.index] = input.axis;
    } else if (types.size() > 1 && types[1].shape.rank() == 1) {
      const auto axis = source_->meaning().integer("quant_axis", source_->meaning().integer("axis", 0));
      std::fill(axes.begin() + 1, axes.end(), static_cast<int>(axis < 0 ? axis + rank : axis));
    }
    Vector<Shape> strides;
    for (std::size_t index = 0; index < types.size(); ++index) {
      Shape& each = strides.emplace_back(pad_with_ones(types[index].shape, axes[index], rank));
      std::int64_t step = 1;
      for (int axis = rank - 1; axis >= 0; --axis)
        step *= std::exchange(each[axis], each[axis] == 1 ? 0 : step);
    }
    return strides;
  }

  static void add_operands(Site& site, std::size_t position, const Vector<Shape>& strides) {
    const Shape place = coordinates_of(static_cast<std::int64_t>(position), site.source.outputs[0].shape());
    for (std::size_t index = 0; index < strides.size(); ++index) {
      std::int64_t at = 0;
      for (int axis = 0; axis < place.rank(); ++axis) at += place[axis] * strides[index][axis];
      const Tensor& input = site.inputs[index];
      if (static_cast<std::size_t>(at) >= input.size()) continue;
      site.operands.include(input, static_cast<std::size_t>(at));
      if (index < 2) (index == 0 ? site.x : site.y) = hard::real_at(input, static_cast<std::size_t>(at));
      if (index == 0) site.x_bits = hard::element_at(input, static_cast<std::size_t>(at));
    }
  }

  const Operator* source_;
  TensorTypes types_;
  Status status_;
  Vector<Sample> samples_;
};

}  // namespace detail::recipes
OPSEM_END_NAMESPACE

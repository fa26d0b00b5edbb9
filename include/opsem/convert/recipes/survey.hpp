// Holds many recipes against one source on the same hard inputs, and says of each where it differs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "opsem/check/diff/compare_replies.hpp"
#include "opsem/check/hard_inputs.hpp"
#include "opsem/convert/recipes/request.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

struct Finding {
  enum Kind : std::uint8_t { agrees, agrees_but_for_corners, differs, cannot_run, is_unknown };

  Kind kind = agrees;
  Names corners = {};
  std::size_t differences = 0;
  std::string message = {};  ///< why it cannot run, or is unknown
};

/// Roughly, in elements.
inline std::int64_t work_of(const Operator& op, const TensorTypes& types) {
  std::int64_t work = std::max<std::int64_t>(element_count(types[0].shape).value_or(1), 1);
  if (const auto outputs = op.infer(types))
    work = std::max(
        {work, element_count(outputs->front().shape).value_or(0), op.flops(types)->value_or(0) / 16});
  return work;
}

/// Large shapes get fewer trials.
inline TrialOptions trials_for(const Operator& op, const TensorTypes& types, std::size_t count) {
  constexpr std::int64_t most_work = 1 << 20;
  TrialOptions options;
  options.dtypes = set_of(types[0].dtype);
  options.types = types;
  options.mix_types = false;
  options.count =
      std::min(count, static_cast<std::size_t>(std::max<std::int64_t>(most_work / work_of(op, types), 3)));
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
  Survey(const Request& request, const TensorTypes& types) : request_(&request), types_(types) {
    const Operator& source = request.source;
    status_ = for_each_trial(source, trials_for(source, types, request.trials), [&](const Trial& trial) {
      if (!has_types(trial, types)) return true;
      Reply reply = reply_to(source, trial.inputs);
      if (reply.status.has_outputs()) samples_.push_back({trial.inputs, std::move(reply)});
      return true;
    });
    if (status_ && samples_.empty()) status_ = invalid(source.name(), ": no hard input has these types");
  }

  const Status& status() const { return status_; }

  /// A shrunk counterexample shows a corner apart from those that came with it.
  void add(const DiffCall& call) { samples_.push_back({call.inputs, call.reply}); }

  /// It stops at the first difference that no corner covers.
  Finding examine(const Operator& recipe, const Corners& corners, std::size_t most_trials) const {
    const Status runs = recipe.infer(types_).status();
    if (!runs)
      return {runs.answer() == Answer::refused ? Finding::cannot_run : Finding::is_unknown,
              {},
              0,
              runs.message()};
    Tally tally = {corners, {}, types_[0].shape.is_static() ? ~Tally::Set{0} : 0};
    for (auto sample = samples_.begin(); sample != samples_.end() && tally.of_every_call != 0; ++sample)
      tally.of_every_call &=
          tally.covering({sample->inputs, sample->reply, sample->reply}, /*of_whole_call=*/true);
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
    if (tally.differences == 0) return finding;
    return {Finding::agrees_but_for_corners, tally.needed_corners(), tally.differences};
  }

 private:
  struct Sample {
    Tensors inputs;
    Reply reply;
  };

  struct Tally {
    using Set = std::uint32_t;  ///< a bit for each corner

    Set covering(const Site& site, bool of_whole_call) const {
      Set set = 0;
      for (std::size_t index = 0; index < corners.size(); ++index) {
        if (corners[index].is_of_whole_call == of_whole_call && corners[index].covers(site))
          set |= 1U << index;
      }
      return set;
    }

    bool add(const Site& site, Set of_call) {
      ++differences;
      return *covers.insert((of_call & ~of_every_call) | covering(site, /*of_whole_call=*/false)).first != 0;
    }

    /// They cover every difference, and none can be spared.
    Names needed_corners() const {
      Set kept = ~Set{0};
      Names names;
      for (std::size_t index = corners.size(); index-- > 0;) {
        const Set fewer = kept & ~(1U << index);
        if (std::all_of(covers.begin(), covers.end(), [&](Set set) { return (set & fewer) != 0; })) {
          kept = fewer;
        } else {
          names.insert(names.begin(), corners[index].text);
        }
      }
      return names;
    }

    const Corners& corners;
    std::set<Set> covers;
    Set of_every_call;  ///< where the shapes are fixed, these are no corners
    std::size_t differences = 0;
  };

  /// Those that the recipe gets wrong, or leaves open though the source does not.
  static Vector<std::size_t> positions_at_odds(const Reply& want, const Reply& got, std::size_t output) {
    const auto unequal = diffing::unequal_positions(want, got, output);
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
    if (diffing::compare_types(whole.source.outputs, whole.recipe.outputs))
      return tally.add(whole, tally.covering(whole, /*of_whole_call=*/true));
    for (std::size_t output = 0; output < whole.source.outputs.size(); ++output) {
      const auto positions = positions_at_odds(whole.source, whole.recipe, output);
      if (positions.empty()) continue;
      const Tally::Set of_call = tally.covering(whole, /*of_whole_call=*/true);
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
        if (!tally.add(site, of_call)) return false;
      }
    }
    return true;
  }

  /// How each input's position follows from the result's coordinates. Nothing for a pool or a resize.
  Vector<Shape> operand_strides(const Site& site) const {
    const Meaning& meaning = request_->meaning;
    if (!request_->source.signature().is_elementwise) return {};
    const TensorTypes types = constant_types(site.inputs);
    const int rank = site.source.outputs[0].shape().rank();
    Vector<int> axes;
    for (const TensorType& type : types) axes.push_back(rank - type.shape.rank());
    if (is_pointwise(request_->source)) {
      const PointwiseCall call(meaning, types, Form::values);
      for (const CallInput& input : call.inputs) axes[input.index] = input.axis;
    } else if (types.size() > 1 && types[1].shape.rank() == 1 && !is_clip(request_->source)) {
      const auto axis = meaning.integer("quant_axis", meaning.integer("axis", 0));
      std::fill(axes.begin() + 1, axes.end(), static_cast<int>(axis < 0 ? axis + rank : axis));
    }
    Vector<Shape> strides;
    for (std::size_t index = 0; index < types.size(); ++index) {
      if (axes[index] < 0) return {};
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

  const Request* request_;
  TensorTypes types_;
  Status status_;
  Vector<Sample> samples_;
};

}  // namespace detail::recipes
OPSEM_END_NAMESPACE

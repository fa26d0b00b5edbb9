// Picks the shortest sketch that holds, or else the closest, and has `diff` judge it on every backend.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "opsem/convert/recipes/recipe.hpp"
#include "opsem/convert/recipes/survey.hpp"
#include "opsem/graph/as_operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

inline std::string list_types(const TensorTypes& types) {
  std::string list;
  for (const TensorType& type : types) append_item(list, to_string(type));
  return list;
}

class Chooser {
 public:
  Chooser(const Request& request, Candidates candidates)
      : request_(request), corners_(std::move(candidates.first_corners)), obstacle_(candidates.obstacle) {
    for (const Corners& more : {corners_of_values(), candidates.last_corners})
      corners_.insert(corners_.end(), more.begin(), more.end());
    std::set<std::string> seen;
    for (Sketch& sketch : candidates.sketches) {
      if (seen.insert(sketch.outline()).second) sketches_.push_back(std::move(sketch));
    }
    std::stable_sort(sketches_.begin(), sketches_.end(), [&](const Sketch& a, const Sketch& b) {
      return std::pair(assumes(a), a.size()) < std::pair(assumes(b), b.size());
    });
  }

  /// `outline` is the same for recipes that can be shown as one.
  Result<Recipe> choose(std::string& outline) {
    if (const Status status = survey(sketches_[0].types()).status(); !status) return status;
    const MapTarget& target = request_.target;
    Vector<Runtime> runtimes = target.others;
    runtimes.insert(runtimes.begin(), target.asked);
    // OpenVINO's core lacks many kernels that a valid model needs.
    if (target.dialect == Dialect::openvino && target.asked.name.backend.empty() && !can_run(runtimes[0]) &&
        can_run(runtimes[1]))
      std::swap(runtimes[0], runtimes[1]);

    Recipe recipe = {set_of(request_.types[0].dtype), {}, MapVerdict::no_exact_mapping};
    const Sketch* chosen = first_that_holds(runtimes[0], recipe);
    if (chosen == nullptr) chosen = closest(runtimes[0], recipe);
    if (chosen == nullptr) {
      recipe.reason = outline = "the target lacks an operator or an attribute that each recipe needs";
      return recipe;
    }
    recipe.graph = *chosen->graph(runtimes[0]);
    recipe.has_sample_shapes = assumes(*chosen);
    conclude(recipe);
    add_shorter(*chosen, runtimes[0], recipe);
    if (runtimes.size() > 1) recipe.checks.push_back(check(*chosen, runtimes[1]));
    for (const Runtime& runtime : target.older) add_if_other(*chosen, runtime, recipe.checks);
    outline = chosen->outline() + outline_of_verdicts(recipe);
    return recipe;
  }

 private:
  /// These rule out most wrong sketches, at a fraction of the cost of `diff`.
  static constexpr std::size_t first_trials = 24;

  static std::string outline_of_verdicts(const Recipe& recipe) {
    std::string text;
    for (const RecipeCheck& check : recipe.checks) {
      text += concat('|', check.backend, holds(check.verdict) ? "" : name_of(check.verdict),
                     check.remark.empty() ? "" : "?");
      for (const std::string& corner : check.except) text += corner;
    }
    for (const std::string& corner : recipe.shorter_except) text += concat('|', corner);
    return text;
  }

  Survey& survey(const TensorTypes& types) {
    return surveys_.try_emplace(list_types(types), request_, types).first->second;
  }

  bool assumes(const Sketch& sketch) const {
    return list_types(sketch.types()) != list_types(request_.types);
  }

  Result<Operator> operator_of(const Sketch& sketch, const Runtime& runtime) const {
    auto graph = sketch.graph(runtime);
    return graph ? as_operator(std::move(*graph), "the recipe") : graph.status();
  }

  bool can_run(const Runtime& runtime) const {
    return std::any_of(sketches_.begin(), sketches_.end(), [&](const Sketch& sketch) {
      const auto op = operator_of(sketch, runtime);
      return op && op->infer(sketch.types());
    });
  }

  /// On the inputs that the sketch is for.
  Finding examine(const Sketch& sketch, const Runtime& runtime, const Corners& corners,
                  std::size_t most_trials = SIZE_MAX) {
    const auto op = operator_of(sketch, runtime);
    if (!op) return {Finding::cannot_run, {}, 0, op.status().message()};
    const Survey& trials = survey(sketch.types());
    if (!trials.status()) return {Finding::is_unknown, {}, 0, trials.status().message()};
    return trials.examine(*op, corners, most_trials);
  }

  Finding glance(const Sketch& sketch, const Runtime& runtime) {
    return examine(sketch, runtime, {}, first_trials);
  }

  /// Shrinking costs more than searching, so it waits for a difference.
  Result<DiffReport> run_diff(const Sketch& sketch, const Runtime& runtime, bool differs_at_once) const {
    constexpr std::int64_t most_shrunk = 4096;
    const Operator recipe = *operator_of(sketch, runtime);
    DiffOptions options;
    options.inputs =
        trials_for(request_.source, sketch.types(),
                   differs_at_once ? std::min(request_.trials, 2 * first_trials) : request_.trials);
    const bool may_shrink = request_.shrinks && work_of(request_.source, sketch.types()) <= most_shrunk;
    options.shrinks = may_shrink && differs_at_once;
    auto report = diff(request_.source, recipe, options);
    if (!report || !report->difference || options.shrinks == may_shrink) return report;
    options.shrinks = true;
    return diff(request_.source, recipe, options);
  }

  RecipeCheck check(const Sketch& sketch, const Runtime& runtime) {
    RecipeCheck result = {MapTarget::label(runtime), MapVerdict::differ};
    const Finding first = glance(sketch, runtime);
    if (first.kind >= Finding::cannot_run) {
      if (first.kind == Finding::is_unknown) result.verdict = MapVerdict::unsupported;
      result.remark = first.message;
      return result;
    }
    auto report = run_diff(sketch, runtime, first.kind != Finding::agrees);
    if (!report) return {result.backend, MapVerdict::unsupported, {}, {}, report.status().message()};
    if (report->difference) survey(sketch.types()).add(report->difference->a);
    if (report->difference || first.kind != Finding::agrees) {
      result.except = examine(sketch, runtime, corners_).corners;
    } else {
      result.verdict = report->verdict == DiffVerdict::proved_equal ? MapVerdict::proved_equal
                                                                    : MapVerdict::no_difference_found;
    }
    result.report = std::move(*report);
    result.may_fuse = runtime.fuses_nodes() && sketch.size() > 1;
    return result;
  }

  const Sketch* first_that_holds(const Runtime& runtime, Recipe& recipe) {
    for (const Sketch& sketch : sketches_) {
      if (glance(sketch, runtime).kind != Finding::agrees) continue;
      recipe.checks = {check(sketch, runtime)};
      if (holds(recipe.checks[0].verdict)) return &sketch;
    }
    return nullptr;
  }

  const Sketch* closest(const Runtime& runtime, Recipe& recipe) {
    const Sketch* best = nullptr;
    Finding its;
    const auto distance = [&](const Sketch& sketch, const Finding& finding) {
      // One that agrees here has failed `diff`.
      const auto kind = finding.kind == Finding::agrees ? Finding::differs : finding.kind;
      return std::tuple(kind, assumes(sketch), finding.corners.size(), sketch.size(), finding.differences);
    };
    for (const Sketch& sketch : sketches_) {
      if (!sketch.graph(runtime)) continue;
      Finding finding = examine(sketch, runtime, corners_);
      if (best != nullptr && distance(sketch, finding) >= distance(*best, its)) continue;
      best = &sketch;
      its = std::move(finding);
    }
    if (best != nullptr) recipe.checks = {check(*best, runtime)};
    return best;
  }

  void conclude(Recipe& recipe) const {
    const RecipeCheck& own = recipe.checks[0];
    recipe.except = own.except;
    recipe.verdict =
        own.verdict == MapVerdict::differ && own.except.empty() ? MapVerdict::no_exact_mapping : own.verdict;
    if (holds(recipe.verdict)) return;
    recipe.reason = own.remark.empty() ? obstacle_ : own.remark;
    if (recipe.reason.empty() && own.except.empty())
      recipe.reason = "every recipe of the table differs on ordinary inputs";
  }

  void add_shorter(const Sketch& chosen, const Runtime& runtime, Recipe& recipe) {
    for (const Sketch* sketch = sketches_.data(); sketch != &chosen; ++sketch) {
      if (sketch->size() >= chosen.size()) continue;
      const Finding finding = examine(*sketch, runtime, corners_);
      if (finding.kind != Finding::agrees_but_for_corners) continue;
      recipe.shorter = *sketch->graph(runtime);
      recipe.shorter_except = finding.corners;
      return;
    }
  }

  static bool depends_on_release(const Graph& graph) {
    for (const Node& node : graph.nodes) {
      for (const Term& term : node.op.meaning().terms) {
        if (Version{} < term.condition.since || term.condition.before < after_all_versions) return true;
      }
    }
    return false;
  }

  void add_if_other(const Sketch& sketch, const Runtime& older, Vector<RecipeCheck>& checks) {
    Runtime newest = older;
    newest.name.release.clear();
    const auto then = sketch.graph(older);
    const auto now = sketch.graph(newest);
    if (!then || !now || !(depends_on_release(*then) || depends_on_release(*now))) return;
    const RecipeCheck& known = checks[checks[0].backend == MapTarget::label(newest) ? 0 : 1];
    const Finding finding = examine(sketch, older, corners_);
    if (finding.corners != known.except || (finding.kind == Finding::agrees) != holds(known.verdict))
      checks.push_back(check(sketch, older));
  }

  const Request& request_;
  Corners corners_;
  std::string obstacle_;
  Sketches sketches_;
  std::map<std::string, Survey> surveys_;
};

}  // namespace detail::recipes
OPSEM_END_NAMESPACE

// Searches the catalog for operators that give what a wrong kernel gave.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/diff/translation.hpp"
#include "opsem/check/matches/call.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

/// The names that differ from `base` in one of release, backend, opset and attribute.
class Variations {
 public:
  Variations(const Declaration& declaration, const OperatorName& base) : base_(base) {
    const Vector<Term> terms = declaration.terms();
    bool changes_with_releases = false;
    for (const auto& [condition, setting] : terms) {
      changes_with_releases |= Version{} < condition.since || condition.before < after_all_versions;
      if (setting.kind == Setting::Kind::attribute) vary(setting);
      for (const int opset : {condition.since_opset, condition.before_opset}) {
        if (opset <= 1 || opset == after_all_opsets) continue;
        set("opset", opset - 1);
        set("opset", opset);
      }
    }
    for_each_word(declaration.framework.backends, [&](std::string_view backend) {
      add({base.op, base.release, std::string(backend), base.attributes});
    });
    for (auto term = terms.rbegin(); changes_with_releases && term != terms.rend(); ++term) {
      if (term->setting.kind == Setting::Kind::evidence)
        add({base.op, std::string(term->setting.word), base.backend, base.attributes});
    }
  }

  Vector<OperatorName> names;

 private:
  void add(const OperatorName& name) {
    std::string text = to_string(name);
    if (std::find(texts_.begin(), texts_.end(), text) != texts_.end()) return;
    texts_.push_back(std::move(text));
    names.push_back(name);
  }

  void set(std::string_view attribute, const AttributeValue& value) {
    OperatorName name = {base_.op, base_.release, base_.backend, {}};
    for (const Attribute& kept : base_.attributes) {
      if (kept.name != attribute) name.attributes.push_back(kept);
    }
    name.attributes.emplace_back(attribute, value);
    add(name);
  }

  void vary(const Setting& attribute) {
    const auto type = static_cast<AttributeType>(attribute.value);
    if (type == AttributeType::choice)
      for_each_word(attribute.text, [&](std::string_view word) { set(attribute.aspect, word); });
    for (const int value : {0, 1}) {
      if (type == AttributeType::boolean) set(attribute.aspect, value == 1);
      if (type == AttributeType::integer && is_one_of(attribute.word, "0|1|-1")) set(attribute.aspect, value);
    }
    if (type == AttributeType::integer && attribute.aspect == "axis") set(attribute.aspect, -1);
  }

  const OperatorName& base_;
  Vector<std::string> texts_;
};

enum class Fit : std::uint8_t { exact, rough };

/// An operator that the kernel may be following, asked in its own terms.
class Rival {
 public:
  Rival(Operator op, const Operator& reference)
      : op_(std::move(op)), is_same_(op_.spelling().op == reference.spelling().op) {
    if (is_same_) return;
    if (auto links = diffing::LinkFinder(reference, op_).link()) links_ = std::move(*links);
    for (const Term& term : op_.meaning().terms) {
      if (term.setting.kind == Setting::Kind::attribute) attributes_.emplace_back(term.setting.aspect);
    }
  }

  const Operator& op() const { return op_; }

  /// The closed operator, and its inputs.
  std::optional<std::pair<Operator, Trial>> pose(const Operator& source, const Trial& trial) const {
    if (!is_same_ && links_.empty()) return std::nullopt;
    const auto own = is_same_ ? trial : translate(source, trial);
    auto closed = own ? op_.with(own->attributes) : own.status();
    if (!closed) return std::nullopt;
    return std::pair(std::move(*closed), *own);
  }

  /// It must give all of the first call, which is the smallest that fails, and have a value for a fair part.
  /// A rough fit accounts for 3/4 of the kernel's mistakes, and for 7/8 of all its results.
  bool explains(Span<Call> calls, Fit fit) {
    std::uint64_t results = 0;
    std::uint64_t mistakes = 0;
    for (const Call& call : calls) {
      results += call.results();
      mistakes += call.differing();
    }
    for (const Call& call : calls) {
      add_to_tally(call);
      if (&call == calls.begin() && (tally_.unequal > 0 || tally_.compared < call.results())) return false;
      if (tally_.unequal > (fit == Fit::exact ? 0 : results / 8) || tally_.unexplained > mistakes / 4)
        return false;
    }
    return tally_.compared > 0 && tally_.compared >= results / 4;
  }

  /// The results that it gave otherwise, in `explains`.
  std::uint64_t exceptions() const { return tally_.unequal; }

 private:
  struct Tally {
    std::uint64_t compared = 0;
    std::uint64_t unequal = 0;
    std::uint64_t unexplained = 0;  ///< of those, where the kernel differs from the reference too
  };

  /// The source's defaults are carried over too: PyTorch drops a reduced axis, and ONNX would keep it.
  Result<Trial> translate(const Operator& source, Trial trial) const {
    for (const diffing::Link& link : links_) {
      const auto& [from, to] = link.places;
      if (from.kind != diffing::Place::attribute || to.kind != diffing::Place::attribute) continue;
      const AttributeValue* value = source.meaning().attribute(from.name);
      if (value != nullptr && diffing::given_attribute(op_, to.name) == nullptr &&
          diffing::value_in(trial.attributes, from.name) == nullptr)
        trial.attributes.emplace_back(from.name, *value);
    }
    return diffing::Translation(source, trial, op_, attributes_).run(links_, 0);
  }

  void add_to_tally(const Call& call) {
    const auto posed = pose(*call.op, call.trial);
    if (!posed || call.got.outputs.empty()) return;
    const auto& [op, trial] = *posed;
    Reply reply = reply_to(op, trial.inputs);
    Reply got = call.got;
    Rows rows;  // of the call, if only some are compared
    const auto table = diffing::refuses_a_value(reply.status) ? Table::of(op, trial) : std::nullopt;
    if (table && table->rows() > 1 && table->rows() == got.outputs[0].size()) {
      rows = table->defined_rows(op);
      reply = reply_to(op, table->take(rows).inputs);
      got.outputs = {gather(got.outputs[0], rows)};
    }
    if (!reply.status.has_outputs()) return;
    keep_outputs(reply, got.outputs.size());
    tally_.compared += diffing::count_defined(reply);
    if (diffing::compare_types(reply.outputs, got.outputs)) {
      tally_.unequal += std::max<std::uint64_t>(call.results(), 1);
      tally_.unexplained += call.differing();
      return;
    }
    for (std::size_t output = 0; output < got.outputs.size(); ++output) {
      for (const std::size_t at : diffing::unequal_positions(reply, got, output)) {
        const std::size_t position = rows.empty() ? at : rows[at];
        if (call.fault.empty() && diffing::is_unspecified(call.want, output, position)) continue;
        ++tally_.unequal;
        if (call.is_wrong(output, position)) ++tally_.unexplained;
      }
    }
  }

  Operator op_;
  bool is_same_;
  Vector<diffing::Link> links_;
  Names attributes_;
  Tally tally_;
};

/// Spares trying the variations of an operator that is of another kind altogether.
inline bool may_be_related(const Rival& rival, const Call& smallest) {
  const auto posed = rival.pose(*smallest.op, smallest.trial);
  if (!posed) return false;
  const auto types = posed->first.infer(constant_types(posed->second.inputs));
  if (!types) return rival.op().signature().is_elementwise && types.status().is_refused_for(Refusal::dtype);
  return (types->front().dtype == DType::bool_) == (smallest.got.outputs[0].dtype() == DType::bool_);
}

inline std::optional<Rival> find_follower(const Binding& binding, Span<Call> calls, const Operator& reference,
                                          Fit fit) {
  const bool is_own = full_name(binding.declaration) == reference.spelling().op;
  const OperatorName base =
      is_own ? reference.spelling() : OperatorName{full_name(binding.declaration), {}, {}, {}};
  const auto rival_named = [&](const OperatorName& name) {
    auto op = Operator::open_from(binding, name.release, name.backend, name.attributes);
    return op ? std::optional(Rival(std::move(*op), reference)) : std::nullopt;
  };
  if (!is_own) {
    auto plain = rival_named(base);
    if (!plain || !may_be_related(*plain, calls[0])) return std::nullopt;
    if (plain->explains(calls, fit)) return plain;
  }
  for (const OperatorName& name : Variations(binding.declaration, base).names) {
    if (auto rival = rival_named(name); rival && rival->explains(calls, fit)) return rival;
  }
  return std::nullopt;
}

/// The reference's own variations first, and then one operator a framework, the best known first.
inline Vector<Rival> find_followers(Span<Call> calls, const Operator& reference, Span<Binding> catalog,
                                    Fit fit) {
  constexpr std::size_t most = 3;
  Vector<Rival> found;
  if (calls[0].got.outputs.empty()) return found;
  if (graph_of(reference) == nullptr) {
    if (auto own = find_follower(reference.binding(), calls, reference, fit))
      found.push_back(std::move(*own));
  }
  constexpr std::string_view best_known = "numpy|onnx|torch|tensorflow|tflite";
  const auto search = [&](std::string_view framework) {
    for (const Binding& binding : catalog) {
      const std::string_view name = binding.declaration.framework.name;
      const auto is_of_it = [&](const Rival& rival) {
        return rival.op().binding().declaration.framework.name == name;
      };
      if (found.size() == most || (framework.empty() ? is_one_of(name, best_known) : name != framework))
        continue;
      if (binding.family->signature.is_elementwise != reference.signature().is_elementwise) continue;
      if (std::any_of(found.begin(), found.end(), is_of_it) ||
          full_name(binding.declaration) == reference.spelling().op)
        continue;
      if (auto rival = find_follower(binding, calls, reference, fit)) found.push_back(std::move(*rival));
    }
  };
  for_each_word(best_known, search);
  if (found.empty()) search({});
  return found;
}

}  // namespace detail::matching
OPSEM_END_NAMESPACE

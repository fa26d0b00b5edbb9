// The two sides, and how one trial becomes a call of each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/diff/report.hpp"
#include "opsem/check/diff/translation.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// A trial is in A's terms. This marks the attributes in it that only B has.
inline constexpr std::string_view of_b_only = "b.";

inline bool is_of_b_only(std::string_view name) { return name.substr(0, of_b_only.size()) == of_b_only; }

inline void add_name(Names& names, std::string_view name) {
  if (!has_name(names, name)) names.emplace_back(name);
}

/// Side 0 is A, and side 1 is B.
class Pairing {
 public:
  /// `fixed` are inputs of A.
  static Result<Pairing> of(const Operator& a, const Operator& b, const Tensors& fixed) {
    auto links = LinkFinder(a, b).link(fixed);
    if (!links) return links.status();
    Pairing pairing(a, b, std::move(*links));
    pairing.fixed_ = fixed;
    pairing.close_from_other_side(0);
    pairing.close_from_other_side(1);
    return pairing;
  }

  const Operator& op(std::size_t side) const { return ops_[side]; }
  Span<Link> links() const { return links_; }

  /// Null if the other side has nothing for it.
  const Link* link_of(std::size_t side, const Place& place) const {
    const auto found = std::find_if(links_.begin(), links_.end(),
                                    [&](const Link& link) { return link.places[side] == place; });
    return found != links_.end() ? &*found : nullptr;
  }

  /// The other side's input that gets this one's tensor.
  std::optional<std::size_t> twin_of(std::size_t side, std::size_t input) const {
    const Link* link = link_of(side, {Place::input, {}, input});
    return link != nullptr && link->joins_inputs() ? std::optional(link->places[1 - side].index)
                                                   : std::nullopt;
  }

  /// Whether an attribute that B was given settles this input or attribute of A.
  bool is_settled_by_b(const Place& place) const {
    const Link* link = link_of(0, place);
    return link != nullptr && link->places[1].kind == Place::attribute &&
           given_attribute(ops_[1], link->places[1].name) != nullptr;
  }

  /// Both get the same inputs in the same order, and the same attributes.
  bool is_one_to_one() const {
    return std::all_of(links_.begin(), links_.end(),
                       [](const Link& link) { return link.places[0] == link.places[1]; });
  }

  Names describe_links() const {
    Names lines;
    for (Link link : links_) {
      for (const std::size_t side : {0U, 1U}) {
        Place& place = link.places[side];
        if (place.kind == Place::input) place.name = input_names(ops_[side])[place.index];
      }
      if (const std::string line = describe(link); !line.empty()) add_name(lines, line);
    }
    for (const std::size_t side : {0U, 1U}) {
      const Names names = input_names(ops_[side]);
      std::string unused;
      for (std::size_t index = 0; index < names.size(); ++index) {
        if (link_of(side, {Place::input, {}, index}) == nullptr &&
            declared_attribute(ops_[side], names[index]) == nullptr &&
            (side == 1 || !has_tensor_at(fixed_, index)))
          append_item(unused, names[index]);
      }
      if (!unused.empty())
        lines.push_back(concat("left out, as only ", side == 0 ? 'A' : 'B', " takes it: ", unused));
    }
    return lines;
  }

  /// A trial that was drawn for `side`, less what the other lacks and this one can do without, in A's terms.
  Result<Trial> shared_part(std::size_t side, Trial trial, bool keeps_attributes) const {
    for (std::size_t index = 0; index < trial.inputs.size(); ++index) {
      if (link_of(side, {Place::input, {}, index}) == nullptr) trial.inputs[index] = {};
    }
    if (side == 0) add_own_fixed(trial.inputs);
    while (!trial.inputs.empty() && trial.inputs.back().type().omitted()) trial.inputs.pop_back();
    for (std::size_t index = trial.attributes.size(); !keeps_attributes && index-- > 0;) {
      if (link_of(side, {Place::attribute, trial.attributes[index].name}) != nullptr) continue;
      Attributes fewer = trial.attributes;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      const auto op = ops_[side].with(fewer);
      if (op && op->infer(constant_types(trial.inputs))) trial.attributes = std::move(fewer);
    }
    return side == 0 ? Result<Trial>(std::move(trial)) : from_b(trial);
  }

  /// `invalid` if the trial leaves A open.
  Result<Operator> closed_a(const Trial& trial) const {
    Attributes own;
    for (const Attribute& attribute : trial.attributes) {
      if (!is_of_b_only(attribute.name)) own.push_back(attribute);
    }
    auto op = ops_[0].with(own);
    return op && op->is_open() ? Result<Operator>(why_open(*op)) : op;
  }

  /// Not yet run: the reply has a status only if there is nothing to run. That is `invalid` for a trial
  /// outside what both sides cover.
  DiffCall call_of_b(const Operator& a, const Trial& trial) const {
    auto own = Translation(a, trial, ops_[1], open_[1]).run(links_, 0);
    if (!own) return {ops_[1], {}, {own.status(), {}, {}, {}}};
    for (const auto& [name, value] : trial.attributes) {
      if (is_of_b_only(name)) own->attributes.emplace_back(name.substr(of_b_only.size()), value);
    }
    auto op = ops_[1].with(own->attributes);
    if (!op) return {ops_[1], std::move(own->inputs), {op.status(), {}, {}, {}}};
    const Status status = op->is_open() ? why_open(*op) : Status();
    return {std::move(*op), std::move(own->inputs), {status, {}, {}, {}}};
  }

 private:
  Pairing(const Operator& a, const Operator& b, Vector<Link> links) : ops_{a, b}, links_(std::move(links)) {}

  static Status why_open(const Operator& op) {
    return invalid(op.name(), ": ", check_required_attributes(op.meaning()).message());
  }

  /// Those that only A takes.
  void add_own_fixed(Tensors& inputs) const {
    for (std::size_t index = 0; index < fixed_.size(); ++index) {
      if (!has_tensor_at(fixed_, index) || link_of(0, {Place::input, {}, index}) != nullptr) continue;
      inputs.resize(std::max(inputs.size(), index + 1));
      inputs[index] = fixed_[index];
    }
  }

  Result<Trial> from_b(const Trial& trial) const {
    const auto b = ops_[1].with(trial.attributes);
    auto result = b ? Translation(*b, trial, ops_[0], open_[0]).run(links_, 1) : b.status();
    for (const auto& [name, value] : trial.attributes) {
      if (result && link_of(1, {Place::attribute, name}) == nullptr)
        result->attributes.emplace_back(concat(of_b_only, name), value);
    }
    if (result) add_own_fixed(result->inputs);
    return result;
  }

  /// Those that the hard inputs choose, as the operator cannot do without them.
  static Names open_attributes(const Operator& op) {
    constexpr std::size_t enough = 2 * dtype_count;
    Names names;
    static_cast<void>(for_each_trial(op, {dtypes::all, 0, enough}, [&](const Trial& trial) {
      for (const Attribute& attribute : trial.attributes) add_name(names, attribute.name);
      return true;
    }));
    return names;
  }

  /// What one side was given and the other leaves open holds for both. Under one name that is settled here.
  void close_from_other_side(std::size_t side) {
    bool is_probed = false;
    for (const Link& link : links_) {
      const Place& own = link.places[side];
      const Place& other = link.places[1 - side];
      if (own.kind != Place::attribute || other.kind != Place::attribute) continue;
      const AttributeValue* given = given_attribute(ops_[1 - side], other.name);
      if (given == nullptr || given_attribute(ops_[side], own.name) != nullptr) continue;
      if (!std::exchange(is_probed, true)) open_[side] = open_attributes(ops_[side]);
      if (own.name != other.name || !has_name(open_[side], own.name)) continue;
      if (const auto closer = ops_[side].with({{own.name, *given}})) ops_[side] = *closer;
    }
  }

  Operator ops_[2];
  Vector<Link> links_;
  Tensors fixed_;
  Names open_[2];  ///< where it matters
};

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

// Chooses types, and the attributes that are one value each. They come first, and the shapes then suit them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "opsem/check/inputs/draft.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

using DTypes = Vector<DType>;

/// The most used first.
inline DTypes in_order_of_use(DTypeSet set) {
  DTypes ordered;
  for (const DTypeSet group : {dtypes::int32, dtypes::float32, dtypes::bytes, dtypes::int64, dtypes::floats,
                               dtypes::integers, dtypes::all}) {
    for_each_dtype(set & group, [&](DType dtype) { ordered.push_back(dtype); });
    set = set - group;
  }
  return ordered;
}

/// Under any condition. `word` is the vocabulary's function for the aspect, such as `accepts`.
inline DTypeSet ever_named(const Meaning& meaning, Setting (*word)(DTypeSet)) {
  const std::string_view aspect = word({}).aspect;
  DTypeSet named = {};
  for (const auto& [condition, setting] : meaning.terms) {
    if (setting.kind == Setting::Kind::types && setting.aspect == aspect)
      named = named | DTypeSet{setting.value};
  }
  return named;
}

/// One of those that the declaration names for the main input's type; mostly `usual`, if it is among them.
inline DType declared_dtype(Draft& draft, Setting (*word)(DTypeSet), DType usual) {
  const DTypes named = in_order_of_use(draft.meaning.types(word, {draft.aim.dtype}));
  const bool has_usual = std::find(named.begin(), named.end(), usual) != named.end();
  if (named.empty() || (has_usual && !draft.rarely(3))) return usual;
  return draft.random.pick(named);
}

inline std::string_view any_word(Random& random, std::string_view words) {
  Vector<std::string_view> all;
  for_each_word(words, [&](std::string_view word) { all.push_back(word); });
  return random.pick(all);
}

inline std::int64_t any_integer(Draft& draft, std::string_view name) {
  Random& random = draft.random;
  const auto mentions = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (mentions("axis") || name.substr(0, 3) == "dim") return random.between(-3, 3);
  if (is_one_of(name, "start|end")) return random.between(-4, 5);
  if (mentions("mask")) return random.between(0, 7);
  const auto usual = draft.integer(name);
  return usual ? *usual + random.pick({-1, 1, 1, 2}) : random.between(draft.rarely(4) ? 0 : 1, 4);
}

/// No value for a list, which depends on the shapes.
inline AttributeValue any_single_value(Draft& draft, const Setting& attribute) {
  Random& random = draft.random;
  switch (type_of(attribute)) {
    case AttributeType::boolean: return random.one_in(2);
    case AttributeType::integer: return any_integer(draft, attribute.aspect);
    case AttributeType::scalar:
      if (!is_float(draft.aim.dtype) || random.one_in(3)) return random.between(-2, 3);
      [[fallthrough]];
    case AttributeType::real: return random.pick({0.0, 0.1, 0.5, -0.5, 1.0, -1.0, 2.0, 6.0, -2.5, 1e-3});
    case AttributeType::integers_or_word:
      if (random.one_in(2)) return {};
      [[fallthrough]];
    case AttributeType::choice: return any_word(random, attribute.text);
    case AttributeType::dtype: {
      // In turn, so that every pair of a source and a target comes up.
      const DTypeSet produced = ever_named(draft.meaning, vocabulary::produces);
      const DTypes targets = in_order_of_use(produced != DTypeSet{} ? produced : dtypes::all);
      if (draft.aim.attempt > 0) return random.one_in(2) ? draft.aim.dtype : random.pick(targets);
      return targets[draft.aim.round % targets.size()];
    }
    case AttributeType::integers:
    case AttributeType::reals: break;
  }
  return {};
}

/// Each optional one that varies makes a refusal likelier, so fewer do as attempts fail.
inline void choose_single_attributes(Draft& draft) {
  constexpr std::string_view aimed_later = "multiplier|rshift|shift|scale";
  for (const auto& [condition, setting] : draft.meaning.terms) {
    if (setting.kind != Setting::Kind::attribute || !draft.varies(setting.aspect)) continue;
    if (is_one_of(setting.aspect, aimed_later) && draft.op.signature().takes_quantized_inputs) continue;
    if (setting.word != must_be_given && !draft.random.one_in(1 + draft.aim.attempt / 4)) continue;
    const AttributeValue value = any_single_value(draft, setting);
    if (value.has_value()) draft.set(setting.aspect, value);
  }
}

/// The required attributes whose use opsem does not know, as in an operator of the user's.
inline void choose_remaining_attributes(Draft& draft) {
  for (const auto& [condition, setting] : draft.meaning.terms) {
    if (setting.kind != Setting::Kind::attribute || setting.word != must_be_given) continue;
    if (!draft.is_unset(setting.aspect)) continue;
    AttributeValue list = AttributeValue::empty_list();
    for (int left = draft.random.pick({1, 1, 2, 2, 3, 4}); left > 0; --left)
      list.append(draft.random.between(1, 3));
    const AttributeValue single = any_single_value(draft, setting);
    draft.set(setting.aspect, single.has_value() ? single : list);
  }
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

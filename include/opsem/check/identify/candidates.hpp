// Every scheme that a dump is held against, with its name and who uses it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/check/identify/layer.hpp"
#include "opsem/frameworks/bare/framework.hpp"

OPSEM_BEGIN_NAMESPACE

struct Counterexample {
  std::size_t position;  ///< row-major, in the outputs
  std::int64_t accumulator;
  double multiplier;
  std::int32_t dumped;
  std::int32_t predicted;
};

/// One way to compute, and how it fares on a dump.
struct Candidate {
  RequantScheme scheme;
  Accumulation accumulation = Accumulation::exact;

  std::string name = {};  ///< the nearest preset, and what differs: `float32(rounding=half_away)`
  detail::Vector<std::string> presets = {};  ///< each `scheme` of opsem.requantize that it stands for
  detail::Vector<std::string> users = {};    ///< `tflite.CONV_2D/optimized`, at the newest release

  std::optional<Counterexample> counterexample = {};  ///< the smallest; none if it fits
  std::optional<std::size_t> mismatches = {};         ///< counted for those known, and for the nearest
  std::int64_t largest_error = 0;                     ///< likewise
  std::size_t group = 0;  ///< if it fits: no input was found that separates the members of one group

  bool is_known() const { return !presets.empty() || !users.empty(); }
};

using Candidates = detail::Vector<Candidate>;

namespace detail::identification {

struct Parameter {
  std::string_view name;
  std::string_view values;  ///< `a|b`, in the order of the enum
};

/// `steps` joins Roundings and ZeroPoint, as fixed point has only the one and floats only the other.
inline constexpr Parameter parameters[] = {
    {"accumulation", "exact|saturating_pairs|saturating_pairs_in_halves"},
    {"composition",
     "float64|float32_product|float32|float32_reciprocal|in_turn|in_turn_dividing|product_in_turn"},
    {"format",
     "q31|q31_capped|q15|q15_narrowing|q8|nearest_32_bits|nearest_8_bits|truncated_8_bits|float32|float64"},
    {"steps", "once|twice|zero_point_first"},
    {"rounding", "half_even|half_away|half_up|toward_zero|half_down|down"},
    {"overflow", "saturates|saturates_symmetrically|saturates_in_float|lowest_beyond_int32|wraps"}};

/// For each parameter, the place of its value.
using Choices = std::array<std::size_t, std::size(parameters)>;

inline Vector<std::string_view> words_of(std::string_view words) {
  Vector<std::string_view> list;
  for_each_word(words, [&](std::string_view word) { list.push_back(word); });
  return list;
}

inline Choices choices_of(const Candidate& candidate) {
  const auto place = [](auto value) { return static_cast<std::size_t>(value); };
  const RequantScheme& scheme = candidate.scheme;
  const std::size_t steps = scheme.zero_point == ZeroPoint::before_rounding ? 2 : place(scheme.roundings);
  return {place(candidate.accumulation), place(scheme.composition), place(scheme.format), steps,
          place(scheme.rounding),        place(scheme.overflow)};
}

inline Candidate candidate_of(const Choices& choices) {
  const auto [accumulation, composition, format, steps, rounding, overflow] = choices;
  return {
      {static_cast<ScaleComposition>(composition), static_cast<MultiplierFormat>(format),
       steps == 1 ? Roundings::twice : Roundings::once, static_cast<Rounding>(rounding),
       steps == 2 ? ZeroPoint::before_rounding : ZeroPoint::after_rounding, static_cast<Overflow>(overflow)},
      static_cast<Accumulation>(accumulation)};
}

/// Which parameters mean anything for one dump.
struct Space {
  Form form;
  DType output;
  bool has_huge_multiplier;   ///< 2^30 or more
  std::size_t accumulations;  ///< how many of them, from the first

  /// The plainest scheme that computes the same here.
  Choices canonical(RequantScheme scheme, Accumulation accumulation) const {
    const bool is_fixed = is_fixed_point(scheme.format);
    const bool in_float32 = scheme.format == MultiplierFormat::float32;
    if (is_in_turn(scheme.composition) && !in_float32) scheme.composition = ScaleComposition::float64;
    if (scheme.composition == ScaleComposition::float32_product && in_float32)
      scheme.composition = ScaleComposition::float32;
    if (form != Form::scales) {
      const bool is_exact = scheme.composition < ScaleComposition::float32 && !in_float32;
      scheme.composition = is_exact ? ScaleComposition::float64 : ScaleComposition::float32;
    }
    if (scheme.format == MultiplierFormat::q31_capped && !has_huge_multiplier)
      scheme.format = MultiplierFormat::q31;
    if (is_fixed) scheme.zero_point = ZeroPoint::after_rounding;
    if (!is_fixed) scheme.roundings = Roundings::once;
    const bool is_moot =
        (scheme.overflow == Overflow::saturates_symmetrically && !is_signed_integer(output)) ||
        (scheme.overflow == Overflow::saturates_in_float && (is_fixed || output != DType::int32)) ||
        (scheme.overflow == Overflow::lowest_beyond_int32 && is_fixed);
    if (is_moot) scheme.overflow = Overflow::saturates;
    const std::size_t place = std::min(static_cast<std::size_t>(accumulation), accumulations - 1);
    return choices_of({scheme, static_cast<Accumulation>(place)});
  }

  /// In ascending order.
  Vector<Choices> all() const {
    Choices limits = {};
    for (std::size_t index = 0; index < limits.size(); ++index)
      limits[index] = words_of(parameters[index].values).size();
    limits[0] = accumulations;
    Vector<Choices> found;
    for (Choices choices = {}; choices[0] < limits[0];) {
      const Candidate candidate = candidate_of(choices);
      if (canonical(candidate.scheme, candidate.accumulation) == choices) found.push_back(choices);
      std::size_t digit = choices.size() - 1;
      while (++choices[digit] == limits[digit] && digit > 0) choices[digit--] = 0;
    }
    return found;
  }
};

class Census {
 public:
  Census(const Space& space, Span<Binding> catalog) : space_(space), choices_(space.all()) {
    for (const Choices& choices : choices_) candidates_.push_back(candidate_of(choices));
    for (const Term& term : bare::named_schemes.terms) {
      const Choices preset = space.canonical(unpack_scheme(term.setting.value), Accumulation::exact);
      Vector<std::string>& names = candidates_[place_of(preset)].presets;
      if (names.empty()) presets_.push_back(place_of(preset));
      for_each_word(term.condition.attributes[0].values,
                    [&](std::string_view name) { names.emplace_back(name); });
    }
    for (const Binding& binding : catalog) add_users(binding);
    for (std::size_t index = 0; index < choices_.size(); ++index)
      candidates_[index].name = name_of(choices_[index]);
  }

  /// The presets in their order, then the others that have users, then the rest.
  Candidates ranked() const {
    Vector<std::size_t> order = presets_;
    for (const bool known : {true, false}) {
      for (std::size_t index = 0; index < candidates_.size(); ++index) {
        if (candidates_[index].presets.empty() && candidates_[index].is_known() == known)
          order.push_back(index);
      }
    }
    Candidates all;
    for (const std::size_t index : order) all.push_back(candidates_[index]);
    return all;
  }

 private:
  std::size_t place_of(const Choices& choices) const {
    return static_cast<std::size_t>(std::lower_bound(choices_.begin(), choices_.end(), choices) -
                                    choices_.begin());
  }

  std::string name_of(const Choices& choices) const {
    const auto distance = [&](std::size_t preset) {
      std::size_t count = 0;
      for (std::size_t index = 0; index < choices.size(); ++index)
        count += choices[index] != choices_[preset][index];
      return count;
    };
    const std::size_t nearest =
        *std::min_element(presets_.begin(), presets_.end(),
                          [&](std::size_t a, std::size_t b) { return distance(a) < distance(b); });
    std::string changes;
    for (std::size_t index = 0; index < choices.size(); ++index) {
      if (choices[index] != choices_[nearest][index])
        append_item(changes, parameters[index].name, '=', words_[index][choices[index]]);
    }
    const std::string& preset = candidates_[nearest].presets.front();
    return changes.empty() ? preset : concat(preset, '(', changes, ')');
  }

  void add_user(const RequantScheme& scheme, Accumulation accumulation, const std::string& name) {
    Vector<std::string>& users = candidates_[place_of(space_.canonical(scheme, accumulation))].users;
    if (std::find(users.begin(), users.end(), name) == users.end()) users.push_back(name);
  }

  /// Layers on an ordinary call, and operators that only rescale.
  void add_users(const Binding& binding) {
    const Declaration& declaration = binding.declaration;
    if (declaration.framework.name == bare::framework.name) return;
    const std::string_view inputs = binding.family->signature.inputs;
    if (is_one_of("multiplier", inputs)) return add_rescaler(declaration);
    const Vector<Term> terms = declaration.terms();
    const auto is_product = [](const Term& term) {
      return term.setting.aspect == setting_of(ProductKind{}).aspect;
    };
    if (std::none_of(terms.begin(), terms.end(), is_product)) return;
    Vector<std::string_view> backends = words_of(declaration.framework.backends);
    if (backends.empty()) backends.emplace_back();
    for (const std::string_view backend : backends) {
      if (const auto meaning = resolve(declaration, {}, backend, {}))
        add_layer(*meaning, to_string(OperatorName{full_name(declaration), {}, std::string(backend), {}}));
    }
  }

  void add_layer(const Meaning& meaning, const std::string& name) {
    constexpr Situation ordinary = Situation::has_bias | Situation::no_weight_zero_point |
                                   Situation::in_vector_body | Situation::depth_multiplier_divides |
                                   Situation::ratio_within_limits;
    const DType input = contains(dtypes::bytes | dtypes::int16, space_.output) ? space_.output : DType::int8;
    const Situation bias = input == DType::int16 ? Situation::int64_bias : Situation::int32_bias;
    for (const Situation scales : {Situation::one_scale, Situation::several_scales}) {
      const Context context = {input, space_.output, ordinary | bias | scales};
      const auto scheme = scheme_of(meaning, context);
      const bool takes = contains(meaning.types(vocabulary::accepts, context), input) &&
                         contains(meaning.types(vocabulary::produces, context), space_.output);
      if (scheme && takes && meaning.check_gates(context))
        add_user(*scheme, meaning.option<Accumulation>(context), name);
    }
  }

  void add_rescaler(const Declaration& declaration) {
    for (const auto& [condition, setting] : declaration.terms()) {
      if (setting.describe != &describe_scheme) continue;
      const std::string when = describe_coordinates(condition);
      add_user(unpack_scheme(setting.value), Accumulation::exact,
               concat(full_name(declaration), when.empty() ? "" : concat('(', when, ')')));
    }
  }

  Space space_;
  Vector<Choices> choices_;
  Candidates candidates_;
  Vector<std::size_t> presets_;
  Vector<Vector<std::string_view>> words_ = [] {
    Vector<Vector<std::string_view>> all;
    for (const Parameter& parameter : parameters) all.push_back(words_of(parameter.values));
    return all;
  }();
};

/// Its other names, and the frameworks and backends that use it.
inline std::string also_known_as(const Candidate& candidate) {
  Vector<std::string> names = candidate.presets;
  for (const std::string& user : candidate.users) {
    const std::size_t slash = user.find('/');
    const std::string name =
        user.substr(0, user.find('.')) + (slash != std::string::npos ? user.substr(slash) : "");
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  std::string list;
  for (const std::string& name : names) {
    if (name != candidate.name) append_item(list, name);
  }
  return list;
}

/// A stored multiplier depends only on the composition and the format, which few candidates differ in.
class StoredMultipliers {
 public:
  explicit StoredMultipliers(Span<Scaling> scalings) : scalings_(scalings) {}

  const Vector<Multiplier>& of(const RequantScheme& scheme) {
    Vector<Multiplier>& stored = stored_[pack_fields(scheme.composition, scheme.format)];
    while (stored.size() < scalings_.size()) stored.push_back(scalings_[stored.size()].stored_by(scheme));
    return stored;
  }

 private:
  Span<Scaling> scalings_;
  Vector<Vector<Multiplier>> stored_ = Vector<Vector<Multiplier>>(256);
};

}  // namespace detail::identification

OPSEM_END_NAMESPACE

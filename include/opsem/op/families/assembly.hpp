// What the elementwise families share: from a Meaning to a pipeline of loops, and from its findings to a
// Status.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "opsem/kernels/cast.hpp"
#include "opsem/kernels/walk.hpp"
#include "opsem/op/family.hpp"
#include "opsem/op/local_form.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::choices {

/// Some frameworks round twice on the way to a narrow float.
enum class Route : std::uint8_t { direct, through_float32, through_float64, through_int32 };

constexpr Setting setting_of(Route route) {
  return listed_option("conversion route", route,
                       {"direct", "through float32", "through float64", "through int32"});
}

enum class Operands : std::uint8_t {
  as_given,
  swapped,
  y_unrounded,  ///< y goes straight to the type of `computes_in`, and not by way of the promoted one
  unpromoted,   ///< all do
  promoted_in_turn,
};

constexpr Setting setting_of(Operands operands) {
  return listed_option(
      "operands", operands,
      {"as given", "swapped", "y is not rounded to the promoted type", "not converted to the promoted type",
       "the first two are promoted, and then their result with the third"});
}

}  // namespace detail::choices

using detail::choices::Route;

namespace detail {
constexpr Setting working_type_setting(DType dtype) { return type_setting("computes in", set_of(dtype)); }
}  // namespace detail

namespace vocabulary {

/// The type that the arithmetic happens in, if it is not that of the operands. A template, so that a typed
/// call compiles that type's loops too.
template <DTypeSet Type>
inline constexpr detail::Terms<detail::RuleList<detail::UsesType<Type>>, 1> computes_in = {
    {{{}, detail::working_type_setting(detail::member_of(Type, 0))}}};

/// For a Route whose stop no operand brings in, so that a typed call compiles that type's loops too.
template <DTypeSet Type>
inline constexpr detail::Terms<detail::RuleList<detail::UsesType<Type>>, 0> stops_at = {};

}  // namespace vocabulary

namespace detail {

/// Routes and half-precision arithmetic pass through these.
constexpr DTypeSet types_on_the_way(DTypeSet operands) {
  const bool has_floats = (operands & (dtypes::floats | dtypes::float8s)) != DTypeSet{};
  const bool may_have_python_integer = (operands & (dtypes::int64 | dtypes::uint64)) != DTypeSet{};
  return has_floats ? dtypes::float32 | (may_have_python_integer ? dtypes::float64 : DTypeSet{}) : DTypeSet{};
}

inline WalkOptions walk_options(const RunOptions& options, void* state = nullptr) {
  return {state, mask_of(options, 0), options.parallel_for};
}

constexpr Refusal refusal_for(Hazard hazard) {
  return any(hazard & Hazard::zero_divisor) ? Refusal::division_by_zero : Refusal::value;
}

inline Status report(const Findings& findings, const Shape& shape) {
  if (findings.refuses()) {
    const auto [hazard, position] = findings.first_refused;
    return refused(refusal_for(hazard), name_of(hazard), " at index ", coordinates_of(position, shape),
                   " of the output ", shape);
  }
  if (findings.unspecified_count == 0) return {};
  const auto [hazard, position] = findings.first_unspecified;
  return unspecified(findings.unspecified_count, "the framework crashes or has no stable result at ",
                     findings.unspecified_count, " of ", element_count(shape).value_or(0),
                     " elements; the first is ", name_of(hazard), " at index ",
                     coordinates_of(position, shape));
}

/// For an input on which nothing about the result can be relied on.
template <class... Parts>
Status report_all_unspecified(Span<MutableView> outputs, const RunOptions& options, const Parts&... reason) {
  std::int64_t total = 0;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    const std::int64_t count = element_count(outputs[output].shape).value_or(0);
    if (bool* mask = mask_of(options, output); mask != nullptr && count > 0)
      std::memset(mask, 1, static_cast<std::size_t>(count));
    total += count;
  }
  return unspecified(total, "every element is unspecified: ", reason...);
}

/// Runs for the stand-in values, and then disowns them.
class Disowned : public Executable {
 public:
  Disowned(SharedExecutable inner, std::string_view reason) : inner_(std::move(inner)), reason_(reason) {}

  std::size_t scratch_bytes() const override { return inner_->scratch_bytes(); }
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const override {
    const Status status = inner_->run(inputs, outputs, options);
    return status.has_outputs() ? report_all_unspecified(outputs, options, reason_) : status;
  }

 private:
  SharedExecutable inner_;
  std::string_view reason_;
};

/// Remembers the first loop that it could not find, so that callers check once, at the end.
class Assembler {
 public:
  Assembler(const Meaning& meaning, LoopSource loops) : meaning_(meaning), loops_(loops) {}

  Loop loop(std::string_view aspect, const Context& context) {
    return loop(aspect, context, context.input, context.output);
  }

  /// The rule that applies in `context`, instantiated for other types.
  Loop loop(std::string_view aspect, const Context& context, DType input, DType output) {
    const Setting* rule = meaning_.find(aspect, context);
    return loop(rule != nullptr ? rule->word : aspect, input, output);
  }

  Loop loop(std::string_view rule, DType input, DType output) {
    const Loop found = loops_({rule, input, output});
    if (found == nullptr && status_)
      status_ = unsupported("no ", rule, " loop from ", input, " to ", output, " was compiled in");
    return found;
  }

  /// The type that the arithmetic rule in `context` takes: `preferred` if it can, else `fallback`, else its
  /// own.
  DType working_type(const Context& context, DType preferred = DType::none,
                     DType fallback = DType::none) const {
    const Setting* rule = meaning_.find(rules::Rule::aspect, context);
    const DTypeSet types = rule != nullptr ? rule->rule->inputs : DTypeSet{};
    if (contains(types, preferred)) return preferred;
    if (fallback == DType::none) for_each_dtype(types, [&](DType dtype) { fallback = dtype; });
    return fallback;
  }

  /// Adds the declared casts from one type to another, if any are needed.
  void convert(Conversion& conversion, DType from, DType to, Situation situation = Situation::none) {
    situation = situation | situation_if(from != to, Situation::types_differ);
    const auto route = meaning_.option<Route>({from, to, situation});
    const DType stops[] = {to, DType::float32, DType::float64, DType::int32};
    const DType stop = stops[static_cast<std::size_t>(route)];
    if (stop != from) add_cast(conversion, {from, stop, situation});
    if (stop != to) add_cast(conversion, {stop, to, situation});
  }

  void watch_hazards(Pipeline& pipeline, const Context& context) const {
    pipeline.refused = meaning_.hazards(Response::refused, context);
    pipeline.unspecified = meaning_.hazards(Response::unspecified, context);
  }

  template <class Made>
  Result<SharedExecutable> finish(std::shared_ptr<Made> executable, const Context& context = {}) const {
    const Setting* crash = meaning_.find(vocabulary::all_unspecified({}).aspect, context);
    if (crash == nullptr) return {SharedExecutable(std::move(executable)), status_};
    return {std::make_shared<Disowned>(std::move(executable), crash->text), status_};
  }

 private:
  void add_cast(Conversion& conversion, const Context& context) {
    conversion.add(loop(rules::Cast::aspect, context));
  }

  const Meaning& meaning_;
  LoopSource loops_;
  Status status_;
};

}  // namespace detail

OPSEM_END_NAMESPACE

// Inputs chosen to tell an operator from its near misses. A seed gives the same ones on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "opsem/check/inputs/search.hpp"
#include "opsem/check/inputs/trial.hpp"

OPSEM_BEGIN_NAMESPACE

/// The input that carries the data: the first, unless that is a condition, a bound, an addend or a shape.
inline std::size_t main_input(const Operator& op) { return detail::hard::main_position(op); }

/// The hard values of one type, the plainest first, as a 1-d tensor.
inline Tensor hard_values(DType dtype) {
  const auto& values = detail::hard::hard_elements(dtype);
  return detail::hard::tensor_of({dtype, {static_cast<std::int64_t>(values.size())}}, values);
}

/// The types of the main input that the operator answers, among those that the options allow.
inline DTypeSet input_dtypes(const Operator& op, const TrialOptions& options = {}) {
  detail::hard::Search search(op, options);
  return search.check_options() ? search.dtypes() : DTypeSet{};
}

/// The types take turns, and the likeliest trials to separate come first. About one in sixteen is refused.
/// `visit` returns false to stop. Fails if there is no trial that the operator answers.
inline Status for_each_trial(const Operator& op, const TrialOptions& options,
                             const std::function<bool(const Trial&)>& visit) {
  namespace hard = detail::hard;
  constexpr std::size_t refusal_period = 16;
  hard::Search search(op, options);
  if (const Status status = search.check_options(); !status) return status;
  if (options.count == 0) return invalid(op.name(), ": the count of trials must be at least 1");
  const hard::DTypes dtypes = hard::turns_of(op, search.dtypes());
  std::size_t turn = 0;
  std::size_t rounds[detail::dtype_count] = {};
  bool has_answer = false;
  for (std::size_t index = 0; index < options.count && !dtypes.empty(); ++index) {
    hard::Random random(options.seed, index);
    const DType dtype = dtypes[turn % dtypes.size()];
    const bool wants_refusal = has_answer && index % refusal_period == refusal_period - 1;
    auto trial = wants_refusal ? search.refused_trial(dtype, random) : std::nullopt;
    if (!trial) {
      trial = search.answered(dtype, rounds[static_cast<std::size_t>(dtype)]++, random);
      ++turn;
    }
    has_answer = has_answer || trial;
    if (trial && !visit(*trial)) break;
  }
  if (has_answer) return {};
  const std::string types = options.dtypes == dtypes::all ? "" : detail::concat(" of ", options.dtypes);
  return invalid("found no input", types, " that ", op.name(), " answers", search.failure() ? "" : ": ",
                 search.failure().message(), hard::hint_at_backend(op, options));
}

OPSEM_END_NAMESPACE

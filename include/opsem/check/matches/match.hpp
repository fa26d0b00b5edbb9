// What `matches` is asked, and what it answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "opsem/check/matches/buffer.hpp"
#include "opsem/check/shrink.hpp"

OPSEM_BEGIN_NAMESPACE

struct MatchOptions {
  /// Of the main input, for a kernel on tensors. By default float32, or else the first that the operator
  /// takes.
  DTypeSet dtypes = {};

  /// By position. An element type, a rank, a dim or a scale given here is kept.
  TensorTypes types = {};

  /// By position: inputs that never vary, and that the kernel is not passed. `{}` gives nothing.
  detail::Vector<Buffer> fixed = {};

  /// A scalar function or a loop gets only the operands that this accepts.
  std::function<bool(Span<double>)> where = {};

  /// Any kernel gets only the trials that this accepts.
  TrialTest filter = {};

  /// Allowed on floats, beyond what an approximate operator declares.
  std::optional<Tolerance> tolerance = {};

  std::uint64_t seed = 0;
  std::size_t count = 300;  ///< of trials
};

/// A call on which the kernel is wrong.
struct Mismatch {
  Trial trial;
  Tensors got;
  Tensors want;
};

namespace detail {

/// An adapter gives it `from(match)`, for a test framework's own result type.
template <class Result>
struct MatchConversion {};

}  // namespace detail

struct Match {
  Status status;                ///< why nothing could be compared
  std::uint64_t tried = 0;      ///< results, which are elements of outputs
  std::uint64_t differing = 0;  ///< of those
  std::optional<Mismatch> smallest = {};

  /// Operators or requantization schemes that give what the kernel gave, wherever they have a value.
  detail::Vector<std::string> follows = {};

  std::string message = {};  ///< all that, for people

  explicit operator bool() const { return status && tried > 0 && !smallest; }

  template <class Other, class = decltype(&detail::MatchConversion<Other>::from)>
  operator Other() const {
    return detail::MatchConversion<Other>::from(*this);
  }
};

OPSEM_END_NAMESPACE

// What `diff` is asked, and what it answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/check/reply.hpp"
#include "opsem/check/shrink.hpp"

OPSEM_BEGIN_NAMESPACE

/// Part `index` of `count`, from 1.
struct Shard {
  std::int64_t index = 1;
  std::int64_t count = 1;
};

struct DiffOptions {
  /// The domain, by A's inputs. `count` trials are drawn for each side. Once `dtypes` is narrowed, the
  /// operands of an elementwise operator are tensors of one type.
  TrialOptions inputs = {dtypes::all, 0, 1000};

  /// Only the trials that it accepts count. It rules out trying every value.
  TrialTest filter = {};

  bool shrinks = true;

  /// Tries every value of up to 32 bits of operands, and not only of up to 16.
  bool exhaustive = false;
  Shard shard = {};
  ParallelFor parallel_for = {};

  /// Called on the calling thread, as each exhaustive sweep goes on.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = {};
};

enum class DiffVerdict : std::uint8_t { differ, proved_equal, no_difference_found };

/// The most telling first. The last two are B's answers where A has a value.
enum class DifferenceKind : std::uint8_t { value, shape, type, unspecified, refusal };

constexpr std::string_view name_of(DiffVerdict verdict) {
  constexpr std::string_view names[] = {"differ", "proved_equal", "no_difference_found"};
  return names[static_cast<std::size_t>(verdict)];
}

constexpr std::string_view name_of(DifferenceKind kind) {
  constexpr std::string_view names[] = {"value", "shape", "type", "unspecified", "refusal"};
  return names[static_cast<std::size_t>(kind)];
}

/// One side of a trial: `op.evaluate(inputs)` gives the reply.
struct DiffCall {
  Operator op;
  Tensors inputs;
  Reply reply;
};

/// A question that the two sides answer differently.
struct Cause {
  std::string aspect;  ///< `quotient rounding`
  std::string a;       ///< `toward zero`
  std::string b;       ///< `floor`
};

using Causes = detail::Vector<Cause>;

inline std::string to_string(const Cause& cause) {
  const bool is_long = cause.a.find_first_of(",;") != std::string::npos;
  return detail::concat(cause.aspect, ": ", cause.a, is_long ? "; against " : " against ", cause.b);
}

struct Discrepancy {
  DifferenceKind kind;
  DiffCall a;
  DiffCall b;
  Causes causes = {};
  Causes other_rules = {};  ///< that differ too, though not on these inputs
};

/// Inputs that were not compared: A refuses them or leaves them unspecified, or opsem cannot say for a side.
struct SetAside {
  bool is_of_b;
  Answer answer;
  std::string cause;
  std::uint64_t count;  ///< of unspecified elements, or else of calls
  DiffCall example;
};

/// Every value of some operands.
struct Sweep {
  DType dtype = DType::none;
  std::string domain = {};      ///< in words, with what was held fixed
  std::uint64_t total = 0;      ///< in all shards
  std::uint64_t tried = 0;      ///< in this one
  std::uint64_t left_out = 0;   ///< of those, A refuses or leaves unspecified
  std::uint64_t differing = 0;  ///< of the rest
};

/// What was compared.
struct Coverage {
  std::uint64_t trials = 0;
  std::uint64_t elements = 0;  ///< of A's outputs, without the sweeps
  DTypeSet dtypes = {};        ///< of the main input
  bool mixes_types = false;    ///< an operand had another type, or was a Python scalar
  int lowest_rank = max_rank;
  int highest_rank = 0;
  std::int64_t longest_dim = 0;
  detail::Vector<std::string> attributes = {};  ///< that were varied; one that only B has is `b.name`
  detail::Vector<Sweep> sweeps = {};
};

/// The results that were compared, in the search and in the sweeps.
inline std::uint64_t count_compared(const Coverage& coverage) {
  std::uint64_t count = coverage.elements;
  for (const Sweep& sweep : coverage.sweeps) count += sweep.tried - sweep.left_out;
  return count;
}

struct DiffReport {
  DiffVerdict verdict = DiffVerdict::no_difference_found;
  std::optional<Discrepancy> difference = {};
  std::string proof = {};  ///< why they are equal, and where
  Coverage coverage = {};
  DTypeSet differing_types = {};  ///< of the main input, where B has outputs
  DTypeSet types_b_refuses = {};  ///< of those that A takes
  detail::Vector<SetAside> set_aside = {};

  /// If a side is approximate: the tightest bound that was applied, and how many elements needed one.
  std::optional<Tolerance> tolerance = {};
  std::uint64_t within_tolerance = 0;

  /// How inputs and attributes were matched, where that is not by position or by name.
  detail::Vector<std::string> pairings = {};

  /// What narrowed the domain, what was assumed, and why a sweep is no proof.
  detail::Vector<std::string> notes = {};
};

OPSEM_END_NAMESPACE

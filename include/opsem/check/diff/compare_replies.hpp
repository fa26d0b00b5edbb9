// Holds B's reply against A's, wherever A has a value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "opsem/check/compare.hpp"
#include "opsem/check/diff/report.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

template <class T>
bool same_items(Span<T> a, Span<T> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

inline bool same_scaling(const TensorType& a, const TensorType& b) {
  if (!a.quantization || !b.quantization) return !a.quantization && !b.quantization;
  return same_items(a.quantization->scales(), b.quantization->scales()) &&
         same_items(a.quantization->zero_points(), b.quantization->zero_points()) &&
         (a.quantization->scales().size() == 1 || channel_axis(a) == channel_axis(b));
}

inline bool same_tensor(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.shape() == b.shape() && a.type().weak == b.type().weak &&
         same_scaling(a.type(), b.type()) &&
         (a.size() == 0 || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

/// Each framework may be its own bound away from opsem.
inline std::optional<Tolerance> joint_tolerance(std::optional<Tolerance> a, std::optional<Tolerance> b) {
  if (!a || !b) return a ? a : b;
  return Tolerance{a->relative + b->relative, a->absolute + b->absolute};
}

inline bool is_unspecified(const Reply& reply, std::size_t output, std::size_t position) {
  return std::binary_search(reply.unspecified[output].begin(), reply.unspecified[output].end(), position);
}

/// Where both have a value, and the two are further apart than `tolerance`. The types and shapes are equal.
inline Vector<std::size_t> unequal_positions(const Reply& a, const Reply& b, std::size_t output,
                                             std::optional<Tolerance> tolerance) {
  const Tensor& want = a.outputs[output];
  if (std::memcmp(want.data(), b.outputs[output].data(), want.size_bytes()) == 0) return {};
  Vector<std::size_t> positions;
  for (const std::size_t position : differing_positions(b.outputs[output], want, tolerance)) {
    if (!is_unspecified(a, output, position) && !is_unspecified(b, output, position))
      positions.push_back(position);
  }
  return positions;
}

inline Vector<std::size_t> unequal_positions(const Reply& a, const Reply& b, std::size_t output) {
  return unequal_positions(a, b, output, joint_tolerance(a.tolerance, b.tolerance));
}

inline std::uint64_t count_defined(const Reply& reply) {
  std::uint64_t count = 0;
  for (std::size_t output = 0; output < reply.outputs.size(); ++output)
    count += reply.outputs[output].size() - reply.unspecified[output].size();
  return count;
}

/// An empty result counts, as its shape and type are an answer.
inline bool defines_anything(const Reply& reply) { return reply.status || count_defined(reply) > 0; }

/// The framework's own, and not opsem's lack of one.
inline bool is_an_answer(const Status& status) {
  return status.has_outputs() || status.answer() == Answer::refused;
}

/// Empty if the message names none.
inline std::string_view hazard_in(std::string_view message) {
  std::string_view longest;
  for (const auto& [hazard, name] : named_hazards) {
    if (mentions(message, name) && name.size() > longest.size()) longest = name;
  }
  return longest;
}

/// A message without the places that lead it.
inline std::string reason_in(const std::string& message) {
  const std::size_t place = message.rfind(": ", std::min(message.find(" ("), message.find("; ")));
  return place == std::string::npos ? message : message.substr(place + 2);
}

/// For a value, which may be that of a single element.
inline bool refuses_a_value(const Status& status) {
  return status.refusal() == Refusal::value || status.refusal() == Refusal::division_by_zero;
}

/// A scale belongs to the type only if both sides give one.
inline std::optional<DifferenceKind> compare_types(Span<Tensor> a, Span<Tensor> b) {
  if (a.size() != b.size()) return DifferenceKind::shape;
  std::optional<DifferenceKind> kind;
  for (std::size_t output = 0; output < a.size(); ++output) {
    const TensorType& want = a[output].type();
    const TensorType& got = b[output].type();
    if (want.shape != got.shape) return DifferenceKind::shape;
    if (want.dtype != got.dtype || (want.quantization && got.quantization && !same_scaling(want, got)))
      kind = DifferenceKind::type;
  }
  return kind;
}

struct Comparison {
  std::optional<DifferenceKind> kind = {};
  std::uint64_t within_tolerance = 0;
};

/// A defines something, and B has outputs or refuses.
inline Comparison compare(const Reply& a, const Reply& b) {
  if (!b.status.has_outputs()) {
    // B may be refusing the very elements that A leaves unspecified.
    return a.status || !refuses_a_value(b.status) ? Comparison{DifferenceKind::refusal} : Comparison{};
  }
  if (!defines_anything(b)) return {DifferenceKind::unspecified};
  Comparison result = {compare_types(a.outputs, b.outputs)};
  if (result.kind) return result;
  for (std::size_t output = 0; output < a.outputs.size(); ++output) {
    const std::size_t unequal = unequal_positions(a, b, output, std::nullopt).size();
    if (unequal > 0 && !unequal_positions(a, b, output).empty()) return {DifferenceKind::value};
    result.within_tolerance += unequal;
    const auto& excused = a.unspecified[output];
    if (!std::includes(excused.begin(), excused.end(), b.unspecified[output].begin(),
                       b.unspecified[output].end()))
      result.kind = DifferenceKind::unspecified;
  }
  return result;
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

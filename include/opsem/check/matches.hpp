// Holds a kernel or a buffer against an operator, in one line of any test framework.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include "opsem/check/matches/examination.hpp"
#include "opsem/graph/as_operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

/// Header-only, the catalog takes a minute to compile, so only a name brings it in.
template <class Given>
Reference reference_of(const Given& given) {
  using Deferred = std::void_t<Given>;
  if constexpr (std::is_convertible_v<Given, std::string_view>) {
    return {find_open<Deferred>(given), catalog<Deferred>()};
  } else {
#ifdef OPSEM_CATALOG_IN_LIBRARY
    const Span<Binding> known = catalog<Deferred>();
#else
    const Span<Binding> known;
#endif
    if constexpr (std::is_same_v<Given, Graph>) {
      return {as_operator(given), known};
    } else if constexpr (std::is_convertible_v<Given, Result<Operator>>) {
      return {given, known};
    } else {
      return {opsem::bind(given), known};
    }
  }
}

}  // namespace detail::matching

/// Runs the kernel on hard inputs for which the reference has a value. The reference is a name, an Operator,
/// a declaration or a Graph. The kernel's parameters say how it is called:
///
///   int32_t divide(int32_t x, int32_t y)                           element by element
///   void round(const float* x, float* y, size_t count)             at every tail length
///   void softmax(const View& x, const MutableView& y)              on whole tensors
///   Tensor pool(const Tensor& x, const Trial& trial)               with scales, and attributes left open
template <class Function, class Given, std::enable_if_t<!std::is_convertible_v<Function, Buffer>, int> = 0>
Match matches(Function&& kernel, const Given& reference, const MatchOptions& options = {}) {
  namespace matching = detail::matching;
  return matching::match_kernel(matching::kernel_of(kernel), matching::reference_of(reference), options);
}

/// Holds a finished output, which may be flat, against the reference's first. Unspecified elements are left
/// out.
template <class Given>
Match matches(const Buffer& output, const Given& reference, Span<Buffer> inputs,
              std::optional<Tolerance> tolerance = std::nullopt) {
  return detail::matching::match_buffer(output, detail::matching::reference_of(reference), inputs, tolerance);
}

OPSEM_END_NAMESPACE

#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <utility>

#include "opsem/core/status.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

[[noreturn]] OPSEM_NOINLINE inline void fail_on_missing_value(const Status& status) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  throw std::runtime_error(status.message());
#else
  std::fprintf(stderr, "opsem: %s\n", status.message().c_str());
  std::abort();
#endif
}

}  // namespace detail

/// A value, or the status that says why there is none. Test it before taking the value: taking one that is
/// not there throws std::runtime_error with the status's message, or aborts where exceptions are off.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(const T& value) : value_(value) {}
  Result(T&& value) : value_(std::move(value)) {}
  Result(const Status& failure) : status_(failure) {}

  /// The outcome of a run: the value is kept if the run wrote it.
  Result(T&& value, const Status& status) : status_(status) {
    if (status.has_outputs()) value_.emplace(std::move(value));
  }

  /// True only for a fully specified value.
  explicit operator bool() const { return status_ && value_; }
  const Status& status() const { return status_; }

  const T& value() const& { return take(*this, static_cast<bool>(status_)); }
  T& value() & { return take(*this, static_cast<bool>(status_)); }
  T value() && { return std::move(value()); }

  /// Accepts unspecified elements, which hold the stand-ins that each rule documents.
  const T& value_even_if_unspecified() const& { return take(*this, true); }
  T value_even_if_unspecified() && { return std::move(take(*this, true)); }

  const T& operator*() const& { return value(); }
  T& operator*() & { return value(); }
  T operator*() && { return std::move(value()); }
  const T* operator->() const { return &value(); }
  T* operator->() { return &value(); }

 private:
  template <class Self>
  static auto& take(Self& self, bool acceptable) {
    if (!acceptable || !self.value_) detail::fail_on_missing_value(self.status_);
    return *self.value_;
  }

  std::optional<T> value_;
  Status status_;
};

OPSEM_END_NAMESPACE

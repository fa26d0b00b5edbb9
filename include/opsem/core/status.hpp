// Which of the answers a call gave, and why.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "opsem/core/text.hpp"

namespace opsem {

enum class Answer : std::uint8_t {
  value,        ///< what the framework returns, bit for bit
  refused,      ///< the framework rejects this
  unspecified,  ///< the framework crashes or has no stable result; opsem stores a documented value instead
  unsupported,  ///< opsem does not know this operator, attribute or type
  invalid,  ///< no answer about the framework: the call itself is wrong, such as a buffer of another shape
};

/// Why a framework refuses.
enum class Refusal : std::uint8_t { none, shape, dtype, attribute, division_by_zero, value };

/// Holds its message inline, so that a run that fails allocates nothing either.
class [[nodiscard]] Status {
 public:
  OPSEM_INLINE Status() {}  // NOLINT(*-use-equals-default): "= default" would have Status{} clear the text

  template <class... Parts>
  OPSEM_INLINE Status(Answer answer, Refusal refusal, std::int64_t unspecified_count, const Parts&... parts)
      : unspecified_count_(unspecified_count),
        refusals_(bit_of(refusal)),
        answer_(answer),
        refusal_(refusal) {
    detail::TextWriter writer(text_, sizeof text_);
    (writer << ... << parts);
    length_ = writer.size() < sizeof text_ ? writer.size() : sizeof text_;
  }

  /// True only for a fully specified value.
  OPSEM_INLINE explicit operator bool() const { return answer_ == Answer::value; }

  /// The outputs were written: a value, or one with unspecified elements.
  OPSEM_INLINE bool has_outputs() const { return answer_ == Answer::value || answer_ == Answer::unspecified; }

  OPSEM_INLINE Answer answer() const { return answer_; }
  OPSEM_INLINE Refusal refusal() const { return refusal_; }

  /// A call can be wrong in several ways at once, and which of them a framework reports is its own affair.
  OPSEM_INLINE bool is_refused_for(Refusal refusal) const {
    return refusal != Refusal::none && (refusals_ & bit_of(refusal)) != 0;
  }

  OPSEM_INLINE std::int64_t unspecified_count() const { return unspecified_count_; }
  OPSEM_INLINE std::string message() const { return {text_, length_}; }

  /// The same status, its message led by where it arose.
  template <class... Parts>
  OPSEM_INLINE Status within(const Parts&... place) const {
    if (answer_ == Answer::value) return {};
    Status placed(answer_, refusal_, unspecified_count_, place..., ": ", std::string_view(text_, length_));
    placed.refusals_ = refusals_;
    return placed;
  }

  /// The first failure of two independent checks, noting the other's refusals too.
  OPSEM_INLINE Status and_also(const Status& other) const {
    Status first = answer_ == Answer::value ? other : *this;
    first.refusals_ = refusals_ | other.refusals_;
    return first;
  }

 private:
  OPSEM_INLINE static unsigned bit_of(Refusal refusal) { return 1U << static_cast<unsigned>(refusal); }

  std::int64_t unspecified_count_ = 0;
  std::size_t length_ = 0;
  unsigned refusals_ = 0;
  Answer answer_ = Answer::value;
  Refusal refusal_ = Refusal::none;
  char text_[490];
};

}  // namespace opsem

OPSEM_BEGIN_NAMESPACE

// Each takes its message in parts: strings, numbers, shapes and types.

template <class... Parts>
OPSEM_NOINLINE Status refused(Refusal refusal, const Parts&... parts) {
  return {Answer::refused, refusal, 0, parts...};
}

template <class... Parts>
OPSEM_NOINLINE Status unspecified(std::int64_t element_count, const Parts&... parts) {
  return {Answer::unspecified, Refusal::none, element_count, parts...};
}

template <class... Parts>
OPSEM_NOINLINE Status unsupported(const Parts&... parts) {
  return {Answer::unsupported, Refusal::none, 0, parts...};
}

template <class... Parts>
OPSEM_NOINLINE Status invalid(const Parts&... parts) {
  return {Answer::invalid, Refusal::none, 0, parts...};
}

constexpr std::string_view name_of(Answer answer) {
  constexpr std::string_view names[] = {"value", "refused", "unspecified", "unsupported", "invalid"};
  return names[static_cast<std::size_t>(answer)];
}

constexpr std::string_view name_of(Refusal refusal) {
  constexpr std::string_view names[] = {"none", "shape", "dtype", "attribute", "division_by_zero", "value"};
  return names[static_cast<std::size_t>(refusal)];
}

OPSEM_END_NAMESPACE

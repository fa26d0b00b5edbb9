// Asks the catalog in the command line's notation, so that a test reads as a question and its answer.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include "opsem/core/tensor.hpp"

namespace opsem::test {

/// Text that equals any part of itself: `CHECK(answer(...) == Mentions{"axis 7"})`.
struct Mentions {
  std::string part;

  friend bool operator==(const std::string& text, const Mentions& wanted) {
    return text.find(wanted.part) != std::string::npos;
  }
  friend std::ostream& operator<<(std::ostream& stream, const Mentions& wanted) {
    return stream << "... " << wanted.part << " ...";
  }
};

/// `value`, or `refused (shape): message`, or `invalid: message`.
std::string told(const Status& status);

/// `int32[2] [-2, 1]`.
std::string shown(const Tensor& tensor);

Tensor tensor(std::string_view literal);

/// The outputs as `shown`, joined by `; `, and then the status unless it is a value.
std::string answer(std::string_view op, const std::vector<std::string>& literals);

/// The output types, or the status.
std::string inferred(std::string_view op, const std::vector<std::string>& types);

}  // namespace opsem::test

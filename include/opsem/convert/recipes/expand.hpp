// Turns a formula of the table into nodes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/convert/recipes/sketch.hpp"
#include "opsem/op/families/pointwise/parameter.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::recipes {

/// A value, or a named number that has no type yet.
struct Argument : Value {
  Argument() = default;
  Argument(Value value) : Value(std::move(value)) {}
  Argument(std::string_view word, double real) : Value{std::string(word)}, number(real) {}

  std::optional<double> number;
};

using Arguments = Vector<Argument>;

class Expander {
 public:
  Expander(Sketch& sketch, DType working, DType result, bool careful)
      : sketch_(sketch), working_(working), result_(result), careful_(careful) {}

  /// Names a value for every formula. As an attribute, an empty one leaves the attribute out.
  void define(const std::string& name, const Argument& value) { globals_[name] = value; }
  void define(const std::string& name, double number) { globals_[name] = {name, number}; }

  /// False once a formula has used a name that is not defined.
  bool is_complete() const { return is_complete_; }

  /// `operands` are x, y and z. Every operator that the formula itself names gets the attributes.
  Value apply(std::string_view formula, const Arguments& operands, const Attributes& attributes = {}) {
    Frame frame = {Scanner(formula), globals_, attributes};
    for (std::size_t index = 0; index < operands.size(); ++index)
      frame.scope[std::string(1, static_cast<char>('x' + index))] = operands[index];
    for (Scanner ahead = frame.text;; ahead = frame.text) {
      const std::string name(ahead.word());
      if (!ahead.take('=')) return typed(expression(frame), working_);
      frame.text = ahead;
      frame.scope[name] = expression(frame);
      frame.text.take(';');
    }
  }

 private:
  using Scope = std::map<std::string, Argument>;

  struct Frame {
    Scanner text;
    Scope scope;
    const Attributes& attributes;
  };

  Value typed(const Argument& argument, DType dtype) {
    if (!argument.number) return argument;
    const double number = argument.name == "lowest"         ? static_cast<double>(lowest_integer(dtype))
                          : argument.name == "least_normal" ? float_limits(dtype).least_normal
                                                            : *argument.number;
    return sketch_.constant(argument.name, {dtype, {}}, {number});
  }

  Argument expression(Frame& frame) {
    const std::string word(frame.text.word());
    if (frame.text.take('(')) return call(word, frame);
    if (const auto number = parse_number<double>(word)) return {word, *number};
    if (is_one_of(word, "lowest|least_normal")) return {word, 0};
    is_complete_ = is_complete_ && frame.scope.count(word) > 0;
    return frame.scope[word];
  }

  static void read_attribute(std::string_view name, Frame& frame, Attributes& attributes) {
    const AttributeValue value = *scan_attribute_value(frame.text);
    const auto named = frame.scope.find(std::string(value.text()));
    if (named == frame.scope.end()) {
      attributes.emplace_back(name, value);
    } else if (const auto number = named->second.number) {
      attributes.emplace_back(name, name == "axis" ? AttributeValue(static_cast<int>(*number)) : *number);
    }
  }

  Value call(std::string_view word, Frame& frame) {
    Arguments arguments;
    Attributes attributes;
    for (; !frame.text.take(')'); frame.text.take(',')) {
      Scanner ahead = frame.text;
      const std::string_view name = ahead.word();
      if (ahead.take('=')) {
        frame.text = ahead;
        read_attribute(name, frame, attributes);
      } else {
        arguments.push_back(expression(frame));
      }
    }
    if (const auto to = word == "T" ? working_ : word == "Q" ? result_ : dtype_named(word))
      return sketch_.cast(typed(arguments[0], *to), *to);
    const auto beside = std::find_if(arguments.begin(), arguments.end(), [](const Argument& argument) {
      return !argument.number && argument.dtype != DType::bool_;
    });
    const DType dtype = beside != arguments.end() ? beside->dtype : working_;
    for (const Helper& helper : helpers) {
      if (helper.name != word || !speaks(sketch_.target().dialect, helper.dialect) ||
          (helper.careful && !careful_))
        continue;
      const DType outer = std::exchange(working_, is_float(dtype) && is_float(working_) ? dtype : working_);
      Value result = apply(helper.formula, arguments);
      working_ = outer;
      return result;
    }
    Values operands;
    for (const Argument& argument : arguments) operands.push_back(typed(argument, dtype));
    attributes.insert(attributes.end(), frame.attributes.begin(), frame.attributes.end());
    return sketch_.node(word, operands, attributes);
  }

  Sketch& sketch_;
  DType working_;
  DType result_;
  bool careful_;
  bool is_complete_ = true;
  Scope globals_;
};

/// The formulas for a rule that a target speaks, and that can work in the type.
inline Vector<std::string_view> formulas_for(std::string_view rule, DType working, Dialect target) {
  Vector<std::string_view> found;
  for (const Formula& formula : table::formulas) {
    if (is_one_of(rule, formula.rules) && contains(formula.types, working) && speaks(target, formula.dialect))
      found.push_back(formula.text);
  }
  return found;
}

inline bool is_in_table(std::string_view rule) {
  return std::any_of(std::begin(table::formulas), std::end(table::formulas),
                     [&](const Formula& formula) { return is_one_of(rule, formula.rules); });
}

inline std::string obstacle_for(std::string_view rule, DType dtype, Dialect target) {
  for (const table::Obstacle& obstacle : table::obstacles) {
    if (is_one_of(rule, obstacle.rules) && contains(obstacle.types, dtype) &&
        speaks(target, obstacle.dialect))
      return std::string(obstacle.text);
  }
  return {};
}

}  // namespace detail::recipes
OPSEM_END_NAMESPACE

// Puts the rules of an elementwise call in their order.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

#include "opsem/kernels/chain.hpp"
#include "opsem/op/families/pointwise/slots.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Makes one chain. Only the tests for `watched` hazards are in it.
class Linker {
 public:
  Linker(const PointwiseCall& call, const Slots& slots, Assembler& assembler, Hazard watched)
      : call_(call),
        slots_(slots),
        assembler_(assembler),
        watched_(watched),
        working_(call.working_type()),
        current_(working_) {}

  Chain link(Situation path) && {
    add_tests(rules::test_aspect, 0);
    if (slots_.all.size() > 1) add_tests(y_test_aspect, 1);
    const std::size_t used = add_arithmetic(path);
    if (const RuleFacts* rule = call_.rule_of(then_aspect, path)) {
      if (contains(dtypes::half_floats, call_.promoted)) {
        add_conversion(call_.promoted, path);
        add_conversion(working_, path);
      }
      add_rule(*rule, latest_, slots_.then_operand);
    }
    const bool upper_first = call_.option<CrossedBounds>() == CrossedBounds::lower_wins;
    add_bound(upper_first ? Role::upper_bound : Role::lower_bound, used, path);
    add_bound(upper_first ? Role::lower_bound : Role::upper_bound, used, path);
    add_tests(result_test_aspect, latest_);
    add_conversion(call_.result, path);
    if (latest_ != Link::so_far)
      add_link(assembler_.loop(rules::Cast::aspect, {current_, current_}), current_, 0);

    describe_operands();
    return std::move(chain_);
  }

  /// Null if y is not tested.
  Loop y_test() && {
    add_tests(y_test_aspect, 1);
    return chain_.links.empty() ? nullptr : chain_.links[0].loop;
  }

 private:
  DType type_of(std::size_t operand) const {
    return operand == Link::so_far ? current_ : slots_.all[operand].dtype;
  }

  void add_tests(std::string_view aspect, std::size_t x, std::optional<std::size_t> y = {}) {
    for (const auto& [condition, setting] : call_.meaning.terms) {
      if (setting.aspect != aspect || !call_.context().meets(condition) ||
          !any(setting.rule->hazard & watched_))
        continue;
      const bool fits = setting.rule->operands == (y ? 2 : 1) && contains(setting.rule->inputs, type_of(x));
      if (fits)
        chain_.links.push_back(
            {assembler_.loop(setting.word, type_of(x), type_of(x)), {x, y.value_or(x), x}, false});
    }
  }

  void add_link(Loop loop, DType output, std::size_t x, std::size_t y = 0, std::size_t z = 0) {
    chain_.last_writer = chain_.links.size();
    chain_.links.push_back({loop, {x, y, z}});
    latest_ = Link::so_far;
    current_ = output;
  }

  void add_rule(const RuleFacts& rule, std::size_t x, std::size_t y, std::size_t z = 0) {
    if (rule.operands > 1) add_tests(rules::test_aspect, x, y);
    const DType output = rule.outputs == dtypes::boolean ? DType::bool_ : working_;
    add_link(assembler_.loop(rule.name, working_, output), output, x, y, z);
    if (call_.flushes(Subnormals::flushed_on_writing, output))
      add_link(assembler_.loop(rules::FlushSubnormal::name, output, output), output, latest_);
  }

  void add_conversion(DType to, Situation path) {
    Conversion conversion;
    assembler_.convert(conversion, current_, to, call_.of_conversions() | path);
    for (std::size_t step = 0; step < conversion.count; ++step) add_link(conversion.steps[step], to, latest_);
  }

  /// Returns how many slots it has used.
  std::size_t add_arithmetic(Situation path) {
    const RuleFacts* rule = call_.rule_of(rules::Rule::aspect, path);
    if (rule == nullptr) return 1;
    std::size_t values = 0;
    for (const CallInput& input : call_.inputs) values += input.role == Role::value ? 1 : 0;
    if (!call_.factors().empty() && rule->operands == 3) add_rule(*rule, values, 0, slots_.first_factor);
    if (values == 1 && rule->operands <= slots_.first_factor) {
      add_rule(*rule, 0, 1, 2);
      return rule->operands;
    }
    const Situation of_every_step = call_.of_types | call_.of_sizes;
    for (std::size_t next = 1; next < values; ++next) {
      // Of more than two values, each step has shapes of its own.
      const Situation step = (values > 2 ? of_every_step | call_.inputs[next].situation : call_.situation) |
                             path | situation_if(next > 1, Situation::later_input);
      const Context context = {call_.promoted, call_.result, step};
      const bool swapped = call_.meaning.option<Operands>(context) == Operands::swapped;
      add_rule(*call_.meaning.find(rules::Rule::aspect, context)->rule, swapped ? next : latest_,
               swapped ? latest_ : next, call_.factors().empty() ? values : slots_.first_factor + next);
    }
    return values;
  }

  void add_bound(Role role, std::size_t used, Situation path) {
    const auto slot = slots_.find(role);
    if (!slot || *slot < used) return;
    add_rule(*call_.rule_of(role == Role::lower_bound ? lower_rule_aspect : upper_rule_aspect, path), latest_,
             *slot);
  }

  void describe_operands() {
    for (std::size_t index = 0; index < slots_.all.size(); ++index) {
      const std::size_t size = size_of(type_of(index));
      if (index < max_loop_inputs) {
        chain_.input_sizes[index] = size;
        continue;
      }
      // Only factors overflow the walker's operands.
      char* const copies = chain_.constants.emplace_back().copies;
      for (std::size_t copy = 0; copy < repeated_copies; ++copy)
        std::memcpy(copies + copy * size, &slots_.all[index].constant, size);
    }
    chain_.result_size = size_of(call_.result);
  }

  const PointwiseCall& call_;
  const Slots& slots_;
  Assembler& assembler_;
  Hazard watched_;
  DType working_;
  DType current_;           ///< the type of the result so far
  std::size_t latest_ = 0;  ///< the operand that holds it
  Chain chain_;
};

}  // namespace detail
OPSEM_END_NAMESPACE

// Fits a kernel to a reference: which inputs it is passed, which trials it can take, and how it is called.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "opsem/check/matches/match.hpp"
#include "opsem/check/matches/requantization.hpp"
#include "opsem/op/summation.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

/// The bound on a float sum does not hold once a partial sum overflows, and the order decides if one does. A
/// bound of about the type's last step shows that the terms are large enough for that.
inline bool may_overflow_on_the_way(const Reply& reply) {
  const DType dtype = reply.outputs[0].dtype();
  return reply.tolerance && is_float(dtype) &&
         reply.tolerance->absolute * smallest_normal(dtype) > epsilon_of(dtype);
}

class Harness {
 public:
  /// It borrows the kernel and the options.
  static Result<Harness> of(const Kernel& kernel, const Operator& reference, const MatchOptions& options) {
    Harness harness(kernel, reference, options);
    Status status = harness.pair_inputs();
    if (status) status = harness.takes_elements() ? harness.choose_columns() : harness.choose_dtypes();
    return {std::move(harness), status};
  }

  const Operator& reference() const { return *reference_; }
  bool is_loop() const { return kernel_->form == Kernel::Form::loop; }
  bool takes_elements() const { return kernel_->form != Kernel::Form::tensors; }
  const Rows& columns() const { return columns_; }
  const Rows& held() const { return held_; }

  /// Why the latest trial was not for this kernel.
  const Status& obstacle() const { return obstacle_; }

  Status for_each(const std::function<bool(const Trial&)>& visit) const {
    if (takes_multiplier()) {
      for (const Trial& trial : trials_over_multipliers(*reference_, kernel_->operands)) visit(trial);
      return {};
    }
    bool is_first = true;
    return for_each_trial(*reference_, drawing_, [&](const Trial& drawn) {
      const Trial trial = trimmed(drawn);
      if (is_first && takes_elements() && lines_up(trial) &&
          reference_->infer(constant_types(trial.inputs))) {
        is_first = false;
        if (const auto all = every_value(trial)) visit(*all);
      }
      return visit(trial);
    });
  }

  /// Without the rows that the kernel may not be given. Nothing if that is none of them, or all.
  std::optional<Trial> defined_part(const Trial& trial) {
    const auto op = close(trial);
    const auto table = op ? Table::of(*op, trial) : std::nullopt;
    if (!table || table->rows() < 2 || !lines_up(trial)) return std::nullopt;
    Rows rows = table->defined_rows(*op);
    if (options_->where && takes_elements()) {
      const Tensors operands = operands_of(*op, trial);
      rows.erase(std::remove_if(rows.begin(), rows.end(),
                                [&](std::size_t row) { return !is_wanted(operands, row); }),
                 rows.end());
    }
    if (rows.empty() || rows.size() == table->rows()) return std::nullopt;
    return table->take(rows, columns_);
  }

  /// Nothing, and no call, unless the reference has a value for every element.
  std::optional<Call> call(const Trial& trial, bool one_by_one = false) {
    const auto op = close(trial);
    if (!op || !admit(check_trial(*op, trial))) return std::nullopt;
    Call call = {trial, op, reply_to(*op, trial.inputs)};
    if (!admit(call.want.status)) return std::nullopt;
    if (may_overflow_on_the_way(call.want)) return admit(invalid("a partial sum may overflow")), std::nullopt;
    if (kernel_->form == Kernel::Form::scalar && call.results() == 0) return std::nullopt;
    const Tensors operands = operands_of(*op, trial);
    if (takes_elements()) {
      const Rows rows = rows_from(0, options_->where ? call.want.outputs[0].size() : 0);
      if (!std::all_of(rows.begin(), rows.end(), [&](std::size_t row) { return is_wanted(operands, row); }))
        return admit(invalid("`where` rejects the operands")), std::nullopt;
      run_on_rows(*kernel_, operands, one_by_one, call);
    } else if (kernel_->views > call.want.outputs.size()) {
      return admit(invalid("the kernel fills ", kernel_->views, " outputs, and there are ",
                           call.want.outputs.size())),
             std::nullopt;
    } else {
      run_on_tensors(*kernel_, operands, call);
    }
    keep_outputs(call.want, call.got.outputs.size());
    call.compare(options_->tolerance);
    return call;
  }

 private:
  Harness(const Kernel& kernel, const Operator& reference, const MatchOptions& options)
      : kernel_(&kernel), options_(&options), reference_(std::make_shared<Operator>(reference)) {
    drawing_ = {options.dtypes, options.seed,  options.count,
                false,          options.types, {options.fixed.begin(), options.fixed.end()}};
    drawing_.mix_types = false;
  }

  bool takes_multiplier() const {
    return is_requantize(*reference_) && takes_elements() && kernel_->operands.size() > 1;
  }
  bool is_fixed(std::size_t input) const { return std::count(held_.begin(), held_.end(), input) > 0; }

  bool admit(const Status& status) {
    if (!status) obstacle_ = status;
    return static_cast<bool>(status);
  }

  std::shared_ptr<const Operator> close(const Trial& trial) {
    if (trial.attributes.empty()) return reference_;
    const auto op = reference_->with(trial.attributes);
    return admit(op.status()) ? std::make_shared<Operator>(*op) : nullptr;
  }

  Status pair_inputs() {
    const Signature& signature = reference_->signature();
    const std::size_t most = signature.input_count();
    for (const Buffer& buffer : options_->fixed) {
      if (!buffer.status()) return buffer.status();
      if (!buffer.type().omitted())
        held_.push_back(static_cast<std::size_t>(&buffer - options_->fixed.data()));
    }
    const std::size_t wanted = takes_multiplier() ? 1 : kernel_->operands.size();
    for (std::size_t input = 0; passed_.size() < wanted; ++input) {
      if (!is_fixed(input)) passed_.push_back(input);
    }
    inputs_ =
        std::max({passed_.empty() ? 0 : passed_.back() + 1, options_->types.size(), options_->fixed.size()});
    if (inputs_ > most || (takes_elements() && passed_.size() + held_.size() < signature.required_inputs)) {
      return invalid("the kernel takes ", wanted, " operands and ", held_.size(), " are fixed, but ",
                     reference_->name(), " takes (", list_words(signature.inputs), ')');
    }
    inputs_ = kernel_->sees_trial && passed_.empty() ? most : std::max(inputs_, signature.required_inputs);
    if (is_requantize(*reference_) && takes_elements() && !is_spelt(*reference_, "output_dtype")) {
      const auto typed = reference_->with({{"output_dtype", kernel_->result}});
      if (!typed) return typed.status();
      reference_ = std::make_shared<Operator>(*typed);
    }
    return takes_multiplier() ? MultiplierParameters(kernel_->operands).check(*reference_) : Status();
  }

  Status choose_dtypes() {
    const std::size_t main = main_input(*reference_);
    if (drawing_.dtypes != DTypeSet{}) return {};
    drawing_.dtypes = dtypes::all;
    if (is_fixed(main) || (main < drawing_.types.size() && !drawing_.types[main].omitted())) return {};
    const DTypeSet taken = input_dtypes(*reference_, drawing_);
    if (taken != DTypeSet{})
      drawing_.dtypes = contains(taken, DType::float32) ? dtypes::float32 : set_of(member_of(taken, 0));
    return {};
  }

  /// Each operand is a column, if the operator will have it so. A scale, say, may have to be a single value.
  Status choose_columns() {
    if (!reference_->signature().is_elementwise)
      return invalid(reference_->name(), " is not elementwise, so its kernel takes tensors or views");
    drawing_.dtypes = dtypes::all;
    drawing_.types.resize(inputs_);
    const std::size_t lead = is_fixed(main_input(*reference_)) ? passed_[0] : main_input(*reference_);
    Status status;
    for (const Shape& others : {Shape{2}, Shape(), Shape{1}}) {
      TensorTypes types = drawing_.types;
      for (const std::size_t input : held_) types[input] = drawing_.fixed[input].constant_type();
      columns_.clear();
      for (std::size_t index = 0; index < passed_.size(); ++index) {
        const Operand& operand = kernel_->operands[index];
        TensorType& type = types[passed_[index]];
        type.dtype = operand.dtype;
        type.shape = !operand.is_uniform && passed_[index] == lead ? Shape{2}
                     : operand.is_uniform && others == Shape{2}    ? Shape()
                                                                   : others;
        if (type.shape == Shape{2}) columns_.push_back(passed_[index]);
      }
      const Status verdict = reference_->infer(types).status();
      status = status.and_also(verdict);
      if (!verdict) continue;
      for (const std::size_t input : passed_) drawing_.types[input] = types[input];
      for (const std::size_t input : columns_) drawing_.types[input].shape = {unknown_dim};
      return {};
    }
    return status;
  }

  /// Without the optional inputs and the scales that the kernel would not know of.
  Trial trimmed(Trial trial) const {
    trial.inputs.resize(std::min(trial.inputs.size(), inputs_));
    for (std::size_t input = 0; input < trial.inputs.size() && !kernel_->sees_scales; ++input) {
      Tensor& tensor = trial.inputs[input];
      const bool is_known =
          is_fixed(input) || (input < drawing_.types.size() && drawing_.types[input].quantization);
      if (tensor.type().quantization && !is_known)
        tensor = diffing::copy_as(tensor, {tensor.dtype(), tensor.shape()});
    }
    return trial;
  }

  /// If the columns have at most 16 bits together.
  std::optional<Trial> every_value(Trial trial) const {
    int bits = 0;
    for (const std::size_t input : columns_) bits += bit_width(trial.inputs[input].dtype());
    if (bits > 16) return std::nullopt;
    int below = 0;
    for (const std::size_t input : columns_) {
      TensorType type = trial.inputs[input].type();
      type.shape = {std::int64_t{1} << bits};
      Tensor& column = trial.inputs[input] = Tensor::zeros(type).value();
      for (std::size_t row = 0; row < column.size(); ++row)
        hard::set_element(column, row, hard::wrapped(type.dtype, row >> below));
      below += bit_width(type.dtype);
    }
    return trial;
  }

  bool lines_up(const Trial& trial) const {
    const auto is_there = [&](std::size_t input) {
      return input < trial.inputs.size() && !trial.inputs[input].type().omitted();
    };
    if (!std::all_of(passed_.begin(), passed_.end(), is_there)) return false;
    for (std::size_t input = 0; takes_elements() && input < trial.inputs.size(); ++input) {
      const bool is_column = std::count(columns_.begin(), columns_.end(), input) > 0;
      if (!is_column && is_there(input) && trial.inputs[input].size() != 1) return false;
    }
    return !takes_elements() || Table::of(*reference_, trial);
  }

  /// The shrinker knows nothing of the types that were asked for.
  static bool obeys(const TensorType& type, const TensorType& asked, bool any_shape) {
    if (asked.omitted()) return true;
    return type.dtype == asked.dtype && (any_shape || may_equal(type.shape, asked.shape)) &&
           (!asked.quantization || diffing::same_scaling(type, asked));
  }

  Status check_trial(const Operator& op, const Trial& trial) const {
    if (!trial.attributes.empty() && !kernel_->sees_trial && !takes_multiplier())
      return invalid("the reference leaves ", trial.attributes[0].name,
                     " open; give it, or have the kernel take the Trial");
    if (!lines_up(trial) || trial.inputs.size() <= main_input(op))
      return invalid("the inputs do not line up with the kernel's parameters");
    for (std::size_t input = 0; input < std::min(trial.inputs.size(), drawing_.types.size()); ++input) {
      if (!is_fixed(input) && !obeys(trial.inputs[input].type(), drawing_.types[input], takes_elements()))
        return invalid("input ", input, " is not of the type that was asked for");
    }

    return !options_->filter || options_->filter(trial) ? Status() : invalid("`filter` rejects the trial");
  }

  Tensors operands_of(const Operator& op, const Trial& trial) const {
    Tensors operands;
    for (const std::size_t input : passed_) operands.push_back(trial.inputs[input]);
    if (takes_multiplier()) MultiplierParameters(kernel_->operands).append(op.meaning(), operands);
    return operands;
  }

  bool is_wanted(const Tensors& operands, std::size_t row) const {
    Vector<double> values;
    for (const Tensor& operand : operands) values.push_back(hard::real_at(operand, row % operand.size()));
    return options_->where(values);
  }

  const Kernel* kernel_;
  const MatchOptions* options_;
  std::shared_ptr<const Operator> reference_;
  TrialOptions drawing_;
  std::size_t inputs_ = 0;  ///< of a trial, at most

  // Positions of inputs.
  Rows held_;
  Rows passed_;
  Rows columns_;

  Status obstacle_;
};

}  // namespace detail::matching
OPSEM_END_NAMESPACE

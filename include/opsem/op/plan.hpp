#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <utility>

#include "opsem/core/tensor.hpp"
#include "opsem/op/buffers.hpp"
#include "opsem/op/family.hpp"

OPSEM_BEGIN_NAMESPACE

/// An operator prepared for inputs of fixed types and shapes. Immutable, so threads can share one.
class Plan {
 public:
  const TensorTypes& inputs() const { return inputs_; }
  const TensorTypes& outputs() const { return outputs_; }
  std::size_t scratch_bytes() const { return executable_->scratch_bytes(); }

  /// Allocates nothing. An elementwise output may be exactly an input. After a refusal the outputs are
  /// indeterminate and the inputs intact; a run that is `invalid` has written nothing.
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options = {}) const {
    if (const Status status = check(inputs, outputs, options); !status) return status.within(name_);
    for (const MutableView& mask : options.unspecified_masks) {
      const auto count = static_cast<std::size_t>(element_count(mask.shape).value_or(0));
      if (count > 0) std::memset(mask.data, 0, count);
    }
    return executable_->run(inputs, outputs, options).within(name_);
  }

  /// Allocates the outputs and the scratch, and runs. If `masks` is given, it receives for each output a bool
  /// tensor that marks the unspecified elements.
  Result<Tensors> evaluate(Span<View> inputs, Tensors* masks = nullptr) const {
    Tensors outputs;
    Tensors scratch;
    detail::Vector<MutableView> output_views;
    RunOptions options;
    Status status;
    const auto allocate = [&](const TensorType& type, Tensors& owner) {
      auto tensor = Tensor::zeros(type);
      if (!tensor) status = tensor.status();
      return tensor ? owner.emplace_back(*tensor).mutable_view() : MutableView();
    };
    if (masks != nullptr) masks->clear();
    for (const TensorType& type : outputs_) {
      output_views.push_back(allocate(type, outputs));
      if (masks != nullptr) options.unspecified_masks.push_back(allocate({DType::bool_, type.shape}, *masks));
    }
    options.scratch_bytes = scratch_bytes();
    options.scratch =
        allocate({DType::uint8, {static_cast<std::int64_t>(options.scratch_bytes)}}, scratch).data;
    if (!status) return status.within(name_);
    status = run(inputs, output_views, options);
    return {std::move(outputs), status};
  }

 private:
  friend class Operator;
  friend class LocalOperator;

  Plan(std::string name, TensorTypes inputs, TensorTypes outputs, detail::SharedExecutable executable,
       bool runs_in_place)
      : name_(std::move(name)),
        inputs_(std::move(inputs)),
        outputs_(std::move(outputs)),
        executable_(std::move(executable)),
        runs_in_place_(runs_in_place) {}

  Status check(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const {
    const auto& masks = options.unspecified_masks;
    if (inputs.size() != inputs_.size() || outputs.size() != outputs_.size()) {
      return invalid("the plan has ", inputs_.size(), " inputs and ", outputs_.size(),
                     " outputs, and the call has ", inputs.size(), " and ", outputs.size());
    }
    if (!masks.empty() && masks.size() != outputs.size())
      return invalid(masks.size(), " masks for ", outputs.size(), " outputs");
    const std::size_t scratch = options.scratch != nullptr ? options.scratch_bytes : 0;
    if (scratch < scratch_bytes())
      return invalid("the plan needs ", scratch_bytes(), " bytes of scratch, and has ", scratch);

    detail::BufferCheck buffers;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (const Status status = buffers.add_input(inputs[index], inputs_[index]); !status)
        return status.within("input ", index);
    }
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const Status status =
          buffers.add_output(outputs[index], outputs_[index].dtype, outputs_[index].shape, runs_in_place_);
      if (!status) return status.within("output ", index);
    }
    for (std::size_t index = 0; index < masks.size(); ++index) {
      Status status = buffers.add_output(masks[index], DType::bool_, outputs_[index].shape, false);
      if (status && !detail::is_row_major(masks[index])) status = invalid("it must be row-major");
      if (!status) return status.within("mask ", index);
    }
    return {};
  }

  std::string name_;
  TensorTypes inputs_;
  TensorTypes outputs_;
  detail::SharedExecutable executable_;
  bool runs_in_place_;
};

OPSEM_END_NAMESPACE

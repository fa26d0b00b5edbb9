#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "opsem/core/tensor.hpp"
#include "opsem/op/buffers.hpp"
#include "opsem/op/family.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// What a run is to be given.
struct RunNeeds {
  Span<TensorType> inputs;
  Span<TensorType> outputs;
  std::size_t scratch_bytes;
  bool runs_in_place;
};

/// Checks the buffers, and if they will do, clears the masks.
inline Status begin_run(const RunNeeds& needs, Span<View> inputs, Span<MutableView> outputs,
                        const RunOptions& options) {
  const auto& masks = options.unspecified_masks;
  if (inputs.size() != needs.inputs.size() || outputs.size() != needs.outputs.size()) {
    return invalid("the plan has ", needs.inputs.size(), " inputs and ", needs.outputs.size(),
                   " outputs, and the call has ", inputs.size(), " and ", outputs.size());
  }
  if (!masks.empty() && masks.size() != outputs.size())
    return invalid(masks.size(), " masks for ", outputs.size(), " outputs");
  const std::size_t scratch = options.scratch != nullptr ? options.scratch_bytes : 0;
  if (scratch < needs.scratch_bytes)
    return invalid("the plan needs ", needs.scratch_bytes, " bytes of scratch, and has ", scratch);

  BufferCheck buffers;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (const Status status = buffers.add_input(inputs[index], needs.inputs[index]); !status)
      return status.within("input ", index);
  }
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Status status = buffers.add_output(outputs[index], needs.outputs[index].dtype,
                                             needs.outputs[index].shape, needs.runs_in_place);
    if (!status) return status.within("output ", index);
  }
  for (std::size_t index = 0; index < masks.size(); ++index) {
    Status status = buffers.add_output(masks[index], DType::bool_, needs.outputs[index].shape, false);
    if (status && !is_row_major(masks[index])) status = invalid("it must be row-major");
    if (!status) return status.within("mask ", index);
  }
  for (const MutableView& mask : masks) {
    const auto count = static_cast<std::size_t>(element_count(mask.shape).value_or(0));
    if (count > 0) std::memset(mask.data, 0, count);
  }
  return {};
}

/// Allocates what a run writes to.
struct OwnedBuffers {
  OwnedBuffers(Span<TensorType> types, std::size_t scratch_bytes, Tensors* masks) {
    if (masks != nullptr) masks->clear();
    for (const TensorType& type : types) {
      output_views.push_back(allocate(type, outputs));
      if (masks != nullptr) options.unspecified_masks.push_back(allocate({DType::bool_, type.shape}, *masks));
    }
    options.scratch_bytes = scratch_bytes;
    options.scratch = allocate_bytes(scratch_bytes);
  }

  void* allocate_bytes(std::size_t count) {
    return allocate({DType::uint8, {static_cast<std::int64_t>(count)}}, others).data;
  }

  MutableView allocate(const TensorType& type, Tensors& owner) {
    auto tensor = Tensor::zeros(type);
    if (!tensor) status = tensor.status();
    return tensor ? owner.emplace_back(*tensor).mutable_view() : MutableView();
  }

  Tensors outputs;
  Tensors others;
  Vector<MutableView> output_views;
  RunOptions options;
  Status status;
};

}  // namespace detail

/// An operator prepared for inputs of fixed types and shapes. Immutable, so threads can share one.
class Plan {
 public:
  const TensorTypes& inputs() const { return inputs_; }
  const TensorTypes& outputs() const { return outputs_; }
  std::size_t scratch_bytes() const { return executable_->scratch_bytes(); }

  /// Allocates nothing. An elementwise output may be exactly an input. After a refusal the outputs are
  /// indeterminate and the inputs intact; a run that is `invalid` has written nothing.
  Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options = {}) const {
    const Status status =
        detail::begin_run({inputs_, outputs_, scratch_bytes(), runs_in_place_}, inputs, outputs, options);
    if (!status) return status.within(name_);
    return executable_->run(inputs, outputs, options).within(name_);
  }

  /// Allocates the outputs and the scratch, and runs. If `masks` is given, it receives for each output a bool
  /// tensor that marks the unspecified elements.
  Result<Tensors> evaluate(Span<View> inputs, Tensors* masks = nullptr) const {
    detail::OwnedBuffers owned(outputs_, scratch_bytes(), masks);
    if (!owned.status) return owned.status.within(name_);
    const Status status = run(inputs, owned.output_views, owned.options);
    return {std::move(owned.outputs), status};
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

  std::string name_;
  TensorTypes inputs_;
  TensorTypes outputs_;
  detail::SharedExecutable executable_;
  bool runs_in_place_;
};

OPSEM_END_NAMESPACE

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>

#include "opsem/core/result.hpp"
#include "opsem/core/tensor_type.hpp"

OPSEM_BEGIN_NAMESPACE

/// A row-major tensor that owns its data, for when the element type is known only at run time.
/// Copies share the data.
class Tensor {
 public:
  /// An omitted optional input.
  Tensor() = default;

  static Result<Tensor> zeros(const TensorType& type) {
    if (const Status status = check_limits(type.dtype, type.shape); !status) return status;
    if (!type.shape.is_static()) return invalid("cannot allocate a tensor of shape ", type.shape);
    Tensor tensor;
    tensor.type_ = type;
    tensor.type_.constant.reset();
    tensor.size_ = static_cast<std::size_t>(element_count(type.shape).value_or(0));
    // calloc reports failure without exceptions, and touches no page that is not used.
    std::size_t space = tensor.size_bytes() + alignment;
    tensor.data_ = std::calloc(space, 1);
    if (tensor.data_ == nullptr)
      return invalid("out of memory: ", type.dtype, type.shape, " needs ", space, " bytes");
    tensor.allocation_.reset(tensor.data_, [](void* memory) { std::free(memory); });
    std::align(alignment, tensor.size_bytes(), tensor.data_, space);
    return tensor;
  }

  const TensorType& type() const { return type_; }
  TensorType constant_type() const { return type_.with_constant(view()); }
  DType dtype() const { return type_.dtype; }
  const Shape& shape() const { return type_.shape; }
  std::size_t size() const { return size_; }
  std::size_t size_bytes() const { return size_ * size_of(type_.dtype); }

  const void* data() const { return data_; }
  void* data() { return data_; }
  View view() const { return {data_, type_.dtype, type_.shape}; }
  MutableView mutable_view() { return {data_, type_.dtype, type_.shape}; }

  /// The element at a row-major position. `T` is the tensor's element type.
  template <class T>
  T at(std::size_t position) const {
    return detail::load_element<T>(data_, position);
  }

  void set_quantization(Quantization quantization) { type_.quantization = std::move(quantization); }
  void clear_quantization() { type_.quantization.reset(); }

 private:
  static constexpr std::size_t alignment = 64;

  TensorType type_;
  std::shared_ptr<void> allocation_;
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

using Tensors = detail::Vector<Tensor>;

namespace detail {

inline TensorTypes constant_types(Span<Tensor> tensors) {
  TensorTypes types;
  for (const Tensor& tensor : tensors) types.push_back(tensor.constant_type());
  return types;
}

}  // namespace detail

/// A Python scalar as an operand. See `weak`.
template <class T>
struct Weak {
  using value_type = T;

  TensorType type() const { return TensorType::weak_scalar(dtype_of<T>); }
  View view() const { return {&value, {}}; }

  operator Tensor() const {
    Tensor tensor = Tensor::zeros(type()).value();
    detail::store_element(tensor.data(), 0, value);
    return tensor;
  }

  T value;
};

/// `weak(2)` is the 2 of `x // 2`.
template <class T>
auto weak(T value) {
  using Integer = std::conditional_t<dtype_of<T> == DType::uint64, std::uint64_t, std::int64_t>;
  using Number = std::conditional_t<std::is_floating_point_v<T>, double, Integer>;
  return Weak<std::conditional_t<std::is_same_v<T, bool>, bool, Number>>{value};
}

OPSEM_END_NAMESPACE

// What a family of operators provides. A family is the code that many declarations share: it reads a Meaning,
// infers the outputs, and assembles kernels into something to run.
//
// A family is a type in `opsem::families` with these static members:
//   signature     its inputs
//   defaults      terms that precede each declaration's own
//   extra_types   element types that its loops use, beyond those of the operands
//   infer, prepare
//   local_form    if its operators can run tile by tile; see local_form.hpp
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include "opsem/core/parallel.hpp"
#include "opsem/core/product_backend.hpp"
#include "opsem/core/result.hpp"
#include "opsem/core/tensor_type.hpp"
#include "opsem/core/tolerance.hpp"
#include "opsem/kernels/loop.hpp"
#include "opsem/op/meaning.hpp"
#include "opsem/op/summation.hpp"

OPSEM_BEGIN_NAMESPACE

struct LocalForm;

struct RunOptions {
  /// At least the plan's `scratch_bytes`, for one run at a time.
  void* scratch = nullptr;
  std::size_t scratch_bytes = 0;

  ParallelFor parallel_for;

  /// Empty, or for each output a row-major bool tensor of its shape. Each unspecified element is set to true,
  /// and every other to false.
  detail::Vector<MutableView> unspecified_masks;

  /// Left empty, float products are summed in double, in a fixed order.
  ProductBackend products = {};
};

namespace detail {

struct Signature {
  std::string_view inputs;  ///< `x|y`
  std::size_t required_inputs;
  bool takes_python_scalars = false;
  bool takes_quantized_inputs = false;
  bool refuses_omitted_inputs = false;  ///< an optional one can only be left off the end
  bool runs_in_place = true;
  bool is_elementwise = true;  ///< each result depends on one element of each input

  constexpr std::size_t input_count() const {
    std::size_t count = 0;
    for_each_word(inputs, [&](std::string_view /*name*/) { ++count; });
    return count;
  }
};

constexpr Signature mixing(Signature signature) {
  signature.is_elementwise = false;
  return signature;
}

/// Of an operator that reads its inputs in another order than it writes its output.
constexpr Signature structural_signature(std::string_view inputs, std::size_t required_inputs) {
  Signature signature = mixing({inputs, required_inputs});
  signature.runs_in_place = false;
  return signature;
}

struct Inference {
  TensorTypes outputs;
  std::int64_t flops_per_element = 0;  ///< of the first output; may be unknown_dim
  std::optional<Tolerance> tolerance = {};
  std::optional<Summation> summation = {};  ///< in place of a fixed tolerance
  std::int64_t other_flops = 0;             ///< that do not go by the output's size; may be unknown_dim
};

/// Runs on buffers that have been checked against the plan's types. Immutable.
class Executable {
 public:
  Executable() = default;
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  virtual ~Executable() = default;

  virtual std::size_t scratch_bytes() const { return 0; }
  virtual Status run(Span<View> inputs, Span<MutableView> outputs, const RunOptions& options) const = 0;
};

using SharedExecutable = std::shared_ptr<const Executable>;

/// `inputs` has an entry for each input of the signature, omitted ones included.
struct FamilyHooks {
  Signature signature;
  Result<Inference> (*infer)(const Meaning& meaning, Span<TensorType> inputs);
  Result<SharedExecutable> (*prepare)(const Meaning& meaning, Span<TensorType> inputs, LoopSource loops);
  LocalForm (*local_form)(const Meaning& meaning, Span<TensorType> inputs, const Shape& output) = nullptr;

  /// In place of the inference's, where the bound costs too much to find on every call.
  std::optional<Tolerance> (*tolerance)(const Meaning& meaning, Span<TensorType> inputs) = nullptr;
};

/// For a call on whole tensors, which then compiles nothing for tiles.
template <class Family>
inline constexpr FamilyHooks global_hooks_of = {Family::signature, &Family::infer, &Family::prepare};

template <class Family, class = void>
inline constexpr FamilyHooks hooks_of = global_hooks_of<Family>;

template <class Family>
inline constexpr FamilyHooks hooks_of<Family, std::void_t<decltype(&Family::local_form)>> = {
    Family::signature, &Family::infer, &Family::prepare, &Family::local_form};

inline bool* mask_of(const RunOptions& options, std::size_t output) {
  return options.unspecified_masks.empty() ? nullptr
                                           : static_cast<bool*>(options.unspecified_masks[output].data);
}

/// Counts from the end if negative.
inline Result<int> resolve_axis(std::int64_t axis, const Shape& shape) {
  if (axis < -shape.rank() || axis >= shape.rank()) {
    return refused(Refusal::attribute, "axis ", axis, " is out of range for the shape ", shape);
  }
  return static_cast<int>(axis < 0 ? axis + shape.rank() : axis);
}

}  // namespace detail

OPSEM_END_NAMESPACE

// Reads a kernel's form from its parameter types, and hides them, so that all else is compiled once.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "opsem/check/hard_inputs.hpp"
#include "opsem/check/matches/buffer.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::matching {

struct Operand {
  DType dtype = DType::none;  ///< none for a tensor
  bool is_uniform = false;    ///< a loop takes it by value
};

struct Kernel {
  enum class Form : std::uint8_t { scalar, loop, tensors };

  Form form;
  Vector<Operand> operands = {};

  // Of a scalar function or a loop.
  DType result = DType::none;
  std::function<void(const void* const* operands, void* results, std::size_t count)> run = {};

  // Of a function on tensors. It either fills views or returns its outputs.
  std::size_t views = 0;
  bool sees_scales = false;
  bool sees_trial = false;
  std::function<Result<Tensors>(const Trial&, Span<Tensor> operands, Span<MutableView>)> call = {};
};

/// How many of the flags before `index` are set.
constexpr std::size_t count_before(std::initializer_list<bool> flags, std::size_t index = SIZE_MAX) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < index && at < flags.size(); ++at) count += flags.begin()[at] ? 1 : 0;
  return count;
}

constexpr std::size_t first_set(std::initializer_list<bool> flags) {
  std::size_t at = 0;
  while (at < flags.size() && !flags.begin()[at]) ++at;
  return at;
}

template <class P>
inline constexpr bool is_output_pointer = std::is_pointer_v<P> && !std::is_const_v<std::remove_pointer_t<P>>;

template <class P>
inline constexpr bool is_input_tensor = std::is_same_v<P, View> || std::is_same_v<P, Tensor>;

template <class R, class... P>
struct Adapter {
  using Indices = std::index_sequence_for<P...>;

  template <class F>
  static Kernel of(F& function) {
    if constexpr (sizeof...(P) > 0 && (is_element<P> && ...)) {
      return scalar(function, Indices{});
    } else if constexpr ((std::is_pointer_v<P> || ...)) {
      return loop(function, Indices{});
    } else {
      return tensors(function, Indices{});
    }
  }

 private:
  template <class F, std::size_t... I>
  static Kernel scalar(F& function, std::index_sequence<I...> /*all*/) {
    static_assert(is_element<R>, "a scalar kernel returns one element");
    const auto run = [&function](const void* const* operands, void* results, std::size_t count) {
      for (std::size_t at = 0; at < count; ++at)
        store_element<R>(results, at, function(load_element<P>(operands[I], at)...));
    };
    return {Kernel::Form::scalar, {Operand{dtype_of<P>}...}, dtype_of<R>, run};
  }

  static constexpr std::size_t output_at = first_set({is_output_pointer<P>...});
  static constexpr std::size_t count_at = (std::is_same_v<P, std::size_t> || ...)
                                              ? first_set({std::is_same_v<P, std::size_t>...})
                                              : first_set({std::is_integral_v<P>...});

  template <class One, std::size_t I>
  static One loop_argument(const void* const* operands, void* results, std::size_t count) {
    constexpr std::size_t place = I - (output_at < I ? 1 : 0) - (count_at < I ? 1 : 0);
    if constexpr (I == count_at) {
      return static_cast<One>(count);
    } else if constexpr (I == output_at) {
      return static_cast<One>(results);
    } else if constexpr (std::is_pointer_v<One>) {
      return static_cast<One>(operands[place]);
    } else {
      return load_element<One>(operands[place]);
    }
  }

  template <class F, std::size_t... I>
  static Kernel loop(F& function, std::index_sequence<I...> /*all*/) {
    static_assert(count_before({is_output_pointer<P>...}) == 1,
                  "a loop has one output pointer; its inputs point to const");
    static_assert((std::is_same_v<P, std::size_t> || ...) || count_before({std::is_integral_v<P>...}) == 1,
                  "a loop's count is a size_t, or else its only integer parameter");
    Kernel kernel = {Kernel::Form::loop};
    const Operand all[] = {{dtype_of<std::remove_pointer_t<P>>, !std::is_pointer_v<P>}...};
    for (std::size_t index = 0; index < sizeof...(P); ++index) {
      if (index != output_at && index != count_at) kernel.operands.push_back(all[index]);
    }
    kernel.result = all[output_at].dtype;
    kernel.run = [&function](const void* const* operands, void* results, std::size_t count) {
      static_cast<void>(function(loop_argument<P, I>(operands, results, count)...));
    };
    return kernel;
  }

  template <class One, std::size_t I>
  static One tensor_argument(const Trial& trial, Span<Tensor> operands, Span<MutableView> views) {
    if constexpr (std::is_same_v<One, Trial>) {
      return trial;
    } else if constexpr (std::is_same_v<One, MutableView>) {
      return views[count_before({std::is_same_v<P, MutableView>...}, I)];
    } else if constexpr (std::is_same_v<One, View>) {
      return operands[count_before({is_input_tensor<P>...}, I)].view();
    } else {
      static_assert(
          std::is_same_v<One, Tensor>,
          "a kernel takes elements, or pointers and a count, or View, Tensor, Trial and MutableView");
      return operands[count_before({is_input_tensor<P>...}, I)];
    }
  }

  static Result<Tensors> outputs_of(const Tensor& tensor) { return Tensors{tensor}; }
  static Result<Tensors> outputs_of(const Tensors& tensors) { return tensors; }
  template <class T>
  static Result<Tensors> outputs_of(const Result<T>& result) {
    return result.status().has_outputs() ? outputs_of(result.value_even_if_unspecified()) : result.status();
  }

  template <class F, std::size_t... I>
  static Kernel tensors(F& function, std::index_sequence<I...> /*all*/) {
    constexpr std::size_t views = count_before({std::is_same_v<P, MutableView>...});
    static_assert(views == 0 || std::is_void_v<R> || std::is_same_v<R, Status>,
                  "a kernel that fills views returns nothing, or a Status");
    static_assert(views > 0 || !std::is_void_v<R>, "a kernel fills a MutableView, or returns its output");
    Kernel kernel = {Kernel::Form::tensors, Vector<Operand>(count_before({is_input_tensor<P>...}))};
    kernel.views = views;
    kernel.sees_trial = (std::is_same_v<P, Trial> || ...);
    kernel.sees_scales = kernel.sees_trial || (std::is_same_v<P, Tensor> || ...);
    kernel.call = [&function](const Trial& trial, Span<Tensor> operands,
                              Span<MutableView> outputs) -> Result<Tensors> {
      const auto invoke = [&] { return function(tensor_argument<P, I>(trial, operands, outputs)...); };
      if constexpr (std::is_void_v<R>) {
        return invoke(), Tensors();
      } else if constexpr (std::is_same_v<R, Status>) {
        return {Tensors(), invoke()};
      } else {
        return outputs_of(invoke());
      }
    };
    return kernel;
  }
};

template <class R, class... P>
Adapter<std::decay_t<R>, std::decay_t<P>...> adapter_for(const std::function<R(P...)>& signature);

template <class F, class = void>
inline constexpr bool has_one_signature = false;

template <class F>
inline constexpr bool has_one_signature<F, std::void_t<decltype(std::function(std::declval<F>()))>> = true;

/// It borrows the function.
template <class F>
Kernel kernel_of(F& function) {
  static_assert(has_one_signature<std::decay_t<F>>,
                "a kernel spells out its parameter types: no auto, and no overloads");
  return decltype(adapter_for(std::function(function)))::of(function);
}

}  // namespace detail::matching
OPSEM_END_NAMESPACE

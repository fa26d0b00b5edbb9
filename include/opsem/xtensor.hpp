// The typed way in: a declaration applied to xtensor containers, views and expressions.
//
//   auto z = opsem::eval(opsem::paddle::elementwise_floordiv.at("2.4"), {{"axis", 1}}, x, y).value();
//
// xtensor holds the data and never does an operator's arithmetic.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xarray.hpp>
#else
#include <xtensor/xarray.hpp>
#endif

#include "opsem/op/operator.hpp"

OPSEM_BEGIN_NAMESPACE

/// A view on an xtensor container, adaptor or strided view. It is writable unless that is const.
template <class Expression>
auto view_of(Expression&& expression) {
  auto* const first = expression.data() + expression.data_offset();
  using Void = std::conditional_t<std::is_const_v<std::remove_pointer_t<decltype(first)>>, const void, void>;
  return BasicView<Void>(first, Shape::of(expression.shape()), Strides::of(expression.strides()));
}

/// An operand with its scales. See `scaled`.
template <class Expression>
struct Scaled {
  const Expression& values;
  Quantization quantization;
};

/// Borrows `values`, so use it within the call.
template <class Expression>
Scaled<Expression> scaled(const Expression& values, Quantization quantization) {
  return {values, std::move(quantization)};
}

namespace detail {

template <class T>
inline constexpr bool is_weak = false;
template <class T>
inline constexpr bool is_weak<Weak<T>> = true;

/// One argument of a typed call, in memory: borrowed if it already is, else evaluated. A number is 0-d.
template <class Given>
class Argument {
  template <class G>
  static auto stored_form() {
    if constexpr (is_weak<G>) {
      return Tag<G>{};
    } else if constexpr (!xt::is_xexpression<G>::value) {
      return Tag<Weak<G>>{};
    } else if constexpr (xt::has_data_interface<G>::value && xt::has_strides<G>::value) {
      return Tag<const G&>{};
    } else {
      return Tag<xt::xarray<typename G::value_type>>{};
    }
  }
  using Stored = typename decltype(stored_form<Given>())::type;

 public:
  using Element = typename std::remove_reference_t<Stored>::value_type;

  explicit Argument(const Given& given) : stored_(store(given)) {}

  View view() const {
    if constexpr (is_weak<Stored>) {
      return stored_.view();
    } else {
      return view_of(stored_);
    }
  }

  TensorType type() const {
    TensorType type = TensorType(view()).with_constant(view());
    type.weak = is_weak<Given>;
    return type;
  }

 private:
  static Stored store(const Given& given) {
    if constexpr (is_weak<Stored> && !is_weak<Given>) {
      return {given};
    } else {
      return given;
    }
  }

  Stored stored_;
};

template <class Expression>
class Argument<Scaled<Expression>> : public Argument<Expression> {
 public:
  explicit Argument(const Scaled<Expression>& given)
      : Argument<Expression>(given.values), quantization_(given.quantization) {}

  TensorType type() const {
    TensorType type = Argument<Expression>::type();
    type.quantization = quantization_;
    return type;
  }

 private:
  Quantization quantization_;
};

inline Status check_named_types(const std::string& op, const TensorTypes& outputs, Span<DType> named) {
  bool right = outputs.size() == named.size();
  std::string names;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    right = right && outputs[output].dtype == named[output];
    append_item(names, outputs[output].dtype);
  }
  return right ? Status()
               : invalid(op, ": here the result is ", names, "; name ",
                         outputs.size() > 1 ? "those types" : "that type", " in eval<...>");
}

template <class... Out>
struct TypedCall {
  using Arrays = std::tuple<xt::xarray<Out>...>;
  using Value = std::conditional_t<sizeof...(Out) == 1, std::tuple_element_t<0, Arrays>, Arrays>;

  template <std::size_t... Index>
  static Arrays make_arrays(const TensorTypes& types, std::index_sequence<Index...> /*all*/) {
    using Dims = xt::dynamic_shape<std::size_t>;
    return {xt::xarray<Out>::from_shape(Dims(types[Index].shape.begin(), types[Index].shape.end()))...};
  }

  template <class Declared, class... Given>
  static Result<Value> run(const Declared& declared, Span<Attribute> attributes,
                           const Argument<Given>&... arguments) {
    constexpr DTypeSet types =
        (set_of(dtype_of<Out>) | ...) | (set_of(dtype_of<typename Argument<Given>::Element>) | ...);
    const auto op =
        detail::bind_to<types>(detail::global_hooks_of<typename Declared::Family>, declared, attributes);
    if (!op) return op.status();
    const auto outputs = op->infer({arguments.type()...});
    if (!outputs) return outputs.status();
    if (const Status status = check_named_types(op->name(), *outputs, {dtype_of<Out>...}); !status)
      return status;
    const auto plan = op->prepare({arguments.type()...});
    if (!plan) return plan.status();

    Arrays arrays = make_arrays(*outputs, std::index_sequence_for<Out...>{});
    Vector<std::byte> scratch(plan->scratch_bytes());
    RunOptions options;
    options.scratch = scratch.data();
    options.scratch_bytes = scratch.size();
    const auto fill = [&](auto&... array) {
      return plan->run({arguments.view()...}, {view_of(array)...}, options);
    };
    const Status status = std::apply(fill, arrays);
    if constexpr (sizeof...(Out) == 1) {
      return {std::move(std::get<0>(arrays)), status};
    } else {
      return {std::move(arrays), status};
    }
  }
};

}  // namespace detail

/// Gives an xt::xarray, or a tuple of them for several outputs. Name the output types as `Out` unless the one
/// output has the first input's; if they are wrong, the error names the right ones.
template <class... Out, class Declared, class First, class... Rest>
auto eval(const Declared& declared, Span<Attribute> attributes, const First& first, const Rest&... rest) {
  using Default = detail::TypedCall<typename detail::Argument<First>::Element>;
  using Call = std::conditional_t<sizeof...(Out) == 0, Default, detail::TypedCall<Out...>>;
  return Call::run(declared, attributes, detail::Argument<First>(first), detail::Argument<Rest>(rest)...);
}

template <class... Out, class Declared, class First, class... Rest,
          std::enable_if_t<!std::is_convertible_v<const First&, Span<Attribute>>, int> = 0>
auto eval(const Declared& declared, const First& first, const Rest&... rest) {
  return opsem::eval<Out...>(declared, Span<Attribute>(), first, rest...);
}

OPSEM_END_NAMESPACE

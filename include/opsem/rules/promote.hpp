// The type that two operands meet in. Nothing means that the framework refuses the mix.
#pragma once

#include <cstdint>
#include <optional>

#include "opsem/core/dtype.hpp"

OPSEM_BEGIN_NAMESPACE

/// In ascending order of the say that an operand has in the result's type.
enum class Standing : std::uint8_t { python_scalar, zero_dim, tensor };

struct Operand {
  DType dtype;
  Standing standing = Standing::tensor;
};

namespace detail {

/// 0 for bool, 1 for integers, 2 for floats.
constexpr int kind_rank(DType dtype) { return is_float(dtype) ? 2 : is_integer(dtype) ? 1 : 0; }

/// The narrowest member of `candidates` with at least so many bits.
constexpr std::optional<DType> narrowest(DTypeSet candidates, int bits) {
  std::optional<DType> found;
  for_each_dtype(candidates, [&](DType dtype) {
    found = !found && bit_width(dtype) >= bits ? std::optional(dtype) : found;
  });
  return found;
}

/// The higher kind wins outright. Within a kind, the narrowest type that holds both, if there is one.
constexpr std::optional<DType> join_types(DType a, DType b) {
  if (a == b) return a;
  if (kind_rank(a) != kind_rank(b)) return kind_rank(a) > kind_rank(b) ? a : b;
  const DType wider = bit_width(a) >= bit_width(b) ? a : b;
  if (is_float(a)) return bit_width(a) == bit_width(b) ? DType::float32 : wider;
  if (is_signed_integer(a) == is_signed_integer(b)) return wider;
  const int unsigned_bits = bit_width(is_signed_integer(a) ? b : a);
  return narrowest(dtypes::signed_integers,
                   bit_width(wider) > unsigned_bits ? bit_width(wider) : unsigned_bits + 1);
}

/// What Python calls the higher kind of the two.
constexpr DType python_type_of(DType a, DType b) {
  return is_float(a) || is_float(b)       ? DType::float64
         : is_integer(a) || is_integer(b) ? DType::int64
                                          : DType::bool_;
}

constexpr bool either_in(DTypeSet set, DType a, DType b) { return contains(set, a) || contains(set, b); }

}  // namespace detail

/// NumPy 2. A Python scalar takes the other operand's type unless it is of a higher kind; rank plays no part.
constexpr std::optional<DType> promote_numpy(Operand a, Operand b) {
  if (detail::either_in(dtypes::bfloat16 | dtypes::float8s | dtypes::nibbles, a.dtype, b.dtype))
    return std::nullopt;
  if (a.standing == Standing::python_scalar || b.standing == Standing::python_scalar) {
    const DType kind = detail::python_type_of(a.dtype, b.dtype);
    for (const Operand& operand : {a, b}) {
      if (operand.standing != Standing::python_scalar &&
          detail::kind_rank(operand.dtype) == detail::kind_rank(kind))
        return operand.dtype;
    }
    return kind;
  }
  // Beside a float, an integer counts as the narrowest float that holds it, or else as float64.
  const auto beside = [](DType own, DType other) {
    if (!is_integer(own) || !is_float(other)) return own;
    return detail::narrowest(dtypes::floats - dtypes::bfloat16, 2 * bit_width(own)).value_or(DType::float64);
  };
  return detail::join_types(beside(a.dtype, b.dtype), beside(b.dtype, a.dtype)).value_or(DType::float64);
}

/// PyTorch. An operand of lower standing counts only if it is of a higher kind. A Python float is float32.
constexpr std::optional<DType> promote_torch(Operand a, Operand b) {
  if (detail::either_in(dtypes::nibbles, a.dtype, b.dtype)) return std::nullopt;
  const auto typed = [](Operand operand) {
    return operand.standing == Standing::python_scalar && is_float(operand.dtype) ? DType::float32
                                                                                  : operand.dtype;
  };
  const DType higher = typed(a.standing >= b.standing ? a : b);
  const DType lower = typed(a.standing >= b.standing ? b : a);
  if (higher == lower) return higher;
  if (a.standing != b.standing && higher != DType::bool_ &&
      detail::kind_rank(higher) >= detail::kind_rank(lower))
    return higher;
  if (detail::either_in(dtypes::float8s, higher, lower)) return std::nullopt;
  const bool wide_unsigned = detail::either_in(dtypes::unsigned_integers - dtypes::uint8, higher, lower);
  return wide_unsigned && !is_float(higher) && !is_float(lower) ? std::nullopt
                                                                : detail::join_types(higher, lower);
}

/// JAX, with 64-bit types on. A Python scalar counts only by its kind; uint64 with a signed integer is
/// float64.
constexpr std::optional<DType> promote_jax(Operand a, Operand b) {
  const bool a_is_weak = a.standing == Standing::python_scalar;
  if (a_is_weak || b.standing == Standing::python_scalar) {
    const Operand& weak = a_is_weak ? a : b;
    const Operand& other = a_is_weak ? b : a;
    const bool yields = other.standing != Standing::python_scalar &&
                        detail::kind_rank(other.dtype) >= detail::kind_rank(weak.dtype);
    return yields ? other.dtype : detail::python_type_of(a.dtype, b.dtype);
  }
  const bool kinds_agree = detail::kind_rank(a.dtype) == detail::kind_rank(b.dtype);
  if (a.dtype != b.dtype && kinds_agree &&
      detail::either_in(dtypes::float8s | dtypes::nibbles, a.dtype, b.dtype))
    return std::nullopt;
  return detail::join_types(a.dtype, b.dtype).value_or(DType::float64);
}

/// TensorFlow, ONNX, OpenVINO and TFLite: nothing mixes.
constexpr std::optional<DType> promote_none(Operand a, Operand b) {
  return a.dtype == b.dtype ? std::optional(a.dtype) : std::nullopt;
}

/// Two floats meet in the wider, and nothing else mixes.
constexpr std::optional<DType> promote_floats(Operand a, Operand b) {
  const bool both_floats = contains(dtypes::floats, a.dtype) && contains(dtypes::floats, b.dtype);
  return both_floats || a.dtype == b.dtype ? detail::join_types(a.dtype, b.dtype) : std::nullopt;
}

/// Paddle 3: as promote_floats, but a 0-d operand mixes with anything. If it `yields`, it takes the type of a
/// tensor of its own kind.
constexpr std::optional<DType> promote_paddle(Operand a, Operand b, bool yields = true) {
  constexpr DTypeSet known = dtypes::boolean | dtypes::uint8 | dtypes::signed_integers | dtypes::floats;
  if (a.dtype != b.dtype && detail::either_in(dtypes::all - known, a.dtype, b.dtype)) return std::nullopt;
  if (a.standing == Standing::tensor && b.standing == Standing::tensor) return promote_floats(a, b);
  if (yields && a.standing != b.standing && detail::kind_rank(a.dtype) == detail::kind_rank(b.dtype)) {
    return a.standing > b.standing ? a.dtype : b.dtype;
  }
  return detail::join_types(a.dtype, b.dtype);
}

OPSEM_END_NAMESPACE

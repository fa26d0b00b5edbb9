// The promotion tables, called alone. The recorded cases cover them pair by pair.
#include "opsem/rules/promote.hpp"

namespace opsem::test::rules_promote {
namespace {

constexpr Operand zero_dim(DType dtype) { return {dtype, Standing::zero_dim}; }
constexpr Operand python_int = {DType::int64, Standing::python_scalar};
constexpr Operand python_float = {DType::float64, Standing::python_scalar};

static_assert(promote_numpy({DType::int32}, {DType::float32}) == DType::float64);
static_assert(promote_torch({DType::int32}, {DType::float32}) == DType::float32);
static_assert(promote_jax({DType::int64}, {DType::float16}) == DType::float16);
static_assert(!promote_paddle({DType::int32}, {DType::float32}));
static_assert(!promote_none({DType::float32}, {DType::float64}));

static_assert(promote_numpy({DType::int8}, zero_dim(DType::uint8)) == DType::int16);
static_assert(promote_torch({DType::int8}, zero_dim(DType::uint8)) == DType::int8);
static_assert(promote_jax({DType::int8}, zero_dim(DType::uint8)) == DType::int16);
static_assert(promote_paddle({DType::float32}, zero_dim(DType::float64)) == DType::float32);

static_assert(promote_numpy({DType::int8}, python_float) == DType::float64);
static_assert(promote_torch({DType::int8}, python_float) == DType::float32);
static_assert(promote_jax({DType::int8}, python_float) == DType::float64);
static_assert(promote_jax({DType::bfloat16}, python_float) == DType::bfloat16);
static_assert(promote_jax({DType::bool_}, python_int) == DType::int64);

static_assert(promote_numpy({DType::uint64}, {DType::int8}) == DType::float64);
static_assert(promote_jax({DType::uint64}, {DType::int8}) == DType::float64);
static_assert(!promote_torch({DType::uint64}, {DType::int8}));
static_assert(promote_jax({DType::float16}, {DType::bfloat16}) == DType::float32);

}  // namespace
}  // namespace opsem::test::rules_promote

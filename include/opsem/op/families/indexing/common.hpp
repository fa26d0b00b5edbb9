// What slices and gathers share: the types of their indices, and the way that an element reaches the output.
#pragma once

#include <string_view>

#include "opsem/op/constants.hpp"
#include "opsem/op/families/assembly.hpp"
#include "opsem/rules/index.hpp"

OPSEM_BEGIN_NAMESPACE
namespace vocabulary {

/// Of a gather's indices, or a slice's bounds.
constexpr auto index_types(DTypeSet types) { return detail::type_setting("index types", types); }

}  // namespace vocabulary

namespace detail {

inline Status check_index_type(const TensorType& input, DTypeSet accepted, std::string_view role) {
  if (input.omitted()) return {};
  const Status status = check_type(input.dtype, accepted, role);
  if (!status || contains(dtypes::integers, input.dtype) || element_count(input.shape) == 0) return status;
  return unsupported("opsem does not read ", role, " as ", input.dtype);
}

/// An axis that comes as data. It may be taken to be at fault as a value, or for not fitting the shape.
inline Status refuse_axis_value(const Status& out_of_range) {
  return refused(Refusal::value, out_of_range.message()).and_also(refused(Refusal::shape, ""));
}

/// Both kinds of family copy elements, by way of a declared Route if the framework holds them in a narrower
/// type.
struct IndexingFamily {
  static constexpr DTypeSet extra_types(DTypeSet operands) {
    const auto has = [&](DTypeSet types) { return (operands & types) != DTypeSet{}; };
    return (has(dtypes::int64 | dtypes::uint64) ? dtypes::int32 : DTypeSet{}) |
           (has(dtypes::float64) ? dtypes::float32 : DTypeSet{});
  }

 protected:
  static Pipeline copy_of(Assembler& assembler, DType dtype) {
    Pipeline copy;
    copy.loop = assembler.loop(rules::Cast::name, dtype, dtype);
    assembler.convert(copy.inputs[0], dtype, dtype);
    return copy;
  }
};

}  // namespace detail
OPSEM_END_NAMESPACE

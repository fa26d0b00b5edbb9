// What the declarations of every framework's pools draw on.
#pragma once

#include "opsem/frameworks/elementwise.hpp"
#include "opsem/op/families/pooling.hpp"

OPSEM_BEGIN_NAMESPACE
namespace vocabulary {

inline constexpr auto positive_pool_kernel =
    group(given(PoolFact::no_kernel, bad_attribute("it needs a kernel size")),
          given(PoolFact::kernel_below_one, bad_attribute("a kernel size must be positive")));

inline constexpr auto positive_pool_strides =
    group(given(PoolFact::zero_stride, bad_attribute("a stride cannot be 0")),
          given(PoolFact::negative_stride, bad_attribute("a stride cannot be negative")));

inline constexpr auto positive_pool_dilations =
    group(given(PoolFact::zero_dilation, bad_attribute("a dilation cannot be 0")),
          given(PoolFact::negative_dilation, bad_attribute("a dilation cannot be negative")));

inline constexpr auto no_negative_pool_padding =
    given(PoolFact::negative_padding, bad_attribute("a padding cannot be negative"));

inline constexpr auto pool_padding_below_kernel =
    given(PoolFact::padding_reaches_kernel, bad_attribute("a padding must be smaller than the kernel"));

inline constexpr auto some_pool_window =
    given(PoolFact::no_window, bad_shape("the window does not fit the padded input"));

/// opsem's own attribute, for operators whose second output is optional.
constexpr auto one_or_two_outputs(std::string_view fallback) {
  return group(attribute("num_outputs", AttributeType::integer, fallback),
               unless("num_outputs", "1|2", bad_attribute("num_outputs is 1, or 2 with the indices")));
}

}  // namespace vocabulary
OPSEM_END_NAMESPACE

// Compiled twice, with different -m flags and with UNIT naming the export. Both builds use the same
// templates.
#include <cstdint>
#include <string>
#include <vector>

#include "opsem/frameworks/bare/requantize.hpp"
#include "opsem/paddle.hpp"

/// The instruction set that it ran on, or nothing if a result was wrong.
const char* UNIT() {
  using opsem::dtypes::int32;
  const opsem::Shape shape = {100};
  const std::vector<std::int32_t> x_data(100, -3);
  const std::int32_t two = 2;
  const opsem::View x(x_data.data(), shape);
  const opsem::View y(&two, {});
  std::vector<std::int32_t> quotients(100);
  std::vector<std::int8_t> narrowed(100);

  const auto divide = opsem::bind<int32>(opsem::paddle::floor_divide)->prepare({x, y});
  const auto requantize = opsem::bind<int32 | opsem::dtypes::int8>(
      opsem::bare::requantize, {{"scheme", "double_rounding"}, {"input_scale", 0.5}});
  const bool ran = divide->run({x, y}, {{quotients.data(), shape}}) &&
                   requantize->prepare({x})->run({x}, {{narrowed.data(), shape}});
  const std::string complaint = opsem::bind<int32>(opsem::paddle::divide, {{"axes", 1}}).status().message();
  const bool right = ran && quotients[0] == -2 && narrowed[0] == -1 && !complaint.empty();
  return right ? opsem::detail::simd::path_name : "";
}

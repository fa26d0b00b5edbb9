// A new rule and a new operator, declared outside the library. The framework is made up.
#include <array>
#include <string_view>

#include "opsem/kernels/divide.hpp"
#include "opsem/op/families/pointwise.hpp"
#include "opsem/op/operator.hpp"

namespace toy {

using namespace opsem::vocabulary;

struct CeilDiv : DivisionRule {
  static constexpr std::string_view name = "ceil_div";
  static constexpr std::string_view summary = "the quotient rounded up";
  static constexpr opsem::DTypeSet inputs = signed_integers;
  template <class T>
  static constexpr T apply(T x, T y) {
    return static_cast<T>(opsem::floor_div(x, y) + (opsem::floor_mod(x, y) != 0 ? 1 : 0));
  }
};

constexpr opsem::Framework framework = {"toy"};

constexpr auto divide = declare<opsem::families::Binary>(
    framework, "divide", read_in("1.0", "kernels/divide.c"), read_in("2.0", "kernels/divide.c"),
    opsem::BroadcastRule::numpy, accepts(int32 | int64), refuses(opsem::Hazard::zero_divisor), TruncDiv{},
    since("2.0", choice("round", "zero|up", "zero"), when("round", "up", CeilDiv{})));

}  // namespace toy

int main() {
  const std::array<int, 2> x_data = {-3, 3};
  const int two = 2;
  std::array<int, 2> out = {};
  const opsem::View x(x_data.data(), {2});
  const opsem::View y(&two, {});

  const auto op = opsem::bind<opsem::dtypes::int32>(toy::divide, {{"round", "up"}});
  const auto plan = op ? op->prepare({x, y}) : op.status();
  const bool rounds_up = plan && plan->run({x, y}, {{out.data(), {2}}}) && out == std::array{-1, 2};
  const bool new_in_2 = !opsem::bind<opsem::dtypes::int32>(toy::divide.at("1.0"), {{"round", "up"}});
  return rounds_up && new_in_2 ? 0 : 1;
}

// A framework's operator on xtensor arrays. Only its own rules are compiled, and only for these types.
#include "opsem/paddle.hpp"
#include "opsem/xtensor.hpp"

int main() {
  const xt::xarray<int> x = {{-3, 3}, {-7, 7}};
  const xt::xarray<int> y = {2, 4};
  const auto z = opsem::eval(opsem::paddle::elementwise_floordiv.at("2.4"), {{"axis", 0}}, x, y);
  return z && *z == xt::xarray<int>{{-1, 1}, {-1, 1}} ? 0 : 1;
}

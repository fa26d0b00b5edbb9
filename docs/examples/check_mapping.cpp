// A converter's mapping, checked before it ships.
#include <iostream>

#include "opsem/check/diff.hpp"
#include "opsem/frameworks/catalog.hpp"

int main() {
  const auto source = opsem::find("paddle.elementwise_floordiv@2.4").value();
  const auto target = opsem::find("openvino.Divide", {{"m_pythondiv", true}}).value();
  opsem::DiffOptions options;
  options.inputs.dtypes = opsem::dtypes::int32;
  const opsem::DiffReport report = opsem::diff(source, target, options).value();
  if (report.difference) std::cout << to_string(report.difference->causes.at(0)) << '\n';
  // quotient rounding: toward zero against floor
  return report.verdict == opsem::DiffVerdict::differ ? 0 : 1;
}

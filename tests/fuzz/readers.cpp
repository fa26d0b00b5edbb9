// libFuzzer's entry to each reader. The environment variable OPSEM_READER names one.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <string>

#include "opsem/frameworks/bare/requantize.hpp"
#include "opsem/frameworks/paddle/divide.hpp"
#include "opsem/io/calibration_table.hpp"
#include "opsem/io/case_file.hpp"
#include "opsem/io/graph_file.hpp"
#include "opsem/io/literal.hpp"
#include "opsem/io/npy.hpp"

namespace opsem::test {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

/// Two operators, which between them have releases and most kinds of attribute.
Result<Operator> find_few(const OperatorName& name) {
  const auto binding =
      name.op == "opsem.requantize"
          ? bind<dtypes::int32 | dtypes::int8>(bare::requantize, {{"scheme", "float32"}})->binding()
          : bind<dtypes::int32>(paddle::elementwise_floordiv)->binding();
  return Operator::from(binding, name.release, name.backend, name.attributes);
}

void name(std::istringstream& text) {
  if (const auto parsed = parse_operator_name(text.str())) static_cast<void>(find_few(*parsed));
}

void literal(std::istringstream& text) {
  static_cast<void>(parse_tensor(text.str()));
  static_cast<void>(parse_tensor_type(text.str()));
}

void npy(std::istringstream& text) {
  const auto tensor = read_npy(text);
  if (!tensor) return;
  std::stringstream copy;
  write_npy(copy, *tensor);
  const auto again = read_npy(copy);
  require(again && again->shape() == tensor->shape() && again->dtype() == tensor->dtype() &&
          std::memcmp(again->data(), tensor->data(), tensor->size_bytes()) == 0);
}

void cases(std::istringstream& text) {
  static_cast<void>(for_each_case(text, [](const Case& /*each*/) {}));
}

void graph(std::istringstream& text) {
  if (text.str().find("file") != std::string::npos) return;  // a constant could name any file
  const auto read = read_graph(text, {}, find_few);
  if (!read) return;
  std::stringstream copy;
  write_graph(copy, *read);
  require(static_cast<bool>(read_graph(copy, {}, find_few)));
}

void calibration(std::istringstream& text) { static_cast<void>(read_calibration_table(text)); }

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::map<std::string, void (*)(std::istringstream&)> readers = {
      {"name", name},   {"literal", literal}, {"npy", npy},
      {"cases", cases}, {"graph", graph},     {"calibration", calibration}};
  static const char* const chosen = std::getenv("OPSEM_READER");  // NOLINT(concurrency-mt-unsafe): one thread
  std::istringstream text(std::string(data, data + size));
  readers.at(chosen != nullptr ? chosen : "")(text);
  return 0;
}

}  // namespace opsem::test

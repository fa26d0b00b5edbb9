// Prints a checksum of every operator's results: on hard inputs for each backend, and on the case files that
// the arguments name. Two builds agree in every bit if they print the same.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>

#include "opsem/check/hard_inputs.hpp"
#include "opsem/io/replay.hpp"

#include "support/fnv.hpp"

namespace opsem::test {
namespace {

class Checksum {
 public:
  void add(const Reply& reply) {
    hash_.add(detail::concat(name_of(reply.status.answer()), name_of(reply.status.refusal())));
    for (const Tensor& output : reply.outputs) add(output);
    for (const auto& positions : reply.unspecified) {
      for (const std::size_t position : positions) hash_.add(detail::concat(position, ','));
    }
  }

  void print(const std::string& name) const {
    std::printf("%s: %zu elements, %016llx\n", name.c_str(), elements_,
                static_cast<unsigned long long>(hash_.sum));
  }

 private:
  void add(const Tensor& tensor) {
    hash_.add(to_string(tensor.type()));
    const View view = tensor.view();
    const std::size_t size = size_of(tensor.dtype());
    for (std::size_t at = 0; at < tensor.size(); ++at) {
      const bool is_nan = is_float(tensor.dtype()) &&
                          std::isnan(detail::cyclic_element<double>(view, static_cast<std::int64_t>(at)));
      hash_.add(is_nan ? "nan" : std::string_view(static_cast<const char*>(tensor.data()) + at * size, size));
    }
    elements_ += tensor.size();
  }

  Fnv hash_;
  std::size_t elements_ = 0;
};

void print_on_hard_inputs(const std::string& name) {
  const auto op = find_open(name);
  if (!op) return;
  TrialOptions options;
  options.count = 16;
  options.vary_optional_attributes = true;
  Checksum sum;
  const Status status = for_each_trial(*op, options, [&](const Trial& trial) {
    sum.add(reply_to(op->with(trial.attributes), trial.inputs));
    return true;
  });
  if (status) sum.print(name);
}

Status print_on_cases(const std::string& path) {
  std::map<std::string, Checksum> sums;
  const Status status =
      for_each_case(path, [&](const Case& given) { sums[given.name.op].add(reply_to(given)); });
  for (const auto& [op, sum] : sums) sum.print(detail::concat(path, ": ", op));
  return status;
}

void print_catalog() {
  for (const detail::Binding& binding : detail::catalog<void>()) {
    const std::string name = detail::full_name(binding.declaration);
    const std::string_view backends = binding.declaration.framework.backends;
    if (backends.empty()) print_on_hard_inputs(name);
    detail::for_each_word(backends, [&](std::string_view backend) {
      print_on_hard_inputs(detail::concat(name, '/', backend));
    });
  }
}

}  // namespace
}  // namespace opsem::test

int main(int argc, char** argv) {
  opsem::test::print_catalog();
  for (int index = 1; index < argc; ++index) {
    const opsem::Status status = opsem::test::print_on_cases(argv[index]);
    if (status) continue;
    std::fprintf(stderr, "%s\n", status.message().c_str());
    return 1;
  }
}

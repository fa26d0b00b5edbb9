// Recorded calls, each with one thing made wild: nothing crashes, and inference agrees with the run.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "frameworks/recorded.hpp"
#include "support/values.hpp"

namespace opsem::test::frameworks_wild {
namespace {

constexpr std::int64_t wild_integers[] = {0,         -1,           1,         2,         -7,
                                          33,        1000,         INT32_MAX, INT32_MIN, 1LL << 32,
                                          1LL << 62, -(1LL << 62), INT64_MAX, INT64_MIN};
constexpr double wild_reals[] = {0, -1, 1e-45, 1e-300, 3e9, 1e19, 1e300, HUGE_VAL, -HUGE_VAL, NAN};

template <class List>
auto& any_of(Random& random, List& list) {
  return list[random() % std::size(list)];
}

template <class T, class Wild>
AttributeValue with_wild_item(Random& random, const AttributeValue& value, Span<T> items, const Wild& wild) {
  if (!value.is_list()) return any_of(random, wild);
  std::vector<T> changed(items.begin(), items.end());
  if (changed.empty() || random() % 8 == 0) changed.emplace_back();
  any_of(random, changed) = any_of(random, wild);
  return AttributeValue::list_of(changed);
}

void change_attribute(Random& random, AttributeValue& value) {
  if (value.kind() == AttributeValue::Kind::integer)
    value = with_wild_item(random, value, value.integers(), wild_integers);
  else if (value.kind() == AttributeValue::Kind::real)
    value = with_wild_item(random, value, value.reals(), wild_reals);
}

/// A copy, whose bytes go round and round to fill the shape.
Tensor refilled(const Tensor& tensor, const Shape& shape) {
  TensorType type = tensor.type();
  type.shape = shape;
  Tensor copy = Tensor::zeros(type).value();
  for (std::size_t byte = 0; tensor.size() > 0 && byte < copy.size_bytes(); ++byte)
    static_cast<char*>(copy.data())[byte] =
        static_cast<const char*>(tensor.data())[byte % tensor.size_bytes()];
  return copy;
}

void change_input(Random& random, Tensor& input) {
  if (input.dtype() == DType::none) return;
  Shape shape = input.shape();
  if (input.size() > 0 && random() % 2 == 0) {
    input = refilled(input, shape);
    detail::visit_dtype<dtypes::numbers>(input.dtype(), [&](auto tag) {
      using T = typename decltype(tag)::type;
      const T wild = is_float(input.dtype()) ? cast<T>(any_of(random, wild_reals))
                                             : cast<T>(any_of(random, wild_integers));
      detail::store_element(input.data(), random() % input.size(), wild);
    });
    return;
  }
  const auto axis = static_cast<int>(between(random, -1, shape.rank()));
  if (axis == shape.rank()) shape.push_back(1);
  if (axis >= 0) shape[axis] = between(random, 0, 3);
  input = refilled(input, axis >= 0 ? shape : Shape());
}

/// Where only the answer's arrival can be checked, as no memory could hold the call.
void infer_on_huge_dims(Random& random, const Operator& op, TensorTypes types) {
  TensorType& type = any_of(random, types);
  if (type.shape.rank() == 0) return;
  type.constant.reset();
  type.shape[static_cast<int>(between(random, 0, type.shape.rank() - 1))] = std::int64_t{1}
                                                                            << between(random, 30, 62);
  static_cast<void>(op.flops(types));
}

bool is_quick(const Operator& op, const TensorTypes& inputs, const TensorTypes& outputs) {
  constexpr std::int64_t most = 100'000;
  for (const TensorType& output : outputs) {
    if (element_count(output.shape).value_or(INT64_MAX) > most) return false;
  }
  const auto flops = op.flops(inputs);
  return flops && flops->value_or(INT64_MAX) < 10 * most;
}

/// Returns whether it gave outputs.
bool check_call(Random& random, const Operator& op, const Tensors& inputs) {
  TensorTypes types;
  for (const Tensor& input : inputs) types.push_back(input.constant_type());
  infer_on_huge_dims(random, op, types);
  const auto inferred = op.infer(types);
  if (inferred.status().has_outputs() && !is_quick(op, types, inferred.value_even_if_unspecified()))
    return false;
  const auto outputs = op.evaluate(inputs);
  if (!outputs.status().has_outputs()) {
    CHECK(outputs.status().message().size() > op.name().size());
    return false;
  }
  REQUIRE(inferred.status().has_outputs());
  const TensorTypes& want = inferred.value_even_if_unspecified();
  const Tensors& got = outputs.value_even_if_unspecified();
  REQUIRE(got.size() == want.size());
  for (std::size_t index = 0; index < got.size(); ++index)
    CHECK((got[index].dtype() == want[index].dtype && got[index].shape() == want[index].shape));
  return true;
}

TEST_CASE("wild attributes, shapes and values get an answer") {
  Random random(9);
  std::set<std::string> operators_that_ran;
  for (const Case& given : recorded_cases()) {
    for (int round = 0; round < 3 && !given.outputs.empty(); ++round) {
      OperatorName name = given.name;
      Tensors inputs = given.inputs;
      if (!name.attributes.empty() && random() % 2 == 0) {
        change_attribute(random, any_of(random, name.attributes).value);
      } else {
        change_input(random, any_of(random, inputs));
      }
      INFO(given.id, ", round ", round);
      const auto op = find(name);
      if (op && check_call(random, *op, inputs)) operators_that_ran.insert(name.op);
    }
  }
  CHECK(operators_that_ran.size() > 600);
}

}  // namespace
}  // namespace opsem::test::frameworks_wild

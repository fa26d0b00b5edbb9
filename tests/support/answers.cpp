#include "support/answers.hpp"

#include "opsem/frameworks/catalog.hpp"
#include "opsem/io/load.hpp"

namespace opsem::test {

std::string told(const Status& status) {
  if (status) return "value";
  const bool is_refusal = status.answer() == Answer::refused;
  const std::string kind = is_refusal ? detail::concat(" (", name_of(status.refusal()), ')') : "";
  return detail::concat(name_of(status.answer()), kind, ": ", status.message());
}

std::string shown(const Tensor& tensor) { return to_string(tensor.type()) + ' ' + to_string(tensor); }

Tensor tensor(std::string_view literal) { return load_tensor(literal).value(); }

std::string answer(std::string_view op, const std::vector<std::string>& literals) {
  Tensors inputs;
  for (const std::string& literal : literals) inputs.push_back(tensor(literal));
  const auto found = find(op);
  const auto outputs = found ? found->evaluate(inputs) : found.status();
  if (!outputs.status().has_outputs()) return told(outputs.status());
  std::string text;
  for (const Tensor& output : outputs.value_even_if_unspecified()) {
    text += (text.empty() ? "" : "; ") + shown(output);
  }
  return outputs ? text : text + "; " + told(outputs.status());
}

std::string inferred(std::string_view op, const std::vector<std::string>& types) {
  TensorTypes inputs;
  for (const std::string& type : types) inputs.push_back(parse_tensor_type(type).value());
  const auto outputs = find(op)->infer(inputs);
  if (!outputs) return told(outputs.status());
  std::string text;
  for (const TensorType& output : *outputs) text += (text.empty() ? "" : "; ") + to_string(output);
  return text;
}

}  // namespace opsem::test

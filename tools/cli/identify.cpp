// identify: which requantization schemes fit a chip's dump.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "commands.hpp"
#include "identify_report.hpp"

namespace opsem::cli {
namespace {

struct IdentifyFlags {
  std::string accumulators;
  std::string outputs;
  std::string layer;
  Words inputs;
  std::string multiplier;
  std::string shift;
  std::string exponent;
  std::string input_scale;
  std::string weight_scale;
  std::string output_scale;
  std::string axis;
  std::string zero_point;
  std::string min;
  std::string max;
  std::string folder;
  IdentifyOptions separation;
  bool all = false;
  bool json = false;

  std::vector<Flag> flags() {
    return {
        {"--accumulators", "TENSOR", "The sums, with the bias. A raw file is int32[?,64]:FILE",
         &accumulators},
        {"--layer", "OP", "In place of them: the layer, such as tflite.FULLY_CONNECTED", &layer},
        {"-i,--input", "TENSOR", "The layer's x, weights and optional bias", &inputs},
        {"--outputs", "TENSOR", "What the chip returned", &outputs, Flag::required},
        {"--multiplier", "NUMBERS", "Real; an integer with --shift or --exponent. One, or one a channel",
         &multiplier},
        {"--shift", "NUMBERS", "The factor is multiplier / 2^shift, as in TOSA", &shift},
        {"--exponent", "NUMBERS", "The factor is multiplier / 2^31 * 2^exponent, as in TFLite", &exponent},
        {"--input-scale", "NUMBERS", "In place of a multiplier; by default the tensor's own", &input_scale},
        {"--weight-scale", "NUMBERS", "Likewise", &weight_scale},
        {"--output-scale", "NUMBERS", "Likewise", &output_scale},
        {"--axis", "N", "Of the accumulators' channels; by default the last", &axis},
        {"--zero-point", "N", "The outputs'; by default their own, or 0", &zero_point},
        {"--min", "N", "The lower clamp", &min},
        {"--max", "N", "The upper clamp", &max},
        {"--separate", "FOLDER", "Write inputs that tell apart the schemes that fit", &folder},
        {"--keep-multipliers", "", "Those inputs use the dump's own multipliers",
         &separation.keeps_multipliers},
        {"--keep-range", "", "They use its zero point and clamp", &separation.keeps_range},
        {"--all", "", "Print every scheme, not only the known ones", &all}};
  }
};

/// Reads flags one after another, and keeps the first fault.
class FlagReader {
 public:
  Tensor tensor(std::string_view flag, const std::string& text) {
    if (text.empty()) return {};
    const auto tensor = load_tensor(text);
    std::error_code ignored;
    if (!tensor && !detail::has_npy_suffix(text) && std::filesystem::is_regular_file(text, ignored))
      note(flag, concat("a raw file needs its type and shape, as in int32[?]:", detail::short_path(text)));
    if (!tensor) note(flag, tensor.status().message());
    return tensor ? *tensor : Tensor();
  }

  /// A literal without a type is read in double, not as float32 or int32.
  detail::Vector<double> reals(std::string_view flag, const std::string& text) {
    const bool is_untyped = text.find_first_not_of(" [],+-.0123456789eE") == std::string::npos;
    const Tensor numbers = tensor(flag, is_untyped && !text.empty() ? "float64:" + text : text);
    if (!text.empty() && numbers.size() == 0) note(flag, "it holds no number");
    detail::Vector<double> values;
    for (std::size_t at = 0; at < numbers.size(); ++at) values.push_back(detail::hard::real_at(numbers, at));
    return values;
  }

  detail::Vector<std::int64_t> integers(std::string_view flag, const std::string& text) {
    detail::Vector<std::int64_t> values;
    for (const double real : reals(flag, text)) {
      if (real != std::floor(real) || std::abs(real) > 0x1p53)
        note(flag, concat(real, " is not an integer within 2^53"));
      values.push_back(status ? static_cast<std::int64_t>(real) : 0);
    }
    return values;
  }

  std::optional<std::int64_t> integer(std::string_view flag, const std::string& text) {
    const auto values = integers(flag, text);
    if (values.size() > 1) note(flag, "it takes one number");
    return values.empty() ? std::nullopt : std::optional(values[0]);
  }

  void note(std::string_view flag, const std::string& fault) {
    if (status) status = invalid(flag, ": ", fault);
  }

  Status status;
};

Result<Dump> read_dump(const IdentifyFlags& options) {
  FlagReader read;
  Dump dump = {read.tensor("--accumulators", options.accumulators),
               read.tensor("--outputs", options.outputs),
               read.reals("--multiplier", options.multiplier),
               read.integers("--shift", options.shift),
               read.reals("--input-scale", options.input_scale),
               read.reals("--weight-scale", options.weight_scale),
               read.reals("--output-scale", options.output_scale),
               read.integer("--axis", options.axis),
               read.integer("--zero-point", options.zero_point),
               read.integer("--min", options.min),
               read.integer("--max", options.max)};
  if (!options.exponent.empty() && !options.shift.empty())
    read.note("--exponent", "give it or --shift, not both");
  for (const std::int64_t exponent : read.integers("--exponent", options.exponent))
    dump.shift.push_back(31 - exponent);
  for (const std::string& text : options.inputs) dump.inputs.push_back(read.tensor("--input", text));
  if (!options.layer.empty()) {
    const auto layer = operator_from(options.layer);
    if (layer) dump.layer = *layer;
    if (!layer) read.note("--layer", layer.status().message());
  }
  return {std::move(dump), read.status};
}

std::string shell_word(const std::string& text) {
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-";
  if (text.find_first_not_of(plain) == std::string::npos) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// Writes a dump's inputs to a folder, and collects the arguments that read them back.
class DumpWriter {
 public:
  /// A leading `./` keeps a relative path from reading as a flag or a type.
  explicit DumpWriter(const std::string& folder) : folder_(std::filesystem::path(".") / folder) {}

  Status write(const Dump& dump, const IdentifyFlags& options) {
    std::error_code error;
    if (std::filesystem::exists(path_of("outputs"), error))
      return invalid(path_of("outputs"), " belongs to the inputs beside it; name another folder");
    std::filesystem::create_directories(folder_, error);
    if (error) return invalid("cannot make the folder ", folder_.string(), ": ", error.message());
    if (dump.layer) {
      arguments = {"--layer", to_string(dump.layer->spelling()), "-i"};
      const char* names[] = {"x", "weights", "bias"};
      for (std::size_t index = 0; index < std::size(names); ++index) save(names[index], dump.inputs[index]);
    } else {
      arguments = {"--axis", "0", "--accumulators"};
      save("accumulators", dump.accumulators);
    }
    const bool has_shift = !dump.shift.empty();
    save_list("multiplier", dump.multiplier, has_shift ? DType::int32 : DType::float64);
    detail::Vector<double> shifts;
    for (const std::int64_t shift : dump.shift)
      shifts.push_back(static_cast<double>(options.exponent.empty() ? shift : 31 - shift));
    save_list(options.exponent.empty() ? "shift" : "exponent", shifts, DType::int32);
    save_list("input-scale", dump.input_scale, DType::float32);
    save_list("weight-scale", dump.weight_scale, DType::float32);
    save_list("output-scale", dump.output_scale, DType::float32);
    arguments.insert(arguments.end(),
                     {"--zero-point", concat(*dump.zero_point), "--min", concat(*dump.output_min), "--max",
                      concat(*dump.output_max), "--outputs", path_of("outputs")});
    if (options.separation.keeps_multipliers) arguments.emplace_back("--keep-multipliers");
    if (options.separation.keeps_range) arguments.emplace_back("--keep-range");
    return status_;
  }

  Words arguments;

 private:
  std::string path_of(const std::string& name) const { return (folder_ / (name + ".npy")).string(); }

  void save(const std::string& name, const Tensor& tensor) {
    arguments.push_back(path_of(name));
    if (status_) status_ = save_npy(arguments.back(), tensor);
  }

  void save_list(const std::string& name, Span<double> values, DType dtype) {
    if (values.empty()) return;
    detail::hard::Elements elements;
    for (const double value : values) elements.push_back(detail::hard::element_of(dtype, value));
    arguments.push_back("--" + name);
    save(name, detail::hard::tensor_of({dtype, {static_cast<std::int64_t>(values.size())}}, elements));
  }

  std::filesystem::path folder_;
  Status status_;
};

Exit run_identify(const IdentifyFlags& options) {
  const auto dump = read_dump(options);
  const auto result = dump ? identify(*dump, options.separation) : dump.status();
  if (!result) return fail(invalid(result.status().message()));

  DumpWriter writer(options.folder);
  const bool writes = result->separating && !options.folder.empty();
  if (const Status status = writes ? writer.write(*result->separating, options) : Status(); !status)
    return fail(status);

  const IdentifyReport report(*result, dump->outputs.shape(), options.all);
  const std::string wanted = writes ? to_string(result->separating->outputs.type()) : "";
  if (options.json) {
    Json json = report.json();
    if (writes) json["separating"] = {{"outputs", wanted}, {"arguments", writer.arguments}};
    print_json(json);
  } else {
    report.print();
    if (result->separating && !writes)
      std::cout << "--separate FOLDER writes inputs that tell the groups apart.\n";
    std::string line = "  opsem identify";
    for (const std::string& argument : writer.arguments) line += ' ' + shell_word(argument);
    if (writes)
      std::cout << "\nRun the inputs that were written, save the " << wanted << " outputs, and ask:\n"
                << printable(line) << '\n';
  }
  return result->fitting.empty() ? Exit::differs_or_refused : Exit::done;
}

}  // namespace

Command identify_command() {
  return command("identify", "Which requantization schemes fit a dump", run_identify);
}

}  // namespace opsem::cli

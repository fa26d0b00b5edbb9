// TPU-MLIR's calibration tables: a line for each value, with its name, threshold, minimum and maximum.
#pragma once

#include <algorithm>
#include <cstddef>
#include <istream>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>

#include "opsem/convert/lower/target.hpp"
#include "opsem/core/scanner.hpp"
#include "opsem/io/file.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// The int8 entries end at the first of these comments. The sections that follow are for other precisions.
inline bool starts_other_section(const std::string& comment) {
  bool found = false;
  for_each_word("#weight_scale|#int4_th|#tpu-mlir-fp8|mqbench-fp8|asym_op|int4_op",
                [&](std::string_view mark) { found = found || comment.find(mark) != std::string::npos; });
  return found;
}

inline Result<CalibrationEntry> calibration_entry(const Names& fields) {
  if (fields.size() != 4)
    return invalid("it needs a name, a threshold, a minimum and a maximum, and has ", fields.size(),
                   " field(s)");
  constexpr std::string_view roles[] = {"threshold", "minimum", "maximum"};
  double numbers[3] = {};
  for (std::size_t index = 0; index < 3; ++index) {
    const auto number = parse_number<double>(fields[index + 1]);
    if (!number)
      return invalid("the ", roles[index], " of ", Quoted{fields[0]}, " must be a number, not ",
                     Quoted{fields[index + 1]});
    numbers[index] = *number;
  }
  return CalibrationEntry{numbers[0], numbers[1], numbers[2]};
}

/// It reads back exactly. TPU-MLIR skips a line that has a plus sign in an exponent.
inline std::string table_number(double number) {
  std::string text = concat(number);
  text.erase(std::remove(text.begin(), text.end(), '+'), text.end());
  return text;
}

}  // namespace detail

/// Of two lines with one name the later holds, as in TPU-MLIR. A range is checked only when it is used.
inline Result<Calibration> read_calibration_table(std::istream& stream) {
  Calibration calibration;
  std::string line;
  for (std::size_t number = 1; std::getline(stream, line); ++number) {
    if (number == 1 && line.rfind("\xEF\xBB\xBF", 0) == 0) line.erase(0, 3);
    if (line.find('\0') != std::string::npos) return invalid("line ", number, ": it is not UTF-8 text");
    Names fields;
    std::istringstream words(line);
    for (std::string word; words >> word;) fields.push_back(word);
    if (fields.empty()) continue;
    if (fields[0][0] == '#') {
      if (detail::starts_other_section(line)) break;
      continue;
    }
    const auto entry = detail::calibration_entry(fields);
    if (!entry) return entry.status().within("line ", number);
    calibration[fields[0]] = *entry;
  }
  if (stream.bad()) return invalid("it cannot be read");
  if (calibration.empty()) return invalid("it has no int8 entry");
  return calibration;
}

inline Result<Calibration> load_calibration_table(const std::string& path) {
  std::ifstream stream;
  const Status status = detail::open_to_read(path, stream);
  auto calibration = status ? read_calibration_table(stream) : status;
  return calibration ? calibration : calibration.status().within(detail::short_path(path));
}

/// Fails on a name that the format cannot hold.
inline Status save_calibration_table(const std::string& path, const Calibration& calibration) {
  for (const auto& [name, entry] : calibration) {
    const bool has_blank =
        std::any_of(name.begin(), name.end(), [](unsigned char byte) { return byte <= ' '; });
    if (name.empty() || name[0] == '#' || has_blank)
      return invalid("a calibration table cannot hold the name ", detail::Quoted{name},
                     ": it has a blank or a leading #");
  }
  return detail::replace_file(path, [&](std::ostream& stream) {
    stream << "# op_name    threshold    min    max\n";
    for (const auto& [name, entry] : calibration) {
      stream << name << ' ' << detail::table_number(entry.threshold) << ' ' << detail::table_number(entry.min)
             << ' ' << detail::table_number(entry.max) << '\n';
    }
  });
}

OPSEM_END_NAMESPACE

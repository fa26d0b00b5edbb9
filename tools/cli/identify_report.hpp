// How `identify` prints thousands of candidates in a few lines, and all of them as JSON.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <iostream>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "opsem/check/identify.hpp"

#include "report.hpp"

namespace opsem::cli {

namespace identification = detail::identification;
using Members = std::vector<const Candidate*>;

/// For each parameter a set of its values, as bits. It stands for all their combinations.
using Box = std::array<unsigned, std::size(identification::parameters)>;

/// Boxes that hold exactly these candidates: two merge when they differ in one parameter only.
inline std::vector<Box> boxes_of(const Members& members) {
  std::vector<Box> boxes;
  for (const Candidate* member : members) {
    const identification::Choices choices = identification::choices_of(*member);
    std::transform(choices.begin(), choices.end(), boxes.emplace_back().begin(),
                   [](std::size_t choice) { return 1U << choice; });
  }
  for (const std::size_t parameter : {5U, 0U, 1U, 2U, 4U, 3U}) {
    std::vector<Box> merged;
    std::map<Box, std::size_t> places;
    for (const Box& box : boxes) {
      Box rest = box;
      rest[parameter] = 0;
      const auto [place, is_new] = places.emplace(rest, merged.size());
      if (is_new) merged.push_back(box);
      merged[place->second][parameter] |= box[parameter];
    }
    boxes = merged;
  }
  return boxes;
}

class IdentifyReport {
 public:
  IdentifyReport(const Identification& result, const Shape& shape, bool shows_all)
      : result_(result), shape_(shape), shows_all_(shows_all) {
    for (const Candidates* candidates : {&result.fitting, &result.ruled_out}) {
      for (const Candidate& candidate : *candidates) {
        const identification::Choices choices = identification::choices_of(candidate);
        for (std::size_t index = 0; index < choices.size(); ++index)
          tried_[choices[2]][index] |= 1U << choices[index];
      }
    }
  }

  void print() const {
    const std::size_t tried = result_.fitting.size() + result_.ruled_out.size();
    if (result_.fitting.empty()) {
      const Candidate& nearest = result_.ruled_out.front();
      std::cout << concat("None of ", tried, " schemes fits. The nearest is ", nearest.name,
                          ", which differs on ", *nearest.mismatches, " of ", result_.elements,
                          " elements, by up to ", nearest.largest_error, ".\n");
      if (nearest.largest_error > 2)
        std::cout
            << "That is more than rounding: check the multiplier, the axis, the zero point and the clamp.\n";
    } else {
      std::cout << concat(result_.fitting.size(), " of ", tried, " schemes fit the ", result_.elements,
                          result_.elements == 1 ? " element. " : " elements. ",
                          result_.groups == 1
                              ? "No input was found that tells them apart."
                              : concat("Other inputs would split them into ", result_.groups, " groups."),
                          '\n');
      print_fitting();
    }
    print_ruled_out();
  }

  Json json() const {
    Json fitting = Json::array();
    Json ruled_out = Json::array();
    for (const Candidate& candidate : result_.fitting) fitting.push_back(json_of(candidate));
    for (const Candidate& candidate : result_.ruled_out) ruled_out.push_back(json_of(candidate));
    return {{"verdict", result_.groups == 0   ? "none_fits"
                        : result_.groups == 1 ? "identified"
                                              : "ambiguous"},
            {"elements", result_.elements},
            {"groups", result_.groups},
            {"fitting", fitting},
            {"ruled_out", ruled_out}};
  }

 private:
  static constexpr std::size_t most_rows = 8;

  Shape index_of(const Counterexample& example) const {
    return coordinates_of(static_cast<std::int64_t>(example.position), shape_);
  }

  std::vector<std::string> cells_of(const Counterexample& example) const {
    return {to_string(index_of(example)), concat(example.accumulator),
            concat(static_cast<float>(example.multiplier)), concat(example.dumped),
            concat(example.predicted)};
  }

  void print_boxes(const Members& members, const std::string& indent) const {
    Box varied = {};
    for (const auto& [format, box] : tried_) {
      for (std::size_t index = 0; index < box.size(); ++index) varied[index] |= box[index];
    }
    const auto is_varied = [&](std::size_t index) { return (varied[index] & (varied[index] - 1)) != 0; };
    Table table(1);
    for (std::size_t index = 0; index < varied.size(); ++index) {
      if (is_varied(index)) table[0].emplace_back(identification::parameters[index].name);
    }
    const std::vector<Box> boxes = boxes_of(members);
    for (const Box& box : boxes) {
      if (table.size() > most_rows && !shows_all_) break;
      auto& row = table.emplace_back();
      for (std::size_t index = 0; index < box.size(); ++index) {
        if (is_varied(index)) row.push_back(cell_of(box, index, varied[index]));
      }
    }
    print_table(table, indent);
    if (table.size() <= boxes.size())
      std::cout << concat(indent, "and ", boxes.size() + 1 - table.size(), " more rows; --all prints them\n");
  }

  /// `any` is all that was tried with the box's formats.
  std::string cell_of(const Box& box, std::size_t index, unsigned all) const {
    unsigned possible = 0;
    for (const auto& [format, tried] : tried_) possible |= (box[2] >> format & 1) != 0 ? tried[index] : 0;
    const bool is_single = (box[index] & (box[index] - 1)) == 0;
    if (!is_single && box[index] == (index == 2 ? all : possible)) return "any";
    std::string cell;
    unsigned bit = 1;
    detail::for_each_word(identification::parameters[index].values, [&](std::string_view word) {
      if ((box[index] & bit) != 0) cell += concat(cell.empty() ? "" : "|", word);
      bit <<= 1;
    });
    return cell;
  }

  void print_fitting() const {
    Table known;
    Members all;
    for (const Candidate& candidate : result_.fitting) {
      all.push_back(&candidate);
      if (candidate.is_known()) known.push_back({candidate.name, identification::also_known_as(candidate)});
    }
    if (known.empty()) {
      std::cout << "\nNo known scheme fits.\n";
    } else {
      std::cout << "\nKnown schemes that fit, and who uses them:\n";
      print_table(known, "  ");
    }
    std::cout << "\nAll that fit:\n";
    print_boxes(all, "  ");
  }

  void print_ruled_out() const {
    Table table = {
        {"scheme", "differs on", "at", "accumulator", "multiplier", "dumped", "predicted", "also"}};
    std::map<std::tuple<std::size_t, std::int64_t, std::int32_t>, Members> others;
    for (const Candidate& candidate : result_.ruled_out) {
      const Counterexample& example = *candidate.counterexample;
      if (!candidate.mismatches) {
        others[{example.position, example.accumulator, example.predicted}].push_back(&candidate);
        continue;
      }
      auto& row = table.emplace_back(cells_of(example));
      row.insert(row.begin(), {candidate.name, concat(*candidate.mismatches)});
      row.push_back(identification::also_known_as(candidate));
    }
    if (table.size() > 1) {
      std::cout << "\nRuled out, each with its smallest counterexample:\n";
      print_table(table, "  ");
    }
    if (!others.empty() && !shows_all_) {
      std::cout << concat("\n", result_.ruled_out.size() + 1 - table.size(),
                          " unnamed schemes are ruled out; --all prints their counterexamples.\n");
      return;
    }
    for (const auto& [key, members] : others) {
      const std::vector<std::string> cells = cells_of(*members[0]->counterexample);
      std::cout << concat("\nAt ", cells[0], ", accumulator ", cells[1], " times ", cells[2], " is ",
                          cells[3], " in the dump, and ", cells[4], " by:\n");
      print_boxes(members, "  ");
    }
  }

  Json json_of(const Candidate& candidate) const {
    Json json = {{"name", candidate.name}};
    const identification::Choices choices = identification::choices_of(candidate);
    for (std::size_t index = 0; index < choices.size(); ++index) {
      const auto& [name, values] = identification::parameters[index];
      json[std::string(name)] = identification::words_of(values)[choices[index]];
    }
    if (!candidate.presets.empty()) json["presets"] = candidate.presets;
    if (!candidate.users.empty()) json["users"] = candidate.users;
    const auto& example = candidate.counterexample;
    if (!example) {
      json["group"] = candidate.group;
      return json;
    }
    const Shape index = index_of(*example);
    json["counterexample"] = {{"index", std::vector(index.begin(), index.end())},
                              {"accumulator", example->accumulator},
                              {"multiplier", example->multiplier},
                              {"dumped", example->dumped},
                              {"predicted", example->predicted}};
    if (candidate.mismatches) {
      json["mismatches"] = *candidate.mismatches;
      json["largest_error"] = candidate.largest_error;
    }
    return json;
  }

  const Identification& result_;
  Shape shape_;
  bool shows_all_;
  std::map<std::size_t, Box> tried_;  ///< by format
};

}  // namespace opsem::cli

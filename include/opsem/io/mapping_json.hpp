// Recipes as JSON. Each is a graph file too.
#pragma once

#include <string>

#include "opsem/convert/recipes/recipe.hpp"
#include "opsem/io/diff_json.hpp"
#include "opsem/io/graph_file.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

inline Json check_json(const RecipeCheck& check) {
  Json json = {
      {"backend", check.backend}, {"verdict", name_of(check.verdict)}, {"except", names_json(check.except)}};
  if (check.report) json["diff"] = diff_json(*check.report);
  if (!check.remark.empty()) json["remark"] = check.remark;
  if (check.may_fuse) json["may_fuse"] = true;
  return json;
}

inline Json recipe_json(const Mapping& mapping, const Recipe& recipe) {
  Json json = {{"source", to_string(mapping.source.spelling())},
               {"to", mapping.target},
               {"verdict", name_of(recipe.verdict)}};
  const DType shown =
      recipe.graph.inputs.empty() ? member_of(recipe.dtypes, 0) : recipe.graph.inputs[0].type.dtype;
  json["dtype"] = name_of(shown);
  json["dtypes"] = dtypes_json(recipe.dtypes);
  json["except"] = names_json(recipe.except);
  if (!recipe.reason.empty()) json["reason"] = recipe.reason;
  for (const auto& [name, value] : mapping.samples) json["samples"][name] = attribute_json(value);
  if (recipe.has_sample_shapes) json["sample_shapes"] = true;
  json.update(graph_json(recipe.graph));
  json["backends"] = Json::array();
  for (const RecipeCheck& check : recipe.checks) json["backends"].push_back(check_json(check));
  if (!recipe.shorter) return json;
  json["shorter"] = graph_json(*recipe.shorter);
  json["shorter"]["except"] = names_json(recipe.shorter_except);
  return json;
}

/// The first recipe, with those for the other types under `others`.
inline Json mapping_json(const Mapping& mapping) {
  Json json = recipe_json(mapping, mapping.recipes[0]);
  json["others"] = Json::array();
  for (std::size_t index = 1; index < mapping.recipes.size(); ++index)
    json["others"].push_back(recipe_json(mapping, mapping.recipes[index]));
  return json;
}

}  // namespace detail
OPSEM_END_NAMESPACE

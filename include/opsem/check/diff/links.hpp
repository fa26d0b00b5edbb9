// Which input or attribute of one side stands for which of the other.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "opsem/check/diff/cuts.hpp"
#include "opsem/graph/as_operator.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// What it takes to carry a value from one name to another.
enum class Carried : std::uint8_t {
  as_is,
  scale,
  zero_point,
  bound,         ///< has the data's type
  per_axis,      ///< one number may stand for every spatial axis
  pads_before,   ///< `pads` holds these first,
  pads_after,    ///< and then these
  resized_dims,  ///< `size` leaves out the batch and the channels, and `sizes` has them
  resize_factors,
};

struct Synonyms {
  std::string_view names;  ///< of attributes or inputs
  Carried carried = Carried::as_is;
};

inline constexpr Synonyms synonyms[] = {
    {"output_scale|y_scale|C_scale", Carried::scale},
    {"output_zero_point|y_zero_point|C_zero_point", Carried::zero_point},
    {"output_dtype|to|dtype|new_dtype|destination_type|DstT|out_data_type|output_type"},
    {"kernel_size|kernel_shape|kernel", Carried::per_axis},
    {"stride|strides", Carried::per_axis},
    {"dilation|dilations", Carried::per_axis},
    {"padding|pads|pads_begin", Carried::pads_before},
    {"padding|pads|pads_end", Carried::pads_after},
    {"group|groups"},
    {"axis|dim|axes"},
    {"keepdim|keepdims|keep_dims"},
    {"negative_slope|alpha"},
    {"min|min_val", Carried::bound},
    {"max|max_val", Carried::bound},
    {"value|constant_value|pad_value", Carried::bound},
    {"perm|dims"},
    {"shape"},
    {"addend"},
    {"starts|start|begin"},
    {"ends|end|stop"},
    {"steps|step|strides"},
    {"transA|transpose_a|transpose_x|adj_x"},
    {"transB|transpose_b|transpose_y|adj_y"},
    {"size|sizes", Carried::resized_dims},
    {"scale_factor|scales", Carried::resize_factors}};

/// Where an operator holds a value.
struct Place {
  /// `scaling` is the scale or zero point that the tensor of an input carries.
  enum Kind : std::uint8_t { attribute, input, scaling } kind;
  std::string name;
  std::size_t index = 0;  ///< of the input

  friend bool operator==(const Place& a, const Place& b) {
    return a.kind == b.kind && (a.kind == attribute ? a.name == b.name : a.index == b.index);
  }
};

struct Link {
  Place places[2];  ///< A's and B's
  Carried carried = Carried::as_is;

  /// One tensor serves both sides.
  bool joins_inputs() const {
    const bool has_one_form = carried < Carried::resized_dims || places[0].name == places[1].name;
    return places[0].kind == Place::input && places[1].kind == Place::input && has_one_form;
  }
};

inline bool has_tensor_at(Span<Tensor> tensors, std::size_t index) {
  return index < tensors.size() && !tensors[index].type().omitted();
}

inline Names input_names(const Operator& op) {
  Names names;
  for_each_word(op.signature().inputs, [&](std::string_view name) { names.emplace_back(name); });
  return names;
}

/// Null if the operator has no such attribute at its release.
inline const Setting* declared_attribute(const Operator& op, std::string_view name) {
  const Setting* found = nullptr;
  for (const Term& term : op.meaning().terms) {
    if (term.setting.kind == Setting::Kind::attribute && term.setting.aspect == name) found = &term.setting;
  }
  return found;
}

inline const AttributeValue* value_in(Span<Attribute> attributes, std::string_view name) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name && attribute.value.has_value()) return &attribute.value;
  }
  return nullptr;
}

/// Null unless the caller gave it.
inline const AttributeValue* given_attribute(const Operator& op, std::string_view name) {
  return value_in(op.spelling().attributes, name) != nullptr ? op.meaning().attribute(name) : nullptr;
}

class LinkFinder {
 public:
  LinkFinder(const Operator& a, const Operator& b) : ops_{&a, &b}, names_{input_names(a), input_names(b)} {}

  /// Fails if the sides need different numbers of inputs. B need not take those that are `fixed` for A.
  Result<Vector<Link>> link(Span<Tensor> fixed = {}) && {
    by_position_only_ = graph_fits(0) || graph_fits(1);
    link_scalings(0);
    link_scalings(1);
    for (const auto& [names, carried] : synonyms) add(place_of(0, names), place_of(1, names), carried);
    for (const Term& term : ops_[0]->meaning().terms) {
      if (term.setting.kind == Setting::Kind::attribute)
        add(place_of(0, term.setting.aspect), place_of(1, term.setting.aspect), Carried::as_is);
    }
    const Vector<Place> rest[] = {unlinked_inputs(0), unlinked_inputs(1)};
    const std::size_t shared = std::min(rest[0].size(), rest[1].size());
    for (std::size_t index = 0; index < shared; ++index) links_.push_back({{rest[0][index], rest[1][index]}});
    for (const std::size_t side : {0U, 1U}) {
      const auto is_needed = [&](const Place& place) {
        return place.index < ops_[side]->signature().required_inputs &&
               (side == 1 || !has_tensor_at(fixed, place.index));
      };
      if (std::any_of(rest[side].begin() + static_cast<std::ptrdiff_t>(shared), rest[side].end(),
                      is_needed)) {
        return invalid("they have different numbers of inputs: ", ops_[0]->name(), " takes (",
                       list_words(ops_[0]->signature().inputs), "), and ", ops_[1]->name(), " takes (",
                       list_words(ops_[1]->signature().inputs), ')');
      }
    }
    return std::move(links_);
  }

 private:
  /// The names of a graph's inputs are its author's, so they count only when their number does not fit.
  bool graph_fits(std::size_t side) const {
    const std::size_t count = names_[side].size();
    return graph_of(*ops_[side]) != nullptr && count >= ops_[1 - side]->signature().required_inputs &&
           count <= names_[1 - side].size();
  }

  /// An attribute comes first: an input of the same name belongs to a later opset.
  std::optional<Place> place_of(std::size_t side, std::string_view names) const {
    std::optional<Place> place;
    for_each_word(names, [&](std::string_view name) {
      if (!place && declared_attribute(*ops_[side], name) != nullptr)
        place = Place{Place::attribute, std::string(name)};
    });
    for (std::size_t index = 0; !place && !by_position_only_ && index < names_[side].size(); ++index) {
      const std::string name = plain_name(side, index);
      if (is_one_of(name, names)) place = Place{Place::input, name, index};
    }
    return place;
  }

  std::string plain_name(std::size_t side, std::size_t index) const {
    const std::string& name = names_[side][index];
    const AttributeValue* mode = ops_[side]->meaning().attribute("shape_calculation_mode");
    if (name == "scales_or_sizes" && mode != nullptr) return std::string(mode->text());
    if (graph_of(*ops_[side]) == nullptr || (name != "scale" && name != "zero_point")) return name;
    const bool quantizes = declared_attribute(*ops_[1 - side], "output_scale") != nullptr;
    return concat(quantizes ? "output" : names_[side][0], '_', name);
  }

  /// Where one side takes `x_scale` and `x_zero_point` beside `x`, the other's tensor may carry them.
  void link_scalings(std::size_t side) {
    const Operator& other = *ops_[1 - side];
    if (!other.signature().takes_quantized_inputs || names_[1 - side].size() >= names_[side].size()) return;
    std::size_t data = 0;
    for (const std::string& name : names_[side]) {
      if (mentions(name, "scale") || mentions(name, "zero_point") || data == names_[1 - side].size())
        continue;
      const Place tensor = {Place::scaling, names_[1 - side][data], data};
      ++data;
      if (!place_of(side, name + "_scale")) continue;
      for (const Carried carried : {Carried::scale, Carried::zero_point}) {
        const auto input = place_of(side, name + (carried == Carried::scale ? "_scale" : "_zero_point"));
        if (input)
          links_.push_back(side == 0 ? Link{{*input, tensor}, carried} : Link{{tensor, *input}, carried});
      }
    }
  }

  /// TensorFlow's `padding` is a word, and PyTorch's a number.
  bool takes_words(std::size_t side, const Place& place) const {
    if (place.kind != Place::attribute) return false;
    const auto type = static_cast<AttributeType>(declared_attribute(*ops_[side], place.name)->value);
    return type == AttributeType::choice || type == AttributeType::dtype;
  }

  void add(const std::optional<Place>& a, const std::optional<Place>& b, Carried carried) {
    if (!a || !b || takes_words(0, *a) != takes_words(1, *b)) return;
    const bool completes_pads = carried == Carried::pads_after && a->name != b->name;
    if (completes_pads || (!is_linked(0, *a) && !is_linked(1, *b))) links_.push_back({{*a, *b}, carried});
  }

  bool is_linked(std::size_t side, const Place& place) const {
    return std::any_of(links_.begin(), links_.end(),
                       [&](const Link& link) { return link.places[side] == place; });
  }

  Vector<Place> unlinked_inputs(std::size_t side) const {
    Vector<Place> places;
    for (std::size_t index = 0; index < names_[side].size(); ++index) {
      const Place place = {Place::input, names_[side][index], index};
      if (!is_linked(side, place) && !is_linked(side, {Place::attribute, place.name}))
        places.push_back(place);
    }
    return places;
  }

  const Operator* ops_[2];
  Names names_[2];
  bool by_position_only_ = false;
  Vector<Link> links_;
};

/// Empty for a link between like places.
inline std::string describe(const Link& link) {
  if (link.places[0] == link.places[1]) return {};
  const auto side = [&](const Place& place) {
    if (place.kind == Place::scaling)
      return concat(place.name, "'s own ", link.carried == Carried::scale ? "scale" : "zero point");
    return concat(place.kind == Place::input ? "the input " : "the attribute ", place.name);
  };
  return concat(side(link.places[0]), " of A is ", side(link.places[1]), " of B");
}

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

// Operands of elementwise operators: every pair of the hard values, then awkward shapes and types.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "opsem/check/inputs/attributes.hpp"
#include "opsem/check/inputs/shapes.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::hard {

using Shapes = Vector<Shape>;

/// Of a vector of drawn values. It leaves a tail at every vector width.
inline constexpr std::int64_t sweep_length = 1031;

/// A run of `full`'s dims, where one broadcast rule or another would place it.
inline Shape partner_shape(Draft& draft, const Shape& full) {
  Random& random = draft.random;
  if (random.one_in(6)) return ones(random.pick({0, 0, 1, full.rank()}));
  const int rank = full.rank();
  const auto axis = axis_in(full, draft.integer("axis"));
  const bool is_placed = axis && draft.integer("axis") != -1 && !random.one_in(5);
  const int start = is_placed ? *axis : random.one_in(4) ? std::min(rank, 1) : random.small(0, rank);
  const bool reaches_end = random.one_in(is_placed ? 3 : 2);
  Shape shape = part_of(full, start, reaches_end ? rank - start : random.small(start < rank, rank - start));
  if (draft.rarely(3)) shape = with_some_ones(random, shape);
  if (draft.rarely(3)) shape = joined(shape, ones(random.small(1, rank - start - shape.rank() + 1)));
  return draft.rarely(8) ? joined(ones(random.small(1, start + 1)), shape) : shape;
}

/// One that holds the dims of a pinned operand, at the operator's axis or at the end.
inline Shape shape_around(Draft& draft, const Shape& held) {
  Random& random = draft.random;
  const std::int64_t axis = draft.integer("axis").value_or(-1);
  const Shape front = any_shape(draft, axis >= 0 ? rank_for({axis}) - 1 : random.pick({0, 0, 1, 2}));
  Shape shape = front;
  for (const std::int64_t dim : held)
    shape.push_back(dim == 1 && !draft.rarely(3) ? random.between(1, 4) : dim);
  return axis >= 0 || draft.rarely(4) ? joined(shape, any_shape(draft, random.small(0, 2))) : shape;
}

/// The operands take turns to stretch, so that no two axes can be merged.
inline Shapes alternating_shapes(std::size_t count, int rank) {
  Shapes shapes(count, ones(rank));
  for (std::size_t operand = 0; operand < count; ++operand) {
    for (int axis = operand % 2 == 0 ? 1 : 0; axis < rank; axis += 2) shapes[operand][axis] = 2;
  }
  return shapes;
}

/// `operands` are positions, the main one first.
inline Shapes broadcast_shapes(Draft& draft, Span<std::size_t> operands) {
  Random& random = draft.random;
  const std::int64_t axis = draft.integer("axis").value_or(-1);
  Shape full = shape_from_rank(draft, operands[0], axis == -1 ? 0 : rank_for({axis}));
  bool is_pinned = draft.pinned_shape(operands[0]).has_rank();
  if (!is_pinned && axis == -1 && !draft.aim.may_be_empty && random.one_in(5)) full = {tail_length(draft)};
  for (const std::size_t operand : operands) {
    const Shape& held = draft.pinned_shape(operand);
    if (is_pinned || !held.is_static() || element_count(held) == 1) continue;
    full = random.one_in(3) ? held : shape_around(draft, held);
    is_pinned = true;
  }
  if (!is_pinned && operands.size() > 1 && draft.aim.round % 12 == 7 && draft.aim.attempt == 0)
    return alternating_shapes(operands.size(), draft.aim.round == 7 ? 6 : random.small(5, 8));
  Shapes shapes(operands.size(), full);
  if (operands.size() == 1 || (full.rank() == 1 ? !random.one_in(3) : random.one_in(6))) return shapes;
  for (std::size_t next = 1; next < shapes.size(); ++next) {
    const bool repeats = next > 1 && random.one_in(2);
    shapes[next] = repeats ? shapes[next - 1] : random.one_in(8) ? full : partner_shape(draft, full);
  }
  if (!is_pinned && draft.rarely(3)) shapes[0] = with_some_ones(random, full);
  if (!is_pinned && draft.rarely(4)) std::swap(shapes[0], shapes[1 + random.below(shapes.size() - 1)]);
  return shapes;
}

/// The first rounds are sweeps: long vectors, in the shapes that their attempts try in turn.
inline bool may_sweep(const Draft& draft, Span<std::size_t> operands) {
  for (const std::size_t operand : operands) {
    const Shape& pinned = draft.pinned_shape(operand);
    if (pinned.has_rank() && element_count(pinned) != 1 && pinned != Shape{unknown_dim}) return false;
  }
  return !draft.aim.is_small && !draft.aim.may_be_empty && draft.aim.attempt < 3;
}

class PointwiseMaker {
 public:
  PointwiseMaker(Draft& draft, std::size_t main) : draft_(draft), random_(draft.random), operands_(1, main) {
    const std::size_t count = draft.trial.inputs.size();
    const std::size_t length = count <= 3 ? count : draft.is_plain() ? 2 : random_.pick({1U, 2U, 2U, 3U, 4U});
    for (std::size_t input = 0; input < count; ++input) {
      // An older release may have an attribute in the input's place.
      const bool is_attribute = draft.declared(name_at(draft.op.signature(), input)) != nullptr;
      const bool proposal = !is_attribute && input < length && (count > 3 || !draft.rarely(4));
      if (input != main && draft.includes(input, proposal)) operands_.push_back(input);
    }
    for (const std::size_t input : operands_) {
      const DType usual = input == draft.position("condition") ? DType::bool_ : draft.aim.dtype;
      types_.emplace_back(draft.dtype(input, usual), Shape());
    }
  }

  void make() {
    const std::size_t round = draft_.aim.round;
    // With an open attribute, such as a cast's target, each value of it needs a sweep of its own.
    const bool sweeps_again =
        operands_.size() == 1 && !draft_.trial.attributes.empty() && (round < dtype_count || round % 2 == 0);
    if (!may_sweep(draft_, operands_) || (round > 2 && !sweeps_again && !meets_singles()))
      return make_shaped();
    if (round == 2 && !sweeps_again) return make_related();
    if (meets_singles() && round > 3 && draft_.aim.mixes_types && random_.one_in(2)) mix_types();
    make_all_pairs(round == 0 && operands_.size() > 1);
  }

 private:
  static constexpr std::size_t longest_sweep = 10000;

  /// Kernels have paths of their own for a single divisor, exponent or bound.
  bool meets_singles() const { return operands_.size() > 1 && draft_.aim.round % 6 == 3; }

  bool is_swept(std::size_t operand) const {
    const bool stays_single =
        types_[operand].weak || (operand > 0 && (draft_.aim.attempt == 2 || meets_singles()));
    return !stays_single && element_count(draft_.pinned_shape(operands_[operand])) != 1;
  }

  /// Alike; then with the main one's vector at the operator's axis; then with single others.
  void shape_sweep(std::int64_t length) {
    const Shape vector = {length};
    for (std::size_t operand = 0; operand < types_.size(); ++operand)
      types_[operand].shape = is_swept(operand) ? vector : Shape();
    if (draft_.aim.attempt != 1 || !is_swept(0) || draft_.pinned_shape(operands_[0]).has_rank()) return;
    types_[0].shape = joined(ones(rank_for({draft_.integer("axis").value_or(1)}) - 1), vector);
  }

  Elements sweep_values(std::size_t operand, bool is_ordinary) {
    const DType dtype = types_[operand].dtype;
    if (!is_swept(operand)) {
      const bool is_first_single = meets_singles() && draft_.aim.round == 3 && operand + 1 == types_.size();
      if (is_first_single && is_float(dtype) && draft_.aim.attempt == 0)
        return {element_of(dtype, not_a_number)};
      return {any_value(types_[operand], is_ordinary ? Mix::positive : Mix::any)};
    }
    if (operands_.size() == 1 && bit_width(dtype) == 8) return every_element(dtype);
    if (!is_ordinary || dtype == DType::bool_) return hard_elements(dtype);
    ValueList list(dtype);
    list.add_reals({1, 2, 3, 4, 5, 6, 7, 9});
    if (is_float(dtype)) list.add_reals({0.5, 1.5, 2.5, 0.1, 0.3});
    if (operand == 0) list.add(0);
    return list.values;
  }

  void make_all_pairs(bool is_ordinary) {
    Vector<Elements> lists;
    for (std::size_t operand = 0; operand < types_.size(); ++operand)
      lists.push_back(sweep_values(operand, is_ordinary));
    const auto combinations = [&] {
      double count = 1;
      for (const Elements& list : lists) count *= static_cast<double>(list.size());
      return count;
    };
    const auto is_shorter = [](const Elements& a, const Elements& b) { return a.size() < b.size(); };
    while (combinations() > longest_sweep)
      std::max_element(lists.begin(), lists.end(), is_shorter)->pop_back();
    shape_sweep(static_cast<std::int64_t>(combinations()));
    std::size_t period = 1;
    for (std::size_t operand = 0; operand < types_.size(); ++operand) {
      const Elements& list = lists[operand];
      draft_.put(operands_[operand], types_[operand],
                 [&](DType /*dtype*/, std::size_t at) { return list[at / period % list.size()]; });
      period *= list.size();
    }
  }

  void make_related() {
    shape_sweep(sweep_length);
    put_values(Mix::any, /*relates=*/true);
  }

  void make_shaped() {
    const Shapes shapes = broadcast_shapes(draft_, operands_);
    for (std::size_t operand = 0; operand < types_.size(); ++operand) types_[operand].shape = shapes[operand];
    const bool mixes = draft_.aim.mixes_types && draft_.rarely(operands_.size() > 1 ? 3 : 12);
    if (!promotes_as_planned() && mixes) mix_types();
    const Mix mix =
        random_.pick({Mix::plain, Mix::moderate, Mix::special, Mix::hard, Mix::hard, Mix::any, Mix::any});
    put_values(mix, random_.one_in(mixes ? 2 : 3));
  }

  /// Promotion rules part most on an integer with a float, and on a wider operand that is 0-d. Each type has
  /// a round for both, which chance would not give it.
  bool promotes_as_planned() {
    const Aim& aim = draft_.aim;
    if (!aim.mixes_types || aim.attempt > 0 || (aim.round != 4 && aim.round != 5) || types_.size() < 2)
      return false;
    const DType wider = is_float(aim.dtype) ? DType::float64 : DType::int64;
    const DType other = aim.round == 5 ? wider : is_float(aim.dtype) ? DType::int32 : DType::float32;
    if (!contains(aim.partners, other) || !draft_.pin(operands_.back()).type.omitted()) return false;
    types_.back() = {other, aim.round == 5 ? Shape() : types_[0].shape};
    return true;
  }

  void mix_types() {
    const std::size_t operand = random_.one_in(4) ? 0 : types_.size() - 1 - random_.below(types_.size() - 1);
    const Pin& pin = draft_.pin(operands_[operand]);
    TensorType& type = types_[operand];
    // A small trial shows that the main input can have its type, so it must keep it.
    if (!pin.type.omitted() || (operand == 0 && draft_.aim.is_small)) return;
    const DTypeSet kin = draft_.aim.partners & (is_float(type.dtype) ? dtypes::floats : dtypes::integers);
    const DType other =
        random_.pick(in_order_of_use(kin != DTypeSet{} && random_.one_in(2) ? kin : draft_.aim.partners));
    const bool is_weak = draft_.op.signature().takes_python_scalars && !pin.type.shape.has_rank();
    if (!is_weak || random_.one_in(2)) {
      if (operand == 0) return;
      type.dtype = other;
      // Some frameworks promote a 0-d tensor as they do a Python scalar.
      if (random_.one_in(3)) type.shape = {};
      return;
    }
    scalar_range_ = random_.one_in(2) ? type.dtype : other;
    const DType widest = is_float(scalar_range_) ? DType::float64 : DType::int64;
    const bool stays = scalar_range_ == DType::bool_ || scalar_range_ == DType::uint64;
    const DType dtype = stays ? scalar_range_ : widest;
    if (operand > 0 || contains(draft_.aim.partners, dtype)) type = TensorType::weak_scalar(dtype);
  }

  /// A Python scalar takes the values of a tensor's type.
  Element any_value(const TensorType& type, Mix mix) {
    if (!type.weak) return draw(random_, type.dtype, mix);
    const Element element = draw(random_, scalar_range_, mix);
    if (is_float(type.dtype)) return element_of(type.dtype, real_of(scalar_range_, element));
    if (type.dtype != DType::uint64 || element >= sign_bit(type.dtype)) return element;
    return element | sign_bit(type.dtype);  // a smaller one would be an int64
  }

  /// The other operands come first, so that the main one can be made to meet them.
  void put_values(Mix mix, bool relates) {
    const Caution caution = draft_.aim.caution;
    const bool avoids_zero = caution >= Caution::no_zeros || random_.one_in(2);
    for (std::size_t operand = 1; operand < types_.size(); ++operand) {
      const TensorType& type = types_[operand];
      draft_.put(operands_[operand], type, [&](DType dtype, std::size_t /*at*/) {
        const bool is_condition = dtype == DType::bool_ && operands_[operand] < operands_[0];
        const Element element =
            any_value(type, caution >= Caution::tame_operands && !is_condition ? Mix::positive : mix);
        return avoids_zero && !is_condition && element == 0 ? whole_element(dtype, 1) : element;
      });
    }
    if (caution == Caution::tame_values) mix = Mix::positive;
    const Reals marks = landmarks();
    draft_.put(operands_[0], types_[0], [&](DType dtype, std::size_t at) {
      if (!relates || mix == Mix::positive || types_[0].weak || random_.one_in(4))
        return any_value(types_[0], mix);
      const Tensor& other = draft_.trial.inputs[random_.pick(operands_)];
      if (&other == &draft_.trial.inputs[operands_[0]] || other.size() == 0) {
        if (operands_.size() > 1 && random_.one_in(2)) return any_value(types_[0], mix);
        return related_to(random_, dtype, element_of(dtype, random_.pick(marks)));
      }
      const Element met = element_at(other, at % other.size());
      return related_to(random_, dtype,
                        other.dtype() == dtype ? met : element_of(dtype, real_of(other.dtype(), met)));
    });
  }

  /// The numbers in the attributes, such as bounds and thresholds, and the steps that results round to.
  Reals landmarks() const {
    Reals marks = {1, 10, 0.1};
    for (const Attribute& attribute : draft_.meaning.attributes) {
      const Setting* declared = draft_.declared(attribute.name);
      if (declared != nullptr && type_of(*declared) == AttributeType::real)
        marks.push_back(attribute.value.reals()[0]);
    }
    return marks;
  }

  Draft& draft_;
  Random& random_;
  Vector<std::size_t> operands_;
  TensorTypes types_;
  DType scalar_range_ = DType::none;
};

/// The input that carries the data: the first, unless that is a condition, a bound, an addend or a shape.
inline std::size_t data_position(const Signature& signature) {
  if (signature.input_count() < 3) return 0;
  if (position_in(signature, "input_sizes") == 0) return 2;
  return position_in(signature, "condition|min|addend") == 0 ? 1 : 0;
}

inline void make_pointwise(Draft& draft) {
  PointwiseMaker(draft, data_position(draft.op.signature())).make();
}

}  // namespace detail::hard
OPSEM_END_NAMESPACE

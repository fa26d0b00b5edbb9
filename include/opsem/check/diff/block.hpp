// Runs both sides' prepared plans on one cache-sized block of consecutive inputs after another.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "opsem/check/diff/compare_replies.hpp"
#include "opsem/check/diff/pairing.hpp"
#include "opsem/check/diff/runs.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail::diffing {

/// A refusal in such a node would reach no output.
inline bool has_unused_node(const Graph& graph) {
  Names used = graph.outputs;
  for (const Node& node : graph.nodes) used.insert(used.end(), node.inputs.begin(), node.inputs.end());
  return std::any_of(graph.nodes.begin(), graph.nodes.end(), [&](const Node& node) {
    return std::find_first_of(used.begin(), used.end(), node.outputs.begin(), node.outputs.end()) ==
           used.end();
  });
}

/// Marks as unspecified the elements that `op` refuses, so that one of them does not hide its block.
inline Operator marking_refusals(const Operator& op) {
  if (const Graph* graph = graph_of(op)) {
    if (has_unused_node(*graph)) return op;
    Graph lenient = *graph;
    for (Node& node : lenient.nodes) node.op = marking_refusals(node.op);
    return as_operator(std::move(lenient), op.name()).value();
  }
  Meaning meaning = op.meaning();
  for (Term& term : meaning.terms) {
    for (const auto& [hazard, name] : named_hazards) {
      if (term.setting.aspect == name && static_cast<Response>(term.setting.value) == Response::refused)
        term.setting = vocabulary::leaves_unspecified(hazard);
    }
  }
  return {op.binding(), std::move(meaning), OperatorName(op.spelling())};
}

/// An input's number holds the bits of the swept operands, the first lowest. Only that one varies in a block.
struct SweepLayout {
  Trial model;  ///< with single values for what is not swept
  Vector<std::size_t> swept;
  int rank = 1;
  bool others_are_scalars = false;  ///< else every swept operand has the block's shape

  int bits_of(std::size_t place) const { return bit_width(model.inputs[swept[place]].dtype()); }

  int bits() const {
    int total = 0;
    for (std::size_t place = 0; place < swept.size(); ++place) total += bits_of(place);
    return total;
  }

  std::uint64_t block_length() const { return std::uint64_t{1} << std::min(bits_of(0), 14); }
};

struct Tally {
  std::uint64_t left_out = 0;
  std::uint64_t differing = 0;
  std::uint64_t within_tolerance = 0;
  std::uint64_t first_unequal = UINT64_MAX;     ///< where both have a value
  std::uint64_t first_unanswered = UINT64_MAX;  ///< where B has none

  void add(const Tally& other) {
    left_out += other.left_out;
    differing += other.differing;
    within_tolerance += other.within_tolerance;
    first_unequal = std::min(first_unequal, other.first_unequal);
    first_unanswered = std::min(first_unanswered, other.first_unanswered);
  }
};

/// One side's plan, with its buffers.
struct BlockRun {
  /// The inputs that share their data with one of `varying` are not constants.
  BlockRun(const Operator& op, const Tensors& given, Span<const void*> varying) : inputs(given) {
    TensorTypes types;
    for (const Tensor& input : inputs) {
      const bool varies = std::find(varying.begin(), varying.end(), input.data()) != varying.end();
      types.push_back(varies ? input.type() : input.constant_type());
      input_views.push_back(input.view());
    }
    auto prepared = marking_refusals(op).prepare(types);
    if (!prepared || !op.infer(types)) return;
    tolerance = op.tolerance(types).value();
    for (const TensorType& type : prepared->outputs()) {
      output_views.push_back(outputs.emplace_back(Tensor::zeros(type).value()).mutable_view());
      masks.push_back(Tensor::zeros({DType::bool_, type.shape}).value());
      marking.unspecified_masks.push_back(masks.back().mutable_view());
    }
    scratch.resize(prepared->scratch_bytes());
    plain.scratch = marking.scratch = scratch.data();
    plain.scratch_bytes = marking.scratch_bytes = scratch.size();
    plan = std::move(*prepared);
  }

  /// False if it has no outputs. Masks cost time, so they are asked for only near unspecified elements.
  bool run() {
    const bool had_marks = has_marks;
    const Status status = plan->run(input_views, output_views, had_marks ? marking : plain);
    has_marks = status.answer() == Answer::unspecified;
    return has_marks && !had_marks ? run() : status.has_outputs();
  }

  bool is_marked(std::size_t output, std::size_t position) const {
    return has_marks && masks[output].at<bool>(position);
  }

  /// Whether all these elements are marked, or none, in every output.
  bool are_all(bool marked, std::size_t begin, std::size_t count) const {
    if (!has_marks) return !marked;
    return std::all_of(masks.begin(), masks.end(), [&](const Tensor& mask) {
      return std::memchr(static_cast<const char*>(mask.data()) + begin, marked ? 0 : 1, count) == nullptr;
    });
  }

  const char* bytes_at(std::size_t output, std::size_t position) const {
    return static_cast<const char*>(outputs[output].data()) + position * size_of(outputs[output].dtype());
  }

  Tensors inputs;
  Tensors outputs;
  Tensors masks;
  Vector<View> input_views;
  Vector<MutableView> output_views;
  Vector<std::byte> scratch;
  RunOptions plain;
  RunOptions marking;
  std::optional<Plan> plan;
  std::optional<Tolerance> tolerance;
  bool has_marks = false;
};

class Block {
 public:
  Block(const Pairing& pairing, const SweepLayout& layout, std::uint64_t length)
      : pairing_(pairing), layout_(layout), length_(static_cast<std::size_t>(length)), trial_(layout.model) {
    Shape shape;
    for (int axis = 1; axis <= layout.rank; ++axis)
      shape.push_back(axis == layout.rank ? static_cast<std::int64_t>(length) : 1);
    Vector<const void*> varying;
    for (const std::size_t input : layout.swept) {
      TensorType type = trial_.inputs[input].type();
      type.shape = layout.others_are_scalars && input != layout.swept[0] ? Shape() : shape;
      trial_.inputs[input] = Tensor::zeros(type).value();
      varying.push_back(trial_.inputs[input].data());
    }
    const Operator a = pairing.closed_a(trial_).value();
    const DiffCall b = pairing.call_of_b(a, trial_);
    a_.emplace(a, trial_.inputs, varying);
    if (b.reply.status) b_.emplace(b.op, b.inputs, varying);
    const auto has_shape = [&](const Tensor& output) { return output.size() == length_; };
    suits_a_ = a_->plan && std::all_of(a_->outputs.begin(), a_->outputs.end(), has_shape);
  }

  bool suits_a() const { return suits_a_; }
  bool suits_both() const { return suits_a_ && b_ && b_->plan && !compare_types(a_->outputs, b_->outputs); }

  /// The inputs from number `first` on. They change with the next call.
  const Trial& fill(std::uint64_t first) {
    int shift = 0;
    for (std::size_t place = 0; place < layout_.swept.size(); shift += layout_.bits_of(place++)) {
      Tensor& tensor = trial_.inputs[layout_.swept[place]];
      const Element start = hard::wrapped(tensor.dtype(), first >> shift);
      if (!filled_ || start != hard::element_at(tensor, 0)) fill(tensor, start, place == 0 ? 1 : 0);
    }
    filled_ = true;
    return trial_;
  }

  /// Needs `suits_both`.
  void compare(std::uint64_t first, std::uint64_t end, Tally& tally) {
    std::optional<Block> single;
    for (; first < end; first += length_) {
      fill(first);
      const bool a_answers = a_->run();
      if (a_answers && b_->run()) {
        compare_run(first, 0, length_, tally);
      } else if (length_ > 1) {
        if (!single) single.emplace(pairing_, layout_, 1);
        single->compare_if_suited(first, first + length_, tally);
      } else if (!a_answers || a_->has_marks) {
        ++tally.left_out;
      } else {
        tally.add({0, 1, 0, UINT64_MAX, first});
      }
    }
  }

 private:
  void compare_if_suited(std::uint64_t first, std::uint64_t end, Tally& tally) {
    suits_both() ? compare(first, end, tally) : tally.add({0, end - first, 0, UINT64_MAX, first});
  }

  static void fill(Tensor& tensor, Element start, std::uint64_t step) {
    const int bits = tensor.size() % chunk == 0 ? bit_width(tensor.dtype()) : 0;
    if (bits == 32) return count_up<std::uint32_t>(tensor.data(), tensor.size(), start, step);
    if (bits == 16) return count_up<std::uint16_t>(tensor.data(), tensor.size(), start, step);
    if (bits == 8) return count_up<std::uint8_t>(tensor.data(), tensor.size(), start, step);
    for (std::size_t at = 0; at < tensor.size(); ++at)
      hard::set_element(tensor, at, hard::wrapped(tensor.dtype(), start + at * step));
  }

  /// Settles the whole run at once if it can, and else each half. `first` is the block's number.
  void compare_run(std::uint64_t first, std::size_t begin, std::size_t count, Tally& tally) const {
    if (a_->are_all(true, begin, count)) return tally.add({count});
    if (a_->are_all(false, begin, count)) {
      if (b_->are_all(true, begin, count)) return tally.add({0, count, 0, UINT64_MAX, first + begin});
      if (b_->are_all(false, begin, count) && count_in_bulk(first + begin, begin, count, tally)) return;
    }
    if (count > chunk) {
      compare_run(first, begin, count / 2, tally);
      return compare_run(first, begin + count / 2, count / 2, tally);
    }
    for (std::size_t at = begin; at < begin + count; ++at) compare_element(at, first + at, tally);
  }

  /// False if that takes a look at each element, or the first that differs has yet to be found.
  bool count_in_bulk(std::uint64_t number, std::size_t begin, std::size_t count, Tally& tally) const {
    if (have_same_bytes(begin, count)) return true;
    const DType dtype = a_->outputs[0].dtype();
    if (a_->outputs.size() > 1 || a_->tolerance || b_->tolerance || count < chunk ||
        contains(dtypes::float8s, dtype))
      return false;
    const std::uint64_t unequal = count_unequal(dtype, a_->bytes_at(0, begin), b_->bytes_at(0, begin), count);
    if (unequal > 0 && tally.first_unequal > number) return false;
    tally.differing += unequal;
    return true;
  }

  bool have_same_bytes(std::size_t begin, std::size_t count) const {
    for (std::size_t output = 0; output < a_->outputs.size(); ++output) {
      const std::size_t size = count * size_of(a_->outputs[output].dtype());
      if (std::memcmp(a_->bytes_at(output, begin), b_->bytes_at(output, begin), size) != 0) return false;
    }
    return true;
  }

  void compare_element(std::size_t at, std::uint64_t number, Tally& tally) const {
    bool is_left_out = false;
    bool is_tolerated = false;
    for (std::size_t output = 0; output < a_->outputs.size(); ++output) {
      const bool is_marked = a_->is_marked(output, at);
      is_left_out = is_left_out || is_marked;
      if (is_marked) continue;
      if (b_->is_marked(output, at)) return tally.add({0, 1, 0, UINT64_MAX, number});
      if (hard::element_at(a_->outputs[output], at) == hard::element_at(b_->outputs[output], at)) continue;
      const double want = hard::real_at(a_->outputs[output], at);
      const double got = hard::real_at(b_->outputs[output], at);
      if (std::isnan(want) && std::isnan(got)) continue;
      const auto tolerance = joint_tolerance(a_->tolerance, b_->tolerance);
      if (!tolerance || !tolerance->allows(got, want)) return tally.add({0, 1, 0, number, UINT64_MAX});
      is_tolerated = true;
    }
    tally.left_out += is_left_out ? 1 : 0;
    tally.within_tolerance += is_tolerated ? 1 : 0;
  }

  const Pairing& pairing_;
  const SweepLayout& layout_;
  std::size_t length_;
  Trial trial_;
  std::optional<BlockRun> a_;
  std::optional<BlockRun> b_;
  bool suits_a_ = false;
  bool filled_ = false;
};

}  // namespace detail::diffing
OPSEM_END_NAMESPACE

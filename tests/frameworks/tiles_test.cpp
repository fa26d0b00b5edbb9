// One operator on tiles against the same on whole tensors.
#include <cstring>
#include <set>

#include "opsem/check/hard_inputs.hpp"
#include "opsem/op/local_operator.hpp"

#include "frameworks/recorded.hpp"

namespace opsem::test::frameworks_tiles {
namespace {

using Dice = detail::hard::Random;

constexpr AxisTile middle_rows = input_tile({56, 3, 1, 1, 1, 56}, {14, 28});
static_assert(middle_rows.part.first == 13 && middle_rows.part.end == 29 && middle_rows.halo.before == 2);
static_assert(even_part(10, 4, 1).end == 6 && even_part(10, 4, 2).end == 8 &&
              even_part(10, 2, 1, 4).first == 8);

// TPU-MLIR's sizes: 2 * ceil(65 / 64) * align(25 * 2), and with four images in a word, 2 * 1 * align(25 * 4).
static_assert(lane_bytes_of({64, 1, 64}, DType::float16, {2, 65, 5, 5}) == 256);
static_assert(lane_bytes_of({64, 1, 128, true}, DType::int8, {5, 3, 5, 5}) == 256);

TEST_CASE("an input tile holds what its windows read, and its halo is what other windows span too") {
  Dice dice(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const Window window = {dice.between(1, 12), dice.between(1, 4),  dice.between(1, 4),
                           dice.between(1, 3),  dice.between(-2, 6), dice.between(1, 9)};
    const std::int64_t first = dice.between(0, window.count - 1);
    const WindowPart outputs = {first, dice.between(first + 1, window.count)};
    const AxisTile tile = input_tile(window, outputs);
    const Window local = tile_window(window, outputs);
    const auto is_spanned = [&](std::int64_t position, std::int64_t begin, std::int64_t end) {
      return begin < end && position >= position_in(window, begin, 0) &&
             position <= position_in(window, end - 1, window.taps - 1);
    };
    bool agrees = tile.part.first >= 0 && tile.part.end <= window.input && size_of(tile.part) > 0 &&
                  window_count(local, tile.padding) == size_of(outputs);
    for (std::int64_t index = 0; index < size_of(outputs); ++index) {
      for (std::int64_t tap = 0; tap < window.taps; ++tap) {
        const std::int64_t whole = position_in(window, first + index, tap);
        const std::int64_t own = position_in(local, index, tap);
        agrees =
            agrees && tile.part.first + own == whole && is_inside(local, own) == is_inside(window, whole);
      }
    }
    AxisPadding halo;
    bool is_tight = true;
    for (std::int64_t position = tile.part.first; position < tile.part.end; ++position) {
      halo.before += is_spanned(position, 0, first) ? 1 : 0;
      halo.after += is_spanned(position, outputs.end, window.count) ? 1 : 0;
      is_tight = is_tight && is_spanned(position, first, outputs.end);
    }
    CHECK((agrees && (is_tight ? halo.before == tile.halo.before && halo.after == tile.halo.after
                               : size_of(tile.part) == 1)));
  }
}

/// A partition of the output into at most a dozen boxes.
std::vector<Box> random_cut(const LocalOperator& op, Dice& dice) {
  const Shape& shape = op.output().shape;
  std::vector<Box> boxes = {whole_box(shape)};
  for (const std::int64_t index : dice.distinct(shape.rank(), shape.rank())) {
    const int axis = static_cast<int>(index);
    const std::int64_t most = std::min(detail::steps_to_cover(shape[axis], op.grain(axis)),
                                       static_cast<std::int64_t>(12 / boxes.size()));
    const std::int64_t parts =
        dice.one_in(2) ? most : std::min(most, dice.between(boxes.size() == 1 ? 2 : 1, 3));
    std::vector<Box> finer;
    for (Box box : boxes) {
      for (std::int64_t part = 0; part < parts; ++part) {
        box[static_cast<std::size_t>(axis)] = even_part(shape[axis], parts, part, op.grain(axis));
        finer.push_back(box);
      }
    }
    boxes = finer;
  }
  return boxes;
}

Tensor part_of(const Tensor& whole, const Box& box) {
  Tensor part = Tensor::zeros(cropped(whole.type(), box)).value();
  const std::size_t size = size_of(whole.dtype());
  for (std::size_t at = 0; at < part.size(); ++at) {
    const Shape place = coordinates_of(static_cast<std::int64_t>(at), part.shape());
    std::int64_t source = 0;
    for (int axis = 0; axis < place.rank(); ++axis)
      source = source * whole.shape()[axis] + box[static_cast<std::size_t>(axis)].first + place[axis];
    std::memcpy(static_cast<char*>(part.data()) + at * size,
                static_cast<const char*>(whole.data()) + static_cast<std::size_t>(source) * size, size);
  }
  return part;
}

/// Each tile gets copies of just its boxes. Returns how many tiles there were.
std::size_t check_tiles(const Operator& op, const Tensors& inputs, Dice& dice) {
  TensorTypes types;
  const bool has_constants = dice.one_in(2);
  for (const Tensor& input : inputs)
    types.push_back(has_constants && !types.empty() ? input.constant_type() : input.type());
  const auto local = LocalOperator::of(op, types);
  if (!local) return 0;
  const std::vector<Box> boxes = random_cut(*local, dice);
  Tensors whole_masks;
  const auto whole = op.evaluate(inputs, &whole_masks);
  bool has_failure = false;
  for (const Box& box : boxes) {
    INFO(to_string(box));
    const OperatorTile tile = local->tile(box).value();
    Tensors parts;
    std::vector<View> views;
    for (const Tensor& input : inputs)
      views.push_back(input.type().omitted()
                          ? View()
                          : parts.emplace_back(part_of(input, tile.inputs[views.size()].box)).view());
    const auto plan = local->prepare(tile);
    Tensors masks;
    const auto result = plan ? plan->evaluate(views, &masks) : plan.status();
    has_failure = has_failure || !result.status().has_outputs();
    if (!whole.status().has_outputs() || has_failure) continue;
    CHECK(detail::differing_positions(result.value_even_if_unspecified()[0],
                                      part_of(whole.value_even_if_unspecified()[0], box))
              .size() == 0);
    CHECK(detail::differing_positions(masks[0], part_of(whole_masks[0], box)).size() == 0);
  }
  CHECK(has_failure == !whole.status().has_outputs());
  return boxes.size();
}

TEST_CASE("tiles of the recorded cases have the whole result's bits, marks and refusals") {
  Dice dice(2);
  std::set<std::string> uncut;
  std::set<std::string> cut;
  for (const Case& given : recorded_cases()) {
    const auto op = find(given.name);
    if (!op || op->binding().family->local_form == nullptr) continue;
    INFO(given.id);
    if (given.outputs.empty()) {
      check_tiles(*op, given.inputs, dice);
    } else {
      (check_tiles(*op, given.inputs, dice) > 1 ? cut : uncut).insert(given.name.op);
    }
  }
  for (const std::string& name : uncut) {
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    const bool is_transposed = has("ranspose") || has("Backprop") || has("Deconvolution");
    const bool runs_on_the_host = name == "tpu_mlir.tpu.GenericCpu";
    CHECK_MESSAGE((is_transposed || runs_on_the_host || cut.count(name) > 0), name);
  }
  CHECK(cut.size() > 300);
}

TEST_CASE("a tile keeps the place of its channels in TFLite's vector body") {
  // Each accumulator times 1/4 is -0.5, which the body rounds up and the tail away from zero.
  const Operator op =
      find("tflite.DEPTHWISE_CONV_2D/optimized(stride_h=1,stride_w=1,depth_multiplier=1,output_scale=4)")
          .value();
  const Tensors inputs = {tensor("int8{scale=1}:[[[[-2,-2,-2,-2,-2,-2,-2,-2,-2,-2,-2]]]]"),
                          tensor("int8{scale=1}:[[[[1,1,1,1,1,1,1,1,1,1,1]]]]"),
                          tensor("[0,0,0,0,0,0,0,0,0,0,0]")};
  REQUIRE(shown(op.evaluate(inputs)->at(0)) == Mentions{"[0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1]"});
  Dice dice(3);
  for (int trial = 0; trial < 20; ++trial) CHECK(check_tiles(op, inputs, dice) > 0);
}

TEST_CASE("a local operator says what it cannot do") {
  const TensorType x = {DType::float32, {1, 4, 6, 6}};
  const LocalOperator grouped =
      LocalOperator::of(find("onnx.Conv(group=2)").value(), {x, {DType::float32, {6, 2, 3, 3}}}).value();
  CHECK(to_string(grouped.tile({{0, 1}, {3, 6}, {1, 2}, {0, 4}})->inputs[0].box) == "[0:1,2:4,1:4,0:6]");
  CHECK(told(grouped.tile({{0, 1}, {2, 6}, {1, 2}, {0, 4}}).status()) ==
        Mentions{"axis 1 of the output can only be cut at multiples of 3"});
  CHECK(told(grouped.tile({{0, 1}, {0, 6}, {1, 5}, {0, 4}}).status()) ==
        Mentions{"1 to 5 is no part of axis 2"});
  CHECK(told(grouped.tile({{0, 1}}).status()) == Mentions{"a box of 1 axes"});
  const auto local = [](const char* name, const TensorType& type) {
    return LocalOperator::of(find(name).value(), {type});
  };
  CHECK(told(local("torch.nn.functional.adaptive_avg_pool2d(output_size=[4,3])", x)
                 ->tile({{0, 1}, {0, 4}, {0, 2}, {0, 3}})
                 .status()) == Mentions{"axis 2 of the output cannot be cut"});
  CHECK(told(local("onnx.Softmax", x).status()) == Mentions{"it only runs globally"});
  CHECK(told(local("onnx.Relu", {DType::float32, {unknown_dim}}).status()) ==
        Mentions{"tiles need static shapes"});
}

}  // namespace
}  // namespace opsem::test::frameworks_tiles

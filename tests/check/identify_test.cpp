#include "opsem/check/identify.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "check/chips.hpp"
#include "support/answers.hpp"

namespace opsem::test::check_identify {
namespace {

using chips::Q31;
using chips::Scales;
using Integers = std::vector<std::int64_t>;

/// Gives the value before the clamp, for an accumulator, its channel and the dump's parameters.
using Chip = std::function<std::int64_t(std::int32_t, std::size_t, const Dump&)>;

template <class List>
auto entry(const List& list, std::size_t channel) {
  return list[list.size() == 1 ? 0 : channel];
}

Chip on_scales(std::int64_t (*formula)(std::int32_t, Scales, std::int32_t)) {
  return [formula](std::int32_t a, std::size_t channel, const Dump& dump) {
    const auto scale = [&](const auto& list) { return static_cast<float>(entry(list, channel)); };
    return formula(a, {scale(dump.input_scale), scale(dump.weight_scale), scale(dump.output_scale)},
                   static_cast<std::int32_t>(dump.zero_point.value_or(0)));
  };
}

/// Takes the multiplier in any form.
Chip in_fixed_point(std::int64_t (*formula)(std::int32_t, Q31)) {
  return [formula](std::int32_t a, std::size_t channel, const Dump& dump) {
    const auto of = [&](const auto& list) { return entry(list, channel); };
    const auto scale = [&](const auto& list) { return double{static_cast<float>(of(list))}; };
    const Q31 by = !dump.shift.empty()
                       ? Q31(std::llround(of(dump.multiplier)), static_cast<int>(of(dump.shift)))
                   : !dump.multiplier.empty()
                       ? Q31(of(dump.multiplier))
                       : Q31(scale(dump.input_scale) * scale(dump.weight_scale) / scale(dump.output_scale));
    return formula(a, by) + dump.zero_point.value_or(0);
  };
}

Integers integers_of(const Tensor& tensor) {
  Integers values;
  for (std::size_t at = 0; at < tensor.size(); ++at)
    values.push_back(detail::cyclic_element<std::int64_t>(tensor.view(), static_cast<std::int64_t>(at)));
  return values;
}

/// Rows by [N,K]. Without VNNI, x is raised to be unsigned, and each two products pass through an int16.
Integers fully_connected_sums(const Tensors& inputs, bool saturates_pairs) {
  const Integers x = integers_of(inputs[0]);
  const Integers w = integers_of(inputs[1]);
  const Integers bias = integers_of(inputs[2]);
  const std::int64_t zero_point = detail::scaling_of(inputs[0].type()).zero_points()[0];
  const std::int64_t raise = inputs[0].dtype() == DType::int8 ? 128 : 0;
  const std::size_t terms = w.size() / bias.size();
  Integers sums;
  for (std::size_t row = 0; row < x.size(); row += terms) {
    for (std::size_t column = 0; column < bias.size(); ++column) {
      std::int64_t sum = bias[column];
      for (std::size_t k = 0; k < terms; k += 2) {
        const std::int64_t* two = &w[column * terms + k];
        const std::int64_t pair = (x[row + k] + raise) * two[0] + (x[row + k + 1] + raise) * two[1];
        sum += saturates_pairs ? std::clamp<std::int64_t>(pair, -32768, 32767) : pair;
        sum -= (zero_point + raise) * (two[0] + two[1]);
      }
      sums.push_back(sum);
    }
  }
  return sums;
}

/// Fills in the outputs, whose type and shape the dump has.
Dump run(const Chip& chip, Dump dump, bool saturates_pairs = false) {
  const Integers sums =
      dump.layer ? fully_connected_sums(dump.inputs, saturates_pairs) : integers_of(dump.accumulators);
  const Shape shape = dump.outputs.shape();
  const DType dtype = dump.outputs.dtype();
  const auto width = static_cast<std::size_t>(shape[shape.rank() - 1]);
  dump.outputs = *Tensor::zeros(dump.outputs.type());
  for (std::size_t at = 0; at < sums.size(); ++at) {
    const std::int64_t value =
        chip(static_cast<std::int32_t>(sums[at]), dump.axis == 0 ? at / width : at % width, dump);
    const std::int64_t clamped =
        std::clamp(value, dump.output_min.value_or(lowest_integer(dtype)),
                   dump.output_max.value_or(static_cast<std::int64_t>(highest_integer(dtype))));
    detail::hard::set_element(dump.outputs, at, static_cast<std::uint64_t>(clamped));
  }
  return dump;
}

/// The presets, or for one that is none its name.
std::set<std::string> known_names(const Candidates& candidates) {
  std::set<std::string> names;
  for (const Candidate& candidate : candidates) {
    if (candidate.is_known()) names.insert(candidate.name);
  }
  return names;
}

const Candidate* named(const Candidates& candidates, const std::string& name) {
  const auto found =
      std::find_if(candidates.begin(), candidates.end(), [&](const Candidate& c) { return c.name == name; });
  return found != candidates.end() ? &*found : nullptr;
}

/// From a dump that says little, through the inputs that identify asks for, to one group.
Identification settle(const Chip& chip, const Dump& first, const IdentifyOptions& options = {},
                      bool saturates_pairs = false) {
  const Identification before = identify(run(chip, first, saturates_pairs), options).value();
  REQUIRE(before.groups > 1);
  Identification after = identify(run(chip, *before.separating, saturates_pairs), options).value();
  CHECK(after.groups == 1);
  CHECK_FALSE(after.separating);
  return after;
}

using Names = std::set<std::string>;

TEST_CASE("identify: each formula is told from all the others in one more run") {
  using I = std::int32_t;
  using L = std::int64_t;
  const std::pair<const char*, Chip> all[] = {
      {"double_rounding", in_fixed_point(chips::by_gemmlowp)},
      {"double_rounding_up", in_fixed_point(chips::twice_up)},
      {"single_rounding", in_fixed_point(chips::once)},
      {"tvm_to_nearest", in_fixed_point(chips::once_away)},
      {"q15", in_fixed_point(chips::in_15_bits)},
      {"double_rounding(composition=float32_product)", on_scales([](I a, Scales s, I z) -> L {
         return chips::by_gemmlowp(a, Q31(double{s.input * s.weight} / s.output)) + z;
       })},
      {"xnnpack_rndnu",
       on_scales([](I a, Scales s, I z) -> L { return chips::once(a, Q31(s.in_float())) + z; })},
      {"float32", on_scales([](I a, Scales s, I z) -> L { return chips::in_float(a, s.in_float()) + z; })},
      {"qnnpack", on_scales([](I a, Scales s, I z) -> L {
         return chips::in_float(a, s.input * s.weight * (1 / s.output)) + z;
       })},
      {"float64", on_scales([](I a, Scales s, I z) -> L { return std::llround(a * s.in_double()) + z; })},
      {"onnx_reference",
       on_scales([](I a, Scales s, I z) -> L { return std::llrint(a * double{s.in_float()} + z); })},
      {"onednn", on_scales([](I a, Scales s, I z) -> L {
         return std::llrint(chips::stored(static_cast<float>(a) * (s.input * s.weight) * (1 / s.output)) +
                            static_cast<float>(z));
       })},
      {"ncnn", on_scales([](I a, Scales s, I z) -> L {
         return std::max<L>(std::llround(static_cast<float>(a) * (s.input * s.weight) * (1 / s.output)) + z,
                            -127);
       })}};
  Dump first = {tensor("[1040,-2070,3100,-999,14000,-20000]"),
                tensor("int8:[0,0,0,0,0,0]"),
                {},
                {},
                {0.02},
                {0.03},
                {0.07}};
  for (const auto& [name, chip] : all) {
    const std::string wanted = name;
    CAPTURE(wanted);
    CHECK(known_names(settle(chip, first).fitting) == Names{wanted});
  }
}

TEST_CASE("identify: a multiplier may be real or an integer, for each output type") {
  const Chip gemmlowp = in_fixed_point(chips::by_gemmlowp);
  for (const std::string type : {"int8", "uint8", "int16", "int32"}) {
    CAPTURE(type);
    Dump dump = {tensor("[[40,30],[80,90]]"), tensor(type + ":[[0,0],[0,0]]"), {0.25, 0.1}};
    CHECK(known_names(settle(gemmlowp, dump).fitting) == Names{"double_rounding"});
    dump.multiplier = {1 << 30, 1717986918};
    dump.shift = {32, 34};
    CHECK(known_names(settle(in_fixed_point(chips::once), dump).fitting).count("single_rounding") == 1);
  }
}

TEST_CASE("identify: a scheme without a name is found by its parameters") {
  const Identification found =
      settle(in_fixed_point(chips::by_bare_shift), {tensor("[10]"), tensor("int8:[0]"), {0.5}});
  CHECK(known_names(found.fitting).empty());
  for (const Candidate& candidate : found.fitting) CHECK(candidate.scheme.rounding == Rounding::down);
  CHECK(named(found.fitting, "single_rounding(rounding=down)") != nullptr);
}

TEST_CASE("identify: the separating inputs can keep to what the chip can do") {
  Dump dump = {tensor("[40]"), tensor("int8:[0]"), {0.25}};
  dump.output_min = 0;
  const Chip chip = in_fixed_point(chips::by_gemmlowp);
  const Dump kept = *identify(run(chip, dump), {true, true})->separating;
  CHECK((kept.multiplier == dump.multiplier && kept.zero_point == 0 && kept.output_min == 0));
  // They differ below zero only.
  CHECK(known_names(settle(chip, dump, {true, true}).fitting) ==
        Names{"double_rounding", "double_rounding_up", "xnnpack_rndnu16"});

  dump.multiplier = {100};
  dump.shift = {9};
  const Dump narrow = *identify(run(in_fixed_point(chips::once), dump))->separating;
  CHECK(*std::max_element(narrow.multiplier.begin(), narrow.multiplier.end()) <= 127);
  CHECK(*std::max_element(narrow.shift.begin(), narrow.shift.end()) <= 31);
}

TEST_CASE("identify: every scheme that does not fit has its smallest counterexample") {
  // What TFLite's reference kernel returns.
  const Dump dump = {tensor("[10,-6,1,-2,1]"), tensor("int8:[3,-2,1,-1,1]"), {0.25}};
  const Identification found = identify(dump).value();
  CHECK(known_names(found.fitting) == Names{"double_rounding"});
  const auto& users = found.fitting[0].users;
  CHECK(std::count(users.begin(), users.end(), "tflite.CONV_2D/reference") == 1);
  CHECK(std::count(users.begin(), users.end(), "tflite.CONV_2D/optimized") == 0);
  CHECK(std::all_of(found.ruled_out.begin(), found.ruled_out.end(), [&](const Candidate& candidate) {
    const Counterexample& example = candidate.counterexample.value();
    return example.dumped == dump.outputs.at<std::int8_t>(example.position) &&
           example.predicted != example.dumped;
  }));
  const Candidate& single = *named(found.ruled_out, "single_rounding");
  CHECK(single.mismatches == 4);
  CHECK((single.counterexample->position == 2 && single.counterexample->predicted == 0));
}

TEST_CASE("identify: when none fits, the nearest is named") {
  Dump dump = {
      tensor("[-7,-5,-3,-1,1,3,5,7,20,22,24]"), tensor("int8:[-4,-3,-2,-1,0,1,2,3,10,17,12]"), {0.5}};
  const Identification found = identify(dump).value();
  CHECK((found.fitting.empty() && found.groups == 0 && !found.separating));
  CHECK(found.ruled_out[0].mismatches == 1);
  CHECK(found.ruled_out[0].largest_error == 6);
  CHECK(found.ruled_out[0].counterexample->accumulator == 22);
  CHECK(found.ruled_out[1].mismatches > 1);
}

TEST_CASE("identify: gemmlowp's overflow with a multiplier above 1 does not rule it out") {
  const Dump dump =
      run(in_fixed_point(chips::by_gemmlowp), {tensor("[3,1073741825,-5]"), tensor("int8:[0,0,0]"), {2.5}});
  CHECK(dump.outputs.at<std::int8_t>(1) == 3);
  const Identification found = identify(dump).value();
  CHECK(named(found.fitting, "double_rounding") != nullptr);
  CHECK(named(found.fitting, "single_rounding") == nullptr);
}

TEST_CASE("identify: a layer shows whether pairs saturate") {
  Dump dump = {{}, tensor("int8:[[0,0]]"), {}, {}, {0.02}, {0.03, 0.011}, {0.07}};
  dump.layer = *find("tflite.FULLY_CONNECTED");
  dump.inputs = {tensor("int8{scale=0.02,zero_point=-3}:[[5,-20,7,90]]"),
                 tensor("int8:[[1,2,3,4],[-9,8,-7,6]]"), tensor("[100,-50]")};
  const Chip chip = on_scales(
      [](std::int32_t a, Scales s, std::int32_t z) { return chips::in_float(a, s.in_float()) + z; });
  CHECK(known_names(settle(chip, dump).fitting) == Names{"float32"});
  CHECK(settle(chip, dump, {}, true).fitting[0].name == "float32(accumulation=saturating_pairs)");

  // With 258 terms, the two halves of a row are paired otherwise than the whole.
  dump.inputs = {*Tensor::zeros({DType::uint8, {1, 258}}), *Tensor::zeros({DType::int8, {2, 258}}),
                 dump.inputs[2]};
  CHECK(settle(chip, dump, {}, true).fitting[0].accumulation == Accumulation::saturating_pairs);
  for (const std::size_t at : {129U, 130U}) {
    detail::hard::set_element(dump.inputs[0], at, 255);
    detail::hard::set_element(dump.inputs[1], at, 127);
  }
  dump.weight_scale = {0.003};
  const Identification found = identify(run(chip, dump, true)).value();
  CHECK(named(found.fitting, "float32(accumulation=saturating_pairs)") != nullptr);
  CHECK(named(found.ruled_out, "float32(accumulation=saturating_pairs_in_halves)") != nullptr);
}

TEST_CASE("identify: a convolution takes its geometry, scales and clamp from the layer") {
  // Sums of neighbours, by stride 2: 1, -2, 10 in one channel, and their negatives in the other, which has
  // half the scale.
  Dump dump = {{}, tensor("int8{scale=4,zero_point=5}:[[[6,5,8],[5,5,5]]]")};
  dump.layer = *find("opsem.convolution(strides=[2], activation=relu, scheme=float32)");
  dump.inputs = {tensor("int8{scale=1,zero_point=1}:[[[2,1,0,0,6,6]]]"),
                 tensor("int8{scale=[1,0.5],axis=0}:[[[1,1]],[[-1,-1]]]")};
  const Identification found = identify(dump).value();
  CHECK(named(found.fitting, "double_rounding") != nullptr);
  CHECK(named(found.ruled_out, "float32")->counterexample->accumulator == 1);
  dump.layer = *find("opsem.convolution(strides=[2])");
  CHECK(identify(dump)->fitting.empty());
}

TEST_CASE("identify: a dump that makes no sense is an error, never a fit") {
  const auto fault = [](const Dump& dump) { return told(identify(dump).status()); };
  const Tensor two = tensor("[1,2]");
  const Tensor out = tensor("int8:[1,2]");
  CHECK(fault({two, tensor("int8:[1]"), {1}}) ==
        Mentions{"invalid: the dumps differ in length: 2 accumulators"});
  CHECK(fault({tensor("int32:[]"), tensor("int8:[]"), {1}}) == Mentions{"is empty"});
  CHECK(fault({tensor("[[1,2]]"), tensor("int8:[[1],[2]]"), {1}}) ==
        Mentions{"[1,2], but the outputs [2,1]"});
  CHECK(fault({tensor("[1.0,2.0]"), out, {1}}) == Mentions{"not float32"});
  CHECK(fault({two, tensor("[1.0,2.0]"), {1}}) == Mentions{"outputs cannot be float32"});
  CHECK(fault({two, out}) == Mentions{"needs a multiplier"});
  CHECK(fault({{}, out, {1}}) == Mentions{"either accumulators"});
  CHECK(fault({two, out, {1, 2, 3}}) == Mentions{"3 multipliers, but axis 0 of [2] needs 2"});
  CHECK(fault({two, out, {1, -2}}) == Mentions{"channel 1: the multiplier must be"});
  CHECK(fault({two, out, {std::nan("")}}) == Mentions{"must be finite"});
  CHECK(fault({two, out, {0.5}, {3}}) == Mentions{"is an integer"});
  CHECK(fault({two, out, {5}, {63}}) == Mentions{"from -31 to 62"});
  CHECK(fault({two, out, {1}, {}, {1}}) == Mentions{"not both"});
  CHECK(fault({two, out, {}, {}, {0}}) == Mentions{"must be positive"});
  CHECK(fault({two, out, {1}, {}, {}, {}, {}, {}, 200}) == Mentions{"200, does not fit"});
  CHECK(fault({two, out, {1}, {}, {}, {}, {}, {}, 0, 5, 4}) == Mentions{"is above"});
  CHECK(fault({{}, out, {1}, {}, {}, {}, {}, {}, {}, {}, {}, *find("numpy.add"), {two, two}}) ==
        Mentions{"not a quantized layer"});
}

}  // namespace
}  // namespace opsem::test::check_identify

// Every elementwise loop of the catalog against its scalar rule, on the instruction set in use.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "opsem/check/compare.hpp"
#include "opsem/frameworks/compiled.hpp"
#include "opsem/io/element_text.hpp"

#include "kernels/scalar_loops.hpp"
#include "support/answers.hpp"
#include "support/values.hpp"

namespace opsem::test::kernels_vector_path {
namespace {

Tensor vector_of(DType dtype, std::size_t count) {
  return Tensor::zeros({dtype, {static_cast<std::int64_t>(count)}}).value();
}

Tensor random_tensor(Random& random, DType dtype, std::size_t count, Spread spread) {
  Tensor values = vector_of(dtype, count);
  detail::visit_dtype(dtype, [&](auto tag) {
    for (std::size_t index = 0; index < count; ++index) {
      detail::store_element(values.data(), index, random_value<typename decltype(tag)::type>(random, spread));
    }
  });
  return values;
}

/// Every value of a type of up to `bits` bits, and the edge values of a wider one.
Tensor telling_values(DType dtype, int bits) {
  if (bit_width(dtype) <= bits) {
    Tensor values = vector_of(dtype, std::size_t{1} << bit_width(dtype));
    for (std::size_t code = 0; code < values.size(); ++code) {
      std::memcpy(static_cast<char*>(values.data()) + code * size_of(dtype), &code, size_of(dtype));
    }
    return values;
  }
  Tensor values;
  detail::visit_dtype<dtypes::numbers>(dtype, [&](auto tag) {
    const auto edges = edge_values<typename decltype(tag)::type>();
    values = vector_of(dtype, edges.size());
    std::memcpy(values.data(), edges.data(), values.size_bytes());
  });
  return values;
}

Tensor repeated(const Tensor& values, std::size_t index, std::size_t count) {
  Tensor copies = vector_of(values.dtype(), std::max(count, repeated_copies));
  const std::size_t size = size_of(values.dtype());
  for (std::size_t copy = 0; copy < copies.size(); ++copy) {
    std::memcpy(static_cast<char*>(copies.data()) + copy * size,
                static_cast<const char*>(values.data()) + index * size, size);
  }
  return copies;
}

struct Operand {
  Tensor values;
  std::size_t step = 1;
};

std::vector<Operand> random_operands(Random& random, const std::vector<DType>& types, std::size_t count) {
  std::vector<Operand> inputs;
  inputs.reserve(types.size());
  for (const DType dtype : types)
    inputs.push_back({random_tensor(random, dtype, count, Spread::every_magnitude)});
  return inputs;
}

template <class Half>
Tensor all_widened() {
  Tensor values = vector_of(DType::float32, 65536);
  for (std::size_t code = 0; code < values.size(); ++code)
    detail::store_element(values.data(), code, widen(Half::from_bits(static_cast<std::uint16_t>(code))));
  return values;
}

/// Every buffer is moved `offset` bytes off its alignment, and the output has guards at both ends.
Hazard run(Loop loop, const std::vector<Operand>& inputs, std::size_t offset, Tensor& output) {
  constexpr std::size_t guard = 64;
  constexpr char untouched = 0x5A;
  std::vector<std::vector<char>> moved(inputs.size());
  LoopArgs args;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const char* first = static_cast<const char*>(inputs[input].values.data());
    moved[input].resize(offset + inputs[input].values.size_bytes());
    std::copy_n(first, inputs[input].values.size_bytes(), moved[input].data() + offset);
    args.inputs[input] = {moved[input].data() + offset, inputs[input].step};
  }
  std::vector<char> guarded(guard + offset + output.size_bytes() + guard, untouched);
  char* const first = guarded.data() + guard + offset;
  args.output = first;
  args.count = output.size();
  const Hazard hazards = loop(args);
  const auto spared = std::count(first - guard, first, untouched) +
                      std::count(first + output.size_bytes(), guarded.data() + guarded.size(), untouched);
  if (spared != 2 * guard) FAIL("it wrote outside its output");
  std::memcpy(output.data(), first, output.size_bytes());
  return hazards;
}

void compare(const LoopKey& key, const std::vector<Operand>& inputs, std::size_t count,
             std::size_t offset = 0) {
  Tensor got = vector_of(key.output, count);
  Tensor want = vector_of(key.output, count);
  const bool same_hazards =
      run(compiled::find_loop(key), inputs, offset, got) == run(find_scalar_loop(key), inputs, 0, want);
  const auto differing = detail::differing_positions(got, want);
  if (same_hazards && differing.empty()) return;
  std::string text =
      detail::concat(key.rule, " from ", key.input, " to ", key.output, ", length ", count, ": ");
  if (differing.empty()) FAIL(text, "the hazards differ");
  for (const auto& [values, step] : inputs) text += detail::element_text(values, differing[0] * step) + ' ';
  FAIL(text, "gave ", detail::element_text(got, differing[0]), ", not ",
       detail::element_text(want, differing[0]));
}

/// Random operands at every length and alignment, then in bulk. Any operand but the first may be one value.
void compare_on_random_values(const LoopKey& key, const std::vector<DType>& types) {
  Random random(2);
  const auto operands = [&](std::size_t count, Spread spread) {
    std::vector<Operand> inputs;
    for (const DType dtype : types) {
      const bool is_zero_point = inputs.size() == 2 && dtype != key.input;
      const Tensor values = random_tensor(random, dtype, count + 1, is_zero_point ? Spread::small : spread);
      const bool one_value = count < 100 && random() % 4 == 0;
      inputs.push_back(one_value ? Operand{repeated(values, 0, 1), 0} : Operand{values});
    }
    return inputs;
  };
  for (std::size_t count = 0; count <= 67; ++count) {
    compare(key, operands(count, Spread::small), count, static_cast<std::size_t>(between(random, 0, 63)));
  }
  const std::size_t bulk = types.size() == 1 ? 2'000 : 10'000;
  for (const Spread spread : {Spread::small, Spread::every_magnitude, Spread::any_bits}) {
    compare(key, operands(bulk, spread), bulk);
  }
}

TEST_SUITE("per instruction set") {
  TEST_CASE("elementwise rules: all pairs of 8-bit values, and of the edge values of wider types") {
    const std::vector<LoopUnderTest> loops = loops_of(RuleKind::elementwise);
    REQUIRE(loops.size() > 500);
    Random random(3);
    for (const auto& [key, types] : loops) {
      compare_on_random_values(key, types);
      // Each value fills whole batches in turn, so that no hazard beside it sends it to the scalar rule.
      for (std::size_t fixed = 0; fixed < types.size(); ++fixed) {
        const std::size_t swept = (fixed + 1) % types.size();
        const Tensor values = telling_values(types[swept], 8);
        const Tensor others = telling_values(types[fixed], 8);
        std::vector<Operand> inputs = random_operands(random, types, values.size());
        inputs[swept] = {values};
        for (std::size_t index = 0; index < others.size(); ++index) {
          inputs[fixed] = {repeated(others, index, values.size())};
          compare(key, inputs, values.size());
        }
      }
    }
  }

  TEST_CASE("elementwise rules: all 16-bit values, as each operand") {
    // float16 and bfloat16 reach most rules as float32.
    const Tensor widened[] = {all_widened<float16>(), all_widened<bfloat16>()};
    Random random(3);
    for (const auto& [key, types] : loops_of(RuleKind::elementwise)) {
      if (bit_width(key.input) != 16 && key.input != DType::float32) continue;
      const std::vector<Operand> others = random_operands(random, types, 65536);
      const auto compare_with = [&, &key = key](std::size_t operand, const Tensor& values) {
        std::vector<Operand> inputs = others;
        inputs[operand] = {values};
        compare(key, inputs, values.size());
      };
      for (std::size_t operand = 0; operand < types.size(); ++operand) {
        if (bit_width(types[operand]) == 16) compare_with(operand, telling_values(types[operand], 16));
        if (types[operand] != DType::float32) continue;
        for (const Tensor& values : widened) compare_with(operand, values);
      }
    }
  }

  TEST_CASE("conversions: all 16-bit values, and the edge values of wider types") {
    const std::vector<LoopUnderTest> loops = loops_of(RuleKind::cast);
    REQUIRE(loops.size() > 17 * 17);
    for (const auto& [key, types] : loops) {
      compare_on_random_values(key, types);
      const Tensor values = telling_values(key.input, 16);
      compare(key, {{values}}, values.size());
      for (std::size_t index = 0; bit_width(key.input) > 16 && index < values.size(); ++index)
        compare(key, {{repeated(values, index, 1)}}, repeated_copies);
    }
  }

  TEST_CASE("conversions: every tie of float16 and bfloat16, and its neighbours") {
    Tensor values = vector_of(DType::float32, std::size_t{3} << 20);
    for (std::size_t index = 0; index < values.size(); ++index) {
      detail::store_element(values.data(), index,
                            static_cast<std::uint32_t>((index / 3 << 12) + index % 3 - 1));
    }
    compare({"cast", DType::float32, DType::float16}, {{values}}, values.size());
    compare({"cast", DType::float32, DType::bfloat16}, {{values}}, values.size());
  }

  TEST_CASE("quantization") {
    const std::vector<LoopUnderTest> loops = loops_of(RuleKind::quantize);
    REQUIRE(loops.size() > 20);
    for (const auto& [key, types] : loops) compare_on_random_values(key, types);
  }
}

}  // namespace
}  // namespace opsem::test::kernels_vector_path

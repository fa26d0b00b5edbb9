// The matchers under GoogleTest: they pass, they fail, and a failure carries the message.
#include "opsem/adapters/gtest.hpp"

#include <cmath>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

namespace {

float ties_to_even(float x) { return std::nearbyint(x); }
float ties_away(float x) { return std::round(x); }

TEST(Matches, PassesARightKernel) {
  EXPECT_TRUE(opsem::matches(ties_to_even, "onnx.Round"));
  EXPECT_FALSE(opsem::matches(ties_away, "onnx.Round"));
  EXPECT_THAT(ties_to_even, opsem::Computes("onnx.Round"));
  EXPECT_THAT([](float x) { return std::round(x); }, testing::Not(opsem::Computes("onnx.Round")));
}

TEST(Matches, SaysWhyAKernelIsWrong) {
  EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(opsem::matches(ties_away, "onnx.Round")), "x = 0.5: got 1.0, want 0.0");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(ties_away, opsem::Computes("onnx.Round")), "Yours follows");
  EXPECT_NONFATAL_FAILURE(EXPECT_TRUE(opsem::matches(ties_away, "onnx.Rnd")), "Nothing was compared");
}

TEST(Matches, HoldsABuffer) {
  const std::vector<int> x = {-3, 3};
  const std::vector<int> floored = {-2, 1};
  EXPECT_THAT(floored, opsem::IsResultOf("numpy.floor_divide", {x, 2}));
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(floored, opsem::IsResultOf("onnx.Div", {x, 2})),
                          "x = -3, y = 2: got -2, want -1");
}

}  // namespace

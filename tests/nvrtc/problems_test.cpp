// Every problem compiles through NVRTC, which has no standard library.
#include <gtest/gtest.h>

#include "kernels/device.hpp"
#include "problems/list.hpp"

namespace {

#define ECOTOPE_QUOTE(Definition) #Definition,
const char* const definitions[] = {ECOTOPE_PROBLEMS(ECOTOPE_QUOTE)};

class Nvrtc : public testing::TestWithParam<const char*> {};

TEST_P(Nvrtc, CompilesTheProblemWithoutWarnings) {
  const ecotope::GpuImage image = ecotope::compile_with_nvrtc(
      "#include \"problems/list.hpp\"\n#include \"kernels/cuda/entry.cuh\"\nnamespace problems = "
      "ecotope::problems;\n",
      {std::string("ecotope::Evaluate<") + GetParam() + ">",
       std::string("ecotope::ChangeLandscape<") + GetParam() + ">"},
      ".", 90);
  EXPECT_EQ(image.log, "");
  EXPECT_GT(image.code.size(), 1000U);
}

INSTANTIATE_TEST_SUITE_P(Problems, Nvrtc, testing::ValuesIn(definitions));

}  // namespace

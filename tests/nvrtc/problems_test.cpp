// Every problem compiles through NVRTC, which has no standard library.
#include <gtest/gtest.h>
#include <nvrtc.h>

#include "problems/list.hpp"

namespace {

#define ECOTOPE_QUOTE(Definition) #Definition,
const char* const definitions[] = {ECOTOPE_PROBLEMS(ECOTOPE_QUOTE)};

class Nvrtc : public testing::TestWithParam<const char*> {};

TEST_P(Nvrtc, CompilesTheProblemWithoutWarnings) {
  nvrtcProgram program = nullptr;
  const char* source =
      "#include \"problems/list.hpp\"\n#include \"kernels/cuda/entry.cuh\"\n"
      "namespace problems = ecotope::problems;\n";
  ASSERT_EQ(nvrtcCreateProgram(&program, source, "problem.cu", 0, nullptr, nullptr), NVRTC_SUCCESS);
  const std::string kernel =
      std::string("&ecotope::gpu::run_kernel<ecotope::Evaluate<") + GetParam() + ">>";
  nvrtcAddNameExpression(program, kernel.c_str());
  const char* options[] = {"-std=c++20", "-arch=sm_90", "--fmad=false", "-default-device", "-I."};
  const nvrtcResult result = nvrtcCompileProgram(program, std::size(options), options);

  size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(program, log.data());
  EXPECT_EQ(result, NVRTC_SUCCESS);
  EXPECT_STREQ(log.c_str(), "");
  nvrtcGetCUBINSize(program, &size);
  EXPECT_GT(size, 1000U);
  nvrtcDestroyProgram(&program);
}

INSTANTIATE_TEST_SUITE_P(Problems, Nvrtc, testing::ValuesIn(definitions));

}  // namespace

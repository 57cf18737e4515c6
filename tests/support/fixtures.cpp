#include "tests/support/fixtures.hpp"

#include <cstdlib>
#include <fstream>

#include "tests/support/checking_device.hpp"

namespace ecotope {
namespace {

const char* const backend_names[] = {"scalar", "avx2", "avx512"};

bool cuda_required() { return std::getenv("ECOTOPE_TEST_CUDA") != nullptr; }

}  // namespace

std::vector<std::string> device_names() {
  if (cuda_required()) return {"cuda"};
  std::vector<std::string> names{"checking", "cuda"};
  for (const Backend backend : cpu_backends())
    names.emplace_back(backend_names[static_cast<int>(backend)]);
  return names;
}

void OnEachDevice::SetUp() {
  if (GetParam() == "checking") device_ = make_checking_device();
  for (const Backend backend : cpu_backends()) {
    if (GetParam() == backend_names[static_cast<int>(backend)])
      device_ = make_cpu_device(3, backend);
  }
  if (GetParam() != "cuda") return;
  const std::string obstacle = cuda_obstacle();
  if (!obstacle.empty() && !cuda_required()) GTEST_SKIP() << obstacle;
  ASSERT_EQ(obstacle, "");
  device_ = make_cuda_device();
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view contents) const {
  std::ofstream(path() / name, std::ios::binary) << contents;
  return path() / name;
}

void run_to_end(Experiment& experiment, int chunk) {
  while (!experiment.finished()) experiment.advance(chunk);
}

size_t column_of(const Metrics& metrics, const std::string& name) {
  const auto found = std::ranges::find(metrics.columns(), name, &Metric::name);
  if (found == metrics.columns().end()) throw std::out_of_range(name);
  return found - metrics.columns().begin();
}

double metric(const Experiment& experiment, const std::string& name, int run) {
  const Metrics& metrics = experiment.metrics();
  const size_t column = column_of(metrics, name);
  return metrics.columns()[column].flip(metrics.current(run)[column], experiment.problem());
}

}  // namespace ecotope

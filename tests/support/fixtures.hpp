#pragma once

#include <gmock/gmock.h>

#include "host/engine/experiment.hpp"
#include "host/system.hpp"

namespace ecotope {

/// Around a vector, a warp and a block.
inline constexpr int awkward_sizes[] = {0, 1, 31, 33, 257};

/// The checking device, every CPU backend here, and cuda. With ECOTOPE_TEST_CUDA set, cuda alone.
std::vector<std::string> device_names();

/// Runs on each device. A missing GPU is a skip, or with ECOTOPE_TEST_CUDA set a failure.
class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  Device& device() const { return *device_; }

  template <class T>
  Buffer<T> on_device(const std::vector<T>& values) const {
    return {device(), values};
  }

 private:
  std::unique_ptr<Device> device_;
};

#define ECOTOPE_ON_EACH_DEVICE(Suite)                                    \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(device_names()), \
                           [](const auto& test) { return test.param; })

struct TemporaryFolder : ScratchFolder {
  fs::path operator/(const fs::path& name) const { return path() / name; }
  fs::path write(const fs::path& name, std::string_view contents) const;
};

/// Matches a function that throws an InputError with this in its message.
inline auto Refuses(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
}

void run_to_end(Experiment& experiment, int chunk = Metrics::max_chunk);
size_t column_of(const Metrics& metrics, const std::string& name);
double metric(const Experiment& experiment, const std::string& name, int run = 0);

}  // namespace ecotope

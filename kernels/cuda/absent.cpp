// Stands in for the CUDA device in a build without the toolkit.
#include <stdexcept>

#include "kernels/device.hpp"

namespace ecotope {

std::string cuda_obstacle() { return "this build has no CUDA support"; }

std::unique_ptr<Device> make_cuda_device(int /*number*/) {
  throw std::runtime_error(cuda_obstacle());
}

GpuImage compile_with_nvrtc(const std::string& /*source*/,
                            const std::vector<std::string>& /*kernel_types*/,
                            const std::string& /*include_folder*/, int /*architecture*/) {
  throw std::logic_error(cuda_obstacle());
}

bool built_with_cuda() { return false; }

}  // namespace ecotope

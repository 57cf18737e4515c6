// Stands in for the CUDA device in a build without the toolkit.
#include <stdexcept>

#include "kernels/device.hpp"

namespace ecotope {

std::string cuda_obstacle() { return "this build has no CUDA support"; }

std::unique_ptr<Device> make_cuda_device() { throw std::runtime_error(cuda_obstacle()); }

}  // namespace ecotope

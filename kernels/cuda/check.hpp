#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace ecotope::gpu {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next CUB call would report it again
  throw std::runtime_error(std::string("CUDA failed to ") + action + ": " +
                           cudaGetErrorString(status));
}

}  // namespace ecotope::gpu

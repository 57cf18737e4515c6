// Runs a kernel on the GPU. The grid has one dimension, the only one that is long enough for runs.
#pragma once

#include "kernels/core/math.hpp"
#include "kernels/cuda/team.cuh"
#ifndef __CUDACC_RTC__
#include "kernels/cuda/grid.hpp"
#endif

namespace ecotope::gpu {

template <class Kernel>
__global__ __launch_bounds__(team_size, 1) void run_kernel(const __grid_constant__ Kernel kernel,
                                                           u32 blocks_per_run, int count) {
  const auto run = static_cast<int>(blockIdx.x / blocks_per_run);
  const u32 block = blockIdx.x % blocks_per_run;
  if constexpr (Kernel::shape == Shape::team) {
    kernel(Team{}, run, static_cast<int>(block));
  } else {
    const u32 i = block * blockDim.x + threadIdx.x;
    if (i >= static_cast<u32>(count)) return;
    if constexpr (Kernel::shape == Shape::item) {
      kernel(run, static_cast<int>(i));
    } else {
      kernel(Lanes<float>{}, run, static_cast<int>(i));
    }
  }
}

#ifndef __CUDACC_RTC__
template <class Kernel>
cudaError_t kernel_main(const void* kernel, const Grid& grid) {
  if (grid.scratch_bytes > default_scratch_limit) {
    const cudaError_t status = cudaFuncSetAttribute(
        run_kernel<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, grid.scratch_bytes);
    if (status != cudaSuccess) return status;
  }
  run_kernel<Kernel><<<grid.blocks, grid.threads, grid.scratch_bytes, grid.stream>>>(
      *static_cast<const Kernel*>(kernel), grid.blocks_per_run, grid.count);
  return cudaGetLastError();
}
#endif

}  // namespace ecotope::gpu

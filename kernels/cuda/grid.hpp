#pragma once

#include <cuda_runtime_api.h>

#include "kernels/core/types.hpp"

namespace ecotope::gpu {

/// Static and dynamic shared memory together may pass 48 KB only on request.
inline constexpr int default_scratch_limit = 40 * 1024;

struct Grid {
  u32 blocks;
  u32 blocks_per_run;
  int threads;
  int count;
  int scratch_bytes;
  cudaStream_t stream;
};

/// A kernel is launched from the file that compiled it. Each library or program has its own copy of
/// the static CUDA runtime, which knows only that one's kernels; streams belong to the driver.
using Entry = cudaError_t (*)(const void* kernel, const Grid& grid);

}  // namespace ecotope::gpu

// Device's bulk operations on CUB, which is slow to compile and so kept to one source file.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/device.hpp"

namespace ecotope::gpu {

size_t workspace_bytes(Extent extent);
void execute(const ExclusiveScan& scan, Extent extent, void* workspace, cudaStream_t stream);
void execute(const SortByKey& sort, Extent extent, void* workspace, cudaStream_t stream);
void execute(const Compaction& compaction, Extent extent, void* workspace, cudaStream_t stream);

/// cudaSuccess if this build has code for the current GPU.
cudaError_t probe_kernel_image();

}  // namespace ecotope::gpu

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include "kernels/cuda/bulk.hpp"
#include "kernels/cuda/check.hpp"

namespace ecotope::gpu {
namespace {

struct RunOfItem {
  int count;
  __host__ __device__ int operator()(int item) const { return item / count; }
};

struct FirstItemOfRun {
  int count;
  __host__ __device__ int operator()(int run) const { return run * count; }
};

struct LastItemOfRun {
  int count;
  const int* counts;
  __host__ __device__ int operator()(int run) const { return run * count + counts[run]; }
};

/// A sort of a length that the host knows must see unused items as the largest.
__global__ void pad_keys(SortByKey sort, Extent extent) {
  const auto item = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int run = item / extent.count;
  if (run < extent.runs && item % extent.count >= sort.counts[run]) sort.keys[item] = ~0ULL;
}

/// Short runs sort in one launch, where a radix sort of 64 bits takes eleven: an item's place is
/// the number of items that precede it. A warp's threads all read the same key at once.
constexpr int short_run = 2048;

__global__ void sort_by_counting(SortByKey sort, Extent extent) {
  const auto item = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int run = item / extent.count;
  const int i = item % extent.count;
  if (run >= extent.runs || i >= sort.counts[run]) return;
  const u64* keys = sort.keys + (item - i);
  const u64 key = keys[i];
  const int count = sort.counts[run];
  int place = item - i;
#pragma unroll 8
  for (int other = 0; other < count; ++other)
    place += keys[other] < key || (keys[other] == key && other < i) ? 1 : 0;
  sort.sorted_keys[place] = key;
  sort.sorted_values[place] = sort.values[item];
}

template <class Function>
auto tabulate(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), function);
}

int items(Extent extent) { return extent.runs * extent.count; }

// As in CUB, a null workspace asks for its size.
void scan_runs(void* workspace, size_t& bytes, const ExclusiveScan& scan, Extent extent,
               cudaStream_t stream) {
  check(cub::DeviceScan::ExclusiveSumByKey(workspace, bytes, tabulate(RunOfItem{extent.count}),
                                           scan.in, scan.out, items(extent),
                                           ::cuda::std::equal_to<>(), stream),
        "scan");
}

void sort_runs(void* workspace, size_t& bytes, const SortByKey& sort, Extent extent,
               cudaStream_t stream) {
  // The segmented sort gives each run one block, which is too little for a few long runs.
  if (extent.count / extent.runs < 4096) {
    check(cub::DeviceSegmentedRadixSort::SortPairs(
              workspace, bytes, sort.keys, sort.sorted_keys, sort.values, sort.sorted_values,
              items(extent), extent.runs, tabulate(FirstItemOfRun{extent.count}),
              tabulate(LastItemOfRun{extent.count, sort.counts}), 0, sort.key_bits, stream),
          "sort");
    return;
  }
  if (workspace != nullptr) {
    pad_keys<<<divide_up(items(extent), 256), 256, 0, stream>>>(sort, extent);
    check(cudaGetLastError(), "sort");
  }
  for (int run = 0; run < (workspace == nullptr ? 1 : extent.runs); ++run) {
    const int first = run * extent.count;
    check(cub::DeviceRadixSort::SortPairs(
              workspace, bytes, sort.keys + first, sort.sorted_keys + first, sort.values + first,
              sort.sorted_values + first, extent.count, 0, sort.key_bits, stream),
          "sort");
  }
}

__global__ void scatter_selected(Compaction compaction, const int* positions, Extent extent) {
  const auto item = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int run = item / extent.count;
  const int i = item % extent.count;
  if (run >= extent.runs) return;
  if (compaction.flags[item] != 0) compaction.indices[item - i + positions[item]] = i;
  if (i == extent.count - 1) compaction.selected[run] = positions[item] + compaction.flags[item];
}

size_t position_bytes(Extent extent) { return round_up(sizeof(int) * items(extent), size_t{256}); }

}  // namespace

size_t workspace_bytes(Extent extent) {
  if (i64{extent.runs} * extent.count > 1 << 30) {
    throw std::length_error("runs times rows is over the GPU's limit of 2^30");
  }
  if (items(extent) == 0) return 0;
  size_t scan_bytes = 0;
  size_t sort_bytes = 0;
  scan_runs(nullptr, scan_bytes, {}, extent, nullptr);
  sort_runs(nullptr, sort_bytes, {}, extent, nullptr);
  return std::max(position_bytes(extent) + scan_bytes, sort_bytes);
}

void execute(const ExclusiveScan& scan, Extent extent, void* workspace, cudaStream_t stream) {
  if (items(extent) == 0) return;
  size_t bytes = workspace_bytes(extent);
  scan_runs(workspace, bytes, scan, extent, stream);
}

void execute(const SortByKey& sort, Extent extent, void* workspace, cudaStream_t stream) {
  if (items(extent) == 0) return;
  if (extent.count <= short_run) {
    sort_by_counting<<<divide_up(items(extent), 64), 64, 0, stream>>>(sort, extent);
    return check(cudaGetLastError(), "sort");
  }
  size_t bytes = workspace_bytes(extent);
  sort_runs(workspace, bytes, sort, extent, stream);
}

void execute(const Compaction& compaction, Extent extent, void* workspace, cudaStream_t stream) {
  if (items(extent) == 0) {
    check(cudaMemsetAsync(compaction.selected, 0, sizeof(int) * extent.runs, stream), "compact");
    return;
  }
  int* positions = static_cast<int*>(workspace);
  size_t bytes = workspace_bytes(extent) - position_bytes(extent);
  scan_runs(static_cast<char*>(workspace) + position_bytes(extent), bytes,
            {compaction.flags, positions}, extent, stream);
  scatter_selected<<<divide_up(items(extent), 256), 256, 0, stream>>>(compaction, positions,
                                                                      extent);
  check(cudaGetLastError(), "compact");
}

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, scatter_selected);
}

}  // namespace ecotope::gpu

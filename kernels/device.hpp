// Where kernels run and their memory lives. Host code sees a device only through this interface.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "kernels/core/team.hpp"
#include "kernels/core/tiling.hpp"
#include "kernels/entry.hpp"

namespace ecotope {

/// A kernel is called for every run and every index below `count`. On the CPU a lanes kernel also
/// runs on the rest of its last vector.
struct Extent {
  int runs = 1;
  int count = 1;
  int scratch_bytes = 0;  ///< for each team
};

struct KernelCode {
  const void* entry = nullptr;
  bool loaded = false;  ///< it came from Device::load
};

/// Kernels that were compiled at run time. If that failed, there is only the log.
struct GpuImage {
  std::string code, log;
  std::vector<std::string> kernels;
};

struct GpuIdentity {
  int ordinal = 0;
  int architecture = 0;  ///< such as 90
  uintptr_t stream = 0;  ///< on which all work is done
};

/// A kernel call with its type erased.
struct Launch {
  Shape shape;
  KernelCode code;
  std::span<const std::byte> kernel;
  std::span<const std::byte> members;  ///< see bytes_without_padding
  Extent extent;
};

/// For each run, out[i] = in[0] + ... + in[i - 1].
struct ExclusiveScan {
  const int* in;
  int* out;
};

/// For each run, a stable sort of its first `counts[run]` items by the low `key_bits` bits; the
/// other bits must be zero. It uses up its input.
struct SortByKey {
  u64* keys;
  int* values;
  u64* sorted_keys;
  int* sorted_values;
  const int* counts;
  int key_bits = 64;
};

/// For each run, the indices of the flags that are 1 (the others are 0), and how many they are.
struct Compaction {
  const int* flags;
  int* indices;
  int* selected;
};

/// Launches that can be repeated with no work on the host: a CUDA graph.
class Recording {
 public:
  virtual ~Recording() = default;
  virtual void replay(int times) = 0;
};

/// Work is done in the order it is given. While recording, only launches and the three bulk
/// operations are allowed, and what they do for one run must not depend on another.
class Device {
 public:
  virtual ~Device() = default;

  virtual Backend backend() const = 0;
  /// "cpu" or "cuda".
  std::string kind() const { return backend() == Backend::gpu ? "cuda" : "cpu"; }
  virtual std::string description() const = 0;
  /// About how many individuals it takes to keep the device busy.
  virtual int concurrency() const = 0;
  /// About how many light items are worth a team of their own.
  virtual int team_grain() const = 0;

  /// True if kernels can use any of the program's memory.
  virtual bool shares_host_memory() const { return false; }
  /// Waits for all work so far.
  virtual void synchronize() {}

  /// These two are for a GPU alone.
  virtual GpuIdentity gpu() const { return {}; }
  virtual std::vector<KernelCode> load(const GpuImage& /*image*/) { return {}; }

  virtual size_t free_bytes() const = 0;
  /// Zeroed, and aligned to 64 bytes.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory, size_t bytes) noexcept = 0;
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;

  /// Within the device: the first `bytes` of each row.
  virtual void copy_rows(void* to, size_t to_stride, const void* from, size_t from_stride,
                         size_t bytes, int rows) = 0;

  virtual void execute(const Launch& launch) = 0;

  /// Bulk operations take arrays of [runs][count], and a workspace of this size.
  virtual size_t workspace_bytes(Extent extent) = 0;
  virtual void execute(const ExclusiveScan& scan, Extent extent, void* workspace) = 0;
  virtual void execute(const SortByKey& sort, Extent extent, void* workspace) = 0;
  virtual void execute(const Compaction& compaction, Extent extent, void* workspace) = 0;

  /// Calls `launches` once, and keeps what it launches instead of running it.
  virtual std::unique_ptr<Recording> record(const std::function<void()>& launches) = 0;
};

/// The CPU backends that this build and this processor can run, the fastest last.
std::vector<Backend> cpu_backends();
/// With 0 threads, as many as the process may use.
std::unique_ptr<Device> make_cpu_device(int threads = 0, Backend backend = cpu_backends().back());

/// Why no GPU can be used, or nothing if one can.
std::string cuda_obstacle();
/// `number` counts round the GPUs; -1 is CUDA's current one.
std::unique_ptr<Device> make_cuda_device(int number = -1);
/// `source` defines the `kernel_types`, and includes kernels/cuda/entry.cuh. This needs no GPU.
GpuImage compile_with_nvrtc(const std::string& source, const std::vector<std::string>& kernel_types,
                            const std::string& include_folder, int architecture);
bool built_with_cuda();

/// For items that take tens of nanoseconds: at most one for each thread of a team.
inline Tiling heavy_tiling(const Device& device) {
  return {std::min(device.team_grain(), team_size)};
}

/// For copying rows of genes.
inline Tiling row_tiling(const Device& device) { return {divide_up(device.team_grain(), 8)}; }

template <class Kernel>
const void* entry_for(Backend backend) {
  switch (backend) {
#ifdef ECOTOPE_WITH_X86
    case Backend::avx2:
      return entry<Backend::avx2, Kernel>();
    case Backend::avx512:
      return entry<Backend::avx512, Kernel>();
#endif
#ifdef ECOTOPE_WITH_CUDA
    case Backend::gpu:
      return entry<Backend::gpu, Kernel>();
#endif
    default:
      return entry<Backend::scalar, Kernel>();
  }
}

/// Leftovers in a struct's padding would look like host pointers to the tests' checking device. The
/// copy is for looking at, never for running: some GCC releases clear the wrong bytes after an
/// array.
template <class Struct>
std::array<std::byte, sizeof(Struct)> bytes_without_padding(Struct value) {
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&value);
#endif
  std::array<std::byte, sizeof(Struct)> bytes;
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

template <class Kernel>
void launch(Device& device, KernelCode code, const Kernel& kernel, Extent extent) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (extent.runs == 0 || extent.count == 0) return;
  device.execute(Launch{Kernel::shape, code, std::as_bytes(std::span(&kernel, 1)),
                        bytes_without_padding(kernel), extent});
}

template <class Kernel>
void launch(Device& device, const Kernel& kernel, Extent extent) {
  launch(device, {entry_for<Kernel>(device.backend())}, kernel, extent);
}

}  // namespace ecotope

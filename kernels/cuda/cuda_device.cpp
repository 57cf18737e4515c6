#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <list>

#include "kernels/core/team.hpp"
#include "kernels/cuda/bulk.hpp"
#include "kernels/cuda/check.hpp"
#include "kernels/cuda/grid.hpp"
#include "kernels/device.hpp"

namespace ecotope {
namespace {

using gpu::check;

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

class CudaGraph final : public Recording {
 public:
  CudaGraph(cudaGraph_t graph, cudaStream_t stream) : stream_(stream) {
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, graph, 0), "build a graph");
    executable_.reset(executable);
  }

  void replay(int times) override {
    for (int time = 0; time < times; ++time) {
      check(cudaGraphLaunch(executable_.get(), stream_), "replay a graph");
    }
  }

 private:
  Owned<cudaGraphExec_t> executable_{nullptr, cudaGraphExecDestroy};
  cudaStream_t stream_;
};

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    check(cudaGetDevice(&ordinal_), "find a GPU");
    check(cudaGetDeviceProperties(&properties_, ordinal_), "read the GPU's properties");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
  }

  Backend backend() const override { return Backend::gpu; }
  std::string description() const override { return properties_.name; }
  int concurrency() const override { return properties_.multiProcessorCount * 1024; }
  int team_grain() const override { return team_size; }

  void synchronize() override { check(cudaStreamSynchronize(stream()), "finish its work"); }

  GpuIdentity gpu() const override {
    return {ordinal_, 10 * properties_.major + properties_.minor,
            reinterpret_cast<uintptr_t>(stream())};
  }

  std::vector<KernelCode> load(const GpuImage& image) override {
    // The driver may read the code as late as the first launch.
    const std::string& code = images_.emplace_back(image.code);
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "load a compiled problem");
    libraries_.emplace_back(library, cudaLibraryUnload);
    std::vector<KernelCode> kernels;
    for (const std::string& name : image.kernels) {
      cudaKernel_t kernel = nullptr;
      check(cudaLibraryGetKernel(&kernel, library, name.c_str()), "find a compiled problem");
      kernels.push_back({kernel, true});
    }
    return kernels;
  }

  size_t free_bytes() const override {
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total), "read the free memory");
    return free;
  }

  void* allocate(size_t bytes) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocate memory");
    check(cudaMemsetAsync(memory, 0, bytes, stream()), "clear memory");
    return memory;
  }

  void release(void* memory, size_t /*bytes*/) noexcept override {
    cudaStreamSynchronize(stream());
    cudaFree(memory);
  }

  void upload(void* to, const void* from, size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyHostToDevice);
  }

  void download(void* to, const void* from, size_t bytes) override {
    copy(to, from, bytes, cudaMemcpyDeviceToHost);
  }

  /// cudaMemcpy2D would limit a row to 2 GB.
  void copy_rows(void* to, size_t to_stride, const void* from, size_t from_stride, size_t bytes,
                 int rows) override {
    for (int row = 0; row < rows; ++row) {
      check(cudaMemcpyAsync(static_cast<char*>(to) + row * to_stride,
                            static_cast<const char*>(from) + row * from_stride, bytes,
                            cudaMemcpyDeviceToDevice, stream()),
            "copy memory");
    }
  }

  void execute(const Launch& launch) override {
    const Extent& extent = launch.extent;
    const bool teams = launch.shape == Shape::team;
    const int threads = teams ? team_size : block_size(extent);
    const auto blocks_per_run =
        static_cast<u32>(teams ? extent.count : divide_up<i64>(extent.count, threads));
    const i64 blocks = i64{extent.runs} * blocks_per_run;
    if (blocks > INT_MAX) throw std::length_error("a launch has more blocks than CUDA allows");
    const gpu::Grid grid{static_cast<u32>(blocks), blocks_per_run, threads, extent.count,
                         extent.scratch_bytes,     stream()};
    void* entry = const_cast<void*>(launch.code.entry);
    check(launch.code.loaded
              ? launch_loaded(static_cast<cudaKernel_t>(entry), launch.kernel.data(), grid)
              : reinterpret_cast<gpu::Entry>(entry)(launch.kernel.data(), grid),
          "launch a kernel");
  }

  size_t workspace_bytes(Extent extent) override { return gpu::workspace_bytes(extent); }
  void execute(const ExclusiveScan& scan, Extent extent, void* workspace) override {
    gpu::execute(scan, extent, workspace, stream());
  }
  void execute(const SortByKey& sort, Extent extent, void* workspace) override {
    gpu::execute(sort, extent, workspace, stream());
  }
  void execute(const Compaction& compaction, Extent extent, void* workspace) override {
    gpu::execute(compaction, extent, workspace, stream());
  }

  std::unique_ptr<Recording> record(const std::function<void()>& launches) override {
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal), "start a capture");
    std::exception_ptr failure;
    try {
      launches();
    } catch (...) {
      failure = std::current_exception();
    }
    cudaGraph_t captured = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream(), &captured);
    const Owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    check(status, "capture a graph");
    return std::make_unique<CudaGraph>(graph.get(), stream());
  }

 private:
  cudaStream_t stream() const { return stream_.get(); }

  void copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    check(cudaMemcpyAsync(to, from, bytes, kind, stream()), "copy memory");
    synchronize();
  }

  /// The arguments are those of run_kernel in entry.cuh.
  cudaError_t launch_loaded(cudaKernel_t code, const void* kernel, gpu::Grid grid) const {
    if (grid.scratch_bytes > gpu::default_scratch_limit) {
      const cudaError_t status = cudaKernelSetAttributeForDevice(
          code, cudaFuncAttributeMaxDynamicSharedMemorySize, grid.scratch_bytes, ordinal_);
      if (status != cudaSuccess) return status;
    }
    void* arguments[] = {const_cast<void*>(kernel), &grid.blocks_per_run, &grid.count};
    return cudaLaunchKernel(code, grid.blocks, grid.threads, arguments, grid.scratch_bytes,
                            stream());
  }

  /// Small launches go in single warps, to reach as many multiprocessors as they can.
  int block_size(Extent extent) const {
    const i64 threads = i64{extent.runs} * extent.count;
    const bool fills_the_gpu = threads >= i64{properties_.multiProcessorCount} * 512;
    return fills_the_gpu ? std::min(128, round_up(extent.count, 32)) : 32;
  }

  int ordinal_ = 0;
  cudaDeviceProp properties_{};
  std::list<std::string> images_;
  std::vector<Owned<cudaLibrary_t>> libraries_;
  Owned<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
};

}  // namespace

bool built_with_cuda() { return true; }

std::string cuda_obstacle() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "no NVIDIA driver found";
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = gpu::probe_kernel_image();
  return status == cudaSuccess ? "" : fmt::format("no usable GPU: {}", cudaGetErrorString(status));
}

std::unique_ptr<Device> make_cuda_device(int number) {
  if (number >= 0) {
    int count = 0;
    check(cudaGetDeviceCount(&count), "count the GPUs");
    check(cudaSetDevice(number % count), "choose a GPU");
  }
  return std::make_unique<CudaDevice>();
}

}  // namespace ecotope

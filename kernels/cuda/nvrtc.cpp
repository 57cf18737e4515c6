// NVRTC is loaded on demand, so that nothing else needs it to be installed.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include "kernels/device.hpp"

namespace ecotope {
namespace {

void* symbol(const char* name) {
  static void* const library =
      dlopen(fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000).c_str(), RTLD_NOW);
  void* address = library == nullptr ? nullptr : dlsym(library, name);
  if (address == nullptr) {
    throw std::runtime_error(
        fmt::format("a header needs libnvrtc.so.{} to run on the GPU; install the CUDA toolkit, or "
                    "use the device cpu",
                    CUDART_VERSION / 1000));
  }
  return address;
}

#define ECOTOPE_NVRTC(function) reinterpret_cast<decltype(&function)>(symbol(#function))

/// NVRTC opens this library by name, and would not look in the toolkit's folder as this one does.
void* open_builtins() {
  int major = 0, minor = 0;
  ECOTOPE_NVRTC(nvrtcVersion)(&major, &minor);
  return dlopen(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor).c_str(), RTLD_NOW);
}

}  // namespace

GpuImage compile_with_nvrtc(const std::string& source, const std::vector<std::string>& kernel_types,
                            const std::string& include_folder, int architecture) {
  [[maybe_unused]] static void* const builtins = open_builtins();
  nvrtcProgram program = nullptr;
  if (ECOTOPE_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), "problem.cu", 0, nullptr,
                                        nullptr) != NVRTC_SUCCESS)
    throw std::bad_alloc();
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> cleanup(
      &program, ECOTOPE_NVRTC(nvrtcDestroyProgram));
  const auto name_of = [](const std::string& type) {
    return fmt::format("&ecotope::gpu::run_kernel<{}>", type);
  };
  for (const std::string& type : kernel_types)
    ECOTOPE_NVRTC(nvrtcAddNameExpression)(program, name_of(type).c_str());
  const std::string target = fmt::format("-arch=sm_{}", architecture),
                    include = "-I" + include_folder;
  // Division, square roots and subnormals follow IEEE by default.
  const char* options[] = {"-std=c++20", "--fmad=false", "-default-device", target.c_str(),
                           include.c_str()};
  const nvrtcResult result =
      ECOTOPE_NVRTC(nvrtcCompileProgram)(program, std::size(options), options);

  GpuImage image;
  size_t size = 0;
  ECOTOPE_NVRTC(nvrtcGetProgramLogSize)(program, &size);
  image.log.resize(std::max<size_t>(size, 1) - 1);
  ECOTOPE_NVRTC(nvrtcGetProgramLog)(program, image.log.data());
  if (result != NVRTC_SUCCESS) return image;
  for (const std::string& type : kernel_types) {
    const char* lowered = nullptr;
    ECOTOPE_NVRTC(nvrtcGetLoweredName)(program, name_of(type).c_str(), &lowered);
    image.kernels.emplace_back(lowered);
  }
  ECOTOPE_NVRTC(nvrtcGetCUBINSize)(program, &size);
  image.code.resize(size);
  ECOTOPE_NVRTC(nvrtcGetCUBIN)(program, image.code.data());
  return image;
}

}  // namespace ecotope

// For the source file of a kernel family, which CMake compiles once for each backend.
#pragma once

#include "kernels/entry.hpp"
#ifdef __CUDACC__
#include "kernels/cuda/entry.cuh"
#else
#include "kernels/cpu/entry.hpp"
#endif

namespace ecotope {

template <Backend backend, class Kernel>
const void* entry() {
  return reinterpret_cast<const void*>(&ECOTOPE_BACKEND::kernel_main<Kernel>);
}

}  // namespace ecotope

#define ECOTOPE_INSTANTIATE(...) \
  template const void* entry<Backend::ECOTOPE_BACKEND, __VA_ARGS__>();

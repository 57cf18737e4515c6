// The vocabulary of kernels. Nothing in kernels/core/ uses the standard library, so NVRTC takes it.
#pragma once

// Kernel code is always inlined: a shared out-of-line copy, built for a wider instruction set than
// the caller's, could win the link.
#ifdef __CUDACC__
#define ECOTOPE_FN __host__ __device__ __forceinline__
#define ECOTOPE_UNROLL _Pragma("unroll")
#define ECOTOPE_ONE_BY_ONE _Pragma("unroll 1")
#else
#define ECOTOPE_FN __attribute__((always_inline)) inline
#define ECOTOPE_UNROLL _Pragma("GCC unroll 16")
#define ECOTOPE_ONE_BY_ONE _Pragma("GCC unroll 1")
#endif

namespace ecotope {

using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

/// How a kernel is called; docs/architecture.md describes the three.
enum class Shape { item, lanes, team };

/// The widest lane type. Batches are padded to it on every device.
inline constexpr int max_lanes = 16;

template <class T>
ECOTOPE_FN constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
ECOTOPE_FN constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

/// An array with a leading run axis: `view[run][i]`.
template <class T>
struct PerRun {
  T* data = nullptr;
  i64 stride = 0;

  ECOTOPE_FN T* operator[](int run) const { return data + run * stride; }
};

/// What the values that an evaluation records stand for.
enum class Replay : int {
  path,    ///< x and y, in the plane of the measures
  legs,    ///< for each frame, x, y and z of four points on each of six legs
  voxels,  ///< the side, the materials, and for each frame x, y and z of every corner
  cells    ///< for each frame and row, its even and then its odd cells, in 16-bit halves
};

/// A list-valued parameter of a problem.
template <int Capacity>
struct IntList {
  int size = 0;
  int values[Capacity] = {};
};

/// A parameter of a problem that is one of some names, or else a file that the host reads for it.
struct FileOrName {
  int name = 0;
  int file = -1;
};

struct NumberTable {
  const float* values = nullptr;
  int rows = 0, width = 0;

  ECOTOPE_FN float operator()(int row, int column) const {
    return values[i64{row} * width + column];
  }
};

/// A parameter of a problem that is text, which only the host reads.
struct Text {
  int index = -1;
};

}  // namespace ecotope

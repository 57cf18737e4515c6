#pragma once

#include "kernels/core/types.hpp"

namespace ecotope {

/// A share of a launch, for one CPU thread.
struct CpuWork {
  int run = 0;
  int begin = 0;  ///< for a lanes kernel, a multiple of max_lanes
  int end = 0;
  void* scratch = nullptr;
  /// Above zero, the scalar backend runs team loops in another order. For tests.
  u32 shuffle = 0;
};

using CpuEntry = void (*)(const void* kernel, const CpuWork& work);

/// A permutation of [0, count) for each seed: the factor is a prime above any count.
ECOTOPE_FN int shuffled(int i, int count, u32 seed) {
  return static_cast<int>((static_cast<u64>(i) * 2654435761U + seed) % static_cast<u64>(count));
}

}  // namespace ecotope

// Integer atomics, whose results do not depend on order. They are relaxed: read them in a later
// launch or, within a team, after the loop.
#pragma once

#include "kernels/core/scalar.hpp"

namespace ecotope {

ECOTOPE_FN void atomic_add(i64* target, i64 value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<u64*>(target), static_cast<u64>(value));
#else
  __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
#endif
}

/// For u32 and u64.
template <class T>
ECOTOPE_FN void atomic_max(T* target, T value) {
#ifdef __CUDA_ARCH__
  // Most bids lose, and loads of one address do not queue up as atomics do.
  if (*static_cast<volatile T*>(target) < value) atomicMax(target, value);
#else
  T seen = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

/// An integer that orders as `x` does, with -0 equal to 0. Every number's key is above zero.
ECOTOPE_FN u64 ordered_key(double x) {
  const u64 bits = to_bits(x + 0.0);
  return (bits >> 63) != 0 ? ~bits : bits | 1ULL << 63;
}

ECOTOPE_FN double from_ordered_key(u64 key) {
  return from_bits((key >> 63) != 0 ? key & ~(1ULL << 63) : ~key);
}

}  // namespace ecotope

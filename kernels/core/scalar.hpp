// The operations of a lane template on a single lane: a CUDA thread, or the CPU's scalar path.
#pragma once

#include "kernels/core/types.hpp"

namespace ecotope {

template <class To, class From>
ECOTOPE_FN To reinterpret_bits(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
#ifdef __CUDACC__
  memcpy(&result, &value, sizeof result);
#else
  __builtin_memcpy(&result, &value, sizeof result);
#endif
  return result;
}

ECOTOPE_FN u32 to_bits(float x) { return reinterpret_bits<u32>(x); }
ECOTOPE_FN u64 to_bits(double x) { return reinterpret_bits<u64>(x); }
ECOTOPE_FN float from_bits(u32 bits) { return reinterpret_bits<float>(bits); }
ECOTOPE_FN double from_bits(u64 bits) { return reinterpret_bits<double>(bits); }
/// Reads `bits` as a signed integer.
ECOTOPE_FN float to_real(u32 bits) { return static_cast<float>(static_cast<int>(bits)); }

ECOTOPE_FN float infinity() { return from_bits(0x7f800000U); }
ECOTOPE_FN float not_a_number() { return from_bits(0x7fc00000U); }
ECOTOPE_FN bool is_finite(double x) { return (to_bits(x) >> 52 & 0x7ff) != 0x7ff; }
ECOTOPE_FN bool is_nan(float x) { return (to_bits(x) & 0x7fffffffU) > 0x7f800000U; }

#ifdef __CUDACC__
ECOTOPE_FN float fma(float a, float b, float c) { return ::fmaf(a, b, c); }
ECOTOPE_FN double fma(double a, double b, double c) { return ::fma(a, b, c); }
ECOTOPE_FN float sqrt(float x) { return ::sqrtf(x); }
ECOTOPE_FN double sqrt(double x) { return ::sqrt(x); }
ECOTOPE_FN float abs(float x) { return ::fabsf(x); }
ECOTOPE_FN float round_even(float x) { return ::rintf(x); }
#else
ECOTOPE_FN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
ECOTOPE_FN double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
ECOTOPE_FN float sqrt(float x) { return __builtin_sqrtf(x); }
ECOTOPE_FN double sqrt(double x) { return __builtin_sqrt(x); }
ECOTOPE_FN float abs(float x) { return __builtin_fabsf(x); }
ECOTOPE_FN float round_even(float x) { return __builtin_rintf(x); }
#endif

// By compare and select, as x86 does it: a NaN on either side gives `b`.
ECOTOPE_FN float min(float a, float b) { return a < b ? a : b; }
ECOTOPE_FN float max(float a, float b) { return a > b ? a : b; }
ECOTOPE_FN double min(double a, double b) { return a < b ? a : b; }
ECOTOPE_FN double max(double a, double b) { return a > b ? a : b; }
ECOTOPE_FN u32 min(u32 a, u32 b) { return a < b ? a : b; }
ECOTOPE_FN int min(int a, int b) { return a < b ? a : b; }
ECOTOPE_FN int max(int a, int b) { return a > b ? a : b; }

ECOTOPE_FN float select(bool mask, float yes, float no) { return mask ? yes : no; }
ECOTOPE_FN double select(bool mask, double yes, double no) { return mask ? yes : no; }
ECOTOPE_FN bool any(bool mask) { return mask; }
ECOTOPE_FN bool all(bool mask) { return mask; }

ECOTOPE_FN void multiply_wide(u32 a, u32 b, u32& high, u32& low) {
  const u64 product = u64{a} * b;
  high = static_cast<u32>(product >> 32);
  low = static_cast<u32>(product);
}

ECOTOPE_FN void store(float* to, float x) { *to = x; }
ECOTOPE_FN void store(double* to, float x) { *to = static_cast<double>(x); }
ECOTOPE_FN void store(double* to, double x) { *to = x; }
ECOTOPE_FN void store_if(bool mask, float* to, float x) {
  if (mask) *to = x;
}

/// A hint for the CPU. A GPU hides the wait with other threads.
ECOTOPE_FN void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDACC__
  __builtin_prefetch(address);
#endif
}

/// Four floats that a CUDA thread loads in one instruction.
struct alignas(16) Quad {
  float values[4];
};

/// What a number type brings with it. A lanes kernel takes one as its first argument.
template <class Real>
struct Lanes;

template <>
struct Lanes<float> {
  using Mask = bool;
  using Bits = u32;
  static constexpr int width = 1;

  ECOTOPE_FN static float load(const float* from) { return *from; }
  /// first, first + 1, ... across the lanes.
  ECOTOPE_FN static u32 count_from(int first) { return static_cast<u32>(first); }

  ECOTOPE_FN static void store_quad(float* row, i64 /*stride*/, const float (&in)[4]) {
    ECOTOPE_UNROLL
    for (int i = 0; i < 4; ++i) row[i] = in[i];
  }

  /// One row of a row-major table for each lane. Rows are padded to whole quads.
  class Rows {
   public:
    ECOTOPE_FN Rows(const float* table, u32 row, int stride) : row_(table + i64{row} * stride) {}

    ECOTOPE_FN void load_quad(int column, float (&out)[4]) const {
      const Quad quad = *reinterpret_cast<const Quad*>(row_ + column);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) out[i] = quad.values[i];
    }

   private:
    const float* row_;
  };
};

template <class Real>
using MaskOf = typename Lanes<Real>::Mask;
template <class Real>
using BitsOf = typename Lanes<Real>::Bits;

}  // namespace ecotope

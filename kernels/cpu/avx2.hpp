// The AVX2 and FMA instructions behind lanes.hpp.
#pragma once

#include <immintrin.h>

#include "kernels/core/types.hpp"

namespace ecotope::ECOTOPE_BACKEND::native {

inline constexpr int width = 8;
using Floats = __m256;
using Ints = __m256i;
using Mask = int __attribute__((vector_size(32)));

ECOTOPE_FN Floats broadcast(float x) { return _mm256_set1_ps(x); }
ECOTOPE_FN Floats fma(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
ECOTOPE_FN Floats sqrt(Floats x) { return _mm256_sqrt_ps(x); }
ECOTOPE_FN Floats round_even(Floats x) { return _mm256_round_ps(x, _MM_FROUND_NO_EXC); }
ECOTOPE_FN Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
ECOTOPE_FN Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
ECOTOPE_FN Floats to_real(Ints x) { return _mm256_cvtepi32_ps(x); }

using Doubles = __m256d;
ECOTOPE_FN Doubles broadcast(double x) { return _mm256_set1_pd(x); }
ECOTOPE_FN Doubles fma(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
ECOTOPE_FN Doubles sqrt(Doubles x) { return _mm256_sqrt_pd(x); }
ECOTOPE_FN Doubles min(Doubles a, Doubles b) { return _mm256_min_pd(a, b); }
ECOTOPE_FN Doubles max(Doubles a, Doubles b) { return _mm256_max_pd(a, b); }

template <int Predicate>
ECOTOPE_FN Mask compare(Floats a, Floats b) {
  return Mask(_mm256_cmp_ps(a, b, Predicate));
}
ECOTOPE_FN Mask equal(Ints a, Ints b) { return Mask(_mm256_cmpeq_epi32(a, b)); }
ECOTOPE_FN Mask less(Ints a, Ints b) {
  return ~equal(_mm256_max_epu32(a, b), a);  // unsigned
}
ECOTOPE_FN unsigned to_bitset(Mask mask) { return _mm256_movemask_ps(Floats(mask)); }
ECOTOPE_FN Floats select(Mask mask, Floats yes, Floats no) {
  return _mm256_blendv_ps(no, yes, Floats(mask));
}

ECOTOPE_FN void multiply_wide(Ints a, u32 b, Ints& high, Ints& low) {
  const Ints factor = _mm256_set1_epi32(static_cast<int>(b));
  const Ints even = _mm256_mul_epu32(a, factor);
  const Ints odd = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), factor);
  high = _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA);
  low = _mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xAA);
}

/// The quads at `column` of rows[0] and rows[4].
ECOTOPE_FN Floats load_quads(const float* const* rows, int column) {
  return _mm256_loadu2_m128(rows[4] + column, rows[0] + column);
}

/// _mm_shuffle_ps within each quad.
template <int Pattern>
ECOTOPE_FN Floats shuffle(Floats a, Floats b) {
  return _mm256_shuffle_ps(a, b, Pattern);
}

}  // namespace ecotope::ECOTOPE_BACKEND::native

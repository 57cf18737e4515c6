// The AVX-512 instructions behind lanes.hpp.
#pragma once

// GCC 12 warns about the header's own deliberately undefined vectors (its bug 105593).
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "kernels/core/types.hpp"

namespace ecotope::ECOTOPE_BACKEND::native {

inline constexpr int width = 16;
using Floats = __m512;
using Ints = __m512i;
using Mask = __mmask16;

ECOTOPE_FN Floats broadcast(float x) { return _mm512_set1_ps(x); }
ECOTOPE_FN Floats fma(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
ECOTOPE_FN Floats sqrt(Floats x) { return _mm512_sqrt_ps(x); }
ECOTOPE_FN Floats round_even(Floats x) { return _mm512_roundscale_ps(x, _MM_FROUND_NO_EXC); }
ECOTOPE_FN Floats min(Floats a, Floats b) { return _mm512_min_ps(a, b); }
ECOTOPE_FN Floats max(Floats a, Floats b) { return _mm512_max_ps(a, b); }
ECOTOPE_FN Floats to_real(Ints x) { return _mm512_cvtepi32_ps(x); }

using Doubles = __m512d;
ECOTOPE_FN Doubles broadcast(double x) { return _mm512_set1_pd(x); }
ECOTOPE_FN Doubles fma(Doubles a, Doubles b, Doubles c) { return _mm512_fmadd_pd(a, b, c); }
ECOTOPE_FN Doubles sqrt(Doubles x) { return _mm512_sqrt_pd(x); }
ECOTOPE_FN Doubles min(Doubles a, Doubles b) { return _mm512_min_pd(a, b); }
ECOTOPE_FN Doubles max(Doubles a, Doubles b) { return _mm512_max_pd(a, b); }

template <int Predicate>
ECOTOPE_FN Mask compare(Floats a, Floats b) {
  return _mm512_cmp_ps_mask(a, b, Predicate);
}
ECOTOPE_FN Mask equal(Ints a, Ints b) { return _mm512_cmpeq_epi32_mask(a, b); }
ECOTOPE_FN Mask less(Ints a, Ints b) { return _mm512_cmplt_epu32_mask(a, b); }
ECOTOPE_FN unsigned to_bitset(Mask mask) { return mask; }
ECOTOPE_FN Floats select(Mask mask, Floats yes, Floats no) {
  return _mm512_mask_blend_ps(mask, no, yes);
}

ECOTOPE_FN void multiply_wide(Ints a, u32 b, Ints& high, Ints& low) {
  const Ints factor = _mm512_set1_epi32(static_cast<int>(b));
  const Ints even = _mm512_mul_epu32(a, factor);
  const Ints odd = _mm512_mul_epu32(_mm512_srli_epi64(a, 32), factor);
  high = _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB);
  low = _mm512_mask_shuffle_epi32(even, 0xAAAA, odd, _MM_PERM_CDAB);
}

/// The quads at `column` of rows[0], rows[4], rows[8] and rows[12].
ECOTOPE_FN Floats load_quads(const float* const* rows, int column) {
  Floats quads = _mm512_broadcast_f32x4(_mm_loadu_ps(rows[0] + column));
  quads = _mm512_insertf32x4(quads, _mm_loadu_ps(rows[4] + column), 1);
  quads = _mm512_insertf32x4(quads, _mm_loadu_ps(rows[8] + column), 2);
  return _mm512_insertf32x4(quads, _mm_loadu_ps(rows[12] + column), 3);
}

/// _mm_shuffle_ps within each quad.
template <int Pattern>
ECOTOPE_FN Floats shuffle(Floats a, Floats b) {
  return _mm512_shuffle_ps(a, b, Pattern);
}

}  // namespace ecotope::ECOTOPE_BACKEND::native

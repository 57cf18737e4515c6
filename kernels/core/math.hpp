// Elementary functions from IEEE basic operations alone, so that every device gives the same bits.
// Polynomials are minimax fits on the reduced range; tests/math_test.cpp holds the error bounds.
#pragma once

#include "kernels/core/scalar.hpp"
#ifdef ECOTOPE_CPU_LANES
#include "kernels/cpu/lanes.hpp"
#endif

namespace ecotope {

inline constexpr float pi = 3.14159265f;

/// NaN stays NaN.
template <class Real>
ECOTOPE_FN Real clamp(Real x, float lowest, float highest) {
  return min(Real(highest), max(Real(lowest), x));
}

/// c0 + c1 x + c2 x^2 + ..., by Horner's rule.
template <class Real, class... Rest>
ECOTOPE_FN Real polynomial(Real x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    static_cast<void>(x);
    return c0;
  } else {
    return fma(polynomial(x, rest...), x, c0);
  }
}

template <class Real>
struct SinCos {
  Real sin, cos;
};

namespace detail {

inline constexpr u32 sign_bit = 0x80000000U;
inline constexpr float ln2_high = 0.693147182f;
inline constexpr float ln2_low = -1.90465421e-09f;

/// The low 22 bits of a whole number. Unlike a cast, it is the same everywhere for any input.
template <class Real>
ECOTOPE_FN BitsOf<Real> low_bits(Real whole) {
  return to_bits(whole + 0x1.8p23f);
}

/// 2^k for whole k in [-126, 127].
template <class Real>
ECOTOPE_FN Real power_of_two(Real k) {
  return from_bits(low_bits(k + 127.0f) << 23);
}

/// Of the angle quarters * pi/2 + r, with |r| <= pi/4.
template <class Real>
ECOTOPE_FN SinCos<Real> sin_cos_reduced(Real quarters, Real r) {
  const Real z = r * r;
  const Real s = fma(r * z, polynomial(z, -0.166666552f, 0.008332178f, -0.000195172994f), r);
  const Real c = polynomial(z, 1.0f, -0.5f, 0.0416666232f, -0.00138867635f, 2.43904506e-05f);
  const BitsOf<Real> quadrant = low_bits(quarters) << 30;
  const MaskOf<Real> even = (quadrant & (1U << 30)) == 0U;
  return {from_bits(to_bits(select(even, s, c)) ^ (quadrant & sign_bit)),
          from_bits(to_bits(select(even, c, s)) ^ ((quadrant + (1U << 30)) & sign_bit))};
}

/// x = k ln 2 + r; gives k, and exp(r) - 1.
template <class Real>
ECOTOPE_FN Real exp_reduced(Real x, Real& k) {
  k = round_even(x * 1.44269504f);
  const Real r = fma(k, -ln2_low, fma(k, -ln2_high, x));
  const Real tail = polynomial(r, 0.5f, 0.166665435f, 0.0416662768f, 0.00836659223f, 0.0013947062f);
  return fma(r * r, tail, r);
}

}  // namespace detail

/// A whole number from 0 to 2^22 as an integer.
template <class Real>
ECOTOPE_FN BitsOf<Real> to_index(Real whole) {
  return detail::low_bits(whole) & 0x3fffffU;
}

/// Of a 32-bit word in each lane.
template <class Bits>
ECOTOPE_FN Bits count_bits(Bits word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  word = word - (word >> 1 & 0x55555555U);
  word = (word & 0x33333333U) + (word >> 2 & 0x33333333U);
  word = (word + (word >> 4)) & 0x0f0f0f0fU;
  word = word + (word >> 8);
  return (word + (word >> 16)) & 0x3fU;
#endif
}

/// Of an angle in whole turns, whose reduction is exact and cheap. Accurate for |turns| < 2^20.
template <class Real>
ECOTOPE_FN SinCos<Real> sin_cos_turns(Real turns) {
  const Real quarters = round_even(turns * 4.0f);
  return detail::sin_cos_reduced(quarters, fma(quarters, -0.25f, turns) * (2.0f * pi));
}

/// Accurate for |x| < 1e5, and within [-1, 1] beyond.
template <class Real>
ECOTOPE_FN SinCos<Real> sin_cos(Real x) {
  const Real quarters = round_even(x * (2.0f / pi));
  const Real r = fma(quarters, 4.37113883e-08f, fma(quarters, -1.57079637f, x));
  return detail::sin_cos_reduced(quarters, clamp(r, -1.0f, 1.0f));
}

template <class Real>
ECOTOPE_FN Real sin(Real x) {
  return sin_cos(x).sin;
}

template <class Real>
ECOTOPE_FN Real cos(Real x) {
  return sin_cos(x).cos;
}

template <class Real>
ECOTOPE_FN Real exp(Real x) {
  Real k;
  const Real mantissa = detail::exp_reduced(clamp(x, -104.0f, 89.0f), k) + 1.0f;
  // Two factors reach the subnormals and infinity.
  const Real half = round_even(k * 0.5f);
  return mantissa * detail::power_of_two(half) * detail::power_of_two(k - half);
}

/// tanh |x| = t / (t + 2), with t = exp(2 |x|) - 1.
template <class Real>
ECOTOPE_FN Real tanh(Real x) {
  Real k;
  const Real reduced = detail::exp_reduced(min(Real(20.0f), 2.0f * abs(x)), k);
  const Real scale = detail::power_of_two(k);
  const Real t = fma(scale, reduced, scale - 1.0f);
  return from_bits(to_bits(t / (t + 2.0f)) | (to_bits(x) & detail::sign_bit));
}

/// The logarithm of a positive, finite, normal number.
template <class Real>
ECOTOPE_FN Real log_of_normal(Real x) {
  // x = 2^k (1 + f), with |f| <= 1/3.
  const BitsOf<Real> exponent = (to_bits(x) - 0x3f2aaaabU) & 0xff800000U;
  const Real f = from_bits(to_bits(x) - exponent) - 1.0f;
  const Real tail = polynomial(f, -0.499999404f, 0.333331078f, -0.250076085f, 0.200160131f,
                               -0.164191738f, 0.139217868f, -0.153737888f, 0.143694103f);
  return fma(to_real(exponent), detail::ln2_high * 0x1p-23f, fma(f * f, tail, f));
}

template <class Real>
ECOTOPE_FN Real log(Real x) {
  const MaskOf<Real> tiny = x < 0x1p-126f;
  const Real finite = log_of_normal(select(tiny, x * 0x1p24f, x)) -
                      select(tiny, Real(24.0f * detail::ln2_high), Real(0.0f));
  const Real positive = select(x < infinity(), finite, x);
  return select(x > 0.0f, positive, select(x == 0.0f, Real(-infinity()), Real(not_a_number())));
}

}  // namespace ecotope

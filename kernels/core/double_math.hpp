// Doubles in lanes, and their elementary functions, from IEEE basic operations alone.
#pragma once

#include "kernels/core/math.hpp"
#ifdef ECOTOPE_CPU_LANES
#include "kernels/cpu/double_lanes.hpp"
#endif

namespace ecotope {

/// The widest vector of doubles.
inline constexpr int double_lanes = max_lanes / 2;

template <>
struct Lanes<double> {
  static constexpr int width = 1;

  ECOTOPE_FN static double load(const double* from) { return *from; }
};

namespace wide {

inline constexpr double ln2_high = 0.6931471803691238, ln2_low = 1.9082149292705877e-10;
/// Adding it rounds to a whole number, and leaves that in the low bits.
inline constexpr double rounder = 0x1.8p52;

ECOTOPE_FN double infinity() { return static_cast<double>(ecotope::infinity()); }
ECOTOPE_FN double not_a_number() { return static_cast<double>(ecotope::not_a_number()); }
ECOTOPE_FN double round_even(double x) { return max(x, -x) < 0x1p51 ? (x + rounder) - rounder : x; }

template <class Double>
ECOTOPE_FN Double clamp(Double x, double lowest, double highest) {
  return min(Double(highest), max(Double(lowest), x));
}

template <class Double, class... Rest>
ECOTOPE_FN Double polynomial(Double x, double c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    static_cast<void>(x);
    return c0;
  } else {
    return fma(polynomial(x, rest...), x, Double(c0));
  }
}

/// For x from -700 to 709.
template <class Double>
ECOTOPE_FN Double exp_in_range(Double x) {
  const Double shifted = fma(x, Double(1.4426950408889634), Double(rounder));
  const Double k = shifted - rounder;
  const Double r = fma(k, Double(-ln2_low), fma(k, Double(-ln2_high), x));
  const Double series =
      polynomial(r, 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040,
                 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600);
  return from_bits(to_bits(series) + (to_bits(shifted) << 52));
}

template <class Double>
ECOTOPE_FN Double exp(Double x) {
  return exp_in_range(wide::clamp(x, -700, 709));
}

/// Of a positive, finite, normal number: x = 2^k m, and ln m = 2 atanh((m - 1) / (m + 1)).
template <class Double>
ECOTOPE_FN Double log(Double x) {
  const auto biased = (to_bits(x) + 0x00095f619980c433ULL) >> 52;
  const Double k = from_bits(biased | to_bits(0x1p52)) - (0x1p52 + 1023);
  const Double m = from_bits(to_bits(x) - ((biased - 1023) << 52));
  const Double s = (m - 1.0) / (m + 1.0);
  const Double series = polynomial(s * s, 2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11,
                                   2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21);
  return fma(k, Double(ln2_high), fma(k, Double(ln2_low), s * series));
}

}  // namespace wide
}  // namespace ecotope

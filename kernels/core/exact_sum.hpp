#pragma once

#include "kernels/core/scalar.hpp"

namespace ecotope {

/// A running sum of finite doubles in fixed point (a Kulisch accumulator). Order does not matter,
/// and taking a term out leaves no trace: a penalty of -1e30 that once held a cell cannot spoil the
/// QD-score. Limbs hold 32-bit pieces without carrying, which is room for 2^31 terms at a time.
struct ExactSum {
  static constexpr int size = 66;
  i64 limbs[size];

  /// Calls `add(limb, piece)` for the three pieces of `term`.
  template <class Add>
  ECOTOPE_FN void split(double term, Add add) {
    const u64 bits = to_bits(term);
    const auto exponent = static_cast<int>(bits >> 52 & 0x7ff);
    const u64 mantissa = (bits & ((1ULL << 52) - 1)) | (exponent != 0 ? 1ULL << 52 : 0);
    const int position = max(exponent, 1) - 1;  // term = mantissa 2^(position - 1074)
    const int shift = position % 32;
    const u64 upper = mantissa >> (32 - shift);
    const i64 sign = (bits >> 63) != 0 ? -1 : 1;
    i64* first = limbs + position / 32;
    add(first, sign * static_cast<u32>(mantissa << shift));
    add(first + 1, sign * static_cast<u32>(upper));
    add(first + 2, sign * static_cast<i64>(upper >> 32));
  }

  ECOTOPE_FN double value() const {
    double sum = 0;
    ECOTOPE_UNROLL
    for (int limb = size - 1; limb >= 0; --limb) {
      // 2^(32 limb - 1074) is out of range at both ends; its square root is not.
      const double root = from_bits(static_cast<u64>(16 * limb - 537 + 1023) << 52);
      sum += static_cast<double>(limbs[limb]) * root * root;
    }
    return sum;
  }
};

}  // namespace ecotope

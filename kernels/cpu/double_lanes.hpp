// A CPU vector of doubles, with the operations of kernels/core/double_math.hpp.
#pragma once

#include "kernels/cpu/lanes.hpp"

namespace ecotope {
inline namespace lane_types {

struct LaneDouble {
  using Raw = double __attribute__((vector_size(4 * native::width)));
  using Bits = u64 __attribute__((vector_size(4 * native::width)));
  using Unaligned = double __attribute__((vector_size(4 * native::width), aligned(8)));
  struct Mask {
    decltype(Raw{} < Raw{}) raw;
  };

  Raw raw;

  LaneDouble() = default;
  ECOTOPE_FN LaneDouble(Raw vector) : raw(vector) {}
  ECOTOPE_FN LaneDouble(double x) : raw(native::broadcast(x)) {}
};

ECOTOPE_FN LaneDouble operator-(LaneDouble a) { return -a.raw; }
ECOTOPE_FN LaneDouble operator+(LaneDouble a, LaneDouble b) { return a.raw + b.raw; }
ECOTOPE_FN LaneDouble operator-(LaneDouble a, LaneDouble b) { return a.raw - b.raw; }
ECOTOPE_FN LaneDouble operator*(LaneDouble a, LaneDouble b) { return a.raw * b.raw; }
ECOTOPE_FN LaneDouble operator/(LaneDouble a, LaneDouble b) { return a.raw / b.raw; }
ECOTOPE_FN LaneDouble::Mask operator<(LaneDouble a, LaneDouble b) { return {a.raw < b.raw}; }
ECOTOPE_FN LaneDouble select(LaneDouble::Mask mask, LaneDouble yes, LaneDouble no) {
  return mask.raw ? yes.raw : no.raw;
}
ECOTOPE_FN LaneDouble fma(LaneDouble a, LaneDouble b, LaneDouble c) {
  return native::fma(a.raw, b.raw, c.raw);
}
ECOTOPE_FN LaneDouble sqrt(LaneDouble x) { return native::sqrt(x.raw); }
ECOTOPE_FN LaneDouble min(LaneDouble a, LaneDouble b) { return native::min(a.raw, b.raw); }
ECOTOPE_FN LaneDouble max(LaneDouble a, LaneDouble b) { return native::max(a.raw, b.raw); }
ECOTOPE_FN LaneDouble::Bits to_bits(LaneDouble x) { return LaneDouble::Bits(x.raw); }
ECOTOPE_FN LaneDouble from_bits(LaneDouble::Bits bits) { return LaneDouble::Raw(bits); }
ECOTOPE_FN void store(double* to, LaneDouble x) {
  *reinterpret_cast<LaneDouble::Unaligned*>(to) = x.raw;
}

}  // namespace lane_types

template <>
struct Lanes<LaneDouble> {
  static constexpr int width = native::width / 2;

  ECOTOPE_FN static LaneDouble load(const double* from) {
    return LaneDouble::Raw(*reinterpret_cast<const LaneDouble::Unaligned*>(from));
  }
};

}  // namespace ecotope

// A CPU vector of individuals, with the operations of kernels/core/scalar.hpp. The types are our
// own, so that no other library's maths can be found for them.
#pragma once

#include "kernels/core/scalar.hpp"
#ifdef __AVX512F__
#include "kernels/cpu/avx512.hpp"
#else
#include "kernels/cpu/avx2.hpp"
#endif

namespace ecotope {
inline namespace lane_types {
namespace native = ECOTOPE_BACKEND::native;

struct LaneMask {
  native::Mask raw{};  ///< false in every lane
};

struct LaneBits {
  using Raw = u32 __attribute__((vector_size(4 * native::width)));
  Raw raw;

  LaneBits() = default;
  ECOTOPE_FN LaneBits(Raw vector) : raw(vector) {}
  ECOTOPE_FN LaneBits(u32 x) : raw(Raw{} + x) {}
  ECOTOPE_FN native::Ints ints() const { return native::Ints(raw); }
};

struct LaneReal {
  native::Floats raw;

  LaneReal() = default;
  ECOTOPE_FN LaneReal(native::Floats vector) : raw(vector) {}
  ECOTOPE_FN LaneReal(float x) : raw(native::broadcast(x)) {}
};

ECOTOPE_FN LaneMask operator&&(LaneMask a, LaneMask b) { return {native::Mask(a.raw & b.raw)}; }
ECOTOPE_FN LaneMask operator||(LaneMask a, LaneMask b) { return {native::Mask(a.raw | b.raw)}; }
ECOTOPE_FN LaneMask operator!(LaneMask a) { return {native::Mask(~a.raw)}; }
ECOTOPE_FN bool any(LaneMask mask) { return native::to_bitset(mask.raw) != 0; }
ECOTOPE_FN bool all(LaneMask mask) { return !any(!mask); }

ECOTOPE_FN LaneBits operator+(LaneBits a, LaneBits b) { return a.raw + b.raw; }
ECOTOPE_FN LaneBits operator-(LaneBits a, LaneBits b) { return a.raw - b.raw; }
ECOTOPE_FN LaneBits operator&(LaneBits a, LaneBits b) { return a.raw & b.raw; }
ECOTOPE_FN LaneBits operator|(LaneBits a, LaneBits b) { return a.raw | b.raw; }
ECOTOPE_FN LaneBits operator^(LaneBits a, LaneBits b) { return a.raw ^ b.raw; }
ECOTOPE_FN LaneBits operator<<(LaneBits a, int shift) { return a.raw << shift; }
ECOTOPE_FN LaneBits operator>>(LaneBits a, int shift) { return a.raw >> shift; }
ECOTOPE_FN LaneMask operator==(LaneBits a, LaneBits b) {
  return {native::equal(a.ints(), b.ints())};
}
ECOTOPE_FN LaneMask operator<(LaneBits a, LaneBits b) { return {native::less(a.ints(), b.ints())}; }

ECOTOPE_FN LaneBits min(LaneBits a, LaneBits b) { return a.raw < b.raw ? a.raw : b.raw; }

ECOTOPE_FN void multiply_wide(LaneBits a, u32 b, LaneBits& high, LaneBits& low) {
  native::Ints native_high, native_low;
  native::multiply_wide(a.ints(), b, native_high, native_low);
  high = LaneBits::Raw(native_high);
  low = LaneBits::Raw(native_low);
}

ECOTOPE_FN LaneReal operator-(LaneReal a) { return -a.raw; }
ECOTOPE_FN LaneReal operator+(LaneReal a, LaneReal b) { return a.raw + b.raw; }
ECOTOPE_FN LaneReal operator-(LaneReal a, LaneReal b) { return a.raw - b.raw; }
ECOTOPE_FN LaneReal operator*(LaneReal a, LaneReal b) { return a.raw * b.raw; }
ECOTOPE_FN LaneReal operator/(LaneReal a, LaneReal b) { return a.raw / b.raw; }
ECOTOPE_FN void operator+=(LaneReal& a, LaneReal b) { a = a + b; }
ECOTOPE_FN void operator-=(LaneReal& a, LaneReal b) { a = a - b; }
ECOTOPE_FN void operator*=(LaneReal& a, LaneReal b) { a = a * b; }
ECOTOPE_FN LaneMask operator==(LaneReal a, LaneReal b) {
  return {native::compare<_CMP_EQ_OQ>(a.raw, b.raw)};
}
ECOTOPE_FN LaneMask operator<(LaneReal a, LaneReal b) {
  return {native::compare<_CMP_LT_OQ>(a.raw, b.raw)};
}
ECOTOPE_FN LaneMask operator<=(LaneReal a, LaneReal b) {
  return {native::compare<_CMP_LE_OQ>(a.raw, b.raw)};
}
ECOTOPE_FN LaneMask operator>(LaneReal a, LaneReal b) { return b < a; }
ECOTOPE_FN LaneMask operator>=(LaneReal a, LaneReal b) { return b <= a; }

ECOTOPE_FN LaneBits to_bits(LaneReal x) { return LaneBits::Raw(x.raw); }
ECOTOPE_FN LaneReal from_bits(LaneBits bits) { return native::Floats(bits.raw); }
ECOTOPE_FN LaneReal to_real(LaneBits bits) { return native::to_real(bits.ints()); }
ECOTOPE_FN LaneReal fma(LaneReal a, LaneReal b, LaneReal c) {
  return native::fma(a.raw, b.raw, c.raw);
}
ECOTOPE_FN LaneReal sqrt(LaneReal x) { return native::sqrt(x.raw); }
ECOTOPE_FN LaneReal abs(LaneReal x) { return from_bits(to_bits(x) & 0x7fffffffU); }
ECOTOPE_FN LaneReal round_even(LaneReal x) { return native::round_even(x.raw); }
ECOTOPE_FN LaneReal min(LaneReal a, LaneReal b) { return native::min(a.raw, b.raw); }
ECOTOPE_FN LaneReal max(LaneReal a, LaneReal b) { return native::max(a.raw, b.raw); }
ECOTOPE_FN LaneReal select(LaneMask mask, LaneReal yes, LaneReal no) {
  return native::select(mask.raw, yes.raw, no.raw);
}

ECOTOPE_FN LaneReal load_lanes(const float* from) {
  using Unaligned = float __attribute__((vector_size(4 * native::width), aligned(4)));
  return native::Floats(*reinterpret_cast<const Unaligned*>(from));
}
ECOTOPE_FN void store(float* to, LaneReal x) {
  using Unaligned = float __attribute__((vector_size(4 * native::width), aligned(4)));
  *reinterpret_cast<Unaligned*>(to) = x.raw;
}
ECOTOPE_FN void store(double* to, LaneReal x) {
  using Doubles = double __attribute__((vector_size(8 * native::width), aligned(8)));
  *reinterpret_cast<Doubles*>(to) = __builtin_convertvector(x.raw, Doubles);
}
/// The whole vector must belong to the caller: lanes outside the mask are written back.
ECOTOPE_FN void store_if(LaneMask mask, float* to, LaneReal x) {
  store(to, all(mask) ? x : select(mask, x, load_lanes(to)));
}

}  // namespace lane_types

template <>
struct Lanes<LaneReal> {
  using Mask = LaneMask;
  using Bits = LaneBits;
  static constexpr int width = native::width;

  ECOTOPE_FN static LaneReal load(const float* from) { return load_lanes(from); }

  ECOTOPE_FN static Bits count_from(int first) {
    Bits::Raw offsets{};
    ECOTOPE_UNROLL
    for (int lane = 0; lane < width; ++lane) offsets[lane] = lane;
    return offsets + static_cast<u32>(first);
  }

  /// Four values of each lane, to the lanes' rows of a row-major table.
  ECOTOPE_FN static void store_quad(float* first_row, i64 stride, const LaneReal (&in)[4]) {
    LaneReal quads[4];
    transpose(in, quads);
    ECOTOPE_UNROLL
    for (int lane = 0; lane < width; ++lane) {
      const auto* values = reinterpret_cast<const char*>(&quads[lane % 4].raw);
      __builtin_memcpy(first_row + lane * stride, values + sizeof(Quad) * (lane / 4), sizeof(Quad));
    }
  }

  /// 4 x 4, within each quad.
  ECOTOPE_FN static void transpose(const LaneReal (&quads)[4], LaneReal (&out)[4]) {
    const native::Floats front01 = native::shuffle<0x44>(quads[0].raw, quads[1].raw);
    const native::Floats front23 = native::shuffle<0x44>(quads[2].raw, quads[3].raw);
    const native::Floats back01 = native::shuffle<0xEE>(quads[0].raw, quads[1].raw);
    const native::Floats back23 = native::shuffle<0xEE>(quads[2].raw, quads[3].raw);
    out[0] = native::shuffle<0x88>(front01, front23);
    out[1] = native::shuffle<0xDD>(front01, front23);
    out[2] = native::shuffle<0x88>(back01, back23);
    out[3] = native::shuffle<0xDD>(back01, back23);
  }

  class Rows {
   public:
    ECOTOPE_FN Rows(const float* table, Bits row, int stride) {
      for (int lane = 0; lane < width; ++lane) {
        rows_[lane] = table + i64{row.raw[lane]} * stride;
        prefetch(rows_[lane]);
        prefetch(rows_[lane] + 16);
      }
    }

    /// Plain loads and a transpose are several times cheaper than gathers.
    ECOTOPE_FN void load_quad(int column, LaneReal (&out)[4]) const {
      // Rows are too short and too many for the hardware's prefetcher.
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) prefetch(rows_[(column + i) % width] + column + 32);
      LaneReal quads[4];
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) quads[i] = native::load_quads(rows_ + i, column);
      transpose(quads, out);
    }

   private:
    const float* rows_[width];
  };
};

}  // namespace ecotope

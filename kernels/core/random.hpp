// Counter-based random numbers: a draw depends on its coordinates, never on who computes it.
#pragma once

#include "kernels/core/math.hpp"

namespace ecotope {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011), in place on the counter.
template <class Bits>
ECOTOPE_FN void philox(Bits (&counter)[4], u64 key) {
  auto key_low = static_cast<u32>(key);
  auto key_high = static_cast<u32>(key >> 32);
  ECOTOPE_UNROLL
  for (int round = 0; round < 10; ++round) {
    Bits high0, low0, high2, low2;
    multiply_wide(counter[0], 0xD2511F53U, high0, low0);
    multiply_wide(counter[2], 0xCD9E8D57U, high2, low2);
    counter[0] = high2 ^ counter[1] ^ key_low;
    counter[1] = low2;
    counter[2] = high0 ^ counter[3] ^ key_high;
    counter[3] = low0;
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
}

/// Separates the streams of one individual. The values are part of every result: only append.
enum class Purpose : u32 {
  start,
  selection,
  mutation,
  evaluation,
  centroids,
  strategy,
  direction,
  lottery,
  noise,
  outside,
  landscape
};

/// The stream of one individual (one per lane) in one generation, for one purpose.
template <class Real>
class Random {
 public:
  using Bits = BitsOf<Real>;

  ECOTOPE_FN Random(u64 seed, i64 generation, int row, Purpose purpose)
      : row_(Lanes<Real>::count_from(row)),
        seed_(seed),
        generation_low_(static_cast<u32>(generation)),
        tag_(static_cast<u32>(generation >> 32) << 8 | static_cast<u32>(purpose)) {}

  /// Each call below takes one draw; this chooses which comes next.
  ECOTOPE_FN void seek(int draw) { draw_ = static_cast<u32>(draw); }

  ECOTOPE_FN void bits(Bits (&out)[4]) {
    out[0] = row_;
    out[1] = draw_++;
    out[2] = generation_low_;
    out[3] = tag_;
    philox(out, seed_);
  }

  ECOTOPE_FN void uniforms(Real (&out)[4]) {
    Bits words[4];
    bits(words);
    ECOTOPE_UNROLL
    for (int i = 0; i < 4; ++i) out[i] = to_uniform(words[i]);
  }

  ECOTOPE_FN void normals(Real (&out)[4]) {
    Bits words[4];
    bits(words);
    to_normals(words, out);
  }

  /// In [0, 1).
  ECOTOPE_FN static Real to_uniform(Bits word) { return to_real(word >> 8) * 0x1p-24f; }

  /// In [0, count).
  ECOTOPE_FN static Bits to_index(Bits word, int count) {
    Bits high, low;
    multiply_wide(word, static_cast<u32>(count), high, low);
    return high;
  }

  ECOTOPE_FN static void to_normals(const Bits (&words)[4], Real (&out)[4]) {
    to_normals(words[0], words[1], out[0], out[1]);
    to_normals(words[2], words[3], out[2], out[3]);
  }

  /// Box and Muller's transform.
  ECOTOPE_FN static void to_normals(Bits a, Bits b, Real& first, Real& second) {
    const Real open_unit = to_real((a >> 8) | 1U) * 0x1p-24f;
    const Real radius = sqrt(-2.0f * log_of_normal(open_unit));
    const SinCos<Real> direction = sin_cos_turns(to_uniform(b));
    first = radius * direction.cos;
    second = radius * direction.sin;
  }

 private:
  Bits row_;
  u64 seed_;
  u32 generation_low_;
  u32 tag_;
  u32 draw_ = 0;
};

/// A stream that gives one number at a time, for scalar code.
class Draws {
 public:
  ECOTOPE_FN explicit Draws(Random<float> random) : random_(random) {}

  ECOTOPE_FN u32 word() {
    if (used_ % 4 == 0) random_.bits(words_);
    // Shifting keeps the words in registers.
    const u32 next = words_[0];
    for (int i = 0; i < 3; ++i) words_[i] = words_[i + 1];
    ++used_;
    return next;
  }
  ECOTOPE_FN float uniform() { return Random<float>::to_uniform(word()); }
  ECOTOPE_FN int below(int count) {
    return static_cast<int>(Random<float>::to_index(word(), count));
  }
  ECOTOPE_FN float normal() {
    const u32 first = word();
    float value = 0, unused = 0;
    Random<float>::to_normals(first, word(), value, unused);
    return value;
  }

 private:
  Random<float> random_;
  u32 words_[4] = {};
  u32 used_ = 0;
};

/// For an evaluator outside Ecotope. Below 2^31, so that any library takes it.
ECOTOPE_FN u32 evaluation_seed(u64 run_seed, i64 number) {
  return Draws({run_seed, number, 0, Purpose::outside}).word() >> 1;
}

}  // namespace ecotope

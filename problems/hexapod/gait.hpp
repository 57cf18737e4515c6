#pragma once

#include "kernels/core/math.hpp"

namespace ecotope::problems::hexapod {

inline constexpr int ticks_per_second = 100;

/// A square wave of one second, smoothed by a Gaussian of three ticks. Its amplitude, phase and
/// duty are genes from 0 to 1, which count as the nearest twentieth.
template <class Real>
ECOTOPE_FN Real wave(Real amplitude, Real phase, Real duty, int tick) {
  const auto hundredths = [](Real gene) {
    return round_even(clamp(gene, 0.0f, 1.0f) * 20.0f) * 5.0f;
  };
  const auto wrapped = [](Real at) { return select(at < 100.0f, at, at - 100.0f); };
  // exp(-j^2 / 18), over their sum for j from -10 to 10.
  constexpr float weights[11] = {0.133039006f,   0.125849508f,   0.106529308f,   0.0806922363f,
                                 0.0546939706f,  0.0331735701f,  0.0180048716f,  0.00874445814f,
                                 0.00380032584f, 0.00147792986f, 0.000514318174f};
  const Real high_for = hundredths(duty);
  Real at = wrapped(hundredths(phase) + static_cast<float>((tick + 90) % ticks_per_second)),
       high = 0.0f;
  ECOTOPE_UNROLL
  for (int j = -10; j <= 10; ++j) {
    high += select(at < high_for, weights[j < 0 ? -j : j], 0.0f);
    at = wrapped(at + 1.0f);
  }
  return hundredths(amplitude) * fma(high, 0.02f, -0.01f);
}

}  // namespace ecotope::problems::hexapod

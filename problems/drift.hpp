// Random steps within limits, for problems that change.
#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

struct Interval {
  float lower, upper;

  ECOTOPE_FN float draw(Draws& draws) const { return fma(draws.uniform(), upper - lower, lower); }
  ECOTOPE_FN bool holds(float x) const { return x >= lower && x <= upper; }

  /// Mirrors at the ends, as often as it takes.
  ECOTOPE_FN float fold(float x) const {
    if (holds(x)) return x;
    const float period = 2.0f * (upper - lower);
    return period > 0.0f
               ? min(lower + abs(fma(round_even((x - lower) / period), -period, x - lower)), upper)
               : lower;
  }
  ECOTOPE_FN float step(float x, float severity, Draws& draws) const {
    return fold(fma(draws.normal(), severity, x));
  }
};

ECOTOPE_FN float length_of(const float* vector, int dim) {
  float squares = 0;
  for (int d = 0; d < dim; ++d) squares = fma(vector[d], vector[d], squares);
  return sqrt(squares);
}

/// A step of the given length, in a uniformly drawn direction.
ECOTOPE_FN void shift_by(float* position, int dim, float length, Interval limits, Draws& draws) {
  Draws again = draws;
  float squares = 0;
  for (int d = 0; d < dim; ++d) {
    const float x = draws.normal();
    squares = fma(x, x, squares);
  }
  const float factor = squares > 0.0f ? length / sqrt(squares) : 0.0f;
  for (int d = 0; d < dim; ++d) position[d] = limits.fold(fma(again.normal(), factor, position[d]));
}

}  // namespace ecotope::problems

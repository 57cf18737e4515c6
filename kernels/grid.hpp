#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

struct GridAxis {
  double lower;
  double cells_per_unit;
  int cells;

  /// Measures beyond the range go to the edge cell. The float nearest to an edge counts as on it,
  /// so 0.7f, which is a little under 0.7, opens cell 7 of 10 on [0, 1].
  ECOTOPE_FN int cell_of(float measure) const {
    const double half_ulp =
        static_cast<double>(from_bits(to_bits(measure) & 0x7f800000U)) * 0x1p-24;
    const double position = (static_cast<double>(measure) + half_ulp - lower) * cells_per_unit;
    const double last = cells - 1;
    // Clamped before the cast, which is undefined out of range. Minus infinity has become NaN.
    const double inside = position > 0 ? position + 1e-7 : 0;
    return static_cast<int>(inside < last ? inside : last);
  }
};

/// Finds each candidate's cell. The last axis runs fastest.
struct LocateInGrid {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  const GridAxis* axes;
  PerRun<int> cells;

  ECOTOPE_FN void operator()(int run, int row) const {
    if (row >= batch.runs[run].rows()) return;
    const Columns<float> measures = batch.measures(run, row);
    int cell = 0;
    for (int i = 0; i < batch.measures.columns; ++i) {
      cell = cell * axes[i].cells + axes[i].cell_of(measures[i]);
    }
    cells[run][row] = cell;
  }
};

}  // namespace ecotope

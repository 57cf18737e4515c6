// Products of many small matrices, each sum in the order of its terms.
#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

/// One matrix for each item of each run.
struct Matrices {
  PerRun<float> values;
  i64 item_stride = 0;
  i64 row_stride = 0;
  i64 column_stride = 1;

  ECOTOPE_FN float* operator()(int run, int item, int row = 0) const {
    return values[run] + item * item_stride + row * row_stride;
  }
  ECOTOPE_FN Matrices from(int row, int column) const {
    return {{values.data + row * row_stride + column * column_stride, values.stride},
            item_stride,
            row_stride,
            column_stride};
  }
  ECOTOPE_FN Matrices transposed() const {
    return {values, item_stride, column_stride, row_stride};
  }
};

/// C = A B or, with `weights`, C = weights[depth] C + A diag(weights) B. The lanes are columns,
/// which B and C have side by side and padded to whole vectors; a call makes `Block` rows.
template <int Block>
struct Multiply {
  static constexpr Shape shape = Shape::lanes;
  const Run* runs;
  Matrices c, a, b;
  int rows, depth, columns;
  Matrices weights;

  ECOTOPE_FN i64 count(int items) const { return i64{items} * divide_up(rows, Block) * columns; }

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int index) const {
    if (!runs[run].active()) return;
    const int column = index % columns;
    const int first = index / columns % divide_up(rows, Block) * Block;
    const int item = index / columns / divide_up(rows, Block);
    const float* scales = weights.values.data == nullptr ? nullptr : weights(run, item);
    Real sums[Block];
    const float* left[Block];
    ECOTOPE_UNROLL
    for (int i = 0; i < Block; ++i) {
      const int row = min(first + i, rows - 1);
      left[i] = a(run, item, row);
      sums[i] =
          scales == nullptr ? Real(0.0f) : lanes.load(c(run, item, row) + column) * scales[depth];
    }
    for (int k = 0; k < depth; ++k) {
      if (scales != nullptr && scales[k] == 0.0f) continue;
      const Real right =
          lanes.load(b(run, item, k) + column) * (scales == nullptr ? 1.0f : scales[k]);
      ECOTOPE_UNROLL
      for (int i = 0; i < Block; ++i) sums[i] = fma(right, left[i][k * a.column_stride], sums[i]);
    }
    ECOTOPE_UNROLL
    for (int i = 0; i < Block; ++i) {
      if (first + i < rows) store(c(run, item, first + i) + column, sums[i]);
    }
  }
};

}  // namespace ecotope

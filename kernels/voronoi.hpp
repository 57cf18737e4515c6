// Cells as the regions nearest to centroids, and Lloyd's k-means to place those.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/neighbours/search.hpp"

namespace ecotope {

/// Makes the batch's measures a set of queries. An invalid row's cell is never used.
struct MeasuresAsQueries {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  PointSet queries;

  ECOTOPE_FN void operator()(int run, int row) const {
    const int rows = batch.runs[run].rows();
    if (row == 0) *queries.count[run] = rows;
    for (int axis = 0; axis < queries.dim && row < rows; ++axis) {
      const float measure = batch.measures(run, row)[axis];
      queries(run, queries.begin(run) + row)[axis] =
          is_nan(measure) ? 0.0f : as_coordinate(measure);
    }
  }
};

/// One measure's range. Sums are kept in integer steps of it, so that their order does not matter.
struct SampleAxis {
  static constexpr double steps = 0x1p32;
  double lower, width;

  ECOTOPE_FN float at(double share) const { return static_cast<float>(lower + share * width); }
  ECOTOPE_FN i64 to_steps(float x) const {
    return static_cast<i64>((static_cast<double>(x) - lower) / width * steps);
  }
};

/// Uniform points. The first centroids are the first of them.
struct DrawSamples {
  static constexpr Shape shape = Shape::item;
  u64 seed;
  const SampleAxis* axes;
  PointSet points;

  ECOTOPE_FN void operator()(int /*run*/, int row) const {
    Random<float> random(seed, 0, row, Purpose::centroids);
    for (int axis = 0; axis < points.dim; ++axis) {
      float unit[4];
      random.uniforms(unit);
      points(0, row)[axis] = axes[axis].at(static_cast<double>(unit[0]));
    }
  }
};

/// Moves the samples whose nearest centroid has changed from one row of sums to another. A row
/// holds the coordinates' sums, then the number of samples.
struct ReassignSamples {
  static constexpr Shape shape = Shape::item;
  Neighbours nearest;
  const SampleAxis* axes;
  int dim;
  int* owners;  ///< of each sample: its centroid plus one, or zero at first
  i64* sums;

  ECOTOPE_FN void operator()(int /*run*/, int position) const {
    int& owner = owners[nearest.query(0, position)];
    const int from = owner - 1, to = nearest.index(0, position, 0);
    if (from == to) return;
    owner = to + 1;
    for (int column = 0; column <= dim; ++column) {
      const i64 amount = column == dim ? 1
                                       : axes[column].to_steps(nearest.queries(
                                             0, position)[Neighbours::coordinates + column]);
      if (from >= 0) atomic_add(sums + i64{from} * (dim + 1) + column, -amount);
      atomic_add(sums + i64{to} * (dim + 1) + column, amount);
    }
  }
};

/// Moves each centroid to the mean of its samples, if it has any.
struct MoveCentroids {
  static constexpr Shape shape = Shape::item;
  static constexpr i64 tolerance_steps = 1 << 24;
  PointSet centroids;
  const SampleAxis* axes;
  const i64* sums;
  double tolerance;
  i64* moved;  ///< gains the squared distances moved, in steps of the tolerance

  ECOTOPE_FN void operator()(int /*run*/, int row) const {
    const i64* own = sums + i64{row} * (centroids.dim + 1);
    const auto samples = static_cast<double>(own[centroids.dim]);
    double squares = 0;
    for (int axis = 0; axis < centroids.dim && samples > 0; ++axis) {
      const float mean =
          axes[axis].at(static_cast<double>(own[axis]) / samples / SampleAxis::steps);
      const auto gap = static_cast<double>(mean - centroids(0, row)[axis]);
      squares += gap * gap;
      centroids(0, row)[axis] = mean;
    }
    if (squares == 0) return;
    atomic_add(moved, squares < tolerance ? static_cast<i64>(squares / tolerance * tolerance_steps)
                                          : tolerance_steps);
  }
};

}  // namespace ecotope

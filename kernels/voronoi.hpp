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
      queries(run, row)[axis] = is_nan(measure) ? 0.0f : as_coordinate(measure);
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

/// Each centroid has a row of sums, and then its number of samples.
struct SumClusters {
  static constexpr Shape shape = Shape::item;
  Neighbours nearest;
  const SampleAxis* axes;
  int dim;
  i64* sums;

  ECOTOPE_FN void operator()(int /*run*/, int position) const {
    i64* own = sums + i64{nearest.index(0, position, 0)} * (dim + 1);
    for (int axis = 0; axis < dim; ++axis) {
      atomic_add(own + axis,
                 axes[axis].to_steps(nearest.queries(0, position)[Neighbours::coordinates + axis]));
    }
    atomic_add(own + dim, 1);
  }
};

/// Moves each centroid to the mean of its samples, if it has any, and clears the sums.
struct MoveCentroids {
  static constexpr Shape shape = Shape::item;
  PointSet centroids;
  const SampleAxis* axes;
  i64* sums;
  u32* moved;

  ECOTOPE_FN void operator()(int /*run*/, int row) const {
    i64* own = sums + i64{row} * (centroids.dim + 1);
    const auto samples = static_cast<double>(own[centroids.dim]);
    for (int axis = 0; axis < centroids.dim && samples > 0; ++axis) {
      const float mean =
          axes[axis].at(static_cast<double>(own[axis]) / samples / SampleAxis::steps);
      if (mean != centroids(0, row)[axis]) atomic_max(moved, 1U);
      centroids(0, row)[axis] = mean;
      own[axis] = 0;
    }
    own[centroids.dim] = 0;
  }
};

}  // namespace ecotope

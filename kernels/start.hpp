// Kernels that fill a batch with given or random solutions.
#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

enum class When : int { in_start, past_start, stale };

/// The first `total` candidates of a run are given solutions, then random ones.
struct StartPlan {
  const float* given = nullptr;  ///< row-major
  i64 given_count = 0;
  i64 total = 0;

  ECOTOPE_FN bool covers(const Run& run) const { return run.candidates() < total; }
  ECOTOPE_FN bool is(When when, const Run& run) const {
    return run.active() &&
           (when == When::stale ? run.stale : covers(run) == (when == When::in_start));
  }
};

/// Sets the size of each run's batch: the last one of the start may be short.
struct SizeBatch {
  static constexpr Shape shape = Shape::item;
  Run* runs;
  StartPlan start;
  int capacity;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    Run& state = runs[run];
    if (!state.active()) return;
    const i64 left = start.total - state.candidates();
    state.live = left > 0 && left < capacity ? static_cast<int>(left) : capacity;
  }
};

struct alignas(16) GeneRange {
  float lower, upper;
  bool whole;  ///< a category: each whole number in the range is equally likely
};

struct DrawUniform {
  static constexpr Shape shape = Shape::lanes;
  Batch batch;
  StartPlan start;
  When when;
  RowShare share;
  const GeneRange* ranges;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> /*lanes*/, int run, int index) const {
    const Run& state = batch.runs[run];
    if (!start.is(when, state)) return;
    const int row = share.first_row() + index;
    const MaskOf<Real> mine = share.holds<Real>(row);
    const Columns<float> genes = batch.genes(run, row);
    Random<Real> random = state.random<Real>(row, Purpose::start);
    for (int first = 0; first < batch.dim; first += 4) {
      Real unit[4];
      random.uniforms(unit);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (first + i >= batch.dim) break;
        const GeneRange range = ranges[first + i];
        const float width = range.upper - range.lower;
        const Real gene = range.whole
                              ? abs(round_even(fma(unit[i], width + 1.0f, range.lower - 0.5f)))
                              : fma(unit[i], width, range.lower);
        store_if(mine, genes.at(first + i), min(gene, range.upper));
      }
    }
  }
};

struct CopyGiven {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  StartPlan start;

  ECOTOPE_FN void operator()(int run, int row) const {
    const i64 number = batch.runs[run].candidates() + row;
    if (row >= batch.runs[run].rows() || number >= start.given_count) return;
    const int dim = batch.dim;
    for (int gene = 0; gene < dim; ++gene)
      batch.genes(run, row)[gene] = start.given[number * dim + gene];
  }
};

}  // namespace ecotope

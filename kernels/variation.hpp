// Kernels that fill a batch with new genes.
#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

/// The first `total` evaluations of a run are given solutions, then uniform random ones.
struct StartPlan {
  const float* given = nullptr;  ///< row-major
  i64 given_count = 0;
  i64 total = 0;

  ECOTOPE_FN bool covers(const Run& run) const { return run.evaluations < total; }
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
    const i64 left = start.total - state.evaluations;
    state.live = left > 0 && left < capacity ? static_cast<int>(left) : capacity;
  }
};

struct DrawStart {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  StartPlan start;
  const float* lower;  ///< of the random genes
  const float* upper;

  ECOTOPE_FN void operator()(int run, int row) const {
    const Run& state = batch.runs[run];
    if (row >= state.rows() || !start.covers(state)) return;
    const Columns<float> genes = batch.genes(run, row);
    const int dim = batch.genes.columns;
    const i64 number = state.evaluations + row;
    if (number < start.given_count) {
      for (int gene = 0; gene < dim; ++gene) genes[gene] = start.given[number * dim + gene];
      return;
    }
    Random<float> random = state.random<float>(row, Purpose::start);
    for (int first = 0; first < dim; first += 4) {
      float share[4];
      random.uniforms(share);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int gene = first + i;
        if (gene < dim) genes[gene] = fma(share[i], upper[gene] - lower[gene], lower[gene]);
      }
    }
  }
};

struct alignas(16) GeneRule {
  float sigma, lower, upper;
};

/// child = x + sigma N(0, I) + line_sigma N(0, 1) (y - x), clipped to the bounds, for elites x and
/// y drawn uniformly (Vassiliades and Mouret 2018). With line_sigma = 0 it is Gaussian mutation.
///
/// The index runs over slices of the genes, then over the tiles that hold the rows [begin, end):
/// slices spread a small batch over the device, and do not change the result.
struct IsoLineVariation {
  static constexpr Shape shape = Shape::lanes;
  Batch batch;
  Population parents;
  StartPlan start;
  const GeneRule* rules;
  const float* x0;  ///< the parent while there is no elite; padded to whole quads
  float line_sigma;
  int begin, end;
  int slice_genes;  ///< a multiple of 4

  ECOTOPE_FN int first_row() const { return begin / max_lanes * max_lanes; }
  ECOTOPE_FN int rows() const { return round_up(end, max_lanes) - first_row(); }
  ECOTOPE_FN int count() const { return rows() * divide_up(batch.genes.columns, slice_genes); }

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> /*lanes*/, int run, int index) const {
    const Run& state = batch.runs[run];
    if (!state.active() || start.covers(state)) return;
    if (line_sigma == 0.0f) {
      vary<Real, false>(state, run, index);
    } else {
      vary<Real, true>(state, run, index);
    }
  }

 private:
  template <class Real, bool along_line>
  ECOTOPE_FN void vary(const Run& state, int run, int index) const {
    const int row = first_row() + index % rows();
    const MaskOf<Real> mine = Lanes<Real>::count_from(row - begin) < static_cast<u32>(end - begin);
    if (!any(mine)) return;

    BitsOf<Real> words[4];
    state.random<Real>(row, Purpose::selection).bits(words);
    const int elites = parents.count[run];
    const float* table = elites > 0 ? parents.genes[run] : x0;
    using Rows = typename Lanes<Real>::Rows;
    const Rows xs(table, Random<Real>::to_index(words[0], elites), parents.stride);
    const Rows ys(table, Random<Real>::to_index(words[1], elites), parents.stride);
    Real step, unused;
    Random<Real>::to_normals(words[2], words[3], step, unused);
    step *= line_sigma;

    const int first_gene = index / rows() * slice_genes;
    const int last_gene = min(first_gene + slice_genes, batch.genes.columns);
    const Columns<float> child = batch.genes(run, row);
    Random<Real> random = state.random<Real>(row, Purpose::mutation);
    random.seek(first_gene / 4);
    random.bits(words);
    for (int first = first_gene; first < last_gene; first += 4) {
      // Drawing a step ahead overlaps two long chains of dependent instructions.
      Real x[4], y[4], noise[4];
      Random<Real>::to_normals(words, noise);
      random.bits(words);
      xs.load_quad(first, x);
      if constexpr (along_line) ys.load_quad(first, y);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (first + i >= last_gene) break;
        const GeneRule rule = rules[first + i];
        Real gene = fma(noise[i], rule.sigma, x[i]);
        if constexpr (along_line) gene = fma(step, y[i] - x[i], gene);
        // In this order a NaN, from an overflow, lands on the lower bound.
        store_if(mine, child.at(first + i), min(max(gene, rule.lower), rule.upper));
      }
    }
  }
};

}  // namespace ecotope

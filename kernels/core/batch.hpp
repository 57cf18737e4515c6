// Views of the data that one generation passes from stage to stage.
#pragma once

#include "kernels/core/random.hpp"

namespace ecotope {

/// Why a run has stopped on the device.
enum class Stop : int { none, evaluations, target, stagnation, solved, convergence, finished };

/// The counters of one run.
struct Run {
  u64 seed = 0;
  i64 generation = 0;
  i64 evaluations = 0;  ///< before the current batch
  i64 invalid = 0;
  i64 improved_at = 0;  ///< evaluations at the algorithm's last success
  i64 solved_at = 0;    ///< evaluations when the problem was first solved, or 0
  i64 period = 0;       ///< evaluations between a built-in problem's changes, or 0
  i64 announced = 0;    ///< changes that an outside program has told of
  int live = 0;         ///< rows in the current batch
  int samples = 1;      ///< evaluations of each row
  Stop stop = Stop::none;
  bool stale = false;    ///< the values that the algorithm holds are from before a change
  bool spoiled = false;  ///< a change fell within the batch, so its values cannot be compared

  ECOTOPE_FN bool active() const { return stop == Stop::none; }
  ECOTOPE_FN int rows() const { return active() ? live : 0; }
  ECOTOPE_FN i64 evaluations_after_batch() const { return evaluations + i64{live} * samples; }
  ECOTOPE_FN i64 epoch_of(i64 number) const {
    return announced + (period > 0 ? number / period : 0);
  }
  ECOTOPE_FN i64 epoch() const { return epoch_of(evaluations); }
  /// Rows in all earlier batches.
  ECOTOPE_FN i64 candidates() const { return samples == 1 ? evaluations : evaluations / samples; }

  template <class Real>
  ECOTOPE_FN Random<Real> random(int row, Purpose purpose, int sample = 0) const {
    return {seed, generation + (i64{sample} << 42), row, purpose};
  }
};

/// The columns of one row of a Tiled table. The following rows' values lie next to each one.
template <class T>
struct Columns {
  T* first = nullptr;

  ECOTOPE_FN T* at(int column) const { return first + i64{column} * max_lanes; }
  ECOTOPE_FN T& operator[](int column) const { return *at(column); }
};

/// A table stored as [run][row / 16][column][row % 16]: a vector or half a warp reads one column
/// in one piece, and walks through memory from column to column.
template <class T>
struct Tiled {
  T* data = nullptr;
  int rows = 0;  ///< a multiple of max_lanes
  int columns = 0;

  ECOTOPE_FN Columns<T> operator()(int run, int row) const {
    const int lane = row & (max_lanes - 1);
    return {data + (i64{run} * rows + (row - lane)) * columns + lane};
  }
};

/// A row holds the problem's `dim` genes. From the next whole quad on, it may hold hidden ones that
/// travel with them, such as step sizes.
ECOTOPE_FN constexpr int first_hidden_gene(int dim) { return round_up(dim, 4); }
ECOTOPE_FN constexpr int gene_columns(int dim, int hidden) {
  return hidden > 0 ? first_hidden_gene(dim) + hidden : dim;
}

/// Candidates. Objectives are maximised.
struct Batch {
  Run* runs = nullptr;
  Tiled<float> genes;
  Tiled<double> objectives;
  Tiled<float> measures;
  int dim = 0;
  /// The hidden genes are an opponent's, and then a flag that it takes part.
  bool has_opponents = false;

  /// Four genes from `first` on. Past the last gene, it repeats.
  ECOTOPE_FN Quad gene_quad(int run, int row, int first) const {
    const Columns<float> own = genes(run, row);
    const int last = genes.columns - 1;
    if (first + 3 <= last) return {own[first], own[first + 1], own[first + 2], own[first + 3]};
    return {own[first], own[min(first + 1, last)], own[last], own[last]};
  }

  /// A candidate with a non-finite objective or a NaN measure takes no part in the search.
  ECOTOPE_FN bool valid(int run, int row) const {
    bool valid = true;
    for (int i = 0; i < objectives.columns; ++i) valid &= is_finite(objectives(run, row)[i]);
    for (int i = 0; i < measures.columns; ++i) valid &= !is_nan(measures(run, row)[i]);
    return valid;
  }
};

/// The rows [begin, end) of a batch. A lanes kernel covers the whole tiles that hold them.
struct RowShare {
  int begin, end;

  ECOTOPE_FN int first_row() const { return begin / max_lanes * max_lanes; }
  ECOTOPE_FN int rows() const { return round_up(end, max_lanes) - first_row(); }

  template <class Real>
  ECOTOPE_FN MaskOf<Real> holds(int row) const {
    return Lanes<Real>::count_from(row - begin) < static_cast<u32>(end - begin);
  }
};

/// Kept solutions, row-major, in the first `count[run]` slots.
struct Population {
  int* count = nullptr;
  PerRun<float> genes;
  PerRun<double> objective;
  PerRun<float> measures;
  PerRun<int> index;  ///< the slot's cell, or without cells the slot itself
  int stride = 0;     ///< of genes: whole quads
  int measure_dim = 0;
  int objective_dim = 1;

  ECOTOPE_FN double& objective_of(int run, int slot, int which = 0) const {
    return objective[run][i64{slot} * objective_dim + which];
  }
  ECOTOPE_FN float* genes_of(int run, int slot) const { return genes[run] + i64{slot} * stride; }
  ECOTOPE_FN float* measures_of(int run, int slot) const {
    return measures[run] + i64{slot} * measure_dim;
  }
  ECOTOPE_FN Quad* quads_of(int run, int slot) const {
    return reinterpret_cast<Quad*>(genes_of(run, slot));
  }

  /// These two copy the objectives and the measures into a slot.
  ECOTOPE_FN void copy_scores(int run, int slot, const Batch& from, int row) const {
    for (int i = 0; i < objective_dim; ++i)
      objective_of(run, slot, i) = from.objectives(run, row)[i];
    for (int i = 0; i < measure_dim; ++i) measures_of(run, slot)[i] = from.measures(run, row)[i];
  }
  ECOTOPE_FN void copy_scores(int run, int slot, const Population& from, int member) const {
    for (int i = 0; i < objective_dim; ++i)
      objective_of(run, slot, i) = from.objective_of(run, member, i);
    for (int i = 0; i < measure_dim; ++i)
      measures_of(run, slot)[i] = from.measures_of(run, member)[i];
  }
};

}  // namespace ecotope

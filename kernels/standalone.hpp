// For archives and emitters that an outside program drives. They have a single run.
#pragma once

#include "kernels/exchange.hpp"
#include "kernels/insertion.hpp"
#include "kernels/neighbours/search.hpp"

namespace ecotope {

/// Only the genes that an archive keeps are ever read.
struct ImportWinners {
  static constexpr Shape shape = Shape::team;
  Strided genes;
  int rows, dim;
  const int* slots;  ///< of each row, or -1
  Population elites;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int /*run*/, int tile) const {
    int* winners = team.template scratch<int>();
    const int first = tile * tiling.rows;
    const int count = team.select(
        min(tiling.rows, rows - first), [&](int i) { return slots[first + i] >= 0; },
        [&](int i, int k) { winners[k] = first + i; });
    const auto copy = [&](auto read) {
      team.for_each(count, dim, [&](int k, int gene) {
        elites.genes_of(0, slots[winners[k]])[gene] = read(winners[k], gene);
      });
    };
    if (genes.element == Element::float32 && genes.column_stride == 1) {
      copy([&](i64 row, int gene) {
        return static_cast<const float*>(genes.data)[row * genes.row_stride + gene];
      });
    } else {
      copy([&](i64 row, int gene) { return static_cast<float>(genes(row, gene)); });
    }
  }
};

/// Rows of 32-bit words from a table, in the order of `slots`.
struct GatherRows {
  static constexpr Shape shape = Shape::team;
  const u32* table;
  i64 stride;
  int width;
  const int* slots;
  int rows;
  u32* out;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int /*run*/, int tile) const {
    tiling.for_each(team, tile, rows, width, [&](int row, int column) {
      out[i64{row} * width + column] = table[slots[row] * stride + column];
    });
  }
};

struct ImportFeedback {
  static constexpr Shape shape = Shape::item;
  Strided given_status, given_value;
  AddStatus* status;
  double* value;

  ECOTOPE_FN void operator()(int /*run*/, int row) const {
    const double code = given_status(row, 0);
    status[row] = code == 2   ? AddStatus::created
                  : code == 1 ? AddStatus::improved
                              : AddStatus::not_added;
    value[row] = given_value(row, 0);
  }
};

struct ImportPoints {
  static constexpr Shape shape = Shape::item;
  Strided given;
  PointSet points;
  i64* not_numbers;

  ECOTOPE_FN void operator()(int run, int row) const {
    for (int axis = 0; axis < points.dim; ++axis) {
      const float value = points(run, row)[axis] =
          as_coordinate(static_cast<float>(given(row, axis)));
      if (is_nan(value)) atomic_add(not_numbers, 1);
    }
  }
};

/// The mean distance, and the nearest point. With no points, the novelty is `alone`.
struct ListNovelty {
  static constexpr Shape shape = Shape::item;
  Neighbours neighbours;
  float alone;
  float* novelty;
  int* nearest;  ///< or null

  ECOTOPE_FN void operator()(int run, int position) const {
    if (position >= neighbours.size(run)) return;
    const int row = neighbours.query(run, position);
    const float mean = neighbours.mean_distance(run, position);
    novelty[row] = mean < infinity() ? mean : alone;
    if (nearest != nullptr) nearest[row] = neighbours.index(run, position, 0);
  }
};

/// As pyribs does: whatever reaches the threshold enters, and a batch's rows do not see each other.
struct AdmitNovel {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  const float* novelty;
  float threshold;
  Population archive;
  PointSet points;
  ArchiveTotals* totals;
  AddStatus* status;
  int* slots;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const int first = archive.count[run];
    const int added = team.select(
        batch.runs[run].rows(),
        [&](int row) {
          const bool valid = batch.valid(run, row);
          if (!valid) team.add(&batch.runs[run].invalid, 1);
          status[row] = AddStatus::not_added;
          slots[row] = -1;
          return valid && novelty[row] >= threshold;
        },
        [&](int row, int k) {
          const int slot = slots[row] = archive.index[run][first + k] = first + k;
          status[row] = AddStatus::created;
          archive.copy_scores(run, slot, batch, row);
          for (int axis = 0; axis < points.dim; ++axis)
            points(run, slot)[axis] = as_coordinate(batch.measures(run, row)[axis]);
          const double objective = archive.objective_of(run, slot);
          atomic_max(&totals->best_key, ordered_key(objective));
          totals->objective_sum.split(objective,
                                      [&](i64* limb, i64 piece) { team.add(limb, piece); });
        });
    team.once([&] { archive.count[run] = first + added; });
  }
};

}  // namespace ecotope

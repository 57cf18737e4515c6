// CMA-MAE's thresholds (Fontaine and Nikolaidis 2023), by pyribs' rule for a batch: c accepted
// candidates of mean m turn t into r t + (1 - r) m, where r = (1 - learning_rate)^c.
#pragma once

#include "kernels/insertion.hpp"

namespace ecotope {

/// For a sort that groups the accepted rows by cell, in their order, before the others.
struct KeyByCell {
  static constexpr Shape shape = Shape::item;
  Insertion insertion;
  PerRun<u64> keys;
  PerRun<int> rows;
  int* count;

  ECOTOPE_FN void operator()(int run, int row) const {
    const int live = insertion.batch.runs[run].rows();
    if (row == 0) count[run] = live;
    if (row >= live) return;
    keys[run][row] = insertion.status[run][row] == AddStatus::not_added ? insertion.cell_count
                                                                        : insertion.cells[run][row];
    rows[run][row] = row;
  }
};

struct RaiseThresholds {
  static constexpr Shape shape = Shape::item;
  Insertion insertion;
  PerRun<u64> cells;
  PerRun<int> rows;
  double learning_rate;

  ECOTOPE_FN void operator()(int run, int first) const {
    const int live = insertion.batch.runs[run].rows();
    if (first >= live) return;
    const u64 cell = cells[run][first];
    if (cell == static_cast<u64>(insertion.cell_count) ||
        (first > 0 && cells[run][first - 1] == cell))
      return;
    double sum = 0, kept = 1;
    int last = first;
    for (; last < live && cells[run][last] == cell; ++last) {
      sum += insertion.batch.objectives(run, rows[run][last])[0];
      kept *= 1 - learning_rate;
    }
    double& threshold = insertion.thresholds[run][insertion.slots[run][cell] - 1];
    if (insertion.status[run][rows[run][first]] == AddStatus::created) threshold = insertion.floor;
    threshold = kept * threshold + (1 - kept) * (sum / (last - first));
  }
};

}  // namespace ecotope

// How an algorithm learns of a change: it is told, or it evaluates two solutions again.
#pragma once

#include "kernels/core/batch.hpp"
#include "kernels/core/double_math.hpp"
#include "kernels/core/greatest.hpp"

namespace ecotope {

struct Watch {
  i64 epoch;  ///< of the values that the algorithm holds
  i64 stale;
  i64 probes;  ///< rows at the batch's end that are not the algorithm's
};

/// The probes are the best and the worst of the last batch. Coming last, they see any change in
/// theirs.
enum class WatchStep { before_ask, after_ask, before_tell, after_tell };

template <WatchStep step>
struct WatchChanges {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  Watch* watches;
  Population probes;  ///< without counts if changes are announced
  double tolerance;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    Run& state = batch.runs[run];
    Watch& watch = watches[run];
    if (!state.active()) return;
    const bool detects = probes.count != nullptr;
    if constexpr (step == WatchStep::before_ask) {
      team.once([&] {
        state.live -= static_cast<int>(watch.probes);
        watch.probes = 0;
        state.stale =
            watch.stale != 0 || (!detects && state.generation > 0 && state.epoch() != watch.epoch);
      });
    } else if constexpr (step == WatchStep::after_ask) {
      team.for_each(probes.count[run], batch.dim, [&](int k, int gene) {
        batch.genes(run, state.live + k)[gene] = probes.genes_of(run, k)[gene];
      });
      team.once([&] { state.live += static_cast<int>(watch.probes = probes.count[run]); });
    } else if constexpr (step == WatchStep::before_tell) {
      team.once([&] {
        state.spoiled =
            !detects && state.epoch_of(state.evaluations_after_batch() - 1) != state.epoch();
        watch.epoch = state.epoch();
        state.live -= static_cast<int>(watch.probes);
        for (int k = 0; k < watch.probes; ++k) {
          const double gap = batch.objectives(run, state.live + k)[0] - probes.objective_of(run, k);
          state.spoiled |= max(gap, -gap) > tolerance;
        }
        watch.stale = state.spoiled ? 1 : 0;
      });
    } else {
      choose_probes(team, run);
      team.once([&] { state.live += static_cast<int>(watch.probes); });
    }
  }

 private:
  /// After a change only the probes' own new values are sure to be fresh, so they stay.
  template <class Team>
  ECOTOPE_FN void choose_probes(const Team& team, int run) const {
    const Run& state = batch.runs[run];
    for (int k = 0; k < 2; ++k) {
      const int row =
          state.spoiled ? state.live + 1 - k : first_greatest(team, 0, state.live, [&](int i) {
            return batch.objectives(run, i)[0] * (k == 0 ? -1 : 1);
          });
      if (row < 0) return;
      const int slot = state.spoiled ? 1 - k : k;
      team.for_each(batch.dim, [&](int gene) {
        probes.genes_of(run, slot)[gene] = batch.genes(run, row)[gene];
      });
      team.once([&] {
        probes.copy_scores(run, slot, batch, row);
        probes.count[run] = 2;
      });
    }
  }
};

}  // namespace ecotope

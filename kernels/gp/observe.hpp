#pragma once

#include "kernels/gp/models.hpp"

namespace ecotope::gp {

struct EgoMetrics {
  double obj_max, model_size, noise_level, jitter;
};

/// Takes the evaluated batch, and keeps the fit for the next one.
struct Observe {
  static constexpr Shape shape = Shape::team;
  Surrogate surrogate;
  Batch batch;
  PerRun<double> solutions;
  Memories memories;
  bool learns_noise;
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    Run& state = batch.runs[run];
    if (!state.active()) return;
    const Observations& seen = surrogate.seen;
    const int first = seen.count(run), end = first + state.live;
    // A row's time is that of its last sample.
    const i64 last_sample = state.evaluations_after_batch() - state.live;
    team.for_each(state.live, [&](int row) {
      const int i = first + row;
      for (int d = 0; d < seen.dim; ++d) {
        seen.inputs(run, i)[d] = solutions[run][i64{row} * seen.dim + d];
        seen.rows.genes_of(run, i)[d] = batch.genes(run, row)[d];
      }
      const i64 epoch = state.epoch_of(last_sample + row);
      seen.time(run, i) = static_cast<double>(epoch);
      seen.rows.index[run][i] = static_cast<int>(epoch);
      seen.rows.copy_scores(run, i, batch, row);
      if (batch.valid(run, row)) return;
      seen.rows.objective_of(run, i) = wide::not_a_number();
      for (int axis = 0; axis < seen.rows.measure_dim; ++axis)
        seen.rows.measures_of(run, i)[axis] = not_a_number();
      team.add(&state.invalid, 1);
    });
    team.once([&] { seen.rows.count[run] = end; });
    const int best = first_greatest(team, seen.first_from(run, seen.time(run, end - 1)), end,
                                    [&](int i) { return seen.value(run, i); });

    const Process gp = surrogate.processes(run, 0);
    const bool fitted = gp.status.size > 1 && gp.status.failed == 0;
    double* memory = memories.of(run, gp, surrogate.plans[run].local);
    team.for_each(fitted ? gp.parameters() : 0, [&](int p) { memory[2 + p] = gp.theta()[p]; });
    team.once([&] {
      if (fitted) {
        memory[0] = 1;
        memory[1] = gp.status.scale;
      }
      if (best >= first) state.improved_at = state.evaluations_after_batch();
      const double learned =
          fitted ? gp.status.scale * wide::exp(0.5 * gp.theta()[gp.noise()]) : wide::not_a_number();
      *reinterpret_cast<EgoMetrics*>(metrics[run]) = {
          best >= 0 ? seen.value(run, best) : wide::not_a_number(),
          static_cast<double>(gp.status.size), learns_noise ? learned : surrogate.noise,
          gp.status.jitter};
    });
  }
};

}  // namespace ecotope::gp

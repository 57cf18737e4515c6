// Intelligent Trial and Error (Cully, Clune, Tarapore and Mouret 2015). A process over the measures
// models how far each trial falls short of a map, and the next trial is the most promising elite.
#pragma once

#include "kernels/core/batch.hpp"
#include "kernels/core/greatest.hpp"
#include "kernels/gp/likelihood.hpp"

namespace ecotope::gp {

struct PriorMap {
  const float* genes;  ///< row-major
  const double* values;
  Blocked places;  ///< the measures, over the length scale
  int size;
};

/// A trial's index is its elite. A failed one's objective is NaN, and a pending one's infinite.
struct Adaptation {
  PriorMap map;
  Population trials;
  Processes processes;
  double signal, noise;  ///< standard deviations
  double failure;        ///< what a failed trial counts as
};

struct LoadTrials {
  static constexpr Shape shape = Shape::team;
  Adaptation own;
  const Run* runs;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Process process = own.processes(run, 0);
    const int size = own.trials.count[run];
    team.for_each(size, [&](int k) {
      const int elite = own.trials.index[run][k];
      const double value = own.trials.objective_of(run, k);
      for (int d = 0; d < process.dim; ++d) process.input(d)[k] = own.map.places(elite, d);
      process.column(Layout::y)[k] =
          ((is_finite(value) ? value : own.failure) - own.map.values[elite]) / own.signal;
      process.column(Layout::known_noise)[k] =
          value == wide::infinity() ? 1e30 : own.noise * own.noise / (own.signal * own.signal);
    });
    team.once([&] { process.status = {.size = size, .wanted = runs[run].active() ? 1 : 0}; });
  }
};

struct AdaptationMetrics {
  double obj_max, expected_best, finished;
};

/// By the upper confidence bound. The search has finished when a trial comes near the best that is
/// still expected.
struct ChooseTrial {
  static constexpr Shape shape = Shape::team;
  Adaptation own;
  const Run* runs;
  PerRun<double> means, variances;
  double kappa, alpha;
  int most_trials;
  int* next;
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    if (!runs[run].active()) return;
    const Population& trials = own.trials;
    const int count = trials.count[run];
    const auto mean = [&](int elite) {
      return own.map.values[elite] + own.signal * means[run][elite];
    };
    const double expected = mean(max(first_greatest(team, 0, own.map.size, mean), 0));
    const int chosen = first_greatest(team, 0, own.map.size, [&](int elite) {
      for (int k = 0; k < count; ++k) {
        if (trials.index[run][k] == elite && !is_finite(trials.objective_of(run, k)))
          return wide::not_a_number();
      }
      return mean(elite) + kappa * own.signal * sqrt(variances[run][elite]);
    });
    const int best =
        first_greatest(team, 0, count, [&](int k) { return trials.objective_of(run, k); });
    team.once([&] {
      const double found = best < 0 ? wide::not_a_number() : trials.objective_of(run, best);
      const bool near = found > expected - (1 - alpha) * max(expected, -expected);
      next[run] = max(chosen, 0);
      *reinterpret_cast<AdaptationMetrics*>(metrics[run]) = {
          found, expected, near || count >= most_trials || chosen < 0 ? 1.0 : 0.0};
    });
  }
};

struct EmitTrial {
  static constexpr Shape shape = Shape::item;
  PriorMap map;
  Batch batch;
  const int* next;

  ECOTOPE_FN void operator()(int run, int gene) const {
    if (!batch.runs[run].active()) return;
    batch.genes(run, 0)[gene] = map.genes[i64{next[run]} * batch.dim + gene];
    if (gene == 0) batch.runs[run].live = 1;
  }
};

struct KeepTrial {
  static constexpr Shape shape = Shape::item;
  Population trials;
  Batch batch;
  const int* next;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    Run& state = batch.runs[run];
    if (!state.active()) return;
    const int k = trials.count[run]++;
    for (int gene = 0; gene < batch.dim; ++gene)
      trials.genes_of(run, k)[gene] = batch.genes(run, 0)[gene];
    trials.copy_scores(run, k, batch, 0);
    trials.index[run][k] = next[run];
    bool record = batch.valid(run, 0);
    if (!record) {
      trials.objective_of(run, k) = wide::not_a_number();
      ++state.invalid;
    }
    for (int earlier = 0; earlier < k; ++earlier)
      record &= !(trials.objective_of(run, earlier) >= trials.objective_of(run, k));
    if (record) state.improved_at = state.evaluations_after_batch();
  }
};

}  // namespace ecotope::gp

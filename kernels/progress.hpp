// The end of a generation: counters, the stop rules and the metrics log.
#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

/// The rules that each run tests after every generation. Zero switches a count off.
struct StopRules {
  i64 evaluations = 0;
  i64 stagnation = 0;
  double target = 0;
  int target_column = -1;
  double target_sign = 1;  ///< -1 if less is better
  double solved_objective = 0;
  int solved_column = -1;  ///< the best objective's, if the problem can be solved
  bool when_solved = false;
  double convergence = 0;
  int convergence_column = -1;
  int finished_column = -1;  ///< of an algorithm with an end of its own

  ECOTOPE_FN Stop verdict(const Run& run, const double* metrics) const {
    if (run.generation == 0) return Stop::none;
    if (when_solved && run.solved_at > 0) return Stop::solved;
    if (target_column >= 0 && target_sign * metrics[target_column] >= target_sign * target)
      return Stop::target;
    if (convergence_column >= 0 && metrics[convergence_column] <= convergence)
      return Stop::convergence;
    if (finished_column >= 0 && metrics[finished_column] > 0) return Stop::finished;
    if (evaluations > 0 && run.evaluations >= evaluations) return Stop::evaluations;
    if (stagnation > 0 && run.evaluations - run.improved_at >= stagnation) return Stop::stagnation;
    return Stop::none;
  }
};

/// Generations that are multiples of `every` are logged. For zero, the first 256 are, then 128 each
/// time their number doubles, so a long run's log stays small.
struct LogSchedule {
  i64 every = 0;

  ECOTOPE_FN bool includes(i64 generation) const {
    if (every > 0) return generation % every == 0;
    const i64 largest_power_of_two_dividing = generation & -generation;
    return generation / 256 < largest_power_of_two_dividing;
  }
};

/// The columns that every log row starts with; the algorithm's follow.
struct CounterMetrics {
  double evaluations, generation, invalid;
};

struct CloseGeneration {
  static constexpr Shape shape = Shape::item;
  Run* runs;
  int run_count;
  PerRun<double> metrics;  ///< the current row
  StopRules rules;
  LogSchedule schedule;
  double* log;  ///< [row][run][column], so that the host copies only the rows in use
  int* logged;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    Run& state = runs[run];
    if (!state.active()) return;
    state.evaluations = state.evaluations_after_batch();
    ++state.generation;
    double* current = metrics[run];
    *reinterpret_cast<CounterMetrics*>(current) = {static_cast<double>(state.evaluations),
                                                   static_cast<double>(state.generation),
                                                   static_cast<double>(state.invalid)};
    if (state.solved_at == 0 && rules.solved_column >= 0 &&
        current[rules.solved_column] >= rules.solved_objective) {
      state.solved_at = state.evaluations;
    }
    state.stop = rules.verdict(state, current);
    if (!schedule.includes(state.generation)) return;
    double* row = log + (i64{logged[run]++} * run_count + run) * metrics.stride;
    for (int column = 0; column < metrics.stride; ++column) row[column] = current[column];
  }
};

}  // namespace ecotope

// The parts of a config that belong to no problem or algorithm.
#pragma once

#include "host/config/section.hpp"

namespace ecotope {

inline constexpr double max_evaluations = 1e15;

struct RootSettings {
  Section problem, algorithm, stop, checkpoint, metrics, noise, change;
  u64 seed = 1;
  int runs = 1;
  int samples = 1;

  void parameters(Parameters& visit) {
    visit("problem", problem, "A problem's name and parameters");
    visit("algorithm", algorithm, "An algorithm's name (map_elites if left out) and parameters");
    visit("stop", stop, "When each run ends");
    visit("checkpoint", checkpoint, "When the run folder is written");
    visit("metrics", metrics, "What metrics.csv holds");
    visit("seed", seed, "Run r uses seed + r");
    visit("runs", runs, "Independent runs, computed together", 1, 1e6);
    visit("samples", samples,
          "Each solution gets the mean of this many evaluations, which all count", 1, 10000);
    visit("noise", noise, "Noise to add to the problem");
    visit("change", change, "How a population learns that the problem has changed");
  }
};

struct StopSettings {
  static constexpr i64 default_evaluations = 1'000'000;

  std::optional<i64> evaluations, stagnation;
  std::optional<double> seconds, target, convergence;
  bool solved = false;
  std::string target_metric = "objective";

  void parameters(Parameters& visit) {
    visit("evaluations", evaluations,
          "Stop after the batch that reaches this many; a million without seconds, target or "
          "stagnation",
          1, max_evaluations);
    visit("seconds", seconds, "Stop after this much time in the loop, counted across resumes", 0);
    visit("target", target, "Stop when target_metric is this good");
    visit("target_metric", target_metric, "objective (the best one), or a column of metrics.csv");
    visit("solved", solved, "Stop when the problem is solved, as a maze is by reaching its goal");
    visit("convergence", convergence, "Stop when a population's diversity_left falls to this", 0,
          1);
    visit("stagnation", stagnation, "Stop after this many evaluations without any improvement", 1,
          max_evaluations);
  }
};

struct CheckpointSettings {
  double seconds = 60;

  void parameters(Parameters& visit) {
    visit("seconds", seconds, "Time from one checkpoint to the next", 0);
  }
};

struct NoiseSettings {
  double objective = 0, measures = 0;

  void parameters(Parameters& visit) {
    visit("objective", objective, "The standard deviation for each objective", 0, 1e30);
    visit("measures", measures, "The same for each measure", 0, 1e30);
  }
};

enum class Notice { announced, detected, ignored };

struct ChangeSettings {
  int how = 0;
  double tolerance = 0;

  void parameters(Parameters& visit) {
    visit.choice(
        "notice", how,
        "It is told, it evaluates two solutions again in each generation, or it never knows",
        "announced detected ignored");
    visit("tolerance", tolerance, "A value must move by more than this to be detected as a change",
          0);
  }

  Notice notice() const { return Notice{how}; }
};

struct MetricsSettings {
  std::optional<i64> every;

  void parameters(Parameters& visit) {
    visit("every", every,
          "Generations between rows; by default the first 256, then 128 rows for each doubling", 1,
          max_evaluations);
  }
};

}  // namespace ecotope

#pragma once

#include "kernels/gp/improvement.hpp"

namespace ecotope::gp {

/// Each team takes every `teams`-th stretch of a process's queries.
struct Predict {
  static constexpr Shape shape = Shape::team;
  Processes processes;
  PerRun<double> queries;  ///< Blocked, with the process's inputs
  int count;               ///< a multiple of 8
  int stretch, teams;
  PerRun<double> workspace;  ///< for each team, a row of `capacity` for each query of a stretch
  PerRun<double> means, variances;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int number) const {
    const Process process = processes(run, 0);
    const Blocked points{queries[run], process.dim}, solved{workspace[run], process.capacity};
    for (int first = number * stretch; first < count; first += teams * stretch) {
      team.for_doubles(
          min(stretch, count - first), [&]<class Double>(Lanes<Double> /*lanes*/, int i) {
            const auto posterior =
                process.predict<Double>(points.row(first + i), solved.row(number * stretch + i));
            store(means[run] + first + i, posterior.mean);
            store(variances[run] + first + i, posterior.variance);
          });
    }
  }
};

}  // namespace ecotope::gp

#pragma once

#include "kernels/pareto.hpp"

namespace ecotope {

/// The size of the survivors' first front and, for two or three objectives, the exact volume
/// between it and the reference point.
struct MeasureFront {
  static constexpr Shape shape = Shape::team;
  Run* runs;
  ParetoTables tables;
  const int* children;
  PerRun<int> ranked;
  int population_size;
  const double* reference;  ///< null for no hypervolume
  PerRun<int> inside;
  PerRun<double> heights;
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    if (!runs[run].active()) return;
    const int count = tables.pool.count[run];
    int* fronts = tables.fronts[run];
    team.for_each(count - population_size,
                  [&](int i) { fronts[ranked[run][population_size + i]] = -1; });
    const auto is_first = [&](int member) { return fronts[member] == 0 ? 1.0 : 0.0; };
    const double size = team.sum(count, is_first);
    const bool advanced = team.sum(children[run], is_first) > 0;
    const double volume = reference == nullptr ? 0 : hypervolume(team, run, count);
    team.once([&] {
      metrics[run][0] = size;
      if (reference != nullptr) metrics[run][1] = volume;
      if (advanced) runs[run].improved_at = runs[run].evaluations_after_batch();
    });
  }

 private:
  ECOTOPE_FN double beyond(int run, int member, int objective) const {
    const double length = tables.pool.objective_of(run, member, objective) - reference[objective];
    return length > 0 ? length : 0;
  }

  template <class Team>
  ECOTOPE_FN double hypervolume(const Team& team, int run, int count) const {
    int* points = inside[run];
    const int size = team.select(
        count, [&](int at) { return tables.fronts[run][tables.order(run, 0)[at]] == 0; },
        [&](int at, int k) { points[k] = tables.order(run, 0)[at]; });
    if (tables.pool.objective_dim == 2) {
      return team.sum(size, [&](int k) {
        const double below = k > 0 ? beyond(run, points[k - 1], 1) : 0;
        return beyond(run, points[k], 0) * (beyond(run, points[k], 1) - below);
      });
    }
    // By falling x, each point raises a staircase of heights z over the steps between the y values.
    const int* by_y = tables.order(run, 1);
    double* height = heights[run];
    team.for_each(count, [&](int step) { height[step] = 0; });
    const int strip = max(1024, divide_up(count, 32));
    return team.sum(divide_up(count, strip), [&](int number) {
      const int end = min((number + 1) * strip, count);
      double volume = 0;
      for (int k = 0; k < size; ++k) {
        const double z = beyond(run, points[k], 2);
        double area = 0;
        for (int step = max(tables.place(run, 1)[points[k]], number * strip);
             step < end && height[step] < z; ++step) {
          const double next = step + 1 < count ? beyond(run, by_y[step + 1], 1) : 0;
          area += (beyond(run, by_y[step], 1) - next) * (z - height[step]);
          height[step] = z;
        }
        volume += area * beyond(run, points[k], 0);
      }
      return volume;
    });
  }
};

}  // namespace ecotope

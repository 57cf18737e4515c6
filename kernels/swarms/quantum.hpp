// mQSO (Blackwell and Branke 2006). A swarm's ordinary particles come first, then its quantum ones.
#pragma once

#include "kernels/swarms/flock.hpp"

namespace ecotope::swarms {

struct Quantum {
  static constexpr float constriction = 0.729843788f;
  int swarms, ordinary, quantum;
  float cloud_radius, exclusion_radius;
  bool anti_convergence;

  template <class Team>
  ECOTOPE_FN void plan(const Team& team, const Flock& flock) const {
    const int size = ordinary + quantum;
    const bool stale = flock.state().stale;
    team.for_each(swarms, [&](int swarm) {
      // Without a best, as at the start, a swarm is drawn afresh.
      flock.group(swarm).values[redrawn] =
          flock.state().generation == 0 ||
                  (!stale && (!is_finite(flock.best_value(swarm)) || is_excluded(flock, swarm)))
              ? 1
              : 0;
      flock.group(swarm).radius = anti_convergence ? static_cast<double>(spread(flock, swarm)) : 0;
    });
    team.once([&] {
      flock.count().rows = flock.count().particles = i64{swarms} * size;
      flock.group_count() = swarms;
      if (anti_convergence && !stale) redraw_worst_if_all_converged(flock);
    });
    team.for_each(swarms, size, [&](int swarm, int k) {
      const int row = swarm * size + k;
      const Role usual = k < ordinary ? Role::fly : Role::quantum;
      const Role again = k == size - 1 ? Role::recall_best : k < ordinary ? Role::recall : usual;
      const bool afresh = flock.group(swarm).values[redrawn] != 0;
      flock.set_group(row, swarm);
      flock.set_role(row, afresh ? Role::random : stale ? again : usual);
      if (stale) flock.value(row) = wide::not_a_number();
      if (k == 0 && (stale || afresh)) flock.best_value(swarm) = wide::not_a_number();
    });
    flock.move(team, {constriction, constriction * 2.05f, cloud_radius});
  }

  template <class Team>
  ECOTOPE_FN void learn(const Team& team, const Flock& flock) const {
    flock.update_memories(team);
    team.once([&] { flock.update_bests(); });
  }

 private:
  static constexpr int redrawn = 0;

  /// Of two swarms on one peak, the worse must go.
  ECOTOPE_FN bool is_excluded(const Flock& flock, int swarm) const {
    bool excluded = false;
    for (int other = 0; other < swarms; ++other) {
      const double lead = flock.best_value(other) - flock.best_value(swarm);
      excluded |= (lead > 0 || (lead == 0 && other < swarm)) &&
                  flock.space.distance(flock.best(swarm), flock.best(other)) < exclusion_radius;
    }
    return excluded;
  }

  ECOTOPE_FN float spread(const Flock& flock, int swarm) const {
    float widest = 0;
    for (int d = 0; d < flock.space.dim; ++d) {
      float lowest = infinity(), highest = -infinity();
      for (int k = 0; k < ordinary; ++k) {
        const float x = flock.position(swarm * (ordinary + quantum) + k)[d];
        lowest = min(lowest, x);
        highest = max(highest, x);
      }
      widest = max(widest, (highest - lowest) * flock.space.stretch[d]);
    }
    return widest;
  }

  /// So that one swarm always looks for peaks that none is on.
  ECOTOPE_FN void redraw_worst_if_all_converged(const Flock& flock) const {
    int worst = 0;
    for (int swarm = 0; swarm < swarms; ++swarm) {
      if (flock.group(swarm).values[redrawn] != 0 ||
          flock.group(swarm).radius >= static_cast<double>(exclusion_radius))
        return;
      if (flock.best_value(swarm) < flock.best_value(worst)) worst = swarm;
    }
    if (swarms > 1) flock.group(worst).values[redrawn] = 1;
  }
};

}  // namespace ecotope::swarms

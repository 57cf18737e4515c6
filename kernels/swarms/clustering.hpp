// Clustering PSO (Yang and Li 2010), and its form that needs no change detection (Li and Yang
// 2012). New particles are evaluated in no group, and then clustered into small swarms.
#pragma once

#include "kernels/swarms/flock.hpp"

namespace ecotope::swarms {

struct Clustering {
  int population, largest;
  float overlap;  ///< the share of two swarms within each other's first radius that merges them
  float final_radius;  ///< below which a swarm retires
  int refill_below;    ///< particles; 0 to begin again at each change instead

  /// It also marks a particle in no group.
  ECOTOPE_FN int most_groups() const { return population; }
  ECOTOPE_FN int most_retired() const { return divide_up(population, 2); }
  ECOTOPE_FN int most_rows(int dim) const {
    return population + divide_up(population, 2) * (dim + 1);
  }
  ECOTOPE_FN i64 workspace_size() const { return i64{population} * (population + 3); }

  template <class Team>
  ECOTOPE_FN void plan(const Team& team, const Flock& flock) const {
    team.once([&] {
      if (flock.state().stale) return begin_again(flock);
      merge_overlapping(flock);
      retire_converged(flock);
      for (int row = 0; row < flock.particles(); ++row) flock.set_role(row, Role::fly);
      if (flock.state().generation == 0 || flock.particles() < refill_below) {
        refill(flock, population);
      } else if (flock.particles() == 0) {
        add_random(flock, largest);
      }
      add_trials(flock);
    });
    // The swarms settle as the epoch goes on, if it is as long as the last.
    const Counters& count = flock.count();
    const float elapsed = count.epoch_length > 0
                              ? static_cast<float>(flock.state().evaluations - count.epoch_start) /
                                    static_cast<float>(count.epoch_length)
                              : 0.0f;
    flock.move(team, {fma(min(elapsed, 1.0f), -0.3f, 0.6f), 1.7f});
  }

  template <class Team>
  ECOTOPE_FN void learn(const Team& team, const Flock& flock) const {
    team.once([&] {
      note_lessons(flock);
      flock.update_bests();
    });
    flock.update_memories(team);
    if (flock.group_of(flock.particles() - 1) == most_groups()) cluster(team, flock);
  }

 private:
  /// A group's values: the first row of its trials, the value of the particle whose coordinates are
  /// in note 0, whether note 1 joins several that helped, and the generations since its best
  /// improved.
  static constexpr int first_trial = 0, teacher = 1, joined = 2, idle = 3;
  /// Unaware of a change, a swarm would circle between its outdated bests for ever.
  static constexpr int patience = 4;

  ECOTOPE_FN void add_random(const Flock& flock, int particles) const {
    for (int row = flock.particles(); row < particles; ++row) {
      flock.set_role(row, Role::random);
      flock.set_group(row, most_groups());
    }
    flock.count().rows = flock.count().particles = particles;
  }

  /// The retired bests return, to be evaluated again.
  ECOTOPE_FN void refill(const Flock& flock, int particles) const {
    const int first = flock.particles();
    add_random(flock, particles);
    for (int k = 0; k < flock.retired.count[flock.run] && first + k < particles; ++k) {
      flock.copy_member(flock.memories, first + k, flock.retired, k);
      flock.value(first + k) = wide::not_a_number();
      flock.set_role(first + k, Role::recall);
      for (int d = 0; d < flock.space.dim; ++d) flock.velocity(first + k)[d] = 0.0f;
    }
    if (refill_below > 0) flock.retired.count[flock.run] = 0;
  }

  ECOTOPE_FN void begin_again(const Flock& flock) const {
    Counters& count = flock.count();
    count.epoch_length = flock.state().evaluations - count.epoch_start;
    count.epoch_start = flock.state().evaluations;
    for (int number = 0; number < flock.group_count(); ++number) retire(flock, number);
    flock.group_count() = 0;
    count.particles = 0;
    refill(flock, population);
  }

  /// It takes the place of a near one that is worse, or else of the worst if there is no room.
  ECOTOPE_FN void retire(const Flock& flock, int number) const {
    const Population& retired = flock.retired;
    int& count = retired.count[flock.run];
    int slot = count < most_retired() ? count : 0;
    for (int k = 0; k < count; ++k) {
      if (flock.space.distance(flock.best(number), retired.genes_of(flock.run, k)) <
          0.01f * flock.space.width) {
        slot = k;
        break;
      }
      if (slot < count &&
          retired.objective_of(flock.run, k) < retired.objective_of(flock.run, slot))
        slot = k;
    }
    if (slot < count && !improves(flock.best_value(number), retired.objective_of(flock.run, slot)))
      return;
    flock.copy_member(retired, slot, flock.bests, number);
    count = max(count, slot + 1);
  }

  /// The members' mean distance from their centroid, which is left in the workspace.
  ECOTOPE_FN float radius_of(const Flock& flock, int number, float* centroid) const {
    const auto size = static_cast<float>(flock.group(number).size);
    for (int d = 0; d < flock.space.dim; ++d) centroid[d] = 0.0f;
    float radius = 0;
    for (int pass = 0; pass < 2; ++pass) {
      for (int row = 0; row < flock.particles(); ++row) {
        if (flock.group_of(row) != number) continue;
        for (int d = 0; d < flock.space.dim && pass == 0; ++d)
          centroid[d] += flock.position(row)[d] / size;
        if (pass == 1) radius += flock.space.distance(flock.position(row), centroid) / size;
      }
    }
    return radius;
  }

  ECOTOPE_FN void retire_converged(const Flock& flock) const {
    for (int number = flock.group_count() - 1; number >= 0; --number) {
      const bool stuck = refill_below > 0 && flock.group(number).values[idle] >= patience;
      if (!stuck && radius_of(flock, number, flock.workspace[flock.run]) >= final_radius) continue;
      retire(flock, number);
      for (int row = flock.particles() - 1; row >= 0; --row) {
        if (flock.group_of(row) == number) flock.remove_particle(row);
      }
      flock.remove_group(number);
    }
  }

  ECOTOPE_FN bool lies_within(const Flock& flock, int number, int other) const {
    float inside = 0;
    for (int row = 0; row < flock.particles(); ++row) {
      if (flock.group_of(row) == number &&
          static_cast<double>(flock.space.distance(flock.position(row), flock.best(other))) <
              flock.group(other).radius)
        ++inside;
    }
    return inside > overlap * static_cast<float>(flock.group(number).size);
  }

  ECOTOPE_FN void merge_overlapping(const Flock& flock) const {
    for (int b = flock.group_count() - 1; b > 0; --b) {
      for (int a = 0; a < b; ++a) {
        const auto gap = static_cast<double>(flock.space.distance(flock.best(a), flock.best(b)));
        if (gap >= min(flock.group(a).radius, flock.group(b).radius) || !lies_within(flock, a, b) ||
            !lies_within(flock, b, a))
          continue;
        merge(flock, a, b);
        break;
      }
    }
  }

  /// The best `largest` stay.
  ECOTOPE_FN void merge(const Flock& flock, int kept, int gone) const {
    if (improves(flock.best_value(gone), flock.best_value(kept)))
      flock.copy_member(flock.bests, kept, flock.bests, gone);
    for (int row = 0; row < flock.particles(); ++row) {
      if (flock.group_of(row) == gone) flock.set_group(row, kept);
    }
    for (double& size = flock.group(kept).size += flock.group(gone).size; size > largest; --size) {
      int worst = -1;
      for (int row = 0; row < flock.particles(); ++row) {
        if (flock.group_of(row) == kept &&
            (worst < 0 || !improves(flock.value(row), flock.value(worst))))
          worst = row;
      }
      flock.remove_particle(worst);
    }
    flock.remove_group(gone);
  }

  /// A swarm's best tries each coordinate of a particle that has just improved, all in one batch.
  ECOTOPE_FN void add_trials(const Flock& flock) const {
    int row = flock.particles();
    const auto add = [&](int number, const float* position) {
      flock.set_role(row, Role::rest);
      flock.set_group(row, number);
      flock.copy(flock.position(row++), position);
    };
    for (int number = 0; number < flock.group_count(); ++number) {
      double* values = flock.group(number).values;
      const bool room = row + flock.space.dim < most_rows(flock.space.dim);
      if (room && values[joined] != 0) add(number, flock.note(number, 1));
      values[first_trial] = room && is_finite(values[teacher]) ? row : 0;
      for (int d = 0; d < flock.space.dim && values[first_trial] > 0; ++d) {
        add(number, flock.best(number));
        flock.position(row - 1)[d] = flock.note(number, 0)[d];
      }
    }
    flock.count().rows = row;
  }

  ECOTOPE_FN void note_lessons(const Flock& flock) const {
    for (int number = 0; number < flock.group_count(); ++number) {
      double* values = flock.group(number).values;
      const auto first = static_cast<int>(values[first_trial]);
      int helpful = 0;
      for (int d = 0; d < flock.space.dim && first > 0; ++d) {
        const bool helped = improves(flock.result(first + d), flock.best_value(number));
        flock.note(number, 1)[d] = helped ? flock.position(first + d)[d] : flock.best(number)[d];
        helpful += helped ? 1 : 0;
      }
      values[joined] = helpful > 1 ? 1 : 0;
      values[teacher] = wide::not_a_number();
      ++values[idle];
    }
    for (int row = 0; row < flock.count().rows; ++row) {
      const int number = flock.group_of(row);
      if (number < most_groups() && improves(flock.result(row), flock.best_value(number)))
        flock.group(number).values[idle] = 0;
    }
    for (int row = 0; row < flock.particles(); ++row) {
      const int number = flock.group_of(row);
      const double result = flock.result(row);
      if (number == most_groups() || !improves(result, flock.value(row)) ||
          improves(result, flock.best_value(number)) ||
          !improves(result, flock.group(number).values[teacher]))
        continue;
      flock.group(number).values[teacher] = result;
      flock.copy(flock.note(number, 0), flock.position(row));
    }
  }

  /// Single linkage: the nearest two clusters that fit in one merge, until none is a lone particle.
  template <class Team>
  ECOTOPE_FN void cluster(const Team& team, const Flock& flock) const {
    int first = flock.particles();
    while (first > 0 && flock.group_of(first - 1) == most_groups()) --first;
    const int count = flock.particles() - first;
    float *sizes = flock.workspace[flock.run], *partners = sizes + count, *roots = partners + count;
    const auto gap = [&](int i, int j) -> float& { return roots[i64{count} * (i + 1) + j]; };
    team.for_each(count, count, [&](int i, int j) {
      gap(i, j) = flock.space.distance(flock.position(first + i), flock.position(first + j));
    });
    team.for_each(count, [&](int i) {
      sizes[i] = 1.0f;
      partners[i] = roots[i] = static_cast<float>(i);
    });
    for (int kept = -1, gone = -1;;) {
      team.for_each(count, [&](int i) {
        int partner = static_cast<int>(partners[i]);
        if (sizes[i] == 0.0f || (kept >= 0 && i != kept && partner != kept && partner != gone))
          return;
        partner = i;
        for (int j = 0; j < count; ++j) {
          const bool fits =
              j != i && sizes[j] > 0.0f && sizes[i] + sizes[j] <= static_cast<float>(largest);
          if (fits && (partner == i || gap(i, j) < gap(i, partner))) partner = j;
        }
        partners[i] = static_cast<float>(partner);
      });
      if (team.sum(count, [&](int i) { return sizes[i] == 1.0f ? 1.0 : 0.0; }) == 0) break;
      kept = first_greatest(team, 0, count, [&](int i) {
        const auto partner = static_cast<int>(partners[i]);
        return sizes[i] == 0.0f || partner == i ? wide::not_a_number()
                                                : -static_cast<double>(gap(i, partner));
      });
      if (kept < 0) break;
      gone = static_cast<int>(partners[kept]);
      team.for_each(count, [&](int j) {
        if (j != kept && j != gone) gap(kept, j) = gap(j, kept) = min(gap(kept, j), gap(gone, j));
        if (roots[j] == static_cast<float>(gone)) roots[j] = static_cast<float>(kept);
      });
      team.once([&] {
        sizes[kept] += sizes[gone];
        sizes[gone] = 0.0f;
      });
    }
    team.once([&] { found_groups(flock, first, sizes, roots); });
  }

  ECOTOPE_FN void found_groups(const Flock& flock, int first, const float* sizes,
                               const float* roots) const {
    const int old_groups = flock.group_count();
    for (int root = 0; first + root < flock.particles(); ++root) {
      if (sizes[root] == 0.0f) continue;
      const int number = flock.group_count()++;
      flock.group(number) = {static_cast<double>(sizes[root]), 0, {0, wide::not_a_number(), 0}};
      flock.copy_member(flock.bests, number, flock.memories, first + root);
      for (int row = first; row < flock.particles(); ++row) {
        if (roots[row - first] != static_cast<float>(root)) continue;
        flock.set_group(row, number);
        if (improves(flock.value(row), flock.best_value(number)))
          flock.copy_member(flock.bests, number, flock.memories, row);
      }
    }
    for (int number = old_groups; number < flock.group_count(); ++number)
      flock.group(number).radius =
          static_cast<double>(radius_of(flock, number, flock.workspace[flock.run]));
    if (old_groups == 0 && flock.particles() == population) flock.retired.count[flock.run] = 0;
  }
};

}  // namespace ecotope::swarms

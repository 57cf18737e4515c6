// Viability Evolution (Maesani, Fernando and Floreano 2014). Nobody is ranked: whoever is within a
// boundary on every objective lives, and a full population moves the boundaries towards the
// targets.
#pragma once

#include "kernels/start.hpp"
#include "kernels/survival.hpp"

namespace ecotope {

struct Viability {
  Pool pool;
  PerRun<double> boundaries;

  ECOTOPE_FN bool holds(int run, int member) const {
    bool viable = true;
    for (int k = 0; k < pool.members.objective_dim; ++k)
      viable &= pool.members.objective_of(run, member, k) >= boundaries[run][k];
    return viable;
  }
};

struct KeyViableByObjective {
  static constexpr Shape shape = Shape::item;
  static constexpr u64 unviable = ~0ULL;
  Viability viability;
  int objective;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int member) const {
    const Population& members = viability.pool.members;
    if (member >= members.count[run]) return;
    ranking.set(run, member, member, members.objective_of(run, member, objective));
    if (!viability.holds(run, member)) ranking.keys[run][member] = unviable;
  }
};

/// Moves one boundary just far enough to take its share of the removals, and never past its target.
struct TightenBoundary {
  static constexpr Shape shape = Shape::item;
  Viability viability;
  int objective;
  double target;
  PerRun<u64> keys;
  int population_size;
  int survivors;  ///< of a tightening
  int* full;      ///< found at the first objective

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    const Population& members = viability.pool.members;
    const int viable =
        first_at_least(keys[run], members.count[run], KeyViableByObjective::unviable);
    if (objective == 0) full[run] = viable > population_size ? 1 : 0;
    if (full[run] == 0 || viable <= survivors) return;
    const int removed = divide_up(viable - survivors, members.objective_dim - objective);
    // Equals go together, unless nobody would be left.
    const int kept = max(first_at_least(keys[run], viable, keys[run][viable - removed]), 1);
    const double boundary = from_ordered_key(~keys[run][kept - 1]);
    viability.boundaries[run][objective] = boundary < target ? boundary : target;
  }
};

/// Where the boundaries can make no room, parents stay and children are turned away.
struct KeyViableByAge {
  static constexpr Shape shape = Shape::item;
  Viability viability;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int member) const {
    if (member >= viability.pool.members.count[run]) return;
    ranking.members[run][member] = member;
    ranking.keys[run][member] = !viability.holds(run, member)           ? 2
                                : member < viability.pool.children[run] ? 1
                                                                        : 0;
  }
};

struct DropUnviable {
  static constexpr Shape shape = Shape::item;
  const Run* runs;
  Viability viability;
  PerRun<u64> keys;
  PerRun<double> metrics;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    if (!runs[run].active()) return;
    const Population& members = viability.pool.members;
    members.count[run] = first_at_least(keys[run], members.count[run], 2);
    for (int k = 0; k < members.objective_dim; ++k) {
      const double boundary = viability.boundaries[run][k];
      metrics[run][k] = is_finite(boundary) ? boundary : static_cast<double>(not_a_number());
    }
  }
};

/// A member's last gene is hidden, and names its family: the founder that it descends from.
struct KeyByFamily {
  static constexpr Shape shape = Shape::item;
  Population members;
  int column;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int member) const {
    if (member >= members.count[run]) return;
    ranking.members[run][member] = member;
    ranking.keys[run][member] = to_index(members.genes_of(run, member)[column]);
  }
};

/// Each child gets a uniformly drawn family, and a uniformly drawn parent from it.
struct DrawFamilies {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  int rows;
  StartPlan start;
  const int* count;
  PerRun<u64> families;  ///< sorted, as are the members
  PerRun<int> members;
  PerRun<int> firsts;
  PerRun<float> chosen;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Run& state = batch.runs[run];
    if (!state.active()) return;
    const int family_count = team.select(
        count[run], [&](int at) { return at == 0 || families[run][at] != families[run][at - 1]; },
        [&](int at, int k) { firsts[run][k] = at; });
    team.for_each(rows, [&](int row) {
      float& name = batch.genes(run, row)[batch.genes.columns - 1];
      name = static_cast<float>((state.candidates() + row) % (1 << 22));
      if (start.covers(state) || family_count == 0) return;
      Draws draws(state.random<float>(row, Purpose::lottery));
      const int family = draws.below(family_count);
      const int first = firsts[run][family];
      const int end = family + 1 < family_count ? firsts[run][family + 1] : count[run];
      chosen[run][row] = static_cast<float>(members[run][first + draws.below(end - first)]);
      name = static_cast<float>(families[run][first]);
    });
  }
};

}  // namespace ecotope

// One generation of a ranked population: pool the children with the elites, rank them, keep the
// best.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/core/batch.hpp"
#include "kernels/core/greatest.hpp"
#include "kernels/core/tiling.hpp"

namespace ecotope {

/// Those who compete: the valid children, then parents. Empty in a run that has stopped.
struct Pool {
  Population members;
  int* children;
  PerRun<int> rows;  ///< of the children, in the batch
};

/// The input of a sort that puts the highest score first and, among equals, the earliest.
struct Ranking {
  PerRun<u64> keys;
  PerRun<int> members;

  ECOTOPE_FN void set(int run, int place, int member, double score) const {
    keys[run][place] = ~ordered_key(score);
    members[run][place] = member;
  }
};

/// The first place in [0, count) whose key is at least `key`.
ECOTOPE_FN int first_at_least(const u64* sorted_keys, int count, u64 key) {
  int first = 0;
  for (; count > 1; count -= count / 2)
    first += sorted_keys[first + count / 2 - 1] < key ? count / 2 : 0;
  return first + (count > 0 && sorted_keys[first] < key ? 1 : 0);
}

struct FlagValid {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  PerRun<int> flags;

  ECOTOPE_FN void operator()(int run, int row) const {
    const bool live = row < batch.runs[run].rows();
    const bool valid = live && batch.valid(run, row);
    flags[run][row] = valid && !batch.runs[run].spoiled ? 1 : 0;
    if (live && !valid) atomic_add(&batch.runs[run].invalid, 1);
  }
};

/// The best `elitism` parents join the children, and more where the population would shrink. Values
/// from before a change never meet those from after it.
struct FillPool {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  Population parents;
  Pool pool;
  int population_size;
  int elitism;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    const int children = pool.children[run];
    const int kept = batch.runs[run].stale && children > 0
                         ? 0
                         : min(parents.count[run], max(elitism, population_size - children));
    const int size = batch.runs[run].active() ? children + kept : 0;
    const Population& to = pool.members;
    tiling.for_each(team, tile, size, to.stride / 4, [&](int member, int quad) {
      to.quads_of(run, member)[quad] = member < children
                                           ? batch.gene_quad(run, pool.rows[run][member], 4 * quad)
                                           : parents.quads_of(run, member - children)[quad];
    });
    tiling.for_each(team, tile, size, [&](int member) {
      if (member < children) {
        to.copy_scores(run, member, batch, pool.rows[run][member]);
      } else {
        to.copy_scores(run, member, parents, member - children);
      }
    });
    if (tile == 0) team.once([&] { to.count[run] = size; });
  }
};

/// In a stable sort, ties keep the `earlier` order, if there is one.
struct ScoreByObjective {
  static constexpr Shape shape = Shape::item;
  Population members;
  Ranking ranking;
  int objective = 0;
  PerRun<int> earlier;

  ECOTOPE_FN void operator()(int run, int place) const {
    if (place >= members.count[run]) return;
    const int member = earlier.data == nullptr ? place : earlier[run][place];
    ranking.set(run, place, member, members.objective_of(run, member, objective));
  }
};

/// The child in row i challenges parent i, and wins a tie. Losers rank last.
struct ScoreByDuel {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  Pool pool;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int member) const {
    const Population& members = pool.members;
    const int children = pool.children[run];
    if (member >= members.count[run]) return;
    const double own = members.objective_of(run, member);
    bool lost = false;
    if (member < children) {
      const int parent = children + pool.rows[run][member];
      lost = parent < members.count[run] && members.objective_of(run, parent) > own;
    } else if (const int row = member - children; row < batch.runs[run].rows() && children > 0) {
      lost = batch.valid(run, row) && batch.objectives(run, row)[0] >= own;
    }
    ranking.set(run, member, member, lost ? -static_cast<double>(infinity()) : own);
  }
};

struct DropLosers {
  static constexpr Shape shape = Shape::item;
  int* count;
  PerRun<u64> keys;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    count[run] =
        first_at_least(keys[run], count[run], ~ordered_key(-static_cast<double>(infinity())));
  }
};

struct KeepBest {
  static constexpr Shape shape = Shape::team;
  Population pool;
  PerRun<int> order;
  Population survivors;
  int population_size;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    const int size = min(pool.count[run], population_size);
    if (size == 0) return;
    tiling.for_each(team, tile, size, pool.stride / 4, [&](int rank, int quad) {
      survivors.quads_of(run, rank)[quad] = pool.quads_of(run, order[run][rank])[quad];
    });
    tiling.for_each(team, tile, size, [&](int rank) {
      survivors.copy_scores(run, rank, pool, order[run][rank]);
      survivors.index[run][rank] = rank;
    });
    if (tile == 0) team.once([&] { survivors.count[run] = size; });
  }
};

/// Keeps the best solution ever seen, which selection on anything but the objective may drop.
struct KeepChampion {
  static constexpr Shape shape = Shape::team;
  Run* runs;
  Pool pool;
  Population champion;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Population& members = pool.members;
    const auto objective_of = [&](int child) { return members.objective_of(run, child); };
    const int best = first_greatest(team, 0, pool.children[run], objective_of);
    if (best < 0 || (champion.count[run] > 0 && !runs[run].stale &&
                     objective_of(best) <= champion.objective_of(run, 0)))
      return;
    team.for_each(champion.stride / 4, [&](int quad) {
      champion.quads_of(run, 0)[quad] = members.quads_of(run, best)[quad];
    });
    team.once([&] {
      champion.copy_scores(run, 0, members, best);
      champion.index[run][0] = -1;
      champion.count[run] = 1;
      runs[run].improved_at = runs[run].evaluations_after_batch();
    });
  }
};

}  // namespace ecotope

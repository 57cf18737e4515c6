// One generation of a ranked population: pool the children with the elites, rank them, keep the
// best.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/core/batch.hpp"
#include "kernels/core/tiling.hpp"

namespace ecotope {

/// Those who compete: the valid children, then parents. Empty in a run that has stopped.
struct Pool {
  Population members;
  int* children;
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

struct FlagValid {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  PerRun<int> flags;

  ECOTOPE_FN void operator()(int run, int row) const {
    const bool live = row < batch.runs[run].rows();
    const bool valid = live && batch.valid(run, row);
    flags[run][row] = valid ? 1 : 0;
    if (live && !valid) atomic_add(&batch.runs[run].invalid, 1);
  }
};

/// The best `elitism` parents join the children, and more where the population would shrink.
struct FillPool {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  PerRun<int> valid_rows;
  Population parents;
  Pool pool;
  int population_size;
  int elitism;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    const int children = pool.children[run];
    const int kept = min(parents.count[run], max(elitism, population_size - children));
    const int size = batch.runs[run].active() ? children + kept : 0;
    const Population& to = pool.members;
    tiling.for_each(team, tile, size, to.stride / 4, [&](int member, int quad) {
      to.quads_of(run, member)[quad] = member < children
                                           ? batch.gene_quad(run, valid_rows[run][member], 4 * quad)
                                           : parents.quads_of(run, member - children)[quad];
    });
    tiling.for_each(team, tile, size, [&](int member) {
      if (member < children) {
        to.copy_scores(run, member, batch, valid_rows[run][member]);
      } else {
        to.copy_scores(run, member, parents, member - children);
      }
    });
    if (tile == 0) team.once([&] { to.count[run] = size; });
  }
};

struct ScoreByObjective {
  static constexpr Shape shape = Shape::item;
  Population members;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int member) const {
    if (member < members.count[run])
      ranking.set(run, member, member, members.objective[run][member]);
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

  struct Bids {
    u64 best_key;
    u32 first;
  };

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Population& members = pool.members;
    const u64 held = champion.count[run] > 0 ? ordered_key(champion.objective[run][0]) : 0;
    const auto key_of = [&](int child) { return ordered_key(members.objective[run][child]); };
    Bids& bids = *team.template scratch<Bids>();
    team.once([&] { bids = {held, 0}; });
    team.for_each(pool.children[run],
                  [&](int child) { atomic_max(&bids.best_key, key_of(child)); });
    if (bids.best_key == held) return;
    team.for_each(pool.children[run], [&](int child) {
      if (key_of(child) == bids.best_key) atomic_max(&bids.first, ~static_cast<u32>(child));
    });
    const auto best = static_cast<int>(~bids.first);
    team.for_each(members.stride / 4, [&](int quad) {
      champion.quads_of(run, 0)[quad] = members.quads_of(run, best)[quad];
    });
    team.once([&] {
      champion.copy_scores(run, 0, members, best);
      champion.index[run][0] = -1;
      champion.count[run] = 1;
      runs[run].improved_at = runs[run].evaluations + runs[run].live;
    });
  }
};

}  // namespace ecotope

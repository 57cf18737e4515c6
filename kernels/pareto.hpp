// NSGA-II's ranking (Deb and others 2002), in memory that is linear in the pool: by Pareto front,
// and within one by crowding distance.
//
// In lexicographic order of the objectives, whoever dominates a member comes before it, and its
// front is one past the last of theirs. A copy of an earlier member counts as dominated by it.
#pragma once

#include "kernels/survival.hpp"

namespace ecotope {

struct ParetoTables {
  static constexpr int block = 256;
  Population pool;
  int capacity;          ///< a multiple of max_lanes
  PerRun<int> orders;    ///< for each objective, the members from best to worst
  PerRun<int> places;    ///< for each objective and member, how many are better
  PerRun<float> levels;  ///< in lexicographic order: the fronts, then the other objectives' places
  PerRun<int> fronts;    ///< by member
  PerRun<float> crowding;

  /// That of the first objective is lexicographic.
  ECOTOPE_FN int* order(int run, int objective) const { return orders[run] + column(objective); }
  ECOTOPE_FN int* place(int run, int objective) const { return places[run] + column(objective); }
  ECOTOPE_FN float* level(int run, int objective) const { return levels[run] + column(objective); }

  /// The fronts of the members from `at` on, which are `front` so far, given the earlier one
  /// `rival`.
  template <class Real>
  ECOTOPE_FN Real behind(int run, int rival, float rival_front, int at, Real front) const {
    MaskOf<Real> dominated = level(run, 1)[rival] <= Lanes<Real>::load(level(run, 1) + at);
    for (int k = 2; k < pool.objective_dim; ++k)
      dominated = dominated && level(run, k)[rival] <= Lanes<Real>::load(level(run, k) + at);
    return max(front, select(dominated, rival_front + 1.0f, 0.0f));
  }

 private:
  ECOTOPE_FN i64 column(int objective) const { return i64{objective} * capacity; }
};

/// After each stable sort by an objective, from the last to the first.
struct NoteOrder {
  static constexpr Shape shape = Shape::item;
  ParetoTables tables;
  int objective;
  PerRun<u64> keys;
  PerRun<int> members;

  ECOTOPE_FN void operator()(int run, int at) const {
    if (at >= tables.pool.count[run]) return;
    const int member = tables.order(run, objective)[at] = members[run][at];
    if (objective > 0) {
      const bool tied = at > 0 && keys[run][at - 1] == keys[run][at];
      tables.place(run, objective)[member] =
          tied ? first_at_least(keys[run], at, keys[run][at]) : at;
      return;
    }
    tables.level(run, 0)[at] = 0.0f;
    for (int k = 1; k < tables.pool.objective_dim; ++k)
      tables.level(run, k)[at] = static_cast<float>(tables.place(run, k)[member]);
  }
};

/// Two objectives, in one serial pass: a member joins the first front whose latest is worse in the
/// second (Jensen 2003).
struct SweepFronts {
  static constexpr Shape shape = Shape::item;
  ParetoTables tables;
  PerRun<u64> latest;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    for (int at = 0, count = 0; at < tables.pool.count[run]; ++at) {
      const auto place = static_cast<u64>(static_cast<int>(tables.level(run, 1)[at]));
      const int front = first_at_least(latest[run], count, place + 1);
      latest[run][front] = place;
      count = max(count, front + 1);
      tables.level(run, 0)[at] = static_cast<float>(front);
    }
  }
};

/// Any number of objectives, a block at a time: this settles the block that starts at `first`.
struct SettleFronts {
  static constexpr Shape shape = Shape::team;
  ParetoTables tables;
  int first;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const int last = min(first + ParetoTables::block, tables.pool.count[run]);
    float* fronts = tables.level(run, 0);
    for (int rival = first; rival + 1 < last; ++rival) {
      const float rival_front = fronts[rival];
      const int begin = (rival + 1) / max_lanes * max_lanes;
      team.for_lanes(round_up(last, max_lanes) - begin, [&](auto lanes, int i) {
        const int at = begin + i;
        store_if(static_cast<u32>(rival) < lanes.count_from(at), fronts + at,
                 tables.behind(run, rival, rival_front, at, lanes.load(fronts + at)));
      });
    }
  }
};

/// And this puts all later members behind those of that block that dominate them.
struct PushFronts {
  static constexpr Shape shape = Shape::lanes;
  ParetoTables tables;
  int first;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int index) const {
    const int at = first + ParetoTables::block + index;
    if (at >= tables.pool.count[run]) return;
    float* fronts = tables.level(run, 0);
    Real front = lanes.load(fronts + at);
    for (int rival = first; rival < first + ParetoTables::block; ++rival)
      front = tables.behind(run, rival, fronts[rival], at, front);
    store(fronts + at, front);
  }
};

/// For a sort that groups the fronts, each in the order of one objective, from the first to the
/// last.
struct KeyByFront {
  static constexpr Shape shape = Shape::item;
  ParetoTables tables;
  int objective;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int at) const {
    if (at >= tables.pool.count[run]) return;
    const int member = ranking.members[run][at] = tables.order(run, objective)[at];
    if (objective == 0) tables.fronts[run][member] = static_cast<int>(tables.level(run, 0)[at]);
    ranking.keys[run][at] = tables.fronts[run][member];
  }
};

/// Adds the gap between a member's neighbours, as a share of its front's extent; the two ends get
/// infinity. After the last objective, `ranking` is the final one.
struct AddCrowding {
  static constexpr Shape shape = Shape::item;
  ParetoTables tables;
  int objective;
  PerRun<u64> fronts;
  PerRun<int> members;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int at) const {
    const int count = tables.pool.count[run];
    if (at >= count) return;
    const u64 front = fronts[run][at];
    const int first = first_at_least(fronts[run], at, front);
    const int last = at + first_at_least(fronts[run] + at, count - at, front + 1) - 1;
    const auto half_at = [&](int place) {
      return 0.5 * tables.pool.objective_of(run, members[run][place], objective);
    };
    const double extent = half_at(first) - half_at(last);
    const float gap = at == first || at == last ? infinity()
                      : extent > 0
                          ? static_cast<float>((half_at(at - 1) - half_at(at + 1)) / extent)
                          : 0.0f;
    const int member = members[run][at];
    float& crowding = tables.crowding[run][member];
    crowding = objective == 0 ? gap : crowding + gap;
    // Floats that are not negative order as their bits do.
    ranking.keys[run][member] = front << 32 | ~to_bits(abs(crowding));
    ranking.members[run][member] = member;
  }
};

}  // namespace ecotope

// Scores from the k nearest neighbours, and the archive of novelty search.
#pragma once

#include "kernels/neighbours/search.hpp"
#include "kernels/survival.hpp"

namespace ecotope {

/// A real gene or measure, or one value of a category.
struct Coordinate {
  int source;
  int value;  ///< -1 for a number
};

/// Turns a member into a point. Two categories that differ add 1 to the squared distance.
struct Embedding {
  const Coordinate* coordinates;
  int dim;
  bool of_genes;

  ECOTOPE_FN float operator()(const Population& members, int run, int member, int axis) const {
    const Coordinate coordinate = coordinates[axis];
    const float x = (of_genes ? members.genes_of(run, member)
                              : members.measures_of(run, member))[coordinate.source];
    if (coordinate.value < 0) return as_coordinate(x);
    return x == static_cast<float>(coordinate.value) ? 0.70710678f : 0.0f;
  }
};

/// Writes members to the rows of `points`, in the given order if there is one.
struct Embed {
  static constexpr Shape shape = Shape::team;
  Population members;
  PerRun<int> order;
  Embedding embedding;
  PointSet points;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    tiling.for_each(team, tile, members.count[run], embedding.dim, [&](int i, int axis) {
      const int member = order.data == nullptr ? i : order[run][i];
      points(run, points.begin(run) + i)[axis] = embedding(members, run, member, axis);
    });
  }
};

/// The table of points holds the archive, then the pool.
struct CountReferences {
  static constexpr Shape shape = Shape::item;
  const int* archived;
  const int* pooled;
  bool archive_only;
  int* count;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    count[run] = pooled[run] == 0 ? 0 : archived[run] + (archive_only ? 0 : pooled[run]);
  }
};

struct Novelty {
  float value;
  bool is_copy;  ///< of an archived point, or of an earlier child
  int outdone;   ///< neighbours with a lower objective
};

struct ScoreByNovelty {
  static constexpr Shape shape = Shape::item;
  Neighbours neighbours;
  Population archive;
  Population pool;
  bool local_competition;
  PerRun<Novelty> novelty;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int position) const {
    if (position >= neighbours.size(run)) return;
    const int member = neighbours.query(run, position);
    const int archived = archive.count[run];
    const int nearest = neighbours.index(run, position, 0);
    Novelty own{
        neighbours.mean_distance(run, position),
        nearest >= 0 && nearest < archived + member && neighbours.distance(run, position, 0) == 0,
        0};
    for (int rank = 0; local_competition && rank < neighbours.k; ++rank) {
      const int other = neighbours.index(run, position, rank);
      if (other < 0) break;
      const double theirs =
          other < archived ? archive.objective[run][other] : pool.objective[run][other - archived];
      own.outdone += theirs < pool.objective[run][member] ? 1 : 0;
    }
    novelty[run][member] = own;
    // Floats that are not negative order as their bits do.
    ranking.set(run, member, member,
                static_cast<double>(u64{to_bits(own.value)} << 8 | own.outdone));
  }
};

/// Pareto fronts of (novelty, neighbours outdone), in one pass over the members by falling novelty:
/// whoever dominates a member came before it, and outdoes at least as many.
struct ScoreByFront {
  static constexpr Shape shape = Shape::item;
  const int* count;
  PerRun<int> order;
  PerRun<Novelty> novelty;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    int deepest[max_neighbours + 1] = {};  // the last front among those that outdo at least so many
    Novelty before{-1.0f};
    int front = 0;
    for (int place = 0; place < count[run]; ++place) {
      const Novelty own = novelty[run][order[run][place]];
      if (own.value != before.value || own.outdone != before.outdone)
        front = deepest[own.outdone] + 1;
      for (int fewer = own.outdone; fewer >= 0 && deepest[fewer] < front; --fewer)
        deepest[fewer] = front;
      ranking.set(run, place, order[run][place], -front);
      before = own;
    }
  }
};

struct Admission {
  double threshold;
  i64 stalled;  ///< generations in a row that added nothing
};

struct NoveltyMetrics {
  double archive_size, novelty_threshold, novelty_mean;
};

/// Archives the children above the threshold. An adaptive one follows Lehman and Stanley: up by 20%
/// after a generation that adds many, down by 5% after `patience` generations that add none.
struct Admit {
  static constexpr Shape shape = Shape::team;
  Run* runs;
  Pool pool;
  PerRun<Novelty> novelty;
  Population archive;
  Embedding embedding;
  PointSet points;
  PerRun<int> admitted;
  Admission* admission;
  bool adaptive;
  int many;
  int patience;
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    if (!runs[run].active()) return;
    const Population& members = pool.members;
    const int children = pool.children[run];
    const int first = archive.count[run];
    const double threshold = admission[run].threshold;
    const auto value_of = [&](int child) { return static_cast<double>(novelty[run][child].value); };
    const int added = team.select(
        children,
        [&](int child) { return value_of(child) > threshold && !novelty[run][child].is_copy; },
        [&](int child, int k) {
          admitted[run][k] = child;
          archive.copy_scores(run, first + k, members, child);
          archive.index[run][first + k] = first + k;
        });
    team.for_each(added, archive.stride / 4, [&](int k, int quad) {
      archive.quads_of(run, first + k)[quad] = members.quads_of(run, admitted[run][k])[quad];
    });
    team.for_each(added, embedding.dim, [&](int k, int axis) {
      points(run, first + k)[axis] = embedding(members, run, admitted[run][k], axis);
    });
    const double total = team.sum(children, value_of);
    team.once([&] {
      archive.count[run] = first + added;
      if (added > 0) runs[run].improved_at = runs[run].evaluations_after_batch();
      if (adaptive) adapt(admission[run], added);
      *reinterpret_cast<NoveltyMetrics*>(metrics[run]) = {
          static_cast<double>(first + added), admission[run].threshold,
          children > 0 ? total / children : static_cast<double>(not_a_number())};
    });
  }

 private:
  ECOTOPE_FN void adapt(Admission& state, int added) const {
    state.stalled = added == 0 ? state.stalled + 1 : 0;
    if (added > many) state.threshold *= 1.2;
    if (state.stalled >= patience) state = {state.threshold * 0.95, 0};
  }
};

/// With members in order of falling objective, those at least as fit as one are a prefix.
struct LimitToFitter {
  static constexpr Shape shape = Shape::item;
  const int* count;
  PerRun<u64> sorted_keys;
  PerRun<int> limits;

  ECOTOPE_FN void operator()(int run, int place) const {
    if (place >= count[run]) return;
    limits[run][place] = first_at_least(sorted_keys[run], count[run], sorted_keys[run][place] + 1);
  }
};

struct ScoreByDominatedNovelty {
  static constexpr Shape shape = Shape::item;
  Neighbours neighbours;
  PerRun<int> order;
  Ranking ranking;

  ECOTOPE_FN void operator()(int run, int position) const {
    if (position >= neighbours.size(run)) return;
    const int place = neighbours.query(run, position);
    ranking.set(run, place, order[run][place],
                static_cast<double>(neighbours.mean_distance(run, position)));
  }
};

}  // namespace ecotope

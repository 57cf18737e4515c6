// Exact k nearest neighbours, a query in each lane. A squared distance is the same chain of fma
// over the axes in every kernel, so they all order points alike.
#pragma once

#include "kernels/neighbours/nearest_list.hpp"
#include "kernels/neighbours/tree.hpp"

namespace ecotope {

struct Queries {
  PointSet points;
  /// The queries are rows of the searched table, and none is its own neighbour.
  bool among_points = false;
  /// Null, or for each query the index below which its neighbours must be.
  PerRun<int> limits;
  /// Without, the only index to rely on is that of a first neighbour at distance zero.
  bool with_indices = true;
  /// They are the last search's queries again, so its order still serves.
  bool unchanged = false;
};

/// The searched points lie in two trees: a large one that is seldom rebuilt, and one for the rest.
inline constexpr int tree_count = 2;

/// The queries in the order of the search, with what it found for them.
struct Neighbours {
  enum Column {
    number,
    self,
    limit,
    home,
    window = home + tree_count,
    coordinates = window + tree_count
  };

  Tiled<float> queries;  ///< by Column; integers are kept as their bits
  Tiled<float> found;
  PerRun<int> count;
  int k;

  ECOTOPE_FN int size(int run) const { return *count[run]; }
  /// Which query stands at this position.
  ECOTOPE_FN int query(int run, int position) const {
    return static_cast<int>(to_bits(queries(run, position)[number]));
  }
  ECOTOPE_FN float distance(int run, int position, int rank) const {
    return sqrt(found(run, position)[rank]);
  }
  /// -1 where there are too few points.
  ECOTOPE_FN int index(int run, int position, int rank) const {
    const float tag = found(run, position)[k + rank];
    return tag < infinity() ? tagged_index(tag) : -1;
  }

  /// Infinite without any neighbour.
  ECOTOPE_FN float mean_distance(int run, int position) const {
    float sum = 0;
    int rank = 0;
    for (; rank < k && found(run, position)[rank] < infinity(); ++rank)
      sum += distance(run, position, rank);
    return rank > 0 ? sum / static_cast<float>(rank) : infinity();
  }

  /// A query's window is four such blocks, of which any two hold k points besides itself.
  ECOTOPE_FN int window_block() const { return k / 2 + 1; }
};

/// Lays the queries out for lanes. The last one is repeated to fill its vector.
struct ArrangeQueries {
  static constexpr Shape shape = Shape::team;
  Queries given;
  PerRun<int> sorted_rows;  ///< null keeps the given order
  PerRun<u64> sorted_keys;
  int sorted_by;  ///< which tree
  Tree trees[tree_count];
  Neighbours out;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    const int size = given.points.size(run);
    if (tile * tiling.rows >= round_up(size, max_lanes)) return;
    const int first = given.points.begin(run);
    const auto row_at = [&](int i) {
      return sorted_rows.data == nullptr ? first + min(i, size - 1)
                                         : sorted_rows[run][min(i, size - 1)];
    };
    tiling.for_each(team, tile, round_up(size, max_lanes), [&](int i) {
      prefetch(given.points(run, row_at(i + 16)));
      const int row = row_at(i);
      const float* point = given.points(run, row);
      const Columns<float> query = out.queries(run, i);
      query[Neighbours::number] = from_bits(static_cast<u32>(row - first));
      query[Neighbours::self] = given.among_points ? index_tag(row) : 0.0f;
      query[Neighbours::limit] =
          given.limits.data == nullptr ? infinity() : index_tag(given.limits[run][row - first]);
      for (int axis = 0; axis < given.points.dim; ++axis)
        query[Neighbours::coordinates + axis] = point[axis];
    });
    for (int which = 0; which < tree_count; ++which) {
      if (trees[which].size(run) > 0) find_homes(team, run, tile, which, row_at);
    }
  }

 private:
  template <class Team, class RowAt>
  ECOTOPE_FN void find_homes(const Team& team, int run, int tile, int which, RowAt row_at) const {
    const Tree& tree = trees[which];
    const int size = given.points.size(run);
    const auto sorted_key = [&](int i) { return sorted_keys[run][min(i, size - 1)]; };
    const int first = tile * tiling.rows;
    const int count = min(tiling.rows, round_up(size, max_lanes) - first);
    int range[2] = {0, tree.size(run) - 1};
    if (which == sorted_by) {
      const u64 ends[2] = {sorted_key(first), sorted_key(first + count - 1)};
      tree.find_homes(run, ends, range[0], range[1], range);
    }
    constexpr int together = 8;
    const int block = out.window_block();
    team.for_each(divide_up(count, together), [&](int group) {
      const auto position = [&](int k) { return first + min(group * together + k, count - 1); };
      u64 keys[together];
      int homes[together];
      ECOTOPE_UNROLL
      for (int k = 0; k < together; ++k) {
        keys[k] = which == sorted_by ? sorted_key(position(k))
                                     : tree.key_of(run, given.points(run, row_at(position(k))));
      }
      tree.find_homes(run, keys, range[0], range[1], homes);
      ECOTOPE_UNROLL
      for (int k = 0; k < together; ++k) {
        const Columns<float> query = out.queries(run, position(k));
        const int window = max(0, min(homes[k] - 2 * block, tree.size(run) - 4 * block));
        query[Neighbours::home + which] = from_bits(static_cast<u32>(homes[k]));
        query[Neighbours::window + which] = from_bits(static_cast<u32>(window));
      }
    });
  }
};

/// For at most `Dim` dimensions. Lanes hold queries that are close in Morton order, and walk the
/// tree together: from their own leaf outwards, into each box that any of them wants.
template <int Dim, int Capacity, bool Indices>
struct SearchTrees {
  static constexpr Shape shape = Shape::lanes;
  Tree trees[tree_count];
  Neighbours out;
  int dim;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int position) const {
    if (position >= out.size(run)) return;
    const Columns<float> query = out.queries(run, position);
    Real x[Dim] = {};
    for_each_axis(
        [&](int axis) { x[axis] = lanes.load(query.at(Neighbours::coordinates + axis)); });
    const Real limit = lanes.load(query.at(Neighbours::limit));

    Real bound = infinity();
    for (int which = 0; which < tree_count; ++which) {
      if (trees[which].size(run) < 4 * out.window_block()) continue;
      const BitsOf<Real> window = to_bits(lanes.load(query.at(Neighbours::window + which)));
      bound = min(bound, first_bound(trees[which], run, window, x, limit));
    }
    NearestList<Real, Capacity, Indices> list(out.k, bound, lanes.load(query.at(Neighbours::self)),
                                              limit);
    for (int which = 0; which < tree_count; ++which) {
      if (trees[which].size(run) == 0) continue;
      const auto home =
          static_cast<int>(to_bits(query.at(Neighbours::home + which)[lanes.width / 2]));
      walk(trees[which], run, trees[which].leaf_of(run, home), x, list);
    }
    list.write(out.found(run, position));
  }

 private:
  template <class Body>
  ECOTOPE_FN void for_each_axis(Body body) const {
    ECOTOPE_UNROLL
    for (int axis = 0; axis < Dim; ++axis) {
      if (axis >= dim) break;
      body(axis);
    }
  }

  /// Any k points bound the k-th distance. Those beside the query in Morton order do it well, on
  /// the side where the curve does not jump.
  template <class Real>
  ECOTOPE_FN Real first_bound(const Tree& tree, int run, BitsOf<Real> window, const Real (&x)[Dim],
                              Real limit) const {
    const typename Lanes<Real>::Rows rows(tree.points[run], window, tree.stride());
    Real bound = infinity(), previous = infinity();
    for (int block = 0, column = 0; block < 4; ++block) {
      Real farthest = 0.0f;
      for (int i = 0; i < out.window_block(); ++i, column += tree.stride()) {
        Real quad[4], squares = 0.0f;
        rows.load_quad(column, quad);
        const MaskOf<Real> allowed = quad[0] < limit;
        for_each_axis([&](int axis) {
          if (axis % 4 == 3) rows.load_quad(column + axis + 1, quad);
          const Real gap = x[axis] - quad[(axis + 1) % 4];
          squares = fma(gap, gap, squares);
        });
        farthest = max(farthest, select(allowed, squares, infinity()));
      }
      bound = min(bound, max(previous, farthest));
      previous = farthest;
    }
    return bound;
  }

  template <class Real>
  ECOTOPE_FN void walk(const Tree& tree, int run, int leaf, const Real (&x)[Dim],
                       NearestList<Real, Capacity, Indices>& list) const {
    const TreeNode* nodes = tree.nodes[run];
    int pending[96];  // up to 7 children on each of 13 levels, for 2^30 points
    int waiting = 0;
    pending[waiting++] = leaf;
    for (int searched = leaf;;) {
      // Finding a leaf and scanning it are separate loops, so that a warp scans together.
      int wanted = -1;
      while (wanted < 0 && (waiting > 0 || nodes[searched].parent >= 0)) {
        int node = 0, skipped = -1;
        if (waiting == 0) {
          skipped = searched;
          node = searched = nodes[searched].parent;
        } else {
          node = pending[--waiting];
          if (!any(wants_box(tree.box(run, node), tree.stride(), x, list))) continue;
        }
        if (node < tree.leaf_capacity) {
          wanted = node;
          break;
        }
        for (int child = nodes[node].last - 1; child >= nodes[node].first; --child) {
          pending[waiting] = child;
          waiting += child != skipped ? 1 : 0;
        }
      }
      if (wanted < 0) return;
      const float* end = tree.point(run, nodes[wanted].last);
      for (const float* point = tree.point(run, nodes[wanted].first); point != end;
           point += tree.stride()) {
        const auto* quads = reinterpret_cast<const Quad*>(point);
        Real squares = 0.0f;
        for_each_axis([&](int axis) {
          const Real gap = x[axis] - quads[(axis + 1) / 4].values[(axis + 1) % 4];
          squares = fma(gap, gap, squares);
        });
        if (any(list.within(squares))) list.offer(squares, quads[0].values[0]);
      }
    }
  }

  /// Rounding is monotonic, so no point in the box has a smaller computed distance.
  template <class Real>
  ECOTOPE_FN MaskOf<Real> wants_box(const float* box, int stride, const Real (&x)[Dim],
                                    const NearestList<Real, Capacity, Indices>& list) const {
    const auto* least = reinterpret_cast<const Quad*>(box);
    const auto* greatest = reinterpret_cast<const Quad*>(box + stride);
    Real squares = 0.0f;
    for_each_axis([&](int axis) {
      const int quad = (axis + 1) / 4, place = (axis + 1) % 4;
      const Real gap =
          x[axis] - clamp(x[axis], least[quad].values[place], greatest[quad].values[place]);
      squares = fma(gap, gap, squares);
    });
    return list.wants(squares, least[0].values[0]);
  }
};

/// For many dimensions: every point from `begin` to `end`, in tiles whose sums stay in registers.
/// A launch goes on from the lists that the one before left, so that each can keep to a cache's
/// worth.
template <int Capacity>
struct SearchAll {
  static constexpr Shape shape = Shape::lanes;
  PointSet points;
  Neighbours out;
  int begin, end;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int position) const {
    const int size = min(points.size(run), end);
    if (position >= out.size(run) || (begin > 0 && begin >= size)) return;
    constexpr int tile = 8;
    const Columns<float> query = out.queries(run, position);
    NearestList<Real, Capacity> list(out.k, infinity(), lanes.load(query.at(Neighbours::self)),
                                     lanes.load(query.at(Neighbours::limit)));
    if (begin > 0) list.read(out.found(run, position));
    const int quads = points.stride() / 4;
    for (int first = begin; first < size; first += tile) {
      Real squares[tile];
      const Quad* rows[tile];
      ECOTOPE_UNROLL
      for (int i = 0; i < tile; ++i) {
        squares[i] = 0.0f;
        rows[i] = reinterpret_cast<const Quad*>(points(run, min(first + i, size - 1)));
      }
      for (int quad = 0; quad < quads; ++quad) {
        ECOTOPE_UNROLL
        for (int place = 0; place < 4; ++place) {
          const Real x = lanes.load(query.at(Neighbours::coordinates + 4 * quad + place));
          ECOTOPE_UNROLL
          for (int i = 0; i < tile; ++i) {
            const Real gap = x - rows[i][quad].values[place];
            squares[i] = fma(gap, gap, squares[i]);
          }
        }
      }
      Real nearest = squares[0];
      ECOTOPE_UNROLL
      for (int i = 1; i < tile; ++i) nearest = min(nearest, squares[i]);
      if (!any(list.within(nearest))) continue;
      for (int i = first; i < min(first + tile, size); ++i) {
        list.offer(squares[0], index_tag(i));
        ECOTOPE_UNROLL
        for (int next = 1; next < tile; ++next) squares[next - 1] = squares[next];
      }
    }
    list.write(out.found(run, position));
  }
};

/// The points that the second tree holds: those after the first tree's.
struct CountRecent {
  static constexpr Shape shape = Shape::item;
  PointSet points;
  PerRun<int> settled;
  int* recent;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    recent[run] = max(0, points.size(run) - *settled[run]);
  }
};

/// Writes k values for each query, in the queries' own order. Either output may be null.
struct ListNeighbours {
  static constexpr Shape shape = Shape::item;
  Neighbours neighbours;
  PerRun<int> indices;
  PerRun<float> distances;

  ECOTOPE_FN void operator()(int run, int position) const {
    if (position >= neighbours.size(run)) return;
    const i64 first = i64{neighbours.query(run, position)} * neighbours.k;
    for (int rank = 0; rank < neighbours.k; ++rank) {
      if (indices.data != nullptr)
        indices[run][first + rank] = neighbours.index(run, position, rank);
      if (distances.data != nullptr)
        distances[run][first + rank] = neighbours.distance(run, position, rank);
    }
  }
};

}  // namespace ecotope

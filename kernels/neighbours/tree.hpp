// A tree of bounding boxes over points in Morton order, for few dimensions.
//
// Each level groups the one below. A group may begin anywhere within its window of positions, and
// does so where the Morton curve makes its largest jump. So every level's size is known beforehand,
// all its nodes are built at once, and boxes rarely straddle a jump. Boxes are the points' own, so
// searches are exact whatever the order; the order decides only how fast they are.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/neighbours/points.hpp"

namespace ecotope {

inline constexpr int max_tree_dim = 8;

/// Morton codes of at least 20 bits for each axis, in as many words as that takes.
struct MortonCode {
  int dim;
  int words;
  int bits;           ///< of each axis in one word
  const u64* spread;  ///< for each byte, its bits `dim` places apart

  ECOTOPE_FN int key_bits() const { return dim * bits; }

  /// The coarsest bit in which two points differ, counted through all the words.
  template <class Cell>
  ECOTOPE_FN int jump(Cell a, Cell b) const {
    int largest = 0;
    for (int axis = 0; axis < dim; ++axis) {
      const u32 differing = a(axis) ^ b(axis);
      const auto exponent = static_cast<int>(to_bits(static_cast<double>(differing)) >> 52);
      largest = max(largest, exponent * max_tree_dim + axis);
    }
    return largest;
  }

  /// Word 0 is the least significant.
  template <class Cell>
  ECOTOPE_FN u64 word(int which, Cell cell) const {
    u64 key = 0;
    for (int axis = 0; axis < dim; ++axis) {
      const u32 field = cell(axis) >> (which * bits) & ~0U >> (32 - bits);
      u64 spaced = spread[field & 0xFF];
      ECOTOPE_UNROLL
      for (int bit = 8; bit < 32; bit += 8)
        spaced |= spread[field >> bit & 0xFF] << (bit * dim & 63);
      key |= spaced << axis;
    }
    return key;
  }
};

/// The largest ordered keys of each axis's coordinates, and of their negatives.
struct TreeBounds {
  u64 highest[max_tree_dim];
  u64 negated_lowest[max_tree_dim];
};

/// The cube that Morton cells divide.
struct MortonCube {
  double lower[max_tree_dim];
  double cells_per_unit;
  double last_cell;

  ECOTOPE_FN auto cell_of(const float* point) const {
    return [this, point](int axis) {
      const double position = (static_cast<double>(point[axis]) - lower[axis]) * cells_per_unit;
      const double inside = position > 0 ? position : 0;
      return static_cast<u32>(static_cast<i64>(inside < last_cell ? inside : last_cell));
    };
  }
};

struct alignas(16) TreeNode {
  int first, last;  ///< its points, or its children
  int parent;       ///< -1 at the root
  int jump;         ///< before its first point
};

struct Tree {
  static constexpr int leaf_size = 16;  ///< on average, as is the next
  static constexpr int fan_out = 4;

  MortonCode code;
  int leaf_capacity;  ///< nodes are stored level by level, the leaves first
  PerRun<int> count;
  PerRun<TreeBounds> bounds;
  PerRun<MortonCube> cube;
  PerRun<u64> keys;      ///< the most significant word, sorted
  PerRun<float> points;  ///< in Morton order: each an index tag, then its coordinates
  PerRun<int> jumps;
  PerRun<TreeNode> nodes;
  PerRun<float> boxes;  ///< two such rows for each node: the least values, then the greatest

  ECOTOPE_FN int size(int run) const { return count.data == nullptr ? 0 : *count[run]; }
  ECOTOPE_FN int stride() const { return round_up(code.dim + 1, 4); }
  ECOTOPE_FN float* point(int run, int position) const {
    return points[run] + i64{position} * stride();
  }
  ECOTOPE_FN float* box(int run, int node) const { return boxes[run] + i64{node} * 2 * stride(); }

  ECOTOPE_FN u64 key_of(int run, const float* coordinates) const {
    return code.word(code.words - 1, cube[run]->cell_of(coordinates));
  }

  /// For each key, the first position from `first` on whose key is not below it, but at most
  /// `last`. The searches go in step, so that their loads overlap.
  template <int Count>
  ECOTOPE_FN void find_homes(int run, const u64 (&sought)[Count], int first, int last,
                             int (&homes)[Count]) const {
    ECOTOPE_UNROLL
    for (int i = 0; i < Count; ++i) homes[i] = first;
    for (int length = last - first + 1; length > 1; length -= length / 2) {
      const u64* middle = keys[run] + length / 2 - 1;
      // A mask, because a branch here would be mispredicted half the time.
      ECOTOPE_UNROLL
      for (int i = 0; i < Count; ++i)
        homes[i] += length / 2 & -static_cast<int>(middle[homes[i]] < sought[i]);
    }
  }

  ECOTOPE_FN int leaf_of(int run, int position) const {
    const int leaf = position / leaf_size;
    return position < nodes[run][leaf].last ? leaf : leaf + 1;
  }
};

struct BoundPoints {
  static constexpr Shape shape = Shape::team;
  static constexpr int strand = 8;  ///< points for each bid
  Tree tree;
  PointSet points;
  Tiling tiling;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    const int size = points.size(run);
    tiling.for_each(team, tile, divide_up(size, strand), [&](int i) {
      const int rows = min(strand, size - i * strand);
      for (int axis = 0; axis < points.dim; ++axis) {
        float lowest = infinity(), highest = -infinity();
        for (int row = 0; row < rows; ++row) {
          const float x = points(run, points.begin(run) + i * strand + row)[axis];
          lowest = min(lowest, x);
          highest = max(highest, x);
        }
        atomic_max(&tree.bounds[run]->highest[axis], ordered_key(static_cast<double>(highest)));
        atomic_max(&tree.bounds[run]->negated_lowest[axis],
                   ordered_key(static_cast<double>(-lowest)));
      }
    });
  }
};

/// Turns the bounds into a cube, and clears them for the next build.
struct FitCube {
  static constexpr Shape shape = Shape::item;
  Tree tree;
  PointSet points;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    *tree.count[run] = points.size(run);
    if (points.size(run) == 0) return;
    MortonCube& cube = *tree.cube[run];
    double side = 0;
    for (int axis = 0; axis < points.dim; ++axis) {
      cube.lower[axis] = -from_ordered_key(tree.bounds[run]->negated_lowest[axis]);
      const double length = from_ordered_key(tree.bounds[run]->highest[axis]) - cube.lower[axis];
      side = length > side ? length : side;
    }
    cube.last_cell = static_cast<double>((1ULL << min(32, tree.code.words * tree.code.bits)) - 1);
    cube.cells_per_unit = side > 0 ? cube.last_cell / side : 0;
    *tree.bounds[run] = {};
  }
};

/// One word of the codes of some points, for a pass of a sort that starts with word 0.
struct WriteMortonKeys {
  static constexpr Shape shape = Shape::team;
  Tree tree;
  PointSet points;
  Tiling tiling;
  int word;
  PerRun<int> sorted_rows;  ///< from the pass before
  PerRun<u64> keys;
  PerRun<int> rows;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    const MortonCube& cube = *tree.cube[run];
    tiling.for_each(team, tile, points.size(run), [&](int i) {
      const int row = word == 0 ? points.begin(run) + i : sorted_rows[run][i];
      rows[run][i] = row;
      keys[run][i] = tree.code.word(word, cube.cell_of(points(run, row)));
    });
  }
};

struct GatherPoints {
  static constexpr Shape shape = Shape::team;
  Tree tree;
  PointSet points;
  Tiling tiling;
  PerRun<int> sorted_rows;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    const MortonCube& cube = *tree.cube[run];
    const int size = tree.size(run);
    tiling.for_each(team, tile, size, [&](int i) {
      prefetch(points(run, sorted_rows[run][min(i + 16, size - 1)]));
      const float* own = points(run, sorted_rows[run][i]);
      const float* before = points(run, sorted_rows[run][max(i - 1, 0)]);
      float* to = tree.point(run, i);
      to[0] = index_tag(sorted_rows[run][i]);
      for (int axis = 0; axis < points.dim; ++axis) to[1 + axis] = own[axis];
      tree.jumps[run][i] = tree.code.jump(cube.cell_of(before), cube.cell_of(own));
    });
  }
};

/// Builds the levels from `first_level` to `last_level`. More than one need a single tile.
struct GroupLevels {
  static constexpr Shape shape = Shape::team;
  Tree tree;
  Tiling tiling;
  int first_level, last_level;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int tile) const {
    Level level{0, 0, tree.size(run), Tree::leaf_size};
    int capacity = tree.leaf_capacity;
    for (int depth = 0; depth <= last_level && (depth == 0 || level.members > 1); ++depth) {
      if (depth >= first_level) {
        tiling.for_each(team, tile, level.size(), [&](int i) { group(run, level, i); });
      }
      level = {level.first_node + capacity, level.first_node, level.size(), Tree::fan_out};
      capacity = divide_up(capacity, Tree::fan_out);
    }
  }

 private:
  struct Level {
    int first_node, first_member, members, window;

    ECOTOPE_FN bool leaves() const { return first_node == 0; }
    ECOTOPE_FN int size() const { return divide_up(members, window); }
  };

  ECOTOPE_FN int jump_before(int run, const Level& level, int member) const {
    return level.leaves() ? tree.jumps[run][member] : tree.nodes[run][member].jump;
  }

  ECOTOPE_FN int first_member_of(int run, const Level& level, int group) const {
    if (group == 0) return level.first_member;
    if (group == level.size()) return level.first_member + level.members;
    const int before_window = level.first_member + (group - 1) * level.window;
    int best = 0;
    for (int i = 1; i <= level.window; ++i) {
      best = max(best, jump_before(run, level, before_window + i) << 8 | i);
    }
    return before_window + (best & 0xFF);
  }

  ECOTOPE_FN void group(int run, const Level& level, int i) const {
    const int node = level.first_node + i;
    const int first = first_member_of(run, level, i);
    const int last = first_member_of(run, level, i + 1);
    tree.nodes[run][node] = {first, last, -1, jump_before(run, level, first)};
    for (int child = first; child < last && !level.leaves(); ++child)
      tree.nodes[run][child].parent = node;
    const int quads = tree.stride() / 4;
    for (int quad = 0; quad < quads; ++quad) {
      Quad least{infinity(), infinity(), infinity(), infinity()};
      Quad greatest{-infinity(), -infinity(), -infinity(), -infinity()};
      for (int member = first; member < last; ++member) {
        const auto* rows = reinterpret_cast<const Quad*>(level.leaves() ? tree.point(run, member)
                                                                        : tree.box(run, member));
        const Quad low = rows[quad], high = rows[level.leaves() ? quad : quads + quad];
        ECOTOPE_UNROLL
        for (int k = 0; k < 4; ++k) {
          least.values[k] = min(least.values[k], low.values[k]);
          greatest.values[k] = max(greatest.values[k], high.values[k]);
        }
      }
      reinterpret_cast<Quad*>(tree.box(run, node))[quad] = least;
      reinterpret_cast<Quad*>(tree.box(run, node))[quads + quad] = greatest;
    }
  }
};

}  // namespace ecotope

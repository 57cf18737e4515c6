#include "host/problems/wall_lists.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace ecotope {
namespace {

/// Up to here, testing every wall is quicker than fetching each lane's own.
constexpr size_t few_walls = 48;
constexpr double max_cells = 1 << 16;
constexpr double max_entries = 1 << 20;

Wall wall_of(const Segment& s) {
  return Wall::between(static_cast<float>(s.from[0]), static_cast<float>(s.from[1]),
                       static_cast<float>(s.to[0]), static_cast<float>(s.to[1]));
}

double length(double x, double y) { return std::sqrt(x * x + y * y); }

/// Joins each segment to one that ends where it starts, if the joint is straight to a thousandth of
/// a unit. Mazes drawn square by square are mostly such pieces.
std::vector<Segment> join_straight(std::vector<Segment> segments) {
  for (Segment& s : segments) {
    if (s.to < s.from) std::swap(s.from, s.to);
  }
  std::ranges::stable_sort(segments, {}, &Segment::from);
  std::vector<Segment> joined;
  std::vector<double> bends;  // how far each has moved from its pieces, at most
  std::multimap<Point, size_t> by_end;
  for (const Segment& piece : segments) {
    const auto [first, last] = by_end.equal_range(piece.from);
    const auto bend_after = [&](size_t i) {
      const Point& a = joined[i].from;
      const double dx = piece.to[0] - a[0], dy = piece.to[1] - a[1];
      return bends[i] +
             std::abs(dx * (piece.from[1] - a[1]) - dy * (piece.from[0] - a[0])) / length(dx, dy);
    };
    auto match = first;
    for (int tried = 0; match != last && !(bend_after(match->second) < 1e-3); ++match) {
      if (++tried == 16) match = std::prev(last);
    }
    size_t own = joined.size();
    if (match == last) {
      joined.push_back(piece);
      bends.push_back(0);
    } else {
      own = match->second;
      bends[own] = bend_after(own);
      joined[own].to = piece.to;
      by_end.erase(match);
    }
    by_end.emplace(piece.to, own);
  }
  return joined;
}

struct Grid {
  std::array<Range, 2> area;
  double side;

  int cells_along(int axis) const {
    return static_cast<int>((area[axis].upper - area[axis].lower) / side) + 1;
  }
  double centre(int axis, int cell) const { return area[axis].lower + (cell + 0.5) * side; }

  /// The cells, first and last, within `reach` of the segment's extent along an axis.
  std::pair<int, int> cells_near(const Segment& s, int axis, double reach) const {
    const auto cell = [&](double x) {
      return std::clamp(static_cast<int>((x - area[axis].lower) / side), 0, cells_along(axis) - 1);
    };
    return {cell(std::min(s.from[axis], s.to[axis]) - reach),
            cell(std::max(s.from[axis], s.to[axis]) + reach)};
  }
};

/// The finest grid whose lists stay small. A robot outside it is out of every wall's range.
Grid choose_grid(const std::vector<Segment>& segments, double range) {
  Grid grid{extent_of(segments), range / 12};
  for (Range& axis : grid.area) axis = {axis.lower - range, axis.upper + range};
  for (;; grid.side *= 1.25) {
    double entries = 0;
    for (const Segment& s : segments) {
      const auto [left, right] = grid.cells_near(s, 0, range);
      const auto [bottom, top] = grid.cells_near(s, 1, range);
      entries += (right - left + 1.0) * (top - bottom + 1.0);
    }
    if (entries <= max_entries && 1.0 * grid.cells_along(0) * grid.cells_along(1) <= max_cells)
      return grid;
  }
}

}  // namespace

WallLists list_walls(std::vector<Segment> segments, double range) {
  WallLists lists;
  if (segments.size() > few_walls) segments = join_straight(std::move(segments));
  if (segments.size() <= few_walls) {
    for (const Segment& segment : segments) lists.walls.push_back({wall_of(segment)});
    lists.index.count = static_cast<int>(segments.size());
    return lists;
  }

  const Grid grid = choose_grid(segments, range);
  const int columns = grid.cells_along(0), rows = grid.cells_along(1);
  const double cell_radius = 0.7072 * grid.side + 0.1;  // with room for float32's rounding
  std::vector<std::vector<ListedWall>> near(static_cast<size_t>(columns) * rows);
  for (const Segment& segment : segments) {
    const Wall wall = wall_of(segment);
    const auto [left, right] = grid.cells_near(segment, 0, range + 0.1);
    const auto [bottom, top] = grid.cells_near(segment, 1, range + 0.1);
    for (int row = bottom; row <= top; ++row) {
      for (int column = left; column <= right; ++column) {
        const Vector2<float> centre{static_cast<float>(grid.centre(0, column)),
                                    static_cast<float>(grid.centre(1, row))};
        const double least = sqrt(wall.squared_distance(wall.point(centre))) - cell_radius;
        if (least < range)
          near[row * columns + column].push_back({wall, static_cast<float>(least)});
      }
    }
  }
  // An end marker is a real wall, because lanes that are done still test what they read.
  const ListedWall end{wall_of(segments.front()), infinity()};
  size_t longest = 0;
  for (std::vector<ListedWall>& list : near) {
    std::ranges::stable_sort(list, {}, &ListedWall::least_distance);
    lists.cells.push_back({from_bits(static_cast<u32>(lists.walls.size()))});
    lists.walls.insert(lists.walls.end(), list.begin(), list.end());
    lists.walls.push_back(end);
    longest = std::max(longest, list.size());
  }
  lists.walls.insert(lists.walls.end(), longest, end);
  lists.index = {.origin_x = static_cast<float>(grid.centre(0, 0)),
                 .origin_y = static_cast<float>(grid.centre(1, 0)),
                 .cells_per_unit = static_cast<float>(1 / grid.side),
                 .columns = columns,
                 .rows = rows};
  return lists;
}

}  // namespace ecotope

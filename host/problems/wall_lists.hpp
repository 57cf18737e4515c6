#pragma once

#include "host/engine/problem_info.hpp"
#include "kernels/wall_index.hpp"

namespace ecotope {

/// A WallIndex, and the tables that its pointers are to be set to.
struct WallLists {
  WallIndex index{};
  std::vector<ListedWall> walls;
  std::vector<Quad> cells;
};

/// For robots that see as far as `range`.
WallLists list_walls(std::vector<Segment> segments, double range);

}  // namespace ecotope

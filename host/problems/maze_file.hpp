#pragma once

#include <string_view>
#include <vector>

#include "host/engine/problem_info.hpp"

namespace ecotope {

struct MazeFile {
  std::vector<Segment> walls;
  Point start, goal;
  double heading;
  int steps = 400;
  bool freezes = false;
};

/// Takes the three formats of docs/mazes.md. `source` names the text in messages.
MazeFile parse_maze(std::string_view text, const fs::path& source);

}  // namespace ecotope

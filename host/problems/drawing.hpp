#pragma once

#include <string_view>

#include "host/engine/problem_info.hpp"

namespace ecotope {

/// A grid maze. Squares run row by row from the bottom, with a border of walls added.
struct Drawing {
  int width = 0;
  int height = 0;
  std::vector<char> open;
  int start = -1;
  int goal = -1;

  /// Counted from the drawing's bottom left square.
  Point position(int square) const;
  /// The edges between walls and floor.
  std::vector<Segment> outline() const;
};

/// `source` names the text in messages.
Drawing parse_drawing(std::string_view text, const fs::path& source);

}  // namespace ecotope

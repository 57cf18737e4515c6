#include "host/problems/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/text.hpp"

namespace ecotope {
namespace {

constexpr size_t max_side = 2048;

std::string_view without_trailing_space(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

}  // namespace

Point Drawing::position(int square) const {
  const int row = square / width;
  return {square % width - 1.0, row - 1.0};
}

std::vector<Segment> Drawing::outline() const {
  std::vector<Segment> edges;
  for (int square = 0; square + width < std::ssize(open); ++square) {
    const auto [x, y] = position(square);
    if (open[square] != open[square + 1]) edges.push_back({{x + 0.5, y - 0.5}, {x + 0.5, y + 0.5}});
    if (open[square] != open[square + width])
      edges.push_back({{x - 0.5, y + 0.5}, {x + 0.5, y + 0.5}});
  }
  return edges;
}

Drawing parse_drawing(std::string_view text, const fs::path& source) {
  const auto fail = [&](long line, const std::string& message) {
    throw InputError(source, fmt::format("line {}: {}", line, message));
  };
  std::vector<std::pair<long, std::string_view>> rows;
  size_t longest = 0;
  for (long number = 0; const std::string_view line : split_lines(text)) {
    ++number;
    if (without_trailing_space(line).empty()) continue;
    if (!rows.empty() && rows.back().first + 1 != number) {
      fail(number - 1, "an empty line lies inside the drawing; draw floor as .");
    }
    rows.emplace_back(number, without_trailing_space(line));
    longest = std::max(longest, rows.back().second.size());
    if (longest > max_side || rows.size() > max_side)
      fail(number, fmt::format("the limit is {0} by {0} squares", max_side));
  }

  Drawing drawing{static_cast<int>(longest) + 2, static_cast<int>(rows.size()) + 2};
  drawing.open.resize(static_cast<size_t>(drawing.width) * drawing.height);
  for (int y = drawing.height - 1; const auto& [number, row] : rows) {
    --y;
    // Where floor is drawn as spaces, an editor may have trimmed them.
    if (row.size() < longest && text.find('.') != text.npos) {
      fail(number,
           fmt::format("the row has {} squares, but the longest has {}", row.size(), longest));
    }
    for (size_t x = 0; x < longest; ++x) {
      const char symbol = x < row.size()
                              ? static_cast<char>(std::toupper(static_cast<unsigned char>(row[x])))
                              : ' ';
      const int square = y * drawing.width + static_cast<int>(x) + 1;
      if (std::string_view("#. SG").find(symbol) == std::string_view::npos) {
        fail(
            number,
            fmt::format("column {} is none of # (wall), . or space (floor), S (start) and G (goal)",
                        x + 1));
      }
      drawing.open[square] = symbol == '#' ? 0 : 1;
      if (symbol != 'S' && symbol != 'G') continue;
      int& place = symbol == 'S' ? drawing.start : drawing.goal;
      if (place >= 0) fail(number, fmt::format("there is a second {}", symbol));
      place = square;
    }
  }
  if (drawing.start < 0) throw InputError(source, "the drawing has no start, S");
  if (drawing.goal < 0) throw InputError(source, "the drawing has no goal, G");
  return drawing;
}

}  // namespace ecotope

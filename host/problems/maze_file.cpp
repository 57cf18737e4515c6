#include "host/problems/maze_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "host/text.hpp"

namespace ecotope {
namespace {

constexpr long max_walls = 100'000;
/// Beyond this, float32 positions are too coarse for the robot's steps.
constexpr double max_coordinate = 1e5;

struct Number {
  double value;
  long line;
  long on_line;  ///< how many its line has
};

/// Where a format has its wall count, and how many numbers come before its walls.
struct Format {
  size_t count_at;
  size_t header;
};
constexpr Format format_a{0, 6}, format_b{2, 10}, format_c{0, 8};

/// In "36,5 184" the comma cannot be told from a separator.
bool mixes_commas_with_other_separators(std::string_view line) {
  bool bare_comma = false, other = false;
  constexpr std::string_view separators = ",;| \t";
  for (size_t at = line.find_first_not_of(separators); at != line.npos;) {
    const size_t gap = line.find_first_of(separators, at);
    at = line.find_first_not_of(separators, gap);
    if (at == line.npos) break;
    const std::string_view between = line.substr(gap, at - gap);
    bare_comma |= between == ",";
    other |= between.find(',') == between.npos;
  }
  return bare_comma && other;
}

class MazeReader {
 public:
  MazeReader(std::string_view text, const fs::path& source) : source_(source) {
    for (long line = 1; const std::string_view content : split_lines(text)) {
      read_line(std::string(content.substr(0, content.find('#'))), line++);
    }
  }

  MazeFile maze() const {
    const Format format = choose_format();
    const auto point = [&](size_t at) { return Point{numbers_[at].value, numbers_[at + 1].value}; };
    const size_t at = format.count_at;
    MazeFile maze{{}, point(at + 1), point(at + 4), numbers_[at + 3].value};
    if (at > 0) {
      maze.freezes = numbers_[0].value != 0;
      maze.steps = static_cast<int>(numbers_[1].value);
      if (maze.steps < 1 || maze.steps != numbers_[1].value)
        fail(numbers_[1].line, "the steps must be a whole number above 0");
    }
    for (size_t i = format.header; i < numbers_.size(); i += 4)
      maze.walls.push_back({point(i), point(i + 2)});
    return maze;
  }

 private:
  [[noreturn]] void fail(long line, const std::string& message) const {
    throw InputError(source_, fmt::format("line {}: {}", line, message));
  }

  void read_line(std::string content, long line) {
    const bool ambiguous = mixes_commas_with_other_separators(content);
    std::ranges::replace_if(
        content, [](char c) { return c == ',' || c == ';' || c == '|'; }, ' ');
    std::istringstream words(content);
    const size_t first = numbers_.size();
    for (std::string word; words >> word;) {
      const std::optional<double> value = parse_number(word);
      const bool is_title =
          numbers_.empty() && std::isalpha(static_cast<unsigned char>(word[0])) != 0;
      if (!value && is_title) return;
      if (ambiguous)
        fail(line,
             "a comma may be a decimal mark; write numbers like 36.5, with one kind of separator");
      if (!value) fail(line, fmt::format("\"{}\" is not a number", excerpt(word)));
      if (!(std::abs(*value) <= max_coordinate)) {
        fail(line, fmt::format("{} is outside the limits of ±{}", excerpt(word), max_coordinate));
      }
      if (std::ssize(numbers_) >= 10 + 4 * max_walls)
        fail(line, fmt::format("the limit is {} walls", max_walls));
      numbers_.push_back({*value, line});
    }
    for (size_t i = first; i < numbers_.size(); ++i)
      numbers_[i].on_line = static_cast<long>(numbers_.size() - first);
  }

  /// How many numbers there are too many for the format's own wall count.
  double excess(Format format) const {
    const double walls = numbers_[format.count_at].value;
    if (walls < 0 || walls != std::floor(walls)) return no_limit;
    return static_cast<double>(numbers_.size()) - static_cast<double>(format.header) - 4 * walls;
  }

  bool starts_a_wall_line(size_t at) const {
    return at < numbers_.size() && numbers_[at].on_line == 4 &&
           numbers_[at - 1].line != numbers_[at].line;
  }

  Format choose_format() const {
    if (numbers_.size() < format_a.header) {
      fail(numbers_.empty() ? 1 : numbers_.back().line,
           "expected a wall count, a start, a heading and a goal");
    }
    if (excess(format_a) == 0) return format_a;
    // Format A with a wall, or half of one, too many could pass for B or C.
    if (excess(format_b) == 0 && !starts_a_wall_line(format_a.header)) return format_b;
    if (excess(format_c) == 0 && !starts_a_wall_line(format_a.header)) return format_c;

    // B begins with a flag and the steps.
    const bool like_b = numbers_[0].value <= 1 && numbers_[2].on_line != 2;
    const bool like_c = !starts_a_wall_line(format_a.header) && starts_a_wall_line(format_c.header);
    fail_at_odd_line(like_b ? format_b : like_c ? format_c : format_a);
  }

  [[noreturn]] void fail_at_odd_line(Format format) const {
    // Where walls stand one to a line, the line that holds something else is the fault.
    const auto in_fours = std::ranges::count(numbers_, 4, &Number::on_line);
    for (size_t i = format.header; i < numbers_.size() && in_fours > 0; ++i) {
      if (numbers_[i].on_line % 4 != 0) {
        fail(numbers_[i].line,
             fmt::format("a wall is x1 y1 x2 y2, but there are {} numbers", numbers_[i].on_line));
      }
    }
    const Number& count = numbers_[format.count_at];
    const double found =
        (static_cast<double>(numbers_.size()) - static_cast<double>(format.header)) / 4;
    fail(count.line, fmt::format("{} walls are announced, but the numbers up to line {} make {}",
                                 count.value, numbers_.back().line, std::max(found, 0.0)));
  }

  const fs::path& source_;
  std::vector<Number> numbers_;
};

}  // namespace

MazeFile parse_maze(std::string_view text, const fs::path& source) {
  return MazeReader(text, source).maze();
}

}  // namespace ecotope

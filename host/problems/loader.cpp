#include "host/problems/loader.hpp"

#include <cmath>

#include "host/files/file.hpp"
#include "host/files/rows.hpp"
#include "host/problems/drawing.hpp"
#include "host/problems/maze_file.hpp"
#include "host/problems/regression.hpp"
#include "host/problems/wall_lists.hpp"
#include "problems/grid_maze.hpp"
#include "problems/maze.hpp"

namespace ecotope {
namespace {

constexpr size_t max_file_bytes = 20'000'000;

Vector2<float> to_vector(Point point) {
  return {static_cast<float>(point[0]), static_cast<float>(point[1])};
}

}  // namespace

std::pair<std::string, fs::path> ProblemLoader::text_of(FileOrName source,
                                                        const char* built_in) const {
  if (source.file < 0) return {built_in, "the built-in map"};
  const fs::path& path = section_.inputs()[source.file].original;
  return {read_text(path, max_file_bytes), path};
}

void ProblemLoader::check(bool can_change) const {
  const ProblemInfo& problem = info();
  const auto require = [&](bool condition, const char* what) {
    if (!condition) section_.fail("", std::string("its setup must declare ") + what);
  };
  require(problem.dim() > 0, "at least one gene");
  for (const Range& range : problem.start)
    require(range.lower <= range.upper, "each gene's lower end first");
  for (const Range& range : problem.measure_ranges)
    require(range.lower < range.upper, "each measure's lower end first");
  require(problem.objective_dim >= 1 && problem.objective_dim <= 64, "1 to 64 objectives");
  require(problem.period == 0 || can_change, "changes only if it has begin and change");
  require(problem.scratch >= 0 && problem.team_scratch <= max_team_scratch, "less scratch");
}

NumberTable ProblemLoader::numbers(FileOrName source, int width) {
  const std::vector<float> values =
      load_rows(section_.inputs().at(source.file).original, {"column", "columns", width});
  return {table(values), static_cast<int>(values.size() / width), width};
}

problems::MazeMap ProblemLoader::maze(FileOrName source, const char* built_in,
                                      double sensor_range) {
  const auto [text, path] = text_of(source, built_in);
  const MazeFile file = parse_maze(text, path);
  info().walls = file.walls;
  info().landmarks = {{"start", file.start}, {"goal", file.goal}};
  std::vector<Segment> everything = file.walls;
  everything.push_back({file.start, file.goal});
  const auto [x, y] = extent_of(everything);
  measure("final x", x.lower, std::max(x.upper, x.lower + 1));
  measure("final y", y.lower, std::max(y.upper, y.lower + 1));

  WallLists lists = list_walls(file.walls, sensor_range);
  lists.index.walls = table(lists.walls);
  lists.index.cells = table(lists.cells);
  return {lists.index,          to_vector(file.start),
          to_vector(file.goal), static_cast<float>(std::fmod(file.heading, 360)),
          file.steps,           file.freezes};
}

problems::GridMap ProblemLoader::grid_map(FileOrName source, const char* built_in) {
  const auto [text, path] = text_of(source, built_in);
  const Drawing drawing = parse_drawing(text, path);
  info().walls = drawing.outline();
  info().landmarks = {{"start", drawing.position(drawing.start)},
                      {"goal", drawing.position(drawing.goal)}};
  const int columns = drawing.width - 2, rows = drawing.height - 2;
  measure("final column", -0.5, columns - 0.5, columns);
  measure("final row, from the bottom", -0.5, rows - 0.5, rows);
  qd_score_offset(-(columns + rows));
  return {table(drawing.open), drawing.width, drawing.start, drawing.goal};
}

problems::RegressionData ProblemLoader::regression(FileOrName source, Text target, u32 functions,
                                                   bool constants) {
  const RegressionTable file =
      source.file < 0
          ? RegressionTable::quartic()
          : RegressionTable::load(section_.inputs()[source.file].original, section_.text(target));
  std::vector<float> packed;
  problems::RegressionData data = file.pack(packed);
  data.values = table(packed);
  info().formula =
      FormulaPrinter{file.names, {functions, data.inputs, constants}, data.target_deviation};
  return data;
}

}  // namespace ecotope

#include <fmt/format.h>

#include <complex>
#include <numbers>
#include <random>

#include "host/engine/evaluator.hpp"
#include "host/problems/drawing.hpp"
#include "host/problems/maze_file.hpp"
#include "host/problems/wall_lists.hpp"
#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

using Place = std::complex<double>;
constexpr double degree = std::numbers::pi / 180;

Place place(Point p) { return {p[0], p[1]}; }
double cross(Place a, Place b) { return (std::conj(a) * b).imag(); }

double distance_to(const Segment& wall, Place p) {
  const Place along = place(wall.to) - place(wall.from), offset = p - place(wall.from);
  return std::abs(offset - along * std::clamp((offset / along).real(), 0.0, 1.0));
}

double rangefinder(const MazeFile& maze, Place p, double degrees) {
  const Place ray = std::polar(100.0, degrees * degree);
  double nearest = 1;
  for (const Segment& wall : maze.walls) {
    const Place along = place(wall.to) - place(wall.from), offset = place(wall.from) - p;
    const double t = cross(offset, along) / cross(ray, along),
                 u = cross(offset, ray) / cross(ray, along);
    if (t > 0 && u > 0 && u < 1) nearest = std::min(nearest, t);
  }
  return nearest;
}

/// The robot as the paper describes it, in double, against every wall.
Place final_position(const MazeFile& maze, std::span<const float> genes) {
  Place p = place(maze.start);
  double heading = maze.heading, speed = 0, turning = 0;
  for (int step = 0; step < maze.steps && std::abs(p - place(maze.goal)) >= 5; ++step) {
    std::vector<double> inputs{1};
    for (const double angle : {-90, -45, 0, 45, 90, -180})
      inputs.push_back(rangefinder(maze, p, heading + angle));
    const double bearing = std::arg(place(maze.goal) - p) / degree - heading;
    const auto quarter = static_cast<int>(std::floor((bearing + 45) / 90)) & 3;
    for (int radar = 0; radar < 4; ++radar) inputs.push_back(radar == quarter ? 1 : 0);
    double sums[2] = {};
    for (size_t i = 0; i < genes.size(); ++i) sums[i % 2] += genes[i] * inputs[i / 2];
    turning = std::clamp(turning + std::tanh(sums[0]) / 2, -3.0, 3.0);
    speed = std::clamp(speed + std::tanh(sums[1]) / 2, -3.0, 3.0);
    const Place next = p + speed * std::polar(1.0, heading * degree);
    heading += turning;
    const bool blocked = std::ranges::any_of(
        maze.walls, [&](const Segment& wall) { return distance_to(wall, next) < 8; });
    if (blocked && maze.freezes) break;
    if (!blocked) p = next;
  }
  return p;
}

/// Format B: a box, and walls scattered in it away from the start.
std::string scattered_maze(int walls, double side, bool freezes) {
  std::mt19937 random(walls);
  std::uniform_real_distribution<double> anywhere(-side, side), near(-25, 25);
  std::string text = fmt::format("{} 80 {}\n0 0 30 20 -40 0 0\n", freezes ? 1 : 0, walls + 4);
  text += fmt::format(
      "-{0} -{0} {0} -{0}\n{0} -{0} {0} {0}\n{0} {0} -{0} {0}\n-{0} {0} -{0} -{0}\n", side);
  while (walls > 0) {
    const Point from{anywhere(random), anywhere(random)};
    const Segment wall{from, {from[0] + near(random), from[1] + near(random)}};
    if (distance_to(wall, 0) < 30) continue;
    text += fmt::format("{:.1f} {:.1f} {:.1f} {:.1f}\n", from[0], from[1], wall.to[0], wall.to[1]);
    --walls;
  }
  return text;
}

class Mazes : public OnEachDevice {
 protected:
  Evaluator evaluator(const std::string& name, const std::string& map, int steps) const {
    Config config =
        Config::parse("{}").set("problem.name=" + name).set(fmt::format("problem.steps={}", steps));
    return {config.set("problem.map=" + folder_.write("map.txt", map).string()), device()};
  }

 private:
  TemporaryFolder folder_;
};

TEST_P(Mazes, TheRobotFollowsThePaperWithFewWallsAndMany) {
  constexpr size_t robots = 33, genes = 22;
  std::mt19937 random(10);
  std::vector<float> controllers(robots * genes);
  for (float& gene : controllers) gene = std::normal_distribution<float>()(random);
  for (const std::string& text :
       {scattered_maze(9, 90, false), scattered_maze(9, 90, true), scattered_maze(60, 150, false),
        scattered_maze(400, 500, false)}) {
    const MazeFile maze = parse_maze(text, "maze");
    const Evaluations ours = evaluator("maze", text, 0)(controllers);
    int matching = 0;
    for (size_t i = 0; i < robots; ++i) {
      const Place wanted = final_position(maze, std::span(controllers).subspan(i * genes, genes));
      const Place found(ours.measures[2 * i], ours.measures[2 * i + 1]);
      matching += std::abs(found - wanted) < 0.01 ? 1 : 0;
      EXPECT_NEAR(ours.objective[i], std::max(0.1, 300 - std::abs(found - place(maze.goal))), 1e-3);
    }
    // Rounding can decide whether a ray grazes a corner.
    EXPECT_GE(matching, 31) << maze.walls.size() << " walls";
  }
}

TEST_P(Mazes, ARobotStopsAtTheGoalAndIgnoresAWallInLineWithIt) {
  std::vector<float> ahead(22);
  ahead[7] = 9;  // from the front rangefinder to the acceleration
  const Evaluations result = evaluator("maze", "1  0 0  0  60 0   -50 0 -20 0", 400)(ahead);
  EXPECT_GT(result.objective[0], 295);
  EXPECT_NEAR(result.measures[0], 56.5, 1.5);
}

TEST_P(Mazes, GridMovesStopAtWallsAndAtTheGoal) {
  const Evaluations result = evaluator("grid_maze", "..G.\n.#..\nS...\n", 6)(
      std::vector<float>{0, 2, 3, 1, 1, 3,    // into the border twice, then into the wall twice
                         1, 1, 3, 3, 3, 2});  // through the goal
  EXPECT_THAT(result.measures, testing::ElementsAre(2, 0, 2, 2));
  EXPECT_THAT(result.objective, testing::ElementsAre(-2, 0));
}

ECOTOPE_ON_EACH_DEVICE(Mazes);

TEST(WallLists, JoinStraightPiecesAndNoOthers) {
  std::vector<Segment> pieces;
  for (int i = 0; i < 500; ++i) {
    pieces.push_back({{i + 1.0, 0}, {i + 0.0, 0}});
    if (i != 250) pieces.push_back({{0.1 * i, 0.3 * i}, {0.1 * (i + 1), 0.3 * (i + 1)}});
  }
  pieces.push_back({{500, 0}, {600, 0.1}});
  EXPECT_EQ(list_walls(pieces, 100).index.count, 4);
}

TEST(MazeFiles, AllFormatsAndSpellingsGiveTheSameMaze) {
  for (const char* text :
       {"2\n10 20\n90\n30 40\n0 0 5 0\n1 2 3 4.5\n", "2 10 20 90 30 40 0 0 5 0 1 2 3 4.5",
        "My maze 2\r\n2 #two\r\n\r\n10,20\r\n90\r\n30;40\r\n0\t0\t5\t0\r\n1, 2, 3, 4.5\r\n",
        "0\n400\n2\n10 20\n90\n30 40\n7 7\n0 0 5 0\n1 2 3 4.5\n",
        "2\n10 20\n90\n30 40\n7 7\n0 0 5 0\n1 2 3 4.5\n"}) {
    const MazeFile maze = parse_maze(text, "maze");
    EXPECT_EQ(std::tuple(maze.start, maze.heading, maze.goal, maze.steps, maze.walls.size()),
              std::tuple(Point{10, 20}, 90, Point{30, 40}, 400, 2U))
        << text;
    EXPECT_EQ(maze.walls.back().to, (Point{3, 4.5})) << text;
  }
}

TEST(MazeFiles, FaultsNameTheirLine) {
  const std::string header = "2\n10 20\n90\n30 40\n";
  const std::pair<std::string, std::string> cases[] = {
      {"", "maze: line 1: expected a wall count"},
      {header + "0 0 5 0\n1 2 x 4\n", "line 6: \"x\" is not a number"},
      {header + "0 0 5\n1 2 3 4\n", "line 5: a wall is x1 y1 x2 y2, but there are 3"},
      {header + "0 0 5 0\n1 2 3 4\n5 6\n", "line 7: a wall is"},
      {header + "0 0 5 0\n", "line 1: 2 walls are announced, but the numbers up to line 5 make 1"},
      {header + "0 0 5 0\n1 2 3 4\n1 2 3 4\n", "line 1: 2 walls are announced"},
      {"2\n10,5 20,5\n90\n30 40\n0 0 5 0\n1 2 3 4\n", "line 2: a comma may be a decimal mark"},
      {"1\n10 1\n90\n30 40\n0 0 5 0\n1 2 3 4\n", "walls are announced"},
      {header + "0 0 5 0\n1 2 3 nan\n", "line 6: nan is outside"},
      {"0\n400\n" + header + "7 7\n0 0 5 0\n", "line 3: 2 walls are announced"},
      {"0\n0.5\n" + header + "7 7\n0 0 5 0\n1 2 3 4\n", "line 2: the steps must be"}};
  for (const auto& fault : cases) {
    EXPECT_THAT([&] { parse_maze(fault.first, "maze"); }, Refuses(fault.second)) << fault.first;
  }
}

TEST(Drawings, SpellingsAgreeAndFaultsNameTheirLine) {
  const Drawing plain = parse_drawing("#.G.\nS#..\n", "map");
  for (const char* text : {"\r\n#.g.  \r\ns#..\r\n\r\n", "# G\nS#", "# G \nS#  \n"}) {
    const Drawing other = parse_drawing(text, "map");
    EXPECT_EQ(other.position(other.start), plain.position(plain.start));
    EXPECT_EQ(other.position(other.goal), (Point{2, 1}));
    EXPECT_FALSE(other.open[other.start + 1]);
  }
  const std::pair<const char*, const char*> cases[] = {
      {"S.\n.x\nG.", "line 2: column 2 is none of"},
      {"S.\nSG", "line 2: there is a second S"},
      {"S..\nG.", "line 2: the row has 2 squares"},
      {"S.\n\n.G", "line 2: an empty line"},
      {"S.", "no goal"}};
  for (const auto& fault : cases) {
    EXPECT_THAT([&] { parse_drawing(fault.first, "map"); }, Refuses(fault.second));
  }
}

}  // namespace
}  // namespace ecotope

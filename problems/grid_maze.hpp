#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// Squares row by row from the bottom, with a border of walls added.
struct GridMap {
  const char* open;
  int width;
  int start, goal;
};

/// Each gene is a move: 0 left, 1 up, 2 down, 3 right. A wall cancels a move, and the goal ends the
/// walk. The objective is minus the final distance to the goal; the measures are the final square.
struct GridMaze {
  static constexpr const char* name = "grid_maze";
  static constexpr const char* help = "Find the moves that lead out of a trap on a grid";
  static constexpr Shape shape = Shape::item;

  FileOrName source;
  int steps = 100;
  GridMap map{};

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit.file("map", source, "The built-in trap, or a drawing: # wall, . floor, S start, G goal",
               "trap");
    visit("steps", steps, "Number of moves", 1, 1000000);
  }

  template <class Setup>
  void setup(Setup& setup) {
    map = setup.grid_map(source,
                         ".......................\n"
                         "...........G...........\n"
                         ".......................\n"
                         "..###################..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#........S........#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         "..#.................#..\n"
                         ".......................\n"
                         ".......................\n");
    setup.categorical_genes(steps, 4);
    setup.path_points(steps + 1);
    setup.solved_objective(0.0);
  }

  ECOTOPE_FN void evaluate(Trial<float>& trial) const {
    int square = map.start;
    trial.record(x_of(square), y_of(square));
    for (int step = 0; step < steps && square != map.goal; ++step) {
      const auto move = static_cast<int>(trial.gene(step));
      const int next = square + (move == 3) - (move == 0) + ((move == 1) - (move == 2)) * map.width;
      square = map.open[next] != 0 ? next : square;
      if (trial.recording()) trial.record(x_of(square), y_of(square));
    }
    const float dx = x_of(square) - x_of(map.goal), dy = y_of(square) - y_of(map.goal);
    trial.set_objective(-sqrt(fma(dx, dx, dy * dy)));
    trial.set_measure(0, x_of(square));
    trial.set_measure(1, y_of(square));
  }

 private:
  ECOTOPE_FN float x_of(int square) const { return static_cast<float>(square % map.width - 1); }
  ECOTOPE_FN float y_of(int square) const {
    const int row = square / map.width;
    return static_cast<float>(row - 1);
  }
};

}  // namespace ecotope::problems

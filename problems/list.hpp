// Every built-in problem.
#pragma once

#include "problems/arm.hpp"
#include "problems/cellular_automaton.hpp"
#include "problems/expensive.hpp"
#include "problems/fronts.hpp"
#include "problems/functions.hpp"
#include "problems/generalized_moving_peaks.hpp"
#include "problems/grid_maze.hpp"
#include "problems/hexapod/hexapod.hpp"
#include "problems/kheperax.hpp"
#include "problems/knapsack.hpp"
#include "problems/maze.hpp"
#include "problems/moving_peaks.hpp"
#include "problems/onemax.hpp"
#include "problems/projection.hpp"
#include "problems/soft_robot/soft_robot.hpp"
#include "problems/sorting_network.hpp"
#include "problems/symbolic_regression.hpp"
#include "problems/vincent.hpp"

#define ECOTOPE_PROBLEMS(X)                  \
  X(problems::Kheperax)                      \
  X(problems::Maze)                          \
  X(problems::GridMaze)                      \
  X(problems::Hexapod)                       \
  X(problems::SoftRobot)                     \
  X(problems::OneMax)                        \
  X(problems::Arm)                           \
  X(problems::SphereProjection)              \
  X(problems::RastriginProjection)           \
  X(problems::Classic<problems::Sphere>)     \
  X(problems::Classic<problems::Ellipsoid>)  \
  X(problems::Classic<problems::Rosenbrock>) \
  X(problems::Classic<problems::Rastrigin>)  \
  X(problems::Classic<problems::Ackley>)     \
  X(problems::Vincent)                       \
  X(problems::Zdt<1>)                        \
  X(problems::Zdt<2>)                        \
  X(problems::Zdt<3>)                        \
  X(problems::Dtlz2)                         \
  X(problems::SymbolicRegression)            \
  X(problems::SortingNetwork)                \
  X(problems::CellularAutomaton)             \
  X(problems::Drifting<problems::Branin>)    \
  X(problems::Drifting<problems::Hartmann6>) \
  X(problems::MovingPeaks)                   \
  X(problems::GeneralizedMovingPeaks)        \
  X(problems::OscillatingKnapsack)

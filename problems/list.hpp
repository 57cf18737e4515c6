// Every built-in problem.
#pragma once

#include "problems/arm.hpp"
#include "problems/functions.hpp"
#include "problems/grid_maze.hpp"
#include "problems/kheperax.hpp"
#include "problems/maze.hpp"
#include "problems/onemax.hpp"
#include "problems/projection.hpp"

#define ECOTOPE_PROBLEMS(X)                  \
  X(problems::Kheperax)                      \
  X(problems::Maze)                          \
  X(problems::GridMaze)                      \
  X(problems::OneMax)                        \
  X(problems::Arm)                           \
  X(problems::SphereProjection)              \
  X(problems::RastriginProjection)           \
  X(problems::Classic<problems::Sphere>)     \
  X(problems::Classic<problems::Ellipsoid>)  \
  X(problems::Classic<problems::Rosenbrock>) \
  X(problems::Classic<problems::Rastrigin>)  \
  X(problems::Classic<problems::Ackley>)

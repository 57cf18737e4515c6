// Every built-in problem.
#pragma once

#include "problems/arm.hpp"
#include "problems/kheperax.hpp"
#include "problems/projection.hpp"

#define ECOTOPE_PROBLEMS(X)     \
  X(problems::Kheperax)         \
  X(problems::Arm)              \
  X(problems::SphereProjection) \
  X(problems::RastriginProjection)

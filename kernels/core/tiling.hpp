#pragma once

#include "kernels/core/scalar.hpp"

namespace ecotope {

/// Splits a loop whose length only the device knows among teams, so that a short one costs little.
struct Tiling {
  int rows;

  ECOTOPE_FN int tiles(int count) const { return divide_up(count, rows); }

  template <class Team, class Body>
  ECOTOPE_FN void for_each(const Team& team, int tile, int count, Body body) const {
    const int first = tile * rows;
    if (first < count) team.for_each(min(rows, count - first), [&](int i) { body(first + i); });
  }

  template <class Team, class Body>
  ECOTOPE_FN void for_each(const Team& team, int tile, int count, int columns, Body body) const {
    const int first = tile * rows;
    if (first >= count) return;
    team.for_each(min(rows, count - first), columns,
                  [&](int i, int column) { body(first + i, column); });
  }
};

}  // namespace ecotope

#pragma once

#include "kernels/walls.hpp"

namespace ecotope {

struct alignas(16) ListedWall {
  Wall wall;
  float least_distance;  ///< from its list's cell; infinite for the entry that ends a list
};

/// The walls of a maze. A few are simply all tested. For many, a grid gives each cell the list of
/// walls within sensor range, nearest first, and a robot reads it only as far as it can see.
struct WallIndex {
  const ListedWall* walls;
  int count;
  const Quad* cells;         ///< null, or the bits of where each cell's list starts
  float origin_x, origin_y;  ///< the middle of the first cell
  float cells_per_unit;
  int columns, rows;

  /// Calls `visit(wall)` at least for the walls at a distance d for which `reach(d)` still holds.
  template <class Real, class Reach, class Visit>
  ECOTOPE_FN void for_each_near(Vector2<Real> p, Reach reach, Visit visit) const {
    if (cells == nullptr) {
      for (int i = 0; i < count; ++i) visit(walls[i].wall);
      return;
    }
    using Rows = typename Lanes<Real>::Rows;
    const Real column =
        clamp(round_even((p.x - origin_x) * cells_per_unit), 0.0f, static_cast<float>(columns - 1));
    const Real row =
        clamp(round_even((p.y - origin_y) * cells_per_unit), 0.0f, static_cast<float>(rows - 1));
    const BitsOf<Real> cell = to_index(fma(row, static_cast<float>(columns), column));
    Real head[4], tail[4];
    Rows(cells->values, min(cell, static_cast<u32>(columns * rows - 1)), 4).load_quad(0, head);
    constexpr int floats = sizeof(ListedWall) / sizeof(float);
    const Rows list(&walls->wall.tangent_x, to_bits(head[0]), floats);
    // A lane that is done reads on into other lists. Testing more walls changes no result.
    MaskOf<Real> done{};
    for (int at = 0;; at += floats) {
      list.load_quad(at + 4, tail);
      done = done || !reach(tail[1]);
      if (all(done)) return;
      list.load_quad(at, head);
      visit(WallOf<Real>{head[0], head[1], head[2], head[3], tail[0]});
    }
  }
};

}  // namespace ecotope

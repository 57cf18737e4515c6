// Distances and rays against line segments in the plane.
#pragma once

#include "kernels/core/math.hpp"

namespace ecotope {

template <class Real>
struct Vector2 {
  Real x, y;
};

/// What a ray through the very end of a wall does.
enum class WallEnds { hit, miss };

/// A segment as its own frame: the origin is its middle, and the first axis runs along it.
template <class Number>
struct WallOf {
  Number tangent_x, tangent_y;
  Number offset_along, offset_across;
  Number half_length;

  /// With both ends the same, it is a post that robots collide with and rays miss.
  ECOTOPE_FN static WallOf between(float x1, float y1, float x2, float y2) {
    const float length = sqrt(fma(x2 - x1, x2 - x1, (y2 - y1) * (y2 - y1)));
    WallOf wall{length > 0 ? (x2 - x1) / length : 1.0f, length > 0 ? (y2 - y1) / length : 0.0f,
                0.0f, 0.0f, 0.5f * length};
    const Vector2<float> middle =
        wall.direction(Vector2<float>{0.5f * (x1 + x2), 0.5f * (y1 + y2)});
    wall.offset_along = -middle.x;
    wall.offset_across = -middle.y;
    return wall;
  }

  /// A direction, in the wall's frame.
  template <class Real>
  ECOTOPE_FN Vector2<Real> direction(Vector2<Real> d) const {
    return {fma(d.x, tangent_x, d.y * tangent_y), fma(d.x, -tangent_y, d.y * tangent_x)};
  }

  /// A point, in the wall's frame. The members below take their arguments in that frame.
  template <class Real>
  ECOTOPE_FN Vector2<Real> point(Vector2<Real> p) const {
    return {fma(p.x, tangent_x, fma(p.y, tangent_y, offset_along)),
            fma(p.x, -tangent_y, fma(p.y, tangent_x, offset_across))};
  }

  /// From `p` to the nearest point of the wall.
  template <class Real>
  ECOTOPE_FN Vector2<Real> approach(Vector2<Real> p) const {
    return {clamp(p.x, -half_length, half_length) - p.x, -p.y};
  }

  template <class Real>
  ECOTOPE_FN Real squared_distance(Vector2<Real> p) const {
    const Real beyond = max(abs(p.x) - half_length, 0.0f);
    return fma(beyond, beyond, p.y * p.y);
  }

  /// If the ray p + t d hits the wall, raises `nearness` to 1 / t. Working with the inverse lets
  /// all rays from `p` share one division, `closing` = -1 / p.y.
  template <class Real>
  ECOTOPE_FN void cast(Vector2<Real> p, Real closing, Vector2<Real> d, WallEnds ends,
                       Real& nearness) const {
    const Real inverse_t = d.y * closing;
    // (half_length - |p.x + t d.x|) / t: negative for a negative t, and NaN on the wall's line.
    const Real margin = fma(inverse_t, half_length, -abs(fma(p.x, inverse_t, d.x)));
    const MaskOf<Real> hit = ends == WallEnds::hit ? margin >= 0.0f : margin > 0.0f;
    nearness = select(hit && inverse_t > nearness, inverse_t, nearness);
  }
};

/// The same wall for every lane.
using Wall = WallOf<float>;

}  // namespace ecotope

// Vectors, rotations and Featherstone's spatial algebra, in lanes.
#pragma once

#include "kernels/core/math.hpp"

namespace ecotope {

template <class Real>
struct Vector3 {
  Real x, y, z;

  ECOTOPE_FN Vector3 operator+(const Vector3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  ECOTOPE_FN Vector3 operator-(const Vector3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  ECOTOPE_FN Vector3 operator*(Real factor) const { return {x * factor, y * factor, z * factor}; }
  /// this + factor b
  ECOTOPE_FN Vector3 plus(Real factor, const Vector3& b) const {
    return {fma(factor, b.x, x), fma(factor, b.y, y), fma(factor, b.z, z)};
  }
  ECOTOPE_FN Real dot(const Vector3& b) const { return fma(x, b.x, fma(y, b.y, z * b.z)); }
  ECOTOPE_FN Vector3 cross(const Vector3& b) const {
    return {fma(y, b.z, -(z * b.y)), fma(z, b.x, -(x * b.z)), fma(x, b.y, -(y * b.x))};
  }
};

template <class Real>
struct Quaternion {
  Real w;
  Vector3<Real> v;

  /// At an angular velocity in its own frame, to first order.
  ECOTOPE_FN Quaternion turned(const Vector3<Real>& spin, float seconds) const {
    const Vector3<Real> half = spin * (0.5f * seconds);
    const Quaternion next{w - v.dot(half), v.plus(w, half) + v.cross(half)};
    const Real factor = 1.0f / sqrt(fma(next.w, next.w, next.v.dot(next.v)));
    return {next.w * factor, next.v * factor};
  }
};

/// The world's axes in a body's frame.
template <class Real>
struct Axes {
  Vector3<Real> east, north, up;

  ECOTOPE_FN explicit Axes(const Quaternion<Real>& q) {
    const auto [x, y, z] = q.v;
    const Vector3<Real> twice = q.v * 2.0f;
    const Real diagonal = fma(q.w, q.w, -q.v.dot(q.v));
    east = Vector3<Real>{diagonal, -twice.z * q.w, twice.y * q.w}.plus(x, twice);
    north = Vector3<Real>{twice.z * q.w, diagonal, -twice.x * q.w}.plus(y, twice);
    up = Vector3<Real>{-twice.y * q.w, twice.x * q.w, diagonal}.plus(z, twice);
  }

  ECOTOPE_FN Vector3<Real> to_world(const Vector3<Real>& a) const {
    return {east.dot(a), north.dot(a), up.dot(a)};
  }
  ECOTOPE_FN Vector3<Real> from_world(const Vector3<Real>& a) const {
    return (east * a.x).plus(a.y, north).plus(a.z, up);
  }
};

/// A motion (spin, and the velocity at the origin) or a force (torque about the origin, and force).
template <class Real>
struct Spatial {
  Vector3<Real> angular, linear;

  ECOTOPE_FN Real operator[](int i) const {
    const Vector3<Real>& part = i < 3 ? angular : linear;
    return i % 3 == 0 ? part.x : i % 3 == 1 ? part.y : part.z;
  }
  template <class Entry>
  ECOTOPE_FN static Spatial of(Entry entry) {
    return {{entry(0), entry(1), entry(2)}, {entry(3), entry(4), entry(5)}};
  }

  ECOTOPE_FN Spatial operator+(const Spatial& b) const {
    return {angular + b.angular, linear + b.linear};
  }
  ECOTOPE_FN Spatial operator*(Real factor) const { return {angular * factor, linear * factor}; }
  ECOTOPE_FN Spatial plus(Real factor, const Spatial& b) const {
    return {angular.plus(factor, b.angular), linear.plus(factor, b.linear)};
  }
  ECOTOPE_FN Real dot(const Spatial& b) const {
    return angular.dot(b.angular) + linear.dot(b.linear);
  }

  /// These three are for a motion: the velocity of a point, and the rates at which it changes a
  /// motion and a force that it carries.
  ECOTOPE_FN Vector3<Real> at(const Vector3<Real>& point) const {
    return linear + angular.cross(point);
  }
  ECOTOPE_FN Spatial carry_motion(const Spatial& m) const {
    return {angular.cross(m.angular), angular.cross(m.linear) + linear.cross(m.angular)};
  }
  ECOTOPE_FN Spatial carry_force(const Spatial& f) const {
    return {angular.cross(f.angular) + linear.cross(f.linear), angular.cross(f.linear)};
  }
};

/// A body whose inertia is the same about every axis across its `direction`.
template <class Real>
struct Rod {
  float mass, across, along;
  Vector3<Real> centre, direction;

  ECOTOPE_FN Spatial<Real> momentum(const Spatial<Real>& motion) const {
    const Vector3<Real> linear = motion.at(centre) * mass;
    return {centre.cross(linear)
                .plus(across, motion.angular)
                .plus(direction.dot(motion.angular) * (along - across), direction),
            linear};
  }
};

/// A symmetric 6 x 6 inertia; entry (i, j) is kept for j <= i.
template <class Real>
struct Inertia {
  Real at[6][6];

  template <class Use>
  ECOTOPE_FN static void for_each_entry(Use use) {
    ECOTOPE_UNROLL
    for (int i = 0; i < 6; ++i) {
      ECOTOPE_UNROLL
      for (int j = 0; j < 6; ++j) {
        if (j <= i) use(i, j);
      }
    }
  }

  ECOTOPE_FN static Inertia diagonal(const Spatial<Real>& entries) {
    Inertia inertia;
    for_each_entry([&](int i, int j) { inertia.at[i][j] = i == j ? entries[i] : Real(0.0f); });
    return inertia;
  }

  ECOTOPE_FN void add(const Inertia& other) {
    for_each_entry([&](int i, int j) { at[i][j] += other.at[i][j]; });
  }

  ECOTOPE_FN void add(const Rod<Real>& rod) {
    const Spatial<Real> place{rod.centre, rod.direction},
        weighted{rod.centre * rod.mass, rod.direction * (rod.along - rod.across)};
    const Real shared = weighted.angular.dot(rod.centre) + rod.across;
    for_each_entry([&](int i, int j) {
      if (i < 3)
        at[i][j] = fma(weighted[3 + i], place[3 + j],
                       fma(-weighted[i], place[j], i == j ? at[i][j] + shared : at[i][j]));
      if (i >= 3 && j == i) at[i][j] += rod.mass;
      // Minus the cross-product matrix of the first moment.
      if (i >= 3 && j < 3 && j != i - 3)
        at[i][j] += (j == (i + 1) % 3 ? weighted[6 - i - j] : -weighted[6 - i - j]);
    });
  }

  ECOTOPE_FN void subtract_outer(const Spatial<Real>& a, const Spatial<Real>& b) {
    for_each_entry([&](int i, int j) { at[i][j] = fma(-a[i], b[j], at[i][j]); });
  }

  ECOTOPE_FN Spatial<Real> operator*(const Spatial<Real>& motion) const {
    return Spatial<Real>::of([&](int i) {
      Real sum = at[i][0] * motion[0];
      ECOTOPE_UNROLL
      for (int j = 1; j < 6; ++j) sum = fma(j <= i ? at[i][j] : at[j][i], motion[j], sum);
      return sum;
    });
  }

  /// The motion that it turns into `force`, by L D L'. It is used up.
  ECOTOPE_FN Spatial<Real> solve(const Spatial<Real>& force) {
    Real x[6];
    for_each_entry([&](int i, int j) {
      if (i == j) x[i] = force[i];
    });
    ECOTOPE_UNROLL
    for (int k = 0; k < 6; ++k) {
      at[k][k] = 1.0f / at[k][k];
      for_each_entry([&](int i, int j) {
        if (j > k) at[i][j] = fma(-at[i][k] * at[k][k], at[j][k], at[i][j]);
        if (j == k && i > k) x[i] = fma(-at[i][k] * at[k][k], x[k], x[i]);
      });
    }
    ECOTOPE_UNROLL
    for (int k = 5; k >= 0; --k) {
      for_each_entry([&](int i, int j) {
        if (j == k && i > k) x[k] = fma(-at[i][k], x[i], x[k]);
      });
      x[k] *= at[k][k];
    }
    return Spatial<Real>::of([&](int i) { return x[i]; });
  }
};

}  // namespace ecotope

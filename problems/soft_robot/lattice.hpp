// A body of voxels, as masses at their corners and springs along their edges and face diagonals. A
// voxel's side, its mass and gravity are all 1.
//
// Every lattice site is kept, and an absent spring has no stiffness, so a vector holds neighbouring
// sites. A spring's force is k (|d|^2 - L^2) d / (2 L0^2) (St Venant and Kirchhoff): Hooke's law
// for small strains, with no square root. Steps are semi-implicit Euler.
//
// A stored position is x + damping v. Springs between those give Rayleigh's damping, as
// f(x + b v) = f(x) - b K v, and no site needs its neighbours' velocities.
#pragma once

#include "kernels/spatial.hpp"

namespace ecotope::problems::soft {

enum class Material : char { empty, bone, soft, contracting, expanding };

struct Surroundings {
  float gravity = 1, friction = 1;
  float damping = 0.004f;  ///< in units of time: a spring's damper over its stiffness
};

/// Views of memory that a team owns.
class Lattice {
 public:
  static constexpr int directions = 9, largest_side = 10;
  static constexpr float soft_stiffness = 25, bone_stiffness = 125;
  static constexpr float ground_rate = 40;  ///< the angular frequency of a site on the ground

  ECOTOPE_FN Lattice(int voxels_per_side, float* memory) : side(voxels_per_side), memory_(memory) {}

  int side;

  ECOTOPE_FN int voxels() const { return side * side * side; }
  ECOTOPE_FN int sites() const { return (side + 1) * (side + 1) * (side + 1); }
  ECOTOPE_FN int padded() const { return round_up(sites(), max_lanes); }
  ECOTOPE_FN int floats() const { return halo() + field_count * (padded() + halo()); }

  /// There are two copies of the positions. A step reads one, and writes the other.
  ECOTOPE_FN float* position(int copy, int axis) const { return field(3 * copy + axis); }
  ECOTOPE_FN float* velocity(int axis) const { return field(6 + axis); }
  ECOTOPE_FN float* mass() const { return field(9); }
  /// Of the spring from a site in a direction: k / (2 L0^2), and the share of it that is muscle.
  ECOTOPE_FN float* stiffness(int direction) const { return field(10 + direction); }
  ECOTOPE_FN float* muscle(int direction) const { return field(10 + directions + direction); }

  /// At rest, with its lowest layer of sites at the height `drop`.
  template <class Team>
  ECOTOPE_FN void build(const Team& team, const Material* materials, int lowest_layer,
                        float drop) const {
    team.for_each(floats(), [&](int i) { memory_[i] = 0.0f; });
    team.for_each(sites(), [&](int site) {
      const Vector3<int> at{site % (side + 1), site / (side + 1) % (side + 1),
                            site / (side + 1) / (side + 1)};
      position(0, 0)[site] = static_cast<float>(at.x);
      position(0, 1)[site] = static_cast<float>(at.y);
      position(0, 2)[site] = static_cast<float>(at.z - lowest_layer) + drop;
      for (int corner = 0; corner < 8; ++corner)
        add_voxel(site, {corner & 1, corner >> 1 & 1, corner >> 2}, at, materials);
      for (int direction = 0; direction < directions && mass()[site] > 0.0f; ++direction) {
        float& k = stiffness(direction)[site];
        muscle(direction)[site] /= max(k, 1e-9f);
        k /= 2.0f * squared_length(direction);
      }
    });
  }

  /// `strain` is how much longer an expanding muscle now is, and a contracting one shorter. Each
  /// side has its own code, in which a site's 90 addresses are constants.
  template <int known_side = 2, class Team>
  ECOTOPE_FN void step(const Team& team, int copy, const Surroundings& world, float strain,
                       float seconds) const {
    if constexpr (known_side < largest_side) {
      if (side > known_side) return step<known_side + 1>(team, copy, world, strain, seconds);
    }
    team.for_lanes(padded(), [&](auto lanes, int site) {
      Lattice(known_side, memory_ + site).move(lanes, copy, world, strain, seconds);
    });
  }

  ECOTOPE_FN static Vector3<int> step_of(int direction) {
    // The three edges, then the two diagonals of each face.
    const int face = (direction - 3) / 2, sign = direction % 2 == 1 ? 1 : -1;
    if (direction < 3)
      return {direction == 0 ? 1 : 0, direction == 1 ? 1 : 0, direction == 2 ? 1 : 0};
    return face == 0   ? Vector3<int>{sign, 1, 0}
           : face == 1 ? Vector3<int>{sign, 0, 1}
                       : Vector3<int>{0, sign, 1};
  }
  ECOTOPE_FN int offset(int direction) const {
    const Vector3<int> step = step_of(direction);
    return step.x + (side + 1) * (step.y + (side + 1) * step.z);
  }
  ECOTOPE_FN static float squared_length(int direction) { return direction < 3 ? 1.0f : 2.0f; }

 private:
  static constexpr int field_count = 10 + 2 * directions;

  /// Zeros around each field, as far as a spring reaches.
  ECOTOPE_FN int halo() const { return round_up((side + 1) * (side + 2), max_lanes); }
  ECOTOPE_FN float* field(int number) const {
    return memory_ + halo() + i64{number} * (padded() + halo());
  }

  /// The voxel of which the site is this corner gives it mass, and springs to its other corners.
  ECOTOPE_FN void add_voxel(int site, Vector3<int> corner, Vector3<int> at,
                            const Material* materials) const {
    const auto is_within = [](Vector3<int> v, int end) {
      return min(v.x, min(v.y, v.z)) >= 0 && max(v.x, max(v.y, v.z)) < end;
    };
    const Vector3<int> voxel = at - corner;
    const Material material = is_within(voxel, side)
                                  ? materials[voxel.x + side * (voxel.y + side * voxel.z)]
                                  : Material::empty;
    if (material == Material::empty) return;
    mass()[site] += 0.125f;
    const float k = material == Material::bone ? bone_stiffness : soft_stiffness;
    ECOTOPE_UNROLL
    for (int direction = 0; direction < directions; ++direction) {
      if (!is_within(corner + step_of(direction), 2)) continue;
      stiffness(direction)[site] += k;
      muscle(direction)[site] += material == Material::expanding     ? k
                                 : material == Material::contracting ? -k
                                                                     : 0.0f;
    }
  }

  /// Moves the sites from the first on.
  template <class Real>
  ECOTOPE_FN void move(Lanes<Real> lanes, int copy, const Surroundings& world, float strain,
                       float seconds) const {
    using Vector = Vector3<Real>;
    const Real weight = lanes.load(mass());
    if (!any(weight > 0.0f)) return;
    const i64 stride = padded() + halo();
    const auto load = [&](const float* first) {
      return Vector{lanes.load(first), lanes.load(first + stride), lanes.load(first + 2 * stride)};
    };
    const Vector here = load(position(copy, 0)), speed = load(velocity(0));
    Vector forces[2] = {};
    ECOTOPE_UNROLL
    for (int direction = 0; direction < directions; ++direction) {
      ECOTOPE_UNROLL
      for (int back = 0; back < 2; ++back) {
        const int other = back == 0 ? offset(direction) : -offset(direction),
                  spring = back == 0 ? 0 : other;
        const Vector gap = load(position(copy, 0) + other) - here;
        const Real length = fma(lanes.load(muscle(direction) + spring), strain, 1.0f);
        const Real tension = fma(length * -squared_length(direction), length, gap.dot(gap));
        forces[back] = forces[back].plus(tension * lanes.load(stiffness(direction) + spring), gap);
      }
    }
    Vector next = speed.plus(seconds / max(weight, 0.125f), forces[0] + forces[1]);
    next.z -= world.gravity * seconds;
    const MaskOf<Real> present = weight > 0.0f, touches = present && here.z < 0.0f;
    if (any(touches)) {
      // Friction takes away as much of the sliding speed as it can.
      const Real push = select(
          touches, max(fma(here.z, -ground_rate, speed.z * -0.5f), 0.0f) * (ground_rate * seconds),
          0.0f);
      const Real kept =
          max(1.0f - push * world.friction / sqrt(fma(next.x, next.x, fma(next.y, next.y, 1e-20f))),
              0.0f);
      next = {next.x * kept, next.y * kept, next.z + push};
    }
    const auto save = [&](float* first, const Vector& value) {
      store(first, select(present, value.x, 0.0f));
      store(first + stride, select(present, value.y, 0.0f));
      store(first + 2 * stride, select(present, value.z, 0.0f));
    };
    save(velocity(0), next);
    save(position(1 - copy, 0), here.plus(world.damping, next - speed).plus(seconds, next));
  }

  float* memory_;
};

}  // namespace ecotope::problems::soft

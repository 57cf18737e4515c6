// The six-legged robot of Cully, Clune, Tarapore and Mouret 2015, with the sizes and masses of
// their pexod model, in SI units. x is forward, and legs 0 to 5 go from the rear left round the
// front.
//
// Its motion comes from the articulated-body algorithm, with every spatial quantity in the trunk's
// frame, so that nothing is transformed between links. Steps are semi-implicit Euler.
#pragma once

#include "kernels/spatial.hpp"

namespace ecotope::problems::hexapod {

inline constexpr int leg_count = 6;
inline constexpr float trunk_mass = 1.031f, half_length = 0.12f, half_width = 0.1f,
                       half_height = 0.02f;
inline constexpr float coxa = 0.06f, femur = 0.085f, shin = 0.1275f, foot_radius = 0.025f;

/// A servo is a geared motor that stalls at 1.5 N m and runs free at 6.28 rad/s.
inline constexpr float servo_gain = 16, stall_torque = 1.5f, joint_damping = 0.24f,
                       rotor_inertia = 0.002f;
inline constexpr float stop_stiffness = 30;
/// A foot is a damped spring, and sticks by another until friction gives way.
inline constexpr float ground_stiffness = 5000, ground_damping = 25, friction = 0.9f;

enum class Damage : int { none, removed, shortened, locked, unpowered };

struct World {
  float gravity = 9.81f;
  Damage damage[leg_count] = {};
};

template <class Real>
struct Leg {
  Real angle[3], speed[3], target[3];  ///< hip, lift and knee
  Real slip_x, slip_y;                 ///< how far the foot's sticking spring is stretched
  Real touches;                        ///< 1 or 0
};

/// Where a leg's parts are, in the trunk's frame.
template <class Real>
struct Pose {
  using Vector = Vector3<Real>;
  Vector joints[3], foot;
  Spatial<Real> axes[3];
  Rod<Real> links[3];

  ECOTOPE_FN Pose(int number, Damage damage, const Leg<Real>& leg) {
    const int place = number < 3 ? number : 5 - number;
    const float side = number < 3 ? 1.0f : -1.0f, share = damage == Damage::shortened ? 0.5f : 1.0f;
    const SinCos<Real> hip =
        sin_cos(leg.angle[0] + side * (pi / 2 + 0.3f * static_cast<float>(1 - place)));
    const SinCos<Real> lift = sin_cos(leg.angle[1]), knee = sin_cos(leg.angle[1] + leg.angle[2]);
    const Vector out{hip.cos, hip.sin, 0.0f}, pitch{hip.sin, -hip.cos, 0.0f};
    const Vector thigh{hip.cos * lift.cos, hip.sin * lift.cos, lift.sin},
        down{hip.cos * knee.sin, hip.sin * knee.sin, -knee.cos};
    joints[0] = {-0.13f + 0.12f * static_cast<float>(place), side * (place == 1 ? 0.08f : 0.04f),
                 0.0f};
    joints[1] = joints[0].plus(coxa, out);
    joints[2] = joints[1].plus(femur, thigh);
    foot = joints[2].plus(shin * share, down);
    axes[0] = {{0.0f, 0.0f, 1.0f}, {joints[0].y, -joints[0].x, 0.0f}};
    axes[1] = {pitch, joints[1].cross(pitch)};
    axes[2] = {pitch, joints[2].cross(pitch)};
    links[0] = box(0.02f, coxa, 0.02f, joints[0], out);
    links[1] = box(0.184f, femur, 0.02f, joints[1], thigh);
    links[2] = box(0.04f * share, 0.14f * share, 0.025f, joints[2], down);
  }

 private:
  ECOTOPE_FN static Rod<Real> box(float mass, float length, float thickness, const Vector& start,
                                  const Vector& direction) {
    return {mass, mass * (length * length + thickness * thickness) / 12.0f,
            mass * thickness * thickness / 6.0f, start.plus(length / 2, direction), direction};
  }
};

template <class Real>
struct Body {
  using Vector = Vector3<Real>;
  Vector position, velocity;  ///< in the world
  Quaternion<Real> orientation;
  Vector spin;  ///< in the trunk's frame
  Leg<Real> legs[leg_count];

  /// Standing, with its feet this far above the ground.
  ECOTOPE_FN explicit Body(float drop)
      : position{0.0f, 0.0f, shin + foot_radius + drop},
        velocity{},
        orientation{1.0f, {}},
        spin{},
        legs{} {}

  ECOTOPE_FN static Spatial<Real> trunk_inertia() {
    constexpr float x = half_length * half_length, y = half_width * half_width,
                    z = half_height * half_height;
    return Spatial<Real>{{(y + z) / 3, (x + z) / 3, (x + y) / 3}, {1.0f, 1.0f, 1.0f}} * trunk_mass;
  }

  /// The trunk is on the ground, or has tilted a quarter turn.
  ECOTOPE_FN MaskOf<Real> has_fallen() const {
    const Vector up = Axes<Real>(orientation).up;
    return !(position.z > Vector{abs(up.x), abs(up.y), abs(up.z)}.dot(
                              {half_length, half_width, half_height}) &&
             up.z > 0.0f);
  }

  ECOTOPE_FN void step(const World& world, float seconds) {
    const Axes<Real> axes(orientation);
    const Spatial<Real> motion{spin, axes.from_world(velocity)};
    Inertia<Real> inertia = Inertia<Real>::diagonal(trunk_inertia());
    Spatial<Real> bias = motion.carry_force(
        Spatial<Real>::of([&](int i) { return trunk_inertia()[i] * motion[i]; }));
    Joint joints[leg_count][3];
    ECOTOPE_ONE_BY_ONE
    for (int number = 0; number < leg_count; ++number) {
      if (world.damage[number] != Damage::removed)
        fold_in(number, world.damage[number], axes, motion, seconds, joints[number], inertia, bias);
    }

    const Spatial<Real> acceleration = inertia.solve(bias * -1.0f);
    ECOTOPE_ONE_BY_ONE
    for (int number = 0; number < leg_count; ++number) {
      if (world.damage[number] == Damage::removed) continue;
      Spatial<Real> carried = acceleration;
      ECOTOPE_UNROLL
      for (int j = 0; j < 3; ++j) {
        const Joint& joint = joints[number][j];
        const Real rate = joint.free_rate - joint.coupling.dot(carried);
        carried = carried.plus(rate, joint.axis);
        legs[number].speed[j] = fma(rate, seconds, legs[number].speed[j]);
        legs[number].angle[j] = fma(legs[number].speed[j], seconds, legs[number].angle[j]);
      }
    }
    // Gravity accelerates all parts alike, and so comes last.
    velocity =
        velocity.plus(seconds, axes.to_world(acceleration.linear + spin.cross(motion.linear)));
    velocity.z -= world.gravity * seconds;
    spin = spin.plus(seconds, acceleration.angular);
    position = position.plus(seconds, velocity);
    orientation = orientation.turned(spin, seconds);
  }

 private:
  /// Its angular acceleration is free_rate - coupling . its parent's acceleration.
  struct Joint {
    Spatial<Real> axis, coupling;
    Real free_rate;
  };

  /// Adds a leg's articulated inertia and bias force to the trunk's.
  ECOTOPE_FN void fold_in(int number, Damage damage, const Axes<Real>& axes, Spatial<Real> motion,
                          float seconds, Joint (&joints)[3], Inertia<Real>& trunk,
                          Spatial<Real>& trunk_bias) {
    Leg<Real>& leg = legs[number];
    const Pose<Real> pose(number, damage, leg);
    // The forces that the links would need if no joint accelerated.
    Spatial<Real> needs[3], drift{};
    ECOTOPE_UNROLL
    for (int j = 0; j < 3; ++j) {
      const Spatial<Real> own = pose.axes[j] * leg.speed[j];
      drift = j == 0 ? motion.carry_motion(own) : drift + motion.carry_motion(own);
      motion = motion + own;
      needs[j] = pose.links[j].momentum(drift) + motion.carry_force(pose.links[j].momentum(motion));
    }

    Inertia<Real> inertia = Inertia<Real>::diagonal({});
    Spatial<Real> bias = ground_force(leg, pose.foot, motion, axes, seconds) * -1.0f;
    ECOTOPE_UNROLL
    for (int j = 2; j >= 0; --j) {
      inertia.add(pose.links[j]);
      bias = bias + needs[j];
      const Spatial<Real> response = inertia * pose.axes[j];
      const Real mobility =
          (damage == Damage::locked ? 0.0f : 1.0f) / (pose.axes[j].dot(response) + rotor_inertia);
      joints[j] = {pose.axes[j], response * mobility,
                   (torque(leg, j, damage) - pose.axes[j].dot(bias)) * mobility};
      inertia.subtract_outer(response, joints[j].coupling);
      bias = bias.plus(joints[j].free_rate, response);
    }
    trunk.add(inertia);
    trunk_bias = trunk_bias + bias;
  }

  ECOTOPE_FN static Real torque(const Leg<Real>& leg, int joint, Damage damage) {
    const float reach = joint == 0 ? pi / 2 : pi / 4,
                power = damage == Damage::unpowered ? 0.0f : stall_torque;
    const Real angle = leg.angle[joint];
    return fma(clamp(angle, -reach, reach) - angle, stop_stiffness,
               fma(leg.speed[joint], -joint_damping,
                   clamp((leg.target[joint] - angle) * servo_gain, -power, power)));
  }

  ECOTOPE_FN Spatial<Real> ground_force(Leg<Real>& leg, const Vector& foot,
                                        const Spatial<Real>& motion, const Axes<Real>& axes,
                                        float seconds) const {
    const Vector contact = foot.plus(-foot_radius, axes.up),
                 speed = axes.to_world(motion.at(contact));
    const Real depth = foot_radius - position.z - axes.up.dot(foot);
    const Real normal = select(
        depth > 0.0f, max(fma(depth, ground_stiffness, speed.z * -ground_damping), 0.0f), 0.0f);
    leg.touches = select(depth > 0.0f, 1.0f, 0.0f);
    const Real slip_x = fma(speed.x, seconds, leg.slip_x),
               slip_y = fma(speed.y, seconds, leg.slip_y);
    const Real pull_x = fma(slip_x, -ground_stiffness, speed.x * -ground_damping),
               pull_y = fma(slip_y, -ground_stiffness, speed.y * -ground_damping);
    const Real held =
        min(normal * friction / sqrt(fma(pull_x, pull_x, fma(pull_y, pull_y, 1e-12f))), 1.0f);
    // While it slides, the spring is stretched by just the friction.
    leg.slip_x = select(held < 1.0f, pull_x * held * (-1.0f / ground_stiffness), slip_x);
    leg.slip_y = select(held < 1.0f, pull_y * held * (-1.0f / ground_stiffness), slip_y);
    const Vector force = axes.from_world({pull_x * held, pull_y * held, normal});
    return {contact.cross(force), force};
  }
};

}  // namespace ecotope::problems::hexapod

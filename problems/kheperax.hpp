// The basic maze task of Kheperax (Grillotti and Cully 2023), with its maps, gene order and quirks.
#pragma once

#include "kernels/evaluation.hpp"
#include "kernels/network.hpp"
#include "kernels/walls.hpp"

namespace ecotope::problems {

/// A two-wheeled robot with three lasers and two bumpers drives in the unit square. The objective
/// is minus the sum of its squared wheel speeds; the measures are its position before the last
/// step.
struct Kheperax {
  static constexpr const char* name = "kheperax";
  static constexpr const char* help = "Drive a two-wheeled robot to every place in a maze";
  static constexpr Shape shape = Shape::lanes;

  int map = 0;
  int steps = 250;
  bool lasers_minus_one = false;
  HiddenSizes hidden_sizes{1, {8}};

  Wall walls[11] = {};
  int wall_count = 0;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit.choice("map", map, "The maze", "standard pointmaze snake");
    visit("steps", steps, "Length of an episode", 1, 1000000);
    visit("lasers_minus_one", lasers_minus_one, "A laser that hits nothing reads -1, not 0.2");
    visit("hidden_sizes", hidden_sizes, "Units in each hidden layer of the controller", 1, 1024);
  }

  template <class Setup>
  void setup(Setup& setup) {
    // LeCun's start, as in the original.
    Controller::declare(setup, hidden_sizes, [](int inputs) {
      return StartDeviations{0.0f, 1.0f / sqrt(static_cast<float>(inputs))};
    });
    setup.measure("final x", 0.0, 1.0);
    setup.measure("final y", 0.0, 1.0);
    // Kheperax's offset, 0.5 for 250 steps, is more than the most that an episode can cost.
    setup.qd_score_offset(-steps / 500.0);
    setup.path_points(steps);

    // The original's maps also list walls that lie on the border, where they change nothing.
    const float border[][4] = {{0, 0, 1, 0}, {1, 0, 1, 1}, {1, 1, 0, 1}, {0, 1, 0, 0}};
    const float standard[][4] = {{.25f, .25f, .25f, .75f}, {.14f, .45f, 0, .65f},
                                 {.25f, .75f, 0, .8f},     {.25f, .75f, .66f, .875f},
                                 {.355f, 0, .525f, .185f}, {.25f, .5f, .75f, .215f},
                                 {1, .25f, .435f, .55f}};
    const float pointmaze[][4] = {{0, .25f, .75f, .25f}, {.25f, .6f, 1, .6f}};
    const float snake[][4] = {{.2f, 0, .2f, .8f},
                              {.2f, .8f, .8f, .8f},
                              {.2f, .4f, .8f, .4f},
                              {.4f, .6f, 1, .6f},
                              {.4f, .2f, 1, .2f}};
    add_walls(setup, border);
    if (map == 0) add_walls(setup, standard);
    if (map == 1) add_walls(setup, pointmaze);
    if (map == 2) add_walls(setup, snake);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    Controller::use(trial, hidden_sizes, [&](const auto& network) { drive(trial, network); });
  }

 private:
  using Controller = Networks<5, 8, 2>;
  static constexpr float radius = 0.015f;
  static constexpr float laser_range = 0.2f;
  static constexpr float wheel_scale = 0.025f;

  template <class Real>
  struct Pose {
    Vector2<Real> position;
    Vector2<Real> heading;  ///< a unit vector
  };

  template <class Setup, int Count>
  void add_walls(Setup& setup, const float (&segments)[Count][4]) {
    for (const auto& ends : segments) {
      walls[wall_count++] = Wall::between(ends[0], ends[1], ends[2], ends[3]);
      setup.wall(ends[0], ends[1], ends[2], ends[3]);
    }
  }

  /// The original tests for a collision before it moves, so a robot that touches a wall stays there
  /// for good. Its bumpers lag by a step; after that each step is the same, and none is simulated.
  template <class Real, class Network>
  ECOTOPE_FN void drive(Trial<Real>& trial, const Network& network) const {
    Pose<Real> pose{{0.15f, 0.15f}, {0.0f, 1.0f}};
    Real inputs[5] = {0.0f, 0.0f, 0.0f, -1.0f, -1.0f};
    Real actions[2];
    Real cost = 0.0f;
    Real steps_left = static_cast<float>(steps);
    MaskOf<Real> stuck{};
    for (int step = 1; step <= steps && !all(stuck); ++step) {
      trial.record(pose.position.x, pose.position.y);
      const MaskOf<Real> touching = scan(pose, inputs);
      network(inputs, actions);
      cost = select(stuck, cost, cost + effort(actions));
      steps_left = select(stuck, steps_left, steps_left - 1.0f);
      stuck = touching;
      if (step < steps) move(pose, actions, stuck);
    }
    feel(pose, inputs[3], inputs[4]);
    network(inputs, actions);
    trial.set_objective(fma(steps_left, effort(actions), cost) * -(wheel_scale * wheel_scale));
    trial.set_measure(0, pose.position.x);
    trial.set_measure(1, pose.position.y);
  }

  template <class Real>
  ECOTOPE_FN static Real effort(const Real (&actions)[2]) {
    return fma(actions[0], actions[0], actions[1] * actions[1]);
  }

  /// Reads the lasers at -45, 0 and 45 degrees; true where the robot touches a wall.
  template <class Real>
  ECOTOPE_FN MaskOf<Real> scan(const Pose<Real>& pose, Real (&inputs)[5]) const {
    Real clearance = 1.0f;
    Real nearness[3] = {0.0f, 0.0f, 0.0f};
    for (int i = 0; i < wall_count; ++i) {
      const Wall& wall = walls[i];
      const Vector2<Real> p = wall.point(pose.position);
      const Vector2<Real> d = wall.direction(pose.heading);
      const Real closing = -1.0f / p.y;
      // The diagonal rays are left with a length of sqrt 2. At the start of the standard map, one
      // of them meets the very end of a wall.
      wall.cast(p, closing, {d.x + d.y, d.y - d.x}, WallEnds::hit, nearness[0]);
      wall.cast(p, closing, d, WallEnds::hit, nearness[1]);
      wall.cast(p, closing, {d.x - d.y, d.x + d.y}, WallEnds::hit, nearness[2]);
      clearance = min(clearance, wall.squared_distance(p));
    }
    const Real no_hit = lasers_minus_one ? -1.0f : laser_range;
    ECOTOPE_UNROLL
    for (int laser = 0; laser < 3; ++laser) {
      // The floor keeps CUDA's division off its slow path for zero.
      const Real distance = (laser == 1 ? 1.0f : 1.41421356f) / max(nearness[laser], 1.0f);
      inputs[laser] = select(distance < laser_range, distance, no_hit);
    }
    return clearance <= radius * radius;
  }

  /// A bumper reads 1 if a touching wall's nearest point is in its front quarter, else -1.
  template <class Real>
  ECOTOPE_FN void feel(const Pose<Real>& pose, Real& right, Real& left) const {
    for (int i = 0; i < wall_count; ++i) {
      const Wall& wall = walls[i];
      const Vector2<Real> p = wall.point(pose.position);
      const Vector2<Real> d = wall.direction(pose.heading);
      const Vector2<Real> to_wall = wall.approach(p);
      const MaskOf<Real> pressed =
          wall.squared_distance(p) < radius * radius && fma(d.x, to_wall.x, d.y * to_wall.y) > 0.0f;
      const Real leftwards = fma(d.x, to_wall.y, -(d.y * to_wall.x));
      right = select(pressed && leftwards <= 0.0f, 1.0f, right);
      left = select(pressed && leftwards >= 0.0f, 1.0f, left);
    }
  }

  /// An arc that turns by 2h has the chord (mean wheel travel) sin(h) / h, at an angle h to the
  /// heading. |h| <= 5/6, where these series are exact to float precision.
  template <class Real>
  ECOTOPE_FN static void move(Pose<Real>& pose, const Real (&actions)[2], MaskOf<Real> stuck) {
    const Real h = (actions[1] - actions[0]) * (wheel_scale / (4.0f * radius));
    const Real z = h * h;
    const Real sinc = polynomial(z, 1.0f, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880);
    const Vector2<Real> half_turn{
        polynomial(z, 1.0f, -0.5f, 1.0f / 24, -1.0f / 720, 1.0f / 40320, -1.0f / 3628800),
        h * sinc};
    const Vector2<Real> along = rotate(pose.heading, half_turn);
    const Real chord = (actions[0] + actions[1]) * (0.5f * wheel_scale) * sinc;
    const Vector2<Real> turned = rotate(along, half_turn);
    // One Newton step keeps rounding from changing the heading's length.
    const Real unit =
        fma(fma(pose.heading.x, pose.heading.x, pose.heading.y * pose.heading.y), -0.5f, 1.5f);
    pose.position = {select(stuck, pose.position.x, fma(chord, along.x, pose.position.x)),
                     select(stuck, pose.position.y, fma(chord, along.y, pose.position.y))};
    pose.heading = {select(stuck, pose.heading.x, turned.x * unit),
                    select(stuck, pose.heading.y, turned.y * unit)};
  }

  template <class Real>
  ECOTOPE_FN static Vector2<Real> rotate(Vector2<Real> v, Vector2<Real> by) {
    return {fma(v.x, by.x, -(v.y * by.y)), fma(v.x, by.y, v.y * by.x)};
  }
};

}  // namespace ecotope::problems

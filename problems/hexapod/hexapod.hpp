#pragma once

#include "kernels/evaluation.hpp"
#include "problems/hexapod/body.hpp"
#include "problems/hexapod/gait.hpp"

namespace ecotope::problems {

/// Each leg has six genes: the amplitude, phase and duty of its hip, and of its lift. The objective
/// is the distance walked forward, and the measures are the shares of the time that each foot is
/// down. A robot that falls is invalid.
struct Hexapod {
  static constexpr const char* name = "hexapod";
  static constexpr const char* help = "Make a six-legged robot walk, damaged or not";
  static constexpr Shape shape = Shape::lanes;
  static constexpr int ticks_per_frame = 5;

  int steps = 500;
  int substeps = 5;
  hexapod::World world;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("steps", steps, "Of the controller, at 100 a second", 1, 100000);
    visit("substeps", substeps, "Of the physics, in each of those", 4, 1000);
    visit("gravity", world.gravity, "In m/s^2", 0, 30);
    visit.each(
        "damage",
        "A list such as [{\"leg\": 1, \"kind\": \"removed\"}]; also shortened, locked or unpowered",
        [&](Visitor& entry) {
          int leg = -1, kind = 0;
          entry("leg", leg, "", 0, hexapod::leg_count - 1);
          entry.choice("kind", kind, "", "removed shortened locked unpowered");
          entry.require(leg >= 0 && world.damage[leg] == hexapod::Damage::none, "leg",
                        "must name a leg from 0 to 5, and only once");
          world.damage[leg] = hexapod::Damage{kind + 1};
        });
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.bounded_genes(6 * hexapod::leg_count, 0.0, 1.0);
    // Five cells then lie around 0, 1/4, ... 1.
    const char* names[] = {"rear left",   "middle left",  "front left",
                           "front right", "middle right", "rear right"};
    for (const char* foot : names) setup.measure(foot, -0.125, 1.125, 5);
    setup.replay(Replay::legs, divide_up(steps, ticks_per_frame) * hexapod::leg_count * 12,
                 1.0 * ticks_per_frame / hexapod::ticks_per_second);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    hexapod::Body<Real> body(0.0f);
    const float seconds = 1.0f / static_cast<float>(hexapod::ticks_per_second * substeps);
    Real contacts[hexapod::leg_count] = {};
    MaskOf<Real> fallen{};
    for (int tick = 0; tick < steps && !all(fallen); ++tick) {
      if (trial.recording() && tick % ticks_per_frame == 0) record(trial, body);
      ECOTOPE_ONE_BY_ONE
      for (int signal = 0; signal < 2 * hexapod::leg_count; ++signal) {
        const Real wave = hexapod::wave(trial.gene(3 * signal), trial.gene(3 * signal + 1),
                                        trial.gene(3 * signal + 2), tick);
        Real* targets = body.legs[signal / 2].target;
        targets[signal % 2] = wave * (signal % 2 == 0 ? -pi / 8 : pi / 4);
        // The shin stays upright.
        targets[2] = -targets[1];
      }
      for (int substep = 0; substep < substeps; ++substep) body.step(world, seconds);
      for (int leg = 0; leg < hexapod::leg_count; ++leg) contacts[leg] += body.legs[leg].touches;
      fallen = fallen || body.has_fallen();
    }
    trial.set_objective(select(fallen, Real(not_a_number()), body.position.x));
    for (int leg = 0; leg < hexapod::leg_count; ++leg)
      trial.set_measure(leg, select(fallen, 0.0f, contacts[leg] / static_cast<float>(steps)));
  }

 private:
  /// Each leg's hip, lift joint, knee and foot. A missing leg is all at its hip.
  template <class Real>
  ECOTOPE_FN void record(Trial<Real>& trial, const hexapod::Body<Real>& body) const {
    const Axes<Real> axes(body.orientation);
    ECOTOPE_ONE_BY_ONE
    for (int leg = 0; leg < hexapod::leg_count; ++leg) {
      const hexapod::Pose<Real> pose(leg, world.damage[leg], body.legs[leg]);
      const bool removed = world.damage[leg] == hexapod::Damage::removed;
      ECOTOPE_UNROLL
      for (int j = 0; j < 4; ++j) {
        const Vector3<Real> point = body.position + axes.to_world(removed ? pose.joints[0]
                                                                  : j < 3 ? pose.joints[j]
                                                                          : pose.foot);
        trial.record(point.x, point.y, point.z);
      }
    }
  }
};

}  // namespace ecotope::problems

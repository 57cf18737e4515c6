#pragma once

#include "kernels/evaluation.hpp"
#include "problems/soft_robot/growth.hpp"

namespace ecotope::problems {

/// The objective is how far the centre of mass goes along the ground, in voxels, once the body has
/// settled. The measures are the filled share of the lattice, and the bone's share of the body. No
/// body, or one whose simulation blows up, is invalid.
struct SoftRobot {
  static constexpr const char* name = "soft_robot";
  static constexpr const char* help = "Grow a body of bone, flesh and muscle that walks";
  static constexpr Shape shape = Shape::team;
  static constexpr int settling_cycles = 2, frames_per_cycle = 8, filmed_cycles = 4;
  static constexpr float cycle_seconds = 2;
  static constexpr float speed_limit = 50;  ///< a fall from the top reaches 4.5

  int size = soft::Lattice::largest_side;
  int cycles = 10;
  int steps = 200;
  float actuation = 0.14f;
  soft::Surroundings world;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("size", size, "Voxels along each side", 2, soft::Lattice::largest_side);
    visit("cycles", cycles, "Of the muscles, after two to settle in", 1, 1000);
    visit("steps", steps, "In each cycle", frames_per_cycle, 100000);
    visit("actuation", actuation, "The share by which a muscle's length swings", 0, 0.3);
    visit("friction", world.friction, "Of the ground", 0, 10);
  }

  template <class Setup>
  void setup(Setup& setup) {
    const soft::Lattice lattice(size, nullptr);
    setup.genes(soft::PatternNetwork::weights, -1.0, 1.0);
    setup.measure("filled share", 0.0, 1.0);
    setup.measure("bone share", 0.0, 1.0);
    setup.team_scratch(sizeof(Plan) + sizeof(float) * lattice.floats());
    setup.replay(
        Replay::voxels,
        1 + lattice.voxels() + min(cycles, filmed_cycles) * frames_per_cycle * 3 * lattice.sites(),
        1.0 / frames_per_cycle);
  }

  template <class Team>
  ECOTOPE_FN void evaluate(const Team& team, Trial<float>& trial) const {
    Plan& plan = *team.template scratch<Plan>();
    const soft::Lattice lattice(size, reinterpret_cast<float*>(&plan + 1));
    grow(team, trial, lattice, plan);
    double distance = static_cast<double>(not_a_number());
    if (plan.body.voxels > 0) distance = walk(team, trial, lattice, plan);
    team.once([&] {
      const auto voxels = static_cast<float>(plan.body.voxels);
      trial.set_objective(distance);
      trial.set_measure(0, voxels / static_cast<float>(lattice.voxels()));
      trial.set_measure(1, static_cast<float>(plan.body.bones) / max(voxels, 1.0f));
    });
  }

 private:
  struct Plan {
    soft::Piece body;
    soft::Material materials[1024 - sizeof(soft::Piece)];
  };

  template <class Team>
  ECOTOPE_FN void grow(const Team& team, Trial<float>& trial, const soft::Lattice& lattice,
                       Plan& plan) const {
    // The lattice's memory is still free.
    float* places[] = {lattice.position(0, 0), lattice.position(0, 1), lattice.position(0, 2)};
    const int count = round_up(lattice.voxels(), max_lanes);
    team.for_each(3, count, [&](int axis, int voxel) {
      const int along = voxel / (axis == 0 ? 1 : axis == 1 ? size : size * size) % size;
      lattice.position(0, axis)[voxel] =
          static_cast<float>(2 * along) / static_cast<float>(size - 1) - 1.0f;
    });
    team.for_lanes(count, [&]<class Real>(Lanes<Real> lanes, int voxel) {
      const Vector3<Real> place{lanes.load(places[0] + voxel), lanes.load(places[1] + voxel),
                                lanes.load(places[2] + voxel)};
      store(lattice.mass() + voxel, soft::PatternNetwork::material_at(place, [&](int i) {
              return clamp(trial.gene(i), -1e3f, 1e3f);
            }));
    });
    team.for_each(lattice.voxels(), [&](int voxel) {
      plan.materials[voxel] = static_cast<soft::Material>(static_cast<int>(lattice.mass()[voxel]));
    });
    team.once([&] {
      plan.body = soft::keep_largest_piece(plan.materials, size,
                                           reinterpret_cast<int*>(lattice.stiffness(0)),
                                           reinterpret_cast<int*>(lattice.stiffness(1)));
    });
    trial.record_each(team, 1 + lattice.voxels(), [&](int i) {
      return static_cast<float>(i == 0 ? size : static_cast<int>(plan.materials[i - 1]));
    });
  }

  template <class Team>
  ECOTOPE_FN double walk(const Team& team, Trial<float>& trial, const soft::Lattice& lattice,
                         const Plan& plan) const {
    lattice.build(team, plan.materials, plan.body.lowest_layer, 0.0f);
    int copy = 0;
    const auto centre = [&](int axis) {
      return team.sum(lattice.sites(), [&](int site) {
        return static_cast<double>(lattice.mass()[site] * lattice.position(copy, axis)[site]);
      }) / plan.body.voxels;
    };
    double x = 0, y = 0;
    for (int cycle = -settling_cycles; cycle < cycles; ++cycle) {
      if (cycle == 0) {
        x = centre(0);
        y = centre(1);
      }
      for (int step = 0; step < steps; ++step, copy = 1 - copy) {
        if (trial.recording() && cycle >= 0 && cycle < filmed_cycles &&
            step * frames_per_cycle % steps < frames_per_cycle)
          trial.record_each(team, 3 * lattice.sites(),
                            [&](int i) { return lattice.position(copy, i % 3)[i / 3]; });
        const float strain =
            cycle < 0 ? 0.0f
                      : actuation *
                            sin_cos_turns(static_cast<float>(step) / static_cast<float>(steps)).sin;
        lattice.step(team, copy, world, strain, cycle_seconds / static_cast<float>(steps));
      }
      const auto is_wild = [&](int i) {
        return abs(lattice.velocity(i % 3)[i / 3]) < speed_limit ? 0.0 : 1.0;
      };
      if (team.sum(3 * lattice.sites(), is_wild) > 0) return static_cast<double>(not_a_number());
    }
    x -= centre(0);
    y -= centre(1);
    return sqrt(x * x + y * y);
  }
};

}  // namespace ecotope::problems

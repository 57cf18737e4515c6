// The deceptive mazes of Lehman and Stanley (2011), with their robot and its intended inputs.
#pragma once

#include "kernels/evaluation.hpp"
#include "kernels/network.hpp"
#include "kernels/wall_index.hpp"

namespace ecotope::problems {

struct MazeMap {
  WallIndex walls;
  Vector2<float> start, goal;
  float heading;  ///< in degrees
  int steps;
  bool freezes;  ///< the robot stays where it first collides
};

/// A robot with six rangefinders and four goal radars steers by two accelerations. The objective is
/// 300 less its final distance to the goal, but at least 0.1; the measures are its final position.
struct Maze {
  static constexpr const char* name = "maze";
  static constexpr const char* help = "Steer Lehman and Stanley's robot through a deceptive maze";
  static constexpr Shape shape = Shape::lanes;

  FileOrName source;
  int steps = 0;
  HiddenSizes hidden_sizes;
  MazeMap map{};

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit.file("map", source, "A map of the paper, or a maze file", "medium hard");
    visit("steps", steps, "Length of an episode; 0 takes the maze file's, or else 400", 0, 1000000);
    visit("hidden_sizes", hidden_sizes, "Units in each hidden layer of the controller", 1, 1024);
  }

  template <class Setup>
  void setup(Setup& setup) {
    const char* const maps[] = {
        "11  30 22  0  270 100   293 7 289 130  289 130 6 134  6 134 8 5  8 5 292 7  241 130 58 65 "
        " "
        "114 7 73 42  130 91 107 46  196 8 139 51  219 122 182 63  267 9 214 63  271 129 237 88",
        "13  36 184  0  31 20   41 5 3 8  3 8 4 49  4 49 57 53  4 49 7 202  7 202 195 198  "
        "195 198 186 8  186 8 39 5  56 54 56 157  57 106 158 162  77 201 108 164  6 80 33 121  "
        "192 146 87 91  56 55 133 30"};
    map = setup.maze(source, maps[source.name], sensor_range);
    if (steps == 0) steps = map.steps;
    setup.fill("steps", steps);
    Controller::declare(setup, hidden_sizes, [](int /*inputs*/) {
      return StartDeviations{1.0f, 1.0f};
    });
    setup.path_points(steps + 1);
    setup.solved_objective(solved_objective);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    Controller::use(trial, hidden_sizes, [&](const auto& network) { drive(trial, network); });
  }

 private:
  using Controller = Networks<10, 0, 2>;
  static constexpr float radius = 8.0f;
  static constexpr float sensor_range = 100.0f;
  static constexpr float goal_radius = 5.0f;
  static constexpr float solved_objective = 300.0f - goal_radius;

  template <class Real, class Network>
  ECOTOPE_FN void drive(Trial<Real>& trial, const Network& network) const {
    Vector2<Real> position{map.start.x, map.start.y};
    Real heading = map.heading, speed = 0.0f, turning = 0.0f;
    MaskOf<Real> stays = arrived(position);
    trial.record(position.x, position.y);
    for (int step = 0; step < steps && !all(stays); ++step) {
      const SinCos<Real> facing = sin_cos_turns(heading * (1.0f / 360));
      Real inputs[10], outputs[2];
      read_rangefinders(position, {facing.cos, facing.sin}, inputs);
      read_radars(position, {facing.cos, facing.sin}, inputs);
      network(inputs, outputs);
      turning = clamp(fma(outputs[0], 0.5f, turning), -3.0f, 3.0f);
      speed = clamp(fma(outputs[1], 0.5f, speed), -3.0f, 3.0f);

      // A blocked robot keeps its speed, and still turns.
      const Vector2<Real> next{fma(speed, facing.cos, position.x),
                               fma(speed, facing.sin, position.y)};
      const MaskOf<Real> blocked = collides(next);
      position = {select(stays || blocked, position.x, next.x),
                  select(stays || blocked, position.y, next.y)};
      heading += turning;
      heading = select(heading > 360.0f, heading - 360.0f,
                       select(heading < 0.0f, heading + 360.0f, heading));
      stays = stays || arrived(position);
      if (map.freezes) stays = stays || blocked;
      trial.record(position.x, position.y);
    }
    // Rounding must not lift a near miss to the objective that means solved.
    const Real score = max(300.0f - sqrt(squared_goal_distance(position)), 0.1f);
    trial.set_objective(select(arrived(position), score, min(score, solved_objective - 0x1p-15f)));
    trial.set_measure(0, position.x);
    trial.set_measure(1, position.y);
  }

  template <class Real>
  ECOTOPE_FN Real squared_goal_distance(Vector2<Real> p) const {
    return fma(p.x - map.goal.x, p.x - map.goal.x, (p.y - map.goal.y) * (p.y - map.goal.y));
  }

  template <class Real>
  ECOTOPE_FN MaskOf<Real> arrived(Vector2<Real> p) const {
    return squared_goal_distance(p) < goal_radius * goal_radius;
  }

  template <class Real>
  ECOTOPE_FN MaskOf<Real> collides(Vector2<Real> p) const {
    Real clearance = infinity();
    map.walls.for_each_near(
        p, [](Real distance) { return distance < radius; },
        [&](const auto& wall) {
          clearance = min(wall.squared_distance(wall.point(p)), clearance);
        });
    return clearance < radius * radius;
  }

  /// At -90, -45, 0, 45, 90 and 180 degrees, as shares of their range.
  template <class Real>
  ECOTOPE_FN void read_rangefinders(Vector2<Real> position, Vector2<Real> heading,
                                    Real (&inputs)[10]) const {
    // The diagonal rays are left with a length of sqrt 2.
    constexpr float straight = 1.0f / sensor_range, diagonal = 1.41421356f / sensor_range;
    Real nearness[6] = {straight, diagonal, straight, diagonal, straight, straight};
    const auto in_sight = [&](Real distance) {
      const Real farthest = min(min(min(nearness[0], nearness[2]), min(nearness[4], nearness[5])),
                                min(nearness[1], nearness[3]) * 0.7071f);
      return distance * farthest < 1.0f;
    };
    map.walls.for_each_near(position, in_sight, [&](const auto& wall) {
      const Vector2<Real> p = wall.point(position);
      const Vector2<Real> d = wall.direction(heading);
      const Real closing = -1.0f / p.y;
      wall.cast(p, closing, {d.y, -d.x}, WallEnds::miss, nearness[0]);
      wall.cast(p, closing, {d.x + d.y, d.y - d.x}, WallEnds::miss, nearness[1]);
      wall.cast(p, closing, d, WallEnds::miss, nearness[2]);
      wall.cast(p, closing, {d.x - d.y, d.x + d.y}, WallEnds::miss, nearness[3]);
      wall.cast(p, closing, {-d.y, d.x}, WallEnds::miss, nearness[4]);
      wall.cast(p, closing, {-d.x, -d.y}, WallEnds::miss, nearness[5]);
    });
    ECOTOPE_UNROLL
    for (int ray = 0; ray < 6; ++ray)
      inputs[ray] = (ray == 1 || ray == 3 ? diagonal : straight) / nearness[ray];
  }

  /// 1 for the quarter that holds the goal's bearing: from -45, 45, 135 or 225 degrees on.
  template <class Real>
  ECOTOPE_FN void read_radars(Vector2<Real> position, Vector2<Real> heading,
                              Real (&inputs)[10]) const {
    const Vector2<Real> goal{map.goal.x - position.x, map.goal.y - position.y};
    const Real ahead = fma(goal.x, heading.x, goal.y * heading.y);
    const Real aside = fma(goal.y, heading.x, -(goal.x * heading.y));
    inputs[6] = select(aside < ahead && aside >= -ahead, 1.0f, 0.0f);
    inputs[7] = select(aside >= ahead && aside > -ahead, 1.0f, 0.0f);
    inputs[8] = select(aside > ahead && aside <= -ahead, 1.0f, 0.0f);
    inputs[9] = select(aside <= ahead && aside < -ahead, 1.0f, 0.0f);
  }
};

}  // namespace ecotope::problems

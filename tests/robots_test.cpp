#include <fmt/format.h>

#include <random>

#include "host/engine/evaluator.hpp"
#include "kernels/cpu/team.hpp"
#include "problems/hexapod/hexapod.hpp"
#include "problems/soft_robot/soft_robot.hpp"
#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

namespace hexapod = problems::hexapod;
namespace soft = problems::soft;
using testing::DoubleNear;
using testing::FloatNear;
using Vector = Vector3<float>;

constexpr float step_seconds = 0.002f;

float length(const Vector& v) { return std::sqrt(v.dot(v)); }

/// About the world's origin, summed link by link.
struct Totals {
  Vector momentum, angular_momentum;
  float energy;  ///< of motion and height

  Totals(const hexapod::Body<float>& body, const hexapod::World& world)
      : momentum{}, angular_momentum{}, energy(0) {
    const Axes<float> axes(body.orientation);
    const auto add = [&](const Spatial<float>& motion, const Spatial<float>& own, float mass,
                         const Vector& centre) {
      const Vector linear = axes.to_world(own.linear);
      momentum = momentum + linear;
      angular_momentum =
          angular_momentum + axes.to_world(own.angular) + body.position.cross(linear);
      energy +=
          motion.dot(own) / 2 + mass * world.gravity * (body.position.z + axes.up.dot(centre));
    };
    const Spatial<float> trunk{body.spin, axes.from_world(body.velocity)};
    add(trunk, Inertia<float>::diagonal(hexapod::Body<float>::trunk_inertia()) * trunk,
        hexapod::trunk_mass, {});
    for (int number = 0; number < hexapod::leg_count; ++number) {
      const hexapod::Pose<float> pose(number, world.damage[number], body.legs[number]);
      Spatial<float> motion = trunk;
      for (int j = 0; j < 3; ++j) {
        const float speed = body.legs[number].speed[j];
        motion = motion.plus(speed, pose.axes[j]);
        add(motion, pose.links[j].momentum(motion), pose.links[j].mass, pose.links[j].centre);
        energy += hexapod::rotor_inertia * speed * speed / 2;
      }
    }
  }
};

TEST(HexapodBody, FallsFreely) {
  hexapod::Body<float> body(10);
  const float start = body.position.z;
  for (int step = 0; step < 500; ++step) body.step({}, step_seconds);
  EXPECT_NEAR(body.velocity.z, -9.81, 1e-3);
  EXPECT_NEAR(start - body.position.z, 9.81 / 2 * (1 + step_seconds), 1e-3);
  EXPECT_LT(std::abs(body.legs[0].angle[1]) + length(body.spin), 1e-6);
}

TEST(HexapodBody, RestsWithoutDrift) {
  hexapod::Body<float> body(0);
  for (int step = 0; step < 1000; ++step) body.step({}, step_seconds);
  const Vector settled = body.position;
  for (int step = 0; step < 10000; ++step) body.step({}, step_seconds);
  EXPECT_LT(length(body.position - settled), 1e-5);
  EXPECT_NEAR(settled.z, hexapod::shin + hexapod::foot_radius, 0.005);
}

TEST(HexapodBody, KeepsItsMomentumWhileItsLegsThrashInTheAir) {
  const hexapod::World world{.gravity = 0};
  const auto drift = [&](float seconds) {
    hexapod::Body<float> body(1);
    body.velocity = {0.3f, -0.2f, 0.1f};
    body.spin = {1, 2, -1.5f};
    std::mt19937 random(1);
    for (auto& leg : body.legs) {
      for (float& target : leg.target) target = std::uniform_real_distribution(-0.7f, 0.7f)(random);
    }
    const Totals before(body, world);
    for (int step = 0; step < static_cast<int>(1 / seconds); ++step) body.step(world, seconds);
    const Totals after(body, world);
    return std::max(
        length(after.momentum - before.momentum) / length(before.momentum),
        length(after.angular_momentum - before.angular_momentum) / length(before.angular_momentum));
  };
  // What is left is the integrator's error, which is of first order.
  EXPECT_LT(drift(step_seconds), 0.02);
  EXPECT_LT(drift(step_seconds / 10), drift(step_seconds) / 5);
}

TEST(HexapodBody, GainsNoEnergyWithoutPower) {
  hexapod::World world;
  std::ranges::fill(world.damage, hexapod::Damage::unpowered);
  hexapod::Body<float> body(0.05f);
  body.velocity = {0.5f, 0.2f, 0};
  body.spin = {0.5f, -0.3f, 1};
  const float start = Totals(body, world).energy;
  for (int step = 0; step < 2500; ++step) {
    body.step(world, step_seconds);
    ASSERT_LT(Totals(body, world).energy, start + 1e-5f) << step;
  }
  EXPECT_LT(Totals(body, world).energy, start - 1);
}

TEST(HexapodGait, IsTheSmoothedSquareWave) {
  const std::pair<int, double> entries[] = {{0, 1},          {20, 0.868569},  {24, 0.133039},
                                            {25, -0.133039}, {30, -0.934916}, {50, -1},
                                            {75, 0.133039}};
  for (const auto& [tick, wanted] : entries)
    EXPECT_NEAR(hexapod::wave(1.0f, 0.25f, 0.5f, tick + 300), wanted, 1e-6) << tick;
  // As floats, some twentieths lie just below their value.
  for (int level = 0; level <= 20; ++level) {
    double sum = 0;
    for (int tick = 0; tick < 100; ++tick)
      sum += hexapod::wave(1.0f, 0.35f, static_cast<float>(level * 0.05), tick);
    EXPECT_NEAR(sum, 10 * level - 100, 1e-3) << level;
  }
}

class Robots : public OnEachDevice {
 protected:
  Evaluations evaluate(const std::string& problem, const std::vector<float>& genes) const {
    return Evaluator(Config::parse(R"({"problem": )" + problem + "}"), device())(genes);
  }
  Evaluations walk(const std::string& damage, const std::vector<float>& genes) const {
    return evaluate(fmt::format(R"({{"name": "hexapod", "damage": [{}]}})", damage), genes);
  }

  const std::vector<float> tripod = {1, 0,  .5, .25, .25, .5, 1, .5, .5, .25, .75, .5,
                                     1, 0,  .5, .25, .25, .5, 1, 0,  .5, .25, .75, .5,
                                     1, .5, .5, .25, .25, .5, 1, 0,  .5, .25, .75, .5};
};

TEST_P(Robots, TheTripodWalksAndEachDamageSlowsIt) {
  const Evaluations intact = walk("", tripod);
  EXPECT_THAT(intact.objective[0], DoubleNear(1.2, 0.15));
  for (int leg = 0; leg < 3; ++leg)
    EXPECT_NEAR(intact.measures[leg], intact.measures[5 - leg], 0.05);
  for (const char* kind : {"removed", "shortened", "locked", "unpowered"})
    EXPECT_FALSE(walk(fmt::format(R"({{"leg": 1, "kind": "{}"}})", kind), tripod).objective[0] >
                 0.9 * intact.objective[0])
        << kind;
  EXPECT_EQ(walk(R"({"leg": 1, "kind": "removed"})", tripod).measures[1], 0);
  EXPECT_THAT([&] { walk(R"({"leg": 1, "kind": "lost"})", tripod); }, Refuses("damage.0.kind"));
  EXPECT_THAT([&] { walk(R"({"leg": 1}, {"leg": 1})", tripod); }, Refuses("only once"));
}

TEST_P(Robots, MirroredGaitsMirror) {
  constexpr int gaits = 8;
  std::mt19937 random(2);
  std::vector<float> genes(gaits * 36UL), mirrored(genes.size());
  for (int i = 0; i < std::ssize(genes); ++i) {
    const int level = static_cast<int>(random() % 20), gait = i / 36, leg = i % 36 / 6,
              gene = i % 6;
    genes[i] = static_cast<float>(level) / 20;
    mirrored[36 * gait + 6 * (5 - leg) + gene] = genes[i];
    if (gene != 2) continue;
    // The other side's hip turns the other way: its wave is high where this one's is low.
    float* hip = &mirrored[36 * gait + 6 * (5 - leg)];
    hip[1] = static_cast<float>((std::lround(hip[1] * 20) + 20 - level) % 20) / 20;
    hip[2] = 1 - hip[2];
  }
  const std::string problem = R"({"name": "hexapod", "steps": 150})";
  const Evaluations left = evaluate(problem, genes), right = evaluate(problem, mirrored);
  for (int gait = 0; gait < gaits; ++gait) {
    EXPECT_NEAR(left.objective[gait], right.objective[gait], 1e-3) << gait;
    for (int leg = 0; leg < 6; ++leg)
      EXPECT_NEAR(left.measures[6 * gait + leg], right.measures[6 * gait + 5 - leg], 0.015) << gait;
  }
}

TEST_P(Robots, AnEmptyOrUnstableSoftRobotIsInvalid) {
  // The network's last 13 weights make the expanding muscle's output, and gene 44 is the bias of
  // presence.
  std::vector<float> genes(soft::PatternNetwork::weights);
  const std::string small = R"({"name": "soft_robot", "size": 3, "cycles": 2)";
  EXPECT_TRUE(std::isnan(evaluate(small + "}", genes).objective[0]));
  genes[44] = genes[genes.size() - 13] = 1;
  const Evaluations whole = evaluate(small + "}", genes);
  EXPECT_GT(whole.objective[0], 0.01);
  EXPECT_THAT(whole.measures, testing::ElementsAre(1, FloatNear(2 / 3.0f, 1e-6)));
  EXPECT_TRUE(std::isnan(evaluate(small + R"(, "steps": 20})", genes).objective[0]));
}

ECOTOPE_ON_EACH_DEVICE(Robots);

TEST(SoftBody, KeepsItsLargestPiece) {
  using enum soft::Material;
  std::vector<soft::Material> materials(27, empty);
  // Voxels 2 and 3 are neighbours in memory only, and 13 touches 25 along an edge.
  materials[2] = materials[3] = materials[13] = bone;
  materials[25] = materials[26] = soft;
  materials[17] = bone;
  std::vector<int> labels(27), queue(27);
  EXPECT_THAT(problems::soft::keep_largest_piece(materials.data(), 3, labels.data(), queue.data()),
              testing::FieldsAre(3, 1, 1));
  EXPECT_EQ(std::ranges::count(materials, empty), 24);
  EXPECT_EQ(materials[17], bone);
}

/// A block of 3 x 3 x 3 voxels, of every material.
class Block {
 public:
  Block(soft::Surroundings world, float drop, bool mirrored = false)
      : world_(world), memory_(soft::Lattice(3, nullptr).floats()) {
    std::mt19937 random(3);
    std::vector<soft::Material> materials(27);
    for (int i = 0; i < 27; ++i)
      materials[mirrored ? i - i % 3 + 2 - i % 3 : i] =
          static_cast<soft::Material>(1 + random() % 4);
    lattice_.build(team_, materials.data(), 0, drop);
  }

  void advance(int steps, float actuation = 0) {
    for (int step = 0; step < steps; ++step, copy_ = 1 - copy_)
      lattice_.step(team_, copy_, world_,
                    actuation * sin_cos_turns(static_cast<float>(step) / 200).sin, 0.01f);
  }

  template <class Value>
  double mean(Value value) const {
    return team_.sum(lattice_.sites(), [&](int site) {
      return static_cast<double>(lattice_.mass()[site] * value(site));
    }) / 27;
  }
  float speed(int axis, int site) const { return lattice_.velocity(axis)[site]; }
  float place(int axis, int site) const {
    return lattice_.position(copy_, axis)[site] - world_.damping * speed(axis, site);
  }
  double centre(int axis) const {
    return mean([&](int site) { return place(axis, site); });
  }
  double velocity(int axis) const {
    return mean([&](int site) { return speed(axis, site); });
  }
  double motion_energy() const {
    return mean([&](int site) {
      return std::pow(std::hypot(speed(0, site), speed(1, site), speed(2, site)), 2.0f) / 2;
    });
  }

 private:
  ECOTOPE_BACKEND::Team team_{CpuWork{}};
  soft::Surroundings world_;
  std::vector<float> memory_;
  soft::Lattice lattice_{3, memory_.data()};
  int copy_ = 0;
};

TEST(SoftBody, FallsFreely) {
  Block block({}, 5);
  const double start = block.centre(2);
  block.advance(200);
  EXPECT_NEAR(block.velocity(2), -2, 1e-4);
  EXPECT_NEAR(start - block.centre(2), 2 * 1.005, 1e-3);
}

TEST(SoftBody, KeepsItsMomentumWhileItsMusclesWorkInTheAir) {
  Block block({.gravity = 0}, 2);
  block.advance(1100, 0.14f);
  EXPECT_GT(block.motion_energy(), 1e-5);
  for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(block.velocity(axis), 0, 1e-4);
}

TEST(SoftBody, GainsNoEnergyAndComesToRest) {
  Block block({}, 0.5f);
  const double start = block.centre(2);
  for (int step = 0; step < 3000; ++step) {
    block.advance(1);
    ASSERT_LT(block.centre(2) + block.motion_energy(), start + 1e-5) << step;
  }
  block.advance(15000);
  const double x = block.place(0, 0), y = block.place(1, 0);
  block.advance(5000);
  EXPECT_LT(std::hypot(block.place(0, 0) - x, block.place(1, 0) - y), 1e-5);
  EXPECT_LT(block.motion_energy(), 1e-7);
}

TEST(SoftBody, MirroredBodiesMirror) {
  Block left({}, 0), right({}, 0, true);
  left.advance(600, 0.14f);
  right.advance(600, 0.14f);
  EXPECT_GT(std::abs(left.centre(0) - 1.5), 0.01);
  EXPECT_NEAR(left.centre(0) - 1.5, 1.5 - right.centre(0), 1e-4);
  EXPECT_NEAR(left.centre(1), right.centre(1), 1e-4);
}

}  // namespace
}  // namespace ecotope

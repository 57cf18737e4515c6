// One config and seed give one digest, however the run is made.
#include <fmt/format.h>

#include <fstream>
#include <map>

#include "host/engine/evaluator.hpp"
#include "host/run/checkpoint.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/small_configs.hpp"

namespace ecotope {
namespace {

std::vector<std::string> digests_of(const Config& config, Device& device, int chunk = 7) {
  Experiment experiment(config, device);
  run_to_end(experiment, chunk);
  return experiment.digests();
}

using SameBits = OnEachDevice;

TEST_P(SameBits, ExamplesGiveTheirCommittedDigests) {
  std::map<std::string, std::string> committed;
  std::ifstream file("tests/data/digests.txt");
  for (std::string name; file >> name;) file >> committed[name];
  for (const auto& example : fs::directory_iterator("examples")) {
    if (example.path().extension() != ".json") continue;
    const std::string name = example.path().stem();
    Config config = Config::load(example);
    if (config.json().find("\"external\"") != std::string::npos) continue;
    const bool is_robot = name == "hexapod" || name == "soft_robot";
    config.set(is_robot || name.ends_with("_ego") ? "stop.evaluations=60"
                                                  : "stop.evaluations=5000");
    if (is_robot) config.set(R"(algorithm.emitters=[{"batch_size": 20}])");
    EXPECT_EQ(digests_of(config, device())[0], committed[name]) << name;
  }
}

TEST_P(SameBits, RunsTogetherEqualSingleRunsOnAnotherDevice) {
  const auto reference = make_cpu_device(1);
  for (Config config : small_configs()) {
    const auto together = digests_of(config.set("seed=40").set("runs=3"), device());
    for (int run = 0; run < 3; ++run) {
      config.set("runs=1").set(fmt::format("seed={}", 40 + run));
      EXPECT_EQ(together[run], digests_of(config, *reference, 256)[0]) << config.source();
    }
    const bool draws_nothing = config.json().find("trial_and_error") != std::string::npos;
    EXPECT_EQ(together[0] == together[1], draws_nothing) << config.source();
  }
}

TEST_P(SameBits, ACheckpointResumesOnAnotherDevice) {
  const auto other = make_cpu_device(2);
  const TemporaryFolder folder;
  for (Config config : small_configs()) {
    config.set("runs=2");
    Experiment unbroken(config, *other);
    run_to_end(unbroken);
    auto experiment = std::make_unique<Experiment>(config, device());
    for (Device* next : {other.get(), &device()}) {
      experiment->advance(1);
      if (next == other.get()) experiment->ask();
      save_checkpoint(folder / "checkpoint", *experiment, {}, {1.5});
      experiment = std::make_unique<Experiment>(config, *next);
      EXPECT_EQ(load_checkpoint(folder / "checkpoint", *experiment, {}).seconds, 1.5);
    }
    run_to_end(*experiment, 3);
    EXPECT_EQ(experiment->digests(), unbroken.digests()) << config.source();
    EXPECT_THAT(
        experiment->metrics().history(1),
        testing::Pointwise(testing::NanSensitiveDoubleNear(0), unbroken.metrics().history(1)));
  }
}

ECOTOPE_ON_EACH_DEVICE(SameBits);

TEST(SameBitsOnTheCpu, ForAnyThreadCountAndChunkLength) {
  for (Config config : small_configs()) {
    const auto wanted = digests_of(config.set("runs=2"), *make_cpu_device(1), 1);
    for (const int threads : {2, 5, 16}) {
      EXPECT_EQ(digests_of(config, *make_cpu_device(threads), threads), wanted) << config.source();
    }
  }
}

}  // namespace
}  // namespace ecotope

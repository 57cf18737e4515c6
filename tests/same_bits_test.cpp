// One config and seed give one digest, however the run is made.
#include <fmt/format.h>

#include <fstream>
#include <map>

#include "host/engine/evaluator.hpp"
#include "host/run/checkpoint.hpp"
#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

std::vector<std::string> digests_of(const Config& config, Device& device, int chunk = 7) {
  Experiment experiment(config, device);
  run_to_end(experiment, chunk);
  return experiment.digests();
}

Config small_config(const ProblemPart& problem, const AlgorithmPart& algorithm) {
  Config config = Config::parse(
      fmt::format(
          R"({{"problem": {{"name": "{}"}}, "algorithm": {{"name": "{}"}}, "stop": {{"evaluations": 400}}}})",
          problem.name, algorithm.name),
      fmt::format("{} on {}", algorithm.name, problem.name));
  const auto shrink = [&](const char* section, const auto& part, const char* key,
                          const char* value) {
    if (std::ranges::count(Section().visit(part.declare), key, &Declaration::key) > 0)
      config.set(fmt::format("{}.{}={}", section, key, value));
  };
  shrink("problem", problem, "steps", "12");
  shrink("problem", problem, "dim", "13");
  shrink("algorithm", algorithm, "emitters", R"([{"batch_size": 70}])");
  shrink("algorithm", algorithm, "batch_size", "70");
  shrink("algorithm", algorithm, "population_size", "70");
  for (const char* side : {"solutions", "opponents"})
    shrink("algorithm", algorithm, side, R"({"population_size": 7})");
  if (algorithm.name == std::string("ego"))
    config.set("algorithm.batch_size=3").set("stop.evaluations=40");
  shrink("problem", problem, "period", "150");
  return config;
}

/// Each problem under its first few algorithms, each algorithm on its first few problems, and then
/// awkward settings.
std::vector<Config> list_small_configs() {
  const auto device = make_cpu_device(1);
  std::vector<Config> configs;
  std::map<std::string, int> uses;
  for (const ProblemPart& problem : problem_parts()) {
    for (const AlgorithmPart& algorithm : algorithm_parts()) {
      if (problem.name == std::string("external") || problem.name == std::string("header"))
        continue;
      const int of_problem = uses[problem.name], of_algorithm = uses[algorithm.name];
      if (of_problem >= 2 && of_algorithm >= 4) continue;
      try {
        const Config config = small_config(problem, algorithm);
        const Experiment fits(config, *device);
        configs.push_back(config);
        ++uses[problem.name];
        ++uses[algorithm.name];
      } catch (const InputError&) {
        continue;
      }
    }
  }
  for (const auto& [name, count] : uses) EXPECT_GT(count, 0) << name;
  for (const auto& file : fs::directory_iterator("tests/data/awkward"))
    configs.push_back(Config::load(file));
  return configs;
}

const std::vector<Config>& small_configs() {
  static const std::vector<Config> configs = list_small_configs();
  return configs;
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
    config.set(name.ends_with("_ego") ? "stop.evaluations=60" : "stop.evaluations=5000");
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
    EXPECT_NE(together[0], together[1]) << config.source();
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

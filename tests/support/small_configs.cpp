#include "tests/support/small_configs.hpp"

#include <fmt/format.h>

#include <map>

#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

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
  if (problem.name == std::string("soft_robot"))
    config.set("problem.size=2")
        .set("problem.cycles=1")
        .set("problem.steps=110")
        .set("stop.evaluations=140");
  shrink("algorithm", algorithm, "map", "examples/hexapod_map.npz");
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

}  // namespace

const std::vector<Config>& small_configs() {
  static const std::vector<Config> configs = list_small_configs();
  return configs;
}

}  // namespace ecotope

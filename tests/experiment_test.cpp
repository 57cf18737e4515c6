#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

using testing::Each, testing::ElementsAre;

Config small_arm() {
  return Config::parse(R"({"problem": {"name": "arm", "dim": 5},
    "algorithm": {"archive": {"dims": [6, 6]}, "emitters": [{"batch_size": 10}]}})",
                       "arm.json");
}

std::vector<double> column(const Experiment& experiment, int index, int run = 0) {
  std::vector<double> values;
  const std::vector<double>& history = experiment.metrics().history(run);
  for (size_t at = index; at < history.size(); at += experiment.metrics().width())
    values.push_back(history[at]);
  return values;
}

using Loop = OnEachDevice;

TEST_P(Loop, StartsWithTheGivenSolutionsThenRandomOnes) {
  const TemporaryFolder folder;
  const fs::path table = folder.write("start.csv", "0.5,0.5,0.5,0.5,0.5\n7,7,7,7,7\n");
  Experiment experiment(small_arm()
                            .set("algorithm.initial_solutions=" + table.string())
                            .set("algorithm.initial_random=11")
                            .set("stop.evaluations=30"),
                        device());
  run_to_end(experiment);
  EXPECT_THAT(column(experiment, 0), ElementsAre(10, 13, 23, 33));
  const auto genes = experiment.result().solutions->solution().values<float>(device());
  EXPECT_THAT(std::vector(genes.begin(), genes.begin() + 10),
              ElementsAre(0.5, 0.5, 0.5, 0.5, 0.5, 1, 1, 1, 1, 1));
}

TEST_P(Loop, TheRandomStartKeepsToTheEmittersBounds) {
  for (const int lower : {-1, 20}) {
    Config config = small_arm().set("problem.name=sphere_projection").set("stop.evaluations=1");
    config.set("algorithm.emitters.0.bounds=[" + std::to_string(lower) + "," +
               std::to_string(lower + 2) + "]");
    Experiment experiment(config, device());
    run_to_end(experiment);
    EXPECT_THAT(experiment.result().solutions->solution().values<float>(device()),
                Each(testing::AllOf(testing::Gt(lower), testing::Lt(lower + 2))));
  }
}

TEST_P(Loop, EachRunStopsAtItsOwnFirstGenerationOnTarget) {
  Experiment experiment(small_arm().set("stop.target=-0.03").set("runs=4"), device());
  run_to_end(experiment);
  for (int run = 0; run < 4; ++run) {
    EXPECT_EQ(experiment.runs()[run].stop, Stop::target);
    const std::vector<double> best = column(experiment, 3, run);
    EXPECT_GE(metric(experiment, "obj_max", run), -0.03);
    EXPECT_THAT(std::vector(best.begin(), best.end() - 1), Each(testing::Lt(-0.03)));
  }
  EXPECT_NE(experiment.runs()[0].evaluations, experiment.runs()[1].evaluations);
}

TEST_P(Loop, StopsOnStagnation) {
  // Without noise, nothing is new after the first batch.
  Experiment experiment(
      small_arm()
          .set(R"(algorithm.emitters=[{"name": "gaussian", "sigma": 0, "batch_size": 10}])")
          .set("stop.stagnation=35"),
      device());
  run_to_end(experiment);
  EXPECT_EQ(experiment.runs()[0].stop, Stop::stagnation);
  EXPECT_EQ(experiment.runs()[0].evaluations, 50);
}

TEST_P(Loop, MinimisesWithTheUsersSign) {
  Experiment experiment(small_arm().set("problem.direction=minimize").set("stop.target=-0.45"),
                        device());
  run_to_end(experiment);
  EXPECT_LE(metric(experiment, "obj_min"), -0.45);
  EXPECT_GE(metric(experiment, "obj_min"), -0.5);
}

TEST_P(Loop, GoesOnWhenEveryCandidateIsInvalid) {
  Experiment experiment(small_arm()
                            .set("problem.name=sphere_projection")
                            .set("algorithm.emitters.0.x0=1e30")
                            .set("stop.evaluations=30"),
                        device());
  run_to_end(experiment);
  EXPECT_EQ(metric(experiment, "invalid"), 30);
  EXPECT_EQ(metric(experiment, "num_elites"), 0);
  EXPECT_THAT(metric(experiment, "obj_max"), testing::IsNan());
}

ECOTOPE_ON_EACH_DEVICE(Loop);

TEST(MetricsLog, GrowsWithTheLogarithmOfTheRun) {
  const auto device = make_cpu_device(1);
  Experiment thinned(small_arm().set("stop.evaluations=40960"), *device);
  run_to_end(thinned);
  EXPECT_EQ(column(thinned, 1).size(), 256 + 4 * 128);
  Experiment regular(small_arm().set("stop.evaluations=3500").set("metrics.every=100"), *device);
  run_to_end(regular);
  EXPECT_THAT(column(regular, 1), ElementsAre(100, 200, 300));
}

TEST(Configs, NameTheKeyAndTheCause) {
  const auto device = make_cpu_device(1);
  const std::pair<const char*, const char*> cases[] = {
      {"sed=1", "arm.json: sed: unknown key; did you mean \"seed\"?"},
      {"algorithm.emitters[0].Batch_Size=3",
       "emitters.0.Batch_Size: unknown key; did you mean \"batch_size\""},
      {"problem.name=kepherax", "did you mean \"kheperax\"?"},
      {"problem=null", "problem.name: is missing"},
      {"problem=arm", "problem: expected an object"},
      {"problem.dim=2.5", "problem.dim: expected a whole number"},
      {"problem.dim=0", "problem.dim: expected 1 to 1000000, not 0"},
      {"problem.dim=\"5\"", "problem.dim: expected a number"},
      {"problem.direction=up", "expected one of: maximize, minimize"},
      {"seed=-1", "seed: expected"},
      {"seed=1e30", "seed: expected"},
      {"algorithm.emitters=[]", "algorithm.emitters: expected a list of 1 to"},
      {"algorithm.emitters.3.x0=1", "has no item \"3\""},
      {"algorithm.emitters.0.x0=[1,2]", "x0: needs one value or 5, not 2"},
      {"algorithm.emitters.0.bounds=[2,1]", "bounds: expected the lower end first"},
      {"algorithm.archive.dims=[5]", "dims: has 1 entries, but the problem has 2 measures"},
      {"algorithm.archive.dims=[100000,100000]", "over the limit"},
      {"algorithm.archive.ranges=[[0,1],[1,1]]", "ranges: each needs two finite ends"},
      {"algorithm.initial_solutions=absent.csv", "there is no file absent.csv"},
      {"stop.target_metric=qdscore", "did you mean \"qd_score\"?"},
      {"stop.solved=true", "stop.solved: this problem has no goal"},
      {"stop.convergence=0.1", "stop.convergence: needs an algorithm with a population"},
      {"problem={\"name\": \"maze\", \"map\": \"hrad\"}",
       "no file hrad, and the built-in ones are: medium, hard"},
      {"stop", "expected path.to.key=VALUE"}};
  for (const auto& [change, cause] : cases) {
    const char* assignment = change;
    EXPECT_THAT([&] { Experiment(small_arm().set(assignment), *device); }, Refuses(cause))
        << change;
  }
}

TEST(Configs, RefuseBrokenJson) {
  EXPECT_THAT([] { Config::parse("{\n\"seed\": 1,\n}"); }, Refuses("line 3"));
  EXPECT_THAT([] { Config::parse(R"({"seed": 1, "seed": 2})"); },
              Refuses("\"seed\" appears twice"));
  EXPECT_THAT([] { Config::parse(std::string(100000, '[')); }, Refuses("nested more than"));
  EXPECT_THAT([] { Config::parse("[]"); }, Refuses("JSON object"));
}

TEST(Configs, FilledInTheyGiveTheSameRun) {
  const auto device = make_cpu_device(1);
  for (const auto& file : fs::directory_iterator("tests/data/awkward")) {
    Experiment given(Config::load(file), *device);
    Experiment filled(Config::parse("/* a comment */" + given.config().filled_json()), *device);
    EXPECT_EQ(filled.config().filled_json(), given.config().filled_json());
    run_to_end(given);
    run_to_end(filled);
    EXPECT_EQ(filled.digests(), given.digests());
  }
}

TEST(Memory, ARunThatCannotFitIsRefusedWithBothSizes) {
  const auto device = make_cpu_device(1);
  const Config config =
      small_arm().set("problem.dim=100000").set("algorithm.archive.dims=[10000,10000]");
  EXPECT_THAT([&] { Experiment(config, *device); },
              testing::ThrowsMessage<InputError>(
                  testing::ContainsRegex("needs 40 TB of main memory, but .*B is free")));
}

}  // namespace
}  // namespace ecotope

// Each remedy and swarm method, on an outside problem whose changes the test makes.
#include <fmt/format.h>

#include <set>

#include "host/outside/exchange.hpp"
#include "host/run/device_trial.hpp"
#include "tests/support/checking_device.hpp"
#include "tests/support/fed.hpp"

namespace ecotope {
namespace {

using Rows = std::vector<std::array<float, 2>>;

class Remedy : public OnEachDevice {
 protected:
  void start(const std::string& algorithm, const std::string& notice = "announced") {
    exchange_.reset();
    experiment = std::make_unique<Experiment>(
        Config::parse(fmt::format(
            R"({{"problem": {{"name": "external", "dim": 2, "bounds": [0, 100], "changing": true}},
                                       "algorithm": {}, "change": {{"notice": "{}"}}}})",
            algorithm, notice)),
        device());
    exchange_.emplace(*experiment);
    announces_ = notice == "announced";
    peaks = {{30, 40, 50}};
  }

  /// Returns the last batch. From `change_at` on, its rows see the `next` peaks.
  Rows step(int generations = 1, size_t change_at = SIZE_MAX,
            const std::vector<std::array<double, 3>>& next = {}) {
    Rows rows;
    for (; generations > 0; --generations) {
      exchange_->ask();
      rows.resize(exchange_->rows());
      exchange_->write_solutions({rows.data()});
      std::vector<double> values;
      for (const auto& row : rows) {
        if (values.size() == change_at) peaks = next;
        values.push_back(height(row[0], row[1]));
      }
      exchange_->tell(InputArray::of(values.data(), std::ssize(values), 1), {});
    }
    return rows;
  }

  void change(const std::vector<std::array<double, 3>>& next) {
    peaks = next;
    if (announces_) exchange_->notify_change();
  }

  double height(double x, double y) const {
    double highest = -no_limit;
    for (const auto& [a, b, top] : peaks)
      highest = std::max(highest, top - std::hypot(x - a, y - b));
    return highest;
  }

  static i64 near(const Rows& rows, double x, double y, double radius) {
    return std::ranges::count_if(
        rows, [&](const auto& row) { return std::hypot(row[0] - x, row[1] - y) <= radius; });
  }

  Rows kept() const {
    const auto genes = experiment->result().solutions->solution().values<float>(device());
    Rows rows(genes.size() / 2);
    std::memcpy(rows.data(), genes.data(), sizeof(float) * genes.size());
    return rows;
  }

  std::unique_ptr<Experiment> experiment;
  std::vector<std::array<double, 3>> peaks;

 private:
  std::optional<Exchange> exchange_;
  bool announces_ = true;
};

TEST_P(Remedy, NoStaleValueOutlivesAChangeHoweverItIsNoticed) {
  for (
      const char* algorithm :
      {R"({"name": "ga", "elitism": 30, "memory": 3, "diploid": true, "immigrants": 0.1, "hypermutation": 1})",
       R"({"name": "ga", "selection": {"name": "thermodynamical"}})",
       R"({"name": "differential_evolution"})", R"({"name": "mqso"})",
       R"({"name": "clustering_pso"})", R"({"name": "self_organizing_scouts"})"}) {
    for (const std::string notice : {"announced", "detected"}) {
      start(algorithm, notice);
      for (const double top : {20.0, -10.0}) {
        step(12);
        // A detected change falls inside a batch.
        notice == "detected" ? void(step(1, 9, {{32, 40, top}})) : change({{32, 40, top}});
        step(2);
        const auto values = experiment->result().solutions->objective().values<double>(device());
        for (size_t i = 0; const auto& row : kept())
          ASSERT_EQ(values[i++], height(row[0], row[1])) << algorithm << notice;
        EXPECT_EQ(metric(*experiment, "obj_max"), std::ranges::max(values));
      }
    }
  }
}

TEST_P(Remedy, ProbesCountAgainstTheBudget) {
  start(R"({"name": "ga"})", "detected");
  step(3);
  EXPECT_EQ(experiment->runs()[0].evaluations, 100 + 102 + 102);
}

TEST_P(Remedy, RestartImmigrantsAndHypermutationSpreadTheBatchWhenTheyShould) {
  const auto converged_before_and_after = [&](const std::string& remedy) {
    start(fmt::format(
        R"({{"name": "ga", "tournament_size": 9, {} "emitters": [{{"mutation_rate": 0, "sigma": 50}}]}})",
        remedy));
    const Rows before = step(20);
    const auto best = kept()[0];
    change(peaks);
    return std::pair(near(before, best[0], best[1], 3), near(step(), best[0], best[1], 3));
  };
  using testing::AllOf, testing::Ge, testing::Le, testing::Pair;
  EXPECT_THAT(converged_before_and_after(""), Pair(100, 100));
  EXPECT_THAT(converged_before_and_after(R"("restart": true,)"), Pair(100, AllOf(Ge(1), Le(4))));
  EXPECT_THAT(converged_before_and_after(R"("hypermutation": 1,)"), Pair(100, AllOf(Ge(1), Le(4))));
  EXPECT_THAT(converged_before_and_after(R"("immigrants": 0.3,)").second, AllOf(Ge(55), Le(72)));
}

TEST_P(Remedy, MemoryAndTheRecessiveStrandBringBackAnOldOptimum) {
  for (const std::string remedy : {"", R"(, "memory": 5)", R"(, "diploid": true)"}) {
    start(fmt::format(R"({{"name": "ga"{}}})", remedy));
    for (int epoch = 1; epoch <= 4; ++epoch) {
      step(30);
      change({{epoch % 2 == 0 ? 30.0 : 80.0, epoch % 2 == 0 ? 40.0 : 90.0, 50}});
    }
    // A recessive strand is some ancestor's, not the best. A plain GA's rows are 40 or more away.
    EXPECT_EQ(near(step(), 30, 40, remedy.find("diploid") == std::string::npos ? 2 : 20) > 0,
              !remedy.empty())
        << remedy;
  }
}

TEST_P(Remedy, AColdPopulationIsCopiesOfTheBestAndAHotOneIsVaried) {
  const auto distinct = [&](const char* temperature) {
    start(fmt::format(R"({{"name": "ga", "population_size": 8, "emitters": [{{"batch_size": 300}}],
                          "selection": {{"name": "thermodynamical", "temperature": {}}}}})",
                      temperature));
    step();
    const Rows rows = kept();
    return std::pair(std::set(rows.begin(), rows.end()).size(), metric(*experiment, "entropy"));
  };
  EXPECT_THAT(distinct("0"), testing::Pair(1, testing::DoubleNear(0, 1e-6)));
  EXPECT_THAT(distinct("1e4"), testing::Pair(8, testing::Gt(0.9)));
}

TEST_P(Remedy, QuantumParticlesFillABallAroundTheBest) {
  start(
      R"({"name": "mqso", "swarms": 1, "particles": 1, "quantum_particles": 1000, "cloud_radius": 0.5})");
  step();
  i64 inside = 0, inner = 0;
  for (int generation = 0; generation < 10; ++generation) {
    const auto centre = kept()[0];
    Rows rows = step();
    rows.erase(rows.begin());
    inside += near(rows, centre[0], centre[1], 0.50001);
    inner += near(rows, centre[0], centre[1], 0.25);
  }
  EXPECT_EQ(inside, 10000);
  EXPECT_NEAR(inner, 2500, 150);
}

TEST_P(Remedy, ExclusionLeavesOneSwarmOnAPeak) {
  for (const int radius : {0, 20}) {
    start(fmt::format(
        R"({{"name": "mqso", "swarms": 4, "exclusion_radius": {}, "anti_convergence": false}})",
        radius));
    step(60);
    EXPECT_EQ(near(kept(), 30, 40, 0.2), radius == 0 ? 4 : 1);
  }
}

TEST_P(Remedy, AntiConvergenceRedrawsTheWorstOnceAllHaveSettled) {
  for (const bool on : {false, true}) {
    start(fmt::format(
        R"({{"name": "mqso", "swarms": 2, "exclusion_radius": 10, "anti_convergence": {}}})", on));
    peaks = {{20, 50, 50}, {80, 50, 45}};
    step(200);
    int left = 0;
    for (int generation = 0; generation < 100; ++generation) {
      step();
      ASSERT_EQ(near(kept(), 20, 50, 0.2), 1);
      left += near(kept(), 80, 50, 0.2) == 0 ? 1 : 0;
    }
    EXPECT_EQ(left > 0, on);
  }
}

TEST_P(Remedy, ClustersAndScoutsGuardEveryPeak) {
  for (const char* algorithm :
       {R"({"name": "clustering_pso"})", R"({"name": "self_organizing_scouts"})"}) {
    start(algorithm);
    // The scouts' base finds only what is higher than the slopes outside their balls.
    const bool scouts = algorithm[10] == 's';
    peaks = {{20, 20, 50}, {80, 25, scouts ? 49.0 : 45.0}, {50, 80, scouts ? 48.0 : 40.0}};
    step(scouts ? 100 : 15);
    for (const auto& [x, y, top] : peaks) EXPECT_GE(near(kept(), x, y, 1), 1) << algorithm;
  }
}

ECOTOPE_ON_EACH_DEVICE(Remedy);

TEST(DeviceTrial, TakesTheCpuOnlyForSmallWork) {
  // It stands for a device with slow launches.
  const auto slow = make_checking_device(), cpu = make_cpu_device(1);
  EXPECT_THAT(
      reason_for_cpu(
          Config::parse(
              R"({"problem": {"name": "external", "dim": 2}, "algorithm": {"name": "ga"}})"),
          *slow, *cpu),
      testing::HasSubstr("small"));
  EXPECT_EQ(
      reason_for_cpu(Config::load("examples/moving_peaks_mqso.json").set("runs=400"), *slow, *cpu),
      "");
}

}  // namespace
}  // namespace ecotope

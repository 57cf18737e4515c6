// Changing problems against their formulas, and the errors against their definitions.
#include <fmt/format.h>

#include <random>

#include "host/outside/exchange.hpp"
#include "problems/generalized_moving_peaks.hpp"
#include "problems/moving_peaks.hpp"
#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

using Changing = OnEachDevice;

template <class Definition>
std::vector<float> landscape_at(const Definition& problem, u64 seed, int epoch) {
  std::vector<float> peaks(i64{problem.peaks} * problem.peak_size());
  for (int step = 0; step <= epoch; ++step) {
    for (int peak = 0; peak < problem.peaks; ++peak) {
      Draws draws({seed, step, peak, Purpose::landscape});
      float* own = &peaks[i64{peak} * problem.peak_size()];
      step == 0 ? problem.begin(own, draws) : problem.change(own, draws);
    }
  }
  return peaks;
}

std::vector<float> random_genes(int count, float lower, float upper) {
  std::mt19937 random(2);
  std::vector<float> genes(count);
  for (float& gene : genes) gene = std::uniform_real_distribution(lower, upper)(random);
  return genes;
}

TEST_P(Changing, MovingPeaksChangeOnTheExactEvaluation) {
  const std::vector<float> genes = random_genes(5 * 70, 0, 100);
  for (const bool cone : {false, true}) {
    const Evaluator evaluator(
        Config::parse(
            R"({"problem": {"name": "moving_peaks", "scenario": 2, "period": 7}, "seed": 9})")
            .set(cone ? "problem.shape=cone" : "problem.shape=function1"),
        device());
    for (int row = 0; const double value : evaluator(genes).objective) {
      const std::vector<float> peaks = landscape_at(problems::MovingPeaks{}, 9, row / 7);
      double highest = -no_limit;
      for (size_t at = 0; at < peaks.size(); at += 12) {
        double squares = 0;
        for (int d = 0; d < 5; ++d) squares += std::pow(genes[5 * row + d] - peaks[at + 2 + d], 2);
        highest = std::max(highest, cone ? peaks[at] - peaks[at + 1] * std::sqrt(squares)
                                         : peaks[at] / (1 + peaks[at + 1] * squares));
      }
      EXPECT_NEAR(value, highest, cone ? 1e-4 : 1e-6) << row;
      ++row;
    }
  }
}

TEST(MovingPeaks, MoveByTheShiftAndStayInRange) {
  EXPECT_EQ((problems::Interval{0, 100}.fold(-0.5f)), 0.5f);
  EXPECT_EQ((problems::Interval{30, 70}.fold(195)), 35);
  EXPECT_EQ((problems::Interval{3, 3}.fold(5)), 3);
  const problems::MovingPeaks wild{.peaks = 200, .shift = 0.25f, .height_severity = 500};
  const std::vector<float> before = landscape_at(wild, 1, 3), after = landscape_at(wild, 1, 4);
  int whole_steps = 0;
  for (size_t at = 0; at < after.size(); at += 12) {
    EXPECT_TRUE(after[at] >= 30 && after[at] <= 70 && after[at + 1] >= 1 && after[at + 1] <= 12);
    double squares = 0;
    for (size_t d = 2; d < 7; ++d) squares += std::pow(after[at + d] - before[at + d], 2);
    whole_steps += std::abs(std::sqrt(squares) - 0.25) < 1e-4 ? 1 : 0;
  }
  EXPECT_GE(whole_steps, 195);  // the others met a wall
}

TEST_P(Changing, GeneralizedMovingPeaksFollowTheirFormulaWithTrueRotations) {
  const problems::GeneralizedMovingPeaks problem;
  const std::vector<float> genes = random_genes(5 * 40, -50, 50);
  const Evaluator evaluator(
      Config::parse(R"({"problem": {"name": "generalized_moving_peaks", "period": 9}})"), device());
  for (int row = 0; const double value : evaluator(genes).objective) {
    const std::vector<float> peaks = landscape_at(problem, 1, row / 9);
    double highest = -no_limit;
    for (size_t at = 0; at < peaks.size(); at += problem.peak_size()) {
      const problems::GeneralizedMovingPeaks::Peak<const float> peak(&peaks[at], 5);
      double sum = 0, stretch = 0;
      for (int i = 0; i < 5; ++i) {
        double z = 0;
        for (int d = 0; d < 5; ++d)
          z += peak.rotation[5 * i + d] * (double{genes[5 * row + d]} - peak.centre[d]);
        const double g = std::log(std::abs(z));
        const float* etas = peak.etas + (z > 0 ? 0 : 2);
        sum +=
            peak.widths[i] *
            std::pow(std::exp(g + peak.tau * (std::sin(etas[0] * g) + std::sin(etas[1] * g))), 2);
        stretch += z * z - std::pow(genes[5 * row + i] - peak.centre[i], 2);
      }
      ASSERT_NEAR(stretch, 0, 0.02);
      highest = std::max(highest, peak.height - std::sqrt(sum));
    }
    EXPECT_NEAR(value, highest, 0.02) << row;
    ++row;
  }
}

TEST_P(Changing, BraninAndHartmannHaveTheirMinima) {
  const auto at = [&](const char* name, const std::vector<float>& genes) {
    return Evaluator(Config::parse(fmt::format(R"({{"problem": {{"name": "{}"}}}})", name)),
                     device())(genes)
        .objective;
  };
  EXPECT_THAT(at("branin", {-3.14159f, 12.275f, 9.42478f, 2.475f, 0, 0}),
              testing::Pointwise(testing::DoubleNear(2e-5), {0.397887, 0.397887, 55.602113}));
  EXPECT_THAT(at("hartmann6", {0.20169f, 0.150011f, 0.476874f, 0.275332f, 0.311652f, 0.6573f, 0.5f,
                               0.5f, 0.5f, 0.5f, 0.5f, 0.5f}),
              testing::Pointwise(testing::DoubleNear(1e-5), {-3.32237, -0.505315}));
}

TEST_P(Changing, ErrorsFollowTheirDefinitionsForAnyBatchSize) {
  for (const auto& [batch, period] : {std::pair{1, 3}, {33, 10}, {1700, 700}, {1700, 2500}}) {
    Experiment experiment(
        Config::parse(fmt::format(
            R"({{"problem": {{"name": "moving_peaks", "period": {}}}, "algorithm": {{"name": "random_search", "population_size": {}}}}})",
            period, batch)),
        device());
    double current = 0, offline = 0, average = 0, closed = 0;
    const int total = 6 * batch;
    for (int number = 0; number < total;) {
      experiment.advance(1);
      for (const double value : experiment.batch().objectives.download(batch)) {
        const problems::MovingPeaks problem;
        const double error =
            problem.optimum(landscape_at(problem, 1, number / period).data()) - value;
        current = number % period == 0 ? error : std::min(current, error);
        offline += current;
        average += error;
        closed += ++number % period == 0 ? current : 0;
      }
    }
    EXPECT_NEAR(metric(experiment, "offline_error"), offline / total, 1e-9);
    EXPECT_NEAR(metric(experiment, "average_error"), average / total, 1e-9);
    EXPECT_EQ(metric(experiment, "current_error"), current);
    EXPECT_NEAR(metric(experiment, "best_before_change"), closed / std::floor(1.0 * total / period),
                1e-9);
  }
}

TEST_P(Changing, AnOutsideProblemGetsPerformanceInItsOwnSign) {
  Experiment experiment(
      Config::parse(
          R"({"problem": {"name": "external", "bounds": [[0, 1]], "direction": "minimize"},
                                          "algorithm": {"name": "ego", "batch_size": 3}})"),
      device());
  Exchange exchange(experiment);
  for (const auto& values : {std::array{5.0, 2.0, 4.0}, {6.0, 7.0, 1.0}}) {
    exchange.ask();
    exchange.tell(InputArray::of(values.data(), 3, 1), {});
    exchange.notify_change();
  }
  EXPECT_EQ(metric(experiment, "offline_performance"), 22.0 / 6);
  EXPECT_EQ(metric(experiment, "average_performance"), 25.0 / 6);
  EXPECT_EQ(metric(experiment, "best_before_change"), 1.5);
}

ECOTOPE_ON_EACH_DEVICE(Changing);

}  // namespace
}  // namespace ecotope

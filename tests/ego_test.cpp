#include <fmt/format.h>

#include <set>

#include "host/gp/advisor.hpp"
#include "host/problems/external.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/gp_oracle.hpp"

namespace ecotope {
namespace {

using Points = GaussianProcesses::Points;
using Question = Advisor::Question;
using Outcome = Observation::Outcome;

class EgoModels : public OnEachDevice {
 protected:
  Advisor advise(const std::string& options, const Timeline& trials, Question question) const {
    return {device(), Section(Config::parse(options)), problem, 1, trials, question};
  }

  /// Three epochs of six, with a drift.
  static Timeline drifting() {
    Timeline trials{.now = 2};
    for (int i = 0; i < 18; ++i) {
      const double x = std::fmod(i * 3.7, 10), epoch = std::floor(i / 6.0);
      trials.observations.push_back({{x}, 20 + 5 * std::sin(x + 0.4 * epoch), epoch});
    }
    return trials;
  }

  /// On the epochs from `first` to `last`, less `below`, with the hyperparameters that were fitted.
  static GpOracle oracle(Advisor& advisor, int item, int first, int last, double old_noise,
                         const GpOracle* below = nullptr) {
    const ProcessBuffer& buffer = advisor.ego().processes();
    std::vector<double> data = buffer.data.download();
    std::vector<gp::Status> statuses = buffer.statuses.download();
    const gp::Process fitted =
        gp::Processes{buffer.layout, buffer.count, statuses.data(), {data.data()}}(0, item);
    const int rows = 6 * (last - first + 1);
    GpOracle exact{false,
                   {10 * std::exp(fitted.theta()[0]), std::exp(fitted.theta()[1])},
                   fitted.status.scale * std::sqrt(fitted.status.signal),
                   0,
                   Points(rows, fitted.dim),
                   Eigen::VectorXd(rows),
                   Eigen::VectorXd(rows)};
    for (int i = 0; i < rows; ++i) {
      const Observation trial = drifting().observations[6 * first + i];
      exact.x(i, fitted.dim - 1) = last - trial.time;
      exact.x(i, 0) = trial.inputs[0];
      exact.y[i] = trial.objective;
      exact.noise_variance[i] = 0.25 + old_noise * old_noise * (last - trial.time);
    }
    exact.mean = below == nullptr ? exact.y.mean() : 0;
    if (below != nullptr) exact.y -= below->predict(exact.x).mean;
    return exact;
  }

  ProblemInfo problem =
      ExternalProblem::describe(Section(Config::parse(R"({"bounds": [[0, 10]]})")));
};

TEST_P(EgoModels, EachPosteriorAfterAChangeEqualsTheOracles) {
  const std::vector<double> at{0.3, 4.1, 9.9};
  for (const std::string model :
       {"reset", "ignore", "reset_star", "old_as_noise", "time_as_dimension", "prior_mean"}) {
    const double old_noise = model == "old_as_noise" ? 2 : 0;
    Advisor advisor = advise(fmt::format(R"({{"model": "{}", "noise": 0.5, "old_noise": {}}})",
                                         model, old_noise > 0 ? "2" : "null"),
                             drifting(), Question::best);
    Points points = Points::Zero(3, model == "time_as_dimension" ? 2 : 1);
    for (int i = 0; i < 3; ++i) points(i, 0) = at[i];
    GaussianProcesses::Posterior exact;
    if (model == "prior_mean") {
      const GpOracle surface = oracle(advisor, 1, 1, 1, 0);
      exact = oracle(advisor, 0, 2, 2, 0, &surface).predict(points);
      exact.mean += surface.predict(points).mean;
    } else {
      exact = oracle(advisor, 0, model.starts_with("reset") ? 2 : 1, 2, old_noise).predict(points);
    }
    for (int i = 0; const auto& [mean, deviation] : advisor.believe(at)) {
      EXPECT_NEAR(mean, exact.mean[i], 1e-8) << model;
      EXPECT_NEAR(deviation, exact.deviation[i++], 1e-8) << model;
    }
  }
}

TEST_P(EgoModels, ASuggestionHasTheGreatestExpectedImprovementGivenThoseBeforeIt) {
  const char* options = R"({"model": "reset", "noise": 0.5, "batch_size": 4})";
  const std::vector<double> next = advise(options, drifting(), Question::next).answer();
  Advisor fitted = advise(options, drifting(), Question::best);
  GpOracle exact = oracle(fitted, 0, 2, 2, 0);
  double incumbent = exact.predict(exact.x).mean.maxCoeff();
  const double margin = 1e-3 * fitted.ego().processes().statuses.download()[0].scale;
  for (const double x : next) {
    Points grid = Eigen::VectorXd::LinSpaced(2001, 0, 10);
    grid(0, 0) = x;
    const auto [means, deviations] = exact.predict(grid);
    std::vector<double> gains(grid.rows());
    for (int i = 0; i < grid.rows(); ++i)
      gains[i] = gp::log_improvement(means[i] - incumbent - margin, deviations[i]).logarithm;
    EXPECT_GT(gains[0], std::ranges::max(gains) - 0.01);
    const i64 rows = exact.y.size();
    exact.x.conservativeResize(rows + 1, 1);
    exact.y.conservativeResize(rows + 1);
    exact.noise_variance.conservativeResize(rows + 1);
    exact.x(rows, 0) = x;
    exact.y[rows] = means[0];
    exact.noise_variance[rows] = 0;
    incumbent = std::max(incumbent, means[0]);
  }
}

TEST_P(EgoModels, ANewEpochBeginsAtTheLastOnesBest) {
  Timeline trials = drifting();
  trials.now = 3;
  const double best =
      std::ranges::max(std::span(trials.observations).last(6), {}, &Observation::objective)
          .inputs[0];
  for (const std::string model :
       {"reset", "ignore", "reset_star", "old_as_noise", "time_as_dimension", "prior_mean"}) {
    const double x =
        advise(fmt::format(R"({{"model": "{}", "noise": 0}})", model), trials, Question::next)
            .answer()[0];
    EXPECT_EQ(x == best, model != "reset" && model != "ignore") << model;
  }
}

TEST_P(EgoModels, NothingIsTriedTwiceNorAfterItFailed) {
  for (const char* options : {R"({"noise": 0})", "{}"}) {
    Timeline trials{{{{10}, 0, 0, Outcome::failed}}};
    std::set<double> tried{10};
    for (int i = 0; i < 30; ++i) {
      const double x = advise(options, trials, Question::next).answer()[0];
      ASSERT_TRUE(x >= 0 && x <= 10 && tried.insert(x).second) << x;
      trials.observations.push_back({{x}, i < 5 ? 7 : x});
    }
  }
}

TEST_P(EgoModels, WithNoiseTheBestIsNoLuckyOutlier) {
  Timeline trials;
  for (int i = 0; i < 60; ++i) {
    const double x = 2 * (i % 6);
    trials.observations.push_back({{x}, -std::abs(x - 6) + std::sin(i * i) + (i == 1 ? 7 : 0)});
  }
  EXPECT_THAT(advise("{}", trials, Question::best).answer(), testing::ElementsAre(6));
}

ECOTOPE_ON_EACH_DEVICE(EgoModels);

}  // namespace
}  // namespace ecotope

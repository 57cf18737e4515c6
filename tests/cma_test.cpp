#include <Eigen/Core>

#include "tests/support/fed.hpp"

namespace ecotope {
namespace {

using Eigen::MatrixXd, Eigen::VectorXd;

class Cma : public OnEachDevice {
 protected:
  Snapshot snapshot(Experiment& experiment) const {
    Snapshot state(device());
    experiment.state(state);
    return state;
  }

  static MatrixXd columns_of(const std::vector<double>& values, int dim) {
    return MatrixXd::Map(values.data(), dim, std::ssize(values) / dim);
  }
};

TEST_P(Cma, OneUpdateIsTheTutorialsToFirstOrder) {
  constexpr int dim = 37, lambda = 10, mu = 5;
  Experiment experiment(Config::parse(R"({"problem": {"name": "ellipsoid", "dim": 37},
    "algorithm": {"name": "cma_es", "sigma0": 0.5, "batch_size": 10}})"),
                        device());
  experiment.advance(1);
  const Snapshot state = snapshot(experiment);
  const MatrixXd y = columns_of(state["population/solution"], dim) / 0.5;  // best first

  const double n = dim;
  VectorXd w = std::log((lambda + 1) / 2.0) - VectorXd::LinSpaced(lambda, 1, lambda).array().log();
  const double mu_eff = std::pow(w.head(mu).sum(), 2) / w.head(mu).squaredNorm();
  const double worse_eff = std::pow(w.tail(mu).sum(), 2) / w.tail(mu).squaredNorm();
  const double c_1 = 2 / (std::pow(n + 1.3, 2) + mu_eff);
  const double c_mu = 2 * (0.25 + mu_eff + 1 / mu_eff - 2) / (std::pow(n + 2, 2) + mu_eff);
  const double c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n);
  const double c_sigma = (mu_eff + 2) / (n + mu_eff + 5);
  w.head(mu) /= w.head(mu).sum();
  w.tail(mu) *=
      std::min({1 + c_1 / c_mu, 1 + 2 * worse_eff / (mu_eff + 2), (1 - c_1 - c_mu) / (n * c_mu)}) /
      -w.tail(mu).sum();
  const VectorXd step = y.leftCols(mu) * w.head(mu);
  const VectorXd path = std::sqrt(c_c * (2 - c_c) * mu_eff) * step;
  MatrixXd change =
      c_1 * path * path.transpose() - (c_1 + c_mu * w.sum()) * MatrixXd::Identity(dim, dim);
  for (int i = 0; i < lambda; ++i) {
    change +=
        c_mu * w[i] * (i < mu ? 1 : n / y.col(i).squaredNorm()) * y.col(i) * y.col(i).transpose();
  }
  const double chi = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  const double length = std::sqrt(c_sigma * (2 - c_sigma) * mu_eff) * step.norm();

  const MatrixXd vectors = columns_of(state["emitters/0/vectors"], dim);
  const MatrixXd factor = columns_of(state["emitters/0/factor"], dim);
  EXPECT_NEAR(vectors(0, 0), 0.5 * std::exp(c_sigma / (1 + c_sigma) * (length / chi - 1)), 1e-6);
  EXPECT_LT((vectors.col(1) - 0.5 * step).norm(), 1e-5);
  EXPECT_LT((factor - MatrixXd::Identity(dim, dim) - change / 2).norm(), 1e-5);
}

TEST_P(Cma, SolvesAnIllConditionedProblemAndALargeSeparableOne) {
  for (
      const char* config :
      {R"({"problem": {"name": "ellipsoid", "dim": 6}, "algorithm": {"name": "cma_es"}})",
       R"({"problem": {"name": "sphere", "dim": 50}, "algorithm": {"name": "cma_es", "es": "sep_cma_es"}})"}) {
    Experiment experiment(
        Config::parse(config).set(R"(stop={"target": 1e-6, "evaluations": 6000})"), device());
    run_to_end(experiment, 16);
    EXPECT_EQ(experiment.runs()[0].stop, Stop::target) << config;
  }
}

TEST_P(Cma, BoundsHoldAndADegenerateSearchRestarts) {
  // The optimum is outside the box, and the first steps are a million times wider than it.
  for (const char* bounds : {"[-1, 0.5]", "[null, 0.5]", "[0.5, 0.5]"}) {
    Config config = Config::parse(R"({"problem": {"name": "sphere", "dim": 4},
      "algorithm": {"name": "cma_es", "sigma0": 1e6}, "stop": {"evaluations": 4000}})");
    Experiment experiment(config.set(std::string("algorithm.bounds=") + bounds), device());
    while (!experiment.finished()) {
      experiment.advance(5);
      for (const float gene : experiment.result().solutions->solution().values<float>(device())) {
        ASSERT_TRUE(gene <= 0.5 && (gene >= -1 || bounds[1] == 'n')) << bounds;
      }
    }
    EXPECT_EQ(metric(experiment, "invalid"), 0);
    if (bounds[1] == '-') continue;
    EXPECT_NEAR(metric(experiment, "obj_min"), 1, 1e-4) << bounds;
    EXPECT_GT(snapshot(experiment)["emitters/0/vectors"][1], 1) << bounds;
  }
}

TEST_P(Cma, AnInvalidBatchTeachesNothing) {
  Experiment experiment(Config::parse(R"({"problem": {"name": "sphere", "dim": 4},
    "algorithm": {"name": "cma_es", "sigma0": 1e14, "x0": 1e20}})"),
                        device());
  experiment.advance(3);
  const Snapshot state = snapshot(experiment);
  EXPECT_EQ(metric(experiment, "invalid"), metric(experiment, "evaluations"));
  EXPECT_EQ(columns_of(state["emitters/0/factor"], 4), MatrixXd::Identity(4, 4));
  EXPECT_EQ(state["emitters/0/vectors"][0], 1e14f);
}

TEST_P(Cma, EmittersRestartByTheirRule) {
  const auto starts = [&](const char* rule) {
    Config config = Config::parse(R"({"problem": {"name": "sphere", "dim": 4}, "algorithm": {
      "archive": {"dims": [2, 2], "threshold_min": -1},
      "emitters": [{"name": "evolution_strategy", "count": 2, "ranker": "obj"}]}})");
    Experiment experiment(config.set(std::string("algorithm.emitters.0.restart_rule=") + rule),
                          device());
    experiment.advance(10);
    return snapshot(experiment)["emitters/0/vectors"][16 + 1];
  };
  // No objective is below -1, so the archive takes nothing.
  EXPECT_EQ(starts("no_improvement"), 10);
  EXPECT_EQ(starts("basic"), 1);
  EXPECT_EQ(starts("4"), 3);
}

ECOTOPE_ON_EACH_DEVICE(Cma);

}  // namespace
}  // namespace ecotope

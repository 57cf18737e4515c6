#include <random>

#define ECOTOPE_BACKEND scalar
#include "kernels/cpu/team.hpp"
#include "kernels/gp/improvement.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/gp_oracle.hpp"

namespace ecotope {
namespace {

using Points = GaussianProcesses::Points;
using Data = GaussianProcesses::Data;

class Processes : public OnEachDevice {
 protected:
  Points random_points(int rows, int dim) {
    Points x(rows, dim);
    for (i64 i = 0; i < x.size(); ++i)
      x.data()[i] = std::uniform_real_distribution(-2.0, 3.0)(random_);
    return x;
  }

  Data smooth_data(int rows, int dim) {
    Data data{random_points(rows, dim), Eigen::VectorXd(rows), Eigen::VectorXd(rows)};
    for (int i = 0; i < rows; ++i) {
      data.y[i] = 7 + std::sin(2 * data.x(i, 0)) + 0.3 * data.x(i, dim - 1);
      data.noise[i] = 0.1 + 0.05 * (i % 3);
    }
    return data;
  }

  static Data line(const std::vector<double>& x, const std::vector<double>& y) {
    return {Points::Map(x.data(), std::ssize(x), 1), Eigen::VectorXd::Map(y.data(), std::ssize(y))};
  }

 private:
  std::mt19937 random_{5};
};

TEST_P(Processes, OfDifferingSizesEqualTheOracleDespiteOneThatFails) {
  for (const bool matern : {false, true}) {
    std::vector<Data> sets;
    std::vector<Points> queries;
    for (const int rows : {1, 8, 31, 33, 257, 5}) {
      sets.push_back(smooth_data(rows, 3));
      queries.push_back(random_points(rows == 8 ? 300 : rows, 3));
    }
    sets.back().y[2] = std::nan("");
    const std::vector<double> lengths{0.7, 2, 5};
    const GaussianProcesses ours(device(), {gp::Covariance{matern ? 1 : 0}, lengths, 1.5, 6, false},
                                 sets);
    const auto posteriors = ours.predict(queries);
    for (size_t i = 0; i + 1 < sets.size(); ++i) {
      const GpOracle oracle{
          matern, lengths, 1.5, 6, sets[i].x, sets[i].y, sets[i].noise.array().square()};
      const auto exact = oracle.predict(queries[i]);
      EXPECT_LT((posteriors[i].mean - exact.mean).cwiseAbs().maxCoeff(), 1e-10);
      EXPECT_LT((posteriors[i].deviation - exact.deviation).cwiseAbs().maxCoeff(), 1e-10);
      EXPECT_NEAR(ours.fitted()[i].log_likelihood, oracle.log_likelihood(), 1e-9);
    }
    EXPECT_TRUE(ours.fitted().back().failed);
    EXPECT_TRUE(posteriors.back().mean.array().isNaN().all());
  }
}

TEST(Likelihood, HasTheGradientOfItsFiniteDifferences) {
  const gp::Layout sizes[] = {{gp::Covariance::squared_exponential, 2, 24},
                              {gp::Covariance::matern52, 2, 24}};
  for (const gp::Layout& layout : sizes) {
    std::vector<double> data(layout.size()), workspace(gp::Likelihood::workspace_size(layout)),
        gradient(5), unused(5);
    gp::Status status{.jitter = gp::least_jitter, .size = 19};
    const gp::Process process{layout, status, data.data()};
    for (int i = 0; i < 19; ++i) {
      process.input(0)[i] = std::sin(i);
      process.input(1)[i] = std::cos(3 * i);
      process.column(gp::Layout::y)[i] = std::sin(7 * i);
      process.column(gp::Layout::age)[i] = i % 3;
      process.column(gp::Layout::known_noise)[i] = 0.01 * (i % 2);
    }
    std::ranges::copy(std::array{-1.0, -0.3, 0.4, -3.0, -2.0}, process.theta());
    const gp::Likelihood likelihood(process, {true, true, true, true}, workspace.data());
    const scalar::Team team({});
    likelihood.evaluate(team, gradient.data());
    for (int p = 0; p < 5; ++p) {
      double difference = 0;
      for (const double step : {1e-5, -1e-5}) {
        process.theta()[p] += step;
        likelihood.evaluate(team, unused.data());
        process.theta()[p] -= step;
        difference += status.log_likelihood / (2 * step);
      }
      EXPECT_NEAR(gradient[p], difference, 1e-6) << p;
    }
  }
}

TEST_P(Processes, LearnLengthsAndNoiseWhateverTheUnits) {
  Data plain = smooth_data(150, 3);
  const Points noise = random_points(150, 1);
  plain.y += 0.1 / 1.4434 * (noise.col(0).array() - 0.5).matrix();
  plain.noise = {};
  Data scaled{plain.x.array() * 1e-7 + 3, plain.y.array() * -1e9 + 1e12};
  const GaussianProcesses ours(device(), {}, {plain, scaled});
  const auto& fit = ours.fitted();
  EXPECT_NEAR(fit[0].noise, 0.1, 0.015);
  EXPECT_GT(fit[0].length_scales[1], 10 * fit[0].length_scales[0]);
  EXPECT_NEAR(fit[1].noise / fit[0].noise, 1e9, 1e5);
  const auto posteriors = ours.predict({plain.x, scaled.x});
  EXPECT_LT(
      ((posteriors[1].mean.array() - 1e12) / -1e9 - posteriors[0].mean.array()).abs().maxCoeff(),
      1e-5);
}

TEST_P(Processes, TakeCrowdedConstantSingleAndNoiselessData) {
  std::vector<double> even(30), squares(30);
  for (int i = 0; i < 30; ++i) squares[i] = std::pow(even[i] = i / 29.0, 2);
  const std::vector<Data> sets{
      line({0.5, 0.5 + 1e-12, 0.9}, {1, 1, 0}), line({0.5, 0.5, 0.5, 0.9}, {1, 1, 1, 0}),
      line({0.1, 0.5, 0.7}, {7, 7, 7}), line({0.2}, {7}), line(even, squares)};
  const GaussianProcesses ours(device(), {.learns_noise = false}, sets);
  const auto posteriors = ours.predict(std::vector(5, line({0.5}, {}).x));
  const double means[] = {1, 1, 7, 7, 0.25};
  for (size_t i = 0; i < sets.size(); ++i) {
    EXPECT_NEAR(posteriors[i].mean[0], means[i], 1e-5) << i;
    EXPECT_TRUE(std::isfinite(posteriors[i].deviation[0] + ours.fitted()[i].log_likelihood)) << i;
    EXPECT_GT(ours.fitted()[i].jitter, 0);
  }
  const Points close = Eigen::VectorXd::LinSpaced(20, 0.5, 0.5 + 1e-6);
  const Eigen::VectorXd together = ours.predict(std::vector(5, close))[4].deviation;
  for (int i = 0; i < 20; ++i)
    EXPECT_EQ(ours.predict(std::vector<Points>(5, close.row(i)))[4].deviation[0], together[i]);
}

TEST(LogImprovement, IsExactFarIntoTheTail) {
  const std::pair<double, double> known[] = {{1, 0.0800262188},          {0, -0.9189385332},
                                             {-1, -2.4851210257},        {-5, -16.7443011627},
                                             {-10, -55.5531220361},      {-40, -808.2985683566},
                                             {-1000, -500014.7344520912}};
  for (const auto& [z, logarithm] : known)
    EXPECT_NEAR(gp::log_improvement(3 * z, 3.0).logarithm - std::log(3), logarithm, 2e-10);
  EXPECT_NEAR(std::exp(gp::log_improvement(0.0, 0.0).logarithm), 0, 1e-20);
  EXPECT_NEAR(std::exp(gp::log_improvement(2.0, 0.0).logarithm), 2, 1e-14);
  for (const double z : {-6.0, -0.5, 0.0, 2.0}) {
    const auto gain = gp::log_improvement(z, 1.0);
    EXPECT_NEAR(
        gain.by_deviation / gain.by_mean,
        std::exp(-z * z / 2) / std::sqrt(std::numbers::pi / 2) / std::erfc(-z / std::sqrt(2)),
        1e-6);
  }
}

TEST(DoubleMath, IsWithinAFewUlps) {
  for (double x = -690; x < 700; x += 0.37) {
    EXPECT_NEAR(wide::exp(x) / std::exp(x), 1, 6e-16);
    EXPECT_NEAR(wide::log(std::exp(x)), std::log(std::exp(x)), 5e-16 * std::abs(x));
  }
}

ECOTOPE_ON_EACH_DEVICE(Processes);

}  // namespace
}  // namespace ecotope

#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <numbers>
#include <random>
#include <set>

#include "host/engine/evaluator.hpp"
#include "host/engine/solutions.hpp"
#include "host/files/csv.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/probes.hpp"

namespace ecotope {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

struct Exact {
  double objective, x, y;
};

Exact exact_arm(std::span<const float> genes) {
  const auto n = static_cast<double>(genes.size());
  double sum = 0, squares = 0, angle = 0;
  std::complex<double> tip;
  for (const float gene : genes) {
    const double x = std::clamp<double>(gene, 0, 1);
    sum += x;
    squares += x * x;
    angle += two_pi * (x - 0.5);
    tip += std::polar(1.0, angle);
  }
  return {-std::sqrt(std::max(0.0, squares / n - sum * sum / n / n)), tip.real() / (2 * n) + 0.5,
          tip.imag() / (2 * n) + 0.5};
}

Exact exact_projection(std::span<const float> genes, double ripple) {
  const auto cost = [&](double x) {
    return std::pow(x - 2.048, 2) + ripple * (1 - std::cos(two_pi * (x - 2.048)));
  };
  double raw = 0, measures[2] = {};
  for (size_t i = 0; i < genes.size(); ++i) {
    raw += cost(genes[i]);
    measures[i < genes.size() / 2 ? 0 : 1] +=
        std::abs(genes[i]) <= 5.12 ? genes[i] : 5.12 / genes[i];
  }
  return {100 * (1 - raw / cost(-5.12) / static_cast<double>(genes.size())), measures[0],
          measures[1]};
}

class Problems : public OnEachDevice {
 protected:
  Evaluator evaluator(const std::string& problem) const {
    return {Config::parse(R"({"problem": )" + problem + "}"), device()};
  }

  std::vector<float> random_genes(int count, float lowest, float highest) {
    std::vector<float> genes(count);
    for (float& gene : genes) gene = std::uniform_real_distribution(lowest, highest)(random_);
    return genes;
  }

  void expect_formula(const char* name, float lowest, float highest, double tolerance,
                      const std::function<Exact(std::span<const float>)>& exact) {
    for (const int dim : {2, 7, 100}) {
      for (const int rows : awkward_sizes) {
        const std::vector<float> genes = random_genes(rows * dim, lowest, highest);
        const Evaluations ours =
            evaluator(fmt::format(R"({{"name": "{}", "dim": {}}})", name, dim))(genes);
        ASSERT_EQ(ours.objective.size(), rows);
        for (i64 row = 0; row < rows; ++row) {
          const Exact wanted = exact(std::span(genes).subspan(row * dim, dim));
          ASSERT_NEAR(ours.objective[row], wanted.objective, tolerance);
          ASSERT_NEAR(ours.measures[2 * row], wanted.x, tolerance);
          ASSERT_NEAR(ours.measures[2 * row + 1], wanted.y, tolerance);
        }
      }
    }
  }

  /// Against a table that ends in Kheperax's own objective and measures. Rounding makes a few
  /// robots hit a wall that the original's miss, so whole episodes are compared by quantiles.
  void expect_kheperax(const fs::path& config, const fs::path& table) const {
    const Evaluator evaluate(Config::load(config), device());
    const int dim = evaluate.problem().dim();
    const Evaluations ours = evaluate(load_solutions(table, evaluate.problem()));
    const CsvFile csv(table);
    std::vector<double> errors;
    double matching = 0;
    csv.for_each_row([&](const CsvRow& row) {
      if (row.line == 1) return true;
      const size_t i = errors.size();
      errors.push_back(std::hypot(ours.measures[2 * i] - csv.number(row, dim + 1),
                                  ours.measures[2 * i + 1] - csv.number(row, dim + 2)));
      matching += errors[i] < 1e-3 && std::abs(ours.objective[i] - csv.number(row, dim)) < 1e-3;
      return true;
    });
    std::ranges::sort(errors);
    EXPECT_LT(errors[errors.size() / 2], 1e-4) << table;
    EXPECT_GE(matching / static_cast<double>(errors.size()), 0.88) << table;
  }

 private:
  std::mt19937 random_{6};
};

TEST_P(Problems, FollowTheirFormulas) {
  expect_formula("arm", -0.2f, 1.2f, 1e-5, exact_arm);
  expect_formula("sphere_projection", -8, 8, 2e-4,
                 [](auto genes) { return exact_projection(genes, 0); });
  expect_formula("rastrigin_projection", -8, 8, 2e-4,
                 [](auto genes) { return exact_projection(genes, 10); });
}

TEST_P(Problems, ClassicFunctionsFollowTheirFormulas) {
  using Term = std::function<double(double, double)>;
  const auto sum = [](std::span<const float> x, const Term& term, size_t skipped = 0) {
    double total = 0;
    for (size_t i = 0; i + skipped < x.size(); ++i) total += term(x[i], x[i + skipped]);
    return total;
  };
  const Term square = [](double x, double /*next*/) { return (x - 1) * (x - 1); };
  const Term wave = [](double x, double /*next*/) { return std::cos(two_pi * x); };
  const auto expect = [&](const char* name, double tolerance, auto formula) {
    expect_formula(name, -1, 2, tolerance, [&](auto x) {
      return Exact{formula(x, static_cast<double>(x.size())), x[0], x[1]};
    });
  };
  expect("sphere", 1e-4, [&](auto x, double /*n*/) { return sum(x, square); });
  expect("rastrigin", 1e-3,
         [&](auto x, double n) { return 10 * n + sum(x, square) - 10 * sum(x, wave); });
  expect("ackley", 1e-5, [&](auto x, double n) {
    return 20 + std::numbers::e - 20 * std::exp(-0.2 * std::sqrt(sum(x, square) / n)) -
           std::exp(sum(x, wave) / n);
  });
  expect("rosenbrock", 0.03, [&](auto x, double /*n*/) {
    return sum(
        x, [](double a, double b) { return 100 * std::pow(b - a * a, 2) + std::pow(1 - a, 2); }, 1);
  });
  // A rotation keeps the trace: a step along each gene in turn adds up to the weights 1, 1e3, 1e6.
  const auto steps = evaluator(R"({"name": "ellipsoid", "dim": 3, "shift": 0})")(
                         std::vector<float>{1, 0, 0, 0, 1, 0, 0, 0, 1})
                         .objective;
  EXPECT_NEAR(steps[0] + steps[1] + steps[2], 1001001, 2);
  EXPECT_GT(steps[1], 1e5);
}

TEST_P(Problems, KheperaxMatchesTheOriginalWithEachOption) {
  for (const char* name : {"pointmaze_250", "snake_250", "standard_100", "standard_60"}) {
    const std::string stem = std::string("tests/data/kheperax/") + name;
    expect_kheperax(stem + ".json", stem + ".csv");
  }
}

TEST_P(Problems, KheperaxMatchesTheOriginalOnTheStandardTask) {
  expect_kheperax("examples/kheperax.json", "tests/data/kheperax/standard_250.csv");
}

TEST_P(Problems, RecordedPathsEndAtTheMeasures) {
  for (const ProblemPart& part : problem_parts()) {
    if (part.name == std::string("external") || part.name == std::string("header")) continue;
    const Evaluator evaluate = evaluator(fmt::format(R"({{"name": "{}"}})", part.name));
    if (evaluate.problem().replay.values == 0 || evaluate.problem().formula ||
        evaluate.problem().replay.kind != Replay::path)
      continue;
    auto genes = random_genes(33 * evaluate.problem().dim(), 0, 1);
    for (float& gene : genes) gene = evaluate.problem().has_categories() ? std::round(gene) : gene;
    const Evaluations recorded = evaluate(genes, true);
    EXPECT_EQ(recorded.objective, evaluate(genes).objective);
    for (size_t row = 0; row < 33; ++row) {
      const std::vector<float>& path = recorded.frames[row];
      ASSERT_GE(path.size(), 4U);
      EXPECT_EQ(path.end()[-2], recorded.measures[2 * row]) << part.name;
      EXPECT_EQ(path.back(), recorded.measures[2 * row + 1]) << part.name;
    }
  }
}

TEST_P(Problems, AnEvaluationKnowsItsSeedItsNumberAndItsOwnStream) {
  constexpr i64 before = 1'000'000'000'000;
  Memory memory(device());
  const BatchBuffer batch(memory, evaluator(R"({"name": "arm"})").problem(), 1, 33);
  memory.commit();
  batch.runs.upload(std::vector{ecotope::Run{.seed = 77, .evaluations = before, .live = 31}});
  launch(device(), Evaluate<Echo>{{}, {.batch = batch.view(), .sign = -1}}, batch.extent);

  const std::vector<double> numbers = batch.objectives.download(33);
  const std::vector<float> measures = batch.measures.download(33);
  std::set<float> draws;
  for (i64 row = 0; row < 31; ++row) {
    EXPECT_EQ(numbers[row], -static_cast<double>(before + row));
    EXPECT_EQ(measures[2 * row], 77);
    draws.insert(measures[2 * row + 1]);
  }
  EXPECT_EQ(draws.size(), 31U);
  EXPECT_EQ(numbers[31], 0);
}

TEST_P(Problems, FrontsAndVincentFollowTheirFormulas) {
  const std::vector<float> genes{0.3125f, 0.75f, 0.25f};
  const double x = genes[0], g = 5.5, radius = 1.0625, quarter = two_pi / 4;
  const std::pair<const char*, std::vector<double>> cases[] = {
      {"zdt1", {x, g * (1 - std::sqrt(x / g))}},
      {"zdt2", {x, g * (1 - x * x / g / g)}},
      {"zdt3", {x, g * (1 - std::sqrt(x / g) - x / g * std::sin(5 * two_pi * x))}},
      {"dtlz2",
       {radius * std::cos(quarter * x) * std::cos(quarter * 0.75),
        radius * std::cos(quarter * x) * std::sin(quarter * 0.75), radius * std::sin(quarter * x)}},
      {"vincent",
       {1 - (std::sin(10 * std::log(x)) + std::sin(10 * std::log(0.75)) +
             std::sin(10 * std::log(0.25))) /
                3}}};
  for (const auto& [name, exact] : cases) {
    const Evaluator evaluator(
        Config::parse(R"({"problem": {"dim": 3}})").set(fmt::format("problem.name={}", name)),
        device());
    EXPECT_THAT(evaluator(genes).objective, testing::Pointwise(testing::DoubleNear(2e-6), exact))
        << name;
  }
}

ECOTOPE_ON_EACH_DEVICE(Problems);

}  // namespace
}  // namespace ecotope

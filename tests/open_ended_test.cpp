// Trees, sorting networks and automata against plain versions, and the algorithms that use them.
#include <fmt/format.h>

#include <bitset>
#include <random>
#include <set>

#include "host/engine/solutions.hpp"
#include "problems/cellular_automaton.hpp"
#include "tests/support/fed.hpp"

namespace ecotope {
namespace {

class OpenEnded : public OnEachDevice {
 protected:
  Evaluator evaluator(const std::string& problem) const {
    return {Config::parse(fmt::format(R"({{"problem": {}}})", problem)), device()};
  }

  std::vector<float> random_genes(size_t count, int categories) {
    std::vector<float> genes(count);
    for (float& gene : genes) gene = static_cast<float>(random() % categories);
    return genes;
  }

  std::mt19937 random{4};
};

using World = std::array<std::array<int, 64>, 64>;

World next_world(const World& world, const float* rule) {
  World next{};
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      int neighbours = -world[y][x];
      for (int i = 0; i < 9; ++i) neighbours += world[(y + 63 + i / 3) % 64][(x + 63 + i % 3) % 64];
      next[y][x] = static_cast<int>(rule[9 * world[y][x] + neighbours]);
    }
  }
  return next;
}

TEST_P(OpenEnded, TheAutomatonFollowsAnyRuleOnATorus) {
  for (const int patch : {0, 5, 64}) {
    const size_t dim = 18 + patch * patch;
    const std::vector<float> genes = random_genes(19 * dim, 2);
    const Evaluations results = evaluator(
        fmt::format(R"({{"name": "cellular_automaton", "steps": 4, "patch": {}}})", patch))(genes);
    for (size_t row = 0; row < 19; ++row) {
      const float* own = &genes[row * dim];
      World world{}, before{};
      for (int i = 0; i < 64 * 64; ++i) {
        const int y = i / 64, x = i % 64;
        if (patch == 0)
          world[y][x] = static_cast<int>(problems::CellularAutomaton::soup(y, x % 2) >> x / 2 & 1);
        if (x < patch && y < patch) world[y][x] = static_cast<int>(own[18 + y * patch + x]);
      }
      for (int step = 0; step < 4; ++step) world = next_world(before = world, own);
      double alive = 0, changed = 0, blocks[16] = {}, entropy = 0;
      for (int i = 0; i < 64 * 64; ++i) {
        const int y = i / 64, x = i % 64;
        alive += world[y][x];
        changed += world[y][x] ^ before[y][x];
        if (x % 2 == 0 && y % 2 == 0)
          blocks[world[y][x] + 2 * world[y][x + 1] + 4 * world[y + 1][x] +
                 8 * world[y + 1][x + 1]] += 1.0 / 1024;
      }
      for (const double share : blocks) entropy -= share > 0 ? share * std::log2(share) : 0;
      EXPECT_EQ(results.measures[2 * row], alive / 4096);
      EXPECT_EQ(results.measures[2 * row + 1], changed / 4096);
      EXPECT_NEAR(results.objective[row], entropy, 1e-5);
    }
  }
}

TEST_P(OpenEnded, InLifeABlinkerAndAGliderLiveOn) {
  const std::vector<float> genes{0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0,
                                 0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0,
                                 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1};
  EXPECT_THAT(
      evaluator(R"({"name": "cellular_automaton", "steps": 400, "patch": 3})")(genes).measures,
      testing::ElementsAre(3.0 / 4096, 4.0 / 4096, 5.0 / 4096, 4.0 / 4096));
}

double share_sorted(std::span<const float> network, int wires) {
  int sorted = 0;
  for (int input = 0; input < 1 << wires; ++input) {
    std::vector<int> values(wires);
    for (int wire = 0; wire < wires; ++wire) values[wire] = input >> wire & 1;
    for (size_t i = 0; i < network.size(); i += 2) {
      const auto [low, high] =
          std::minmax({static_cast<int>(network[i]), static_cast<int>(network[i + 1])});
      if (values[low] > values[high]) std::swap(values[low], values[high]);
    }
    sorted += std::ranges::is_sorted(values) ? 1 : 0;
  }
  return static_cast<double>(sorted) / (1 << wires);
}

TEST_P(OpenEnded, ANetworkAloneIsTriedOnEveryInput) {
  for (const int wires : {2, 5, 6, 9}) {
    const std::vector<float> genes = random_genes(size_t{5} * 60, wires);
    const Evaluations results = evaluator(fmt::format(
        R"({{"name": "sorting_network", "wires": {}, "comparators": 30}})", wires))(genes);
    for (size_t row = 0; row < 5; ++row)
      EXPECT_EQ(results.objective[row],
                share_sorted(std::span(genes).subspan(row * 60, 60), wires));
  }
  const std::vector<float> best_of_four{0, 1, 3, 2, 0, 2, 1, 1, 1, 3, 1, 2};
  const Evaluations known =
      evaluator(R"({"name": "sorting_network", "wires": 4, "comparators": 6})")(best_of_four);
  EXPECT_THAT(known.objective, testing::ElementsAre(1));
  EXPECT_THAT(known.measures, testing::ElementsAre(5, 3));
}

TEST_P(OpenEnded, CoevolutionFindsACorrectNetworkOfEightInputs) {
  Experiment experiment(Config::load("examples/coevolution.json"), device());
  run_to_end(experiment);
  EXPECT_EQ(share_sorted(experiment.result().champions->solution().values<float>(device()), 8), 1);
}

/// With every function, two inputs and constants.
double value_of(const float*& token, const double* inputs) {
  const auto code = static_cast<int>(*token++);
  if (code >= 12) return (code - 512) / 100.0;
  if (code >= 10) return inputs[code - 10];
  const double a = value_of(token, inputs);
  if (code >= 5)
    return std::array{std::sin(a), std::cos(a), std::exp(a), std::log(a), std::sqrt(a)}[code - 5];
  const double b = value_of(token, inputs);
  return std::array{a + b, a - b, a * b, a / b}[code - 1];
}

TEST_P(OpenEnded, BredTreesAreWholeAndScoredByTheirFittedLine) {
  const TemporaryFolder folder;
  for (const int rows : {3, 65, 4500}) {
    std::vector<std::array<double, 3>> table(rows);
    std::string text = "a,b,y\n";
    for (auto& [a, b, y] : table) {
      a = 1 + static_cast<double>(random() % 256) / 256;
      b = 2 + static_cast<double>(random() % 256) / 256;
      y = 1000 + 50 * a * a / b;
      text += fmt::format("{},{},{}\n", a, b, y);
    }
    folder.write("table.csv", text);
    Experiment experiment(Config::parse(R"({"stop": {"evaluations": 200},
        "problem": {"name": "symbolic_regression", "data": "table.csv", "max_size": 9,
                    "functions": ["add", "sub", "mul", "div", "sin", "cos", "exp", "log", "sqrt"]},
        "algorithm": {"name": "genetic_programming", "population_size": 40, "tournament_size": 1}})",
                                        folder / "config.json"),
                          device());
    run_to_end(experiment);
    const auto genes = experiment.result().solutions->solution().values<float>(device());
    check_solutions(genes, experiment.problem(), "the population");
    const Evaluations results = experiment.evaluator()(genes, true);
    int agreed = 0;
    for (size_t tree = 0; tree < 40; ++tree) {
      double squares = 0;
      for (const auto& row : table) {
        const float* token = &genes[9 * tree];
        squares += std::pow(results.frames[tree][0] * value_of(token, row.data()) +
                                results.frames[tree][1] - row[2],
                            2);
      }
      agreed += std::abs(std::sqrt(squares / rows) - results.objective[tree]) < 0.01 ? 1 : 0;
      // A line of least squares does as well as a constant, whose error is the offset.
      EXPECT_LE(results.objective[tree], 1.001 * experiment.problem().qd_score_offset);
    }
    // A few, such as sin(exp(exp(b))), are ill-conditioned in float32.
    EXPECT_GE(agreed, 37);
  }
}

TEST_P(OpenEnded, ViabilityBoundariesTightenToTheirTargetsAndHoldEveryone) {
  Experiment experiment(
      Config::parse(R"({"problem": {"name": "zdt1", "dim": 3}, "stop": {"evaluations": 4000},
      "algorithm": {"name": "viability_evolution", "population_size": 50, "selection": {"target": [0.5, 0.8]}}})"),
      device());
  double boundaries[2] = {no_limit, no_limit};
  size_t families = 50;
  for (experiment.advance(5); !experiment.finished(); experiment.advance(1)) {
    Snapshot state(device());
    experiment.state(state);
    const std::vector<double>& objectives = state["population/objective"];
    for (size_t k = 0; k < 2; ++k) {
      const double now = metric(experiment, fmt::format("boundary_{}", k));
      ASSERT_LE(now, std::exchange(boundaries[k], now));
      for (size_t at = k; at < objectives.size(); at += 2) ASSERT_LE(-objectives[at], now);
    }
    std::set<double> names;
    for (size_t member = 0; member < objectives.size() / 2; ++member)
      names.insert(state["population/solution"][5 * member + 4]);
    ASSERT_LE(names.size(), std::exchange(families, names.size()));
  }
  EXPECT_THAT(boundaries, testing::ElementsAre(0.5, 0.8));
  EXPECT_GT(families, 1U);
}

ECOTOPE_ON_EACH_DEVICE(OpenEnded);

}  // namespace
}  // namespace ecotope

#include "host/parts/emitter.hpp"

#include <cmath>
#include <set>

#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

class Emitters : public OnEachDevice {
 protected:
  static constexpr int dim = 11;
  static constexpr float untouched = -777;

  /// A batch of `rows`, of which the emitter has its own from `first_row` on. Each parent has one
  /// value in all its genes.
  std::vector<float> ask(const std::string& options, const std::vector<float>& parents,
                         int first_row, int rows, int categories = 0, int tournament = 1) const {
    ProblemInfo problem;
    ProblemSetup setup(problem);
    categories == 0 ? setup.genes(dim, 2, 4) : setup.categorical_genes(dim, categories);
    Memory memory(device());
    Metrics metrics;
    const Section section(Config::parse(options));
    const auto emitter = choose(emitter_parts(), section)
                             .make(section, {device(), memory, metrics, problem, 1}, {rows});
    const BatchBuffer batch(memory, problem, 1, rows);
    memory.commit();
    batch.runs.upload(std::vector{ecotope::Run{.seed = 5, .live = rows}});
    batch.genes.upload(std::vector(i64{rows} * dim, untouched));

    std::vector<float> genes;
    for (const float parent : parents) genes.insert(genes.end(), round_up(dim, 4), parent);
    const auto table = on_device(genes);
    const auto count = on_device(std::vector{static_cast<int>(parents.size())});
    const Population members{
        .count = count.data(), .genes = table.view(), .stride = round_up(dim, 4)};
    emitter->ask(batch.view(), {first_row, first_row + emitter->batch_size()},
                 {members, tournament}, {});
    return batch.genes.download(rows);
  }
};

TEST_P(Emitters, GaussianNoiseHasEachGenesSigmaAroundTheStart) {
  constexpr int rows = 4000;
  const auto genes = ask(R"({"name": "gaussian", "batch_size": 4000,
                             "sigma": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]})",
                         {}, 0, rows);
  for (int gene = 0; gene < dim; ++gene) {
    double sum = 0, squares = 0;
    for (int row = 0; row < rows; ++row) {
      sum += genes[row * dim + gene] - 3;
      squares += std::pow(genes[row * dim + gene] - 3, 2);
    }
    EXPECT_NEAR(sum / rows, 0, 4 * gene / std::sqrt(rows));
    EXPECT_NEAR(std::sqrt(squares / rows), gene, 0.05 * gene);
  }
}

TEST_P(Emitters, IsoLineStepsAlongTheLineBetweenTwoUniformParents) {
  constexpr int rows = 4000;
  const auto genes =
      ask(R"({"name": "iso_line", "batch_size": 4000, "iso_sigma": 0, "line_sigma": 0.01})",
          {0, 100}, 0, rows);
  double from_second = 0, moved = 0, squares = 0;
  for (auto row = genes.begin(); row != genes.end(); row += dim) {
    ASSERT_EQ(std::count(row, row + dim, *row), dim);
    const double step = *row - (*row > 50 ? 100.0 : 0.0);
    from_second += *row > 50 ? 1 : 0;
    moved += step != 0 ? 1 : 0;
    squares += step * step;
  }
  EXPECT_NEAR(from_second / rows, 0.5, 0.03);
  EXPECT_NEAR(moved / rows, 0.5, 0.03);
  EXPECT_NEAR(std::sqrt(squares / moved), 1, 0.06);
}

TEST_P(Emitters, KeepToTheirRowsAndBounds) {
  for (const int first : awkward_sizes) {
    for (const int size : {1, 31, 33}) {
      const auto genes = ask(R"({"name": "iso_line", "iso_sigma": 1e30, "line_sigma": 1e30,
                                 "bounds": [-1, 2], "batch_size": )" +
                                 std::to_string(size) + "}",
                             {-3e38f, 3e38f}, first, first + size + 20);
      for (int i = 0; i < std::ssize(genes); ++i) {
        const bool own = i / dim >= first && i / dim < first + size;
        ASSERT_TRUE(own ? genes[i] >= -1 && genes[i] <= 2 : genes[i] == untouched) << i;
      }
    }
  }
}

double share_of(const std::vector<float>& genes, float value) {
  return static_cast<double>(std::ranges::count(genes, value)) / static_cast<double>(genes.size());
}

TEST_P(Emitters, ATournamentTakesTheFirstOfItsDraws) {
  const auto genes = ask(R"({"name": "gaussian", "sigma": 0})", {0, 1, 2, 3}, 0, 4000, 0, 3);
  for (int rank = 0; rank < 4; ++rank) {
    EXPECT_NEAR(share_of(genes, static_cast<float>(rank)),
                (std::pow(4 - rank, 3) - std::pow(3 - rank, 3)) / 64, 0.025);
  }
}

TEST_P(Emitters, CrossoverSwitchesParentsAsOftenAsItsKindSays) {
  // Half the pairs are one parent twice, and two cuts can coincide.
  const std::pair<std::string, double> kinds[] = {
      {"one_point", 1}, {"two_point", 1.8}, {"uniform", 5}};
  for (const auto& [kind, switches] : kinds) {
    const auto genes =
        ask(R"({"name": "ga", "mutation_rate": 0, "crossover_rate": 0.8, "crossover": ")" + kind +
                "\"}",
            {0, 1}, 0, 4000);
    double counted = 0;
    for (size_t i = 1; i < genes.size(); ++i)
      counted += i % dim != 0 && genes[i] != genes[i - 1] ? 1 : 0;
    EXPECT_NEAR(counted / 4000, 0.8 * 0.5 * switches, 0.07 * 0.4 * switches) << kind;
    EXPECT_EQ(share_of(genes, 0) + share_of(genes, 1), 1);
  }
}

TEST_P(Emitters, MutationChangesItsShareOfGenes) {
  const std::string options = R"({"name": "ga", "mutation_rate": 0.3, "sigma": 2})";
  const auto real = ask(options, {5}, 0, 2000);
  EXPECT_NEAR(share_of(real, 5), 0.7, 0.015);
  double squares = 0;
  for (const float gene : real) squares += (gene - 5) * (gene - 5);
  EXPECT_NEAR(squares / static_cast<double>(real.size()), 0.3 * 4, 0.08);

  EXPECT_NEAR(share_of(ask(options, {1}, 0, 2000, 2), 0), 0.3, 0.015);
  const auto categories = ask(options, {1}, 0, 2000, 4);
  for (const float other : {0.0f, 2.0f, 3.0f}) EXPECT_NEAR(share_of(categories, other), 0.1, 0.01);
}

TEST_P(Emitters, RandomCategoriesAreEquallyLikely) {
  const auto genes = ask(R"({"name": "random"})", {}, 0, 2000, 5);
  for (int value = 0; value < 5; ++value)
    EXPECT_NEAR(share_of(genes, static_cast<float>(value)), 0.2, 0.012);
}

TEST_P(Emitters, DifferentialStepsBetweenThreeOtherMembers) {
  const std::vector<float> members{1, 10, 100, 1000, 10000};
  for (const char* base : {"rand", "best"}) {
    const auto genes =
        ask(R"({"name": "differential", "batch_size": 900, "crossover_rate": 0, "base": ")" +
                std::string(base) + "\"}",
            members, 0, 900);
    std::set<float> seen, possible;
    // Rows past the last member all have it as their target.
    for (auto row = genes.begin() + i64{4} * dim; row != genes.end(); row += dim) {
      ASSERT_EQ(std::count(row, row + dim, members[4]), dim - 1);
      seen.insert(*std::min_element(row, row + dim));
    }
    for (int i = 0; i < 64; ++i) {
      const int a = i % 4, b = i / 4 % 4, c = i / 16;
      if (a != b && a != c && b != c)
        possible.insert(members[base[0] == 'b' ? 0 : a] + 0.5f * (members[b] - members[c]));
    }
    EXPECT_EQ(seen, possible);
  }
}

TEST_P(Emitters, SimulatedBinaryCrossoverAndPolynomialMutationHaveTheirSpreads) {
  const auto share = [](const std::vector<float>& genes, auto test) {
    return static_cast<double>(std::ranges::count_if(genes, test)) /
           static_cast<double>(genes.size());
  };
  const auto crossed =
      ask(R"({"name": "sbx", "batch_size": 4000, "crossover_rate": 1, "crossover_eta": 2,
                               "mutation_rate": 0})",
          {-1, 1}, 0, 4000);
  // Half the couples differ, and half their genes cross. P(spread < s) = s^3 / 2 below 1.
  EXPECT_NEAR(share(crossed, [](float x) { return std::abs(x) < 0.8f; }), 0.25 * 0.256, 0.006);
  EXPECT_NEAR(share(crossed, [](float x) { return x > 1.25f; }), 0.25 * 0.128, 0.004);
  const auto mutated =
      ask(R"({"name": "sbx", "batch_size": 4000, "mutation_rate": 0.5, "mutation_eta": 1})", {0}, 0,
          4000);
  // The reach is 2, and P(step > d) = (1 - d)^2 / 2.
  EXPECT_NEAR(share(mutated, [](float x) { return x > 1; }), 0.5 * 0.125, 0.005);
  EXPECT_NEAR(share(mutated, [](float x) { return x < 0; }), 0.25, 0.01);
}

ECOTOPE_ON_EACH_DEVICE(Emitters);

}  // namespace
}  // namespace ecotope

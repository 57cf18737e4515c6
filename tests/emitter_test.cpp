#include "host/parts/emitter.hpp"

#include <cmath>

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
                         int first_row, int rows) const {
    ProblemInfo problem;
    ProblemSetup(problem).genes(dim, 2, 4);
    Memory memory(device());
    Metrics metrics;
    const Section section(Config::parse(options));
    const auto emitter =
        choose(emitter_parts(), section).make(section, {device(), memory, metrics, problem, 1});
    const BatchBuffer batch(memory, problem, 1, rows);
    memory.commit();
    batch.runs.upload(std::vector{ecotope::Run{.seed = 5, .live = rows}});
    batch.genes.upload(std::vector(i64{rows} * dim, untouched));

    std::vector<float> genes;
    for (const float parent : parents) genes.insert(genes.end(), round_up(dim, 4), parent);
    const auto table = on_device(genes);
    const auto count = on_device(std::vector{static_cast<int>(parents.size())});
    emitter->ask(batch.view(), first_row,
                 {.count = count.data(), .genes = table.view(), .stride = round_up(dim, 4)}, 0);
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

ECOTOPE_ON_EACH_DEVICE(Emitters);

}  // namespace
}  // namespace ecotope

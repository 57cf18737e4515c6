// Outside arrays on every device, also those that cannot reach main memory.
#include "host/outside/archives.hpp"
#include "host/outside/emitter.hpp"
#include "host/outside/exchange.hpp"
#include "host/outside/novelty.hpp"
#include "host/problems/external.hpp"
#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

using Outside = OnEachDevice;
using testing::ElementsAre;

ProblemInfo line() {
  return ExternalProblem::describe(
      Section(Config::parse(R"({"dim": 3, "measure_ranges": [[0, 10]]})")));
}

TEST_P(Outside, AskAndTellEqualTheLoop) {
  const Config config =
      Config::parse(R"({"problem": {"name": "onemax", "dim": 6}, "runs": 3, "samples": 2,
      "algorithm": {"name": "ga", "population_size": 33}, "stop": {"evaluations": 500, "target": 6}})");
  Experiment inside(config, device()), outside(config, device());
  run_to_end(inside);
  for (Exchange exchange(outside); !outside.finished();) {
    exchange.ask();
    const i64 rows = exchange.rows();
    std::vector<float> genes(rows * 6);
    exchange.write_solutions({genes.data()});
    // Backwards, and column by column.
    std::vector<short> scores(3 * rows);
    for (i64 i = 0; i < rows * 6; ++i) {
      for (const i64 column : {i64{0}, 1 + i % 6 / 3}) {
        short& score = scores[(column + 1) * rows - 1 - i / 6];
        score = static_cast<short>(score + static_cast<short>(genes[i]));
      }
    }
    exchange.tell({{&scores[rows - 1], Element::int16, -1}, {rows}},
                  {{&scores[2 * rows - 1], Element::int16, -1, rows}, {rows, 2}});
  }
  EXPECT_EQ(outside.digests(), inside.digests());
}

TEST_P(Outside, ArchivesKeepTheWinnersGenesAndEmittersBreedFromThem) {
  const float genes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  const double measures[] = {0.5, 8, 0.7};
  // 1, 2^-24 and -infinity as float16.
  const unsigned short halves[] = {0x3c00, 0x0001, 0xfc00};
  OutsideCells cells(device(), line(), Section(Config::parse(R"({"dims": [10]})")));
  cells.add(InputArray::of(genes, 3, 3), {{halves, Element::float16, 1}, {3}},
            InputArray::of(measures, 3, 1));
  EXPECT_THAT(cells.elites().objective().values<double>(device()), ElementsAre(1, 0x1p-24));
  EXPECT_THAT(cells.locate(InputArray::of(genes + 6, 2, 1)),
              testing::Pair(ElementsAre(7, 8), ElementsAre(-1, 1)));
  float second[3] = {};
  cells.gather(cells.field("solution"), std::vector{1}, {second});
  EXPECT_THAT(second, ElementsAre(4, 5, 6));

  OutsideNovelty novel(device(), line(), 1, 1);
  novel.add(InputArray::of(genes, 1, 3), {}, InputArray::of(measures, 1, 1));
  novel.add(InputArray::of(genes + 3, 2, 3), {}, InputArray::of(measures + 1, 2, 1));
  EXPECT_THAT(novel.elites().solution().values<float>(device()), ElementsAre(1, 2, 3, 4, 5, 6));

  OutsideEmitter emitter(
      device(), line(),
      Section(Config::parse(R"({"name": "gaussian", "sigma": 0, "batch_size": 1})")), 1);
  emitter.ask(novel.elites(), {second});
  EXPECT_THAT(second, testing::AnyOf(ElementsAre(1, 2, 3), ElementsAre(4, 5, 6)));

  mean_distances(device(), InputArray::of(genes, 3, 1), InputArray::of(genes + 7, 2, 1), 2,
                 {second});
  EXPECT_THAT(second, ElementsAre(7.5, 6.5, 5.5));
}

ECOTOPE_ON_EACH_DEVICE(Outside);

}  // namespace
}  // namespace ecotope

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <random>

#include "host/parts/cell_archive.hpp"
#include "kernels/grid.hpp"
#include "tests/support/fed.hpp"

namespace ecotope {
namespace {

using testing::ElementsAre;

/// A grid archive that is fed by hand.
class Fed : public Feeder {
 public:
  Fed(Device& device, const std::string& options, int measure_dim, int capacity)
      : Feeder(device, measure_dim, capacity),
        device_(device),
        archive_(archive_parts()[0].make(Section(Config::parse(options)), context(), {capacity})) {
    commit();
  }

  void add(const std::vector<Candidate>& candidates) { archive_->add(fill(candidates)); }

  const CellArchive& archive() const { return *archive_; }
  auto cells() const { return archive_->elites().index().values<int>(device_); }
  auto objectives() const { return archive_->elites().objective().values<double>(device_); }
  auto genes() const { return archive_->elites().solution().values<float>(device_); }
  auto measures() const { return archive_->elites().measures().values<float>(device_); }

 private:
  Device& device_;
  std::unique_ptr<CellArchive> archive_;
};

/// The textbook archive, one candidate at a time, on 8 cells for each measure.
struct SerialArchive {
  std::vector<int> order;
  std::map<int, Candidate> elites;

  static int cell_of(const Candidate& candidate) {
    int cell = 0;
    for (const float m : candidate.measures)
      cell = cell * 8 + static_cast<int>(std::clamp(m * 8, 0.0f, 7.0f));
    return cell;
  }

  std::pair<AddStatus, double> judge(const Candidate& candidate) const {
    const auto held = elites.find(cell_of(candidate));
    if (held == elites.end()) return {AddStatus::created, candidate.objective};
    const double gain = candidate.objective - held->second.objective;
    return {gain > 0 ? AddStatus::improved : AddStatus::not_added, gain};
  }

  void add(const Candidate& candidate) {
    const AddStatus status = judge(candidate).first;
    if (status == AddStatus::created) order.push_back(cell_of(candidate));
    if (status != AddStatus::not_added) elites[cell_of(candidate)] = candidate;
  }
};

/// Full of ties, edges, values out of range, infinities and NaN.
std::vector<Candidate> hostile_batch(std::mt19937& random, int size, int measure_dim) {
  const float odd[] = {not_a_number(), infinity(), -infinity(), 1e30f, -1e30f, -0.0f};
  std::vector<Candidate> batch(size);
  for (Candidate& candidate : batch) {
    candidate.objective =
        random() % 20 == 0 ? odd[random() % 3] : static_cast<double>(random() % 12) - 6;
    for (int i = 0; i < measure_dim; ++i) {
      const float plain = static_cast<float>(random() % 21) / 16 - 0.125f;
      candidate.measures.push_back(random() % 20 == 0 ? odd[random() % 6] : plain);
    }
    candidate.tag = static_cast<float>(random() % 1000000);
  }
  return batch;
}

void expect_same_contents(Fed& fed, const SerialArchive& oracle) {
  std::vector<double> objectives;
  std::vector<float> genes, measures;
  for (const int cell : oracle.order) {
    const Candidate& elite = oracle.elites.at(cell);
    objectives.push_back(elite.objective);
    for (int i = 0; i < Fed::dim; ++i) genes.push_back(elite.tag + static_cast<float>(i));
    measures.insert(measures.end(), elite.measures.begin(), elite.measures.end());
  }
  ASSERT_EQ(fed.cells(), oracle.order);
  EXPECT_EQ(fed.objectives(), objectives);
  EXPECT_EQ(fed.genes(), genes);
  EXPECT_EQ(fed.measures(), measures);
  EXPECT_EQ(fed.metric("num_elites"), objectives.size());
  EXPECT_EQ(fed.metric("qd_score"), std::reduce(objectives.begin(), objectives.end()));
  if (!objectives.empty()) {
    EXPECT_EQ(fed.metric("obj_max"), std::ranges::max(objectives));
  }
}

using Archive = OnEachDevice;

TEST_P(Archive, EqualsASerialArchive) {
  std::mt19937 random(4);
  for (const auto& [measure_dim, capacity] : {std::pair(1, 20), {2, 257}, {4, 5000}}) {
    const auto options =
        fmt::format(R"({{"dims": [{}]}})", fmt::join(std::vector(measure_dim, 8), ","));
    Fed fed(device(), options, measure_dim, capacity);
    SerialArchive oracle;
    for (const int size : {0, 1, 31, 33, 257, capacity, 0, capacity}) {
      const auto batch = hostile_batch(random, std::min(size, capacity), measure_dim);
      fed.add(batch);
      const std::vector<AddStatus> status = fed.archive().searched().status().download();
      const std::vector<double> value = fed.archive().searched().value().download();
      for (size_t i = 0; i < batch.size(); ++i) {
        if (batch[i].valid()) {
          ASSERT_EQ(std::pair(status[i], value[i]), oracle.judge(batch[i]));
        } else {
          ASSERT_EQ(status[i], AddStatus::not_added);
        }
      }
      i64 invalid = 0;
      for (const Candidate& candidate : batch) {
        candidate.valid() ? oracle.add(candidate) : void(++invalid);
      }
      EXPECT_EQ(fed.invalid(), invalid);
      expect_same_contents(fed, oracle);
    }
  }
}

TEST_P(Archive, KeepsTheBestOfABatchInAnyOrder) {
  std::vector<double> order{1, 4, 9};
  do {
    Fed fed(device(), R"({"dims": [30, 30]})", 2, 3);
    std::vector<Candidate> batch(3);
    std::ranges::transform(order, batch.begin(), [](double objective) {
      return Candidate{
          objective, {-0.1f, -static_cast<float>(objective)}, static_cast<float>(10 * objective)};
    });
    fed.add(batch);
    EXPECT_THAT(fed.cells(), ElementsAre(0));
    EXPECT_THAT(fed.objectives(), ElementsAre(9));
    EXPECT_EQ(fed.genes()[0], 90);
  } while (std::ranges::next_permutation(order).found);
}

TEST_P(Archive, ComparesInDoubleAndNeverGetsWorse) {
  Fed fed(device(), R"({"dims": [1]})", 1, 2);
  fed.add({{-0.0, {0}, 1}, {0.0, {0}, 2}});
  EXPECT_EQ(fed.genes()[0], 1);
  fed.add({{1e9, {0}}, {1e9 + 1, {0}}});
  fed.add({{1e9 + 0.5, {0}}});
  EXPECT_THAT(fed.objectives(), ElementsAre(1e9 + 1));
  EXPECT_EQ(fed.metric("obj_max"), 1e9 + 1);
}

TEST_P(Archive, AReplacedPenaltyLeavesNoTraceInTheScore) {
  Fed fed(device(), R"({"dims": [4], "qd_score_offset": -1})", 1, 2);
  fed.add({{-1e30, {0}}, {0.5, {1}}});
  fed.add({{0.25, {0}}});
  EXPECT_EQ(fed.metric("qd_score"), 2.75);
  EXPECT_EQ(fed.metric("obj_mean"), 0.375);
  EXPECT_EQ(fed.metric("coverage"), 0.5);
}

TEST_P(Archive, PlacesTheEndsOfARange) {
  Fed fed(device(), R"({"dims": [10, 10], "ranges": [[-1, 1], [0, 1e-7]]})", 2, 4);
  fed.add({{1, {-1, 0}},
           {1, {1, 1e-7f}},
           {1, {std::nextafter(1.0f, 0.0f), 0.55e-7f}},
           {1, {0, 1e30f}}});
  EXPECT_THAT(fed.cells(), ElementsAre(0, 99, 95, 59));
}

TEST_P(Archive, AFloorAloneKeepsTheBest) {
  Fed fed(device(), R"({"dims": [2], "threshold_min": 0})", 1, 3);
  fed.add({{10, {0}}, {2, {0}}, {0, {1}}});
  fed.add({{7, {0}}});
  EXPECT_THAT(fed.objectives(), ElementsAre(10));
}

TEST_P(Archive, ThresholdsFollowTheBatchRuleWhileTheResultKeepsTheBest) {
  std::mt19937 random(5);
  Fed fed(device(), R"({"dims": [8], "threshold_min": -3, "learning_rate": 0.1})", 1, 257);
  SerialArchive best;
  std::vector<double> thresholds(8, -3);
  for (const int size : {1, 31, 0, 33, 257, 257}) {
    const auto batch = hostile_batch(random, size, 1);
    fed.add(batch);
    const auto value = fed.archive().searched().value().download();
    const auto status = fed.archive().searched().status().download();
    std::map<int, std::vector<double>> accepted;
    for (int i = 0; i < size; ++i) {
      if (!batch[i].valid()) continue;
      best.add(batch[i]);
      const int cell = SerialArchive::cell_of(batch[i]);
      ASSERT_NEAR(value[i], batch[i].objective - thresholds[cell], 1e-12);
      ASSERT_EQ(status[i] != AddStatus::not_added, value[i] > 0);
      if (value[i] > 0) accepted[cell].push_back(batch[i].objective);
    }
    for (const auto& [cell, objectives] : accepted) {
      const auto count = static_cast<double>(objectives.size());
      const double mean = std::reduce(objectives.begin(), objectives.end()) / count;
      thresholds[cell] = std::lerp(mean, thresholds[cell], std::pow(0.9, count));
    }
    EXPECT_EQ(fed.invalid(), size - std::ranges::count_if(batch, &Candidate::valid));
    expect_same_contents(fed, best);
  }
}

ECOTOPE_ON_EACH_DEVICE(Archive);

TEST(GridAxis, TheFloatNearestAnEdgeOpensItsCell) {
  for (const Range range :
       {Range{0, 1}, {-1, 1}, {-256, 256}, {0, 1e-7}, {1000, 1001}, {-3e8, 7e8}}) {
    for (const int cells : {3, 10, 100, 1000}) {
      const double width = (range.upper - range.lower) / cells;
      const GridAxis axis{range.lower, cells / (range.upper - range.lower), cells};
      for (int cell = 1; cell < cells; ++cell) {
        ASSERT_EQ(axis.cell_of(static_cast<float>(range.lower + cell * width)), cell);
        ASSERT_EQ(axis.cell_of(static_cast<float>(range.lower + (cell - 0.1) * width)), cell - 1);
      }
    }
  }
}

}  // namespace
}  // namespace ecotope

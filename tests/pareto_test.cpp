// NSGA-II's ranking and the hypervolume, against their definitions.
#include <fmt/format.h>

#include <random>
#include <set>

#include "tests/support/fed.hpp"

namespace ecotope {
namespace {

using Points = std::vector<std::vector<double>>;

/// A copy of an earlier point counts as dominated.
std::vector<int> peel_fronts(const Points& points) {
  const auto dominates = [&](size_t a, size_t b) {
    return std::ranges::equal(points[a], points[b], std::greater_equal()) &&
           (points[a] != points[b] || a < b);
  };
  std::vector<int> fronts(points.size(), -1);
  for (int front = 0; std::ranges::count(fronts, -1) > 0; ++front) {
    for (size_t i = 0; i < points.size(); ++i) {
      bool free = fronts[i] < 0;
      for (size_t j = 0; j < points.size() && free; ++j)
        free = !((fronts[j] < 0 || fronts[j] == front) && dominates(j, i));
      if (free) fronts[i] = front;
    }
  }
  return fronts;
}

std::vector<float> crowding_of(const Points& points, const std::vector<int>& fronts) {
  std::vector<float> crowding(points.size());
  for (int front = 0; front <= std::ranges::max(fronts); ++front) {
    for (size_t k = 0; k < points[0].size(); ++k) {
      std::vector<size_t> line;
      for (size_t i = 0; i < points.size(); ++i) {
        if (fronts[i] == front) line.push_back(i);
      }
      std::ranges::stable_sort(line, std::greater(), [&](size_t i) {
        return std::vector(points[i].begin() + static_cast<int>(k), points[i].end());
      });
      const double extent = points[line.front()][k] - points[line.back()][k];
      for (size_t at = 1; at + 1 < line.size() && extent > 0; ++at)
        crowding[line[at]] +=
            static_cast<float>((points[line[at - 1]][k] - points[line[at + 1]][k]) / extent);
      crowding[line.front()] = crowding[line.back()] = infinity();
    }
  }
  return crowding;
}

/// Of points with whole coordinates: the unit cells above the origin that one of them covers.
size_t covered_cells(const Points& points) {
  std::set<std::array<int, 3>> cells;
  for (const auto& point : points) {
    for (int x = 0; x < point[0]; ++x) {
      for (int y = 0; y < point[1]; ++y) {
        for (int z = 0; z < (point.size() > 2 ? point[2] : 1); ++z) cells.insert({x, y, z});
      }
    }
  }
  return cells.size();
}

class Pareto : public OnEachDevice {
 protected:
  /// The survivors, by their number in `points`.
  std::vector<size_t> survivors(const Points& points, int size) {
    const auto rows = static_cast<int>(points.size());
    feeder = std::make_unique<Feeder>(device(), 0, rows, static_cast<int>(points[0].size()));
    const Section section(Config::parse(fmt::format(
        R"({{"name": "nsga2", "population_size": {}, "emitters": [{{"batch_size": {}}}]}})", size,
        rows)));
    const auto algorithm = choose(algorithm_parts(), section).make(section, feeder->context());
    feeder->commit();
    std::vector<Candidate> batch;
    for (const auto& point : points)
      batch.push_back(
          {point[0], {}, static_cast<float>(batch.size()), {point.begin() + 1, point.end()}});
    algorithm->tell(feeder->fill(batch));
    const auto genes = algorithm->result().solutions->solution().values<float>(device());
    std::vector<size_t> kept;
    for (size_t at = 0; at < genes.size(); at += Feeder::dim)
      kept.push_back(static_cast<size_t>(genes[at]));
    return kept;
  }

  std::unique_ptr<Feeder> feeder;
};

TEST_P(Pareto, KeepsTheEarliestFrontsAndTheLeastCrowded) {
  std::mt19937 random(3);
  for (const int objectives : {2, 3, 5}) {
    for (const int rows : {1, 31, 33, 257, 1100}) {
      Points points(rows, std::vector<double>(objectives));
      for (auto& point : points) {
        for (double& value : point) value = static_cast<double>(random() % 13) - 2;
        point[0] = 9 - point[1] + static_cast<double>(random() % 4);
      }
      const std::vector<int> fronts = peel_fronts(points);
      const std::vector<float> crowding = crowding_of(points, fronts);
      std::vector<size_t> best(rows);
      std::iota(best.begin(), best.end(), 0);
      std::ranges::stable_sort(best, std::less(),
                               [&](size_t i) { return std::pair(fronts[i], -crowding[i]); });
      for (const int size : {rows, divide_up(rows, 40)}) {
        best.resize(size);
        ASSERT_EQ(survivors(points, size), best)
            << objectives << " objectives, " << rows << " rows";
        Points first;
        for (const size_t i : best) {
          if (fronts[i] == 0) first.push_back(points[i]);
        }
        EXPECT_EQ(feeder->metric("front_size"), first.size());
        if (objectives > 3) continue;
        EXPECT_EQ(feeder->metric("hypervolume"), covered_cells(first));
      }
    }
  }
}

TEST_P(Pareto, ATieInOneObjectiveIsDominated) {
  EXPECT_THAT(survivors({{1, 2}, {1, 3}, {std::nan(""), 9}}, 3), testing::ElementsAre(1, 0));
  EXPECT_EQ(feeder->metric("front_size"), 1);
}

ECOTOPE_ON_EACH_DEVICE(Pareto);

}  // namespace
}  // namespace ecotope

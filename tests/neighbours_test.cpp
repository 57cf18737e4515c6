#include <cmath>
#include <random>

#include "host/neighbours/nearest.hpp"
#include "tests/support/fixtures.hpp"

namespace ecotope {
namespace {

enum class Cloud { random, clustered, collinear, lattice, equal, outliers };

std::vector<float> make_cloud(Cloud cloud, int count, int dim, std::mt19937& random) {
  std::vector<float> points;
  std::uniform_real_distribution<float> unit;
  for (int i = 0; i < count; ++i) {
    const float along = unit(random);
    for (int axis = 0; axis < dim; ++axis) {
      const float noise = unit(random);
      const float kinds[] = {noise,
                             static_cast<float>(i % 3) + noise * (i % 3 == 0 ? 0 : 1e-5f),
                             axis == 0 ? 7 : along,
                             std::floor(noise * 4),
                             -2,
                             i % 17 == 0 ? (noise - 0.5f) * infinity() : noise};
      points.push_back(kinds[static_cast<int>(cloud)]);
    }
  }
  return points;
}

using Found = std::vector<std::pair<float, int>>;

Found by_full_sort(std::span<const float> points, std::span<const float> query, int k,
                   int self = -1) {
  Found all;
  const float* point = points.data();
  for (int index = 0; point != points.data() + points.size(); ++index) {
    float squares = 0;
    for (const float x : query) {
      const float gap = as_coordinate(x) - as_coordinate(*point++);
      squares = std::fma(gap, gap, squares);
    }
    if (index != self) all.emplace_back(squares, index);
  }
  std::sort(all.begin(), all.end());
  all.resize(k, {infinity(), -1});
  for (auto& [distance, index] : all) distance = std::sqrt(distance);
  return all;
}

Found listed(const std::vector<float>& distances, const std::vector<int>& indices, int query,
             int k) {
  Found found;
  for (int i = query * k; i < (query + 1) * k; ++i) found.emplace_back(distances[i], indices[i]);
  return found;
}

class Nearest : public OnEachDevice {
 protected:
  void expect_full_sort(Cloud cloud, int dim, int point_count, int query_count, int k) {
    const auto points = make_cloud(cloud, point_count, dim, random);
    const auto queries = make_cloud(k % 2 == 0 ? Cloud::random : cloud, query_count, dim, random);
    const NearestPoints nearest(device(), points, queries, dim, k);
    nearest.launch();
    const auto distances = nearest.distances().download();
    const auto indices = nearest.indices().download();
    for (int query = 0; query < query_count; ++query) {
      ASSERT_EQ(listed(distances, indices, query, k),
                by_full_sort(points, std::span(queries).subspan(i64{query} * dim, dim), k))
          << "cloud " << static_cast<int>(cloud) << ", " << point_count << " points in " << dim
          << "-D, k = " << k;
    }
  }

  std::mt19937 random{8};
};

TEST_P(Nearest, EqualAFullSortOnEveryKindOfCloud) {
  for (int cloud = 0; cloud <= static_cast<int>(Cloud::outliers); ++cloud) {
    for (const int dim : {1, 2, 3, 6, 8, 9, 33}) {
      for (const int k : {1, 4, 15, 128}) expect_full_sort(Cloud{cloud}, dim, 600, 17, k);
    }
    expect_full_sort(Cloud{cloud}, 2, 9000, 17, 17);
  }
  // More than one launch's worth of points.
  for (const int k : {3, 20}) expect_full_sort(Cloud::lattice, 1100, 2100, 2, k);
}

TEST_P(Nearest, TakeAnyNumberOfPointsAndQueries) {
  for (const int points : awkward_sizes) {
    for (const int queries : {0, 1, 33}) {
      for (const int dim : {2, 5, 12})
        expect_full_sort(Cloud::lattice, dim, points, queries, points == 33 ? 40 : 16);
    }
  }
}

TEST_P(Nearest, SpanSettledAndRecentPointsWithinEachQuerysLimit) {
  constexpr int total = 500, first_query = 243, queries = total - first_query, k = 5;
  for (const int dim : {2, 4, 10}) {
    for (const int settled : {0, 1, 200}) {
      const auto points = make_cloud(Cloud::lattice, total, dim, random);
      const PointTable table(device(), points, dim);
      std::vector<int> limits(queries);
      for (int& limit : limits)
        limit = random() % 2 == 0 ? total : static_cast<int>(random() % total);
      const auto limit_table = on_device(limits);
      const auto numbers = on_device(std::vector{settled, first_query, queries});
      const auto indices = on_device(std::vector<int>(size_t{queries} * k));
      const auto distances = on_device(std::vector<float>(size_t{queries} * k));
      Memory memory(device());
      const NeighbourSearch search(memory, {1, dim, k, queries, 200, total});
      memory.commit();

      search.settle({table.view().rows, dim, {}, {numbers.data()}});
      const PointSet own{table.view().rows, dim, {numbers.data() + 1}, {numbers.data() + 2}};
      const Neighbours found = search.search(table.view(), {own, true, limit_table.view()});
      launch(device(), ListNeighbours{found, indices.view(), distances.view()},
             search.query_extent());
      const auto our_distances = distances.download();
      const auto our_indices = indices.download();
      for (int query = 0; query < queries; ++query) {
        const i64 row = first_query + query;
        ASSERT_EQ(listed(our_distances, our_indices, query, k),
                  by_full_sort(std::span(points).first(i64{limits[query]} * dim),
                               std::span(points).subspan(row * dim, dim), k, first_query + query));
      }
    }
  }
}

ECOTOPE_ON_EACH_DEVICE(Nearest);

}  // namespace
}  // namespace ecotope

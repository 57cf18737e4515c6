#include "host/neighbours/k_means.hpp"

#include "kernels/voronoi.hpp"

namespace ecotope {

void place_by_k_means(Device& device, const PointTable& centroids, const std::vector<Range>& box,
                      int sample_count, u64 seed) {
  const auto dim = static_cast<int>(box.size());
  std::vector<SampleAxis> sides;
  sides.reserve(dim);
  for (const Range& range : box) sides.push_back({range.lower, range.upper - range.lower});
  const Buffer<SampleAxis> axes(device, sides);
  Memory memory(device);
  const PointTable samples(memory, sample_count, dim);
  const NeighbourSearch search(
      memory, {.runs = 1, .dim = dim, .k = 1, .queries = sample_count, .recent = centroids.size()});
  const Buffer<i64> sums(memory, 1, i64{centroids.size()} * (dim + 1));
  const Buffer<u32> moved(memory, 1);
  memory.commit();

  launch(device, DrawSamples{seed, axes.data(), samples.view()}, {1, sample_count});
  launch(device, DrawSamples{seed, axes.data(), centroids.view()}, {1, centroids.size()});
  const auto round = device.record([&] {
    const Neighbours nearest = search.search(centroids.view(), {samples.view()});
    launch(device, SumClusters{nearest, axes.data(), dim, sums.data()}, {1, sample_count});
    launch(device, MoveCentroids{centroids.view(), axes.data(), sums.data(), moved.data()},
           {1, centroids.size()});
  });
  for (int rounds = 0; rounds < 300; ++rounds) {
    round->replay(1);
    if (moved.download()[0] == 0) return;
    moved.upload(std::vector{0U});
  }
}

}  // namespace ecotope

#include "host/neighbours/k_means.hpp"

#include "kernels/voronoi.hpp"

namespace ecotope {

void place_by_k_means(Device& device, const PointTable& centroids, const std::vector<Range>& box,
                      int sample_count, u64 seed) {
  const auto dim = static_cast<int>(box.size());
  std::vector<SampleAxis> sides;
  sides.reserve(dim);
  double tolerance = 0;
  for (const Range& range : box) {
    sides.push_back({range.lower, range.upper - range.lower});
    tolerance += 1e-4 * range.uniform_variance() / dim;
  }
  const Buffer<SampleAxis> axes(device, sides);
  Memory memory(device);
  const PointTable samples(memory, sample_count, dim);
  const NeighbourSearch search(
      memory, {.runs = 1, .dim = dim, .k = 1, .queries = sample_count, .recent = centroids.size()});
  const Buffer<i64> sums(memory, 1, i64{centroids.size()} * (dim + 1));
  const Buffer<int> owners(memory, 1, sample_count);
  const Buffer<i64> moved(memory, 1);
  memory.commit();

  launch(device, DrawSamples{seed, axes.data(), samples.view()}, {1, sample_count});
  launch(device, DrawSamples{seed, axes.data(), centroids.view()}, {1, centroids.size()});
  for (int round = 0; round < 300; ++round) {
    // The samples are sorted again only as the centroids' extent, which the order is by, settles.
    const bool in_order = (round & (round - 1)) != 0;
    const Neighbours nearest =
        search.search(centroids.view(), {.points = samples.view(), .unchanged = in_order});
    launch(device, ReassignSamples{nearest, axes.data(), dim, owners.data(), sums.data()},
           {1, sample_count});
    launch(device,
           MoveCentroids{centroids.view(), axes.data(), sums.data(), tolerance, moved.data()},
           {1, centroids.size()});
    if (moved.download()[0] < MoveCentroids::tolerance_steps) return;
    moved.upload(std::vector<i64>{0});
  }
}

}  // namespace ecotope

#pragma once

#include "host/neighbours/neighbour_search.hpp"

namespace ecotope {

/// The k nearest of a host's points to each of its queries, both row-major.
class NearestPoints {
 public:
  NearestPoints(Device& device, std::span<const float> points, std::span<const float> queries,
                int dim, int k);

  /// Builds the index and searches it.
  void launch() const;
  /// k for each query; -1 and infinity where there are too few points.
  const Buffer<int>& indices() const { return indices_; }
  const Buffer<float>& distances() const { return distances_; }

 private:
  Memory memory_;
  PointTable points_, queries_;
  NeighbourSearch search_;
  Buffer<int> indices_;
  Buffer<float> distances_;
};

}  // namespace ecotope

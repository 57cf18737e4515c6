#pragma once

#include "host/neighbours/neighbour_search.hpp"

namespace ecotope {

/// Lloyd's algorithm on uniform samples from the box, until nothing moves or for 300 rounds.
void place_by_k_means(Device& device, const PointTable& centroids, const std::vector<Range>& box,
                      int sample_count, u64 seed);

}  // namespace ecotope

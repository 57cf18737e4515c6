#pragma once

#include "host/neighbours/neighbour_search.hpp"

namespace ecotope {

/// Lloyd's algorithm on uniform samples from the box, with scikit-learn's stop rule: 300 rounds, or
/// one whose squared moves add up to under 1e-4 of the box's mean variance.
void place_by_k_means(Device& device, const PointTable& centroids, const std::vector<Range>& box,
                      int sample_count, u64 seed);

}  // namespace ecotope

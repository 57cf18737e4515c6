#pragma once

#include "host/outside/arrays.hpp"

namespace ecotope {

/// A float for each query: the mean distance to its k nearest points, or to as many as there are.
void mean_distances(Device& device, const InputArray& queries, const InputArray& points, int k,
                    OutputArray floats);

}  // namespace ecotope

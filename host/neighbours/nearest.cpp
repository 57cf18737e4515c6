#include "host/neighbours/nearest.hpp"

namespace ecotope {

NearestPoints::NearestPoints(Device& device, std::span<const float> points,
                             std::span<const float> queries, int dim, int k)
    : memory_(device),
      points_(device, points, dim),
      queries_(device, queries, dim),
      search_(
          memory_,
          {.runs = 1, .dim = dim, .k = k, .queries = queries_.size(), .recent = points_.size()}),
      indices_(memory_, 1, i64{queries_.size()} * k),
      distances_(memory_, 1, i64{queries_.size()} * k) {
  memory_.commit();
}

void NearestPoints::launch() const {
  const Neighbours neighbours = search_.search(points_.view(), {queries_.view()});
  ecotope::launch(memory_.device(), ListNeighbours{neighbours, indices_.view(), distances_.view()},
                  search_.query_extent());
}

}  // namespace ecotope

#include "host/neighbours/neighbour_search.hpp"

#include <algorithm>

namespace ecotope {
namespace {

/// 4 MB stay in the last cache of a CPU or a GPU.
constexpr int cached_floats = 1 << 20;

std::vector<float> padded(std::span<const float> points, int dim) {
  const size_t stride = round_up(dim, 4);
  std::vector<float> rows(points.size() / dim * stride);
  for (size_t row = 0; row * dim < points.size(); ++row) {
    std::ranges::transform(points.subspan(row * dim, dim), &rows[row * stride],
                           [](float x) { return as_coordinate(x); });
  }
  return rows;
}

}  // namespace

NeighbourSearch::NeighbourSearch(Memory& memory, Sizes sizes)
    : device_(memory.device()),
      sizes_(sizes),
      queries_(memory, sizes.runs, sizes.queries, Neighbours::coordinates + round_up(sizes.dim, 4)),
      found_(memory, sizes.runs, sizes.queries, 2 * sizes.k) {
  if (sizes.dim > max_tree_dim || sizes.settled + sizes.recent == 0) return;
  if (sizes.settled > 0)
    settled_.emplace(memory, sizes.shared_points ? 1 : sizes.runs, sizes.settled, sizes.dim);
  if (sizes.recent > 0) recent_.emplace(memory, sizes.runs, sizes.recent, sizes.dim);
  recent_count_ = {memory, sizes.runs};
  query_order_ = {memory, sizes.runs, sizes.queries};
}

void NeighbourSearch::settle(const PointSet& points) const {
  if (settled_) settled_->build(points);
}

Neighbours NeighbourSearch::search(const PointSet& points, const Queries& queries) const {
  ArrangeQueries arrange{.given = queries,
                         .out = {queries_.view(), found_.view(), queries.points.count, sizes_.k},
                         .tiling = heavy_tiling(device_)};
  if (settled_) arrange.trees[1] = settled_->view();
  if (recent_) {
    PointSet rest = points;
    if (settled_) {
      rest.first = arrange.trees[1].count;
      rest.count = recent_count_.view();
      launch(device_, CountRecent{points, rest.first, recent_count_.data()}, {sizes_.runs, 1});
    }
    recent_->build(rest);
    arrange.trees[0] = recent_->view();
  }
  if (recent_ || settled_) {
    if (!queries.unchanged) (recent_ ? *recent_ : *settled_).sort(queries.points, query_order_);
    arrange.sorted_by = recent_ ? 0 : 1;
    arrange.sorted_keys = query_order_.sorted_keys.view();
    arrange.sorted_rows = query_order_.sorted_values.view();
  }
  launch(device_, arrange,
         {sizes_.runs, arrange.tiling.tiles(round_up(sizes_.queries, max_lanes))});
  const auto launch_for = [&]<int Capacity>() {
    queries.with_indices ? launch_search<Capacity, true>(points, arrange)
                         : launch_search<Capacity, false>(points, arrange);
  };
  if (sizes_.k == 1) {
    launch_search<1, true>(points, arrange);
  } else if (sizes_.k <= 16) {
    launch_for.operator()<16>();
  } else {
    launch_for.operator()<max_neighbours>();
  }
  return arrange.out;
}

template <int Capacity, bool Indices>
void NeighbourSearch::launch_search(const PointSet& points, const ArrangeQueries& arranged) const {
  const auto& [first, second] = arranged.trees;
  if (sizes_.dim <= 2) {
    launch(device_, SearchTrees<2, Capacity, Indices>{{first, second}, arranged.out, sizes_.dim},
           query_extent());
  } else if (sizes_.dim <= max_tree_dim) {
    launch(device_,
           SearchTrees<max_tree_dim, Capacity, Indices>{{first, second}, arranged.out, sizes_.dim},
           query_extent());
  } else {
    const i64 capacity = i64{sizes_.settled} + sizes_.recent;
    const i64 block = std::max<i64>(cached_floats / points.stride(), 1024);
    for (i64 begin = 0; begin == 0 || begin < capacity; begin += block) {
      const auto end = static_cast<int>(std::min(begin + block, capacity));
      launch(device_, SearchAll<Capacity>{points, arranged.out, static_cast<int>(begin), end},
             query_extent());
    }
  }
}

PointTable::PointTable(Device& device, std::span<const float> points, int dim)
    : dim_(dim), rows_(device, padded(points, dim)), count_(device, std::vector{size()}) {}

}  // namespace ecotope

#pragma once

#include <optional>

#include "host/engine/buffers.hpp"
#include "host/neighbours/point_tree.hpp"
#include "kernels/neighbours/search.hpp"

namespace ecotope {

inline constexpr int max_points = 1 << 30;

/// Exact k nearest neighbours, ordered by (distance, index), in memory that is linear in the points
/// and the queries. The first rows of the table may be settled: they stay as they are and are
/// indexed once, while the rest are indexed for each search.
class NeighbourSearch {
 public:
  struct Sizes {
    int runs;
    int dim;
    int k;
    int queries;
    int settled = 0;  ///< these two are capacities
    int recent = 0;
    bool shared_points = false;  ///< all runs search the same settled points
  };

  NeighbourSearch(Memory& memory, Sizes sizes);

  void settle(const PointSet& points) const;
  /// `points` begins at row 0. Where it has fewer than are settled, there must be no queries.
  Neighbours search(const PointSet& points, const Queries& queries) const;
  Extent query_extent() const { return {sizes_.runs, sizes_.queries}; }

 private:
  template <int Capacity, bool Indices>
  void launch_search(const PointSet& points, const ArrangeQueries& arranged) const;

  Device& device_;
  Sizes sizes_;
  std::optional<PointTree> settled_, recent_;
  Buffer<int> recent_count_;
  Sorter query_order_;
  TiledBuffer<float> queries_, found_;
};

/// A host's row-major points as one run's PointSet.
class PointTable {
 public:
  PointTable(Device& device, std::span<const float> points, int dim);
  /// All at the origin.
  PointTable(Memory& memory, int count, int dim)
      : dim_(dim),
        rows_(memory, 1, i64{count} * round_up(dim, 4)),
        count_(memory.device(), std::vector{count}) {}

  PointSet view() const { return {rows_.view(), dim_, {}, count_.view()}; }
  int size() const { return static_cast<int>(rows_.per_run() / round_up(dim_, 4)); }
  DeviceArray array() const { return DeviceArray::of(rows_, {size()}, dim_, round_up(dim_, 4)); }

 private:
  int dim_;
  Buffer<float> rows_;
  Buffer<int> count_;
};

}  // namespace ecotope

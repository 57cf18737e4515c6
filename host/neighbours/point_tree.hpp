#pragma once

#include "host/engine/sorter.hpp"
#include "kernels/neighbours/tree.hpp"

namespace ecotope {

/// The memory and the launches of kernels/neighbours/tree.hpp.
class PointTree {
 public:
  PointTree(Memory& memory, int runs, int capacity, int dim);

  void build(const PointSet& points) const;
  /// Leaves the rows of any points, in this tree's Morton order, in `sorter.sorted_values`.
  void sort(const PointSet& points, const Sorter& sorter) const;
  /// A tree of one run serves all runs.
  Tree view() const;

 private:
  Device& device_;
  int runs_, capacity_;
  Buffer<u64> spread_;
  MortonCode code_;
  std::vector<int> level_capacities_;
  Sorter sorter_;
  Buffer<int> count_;
  Buffer<TreeBounds> bounds_;
  Buffer<MortonCube> cube_;
  Buffer<float> points_;
  Buffer<int> jumps_;
  Buffer<TreeNode> nodes_;
  Buffer<float> boxes_;
};

}  // namespace ecotope

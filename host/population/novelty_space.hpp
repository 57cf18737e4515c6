#pragma once

#include <cmath>

#include "host/engine/algorithm.hpp"
#include "kernels/novelty.hpp"

namespace ecotope {

/// The space in which distances are measured: the measures, or the genes.
class NoveltySpace {
 public:
  NoveltySpace(const Context& context, bool of_genes)
      : device_(context.device), of_genes_(of_genes) {
    const ProblemInfo& problem = context.problem;
    if (!of_genes && problem.measure_dim() == 0)
      throw InputError("novelty needs a problem that has measures");
    std::vector<Coordinate> coordinates;
    for (int source = 0; source < (of_genes ? problem.dim() : problem.measure_dim()); ++source) {
      // A bit is its own coordinate.
      const int categories = of_genes ? problem.categories[source] : 0;
      if (categories <= 2) coordinates.push_back({source, -1});
      for (int value = 0; value < categories && categories > 2; ++value)
        coordinates.push_back({source, value});
    }
    coordinates_ = {device_, coordinates};
    double variance = of_genes ? problem.start_variance() : 0;
    for (const Range& range : problem.measure_ranges)
      variance += of_genes ? 0 : range.uniform_variance();
    diagonal_ = std::sqrt(12 * variance);
  }

  int dim() const { return static_cast<int>(coordinates_.per_run()); }
  /// Of the box of the measures' ranges, or of the random start.
  double diagonal() const { return diagonal_; }
  Embedding view() const { return {coordinates_.data(), dim(), of_genes_}; }

  void embed(const Population& members, Extent capacity, const PointSet& points,
             PerRun<int> order = {}) const {
    const Tiling tiling{device_.team_grain()};
    launch(device_, Embed{members, order, view(), points, tiling},
           {capacity.runs, tiling.tiles(capacity.count)});
  }

 private:
  Device& device_;
  bool of_genes_;
  Buffer<Coordinate> coordinates_;
  double diagonal_;
};

}  // namespace ecotope

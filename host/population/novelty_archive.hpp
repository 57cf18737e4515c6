#pragma once

#include "host/neighbours/neighbour_search.hpp"
#include "host/population/novelty_space.hpp"

namespace ecotope {

/// Solutions that only grow in number, with an index of their points. After those, the table of
/// points has room for the queries.
class NoveltyArchive {
 public:
  struct Sizes {
    int k;
    int children;  ///< the most that a generation adds
    int queries;
  };

  NoveltyArchive(const Context& context, bool of_genes, Sizes sizes);

  void resize_batches(int children, int queries);
  /// The most generations that `prepare` makes room for.
  int chunk() const;
  /// Grows and indexes, ahead of so many generations. True if any buffer has moved.
  bool prepare(int generations);
  void state(State& state);

  const PopulationBuffer& members() const { return members_; }
  const NoveltySpace& space() const { return space_; }
  PointSet points(PerRun<int> first, PerRun<int> count) const {
    return {points_.view(), space_.dim(), first, count};
  }
  Neighbours search(const PointSet& among, const Queries& queries) const {
    return search_->search(among, queries);
  }

 private:
  /// Declares what depends on the capacity. It can all be made again from the members.
  void declare_index();

  Context context_;
  Sizes sizes_;
  NoveltySpace space_;
  PopulationBuffer members_;
  Buffer<float> points_;
  std::unique_ptr<NeighbourSearch> search_;
  bool indexed_ = false;
  std::vector<int> settled_;
  /// Points that were indexed for a single search, since the last settling.
  i64 indexed_again_ = 0;
};

}  // namespace ecotope

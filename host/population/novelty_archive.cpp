#include "host/population/novelty_archive.hpp"

#include <algorithm>

namespace ecotope {

NoveltyArchive::NoveltyArchive(const Context& context, bool of_genes, Sizes sizes)
    : context_(context),
      sizes_(sizes),
      space_(context, of_genes),
      members_(context.memory, context.problem, context.runs, 2 * chunk() * sizes.children) {
  declare_index();
}

int NoveltyArchive::chunk() const {
  return static_cast<int>(
      std::clamp<i64>((1 << 16) / (i64{sizes_.children} * context_.runs), 4, 32));
}

void NoveltyArchive::resize_batches(int children, int queries) {
  sizes_ = {sizes_.k, children, queries};
  declare_index();
}

void NoveltyArchive::declare_index() {
  const int capacity = members_.capacity();
  points_ = {context_.memory, context_.runs,
             (i64{capacity} + sizes_.queries) * round_up(space_.dim(), 4)};
  search_ = std::make_unique<NeighbourSearch>(
      context_.memory,
      NeighbourSearch::Sizes{.runs = context_.runs,
                             .dim = space_.dim(),
                             .k = sizes_.k,
                             .queries = sizes_.queries,
                             .settled = capacity,
                             .recent = 2 * chunk() * sizes_.children + sizes_.queries});
  indexed_ = false;
}

bool NoveltyArchive::prepare(int generations) {
  const std::vector<int> counts = members_.counts();
  const int largest = std::ranges::max(counts);
  const int room = generations * sizes_.children;
  if (largest + room > members_.capacity()) {
    if (largest + room > max_points / 2)
      throw InputError("the novelty archive has reached its limit of 2^29 entries");
    members_.grow(context_.memory, 2 * (largest + room));
    declare_index();
    context_.memory.commit();
  }

  const bool changed = !indexed_;
  const PointSet archived = points({}, {members_.view().count, 1});
  if (changed) space_.embed(members_.view(), {context_.runs, largest}, archived);
  int unsettled = 0;
  for (int run = 0; run < context_.runs && !changed; ++run)
    unsettled = std::max(unsettled, counts[run] - settled_[run]);
  // Settling costs as much as indexing every point once, so it waits until as much has been wasted.
  indexed_again_ += i64{unsettled} * generations;
  if (changed || unsettled > chunk() * sizes_.children || indexed_again_ > largest) {
    search_->settle(archived);
    settled_ = counts;
    indexed_again_ = 0;
    indexed_ = true;
  }
  return changed;
}

void NoveltyArchive::state(State& state) {
  const int capacity = members_.capacity();
  members_.state(state, "archive", &context_.memory);
  if (members_.capacity() == capacity) return;
  declare_index();
  context_.memory.commit();
}

}  // namespace ecotope

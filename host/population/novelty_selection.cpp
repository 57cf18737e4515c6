#include "host/population/novelty_selection.hpp"

#include <algorithm>
#include <utility>

namespace ecotope {

NoveltySelection::NoveltySelection(const Section& section, const Context& context, PoolSizes sizes,
                                   NoveltyKind kind)
    : context_(context),
      sizes_(sizes),
      local_competition_(kind.local_competition),
      space_(context, kind.of_genes),
      options_(section.read(Options{.novelty_threshold = 0.02 * space_.diagonal()})),
      first_metric_(context.metrics.add({{"archive_size", Metric::Kind::count},
                                         {"novelty_threshold", Metric::Kind::real},
                                         {"novelty_mean", Metric::Kind::real}})),
      chunk_(static_cast<int>(
          std::clamp<i64>((1 << 16) / (i64{sizes.children} * context.runs), 4, 32))),
      archive_(context.memory, context.problem, context.runs, 2 * chunk_ * sizes.children),
      admission_(context.memory, context.runs),
      novelty_(context.memory, context.runs, sizes.members),
      admitted_(context.memory, context.runs, sizes.children),
      reference_count_(context.memory, context.runs) {
  declare_index();
}

void NoveltySelection::declare_index() {
  const int capacity = archive_.capacity();
  points_ = {context_.memory, context_.runs,
             (i64{capacity} + sizes_.members) * round_up(space_.dim(), 4)};
  search_.emplace(context_.memory,
                  NeighbourSearch::Sizes{.runs = context_.runs,
                                         .dim = space_.dim(),
                                         .k = options_.k_neighbors,
                                         .queries = sizes_.members,
                                         .settled = capacity,
                                         .recent = 2 * chunk_ * sizes_.children + sizes_.members});
  indexed_ = false;
}

ChunkPlan NoveltySelection::prepare() {
  if (!std::exchange(started_, true)) {
    admission_.upload(
        std::vector(context_.runs, Admission{options_.novelty_threshold.value_or(0)}));
  }
  const std::vector<int> counts = archive_.counts();
  const int largest = std::ranges::max(counts);
  const int room = chunk_ * sizes_.children;
  if (largest + room > archive_.capacity()) {
    if (largest + room > max_points / 2)
      throw InputError("the novelty archive has reached its limit of 2^29 entries");
    archive_.grow(context_.memory, 2 * (largest + room));
    declare_index();
    context_.memory.commit();
  }

  const bool changed = !indexed_;
  const PointSet archived = rows({}, {archive_.view().count, 1});
  if (changed) space_.embed(archive_.view(), {context_.runs, largest}, archived);
  int unsettled = 0;
  for (int run = 0; run < context_.runs && !changed; ++run)
    unsettled = std::max(unsettled, counts[run] - settled_[run]);
  // Settling costs as much as indexing every point once, so it waits until as much has been wasted.
  indexed_again_ += i64{unsettled} * chunk_;
  if (changed || unsettled > room || indexed_again_ > largest) {
    search_->settle(archived);
    settled_ = counts;
    indexed_again_ = 0;
    indexed_ = true;
  }
  return {changed, chunk_};
}

void NoveltySelection::rank(const Batch& batch, const Pool& pool, const Sorter& order) {
  Device& device = context_.device;
  const Population archive = archive_.view();
  const Extent members{context_.runs, sizes_.members};
  const Extent runs{context_.runs, 1};
  const PointSet own = rows({archive.count, 1}, {pool.members.count, 1});
  const PointSet references = rows({}, reference_count_.view());
  space_.embed(pool.members, members, own);
  launch(device,
         CountReferences{archive.count, pool.members.count, options_.archive_only,
                         reference_count_.data()},
         runs);
  const Neighbours neighbours = search_->search(
      references, {.points = own, .among_points = true, .with_indices = local_competition_});
  launch(device,
         ScoreByNovelty{neighbours, archive, pool.members, local_competition_, novelty_.view(),
                        input_of(order)},
         members);
  order.sort(pool.members.count);
  if (local_competition_) {
    launch(device,
           ScoreByFront{pool.members.count, order.sorted_values.view(), novelty_.view(),
                        input_of(order)},
           runs);
    order.sort(pool.members.count);
  }
  launch(device,
         Admit{.runs = batch.runs,
               .pool = pool,
               .novelty = novelty_.view(),
               .archive = archive,
               .embedding = space_.view(),
               .points = references,
               .admitted = admitted_.view(),
               .admission = admission_.data(),
               .adaptive = options_.adaptive_threshold,
               .many = static_cast<int>(options_.admission_rate * sizes_.children),
               .patience = options_.patience,
               .metrics = context_.metrics.current_from(first_metric_)},
         runs);
}

void NoveltySelection::state(State& state) {
  const int capacity = archive_.capacity();
  archive_.state(state, "archive", &context_.memory);
  state("admission/threshold",
        DeviceArray::member<double>(admission_, offsetof(Admission, threshold)));
  state("admission/stalled", DeviceArray::member<i64>(admission_, offsetof(Admission, stalled)));
  started_ |= state.loading();
  if (archive_.capacity() == capacity) return;
  declare_index();
  context_.memory.commit();
}

}  // namespace ecotope

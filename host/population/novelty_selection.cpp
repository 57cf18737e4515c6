#include "host/population/novelty_selection.hpp"

#include <algorithm>

namespace ecotope {

NoveltySelection::NoveltySelection(const Section& section, const Context& context, PoolSizes sizes,
                                   NoveltyKind kind)
    : context_(context),
      sizes_(sizes),
      local_competition_(kind.local_competition),
      options_(section.read(
          Options{.novelty_threshold = 0.02 * NoveltySpace(context, kind.of_genes).diagonal()})),
      first_metric_(context.metrics.add({{"archive_size", Metric::Kind::count},
                                         {"novelty_threshold", Metric::Kind::real},
                                         {"novelty_mean", Metric::Kind::real}})),
      archive_(context, kind.of_genes, {options_.k_neighbors, sizes.children, sizes.members}),
      admission_(Buffer<Admission>::filled(context.memory, context.runs, 1,
                                           {options_.novelty_threshold.value_or(0)})),
      novelty_(context.memory, context.runs, sizes.members),
      admitted_(context.memory, context.runs, sizes.children),
      reference_count_(context.memory, context.runs) {}

ChunkPlan NoveltySelection::prepare(int generations) {
  const int chunk = std::min(generations, archive_.chunk());
  return {archive_.prepare(chunk), chunk};
}

void NoveltySelection::rank(const Batch& batch, const Pool& pool, const Sorter& order) {
  Device& device = context_.device;
  const Population archive = archive_.members().view();
  const Extent members{context_.runs, sizes_.members};
  const Extent runs{context_.runs, 1};
  const PointSet own = archive_.points({archive.count, 1}, {pool.members.count, 1});
  const PointSet references = archive_.points({}, reference_count_.view());
  archive_.space().embed(pool.members, members, own);
  launch(device,
         CountReferences{archive.count, pool.members.count, options_.archive_only,
                         reference_count_.data()},
         runs);
  const Neighbours neighbours = archive_.search(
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
               .embedding = archive_.space().view(),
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
  archive_.state(state);
  state("admission/threshold",
        DeviceArray::member<double>(admission_, offsetof(Admission, threshold)));
  state("admission/stalled", DeviceArray::member<i64>(admission_, offsetof(Admission, stalled)));
}

}  // namespace ecotope

#include "host/population/pareto_selection.hpp"

#include <bit>

namespace ecotope {

ParetoSelection::ParetoSelection(const Section& section, const Context& context, PoolSizes sizes)
    : context_(context),
      sizes_(sizes),
      objectives_(context.problem.objective_dim),
      capacity_(round_up(sizes.members, max_lanes)),
      first_metric_(context.metrics.add({{"front_size", Metric::Kind::count}})),
      orders_(context.memory, context.runs, i64{capacity_} * objectives_),
      places_(context.memory, context.runs, i64{capacity_} * objectives_),
      fronts_(context.memory, context.runs, capacity_),
      levels_(context.memory, context.runs, i64{capacity_} * objectives_),
      crowding_(context.memory, context.runs, capacity_),
      heights_(context.memory, context.runs, objectives_ == 3 ? capacity_ : 0) {
  const auto options = section.read(Options{{context.problem.reference_point}});
  if (objectives_ < 2) section.fail("name", "needs a problem with several objectives");
  // Places are held as floats.
  if (sizes.members > 1 << 24) section.fail("name", "ranks at most 2^24 parents and children");
  if (options.reference_point.values.empty() || objectives_ > 3) return;
  std::vector<double> point =
      section.expand("reference_point", options.reference_point, objectives_);
  for (double& value : point) value *= context.problem.sign;
  reference_ = {context.device, point};
  context.metrics.add({{"hypervolume", Metric::Kind::real}});
}

void ParetoSelection::find_fronts(const ParetoTables& tables, const Sorter& order) const {
  Device& device = context_.device;
  const Extent runs{context_.runs, 1};
  // Comparing all pairs beats a serial sweep only with a GPU's threads.
  if (objectives_ == 2 && device.concurrency() < 1 << 14)
    return launch(device, SweepFronts{tables, order.keys.view()}, runs);
  for (int first = 0; first < sizes_.members; first += ParetoTables::block) {
    launch(device, SettleFronts{tables, first}, runs);
    launch(device, PushFronts{tables, first},
           {context_.runs, std::max(0, sizes_.members - first - ParetoTables::block)});
  }
}

void ParetoSelection::rank(const Batch& batch, const Pool& pool, const Sorter& order) {
  Device& device = context_.device;
  const Extent members{context_.runs, sizes_.members};
  const ParetoTables tables{pool.members,   capacity_,      orders_.view(),  places_.view(),
                            levels_.view(), fronts_.view(), crowding_.view()};
  const PerRun<u64> keys = order.sorted_keys.view();
  const PerRun<int> sorted = order.sorted_values.view();
  for (int k = objectives_ - 1; k >= 0; --k) {
    const PerRun<int> earlier = k + 1 < objectives_ ? sorted : PerRun<int>{};
    launch(device, ScoreByObjective{pool.members, input_of(order), k, earlier}, members);
    order.sort(pool.members.count);
    launch(device, NoteOrder{tables, k, keys, sorted}, members);
  }
  find_fronts(tables, order);
  const auto front_bits = static_cast<int>(std::bit_width(static_cast<u32>(sizes_.members)));
  for (int k = 0; k < objectives_; ++k) {
    launch(device, KeyByFront{tables, k, input_of(order)}, members);
    order.sort(pool.members.count, front_bits);
    launch(device, AddCrowding{tables, k, keys, sorted, input_of(order)}, members);
  }
  order.sort(pool.members.count, 32 + front_bits);
  launch(device,
         MeasureFront{batch.runs, tables, pool.children, sorted, sizes_.survivors,
                      reference_.data(), order.values.view(), heights_.view(),
                      context_.metrics.current_from(first_metric_)},
         {context_.runs, 1});
}

}  // namespace ecotope

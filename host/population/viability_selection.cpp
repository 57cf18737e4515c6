#include "host/population/viability_selection.hpp"

#include "kernels/viability.hpp"

namespace ecotope {

ViabilitySelection::ViabilitySelection(const Section& section, const Context& context,
                                       PoolSizes sizes)
    : context_(context),
      sizes_(sizes),
      first_metric_(context.metrics.width()),
      targets_(context.problem.objective_dim, no_limit),
      boundaries_(
          Buffer<double>::filled(context.memory, context.runs, std::ssize(targets_), -no_limit)),
      full_(context.memory, context.runs),
      chosen_(context.memory, context.runs, round_up(sizes.children, max_lanes)) {
  const auto options = section.read(Options{});
  if (sizes.members > 1 << 22) section.fail("name", "takes at most 2^22 parents and children");
  if (sizes.members < sizes.children + sizes.survivors)
    section.fail("name", "keeps all viable parents, so elitism cannot be set");
  survivors_ = std::max(1, static_cast<int>(sizes.survivors * (1 - options.elimination)));
  if (!options.target.values.empty()) {
    targets_ = section.expand("target", options.target, targets_.size());
    for (double& target : targets_) target *= context.problem.sign;
  }
  for (size_t k = 0; k < targets_.size(); ++k) {
    const std::string suffix = targets_.size() > 1 ? std::to_string(k).insert(0, 1, '_') : "";
    context.metrics.add({{"boundary" + suffix, Metric::Kind::objective}});
  }
}

PerRun<float> ViabilitySelection::choose_parents(const Batch& batch, const Population& members,
                                                 const StartPlan& start, const Sorter& order) {
  launch(context_.device, KeyByFamily{members, batch.genes.columns - 1, input_of(order)},
         {context_.runs, sizes_.survivors});
  order.sort(members.count, 22);
  launch(context_.device,
         DrawFamilies{batch, sizes_.children, start, members.count, order.sorted_keys.view(),
                      order.sorted_values.view(), order.values.view(), chosen_.view()},
         {context_.runs, 1});
  return chosen_.view();
}

void ViabilitySelection::rank(const Batch& batch, const Pool& pool, const Sorter& order) {
  Device& device = context_.device;
  const Extent members{context_.runs, sizes_.members}, runs{context_.runs, 1};
  const Viability viability{pool, boundaries_.view()};
  const PerRun<u64> keys = order.sorted_keys.view();
  for (int k = 0; k < std::ssize(targets_); ++k) {
    launch(device, KeyViableByObjective{viability, k, input_of(order)}, members);
    order.sort(pool.members.count);
    launch(device,
           TightenBoundary{viability, k, targets_[k], keys, sizes_.survivors, survivors_,
                           full_.data()},
           runs);
  }
  launch(device, KeyViableByAge{viability, input_of(order)}, members);
  order.sort(pool.members.count, 2);
  launch(device,
         DropUnviable{batch.runs, viability, keys, context_.metrics.current_from(first_metric_)},
         runs);
}

}  // namespace ecotope

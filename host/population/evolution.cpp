#include "host/population/evolution.hpp"

#include <algorithm>

namespace ecotope {

Evolution::Evolution(const Section& section, const Options& options, const Context& context)
    : Evolution(context,
                {options.population_size, options.tournament_size,
                 options.elitism.value_or(options.population_size), options.remedies.diploid},
                Breeder(section, options.breeder, context,
                        {options.preset.emitter,
                         {options.preset.batch_size > 0 ? options.preset.batch_size
                                                        : options.population_size},
                         options.population_size}),
                options.selection, options.preset.selection) {
  has_remedies_ = options.remedies.any();
  const bool may_change = problem_.changing || context.notice == Notice::detected;
  // Random search compares nothing that its search depends on.
  const bool reacts = may_change && selection_->survives_changes() &&
                      options.preset.emitter != std::string("random");
  if (has_remedies_ && !selection_->survives_changes())
    section.fail("selection", "keeps values that a change would outdate");
  if (reacts || has_remedies_)
    remedies_ = std::make_unique<Remedies>(section, options.remedies, context, breeder_, elitism_,
                                           Evolution::hidden_genes().count);
}

Evolution::Evolution(const Context& context, Sizes sizes, Breeder&& breeder,
                     const Section& selection, const char* default_selection)
    : device_(context.device),
      problem_(context.problem),
      runs_(context.runs),
      population_size_(sizes.population_size),
      tournament_size_(sizes.tournament_size),
      elitism_(static_cast<int>(std::min<i64>(sizes.elitism, population_size_))),
      diploid_(sizes.diploid),
      breeder_(std::move(breeder)),
      sizes_{batch_size(), std::max(batch_size() + elitism_, population_size_), population_size_},
      diversity_(context, population_size_),
      selection_(
          choose(selection_parts(), selection, default_selection).make(selection, context, sizes_)),
      population_(context.memory, problem_, runs_, population_size_,
                  Evolution::hidden_genes().count),
      champion_(context.memory, problem_, runs_, 1),
      pool_(context.memory, problem_, runs_, sizes_.members, Evolution::hidden_genes().count),
      flags_(context.memory, runs_, batch_size()),
      valid_rows_(context.memory, runs_, batch_size()),
      children_(context.memory, runs_),
      workspace_(context.memory, 1,
                 static_cast<i64>(device_.workspace_bytes({runs_, batch_size()}))),
      order_(context.memory, runs_, pool_.capacity()) {}

ChunkPlan Evolution::prepare(std::span<const Run> runs, int generations) {
  ChunkPlan plan = selection_->prepare(generations);
  plan.changed |= breeder_.prepare(runs);
  return plan;
}

void Evolution::ask(const Batch& batch) {
  const Population members = population_.view();
  const Parents parents{members, tournament_size_,
                        selection_->choose_parents(batch, members, breeder_.start(), order_)};
  remedies_ ? remedies_->ask(batch, parents) : breeder_.ask(batch, parents);
}

void Evolution::tell(const Batch& batch) {
  const Extent rows{runs_, batch_size()};
  const Pool pool{pool_.view(), children_.data(), valid_rows_.view()};
  const Population population = population_.view();
  const Tiling tiling = row_tiling(device_);
  launch(device_, FlagValid{batch, flags_.view()}, rows);
  device_.execute(Compaction{flags_.data(), valid_rows_.data(), children_.data()}, rows,
                  workspace_.data());
  launch(device_, FillPool{batch, population, pool, population_size_, elitism_, tiling},
         {runs_, tiling.tiles(pool_.capacity())});
  launch(device_, KeepChampion{batch.runs, pool, champion_.view()}, {runs_, 1, greatest_scratch});
  selection_->rank(batch, pool, order_);
  launch(device_,
         KeepBest{pool.members, order_.sorted_values.view(), population, population_size_, tiling},
         {runs_, tiling.tiles(population_size_)});
  diversity_.measure(batch, population, champion_.view());
  breeder_.tell(batch, {});
  if (remedies_) remedies_->tell(batch, population);
}

SearchResult Evolution::result() const {
  const PopulationBuffer* archive = selection_->archive();
  return {archive != nullptr ? archive : &population_, &champion_};
}

void Evolution::state(State& state) {
  population_.state(state, "population");
  require_trees(state, device_, population_, problem_);
  champion_.state(state, "champion");
  diversity_.state(state);
  selection_->state(state);
  breeder_.state(state);
  if (remedies_) remedies_->state(state);
}

}  // namespace ecotope

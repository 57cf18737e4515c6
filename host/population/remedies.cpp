#include "host/population/remedies.hpp"

namespace ecotope {

Remedies::Remedies(const Section& section, const Options& options, const Context& context,
                   const Breeder& breeder, int elites, int hidden_genes)
    : context_(context),
      options_(options),
      breeder_(breeder),
      elites_(elites),
      random_(context, breeder.reach()),
      ranges_(start_ranges(context, breeder.reach())),
      memory_(context.memory, context.problem, context.runs, options.memory, hidden_genes),
      excitements_(context.memory, context.runs),
      rates_(context.memory, context.runs),
      no_mutation_(context.memory, context.runs) {
  if (options.memory >= breeder.batch_size())
    section.fail("memory", "must be smaller than the batch");
  if (options.restart && elites + options.memory >= breeder.batch_size())
    section.fail("restart", "needs a batch larger than the elites and the memory");
  if ((options.hypermutation || options.diploid) && !breeder.has_mutation_rate())
    section.fail(options.diploid ? "diploid" : "hypermutation",
                 "needs the ga emitter, and no other");
  if (options.diploid && hidden_genes > context.problem.dim())
    section.fail("diploid", "cannot go with this selection");
}

void Remedies::add_newcomers(const Batch& batch) const {
  const int rows = breeder_.batch_size();
  const auto immigrants = static_cast<int>(std::lround(options_.immigrants * rows));
  if (immigrants > 0)
    random_.draw(batch, {rows - immigrants, rows}, breeder_.start(), When::past_start);
  if (options_.restart) random_.draw(batch, {0, rows}, breeder_.start(), When::stale);
}

void Remedies::ask(const Batch& batch, Parents parents) const {
  Device& device = context_.device;
  const Extent runs{context_.runs, 1};
  if (options_.hypermutation) {
    launch(device,
           SetMutationRates{batch.runs, excitements_.data(),
                            static_cast<float>(*options_.hypermutation), rates_.data()},
           runs);
    parents.mutation_rates = rates_.data();
  }
  breeder_.ask(batch, parents);
  add_newcomers(batch);
  if (options_.diploid) {
    // The same random numbers give the same parents and cuts.
    Batch recessive = batch;
    Parents carriers = parents;
    recessive.genes.data += i64{first_hidden_gene(batch.dim)} * max_lanes;
    carriers.members.genes.data += first_hidden_gene(batch.dim);
    carriers.mutation_rates = no_mutation_.data();
    breeder_.ask(recessive, carriers);
  }
  launch(device, Recall{batch, memory_.view(), parents.members, elites_, options_.diploid}, runs);
}

void Remedies::tell(const Batch& batch, const Population& population) const {
  const Extent teams{context_.runs, 1, greatest_scratch};
  if (options_.memory > 0)
    launch(context_.device,
           Remember{batch, memory_.view(), population, options_.memory, options_.memory_every,
                    ranges_.data()},
           teams);
  if (options_.hypermutation)
    launch(context_.device,
           Hypermutate{batch, excitements_.data(), options_.hypermutation_generations,
                       context_.notice == Notice::ignored},
           teams);
}

void Remedies::state(State& state) {
  memory_.state(state, "memory");
  require_trees(state, context_.device, memory_, context_.problem);
  state("hypermutation", DeviceArray::records<double>(excitements_));
}

}  // namespace ecotope

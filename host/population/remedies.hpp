#pragma once

#include "host/parts/breeder.hpp"
#include "kernels/remedies.hpp"

namespace ecotope {

/// Breeds for a population on a changing problem. With no remedy, it only evaluates the elites
/// again.
class Remedies {
 public:
  struct Options {
    bool restart = false;
    std::optional<double> hypermutation;
    int hypermutation_generations = 2;
    double immigrants = 0;
    bool diploid = false;
    int memory = 0, memory_every = 10;

    void parameters(Parameters& visit) {
      visit("restart", restart, "After a change, all but the elites are drawn afresh");
      visit("hypermutation", hypermutation, "The ga emitter's mutation_rate after a change", 0, 1);
      visit("hypermutation_generations", hypermutation_generations, "How long that lasts", 1, 1e6);
      visit("immigrants", immigrants, "The share of every batch that is random", 0, 1);
      visit("diploid", diploid,
            "Carry a recessive strand, which half the children express after a change");
      visit("memory", memory, "Past bests that are kept, and evaluated again after a change", 0,
            10000);
      visit("memory_every", memory_every,
            "Generations from one entry to the next, until it is full", 1, 1e6);
    }

    bool any() const { return restart || hypermutation || immigrants > 0 || diploid || memory > 0; }
  };

  Remedies(const Section& section, const Options& options, const Context& context,
           const Breeder& breeder, int elites, int hidden_genes);

  void ask(const Batch& batch, Parents parents) const;
  /// After the population has taken the batch.
  void tell(const Batch& batch, const Population& population) const;
  void state(State& state);

 private:
  void add_newcomers(const Batch& batch) const;

  Context context_;
  Options options_;
  const Breeder& breeder_;
  int elites_;
  RandomSolutions random_;
  Buffer<GeneRange> ranges_;
  PopulationBuffer memory_;
  Buffer<Excitement> excitements_;
  Buffer<float> rates_, no_mutation_;
};

}  // namespace ecotope

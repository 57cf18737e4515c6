#pragma once

#include "host/parts/breeder.hpp"
#include "host/population/diversity.hpp"
#include "host/population/remedies.hpp"
#include "host/population/selection.hpp"

namespace ecotope {

/// A named combination of parts and defaults.
struct EvolutionPreset {
  const char* name;
  const char* help;
  const char* selection;
  const char* emitter;
  int tournament_size;
  std::optional<i64> elitism;  ///< none lets the whole population compete with its children
  int batch_size = 0;          ///< by default; 0 for the population's size
  int population_size = 100;
  bool has_remedies = false;
};

/// A ranked population. Tournaments pick parents and emitters breed; the children and the best
/// `elitism` parents are ranked by a Selection, and the best of them are the next population.
class Evolution : public Algorithm {
 public:
  struct Options {
    const EvolutionPreset& preset;
    int population_size = preset.population_size;
    int tournament_size = preset.tournament_size;
    std::optional<i64> elitism = preset.elitism;
    Section selection;
    Breeder::Options breeder;
    Remedies::Options remedies;

    void parameters(Parameters& visit) {
      visit("population_size", population_size, "Solutions that live on", 1, max_batch_size);
      visit("tournament_size", tournament_size, "Each parent is the best of this many", 1, 1000);
      visit("elitism", elitism,
            "The best parents that compete with the children; all, if the default is null", 0,
            max_batch_size);
      visit("selection", selection, "A selection's name and parameters");
      breeder.parameters(visit);
      if (preset.has_remedies) remedies.parameters(visit);
    }
  };

  int batch_size() const override { return breeder_.batch_size(); }
  HiddenGenes hidden_genes() const override {
    return {(diploid_ ? problem_.dim() : breeder_.hidden_genes()) + selection_->hidden_genes()};
  }
  bool takes_several_objectives() const override { return selection_->takes_several_objectives(); }
  bool follows_changes() const override { return has_remedies_; }
  bool reacts_to_changes() const override { return remedies_ != nullptr; }
  ChunkPlan prepare(std::span<const Run> runs, int generations) override;
  void ask(const Batch& batch) override;
  void tell(const Batch& batch) override;
  SearchResult result() const override;
  void state(State& state) override;
  Population ranked() const { return population_.view(); }

 protected:
  struct Sizes {
    int population_size;
    int tournament_size = 1;
    i64 elitism = 0;
    bool diploid = false;
  };

  Evolution(const Context& context, Sizes sizes, Breeder&& breeder, const Section& selection,
            const char* default_selection);
  Evolution(const Section& section, const Options& options, const Context& context);

 private:
  Device& device_;
  const ProblemInfo& problem_;
  int runs_, population_size_, tournament_size_, elitism_;
  bool diploid_, has_remedies_ = false;
  Breeder breeder_;
  PoolSizes sizes_;
  Diversity diversity_;
  std::unique_ptr<Selection> selection_;
  PopulationBuffer population_, champion_, pool_;
  Buffer<int> flags_, valid_rows_, children_;
  Buffer<std::byte> workspace_;
  Sorter order_;
  std::unique_ptr<Remedies> remedies_;  ///< null if changes are nothing to it
};

template <const EvolutionPreset& chosen>
struct PresetEvolution final : Evolution {
  static constexpr const char* name = chosen.name;
  static constexpr const char* help = chosen.help;

  struct Options : Evolution::Options {
    Options() : Evolution::Options{chosen} {}
  };

  PresetEvolution(const Section& section, const Context& context)
      : Evolution(section, section.read(Options{}), context) {}
};

}  // namespace ecotope

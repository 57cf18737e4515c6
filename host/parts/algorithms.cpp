#include "host/gp/ego.hpp"
#include "host/gp/trial_and_error.hpp"
#include "host/parts/map_elites.hpp"
#include "host/population/coevolution.hpp"
#include "host/strategies/cma_es.hpp"
#include "host/swarms/multi_population.hpp"

namespace ecotope {
namespace {

constexpr EvolutionPreset ga{
    "ga",        "A genetic algorithm: the objective selection and the ga emitter",
    "objective", "ga",
    2,           1,
    0,           100,
    true};
constexpr EvolutionPreset steady_state_ga{
    "steady_state_ga",
    "A GA in which a few children at a time replace the worst members",
    "objective",
    "ga",
    2,
    std::nullopt,
    16};
constexpr EvolutionPreset differential_evolution{
    "differential_evolution",
    "Step by differences between members: the one_to_one selection and the differential emitter",
    "one_to_one", "differential", 1};
constexpr EvolutionPreset self_adaptive_es{
    "self_adaptive_es",
    "A (15, 100) evolution strategy: the objective selection and the self_adaptive emitter",
    "objective",
    "self_adaptive",
    1,
    0,
    100,
    15};
constexpr EvolutionPreset nsga2{
    "nsga2",
    "Find the Pareto front of several objectives: the pareto selection and the sbx emitter",
    "pareto", "sbx", 2};
constexpr EvolutionPreset viability_evolution{
    "viability_evolution",
    "Remove, and never rank: the viability selection and the mutation emitter",
    "viability",
    "mutation",
    1,
    std::nullopt,
    16};
constexpr EvolutionPreset genetic_programming{
    "genetic_programming",
    "Evolve trees: the objective selection and the subtree emitter",
    "objective",
    "subtree",
    5,
    1,
    0,
    1000};
constexpr EvolutionPreset novelty_search{
    "novelty_search", "Reward new behaviour: the novelty selection and the ga emitter", "novelty",
    "ga", 1};
constexpr EvolutionPreset dominated_novelty_search{
    "dominated_novelty_search",
    "Quality-Diversity without cells: the dominated_novelty selection and the ga emitter",
    "dominated_novelty", "ga", 1};
constexpr EvolutionPreset random_search{
    "random_search",
    "Keep the best of random solutions: the objective selection and the random emitter",
    "objective", "random", 1};

}  // namespace

const std::vector<AlgorithmPart>& algorithm_parts() {
  static const std::vector parts{AlgorithmPart::of<MapElites>(),
                                 AlgorithmPart::of<PresetEvolution<novelty_search>>(),
                                 AlgorithmPart::of<PresetEvolution<dominated_novelty_search>>(),
                                 AlgorithmPart::of<CmaEs>(),
                                 AlgorithmPart::of<Ego>(),
                                 AlgorithmPart::of<TrialAndError>(),
                                 AlgorithmPart::of<PresetEvolution<ga>>(),
                                 AlgorithmPart::of<PresetEvolution<steady_state_ga>>(),
                                 AlgorithmPart::of<PresetEvolution<differential_evolution>>(),
                                 AlgorithmPart::of<PresetEvolution<self_adaptive_es>>(),
                                 AlgorithmPart::of<PresetEvolution<nsga2>>(),
                                 AlgorithmPart::of<PresetEvolution<viability_evolution>>(),
                                 AlgorithmPart::of<PresetEvolution<genetic_programming>>(),
                                 AlgorithmPart::of<Coevolution>(),
                                 AlgorithmPart::of<MultiPopulation<ScoutsOptions>>(),
                                 AlgorithmPart::of<MultiPopulation<ClusteringOptions>>(),
                                 AlgorithmPart::of<MultiPopulation<QuantumOptions>>(),
                                 AlgorithmPart::of<PresetEvolution<random_search>>()};
  return parts;
}

}  // namespace ecotope

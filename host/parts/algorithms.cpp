#include "host/parts/map_elites.hpp"
#include "host/strategies/cma_es.hpp"

namespace ecotope {
namespace {

constexpr EvolutionPreset ga{
    "ga", "A genetic algorithm: the objective selection and the ga emitter", "objective", "ga", 2,
    1};
constexpr EvolutionPreset steady_state_ga{
    "steady_state_ga",
    "A GA in which a few children at a time replace the worst members",
    "objective",
    "ga",
    2,
    std::nullopt,
    16};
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
                                 AlgorithmPart::of<PresetEvolution<ga>>(),
                                 AlgorithmPart::of<PresetEvolution<steady_state_ga>>(),
                                 AlgorithmPart::of<PresetEvolution<random_search>>()};
  return parts;
}

}  // namespace ecotope

#pragma once

#include "host/population/evolution.hpp"
#include "host/strategies/evolution_strategy.hpp"

namespace ecotope {

/// The population is the last batch. When it has converged, it starts again at a random solution.
class CmaEs final : public Evolution {
 public:
  static constexpr const char* name = "cma_es";
  static constexpr const char* help =
      "Adapt a Gaussian's mean, size and shape, and restart on convergence";
  using Options = StrategyOptions;

  CmaEs(const Section& section, const Context& context)
      : CmaEs(context, std::make_unique<EvolutionStrategy>(
                           section, context,
                           EvolutionStrategy::Options::on_the_objective(
                               section.read(EvolutionStrategy::defaults(context.problem))))) {}

 private:
  CmaEs(const Context& context, std::unique_ptr<Emitter> strategy)
      : CmaEs(context, Breeder(std::move(strategy), context)) {}
  CmaEs(const Context& context, Breeder&& breeder)
      : Evolution(context, {.population_size = breeder.batch_size()}, std::move(breeder), Section(),
                  "objective") {}
};

}  // namespace ecotope

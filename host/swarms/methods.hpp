// The parameters of each multi-population method. Lengths are in the genes' units.
#pragma once

#include "host/engine/algorithm.hpp"
#include "kernels/swarms/clustering.hpp"
#include "kernels/swarms/quantum.hpp"
#include "kernels/swarms/scouts.hpp"

namespace ecotope {

struct FlockSizes {
  int rows, groups, retired;
  i64 workspace;
};

struct QuantumOptions {
  static constexpr const char* name = "mqso";
  static constexpr const char* help =
      "Swarms that keep apart, each with a cloud of quantum particles around its best";
  int swarms = 10, particles = 5, quantum_particles = 5;
  std::optional<double> cloud_radius, exclusion_radius;
  bool anti_convergence = true;

  void parameters(Parameters& visit) {
    visit("swarms", swarms, "About as many as there are peaks", 1, 1000);
    visit("particles", particles, "Ordinary ones in each swarm", 1, 1000);
    visit("quantum_particles", quantum_particles, "In each swarm", 0, 1000);
    visit("cloud_radius", cloud_radius,
          "By default half the problem's shift, or else 0.5% of the genes' range", 1e-30, 1e30);
    visit("exclusion_radius", exclusion_radius, "By default the range over 2 swarms^(1 / genes)", 0,
          1e30);
    visit("anti_convergence", anti_convergence,
          "Redraw the worst swarm when all are narrower than that");
  }

  swarms::Quantum method(const Section& /*section*/, const Context& context, double width) const {
    const double shift = context.problem.shift_length;
    const double exclusion = width / 2 / wide::exp(wide::log(1.0 * swarms) / context.problem.dim());
    return {swarms,
            particles,
            quantum_particles,
            static_cast<float>(cloud_radius.value_or(shift > 0 ? shift / 2 : width / 200)),
            static_cast<float>(exclusion_radius.value_or(exclusion)),
            anti_convergence};
  }
  static FlockSizes sizes(const swarms::Quantum& own, int /*dim*/) {
    return {own.swarms * (own.ordinary + own.quantum), own.swarms};
  }
};

struct ClusteringOptions {
  static constexpr const char* name = "clustering_pso";
  static constexpr const char* help =
      "Cluster random particles into small swarms, after each change or whenever few are left";
  int population_size = 100, swarm_size = 5;
  double overlap = 0.7, refill = 0.3;

  void parameters(Parameters& visit) {
    visit("population_size", population_size, "Particles that are clustered", 2, 2000);
    visit("swarm_size", swarm_size, "The most in a swarm", 2, 2000);
    visit("overlap", overlap,
          "Two swarms merge when this share of each is within the other's first radius", 0, 1);
    visit("refill", refill, "If changes are ignored: new particles come when this share is left",
          0.01, 0.9);
  }

  swarms::Clustering method(const Section& section, const Context& context, double width) const {
    if (swarm_size > population_size) section.fail("swarm_size", "cannot be above population_size");
    const bool unaware = context.notice == Notice::ignored;
    return {population_size, swarm_size, static_cast<float>(overlap),
            static_cast<float>(width * (unaware ? 1e-4 : 1e-6)),
            unaware ? static_cast<int>(std::ceil(refill * population_size)) : 0};
  }
  static FlockSizes sizes(const swarms::Clustering& own, int dim) {
    return {own.most_rows(dim), own.most_groups(), own.most_retired(), own.workspace_size() + dim};
  }
};

struct ScoutsOptions {
  static constexpr const char* name = "self_organizing_scouts";
  static constexpr const char* help =
      "A base population looks for peaks, and leaves a small one on each";
  int population_size = 100, min_base = 20, min_scout = 4, max_scout = 10;
  double min_radius = 0.06, max_radius = 0.12;

  void parameters(Parameters& visit) {
    visit("population_size", population_size, "In all", 4, 10000);
    visit("min_base", min_base, "The least that stay in the base", 1, 10000);
    visit("min_scout", min_scout, "The least in a scout", 1, 10000);
    visit("max_scout", max_scout, "And the most", min_scout, 10000);
    visit("min_radius", min_radius, "Of a scout's ball, as a share of the genes' range", 1e-6, 1);
    visit("max_radius", max_radius, "The one that it begins with", min_radius, 1);
  }

  swarms::Scouts method(const Section& section, const Context& /*context*/, double width) const {
    if (min_base + min_scout > population_size)
      section.fail("population_size", "must hold min_base and min_scout");
    return {population_size,
            min_base,
            min_scout,
            std::max(min_scout, max_scout),
            static_cast<float>(min_radius * width),
            static_cast<float>(std::max(min_radius, max_radius) * width)};
  }
  static FlockSizes sizes(const swarms::Scouts& own, int /*dim*/) {
    return {own.population, own.most_groups(), 0, own.workspace_size()};
  }
};

}  // namespace ecotope

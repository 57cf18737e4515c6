// The parameters of each emitter that is an operator of kernels/operators.hpp.
#pragma once

#include "host/parts/emitter.hpp"
#include "kernels/operators.hpp"

namespace ecotope {

inline constexpr double max_gene = 1e30;

struct CommonOptions {
  int batch_size = 1024;
  OneOrMany<Range> bounds;

  void parameters(Parameters& visit) {
    visit("batch_size", batch_size,
          "Solutions in each generation; for a population, its size by default", 1, max_batch_size);
    visit("bounds", bounds, "[lower, upper] for all genes or for each; by default the problem's");
  }
};

struct BreedingOptions : CommonOptions {
  static constexpr const char* sigma_key = "sigma";
  static constexpr bool takes_categories = false;
  static constexpr bool hides_step_sizes = false;
  OneOrMany<double> sigma{{0}};
  OneOrMany<double> x0;

  void adapt_to(const ProblemInfo& /*problem*/) {}

  void parameters(Parameters& visit) {
    CommonOptions::parameters(visit);
    visit("x0", x0, "The parent while there is none; by default the middle of the random start",
          -max_gene, max_gene);
  }
};

struct GaussianOptions : BreedingOptions {
  static constexpr const char* name = "gaussian";
  static constexpr const char* help = "Add Gaussian noise to a parent";

  GaussianOptions() { sigma.values = {0.1}; }

  void parameters(Parameters& visit) {
    visit(sigma_key, sigma, "Standard deviation, for all genes or for each", 0, max_gene);
    BreedingOptions::parameters(visit);
  }

  static IsoLine kernel(const ProblemInfo& /*problem*/) { return {0}; }
};

struct IsoLineOptions : BreedingOptions {
  static constexpr const char* name = "iso_line";
  static constexpr const char* help = "Add noise to a parent, most of it towards another";
  static constexpr const char* sigma_key = "iso_sigma";
  double line_sigma = 0.2;

  IsoLineOptions() { sigma.values = {0.01}; }

  void parameters(Parameters& visit) {
    visit(sigma_key, sigma, "Standard deviation, for all genes or for each", 0, max_gene);
    visit("line_sigma", line_sigma, "Standard deviation along the line, in its length", 0,
          max_gene);
    BreedingOptions::parameters(visit);
  }

  IsoLine kernel(const ProblemInfo& /*problem*/) const { return {finite_float(line_sigma)}; }
};

struct GeneticOptions : BreedingOptions {
  static constexpr const char* name = "ga";
  static constexpr const char* help =
      "Cross two parents and mutate some genes, real or categorical";
  static constexpr bool takes_categories = true;
  int crossover = 0;
  double crossover_rate = 0.7;
  std::optional<double> mutation_rate;

  void adapt_to(const ProblemInfo& problem) {
    mutation_rate = 1.0 / problem.dim();
    sigma.values = {0.1 * problem.start_width()};
  }

  void parameters(Parameters& visit) {
    visit.choice("crossover", crossover, "Which genes come from the second parent",
                 "uniform one_point two_point");
    visit("crossover_rate", crossover_rate, "The share of children that have two parents", 0, 1);
    visit("mutation_rate", mutation_rate, "The chance that a gene mutates; by default 1 / genes", 0,
          1);
    visit(sigma_key, sigma,
          "Standard deviation for real genes; by default a tenth of the random start's width", 0,
          max_gene);
    BreedingOptions::parameters(visit);
  }

  GeneticOperators kernel(const ProblemInfo& problem) const {
    return {Crossover{crossover}, finite_float(crossover_rate),
            finite_float(mutation_rate.value_or(0)), std::ranges::min(problem.categories) == 0};
  }
};

struct MutationOptions : GeneticOptions {
  static constexpr const char* name = "mutation";
  static constexpr const char* help = "The ga emitter, without crossover by default";

  MutationOptions() { crossover_rate = 0; }
};

struct SimulatedBinaryOptions : BreedingOptions {
  static constexpr const char* name = "sbx";
  static constexpr const char* help = "Simulated binary crossover, then polynomial mutation";
  static constexpr const char* sigma_key = "mutation_reach";
  double crossover_rate = 0.9, crossover_eta = 15, mutation_eta = 20;
  std::optional<double> mutation_rate;

  void adapt_to(const ProblemInfo& problem) {
    mutation_rate = 1.0 / problem.dim();
    sigma.values.clear();
    for (const Range& range : problem.start) sigma.values.push_back(range.upper - range.lower);
  }

  void parameters(Parameters& visit) {
    visit("crossover_rate", crossover_rate, "The share of children that have two parents", 0, 1);
    visit("crossover_eta", crossover_eta, "Higher keeps children nearer to their parents", 0, 1e6);
    visit("mutation_rate", mutation_rate, "The chance that a gene mutates; by default 1 / genes", 0,
          1);
    visit("mutation_eta", mutation_eta, "Higher makes mutations smaller", 0, 1e6);
    visit(sigma_key, sigma, "The largest mutation; by default the random start's width", 0,
          max_gene);
    BreedingOptions::parameters(visit);
  }

  SimulatedBinary kernel(const ProblemInfo& /*problem*/) const {
    return {finite_float(crossover_rate), finite_float(mutation_rate.value_or(0)),
            finite_float(1 / (crossover_eta + 1)), finite_float(1 / (mutation_eta + 1))};
  }
};

struct DifferentialOptions : BreedingOptions {
  static constexpr const char* name = "differential";
  static constexpr const char* help = "Cross a member with a + weight (b - c), of three others";
  int base = 0;
  double weight = 0.5, crossover_rate = 0.9;

  void parameters(Parameters& visit) {
    visit.choice("base", base, "Who a is: DE/rand/1/bin or DE/best/1/bin", "rand best");
    visit("weight", weight, "Of the difference; often called F", 0, 2);
    visit("crossover_rate", crossover_rate, "The chance that a gene is new; often called CR", 0, 1);
    BreedingOptions::parameters(visit);
  }

  Differential kernel(const ProblemInfo& /*problem*/) const {
    return {finite_float(weight), finite_float(crossover_rate), base == 1};
  }
};

struct SelfAdaptiveOptions : BreedingOptions {
  static constexpr const char* name = "self_adaptive";
  static constexpr const char* help =
      "Gaussian noise whose size, for each gene, is inherited and mutated";
  static constexpr const char* sigma_key = "sigma0";
  static constexpr bool hides_step_sizes = true;
  bool recombination = true;

  void adapt_to(const ProblemInfo& problem) { sigma.values = {0.1 * problem.start_width()}; }

  void parameters(Parameters& visit) {
    visit(sigma_key, sigma, "The first step sizes; by default a tenth of the random start's width",
          0, max_gene);
    visit("recombination", recombination, "Start halfway between two parents");
    BreedingOptions::parameters(visit);
  }

  /// Schwefel's rates, 1 / sqrt(2 n) and 1 / sqrt(2 sqrt n).
  SelfAdaptive kernel(const ProblemInfo& problem) const {
    const auto n = static_cast<float>(problem.dim());
    return {1 / sqrt(2 * n), 1 / sqrt(2 * sqrt(n)), recombination};
  }
};

}  // namespace ecotope

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "host/parts/emitter.hpp"
#include "host/parts/start.hpp"
#include "host/strategies/evolution_strategy.hpp"

namespace ecotope {
namespace {

constexpr double max_gene = 1e30;

float finite(double x) { return static_cast<float>(std::clamp<double>(x, -FLT_MAX, FLT_MAX)); }

struct CommonOptions {
  int batch_size = 1024;
  OneOrMany<Range> bounds;

  void parameters(Parameters& visit) {
    visit("batch_size", batch_size,
          "Solutions in each generation; for a population, its size by default", 1, max_batch_size);
    visit("bounds", bounds, "[lower, upper] for all genes or for each; by default the problem's");
  }
};

/// Reads `Options`, and gives each gene's bounds.
template <class Options>
std::pair<Options, std::vector<Range>> read_options(const Section& section,
                                                    const ProblemInfo& problem, int batch_size,
                                                    Options options) {
  options.batch_size = batch_size;
  options.bounds.values = problem.bounds;
  options = section.read(options);
  std::vector<Range> bounds = section.expand("bounds", options.bounds, problem.dim());
  for (int gene = 0; gene < problem.dim(); ++gene) {
    if (problem.categories[gene] > 0 && bounds[gene] != problem.bounds[gene]) {
      section.fail("bounds", "cannot be changed for genes that are categories");
    }
  }
  return {options, bounds};
}

struct BreedingOptions : CommonOptions {
  static constexpr const char* sigma_key = "sigma";
  static constexpr bool takes_categories = false;
  OneOrMany<double> sigma;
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

  IsoLine kernel(const ProblemInfo& /*problem*/) const { return {finite(line_sigma)}; }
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
    return {Crossover{crossover}, finite(crossover_rate), finite(mutation_rate.value_or(0)),
            problem.dim(), std::ranges::min(problem.categories) == 0};
  }
};

template <class Kind>
class BreedingEmitter final : public Emitter {
 public:
  using Options = Kind;
  static constexpr const char* name = Kind::name;
  static constexpr const char* help = Kind::help;

  BreedingEmitter(const Section& section, const Context& context, EmitterSetting setting)
      : device_(context.device), runs_(context.runs) {
    const ProblemInfo& problem = context.problem;
    if (!Kind::takes_categories) require_real_genes(section, problem);
    Kind options;
    options.adapt_to(problem);
    std::vector<Range> bounds;
    std::tie(options, bounds) = read_options(section, problem, setting.default_batch_size, options);
    batch_size_ = options.batch_size;
    operator_ = options.kernel(problem);
    has_x0_ = !options.x0.values.empty();

    rules_ = {
        device_,
        gene_rules(problem, section.expand(Kind::sigma_key, options.sigma, problem.dim()), bounds)};
    x0_ = {device_, first_parent(section, problem, options.x0, bounds)};
  }

  int batch_size() const override { return batch_size_; }
  bool has_x0() const override { return has_x0_; }

  std::vector<Range> bounds() const override {
    std::vector<Range> bounds;
    for (const GeneRule& rule : rules_.download()) bounds.push_back({rule.lower, rule.upper});
    return bounds;
  }

  void ask(const Batch& batch, RowShare rows, const Parents& parents,
           const StartPlan& start) override {
    // Each slice draws the parents again, which is worth it for no fewer than 8 genes.
    const int dim = batch.genes.columns;
    const i64 wanted = device_.concurrency() / (i64{runs_} * rows.rows());
    const auto slices = static_cast<int>(std::clamp<i64>(wanted, 1, divide_up(dim, 8)));
    const Breed<Operator> kernel{operator_,     batch,     parents,
                                 start,         rows,      round_up(divide_up(dim, slices), 4),
                                 rules_.data(), x0_.data()};
    launch(device_, kernel, {runs_, kernel.count()});
  }

 private:
  using Operator = decltype(Kind().kernel({}));

  Device& device_;
  int runs_;
  int batch_size_;
  Operator operator_;
  bool has_x0_;
  Buffer<GeneRule> rules_;
  Buffer<float> x0_;
};

class RandomEmitter final : public Emitter {
 public:
  using Options = CommonOptions;
  static constexpr const char* name = "random";
  static constexpr const char* help = "Draw solutions as the random start does, without parents";

  RandomEmitter(const Section& section, const Context& context, EmitterSetting setting)
      : device_(context.device), runs_(context.runs) {
    std::tie(options_, bounds_) =
        read_options(section, context.problem, setting.default_batch_size, options_);
    ranges_ = start_ranges(context, bounds_);
  }

  int batch_size() const override { return options_.batch_size; }
  bool has_x0() const override { return false; }
  std::vector<Range> bounds() const override { return bounds_; }

  void ask(const Batch& batch, RowShare rows, const Parents& /*parents*/,
           const StartPlan& start) override {
    launch(device_, DrawUniform{batch, start, false, rows, ranges_.data()}, {runs_, rows.rows()});
  }

 private:
  Device& device_;
  int runs_;
  Options options_;
  std::vector<Range> bounds_;
  Buffer<GeneRange> ranges_;
};

}  // namespace

void Emitter::require_real_genes(const Section& section, const ProblemInfo& problem) {
  if (!problem.has_categories()) return;
  section.fail("name", "this problem's genes are categories, which only the ga emitter varies");
}

std::vector<GeneRule> Emitter::gene_rules(const ProblemInfo& problem,
                                          const std::vector<double>& sigma,
                                          const std::vector<Range>& bounds) {
  std::vector<GeneRule> rules(problem.dim());
  for (int gene = 0; gene < problem.dim(); ++gene) {
    rules[gene] = {finite(sigma[gene]), finite(bounds[gene].lower), finite(bounds[gene].upper),
                   problem.categories[gene]};
  }
  return rules;
}

std::vector<float> Emitter::first_parent(const Section& section, const ProblemInfo& problem,
                                         const OneOrMany<double>& x0,
                                         const std::vector<Range>& bounds) {
  const std::vector<double> given =
      x0.values.empty() ? x0.values : section.expand("x0", x0, problem.dim());
  std::vector<float> genes(round_up(problem.dim(), 4));
  for (int gene = 0; gene < problem.dim(); ++gene) {
    const Range start = start_within(problem.start[gene], bounds[gene]);
    const double middle = problem.categories[gene] > 0 ? 0 : (start.lower + start.upper) / 2;
    genes[gene] = finite(given.empty() ? middle : given[gene]);
    if (!problem.allows(gene, genes[gene]))
      section.fail("x0", "holds a value that is none of its gene's categories");
  }
  return genes;
}

const std::vector<EmitterPart>& emitter_parts() {
  static const std::vector parts{EmitterPart::of<BreedingEmitter<GaussianOptions>>(),
                                 EmitterPart::of<BreedingEmitter<IsoLineOptions>>(),
                                 EmitterPart::of<BreedingEmitter<GeneticOptions>>(),
                                 EmitterPart::of<RandomEmitter>(),
                                 EmitterPart::of<EvolutionStrategy>()};
  return parts;
}

}  // namespace ecotope

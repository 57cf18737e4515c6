#include <algorithm>
#include <cmath>

#include "host/parts/emitter_options.hpp"
#include "host/parts/start.hpp"
#include "host/strategies/evolution_strategy.hpp"
#include "kernels/tree_breeding.hpp"

namespace ecotope {
namespace {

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

template <class Kind>
class BreedingEmitter final : public Emitter {
 public:
  using Options = Kind;
  static constexpr const char* name = Kind::name;
  static constexpr const char* help = Kind::help;

  BreedingEmitter(const Section& section, const Context& context, EmitterSetting setting)
      : device_(context.device), runs_(context.runs) {
    const ProblemInfo& problem = context.problem;
    if (!Kind::takes_categories || problem.tree) require_real_genes(section, problem);
    if (Kind::hides_step_sizes && setting.has_cells)
      section.fail("name", "this emitter needs a population, as in self_adaptive_es");
    hidden_genes_ = Kind::hides_step_sizes ? problem.dim() : 0;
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
    std::vector<float> x0 = first_parent(section, problem, options.x0, bounds);
    x0.resize(x0.size() + round_up(hidden_genes_, 4));
    x0_ = {device_, x0};
  }

  int batch_size() const override { return batch_size_; }
  bool has_mutation_rate() const override { return std::is_same_v<Operator, GeneticOperators>; }
  int hidden_genes() const override { return hidden_genes_; }
  bool has_x0() const override { return has_x0_; }

  std::vector<Range> bounds() const override {
    std::vector<Range> bounds;
    for (const GeneRule& rule : rules_.download()) bounds.push_back({rule.lower, rule.upper});
    return bounds;
  }

  void ask(const Batch& batch, RowShare rows, const Parents& parents,
           const StartPlan& start) override {
    // Each slice draws the parents again, which is worth it for no fewer than 8 genes.
    const int dim = batch.dim;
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
  int batch_size_, hidden_genes_;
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
      : settings_(read_options(section, context.problem, setting.default_batch_size, Options{})),
        random_(context, settings_.second) {}

  int batch_size() const override { return settings_.first.batch_size; }
  bool has_x0() const override { return false; }
  std::vector<Range> bounds() const override { return settings_.second; }

  void ask(const Batch& batch, RowShare rows, const Parents& /*parents*/,
           const StartPlan& start) override {
    random_.draw(batch, rows, start, When::past_start);
  }

 private:
  std::pair<Options, std::vector<Range>> settings_;
  RandomSolutions random_;
};

class SubtreeEmitter final : public Emitter {
 public:
  static constexpr const char* name = "subtree";
  static constexpr const char* help =
      "Replace a subtree with one of another parent, or a random one";

  struct Options {
    int batch_size = 1024;
    double crossover_rate = 0.8, point_mutation_rate = 0.25;

    void parameters(Parameters& visit) {
      visit("batch_size", batch_size,
            "Solutions in each generation; for a population, its size by default", 1,
            max_batch_size);
      visit("crossover_rate", crossover_rate, "The share of children that have two parents", 0, 1);
      visit("point_mutation_rate", point_mutation_rate, "The share in which one node changes too",
            0, 1);
    }
  };

  SubtreeEmitter(const Section& section, const Context& context, EmitterSetting setting)
      : context_(context), options_(section.read(Options{setting.default_batch_size})) {
    if (!context.problem.tree)
      section.fail("name", "needs a problem whose genes are a tree, such as symbolic_regression");
  }

  int batch_size() const override { return options_.batch_size; }
  bool has_x0() const override { return false; }
  std::vector<Range> bounds() const override { return context_.problem.bounds; }

  void ask(const Batch& batch, RowShare rows, const Parents& parents,
           const StartPlan& start) override {
    launch(context_.device,
           BreedTrees{batch, parents, start, rows, context_.problem.tree.value_or(TreeGrammar{}),
                      finite_float(options_.crossover_rate),
                      finite_float(options_.point_mutation_rate)},
           {context_.runs, batch_size()});
  }

 private:
  Context context_;
  Options options_;
};

}  // namespace

void Emitter::require_real_genes(const Section& section, const ProblemInfo& problem) {
  if (problem.tree)
    section.fail("name", "this problem's genes are a tree, which only the subtree emitter varies");
  if (!problem.has_categories()) return;
  section.fail("name", "this problem's genes are categories, which only the ga emitter varies");
}

std::vector<GeneRule> Emitter::gene_rules(const ProblemInfo& problem,
                                          const std::vector<double>& sigma,
                                          const std::vector<Range>& bounds) {
  std::vector<GeneRule> rules(problem.dim());
  for (int gene = 0; gene < problem.dim(); ++gene) {
    rules[gene] = {finite_float(sigma[gene]), finite_float(bounds[gene].lower),
                   finite_float(bounds[gene].upper), problem.categories[gene]};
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
    genes[gene] = finite_float(given.empty() ? middle : given[gene]);
    if (!problem.allows(gene, genes[gene]))
      section.fail("x0", "holds a value that is none of its gene's categories");
  }
  return genes;
}

const std::vector<EmitterPart>& emitter_parts() {
  static const std::vector parts{EmitterPart::of<BreedingEmitter<GaussianOptions>>(),
                                 EmitterPart::of<BreedingEmitter<IsoLineOptions>>(),
                                 EmitterPart::of<BreedingEmitter<GeneticOptions>>(),
                                 EmitterPart::of<BreedingEmitter<MutationOptions>>(),
                                 EmitterPart::of<BreedingEmitter<SimulatedBinaryOptions>>(),
                                 EmitterPart::of<BreedingEmitter<DifferentialOptions>>(),
                                 EmitterPart::of<BreedingEmitter<SelfAdaptiveOptions>>(),
                                 EmitterPart::of<SubtreeEmitter>(),
                                 EmitterPart::of<RandomEmitter>(),
                                 EmitterPart::of<EvolutionStrategy>()};
  return parts;
}

}  // namespace ecotope

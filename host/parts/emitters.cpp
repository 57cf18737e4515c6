// The gaussian and iso_line emitters, which are one kernel.
#include <algorithm>
#include <cfloat>

#include "host/parts/emitter.hpp"
#include "kernels/variation.hpp"

namespace ecotope {
namespace {

constexpr double max_gene = 1e30;

struct MutationOptions {
  OneOrMany<double> sigma;
  double line_sigma = 0;
  int batch_size = 1024;
  OneOrMany<Range> bounds;
  OneOrMany<double> x0;

  void shared_parameters(Parameters& visit) {
    visit("batch_size", batch_size, "Solutions in each generation", 1, max_batch_size);
    visit("bounds", bounds, "[lower, upper] for all genes or for each; by default the problem's");
    visit("x0", x0,
          "The parent while the archive is empty; by default the middle of the random start",
          -max_gene, max_gene);
  }
};

struct Gaussian : MutationOptions {
  static constexpr const char* name = "gaussian";
  static constexpr const char* help = "Add Gaussian noise to a random elite";
  static constexpr const char* sigma_key = "sigma";

  Gaussian() : MutationOptions{.sigma = {{0.1}}} {}

  void parameters(Parameters& visit) {
    visit(sigma_key, sigma, "Standard deviation, for all genes or for each", 0, max_gene);
    shared_parameters(visit);
  }
};

struct IsoLine : MutationOptions {
  static constexpr const char* name = "iso_line";
  static constexpr const char* help = "Add noise to a random elite, most of it towards another";
  static constexpr const char* sigma_key = "iso_sigma";

  IsoLine() : MutationOptions{.sigma = {{0.01}}, .line_sigma = 0.2} {}

  void parameters(Parameters& visit) {
    visit(sigma_key, sigma, "Standard deviation, for all genes or for each", 0, max_gene);
    visit("line_sigma", line_sigma, "Standard deviation along the line, in its length", 0,
          max_gene);
    shared_parameters(visit);
  }
};

template <class Kind>
class MutationEmitter final : public Emitter {
 public:
  using Options = Kind;
  static constexpr const char* name = Kind::name;
  static constexpr const char* help = Kind::help;

  MutationEmitter(const Section& section, const Context& context)
      : device_(context.device), runs_(context.runs) {
    const ProblemInfo& problem = context.problem;
    Kind options;
    options.bounds.values = problem.bounds;
    options = section.read(options);
    batch_size_ = options.batch_size;
    line_sigma_ = static_cast<float>(options.line_sigma);
    has_x0_ = !options.x0.values.empty();

    const int dim = problem.dim();
    const std::vector<double> sigma = section.expand(Kind::sigma_key, options.sigma, dim);
    const std::vector<Range> bounds = section.expand("bounds", options.bounds, dim);
    const std::vector<double> given_x0 = has_x0_ ? section.expand("x0", options.x0, dim) : sigma;
    std::vector<GeneRule> rules(dim);
    std::vector<float> x0(round_up(dim, 4));
    const auto finite = [](double x) {
      return static_cast<float>(std::clamp<double>(x, -FLT_MAX, FLT_MAX));
    };
    for (int gene = 0; gene < dim; ++gene) {
      rules[gene] = {finite(sigma[gene]), finite(bounds[gene].lower), finite(bounds[gene].upper)};
      const Range& start = problem.start[gene];
      x0[gene] = finite(has_x0_ ? given_x0[gene] : (start.lower + start.upper) / 2);
    }
    rules_ = {device_, rules};
    x0_ = {device_, x0};
  }

  int batch_size() const override { return batch_size_; }
  bool has_x0() const override { return has_x0_; }

  std::vector<Range> bounds() const override {
    std::vector<Range> bounds;
    for (const GeneRule& rule : rules_.download()) bounds.push_back({rule.lower, rule.upper});
    return bounds;
  }

  void ask(const Batch& batch, int first_row, const Population& parents,
           i64 start_evaluations) override {
    // Each slice draws the parents again, which is worth it for no fewer than 8 genes.
    const int dim = batch.genes.columns;
    const i64 wanted = device_.concurrency() / (i64{runs_} * round_up(batch_size_, max_lanes));
    const auto slices = static_cast<int>(std::clamp<i64>(wanted, 1, divide_up(dim, 8)));
    const IsoLineVariation kernel{batch,
                                  parents,
                                  {.total = start_evaluations},
                                  rules_.data(),
                                  x0_.data(),
                                  line_sigma_,
                                  first_row,
                                  first_row + batch_size_,
                                  round_up(divide_up(dim, slices), 4)};
    launch(device_, kernel, {runs_, kernel.count()});
  }

 private:
  Device& device_;
  int runs_;
  int batch_size_;
  float line_sigma_;
  bool has_x0_;
  Buffer<GeneRule> rules_;
  Buffer<float> x0_;
};

}  // namespace

const std::vector<EmitterPart>& emitter_parts() {
  static const std::vector parts{EmitterPart::of<MutationEmitter<Gaussian>>(),
                                 EmitterPart::of<MutationEmitter<IsoLine>>()};
  return parts;
}

}  // namespace ecotope

#pragma once

#include "host/engine/sorter.hpp"
#include "host/parts/emitter.hpp"

namespace ecotope {

/// What the emitter and the cma_es algorithm both ask for.
struct StrategyOptions {
  std::optional<double> sigma0;
  OneOrMany<double> x0;
  int es = 0;
  bool active = true;
  std::optional<i64> batch_size;
  OneOrMany<Range> bounds;

  void parameters(Parameters& visit) {
    visit("sigma0", sigma0, "The first step size; by default a quarter of the random start's width",
          1e-10, 1e14);
    visit("x0", x0, "The first mean; by default the middle of the random start", -1e30, 1e30);
    visit.choice("es", es, "A full covariance, or a diagonal one for thousands of genes",
                 "cma_es sep_cma_es");
    visit("active", active, "Learn from the worse half too, where the parents are the better half");
    visit("batch_size", batch_size,
          "Solutions of one strategy in a generation; by default 4 + 3 ln(genes)", 2, 1 << 20);
    visit("bounds", bounds, "[lower, upper] for all genes or for each; by default the problem's");
  }
};

/// Any number of independent CMA-ES, which share each launch.
class EvolutionStrategy final : public Emitter {
 public:
  static constexpr const char* name = "evolution_strategy";
  static constexpr const char* help =
      "CMA-ES that is rewarded by the archive, as in CMA-ME and CMA-MAE";

  struct Options : StrategyOptions {
    int count = 1;
    int ranker = 1;
    int selection_rule = 0;
    int restart_rule = 0;
    std::optional<i64> restart_every;

    void parameters(Parameters& visit) {
      visit("count", count, "Independent strategies", 1, 1 << 20);
      StrategyOptions::parameters(visit);
      visit.choice("ranker", ranker,
                   "By improvement, a random direction or the objective; 2 puts new, then improved "
                   "cells first",
                   "imp 2imp rd 2rd obj 2obj");
      visit.choice("selection_rule", selection_rule,
                   "The parents are as many as the archive took, or half", "filter mu");
      const char* when =
          "Besides on convergence: when the archive took nothing, never, or after so many "
          "generations";
      if (visit.is_number("restart_rule")) {
        visit("restart_rule", restart_every, when, 1, 1 << 24);
      } else {
        visit.choice("restart_rule", restart_rule, when, "no_improvement basic");
      }
    }

    /// Plain CMA-ES.
    static Options on_the_objective(const StrategyOptions& options) {
      return {options, 1, 4, 1, 1};
    }
  };

  EvolutionStrategy(const Section& section, const Context& context, EmitterSetting setting);
  /// `options` were read from `section`, starting from `defaults`.
  EvolutionStrategy(const Section& section, const Context& context, const Options& options);
  static StrategyOptions defaults(const ProblemInfo& problem);

  int batch_size() const override { return count_ * lambda_; }
  std::vector<Range> bounds() const override { return bounds_; }
  bool has_x0() const override { return true; }
  void ask(const Batch& batch, RowShare rows, const Parents& parents,
           const StartPlan& start) override;
  void tell(const Batch& batch, RowShare rows, const Feedback& feedback,
            const StartPlan& start) override;
  void state(State& state, const std::string& prefix) override;

 private:
  int padded() const { return round_up(dim_, max_lanes); }
  Matrices matrices(const Buffer<float>& buffer, int row_stride) const {
    return {buffer.view(), buffer.per_run() / count_, row_stride};
  }
  Strategies view(const Batch& batch, RowShare rows, const StartPlan& start) const;
  void rank(const Strategies& all, const Batch& batch, const Feedback& feedback) const;
  template <int Block>
  void multiply(const Multiply<Block>& product) const {
    launch(device_, product, {runs_, static_cast<int>(product.count(count_))});
  }

  Device& device_;
  int runs_, dim_, count_, lambda_;
  bool separable_;
  bool restarts_at_elites_ = false;
  float sigma0_;
  Ranker ranker_;
  SelectionRules rules_;
  std::vector<Range> bounds_;
  Buffer<GeneRule> gene_rules_;
  Buffer<GeneRange> start_ranges_;
  Buffer<float> x0_, logs_, measure_widths_;
  Buffer<float> vectors_, factor_, samples_, steps_, weights_;
  Buffer<double> values_;
  Buffer<Lesson> lessons_;
  Buffer<int> sorted_count_;
  Sorter order_;
};

}  // namespace ecotope

#pragma once

#include "host/files/names.hpp"
#include "host/gp/advisor.hpp"
#include "host/gp/prior_map.hpp"
#include "kernels/gp/trial_and_error.hpp"

namespace ecotope {

class TrialAndError final : public Algorithm {
 public:
  static constexpr const char* name = "trial_and_error";
  static constexpr const char* help =
      "Find in a few trials which elite of a saved map still works, as after damage";

  struct Options {
    InputFile map{.in_folder = file_names::archive};
    double rho = 0.4, kappa = 0.05, alpha = 0.9, signal = 1, noise = 0.0316;
    std::optional<double> failure;
    int max_trials = 20;

    void parameters(Parameters& visit) {
      visit("map", map,
            "A run folder, a table with pyribs' columns, or rows of measures, objective and genes");
      visit("rho", rho, "The length scale, in the map's measures", 1e-30, 1e30);
      visit("signal", signal, "How far trials may differ from the map, as a standard deviation",
            1e-30, 1e30);
      visit("noise", noise, "The standard deviation of a trial", 0, 1e30);
      visit("kappa", kappa, "The weight of uncertainty in choosing a trial", 0, 1e6);
      visit("alpha", alpha,
            "Finish when a trial reaches this share of the best that is expected; 2 for never", 0,
            2);
      visit("failure", failure,
            "What a failed trial counts as; by default the problem's qd_score_offset");
      visit("max_trials", max_trials, "Finish after this many", 1, 1000);
    }
  };

  struct Advice {
    std::vector<float> genes;
    Advisor::Belief belief;
    bool finished;
  };

  /// With `spare_trials`, it has room for as many from a table.
  TrialAndError(const Section& section, const Context& context, int spare_trials = 0);

  int batch_size() const override { return 1; }
  ChunkPlan prepare(std::span<const Run> /*runs*/, int /*generations*/) override { return {}; }
  void ask(const Batch& batch) override;
  void tell(const Batch& batch) override;
  SearchResult result() const override { return {&trials_}; }
  void state(State& state) override;

  /// On trials that were made elsewhere. Once it has finished, the next trial is the best one.
  static Advice advise(Device& device, const Section& section, const ProblemInfo& problem,
                       const std::vector<Observation>& trials, Advisor::Question question);

 private:
  static SavedMap load(const Section& section, const Options& options, const ProblemInfo& problem);
  gp::Adaptation view() const;
  void choose(const Run* runs) const;
  int elite_like(const std::vector<double>& genes) const;

  Context context_;
  Options options_;
  SavedMap map_;
  int first_metric_;
  Buffer<float> genes_;
  Buffer<double> values_, places_;
  PopulationBuffer trials_;
  ProcessBuffer processes_;
  Predictor predictor_;
  Buffer<int> next_;
};

}  // namespace ecotope

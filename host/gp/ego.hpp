#pragma once

#include "host/engine/algorithm.hpp"
#include "host/gp/process_buffer.hpp"
#include "kernels/gp/observe.hpp"
#include "kernels/gp/suggest.hpp"

namespace ecotope {

/// Efficient Global Optimisation (Jones, Schonlau and Welch 1998).
class Ego final : public Algorithm {
 public:
  static constexpr const char* name = "ego";
  static constexpr const char* help =
      "For few evaluations: try where a Gaussian process expects the most improvement";

  struct Options {
    int model = static_cast<int>(gp::Model::old_as_noise);
    int history = 1;
    int kernel = 0;
    int mean = 0;
    std::optional<double> noise, old_noise;
    int batch_size = 1;
    std::optional<i64> initial_random;
    int design = 0;
    int random_after_change = 0;
    int max_points = 200;

    void parameters(Parameters& visit);
  };

  /// For observations that come from a table, and not from `tell`.
  struct Consultation {
    double now;
    bool in_epochs;  ///< otherwise time is continuous, and nothing is forgotten
    bool suggests;   ///< otherwise `ask` gives the incumbent
    int pending;
  };

  Ego(const Section& section, const Context& context,
      std::optional<Consultation> consultation = {});

  int batch_size() const override { return rows_; }
  bool follows_changes() const override { return true; }
  const Buffer<double>* exact_solutions() const override { return &solutions_; }
  ChunkPlan prepare(std::span<const Run> runs, int generations) override;
  void ask(const Batch& batch) override;
  void tell(const Batch& batch) override;
  SearchResult result() const override;
  void state(State& state) override;

  gp::Surrogate surrogate() const;
  const ProcessBuffer& processes() const { return processes_; }

 private:
  static Options read(const Section& section, const ProblemInfo& problem,
                      const std::optional<Consultation>& consultation);
  gp::Layout layout() const;
  void declare_distances() {
    distances_ = {context_.memory, context_.runs, observations_.capacity()};
  }

  Context context_;
  std::optional<Consultation> consultation_;
  Options options_;
  gp::Model model_;
  int rows_, first_metric_;
  Buffer<gp::Axis> axes_;
  Buffer<double> now_;
  PopulationBuffer observations_;
  ProcessBuffer processes_;
  Buffer<gp::Plan> plans_;
  Buffer<i64> turns_;
  Buffer<int> chosen_;
  Buffer<float> distances_;
  Buffer<double> memories_, solutions_;
};

}  // namespace ecotope

#pragma once

#include "host/population/selection.hpp"

namespace ecotope {

class ViabilitySelection final : public Selection {
 public:
  static constexpr const char* name = "viability";
  static constexpr const char* help =
      "Keep all within a boundary on each objective, and give every family an equal chance";

  struct Options {
    OneOrMany<double> target;
    double elimination = 0.05;

    void parameters(Parameters& visit) {
      visit("target", target, "Where each boundary stops; by default it never does");
      visit("elimination", elimination, "The share of a full population that a tightening removes",
            0, 0.9);
    }
  };

  ViabilitySelection(const Section& section, const Context& context, PoolSizes sizes);

  int hidden_genes() const override { return 1; }
  bool survives_changes() const override { return false; }
  bool takes_several_objectives() const override { return true; }
  PerRun<float> choose_parents(const Batch& batch, const Population& members,
                               const StartPlan& start, const Sorter& order) override;
  void rank(const Batch& batch, const Pool& pool, const Sorter& order) override;
  void state(State& state) override { state("boundaries", DeviceArray::of(boundaries_)); }

 private:
  Context context_;
  PoolSizes sizes_;
  int survivors_;  ///< of a tightening
  int first_metric_;
  std::vector<double> targets_;
  Buffer<double> boundaries_;
  Buffer<int> full_;
  Buffer<float> chosen_;
};

}  // namespace ecotope

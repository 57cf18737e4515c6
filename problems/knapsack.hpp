#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// Goldberg and Smith 1987: 17 items, and a capacity that is 60 and 104 by turns. Excess weight
/// costs 20 times its square. The best values are 71 and 87. The measures are the weight and the
/// value.
struct OscillatingKnapsack {
  static constexpr const char* name = "oscillating_knapsack";
  static constexpr const char* help = "Pack a knapsack whose capacity goes back and forth";
  static constexpr Shape shape = Shape::lanes;
  static constexpr int items = 17;

  int period = 1500;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("period", period, "Evaluations from one change to the next", 1, 2e9);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.categorical_genes(items, 2);
    setup.measure("weight", -0.5, 122.5, 123);
    setup.measure("value", -0.5, 91.5, 92);
    setup.changes(period, 1, 1);
  }

  ECOTOPE_FN void begin(float* capacity, Draws& /*draws*/) const { *capacity = 60.0f; }
  ECOTOPE_FN void change(float* capacity, Draws& /*draws*/) const {
    *capacity = 164.0f - *capacity;
  }
  ECOTOPE_FN float optimum(const float* capacity) const {
    return *capacity == 60.0f ? 71.0f : 87.0f;
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    constexpr float weights[items] = {12, 5, 20, 1, 5, 3, 10, 6, 8, 7, 4, 12, 3, 3, 20, 1, 2};
    constexpr float values[items] = {2, 3, 9, 2, 4, 4, 2, 7, 8, 10, 3, 6, 5, 5, 7, 8, 6};
    Real weight = 0.0f, value = 0.0f;
    ECOTOPE_UNROLL
    for (int i = 0; i < items; ++i) {
      weight = fma(trial.gene(i), weights[i], weight);
      value = fma(trial.gene(i), values[i], value);
    }
    const Real excess = max(
        weight - trial.on_landscape([](const float* capacity) { return Real(*capacity); }), 0.0f);
    trial.set_objective(fma(excess * excess, -20.0f, value));
    trial.set_measure(0, weight);
    trial.set_measure(1, value);
  }
};

}  // namespace ecotope::problems

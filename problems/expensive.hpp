// The usual test functions of Bayesian optimisation, to be minimised. They may drift.
#pragma once

#include "problems/drift.hpp"

namespace ecotope::problems {

/// The function's offset is a random walk that keeps a minimum inside the box. The measures are the
/// first two genes.
template <class Function>
struct Drifting {
  static constexpr const char* name = Function::name;
  static constexpr const char* help = Function::help;
  static constexpr Shape shape = Shape::lanes;
  static constexpr bool minimized = true;
  static constexpr int dim = Function::dim;

  int period = 0;
  float shift = 0.02f;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("period", period, "Evaluations from one move to the next; 0 for none", 0, 2e9);
    visit("shift", shift, "The length of a move, in widths of the box", 0, 1);
  }

  template <class Setup>
  void setup(Setup& setup) {
    for (int d = 0; d < dim; ++d) {
      const float lower = Function::lower(d);
      setup.bounded_genes(1, lower, lower + Function::width);
      if (d < 2) setup.measure(d == 0 ? "gene 0" : "gene 1", lower, lower + Function::width);
    }
    if (period == 0) return;
    setup.changes(period, 1, dim);
    setup.shift_length(shift * Function::width);
  }

  ECOTOPE_FN void begin(float* offset, Draws& /*draws*/) const {
    for (int d = 0; d < dim; ++d) offset[d] = 0.0f;
  }
  ECOTOPE_FN void change(float* offset, Draws& draws) const {
    shift_by(offset, dim, shift * Function::width,
             {-0.14f * Function::width, 0.14f * Function::width}, draws);
  }
  ECOTOPE_FN float optimum(const float* /*landscape*/) const { return Function::minimum; }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    const auto value = [&](const float* offset) {
      Real x[dim];
      ECOTOPE_UNROLL
      for (int d = 0; d < dim; ++d) x[d] = trial.gene(d) - (offset == nullptr ? 0.0f : offset[d]);
      // Rounding may not take it below the minimum.
      return max(Real(Function::minimum), Function::value(x));
    };
    trial.set_objective(period == 0 ? value(nullptr) : trial.on_landscape(value));
    trial.set_measure(0, trial.gene(0));
    trial.set_measure(1, trial.gene(1));
  }
};

struct Branin {
  static constexpr const char* name = "branin";
  static constexpr const char* help = "Two genes, and three minima of 0.397887";
  static constexpr int dim = 2;
  static constexpr float width = 15, minimum = 0.39788736f;

  static float lower(int d) { return d == 0 ? -5.0f : 0.0f; }

  template <class Real>
  ECOTOPE_FN static Real value(const Real (&x)[dim]) {
    const Real valley = x[1] + polynomial(x[0], -6.0f, 5.0f / pi, -5.1f / (4.0f * pi * pi));
    return fma(valley, valley, fma(cos(x[0]) + 1.0f, 10.0f - minimum, minimum));
  }
};

struct Hartmann6 {
  static constexpr const char* name = "hartmann6";
  static constexpr const char* help = "Six genes, and six minima, the least -3.32237";
  static constexpr int dim = 6;
  static constexpr float width = 1, minimum = -3.322368f;

  static float lower(int /*d*/) { return 0.0f; }

  template <class Real>
  ECOTOPE_FN static Real value(const Real (&x)[dim]) {
    constexpr float depths[4] = {1.0f, 1.2f, 3.0f, 3.2f};
    constexpr float steepness[4][dim] = {{10, 3, 17, 3.5f, 1.7f, 8},
                                         {0.05f, 10, 17, 0.1f, 8, 14},
                                         {3, 3.5f, 1.7f, 10, 17, 8},
                                         {17, 8, 0.05f, 10, 0.1f, 14}};
    constexpr float centres[4][dim] = {{1312, 1696, 5569, 124, 8283, 5886},
                                       {2329, 4135, 8307, 3736, 1004, 9991},
                                       {2348, 1451, 3522, 2883, 3047, 6650},
                                       {4047, 8828, 8732, 5743, 1091, 381}};
    Real sum = 0.0f;
    ECOTOPE_UNROLL
    for (int i = 0; i < 4; ++i) {
      Real exponent = 0.0f;
      ECOTOPE_UNROLL
      for (int d = 0; d < dim; ++d) {
        const Real gap = x[d] - centres[i][d] / 1e4f;
        exponent = fma(gap * gap, -steepness[i][d], exponent);
      }
      sum = fma(exp(exponent), -depths[i], sum);
    }
    return sum;
  }
};

}  // namespace ecotope::problems

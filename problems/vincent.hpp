#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// 1 - the mean of sin(10 ln x) on [0.25, 10]. Each gene has six best values, in basins of very
/// different widths. The measures are the first two genes.
struct Vincent {
  static constexpr const char* name = "vincent";
  static constexpr const char* help = "6^dim equally good minima, of value 0";
  static constexpr Shape shape = Shape::lanes;
  static constexpr bool minimized = true;

  int dim = 2;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("dim", dim, "Number of genes", 2, 1000000);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.bounded_genes(dim, 0.25, 10.0);
    setup.measure("gene 0", 0.25, 10.0);
    setup.measure("gene 1", 0.25, 10.0);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    Real sum = 0.0f;
    for (int i = 0; i < dim; ++i) sum += 1.0f - sin(10.0f * log(trial.gene(i)));
    trial.set_objective(sum / static_cast<float>(dim));
    trial.set_measure(0, trial.gene(0));
    trial.set_measure(1, trial.gene(1));
  }
};

}  // namespace ecotope::problems

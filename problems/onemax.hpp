#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// The objective is the number of bits that are 1; the measures count them in each half.
struct OneMax {
  static constexpr const char* name = "onemax";
  static constexpr const char* help = "Set every bit of a string";
  static constexpr Shape shape = Shape::lanes;

  int dim = 100;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("dim", dim, "Number of bits", 2, 1000000);
  }

  template <class Setup>
  void setup(Setup& setup) {
    const int half = dim / 2;
    setup.categorical_genes(dim, 2);
    setup.measure("ones in the first half", -0.5, half + 0.5, half + 1);
    setup.measure("ones in the second half", -0.5, dim - half + 0.5, dim - half + 1);
    setup.solved_objective(dim);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    Real first = 0.0f, second = 0.0f;
    for (int bit = 0; bit < dim / 2; ++bit) first += trial.gene(bit);
    for (int bit = dim / 2; bit < dim; ++bit) second += trial.gene(bit);
    trial.set_objective(first + second);
    trial.set_measure(0, first);
    trial.set_measure(1, second);
  }
};

}  // namespace ecotope::problems

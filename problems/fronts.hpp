// Test problems with several objectives, all to be minimised. The measures are the first two.
#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// Zitzler, Deb and Thiele 2000: x0 and g h(x0, g), where g is 1 + 9 times the other genes' mean.
template <int Number>
struct Zdt {
  static constexpr const char* name = Number == 1 ? "zdt1" : Number == 2 ? "zdt2" : "zdt3";
  static constexpr const char* help = Number == 1   ? "Two objectives with a convex front"
                                      : Number == 2 ? "Two objectives with a concave front"
                                                    : "Two objectives with a front in five pieces";
  static constexpr Shape shape = Shape::lanes;
  static constexpr bool minimized = true;

  int dim = 30;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("dim", dim, "Number of genes", 2, 1000000);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.bounded_genes(dim, 0.0, 1.0);
    setup.objectives(2, 1.1);
    setup.measure("objective 0", 0.0, 1.0);
    setup.measure("objective 1", Number == 3 ? -1.0 : 0.0, 10.0);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    Real sum = 0.0f;
    for (int i = 1; i < dim; ++i) sum += trial.gene(i);
    const Real x = trial.gene(0);
    const Real g = fma(sum, 9.0f / static_cast<float>(dim - 1), 1.0f);
    Real y = g - (Number == 2 ? x * x / g : sqrt(x * g));
    if constexpr (Number == 3) y -= x * sin_cos_turns(5.0f * x).sin;
    trial.set_objective(x, 0);
    trial.set_objective(y, 1);
    trial.set_measure(0, x);
    trial.set_measure(1, y);
  }
};

/// Deb, Thiele, Laumanns and Zitzler 2002. The first genes are angles on a sphere, whose radius is
/// 1 where all the others are 1/2.
struct Dtlz2 {
  static constexpr const char* name = "dtlz2";
  static constexpr const char* help = "Any number of objectives, with a front on the unit sphere";
  static constexpr Shape shape = Shape::lanes;
  static constexpr bool minimized = true;

  int dim = 12;
  int objectives = 3;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("objectives", objectives, "Number of objectives", 2, 64);
    dim = objectives + 9;
    visit("dim", dim, "Number of genes; by default 9 more than objectives", objectives, 1000000);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.bounded_genes(dim, 0.0, 1.0);
    setup.objectives(objectives, 1.1);
    setup.measure("objective 0", 0.0, 2.0);
    setup.measure("objective 1", 0.0, 2.0);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    Real radius = 1.0f;
    for (int i = objectives - 1; i < dim; ++i)
      radius = fma(trial.gene(i) - 0.5f, trial.gene(i) - 0.5f, radius);
    for (int k = objectives - 1; k > 0; --k) {
      const SinCos<Real> angle = sin_cos_turns(0.25f * trial.gene(objectives - 1 - k));
      trial.set_objective(radius * angle.sin, k);
      if (k == 1) trial.set_measure(1, radius * angle.sin);
      radius *= angle.cos;
    }
    trial.set_objective(radius, 0);
    trial.set_measure(0, radius);
  }
};

}  // namespace ecotope::problems

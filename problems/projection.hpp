// The linear projection benchmarks of the CMA-ME and CMA-MAE papers, as pyribs has them.
#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// The objective is 100 at the optimum, 2.048 in every gene, and 0 at -5.12. Each measure sums half
/// of the genes, with 5.12 / x in place of an x beyond +-5.12.
template <class Landscape>
struct Projection {
  static constexpr const char* name = Landscape::name;
  static constexpr const char* help = Landscape::help;
  static constexpr Shape shape = Shape::lanes;

  int dim = 100;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("dim", dim, "Number of genes", 2, 1000000);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.genes(dim, -limit, limit);
    const int half = dim / 2;
    setup.measure("sum of the first half", -5.12 * half, 5.12 * half);
    setup.measure("sum of the second half", -5.12 * (dim - half), 5.12 * (dim - half));
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    Real cost = 0.0f;
    for (int half = 0; half < 2; ++half) {
      Real measure = 0.0f;
      for (int gene = half * (dim / 2); gene < (half == 0 ? dim / 2 : dim); ++gene) {
        const Real x = trial.gene(gene);
        cost += Landscape::cost(x - optimum);
        measure += select(abs(x) <= limit, x, limit / x);
      }
      trial.set_measure(half, measure);
    }
    const float worst = static_cast<float>(dim) * Landscape::cost(-limit - optimum);
    trial.set_objective(fma(cost, -100.0f / worst, 100.0f));
  }

 private:
  static constexpr float limit = 5.12f;
  static constexpr float optimum = 2.048f;
};

struct SphereLandscape {
  static constexpr const char* name = "sphere_projection";
  static constexpr const char* help = "Shifted sphere, measured by the sums of its genes' halves";

  template <class Real>
  ECOTOPE_FN static Real cost(Real x) {
    return x * x;
  }
};

struct RastriginLandscape {
  static constexpr const char* name = "rastrigin_projection";
  static constexpr const char* help = "Shifted Rastrigin, measured as sphere_projection is";

  template <class Real>
  ECOTOPE_FN static Real cost(Real x) {
    return fma(x, x, fma(sin_cos_turns(x).cos, -10.0f, 10.0f));
  }
};

using SphereProjection = Projection<SphereLandscape>;
using RastriginProjection = Projection<RastriginLandscape>;

}  // namespace ecotope::problems

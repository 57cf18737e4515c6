// The classic test functions, to be minimised. Each has its least value, 0, at a shifted point.
#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// The measures are the first two genes.
template <class Function>
struct Classic {
  static constexpr const char* name = Function::name;
  static constexpr const char* help = Function::help;
  static constexpr Shape shape = Shape::lanes;
  static constexpr bool minimized = true;

  int dim = 10;
  double shift = 1.0;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("dim", dim, "Number of genes", 2, 1000000);
    visit("shift", shift, "Every gene's value at the optimum", -1e6, 1e6);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.genes(dim, -5.0, 5.0);
    setup.measure("gene 0", -5.0, 5.0);
    setup.measure("gene 1", -5.0, 5.0);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    const auto optimum = static_cast<float>(shift);
    trial.set_objective(
        Function::template value<Real>([&](int i) { return trial.gene(i) - optimum; }, dim));
    trial.set_measure(0, trial.gene(0));
    trial.set_measure(1, trial.gene(1));
  }
};

struct Sphere {
  static constexpr const char* name = "sphere";
  static constexpr const char* help = "The sum of squares";

  template <class Real, class Genes>
  ECOTOPE_FN static Real value(Genes z, int dim) {
    Real sum = 0.0f;
    for (int i = 0; i < dim; ++i) sum = fma(z(i), z(i), sum);
    return sum;
  }
};

/// It is rotated in linear time, by a chain of Givens rotations that each pass a part on to the
/// next.
struct Ellipsoid {
  static constexpr const char* name = "ellipsoid";
  static constexpr const char* help = "A rotated sum of squares, with weights from 1 to a million";

  template <class Real, class Genes>
  ECOTOPE_FN static Real value(Genes z, int dim) {
    const float ratio = exp(13.8155106f / static_cast<float>(dim - 1));
    Real sum = 0.0f, carried = z(0);
    for (int i = 1; i < dim; ++i) {
      const Real axis = fma(carried, 0.6f, z(i) * 0.8f);
      carried = fma(carried, 0.8f, z(i) * -0.6f);
      sum = fma(axis, axis, sum) * ratio;
    }
    return fma(carried, carried, sum);
  }
};

struct Rosenbrock {
  static constexpr const char* name = "rosenbrock";
  static constexpr const char* help = "A long, curved valley";

  /// With x = z + 1, the terms are 100 (x' - x^2)^2 + (1 - x)^2.
  template <class Real, class Genes>
  ECOTOPE_FN static Real value(Genes z, int dim) {
    Real sum = 0.0f;
    for (int i = 0; i + 1 < dim; ++i) {
      const Real off_valley = fma(z(i), -(z(i) + 2.0f), z(i + 1));
      sum += fma(100.0f * off_valley, off_valley, z(i) * z(i));
    }
    return sum;
  }
};

/// 1 - cos(2 pi z), without the cancellation near the optimum.
template <class Real>
ECOTOPE_FN Real ripple(Real z) {
  const Real half = sin_cos_turns(z * 0.5f).sin;
  return 2.0f * half * half;
}

struct Rastrigin {
  static constexpr const char* name = "rastrigin";
  static constexpr const char* help = "A bowl with a local minimum at every whole step";

  template <class Real, class Genes>
  ECOTOPE_FN static Real value(Genes z, int dim) {
    Real sum = 0.0f;
    for (int i = 0; i < dim; ++i) sum += fma(z(i), z(i), 10.0f * ripple(z(i)));
    return sum;
  }
};

struct Ackley {
  static constexpr const char* name = "ackley";
  static constexpr const char* help = "A rippled plain with one deep funnel";

  template <class Real, class Genes>
  ECOTOPE_FN static Real value(Genes z, int dim) {
    const float share = 1.0f / static_cast<float>(dim);
    Real ripples = 0.0f;
    for (int i = 0; i < dim; ++i) ripples += ripple(z(i));
    const Real radius = sqrt(Sphere::value<Real>(z, dim) * share);
    return fma(one_less_exp(0.2f * radius), 20.0f, 2.71828183f * one_less_exp(ripples * share));
  }

 private:
  /// 1 - exp(-x) = 2 t / (1 + t) for t = tanh(x / 2), which keeps its digits near 0.
  template <class Real>
  ECOTOPE_FN static Real one_less_exp(Real x) {
    const Real t = tanh(0.5f * x);
    return 2.0f * t / (1.0f + t);
  }
};

}  // namespace ecotope::problems

#pragma once

#include "kernels/evaluation.hpp"

namespace ecotope::problems {

/// QDax's planar arm. A gene in [0, 1] bends its joint by 2 pi gene - pi. The objective is minus
/// the genes' standard deviation; the measures are the tip's position, scaled into [0, 1].
struct Arm {
  static constexpr const char* name = "arm";
  static constexpr const char* help = "Reach every point with a planar arm that bends evenly";
  static constexpr Shape shape = Shape::lanes;

  int dim = 100;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("dim", dim, "Number of joints", 1, 1000000);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.bounded_genes(dim, 0.0f, 1.0f);
    setup.measure("tip x", 0.0, 1.0);
    setup.measure("tip y", 0.0, 1.0);
    setup.qd_score_offset(-1.0);
    setup.path_points(dim + 1);
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    const float share = 1.0f / static_cast<float>(dim);
    Real turns = 0.0f, x = 0.0f, y = 0.0f;
    trial.record(0.5f, 0.5f);
    for (int joint = 0; joint < dim; ++joint) {
      turns += bend(trial, joint);
      const SinCos<Real> link = sin_cos_turns(turns);
      x += link.cos;
      y += link.sin;
      trial.record(fma(x, 0.5f * share, 0.5f), fma(y, 0.5f * share, 0.5f));
    }
    const Real mean = turns * share;
    Real squares = 0.0f;
    for (int joint = 0; joint < dim; ++joint) {
      const Real deviation = bend(trial, joint) - mean;
      squares = fma(deviation, deviation, squares);
    }
    trial.set_objective(-sqrt(squares * share));
    trial.set_measure(0, fma(x, 0.5f * share, 0.5f));
    trial.set_measure(1, fma(y, 0.5f * share, 0.5f));
  }

 private:
  template <class Real>
  ECOTOPE_FN static Real bend(const Trial<Real>& trial, int joint) {
    return clamp(trial.gene(joint), 0.0f, 1.0f) - 0.5f;
  }
};

}  // namespace ecotope::problems

#pragma once

#include "problems/drift.hpp"

namespace ecotope::problems {

/// Yazdani and others 2022, with the ranges that EDOLAB has had since September 2024. The defaults
/// are instance F2 of the CEC 2025 competition. The measures are the first two genes.
struct GeneralizedMovingPeaks {
  static constexpr const char* name = "generalized_moving_peaks";
  static constexpr const char* help = "Moving peaks that are rugged, lopsided and turn";
  static constexpr Shape shape = Shape::lanes;

  int dim = 5, peaks = 10, period = 5000;
  float shift = 1;

  /// `order` lists the planes of rotation.
  template <class Float>
  struct Peak {
    Float &height, &angle, &tau;
    Float *etas, *centre, *widths, *first_rotation, *rotation, *order;

    ECOTOPE_FN Peak(Float* values, int n)
        : height(values[0]),
          angle(values[1]),
          tau(values[2]),
          etas(values + 3),
          centre(etas + 4),
          widths(centre + n),
          first_rotation(widths + n),
          rotation(first_rotation + i64{n} * n),
          order(rotation + i64{n} * n) {}
  };

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit("dim", dim, "Number of genes", 2, 100);
    visit("peaks", peaks, "Number of peaks", 1, 10000);
    visit("period", period, "Evaluations from one change to the next", 1, 2e9);
    visit("shift", shift, "How far each peak moves", 0, 1e6);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.bounded_genes(dim, -50.0, 50.0);
    setup.measure("gene 0", -50.0, 50.0);
    setup.measure("gene 1", -50.0, 50.0);
    setup.changes(period, peaks, peak_size());
    setup.shift_length(shift);
  }

  ECOTOPE_FN int planes() const { return dim * (dim - 1) / 2; }
  ECOTOPE_FN int peak_size() const { return 7 + 2 * dim + 2 * dim * dim + planes(); }

  ECOTOPE_FN void begin(float* values, Draws& draws) const {
    const Peak<float> peak(values, dim);
    for_each_quantity(peak,
                      [&](float& x, Interval range, float /*severity*/) { x = range.draw(draws); });
    for (int d = 0; d < dim; ++d) peak.centre[d] = Interval{-50, 50}.draw(draws);
    for (int i = 0; i < dim * dim; ++i) peak.rotation[i] = draws.uniform();
    orthonormalize(peak.rotation);
    for (int i = 0; i < dim * dim; ++i) peak.first_rotation[i] = peak.rotation[i];
    for (int a = 0, k = 0; a < dim; ++a) {
      for (int b = a + 1; b < dim; ++b) peak.order[k++] = static_cast<float>(a * dim + b);
    }
  }

  /// The rotation is the first one, times a turn by the angle in every plane, in a random order.
  ECOTOPE_FN void change(float* values, Draws& draws) const {
    const Peak<float> peak(values, dim);
    for_each_quantity(peak, [&](float& x, Interval range, float severity) {
      x = range.step(x, severity, draws);
    });
    shift_by(peak.centre, dim, shift, {-50, 50}, draws);
    for (int i = 0; i < dim * dim; ++i) peak.rotation[i] = peak.first_rotation[i];
    const SinCos<float> turn = sin_cos(peak.angle);
    for (int k = 0; k < planes(); ++k) {
      float& drawn = peak.order[k + draws.below(planes() - k)];
      const auto plane = static_cast<int>(drawn);
      drawn = peak.order[k];
      peak.order[k] = static_cast<float>(plane);
      for (float* row = peak.rotation; row < peak.order; row += dim) {
        const float a = row[plane / dim], b = row[plane % dim];
        row[plane / dim] = fma(a, turn.cos, -b * turn.sin);
        row[plane % dim] = fma(a, turn.sin, b * turn.cos);
      }
    }
  }

  ECOTOPE_FN float optimum(const float* landscape) const {
    float highest = 0;
    for (int i = 0; i < peaks; ++i) highest = max(highest, landscape[i64{i} * peak_size()]);
    return highest;
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    trial.set_objective(trial.on_landscape([&](const float* landscape) {
      Real highest = -infinity();
      for (int i = 0; i < peaks; ++i)
        highest = max(highest, height_at(trial, {landscape + i64{i} * peak_size(), dim}));
      return highest;
    }));
    trial.set_measure(0, trial.gene(0));
    trial.set_measure(1, trial.gene(1));
  }

 private:
  template <class Use>
  ECOTOPE_FN void for_each_quantity(const Peak<float>& peak, Use use) const {
    use(peak.height, {30, 70}, 7);
    use(peak.angle, {-pi, pi}, pi / 9);
    use(peak.tau, {0.1f, 1}, 0.2f);
    for (int i = 0; i < 4; ++i) use(peak.etas[i], {0, 50}, 10);
    for (int d = 0; d < dim; ++d) use(peak.widths[d], {1, 12}, 1);
  }

  /// Gram and Schmidt on the columns, twice over for accuracy.
  ECOTOPE_FN void orthonormalize(float* matrix) const {
    for (int pass = 0; pass < 2 * dim; ++pass) {
      const int column = pass / 2;
      for (int earlier = 0; earlier <= column; ++earlier) {
        float dot = 0;
        for (int at = 0; at < dim * dim; at += dim)
          dot = fma(matrix[at + earlier], matrix[at + column], dot);
        for (int at = 0; at < dim * dim; at += dim) {
          float& x = matrix[at + column];
          x = earlier < column ? fma(-dot, matrix[at + earlier], x) : x / sqrt(dot);
        }
      }
    }
  }

  /// h - sqrt(sum of w T(z)^2), where T(z)^2 = z^2 exp(2 tau (sin(a ln |z|) + sin(b ln |z|))).
  template <class Real>
  ECOTOPE_FN Real height_at(const Trial<Real>& trial, const Peak<const float>& peak) const {
    Real sum = 0.0f;
    for (int row = 0; row < dim; ++row) {
      Real z = 0.0f;
      for (int d = 0; d < dim; ++d)
        z = fma(trial.gene(d) - peak.centre[d], peak.rotation[row * dim + d], z);
      const Real g = log_of_normal(max(abs(z), 1e-30f));
      const MaskOf<Real> positive = z > 0.0f;
      const Real ripple = sin(g * select(positive, peak.etas[0], peak.etas[2])) +
                          sin(g * select(positive, peak.etas[1], peak.etas[3]));
      sum = fma(z * z * peak.widths[row], exp(ripple * (2.0f * peak.tau)), sum);
    }
    return peak.height - sqrt(sum);
  }
};

}  // namespace ecotope::problems

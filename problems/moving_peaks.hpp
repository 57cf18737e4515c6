#pragma once

#include "problems/drift.hpp"

namespace ecotope::problems {

/// Branke 1999, on [0, 100] with heights from 30 to 70. A peak is its height, its width, its
/// position and its last move. The measures are the first two genes.
struct MovingPeaks {
  static constexpr const char* name = "moving_peaks";
  static constexpr const char* help = "Follow the highest of some peaks that move, rise and widen";
  static constexpr Shape shape = Shape::lanes;

  int scenario = 1;
  int dim = 5, peaks = 10, period = 5000;
  int peak_shape = 1;
  float shift = 1, lambda = 0.5f, height_severity = 7, width_severity = 1;
  Interval widths{1, 12};
  float first_height = 50, first_width = 0;  ///< 0 for a random one
  float basis = -3e38f;

  template <class Visitor>
  void parameters(Visitor& visit) {
    visit.choice("scenario", scenario, "Sets the other defaults, and the ranges", "1 2 3 lecture");
    if (scenario == 0) *this = {0, 5, 5, 5000, 0, 1, 0, 7, 0.01f, {0.0001f, 0.2f}, 50, 0.1f};
    if (scenario == 2) *this = {2, 5, 50, 1000, 1, 1, 0.5f, 1, 0.5f, {1, 12}, 0, 0, 10};
    if (scenario == 3) *this = {3, 1, 5, 25, 0, 1, 0, 2, 0.01f, {0.05f, 0.15f}, 0, 0.1f};
    visit("dim", dim, "Number of genes", 1, 1000);
    visit("peaks", peaks, "Number of peaks", 1, 10000);
    visit("period", period, "Evaluations from one change to the next", 1, 2e9);
    visit.choice("shape", peak_shape, "h / (1 + w d^2), or h - w d", "function1 cone");
    visit("shift", shift, "How far each peak moves", 0, 1e6);
    visit("lambda", lambda, "How much a move follows the last one", 0, 1);
    visit("height_severity", height_severity, "The standard deviation of a change in height", 0,
          1e6);
    visit("width_severity", width_severity, "The same for the width", 0, 1e6);
  }

  template <class Setup>
  void setup(Setup& setup) {
    setup.bounded_genes(dim, 0.0, 100.0);
    for (int d = 0; d < min(dim, 2); ++d) setup.measure(d == 0 ? "gene 0" : "gene 1", 0.0, 100.0);
    setup.changes(period, peaks, peak_size());
    setup.shift_length(shift);
  }

  ECOTOPE_FN int peak_size() const { return 2 + 2 * dim; }

  ECOTOPE_FN void begin(float* peak, Draws& draws) const {
    peak[0] = first_height > 0.0f ? first_height : Interval{30, 70}.draw(draws);
    peak[1] = first_width > 0.0f ? first_width : widths.draw(draws);
    for (int d = 0; d < dim; ++d) {
      peak[2 + d] = Interval{0, 100}.draw(draws);
      peak[2 + dim + d] = draws.uniform() - 0.5f;
    }
  }

  ECOTOPE_FN void change(float* peak, Draws& draws) const {
    float *position = peak + 2, *move = position + dim;
    Draws again = draws;
    float squares = 0;
    for (int d = 0; d < dim; ++d) {
      const float x = draws.uniform() - 0.5f;
      squares = fma(x, x, squares);
    }
    const float fresh = squares > 0.0f ? (1.0f - lambda) * shift / sqrt(squares) : 0.0f;
    for (int d = 0; d < dim; ++d) move[d] = fma(again.uniform() - 0.5f, fresh, lambda * move[d]);
    // In one dimension the two parts can cancel.
    const float length = length_of(move, dim);
    const float factor = length > 1e-5f * shift ? shift / length : 0.0f;
    for (int d = 0; d < dim; ++d) {
      const float step = move[d] * factor, moved = position[d] + step;
      position[d] = Interval{0, 100}.fold(moved);
      move[d] = position[d] == moved ? step : -step;
    }
    peak[0] = Interval{30, 70}.step(peak[0], height_severity, draws);
    peak[1] = widths.step(peak[1], width_severity, draws);
  }

  ECOTOPE_FN float optimum(const float* landscape) const {
    float highest = basis;
    for (int i = 0; i < peaks; ++i) highest = max(highest, landscape[i64{i} * peak_size()]);
    return highest;
  }

  template <class Real>
  ECOTOPE_FN void evaluate(Trial<Real>& trial) const {
    trial.set_objective(trial.on_landscape([&](const float* peak) {
      Real highest = basis;
      for (int i = 0; i < peaks; ++i, peak += peak_size()) {
        Real squares = 0.0f;
        for (int d = 0; d < dim; ++d)
          squares = fma(trial.gene(d) - peak[2 + d], trial.gene(d) - peak[2 + d], squares);
        highest = max(highest, peak_shape == 1 ? fma(sqrt(squares), -peak[1], peak[0])
                                               : peak[0] / fma(squares, peak[1], 1.0f));
      }
      return highest;
    }));
    for (int d = 0; d < min(dim, 2); ++d) trial.set_measure(d, trial.gene(d));
  }
};

}  // namespace ecotope::problems

#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

/// Adds any noise to one sample of each row, and after the last sample leaves their means.
struct AverageSample {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  Tiled<double> sums;  ///< the objectives, then the measures; unused for one sample
  int sample;
  double objective_noise, measure_noise;

  ECOTOPE_FN void operator()(int run, int row) const {
    const Run& state = batch.runs[run];
    if (row >= state.rows()) return;
    Draws draws(state.random<float>(row, Purpose::noise, sample));
    const auto mean = [&](int column, double value, double noise) {
      if (noise > 0) value += noise * static_cast<double>(draws.normal());
      if (state.samples == 1) return value;
      double& sum = sums(run, row)[column];
      sum = sample == 0 ? value : sum + value;
      return sum / state.samples;
    };
    const Columns<double> objectives = batch.objectives(run, row);
    const Columns<float> measures = batch.measures(run, row);
    for (int i = 0; i < batch.objectives.columns; ++i)
      objectives[i] = mean(i, objectives[i], objective_noise);
    for (int i = 0; i < batch.measures.columns; ++i) {
      measures[i] = static_cast<float>(
          mean(batch.objectives.columns + i, static_cast<double>(measures[i]), measure_noise));
    }
  }
};

}  // namespace ecotope

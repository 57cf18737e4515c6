#pragma once

#include "host/engine/buffers.hpp"
#include "host/engine/settings.hpp"
#include "kernels/sampling.hpp"

namespace ecotope {

/// Evaluates a batch once for each sample, with any added noise, and averages.
class Sampler {
 public:
  Sampler(Memory& memory, const ProblemInfo& problem, Extent extent, int samples,
          NoiseSettings noise)
      : device_(memory.device()),
        extent_(extent),
        samples_(samples),
        noise_(noise),
        sums_(memory, extent.runs, extent.count,
              samples > 1 ? problem.objective_dim + problem.measure_dim() : 0) {}

  /// `evaluate(sample)` writes the batch's objectives and measures.
  template <class Evaluate>
  void operator()(const Batch& batch, Evaluate evaluate) const {
    for (int sample = 0; sample < samples_; ++sample) {
      evaluate(sample);
      if (samples_ == 1 && noise_.objective == 0 && noise_.measures == 0) return;
      launch(device_, AverageSample{batch, sums_.view(), sample, noise_.objective, noise_.measures},
             extent_);
    }
  }

 private:
  Device& device_;
  Extent extent_;
  int samples_;
  NoiseSettings noise_;
  TiledBuffer<double> sums_;
};

}  // namespace ecotope

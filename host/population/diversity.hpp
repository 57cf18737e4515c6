#pragma once

#include "host/engine/algorithm.hpp"
#include "kernels/diversity.hpp"

namespace ecotope {

/// The metrics of a population: its objectives, and how much variety it has left.
class Diversity {
 public:
  Diversity(const Context& context, int population_size);

  void measure(const Batch& batch, const Population& members, const Population& champion) const;
  void state(State& state) const;

 private:
  Context context_;
  int first_metric_;
  int tiles_;
  GeneMoments moments_;
  Buffer<float> categories_, sums_;
  Buffer<double> measure_variances_, peaks_;
};

}  // namespace ecotope

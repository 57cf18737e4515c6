#pragma once

#include "host/cluster/cluster.hpp"
#include "host/engine/experiment.hpp"

namespace ecotope {

/// Every rank draws the same batch, evaluates its share of the rows, and gets the others' scores.
class SharedBatches {
 public:
  SharedBatches(Cluster& cluster, Experiment& experiment)
      : cluster_(cluster), experiment_(experiment) {}

  void advance(int generations);

 private:
  void evaluate(int sample);

  Cluster& cluster_;
  Experiment& experiment_;
  std::vector<std::byte> scores_;
};

}  // namespace ecotope

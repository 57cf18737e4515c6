#pragma once

#include "host/engine/algorithm.hpp"
#include "host/engine/sorter.hpp"
#include "kernels/survival.hpp"

namespace ecotope {

struct PoolSizes {
  int children;
  int members;
};

/// Decides who is better: the one thing in which a GA and the kinds of novelty search differ.
class Selection {
 public:
  virtual ~Selection() = default;

  virtual ChunkPlan prepare() { return {}; }
  /// Leaves the pool's members, the best first, in `order.sorted_values`.
  virtual void rank(const Batch& batch, const Pool& pool, const Sorter& order) = 0;
  virtual const PopulationBuffer* archive() const { return nullptr; }
  virtual void state(State& /*state*/) {}

 protected:
  static Ranking input_of(const Sorter& order) { return {order.keys.view(), order.values.view()}; }
};

using SelectionPart = Part<Selection, const Context&, PoolSizes>;
const std::vector<SelectionPart>& selection_parts();

}  // namespace ecotope

#pragma once

#include "host/engine/algorithm.hpp"
#include "host/engine/sorter.hpp"
#include "kernels/start.hpp"
#include "kernels/survival.hpp"

namespace ecotope {

struct PoolSizes {
  int children;
  int members;
  int survivors;
};

/// Decides who is better: the one thing in which a GA, NSGA-II and novelty search differ.
class Selection {
 public:
  virtual ~Selection() = default;

  virtual ChunkPlan prepare(int /*generations*/) { return {}; }
  /// They follow the emitters' own.
  virtual int hidden_genes() const { return 0; }
  virtual bool takes_several_objectives() const { return false; }
  /// False if it keeps values of its own.
  virtual bool survives_changes() const { return archive() == nullptr; }
  /// Each row's first parent, if tournaments are not to choose it. `order` is free for use.
  virtual PerRun<float> choose_parents(const Batch& /*batch*/, const Population& /*members*/,
                                       const StartPlan& /*start*/, const Sorter& /*order*/) {
    return {};
  }
  /// Leaves the pool's members, the best first, in `order.sorted_values`. It may shorten the pool.
  virtual void rank(const Batch& batch, const Pool& pool, const Sorter& order) = 0;
  virtual const PopulationBuffer* archive() const { return nullptr; }
  virtual void state(State& /*state*/) {}

 protected:
  static Ranking input_of(const Sorter& order) { return {order.keys.view(), order.values.view()}; }
};

using SelectionPart = Part<Selection, const Context&, PoolSizes>;
const std::vector<SelectionPart>& selection_parts();

}  // namespace ecotope

#pragma once

#include "host/engine/experiment.hpp"
#include "host/outside/arrays.hpp"

namespace ecotope {

/// Ask and tell, for an evaluator outside Ecotope. A call that throws changes nothing.
class Exchange {
 public:
  explicit Exchange(Experiment& experiment);

  /// Makes the next batch. Its rows are those of each run that goes on, once for each sample.
  void ask();
  /// Forgets the batch; the next `ask` gives it again.
  void withdraw() { asked_ = false; }
  bool asked() const { return asked_; }

  i64 rows() const { return first_rows_.back(); }
  /// The genes, and in coevolution then the opponent's.
  int columns() const;
  void write_solutions(OutputArray floats);
  /// EGO keeps more digits than a float has.
  bool has_exact_solutions() const { return experiment_.exact_solutions() != nullptr; }
  void write_exact_solutions(OutputArray doubles);
  std::vector<int> run_of_each_row() const;
  /// Each depends on the run's seed and the evaluation's number alone.
  std::vector<u32> seed_of_each_row() const;

  void tell(const InputArray& objective, const InputArray& measures);

  void notify_change();

  Device& device() const { return experiment_.device(); }

 private:
  void require_asked() const;
  OutsideRows outside() const { return {first_rows_on_device_.data()}; }

  Experiment& experiment_;
  bool asked_ = false;
  std::vector<i64> first_rows_;  ///< of each run, then the total
  Buffer<i64> first_rows_on_device_;
  Gateway solutions_, objective_, measures_;
};

}  // namespace ecotope

#pragma once

#include "host/engine/algorithm.hpp"
#include "host/engine/sorter.hpp"
#include "kernels/insertion.hpp"

namespace ecotope {

/// The memory and the launches of kernels/insertion.hpp: one solution for each cell.
class CellStore {
 public:
  /// In the core's sign.
  struct Rules {
    double qd_score_offset = 0;
    double floor = -no_limit;
    std::optional<double> learning_rate;  ///< gives the cells thresholds
    bool reports = true;                  ///< writes the run's metrics
  };

  CellStore(const Context& context, int batch_size, int cells, Rules rules);

  /// Declares the buffers for batches of up to `rows`.
  void reserve(Memory& memory, int rows);
  /// Only a single run may have fewer `rows` than that.
  void add(const Batch& batch, int rows, PerRun<int> cells, PerRun<int> won_slots) const;
  void state(State& state, const std::string& name);

  const PopulationBuffer& elites() const { return elites_; }
  const Buffer<ArchiveTotals>& totals() const { return totals_; }
  const Buffer<int>& slots() const { return slots_; }
  const Buffer<double>& thresholds() const { return thresholds_; }
  /// Of each row of the last batch.
  const Buffer<AddStatus>& status() const { return status_; }
  const Buffer<double>& value() const { return value_; }

 private:
  bool has_thresholds() const { return rules_.learning_rate.has_value(); }
  void insert(const Insertion& insertion) const;

  Device& device_;
  const ProblemInfo& problem_;
  Metrics& metrics_;
  Rules rules_;
  int first_metric_;
  int runs_, cell_count_;
  PopulationBuffer elites_;
  Buffer<ArchiveTotals> totals_;
  Buffer<int> slots_;
  Buffer<CellBids> bids_;
  Buffer<AddStatus> status_;
  Buffer<double> value_;
  Buffer<int> contenders_;
  Buffer<Move> moves_;
  Buffer<InsertionTile> tiles_;
  Buffer<int> created_, created_before_;
  Buffer<std::byte> workspace_;
  Buffer<double> thresholds_;
  Buffer<int> sorted_count_;
  Sorter by_cell_;
};

}  // namespace ecotope

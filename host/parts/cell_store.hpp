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
    double learning_rate = 1;  ///< below 1, cells have thresholds, and the store reports nothing
  };

  CellStore(const Context& context, int batch_size, int cells, Rules rules);

  void add(const Batch& batch, PerRun<int> cells) const;
  void state(State& state, const std::string& name);

  const PopulationBuffer& elites() const { return elites_; }
  /// Of each row of the last batch.
  const Buffer<AddStatus>& status() const { return status_; }
  const Buffer<double>& value() const { return value_; }

 private:
  bool has_thresholds() const { return rules_.learning_rate < 1; }
  void insert(const Insertion& insertion) const;

  Device& device_;
  const ProblemInfo& problem_;
  Metrics& metrics_;
  Rules rules_;
  int first_metric_;
  int runs_, batch_size_, cell_count_, tile_rows_, tile_count_;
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

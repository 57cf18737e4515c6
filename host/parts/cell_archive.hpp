#pragma once

#include "host/engine/algorithm.hpp"
#include "kernels/insertion.hpp"

namespace ecotope {

inline constexpr int max_cells = 1 << 30;

/// One elite for each cell of some division of the measures, which a subclass supplies.
class CellArchive {
 public:
  virtual ~CellArchive() = default;

  /// Judges the batch's live rows, takes the winners, and writes the archive's metrics.
  void add(const Batch& batch);
  void state(State& state);

  const PopulationBuffer& elites() const { return elites_; }
  /// Of each row of the last batch.
  const Buffer<AddStatus>& status() const { return status_; }
  const Buffer<double>& value() const { return value_; }

 protected:
  CellArchive(const Context& context, int batch_size, int cells, double qd_score_offset);

  /// Writes each live row's cell.
  virtual void locate(const Batch& batch, Extent extent, PerRun<int> cells) = 0;
  Device& device() const { return device_; }

 private:
  Device& device_;
  Metrics& metrics_;
  int first_metric_;
  double qd_score_offset_;
  int runs_, batch_size_, cell_count_, tile_rows_, tile_count_;
  PopulationBuffer elites_;
  Buffer<ArchiveTotals> totals_;
  Buffer<int> slots_;
  Buffer<CellBids> bids_;
  Buffer<int> cells_;
  Buffer<AddStatus> status_;
  Buffer<double> value_;
  Buffer<int> contenders_;
  Buffer<Move> moves_;
  Buffer<InsertionTile> tiles_;
  Buffer<int> created_, created_before_;
  Buffer<std::byte> workspace_;
};

/// The last argument is the batch size.
using ArchivePart = Part<CellArchive, const Context&, int>;
const std::vector<ArchivePart>& archive_parts();

}  // namespace ecotope

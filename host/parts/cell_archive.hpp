#pragma once

#include "host/engine/algorithm.hpp"
#include "kernels/insertion.hpp"

namespace ecotope {

inline constexpr int max_cells = 1 << 30;

struct CellOptions {
  std::vector<Range> ranges;
  std::optional<double> qd_score_offset;

  void parameters(Parameters& visit) {
    visit("ranges", ranges, "[lower, upper] of each measure; by default the problem's");
    visit("qd_score_offset", qd_score_offset,
          "Subtracted from each objective in the QD-score; by default the problem's");
  }
};

/// One elite for each cell of some division of the measures, which a subclass supplies.
class CellArchive {
 public:
  virtual ~CellArchive() = default;

  /// Judges the batch's live rows, takes the winners, and writes the archive's metrics.
  void add(const Batch& batch);
  /// The host's work before each chunk.
  virtual void prepare() {}
  virtual void state(State& state);
  virtual std::optional<DeviceArray> centroids() const { return std::nullopt; }

  const PopulationBuffer& elites() const { return elites_; }
  /// Of each row of the last batch.
  const Buffer<AddStatus>& status() const { return status_; }
  const Buffer<double>& value() const { return value_; }

 protected:
  CellArchive(const Context& context, int batch_size, int cells, const CellOptions& options);

  template <class Options>
  static Options read_cell_options(const Section& section, const ProblemInfo& problem,
                                   Options options) {
    options.ranges = problem.measure_ranges;
    options.qd_score_offset = problem.qd_score_offset;
    options = section.read(options);
    check_ranges(section, options.ranges, problem);
    return options;
  }
  static void require_one_for_each_measure(const Section& section, const char* key, size_t size,
                                           const ProblemInfo& problem);

  /// Writes each live row's cell.
  virtual void locate(const Batch& batch, Extent extent, PerRun<int> cells) = 0;
  Device& device() const { return device_; }

 private:
  static void check_ranges(const Section& section, const std::vector<Range>& ranges,
                           const ProblemInfo& problem);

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

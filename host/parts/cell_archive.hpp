#pragma once

#include "host/parts/cell_store.hpp"

namespace ecotope {

inline constexpr int max_cells = 1 << 30;

struct CellOptions {
  std::vector<Range> ranges;
  std::optional<double> qd_score_offset, threshold_min, learning_rate;

  void parameters(Parameters& visit) {
    visit("ranges", ranges, "[lower, upper] of each measure; by default the problem's");
    visit("qd_score_offset", qd_score_offset,
          "Subtracted from each objective in the QD-score; by default the problem's");
    visit("threshold_min", threshold_min, "An empty cell takes only a better objective than this");
    visit("learning_rate", learning_rate,
          "Below 1, a cell's threshold moves only this share of the way to each accepted objective",
          0, 1);
  }
};

struct ArchiveSetting {
  int batch_size;
  /// No algorithm's part: it has one store, with thresholds for any learning_rate, as in pyribs.
  bool alone = false;
};

/// One elite for each cell of some division of the measures, which a subclass supplies.
class CellArchive {
 public:
  virtual ~CellArchive() = default;

  /// Judges the batch's live rows, takes the winners, and writes the archive's metrics.
  void add(const Batch& batch) { add(batch, extent_.count, {}); }
  /// For a single run, whose batches may have any size that was reserved.
  void add(const Batch& batch, int rows, PerRun<int> won_slots);
  virtual void reserve(Memory& memory, int rows);
  const Buffer<int>& find_cells(const Batch& batch, int rows);
  /// The host's work before each chunk.
  virtual void prepare() {}
  virtual void state(State& state);
  virtual std::optional<DeviceArray> centroids() const { return std::nullopt; }

  /// What emitters see: the parents, and each row's status and value.
  const CellStore& searched() const { return stores_.front(); }
  /// The best of each cell. With thresholds, which let worse solutions in, that takes a second
  /// store.
  const PopulationBuffer& elites() const { return stores_.back().elites(); }

 protected:
  CellArchive(const Context& context, ArchiveSetting setting, int cells,
              const CellOptions& options);

  template <class Options>
  static Options read_cell_options(const Section& section, const ProblemInfo& problem,
                                   Options options) {
    if (problem.measure_dim() == 0) section.fail("", "needs a problem that has measures");
    options.ranges = problem.measure_ranges;
    options.qd_score_offset = problem.qd_score_offset;
    options = section.read(options);
    check_ranges(section, options.ranges, problem);
    if (options.learning_rate.value_or(1) < 1 && !options.threshold_min)
      section.fail("learning_rate", "needs a threshold_min to start from");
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
  Extent extent_;
  Buffer<int> cells_;
  std::vector<CellStore> stores_;
};

using ArchivePart = Part<CellArchive, const Context&, ArchiveSetting>;
const std::vector<ArchivePart>& archive_parts();

}  // namespace ecotope

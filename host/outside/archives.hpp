// Archives on their own, which take batches of any size from an outside program.
#pragma once

#include "host/outside/arrays.hpp"
#include "host/parts/cell_archive.hpp"
#include "host/population/novelty_archive.hpp"

namespace ecotope {

struct ArchiveSummary {
  int elites;
  double objective_sum;
  double best_objective;  ///< ever; NaN if there has been none
  i64 invalid;            ///< in the last batch
};

class OutsideArchive {
 public:
  OutsideArchive(const OutsideArchive&) = delete;
  OutsideArchive& operator=(const OutsideArchive&) = delete;
  virtual ~OutsideArchive() = default;

  /// Returns the number of rows. With no `solution`, the genes are left as they are.
  int add(const InputArray& solution, const InputArray& objective, const InputArray& measures);
  /// Of each row of the last batch: its AddStatus, and the slot that it won or -1.
  virtual const Buffer<AddStatus>& status() const = 0;
  const Buffer<int>& won_slots() const { return won_slots_; }
  ArchiveSummary summary() const;

  /// For each row of `measures`, its cell, and the slot of that cell's elite or -1.
  virtual std::pair<std::vector<int>, std::vector<int>> locate(const InputArray& measures) = 0;
  virtual const PopulationBuffer& elites() const = 0;
  /// "solution", "objective", "measures", "index" or "threshold", for all slots.
  virtual DeviceArray field(std::string_view name) const;
  void gather(const DeviceArray& field, std::span<const int> slots, OutputArray out);
  virtual void state(State& state) = 0;

  const ProblemInfo& problem() const { return problem_; }
  Device& device() const { return memory_.device(); }

 protected:
  OutsideArchive(Device& device, ProblemInfo problem);

  Context context() { return {device(), memory_, metrics_, problem_, 1}; }
  /// A batch without genes.
  Batch take(const InputArray& objective, const InputArray& measures);
  /// Declares what a batch of `rows` needs.
  virtual void reserve(int rows) = 0;
  virtual void insert(const Batch& batch) = 0;
  virtual const Buffer<ArchiveTotals>& totals() const = 0;
  int rows() const { return rows_; }

  Memory memory_;
  Metrics metrics_;

 private:
  ProblemInfo problem_;
  int rows_ = 0, capacity_ = 0;
  Buffer<Run> run_;
  TiledBuffer<double> objectives_;
  TiledBuffer<float> measures_;
  Buffer<int> won_slots_;
  Gateway solution_gate_, objective_gate_, measures_gate_;
};

/// A `grid` or `cvt`. With a learning_rate, it holds what the emitters see, not each cell's best.
class OutsideCells final : public OutsideArchive {
 public:
  OutsideCells(Device& device, ProblemInfo problem, const Section& archive);

  const Buffer<AddStatus>& status() const override { return store().status(); }
  const Buffer<double>& value() const { return store().value(); }
  std::pair<std::vector<int>, std::vector<int>> locate(const InputArray& measures) override;
  const PopulationBuffer& elites() const override { return store().elites(); }
  DeviceArray field(std::string_view name) const override;
  void state(State& state) override;
  /// Like any first use, it places a cvt's centroids unless they were loaded.
  std::optional<DeviceArray> centroids();
  int cells() const { return elites().capacity(); }

 private:
  const CellStore& store() const { return archive_->searched(); }
  void reserve(int rows) override { archive_->reserve(memory_, rows); }
  void insert(const Batch& batch) override;
  const Buffer<ArchiveTotals>& totals() const override { return store().totals(); }

  std::unique_ptr<CellArchive> archive_;
  Gateway slots_gate_;
};

/// pyribs' ProximityArchive: it takes what is at least `threshold` from its k nearest, on average.
class OutsideNovelty final : public OutsideArchive {
 public:
  OutsideNovelty(Device& device, ProblemInfo problem, int k, double threshold);

  const Buffer<AddStatus>& status() const override { return status_; }
  /// Of each row of the last batch, or of the last `measure_novelty`, which returns their number.
  const Buffer<float>& novelty() const { return novelty_; }
  int measure_novelty(const InputArray& measures);
  std::pair<std::vector<int>, std::vector<int>> locate(const InputArray& measures) override;
  const PopulationBuffer& elites() const override { return archive_.members(); }
  void state(State& state) override;

 private:
  void reserve(int rows) override;
  void insert(const Batch& batch) override;
  const Buffer<ArchiveTotals>& totals() const override { return totals_; }
  void search(const Batch& batch, bool with_nearest);

  float threshold_;
  NoveltyArchive archive_;
  Buffer<ArchiveTotals> totals_;
  Buffer<int> query_count_, nearest_;
  Buffer<float> novelty_;
  Buffer<AddStatus> status_;
};

}  // namespace ecotope

#pragma once

#include "host/parts/cell_archive.hpp"
#include "host/parts/emitter.hpp"
#include "host/parts/start.hpp"

namespace ecotope {

/// Mouret and Clune 2015: emitters vary random elites, and each cell keeps its best solution.
class MapElites final : public Algorithm {
 public:
  static constexpr const char* name = "map_elites";
  static constexpr const char* help = "Keep the best solution in each cell of an archive";

  struct Options {
    Section archive;
    std::vector<Section> emitters;
    Start::Options start;

    void parameters(Parameters& visit) {
      visit("archive", archive, "An archive's name (grid if left out) and parameters");
      visit("emitters", emitters, "Emitters (iso_line if left out), which share each batch");
      start.parameters(visit);
    }
  };

  MapElites(const Section& section, const Context& context);

  int batch_size() const override { return batch_size_; }
  bool prepare(std::span<const Run> runs) override { return start_->prepare(runs); }
  void ask(const Batch& batch) override;
  void tell(const Batch& batch) override { archive_->add(batch); }
  const PopulationBuffer& result() const override { return archive_->elites(); }
  void state(State& state) override { archive_->state(state); }

 private:
  int batch_size_ = 0;
  std::vector<std::unique_ptr<Emitter>> emitters_;
  std::unique_ptr<CellArchive> archive_;
  std::unique_ptr<Start> start_;
};

}  // namespace ecotope

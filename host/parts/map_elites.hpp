#pragma once

#include "host/parts/breeder.hpp"
#include "host/parts/cell_archive.hpp"

namespace ecotope {

/// Mouret and Clune 2015: emitters vary random elites, and each cell keeps its best solution.
class MapElites final : public Algorithm {
 public:
  static constexpr const char* name = "map_elites";
  static constexpr const char* help =
      "Keep the best solution in each cell. The emitter is iso_line by default, ga for categories, "
      "and subtree for trees";

  struct Options {
    Section archive;
    Breeder::Options breeder;

    void parameters(Parameters& visit) {
      visit("archive", archive, "An archive's name (grid if left out) and parameters");
      breeder.parameters(visit);
    }
  };

  MapElites(const Section& section, const Context& context)
      : MapElites(section, section.read(Options{}), context) {}

  int batch_size() const override { return breeder_.batch_size(); }
  ChunkPlan prepare(std::span<const Run> runs, int /*generations*/) override {
    archive_->prepare();
    return {breeder_.prepare(runs)};
  }
  void ask(const Batch& batch) override {
    breeder_.ask(batch, {archive_->searched().elites().view()});
  }
  void tell(const Batch& batch) override {
    archive_->add(batch);
    const CellStore& searched = archive_->searched();
    breeder_.tell(batch, {searched.status().view(), searched.value().view()});
  }
  SearchResult result() const override {
    return {&archive_->elites(), nullptr, archive_->centroids()};
  }
  void state(State& state) override {
    archive_->state(state);
    breeder_.state(state);
  }

 private:
  MapElites(const Section& section, const Options& options, const Context& context)
      : breeder_(section, options.breeder, context,
                 {context.problem.has_categories() ? "ga" : "iso_line", {1024, true}}),
        archive_(choose(archive_parts(), options.archive, "grid")
                     .make(options.archive, context, {batch_size()})) {}

  Breeder breeder_;
  std::unique_ptr<CellArchive> archive_;
};

}  // namespace ecotope

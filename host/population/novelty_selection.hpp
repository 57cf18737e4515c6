#pragma once

#include "host/population/novelty_archive.hpp"
#include "host/population/selection.hpp"

namespace ecotope {

struct NoveltyKind {
  const char* name;
  const char* help;
  bool of_genes = false;
  bool local_competition = false;
};

/// Lehman and Stanley 2011: novelty is the mean distance to the k nearest others, in the pool and
/// in an archive of children that were novel when they appeared. The archive only grows.
class NoveltySelection : public Selection {
 public:
  struct Options {
    int k_neighbors = 15;
    bool archive_only = false;
    std::optional<double> novelty_threshold;
    bool adaptive_threshold = true;
    double admission_rate = 0.02;
    int patience = 10;

    void parameters(Parameters& visit) {
      visit("k_neighbors", k_neighbors, "Neighbours whose distances are averaged", 1,
            max_neighbours);
      visit("archive_only", archive_only, "Take neighbours from the archive alone, as pyribs does");
      visit("novelty_threshold", novelty_threshold,
            "A more novel child is archived; by default 2% of the space's diagonal", 0);
      visit("adaptive_threshold", adaptive_threshold, "Let the next two parameters move it");
      visit("admission_rate", admission_rate,
            "It rises 20% if more than this share of a batch is archived", 0, 1);
      visit("patience", patience, "It falls 5% after this many generations that archive nothing",
            1);
    }
  };

  ChunkPlan prepare(int generations) override;
  void rank(const Batch& batch, const Pool& pool, const Sorter& order) override;
  const PopulationBuffer* archive() const override { return &archive_.members(); }
  void state(State& state) override;

 protected:
  NoveltySelection(const Section& section, const Context& context, PoolSizes sizes,
                   NoveltyKind kind);

 private:
  Context context_;
  PoolSizes sizes_;
  bool local_competition_;
  Options options_;
  int first_metric_;
  NoveltyArchive archive_;
  Buffer<Admission> admission_;
  Buffer<Novelty> novelty_;
  Buffer<int> admitted_, reference_count_;
};

}  // namespace ecotope

#pragma once

#include "host/population/evolution.hpp"
#include "kernels/games.hpp"

namespace ecotope {

/// Two GAs whose only fitness is how they fare against each other, and against past champions.
class Coevolution final : public Algorithm {
 public:
  static constexpr const char* name = "coevolution";
  static constexpr const char* help =
      "Evolve solutions against opponents that evolve too, in a problem that is a game";

  struct Options {
    Section solutions, opponents;
    int games = 8, hall_games = 2, hall_of_fame = 200;

    void parameters(Parameters& visit) {
      visit("solutions", solutions,
            "The parameters of ga, with no elitism and tournaments of 4 by default");
      visit("opponents", opponents, "The same, with as large a batch");
      visit("games", games, "Of each player against the other side", 1, 1000);
      visit("hall_games", hall_games, "Of each player against the hall of fame", 0, 1000);
      visit("hall_of_fame", hall_of_fame, "Generations whose champions are kept", 1, 1e6);
    }
  };

  Coevolution(const Section& section, const Context& context);

  int batch_size() const override { return games_.exam_row() + 1; }
  HiddenGenes hidden_genes() const override { return {opponent_dim_ + 1, true}; }
  ChunkPlan prepare(std::span<const Run> runs, int generations) override;
  void ask(const Batch& batch) override;
  void tell(const Batch& batch) override;
  SearchResult result() const override { return {&hall_, &best_}; }
  void state(State& state) override;

 private:
  /// A GA that sees its own genes alone, and whose metrics nobody reads.
  struct Side {
    Side(const Section& section, const Context& context, const Genes& genes);

    ProblemInfo problem;
    Metrics metrics;
    std::unique_ptr<Evolution> ga;
    BatchBuffer batch;
  };

  static Options read(const Section& section, const ProblemInfo& problem);
  Games games_in(const Batch& batch) const;

  Context context_;
  Options options_;
  int opponent_dim_, first_metric_;
  Side sides_[2];
  Games games_;
  PopulationBuffer hall_, best_;
};

}  // namespace ecotope

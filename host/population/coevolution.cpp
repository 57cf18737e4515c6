#include "host/population/coevolution.hpp"

namespace ecotope {
namespace {

// A kept parent's score would be against opponents that are gone.
constexpr EvolutionPreset side_preset{"", "", "objective", "ga", 4, 0};

}  // namespace

Coevolution::Side::Side(const Section& section, const Context& context, const Genes& genes)
    : problem{genes},
      ga(std::make_unique<PresetEvolution<side_preset>>(
          section, Context{context.device, context.memory, metrics, problem, context.runs})),
      batch(context.memory, problem, context.runs, ga->batch_size(), ga->hidden_genes()) {
  metrics.allocate(context.memory, context.runs);
}

Coevolution::Options Coevolution::read(const Section& section, const ProblemInfo& problem) {
  if (problem.opponent.dim() == 0)
    section.fail("name", "needs a problem that is a game, such as sorting_network");
  return section.read(Options{});
}

Coevolution::Coevolution(const Section& section, const Context& context)
    : context_(context),
      options_(read(section, context.problem)),
      opponent_dim_(context.problem.opponent.dim()),
      first_metric_(
          context.metrics.add({{best_objective_name(context.problem), Metric::Kind::objective},
                               {"exam", Metric::Kind::objective},
                               {"game_mean", Metric::Kind::objective}})),
      sides_{{options_.solutions, context, context.problem},
             {options_.opponents, context, context.problem.opponent}},
      games_{.size = sides_[0].ga->batch_size(),
             .peer_rounds = options_.games,
             .hall_rounds = options_.hall_games},
      hall_(context.memory, context.problem, context.runs, options_.hall_of_fame, opponent_dim_),
      best_(context.memory, context.problem, context.runs, 1) {
  if (sides_[1].ga->batch_size() != games_.size)
    section.fail("opponents", "needs as large a batch as the solutions have");
  if (i64{games_.size} * (options_.games + 2 * options_.hall_games) >= max_batch_size)
    section.fail("games", "those of a generation add up to over " + std::to_string(max_batch_size));
}

Games Coevolution::games_in(const Batch& batch) const {
  Games games = games_;
  games.batch = batch;
  games.hall = hall_.view();
  for (int side = 0; side < 2; ++side) games.sides[side] = sides_[side].batch.view();
  return games;
}

ChunkPlan Coevolution::prepare(std::span<const Run> /*runs*/, int generations) {
  ChunkPlan plan;
  for (const Side& side : sides_) {
    std::vector<Run> own_runs = side.batch.runs.download();
    // A run that has stopped may be resumed.
    for (Run& run : own_runs) run.stop = Stop::none;
    const ChunkPlan own = side.ga->prepare(own_runs, generations);
    plan = {plan.changed || own.changed, std::min(plan.most_generations, own.most_generations)};
  }
  return plan;
}

void Coevolution::ask(const Batch& batch) {
  const Games games = games_in(batch);
  launch(context_.device, FollowRuns{games}, {context_.runs, 1});
  for (const Side& side : sides_) side.ga->ask(side.batch.view());
  launch(context_.device, PairPlayers{games, {sides_[0].ga->ranked(), sides_[1].ga->ranked()}},
         {context_.runs, batch_size()});
}

void Coevolution::tell(const Batch& batch) {
  const Games games = games_in(batch);
  launch(context_.device, ScorePlayers{games}, {context_.runs, games.size});
  for (const Side& side : sides_) side.ga->tell(side.batch.view());
  launch(context_.device,
         CloseGames{games, options_.hall_of_fame, best_.view(),
                    context_.metrics.current_from(first_metric_)},
         {context_.runs, 1});
}

void Coevolution::state(State& state) {
  hall_.state(state, "hall_of_fame");
  best_.state(state, "champion");
  for (const Side& side : sides_) {
    Within own(state, &side == sides_ ? "solutions/" : "opponents/");
    side.batch.counters(own);
    side.ga->state(own);
  }
}

}  // namespace ecotope

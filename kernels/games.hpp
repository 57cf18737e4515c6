// Competitive coevolution (Hillis 1990; Rosin and Belew 1997). Solutions and opponents evolve in
// batches of their own; the problem's batch holds games between them.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/core/batch.hpp"

namespace ecotope {

/// A round is `size` rows. In the first `peer_rounds` the two sides meet; then for `hall_rounds`
/// each the solutions, and the opponents, meet one of the hall of fame. The last row holds both
/// champions, and is the solution's exam.
struct Games {
  Batch batch;
  Batch sides[2];
  Population hall;  ///< past last rows
  int size, peer_rounds, hall_rounds;

  ECOTOPE_FN int exam_row() const { return size * (peer_rounds + 2 * hall_rounds); }
  ECOTOPE_FN int first_column(int side) const {
    return side == 0 ? 0 : first_hidden_gene(batch.dim);
  }
};

/// Each side has a run of its own, with another seed.
struct FollowRuns {
  static constexpr Shape shape = Shape::item;
  Games games;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    Run& state = games.batch.runs[run];
    state.live = games.exam_row() + 1;
    for (int side = 0; side < 2; ++side) {
      Run& own = games.sides[side].runs[run];
      own.stop = state.stop;
      if (!state.active()) continue;
      own.seed = state.seed ^ static_cast<u64>(side + 1) << 62;
      own.generation = state.generation;
    }
  }
};

struct PairPlayers {
  static constexpr Shape shape = Shape::item;
  Games games;
  Population ranked[2];

  ECOTOPE_FN void operator()(int run, int row) const {
    const Run& state = games.batch.runs[run];
    if (!state.active()) return;
    const int round = row / games.size;
    const bool exam = row == games.exam_row();
    const Columns<float> genes = games.batch.genes(run, row);
    ECOTOPE_UNROLL
    for (int side = 0; side < 2; ++side) {
      const Batch& own = games.sides[side];
      const int first = games.first_column(side);
      const int hall_round = round - games.peer_rounds - (1 - side) * games.hall_rounds;
      const float* veteran = nullptr;
      if (exam && ranked[side].count[run] > 0) {
        veteran = ranked[side].genes_of(run, 0);
      } else if (!exam && hall_round >= 0 && hall_round < games.hall_rounds &&
                 games.hall.count[run] > 0) {
        Draws draws(state.random<float>(round, Purpose::lottery));
        veteran = games.hall.genes_of(run, draws.below(games.hall.count[run])) + first;
      }
      const int shift = side == 1 && round < games.peer_rounds ? round : 0;
      const Columns<float> child = own.genes(run, (row + shift) % games.size % own.runs[run].live);
      for (int i = 0; i < own.dim; ++i)
        genes[first + i] = veteran != nullptr ? veteran[i] : child[i];
    }
    genes[games.batch.genes.columns - 1] = exam ? 0.0f : 1.0f;
  }
};

/// A player's fitness is its mean result; an opponent gains what a solution loses.
struct ScorePlayers {
  static constexpr Shape shape = Shape::item;
  Games games;

  ECOTOPE_FN void operator()(int run, int player) const {
    if (!games.batch.runs[run].active()) return;
    ECOTOPE_UNROLL
    for (int side = 0; side < 2; ++side) {
      double sum = 0, played = 0;
      for (int game = 0; game < games.peer_rounds + games.hall_rounds; ++game) {
        const bool with_peer = game < games.peer_rounds;
        const int round = with_peer ? game : game + side * games.hall_rounds;
        const int shift = with_peer && side == 1 ? games.size - game % games.size : 0;
        const int row = round * games.size + (player + shift) % games.size;
        if (!games.batch.valid(run, row)) continue;
        sum += games.batch.objectives(run, row)[0];
        ++played;
      }
      if (Run& own = games.sides[side].runs[run]; player == 0) own.evaluations += own.live;
      games.sides[side].objectives(run, player)[0] = (side == 0 ? sum : -sum) / played;
    }
  }
};

struct GameMetrics {
  double obj_max, exam, game_mean;
};

/// The champions enter the hall of fame, which forgets its oldest when it is full.
struct CloseGames {
  static constexpr Shape shape = Shape::team;
  Games games;
  int hall_size;
  Population best;
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Batch& batch = games.batch;
    Run& state = batch.runs[run];
    if (!state.active()) return;
    const int row = games.exam_row();
    const auto none = static_cast<double>(not_a_number());
    const double valid = team.sum(row, [&](int i) { return batch.valid(run, i) ? 1.0 : 0.0; });
    const double sum = team.sum(
        row, [&](int i) { return batch.valid(run, i) ? batch.objectives(run, i)[0] : 0.0; });
    const bool examined = batch.valid(run, row);
    const double exam = examined ? batch.objectives(run, row)[0] : none;
    const bool record = examined && (best.count[run] == 0 || exam > best.objective_of(run, 0));
    const int filled = games.hall.count[run];
    if (examined) {
      const int slot = filled < hall_size ? filled : static_cast<int>(state.generation % hall_size);
      enter(team, run, games.hall, slot, slot);
    }
    if (record) enter(team, run, best, 0, -1);
    team.once([&] {
      state.invalid += row - static_cast<i64>(valid) + (examined ? 0 : 1);
      if (record) state.improved_at = state.evaluations_after_batch();
      *reinterpret_cast<GameMetrics*>(metrics[run]) = {
          best.count[run] > 0 ? best.objective_of(run, 0) : none, exam, sum / valid};
    });
  }

 private:
  template <class Team>
  ECOTOPE_FN void enter(const Team& team, int run, const Population& to, int slot,
                        int index) const {
    team.for_each(to.stride / 4, [&](int quad) {
      to.quads_of(run, slot)[quad] = games.batch.gene_quad(run, games.exam_row(), 4 * quad);
    });
    team.once([&] {
      to.copy_scores(run, slot, games.batch, games.exam_row());
      to.index[run][slot] = index;
      to.count[run] = max(to.count[run], slot + 1);
    });
  }
};

}  // namespace ecotope

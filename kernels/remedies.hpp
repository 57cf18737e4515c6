// What a population does about a change.
#pragma once

#include "kernels/core/double_math.hpp"
#include "kernels/core/greatest.hpp"
#include "kernels/start.hpp"

namespace ecotope {

/// After a change the first rows are the memory and the elites, to be evaluated again. In a diploid
/// population the recessive strand is hidden, and every second child then expresses that one
/// instead.
struct Recall {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  Population memory, population;
  int elites;
  bool diploid;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Run& state = batch.runs[run];
    if (!state.active() || !state.stale) return;
    const int remembered = min(memory.count[run], state.live);
    const int recalled = min(remembered + min(elites, population.count[run]), state.live);
    team.for_each(recalled, batch.genes.columns, [&](int row, int gene) {
      batch.genes(run, row)[gene] = row < remembered
                                        ? memory.genes_of(run, row)[gene]
                                        : population.genes_of(run, row - remembered)[gene];
    });
    team.for_each(diploid ? (state.live - recalled) / 2 : 0, batch.dim, [&](int pair, int gene) {
      const Columns<float> genes = batch.genes(run, recalled + 2 * pair);
      const float dominant = genes[gene];
      genes[gene] = genes[first_hidden_gene(batch.dim) + gene];
      genes[first_hidden_gene(batch.dim) + gene] = dominant;
    });
  }
};

/// Branke 1999. Until the memory is full it gains the best solution now and then. After that the
/// best replaces the entry most like it, if it is better.
struct Remember {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  Population memory, population;
  int size, every;
  const GeneRange* ranges;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Run& state = batch.runs[run];
    if (!state.active() || state.spoiled) return;
    const int count = memory.count[run];
    team.for_each(state.stale ? min(count, state.live) : 0, [&](int k) {
      memory.copy_scores(run, k, batch, k);
      if (!batch.valid(run, k)) memory.objective_of(run, k) = -wide::infinity();
    });
    if (population.count[run] == 0) return;
    int slot = first_greatest(team, 0, count, [&](int k) { return -distance(run, k); });
    if (count < size && (state.generation + 1) % every == 0 &&
        (slot < 0 || distance(run, slot) > 0)) {
      slot = count;
    } else if (count < size || memory.objective_of(run, slot) >= population.objective_of(run, 0)) {
      return;
    }
    team.for_each(batch.genes.columns, [&](int gene) {
      memory.genes_of(run, slot)[gene] = population.genes_of(run, 0)[gene];
    });
    team.once([&] {
      memory.copy_scores(run, slot, population, 0);
      memory.count[run] = max(count, slot + 1);
    });
  }

 private:
  ECOTOPE_FN double distance(int run, int entry) const {
    float squares = 0;
    for (int gene = 0; gene < batch.dim; ++gene) {
      const GeneRange range = ranges[gene];
      const float gap = memory.genes_of(run, entry)[gene] - population.genes_of(run, 0)[gene];
      const float share = gap == 0.0f   ? 0.0f
                          : range.whole ? 1.0f
                                        : gap / (range.upper - range.lower);
      squares = fma(share, share, squares);
    }
    return static_cast<double>(min(squares, 1e30f));
  }
};

struct Excitement {
  static constexpr int window = 5;
  double generations_left;
  double bests[window];  ///< of the last generations
};

/// Cobb 1990. The mutation rate is high for some generations after a change or, if changes go
/// unnoticed, after the running mean of the children's best has fallen.
struct Hypermutate {
  static constexpr Shape shape = Shape::team;
  Batch batch;
  Excitement* excitements;
  int generations;
  bool by_decline;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Run& state = batch.runs[run];
    if (!state.active()) return;
    const int best = by_decline
                         ? first_greatest(team, 0, state.live,
                                          [&](int row) { return batch.objectives(run, row)[0]; })
                         : -1;
    team.once([&] {
      Excitement& own = excitements[run];
      own.generations_left = state.stale ? generations - 1 : max(own.generations_left - 1, 0.0);
      if (best < 0) return;
      double& oldest = own.bests[state.generation % Excitement::window];
      if (state.generation >= Excitement::window && batch.objectives(run, best)[0] < oldest)
        own.generations_left = generations;
      oldest = batch.objectives(run, best)[0];
    });
  }
};

struct SetMutationRates {
  static constexpr Shape shape = Shape::item;
  const Run* runs;
  const Excitement* excitements;
  float high_rate;
  float* rates;

  ECOTOPE_FN void operator()(int run, int /*unused*/) const {
    rates[run] = runs[run].stale || excitements[run].generations_left > 0 ? high_rate : -1.0f;
  }
};

}  // namespace ecotope

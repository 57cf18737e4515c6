// Mori, Kita and Nishikawa 1996. The population is filled one at a time, each time with the
// candidate that leaves the least free energy, -mean objective - T H. H is the entropy of the
// genes' values. With g(c) = (c + 1) ln(c + 1) - c ln c for a value that c members have, that is
// the candidate with the greatest objective - T sum of g. It may be chosen again.
#pragma once

#include "kernels/core/double_math.hpp"
#include "kernels/start.hpp"
#include "kernels/survival.hpp"

namespace ecotope {

struct ChooseByFreeEnergy {
  static constexpr Shape shape = Shape::team;
  static constexpr int searchers = 2 * max_lanes;
  const Run* runs;
  Population pool;
  int dim, capacity;  ///< the latter a multiple of `searchers`
  int size;
  int bins;  ///< of a real gene, and the most values of any
  int values;
  const GeneRange* ranges;
  const float* c_log_c;
  double entropy_target;  ///< as a share of the greatest; below 0 to keep the temperature
  double* temperatures;
  PerRun<float> tables;  ///< the candidates' scores, and their values of each gene
  PerRun<int> counts;    ///< for each gene and value
  PerRun<float> costs;   ///< for each gene: the chosen value, and what it now costs more
  PerRun<int> order;
  PerRun<double> metrics;

  struct Best {
    float scores[searchers], members[searchers];
    int member;
  };

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const int count = pool.count[run];
    if (count == 0) return;
    tabulate(team, run, count);
    const auto temperature = static_cast<float>(temperatures[run]);
    Best& best = *team.template scratch<Best>();
    for (int place = 0; place < size; ++place) {
      team.for_lanes(searchers, [&](auto lanes, int lane) {
        charge_and_search(lanes, run, lane, count, best);
      });
      team.once([&] {
        int winner = 0;
        for (int lane = 1; lane < searchers; ++lane)
          winner = best.scores[lane] > best.scores[winner] ? lane : winner;
        order[run][place] = best.member = static_cast<int>(best.members[winner]);
      });
      team.for_each(dim, [&](int gene) {
        const float value = costs[run][gene] = column(run, 1 + gene)[best.member];
        const int c = counts[run][gene * values + static_cast<int>(value)]++;
        costs[run][dim + gene] =
            temperature * (c_log_c[c + 2] - 2.0f * c_log_c[c + 1] + c_log_c[c]);
      });
    }
    regulate(team, run);
  }

 private:
  ECOTOPE_FN float* column(int run, int which) const { return tables[run] + i64{which} * capacity; }
  ECOTOPE_FN int values_of(int gene) const {
    return ranges[gene].whole ? min(static_cast<int>(ranges[gene].upper) + 1, values) : bins;
  }

  template <class Team>
  ECOTOPE_FN void tabulate(const Team& team, int run, int count) const {
    const double top = pool.objective_of(
        run, first_greatest(team, 0, count, [&](int i) { return pool.objective_of(run, i); }));
    team.for_each(round_up(count, searchers), [&](int i) {
      column(run, 0)[i] =
          i < count ? static_cast<float>(max(pool.objective_of(run, i) - top, -1e30)) : -infinity();
    });
    team.for_each(dim, count, [&](int gene, int i) {
      const GeneRange range = ranges[gene];
      const float x = pool.genes_of(run, i)[gene];
      const float bin = range.whole ? x
                                    : (x - range.lower) / max(range.upper - range.lower, 1e-30f) *
                                          static_cast<float>(bins);
      column(run, 1 + gene)[i] = static_cast<float>(
          static_cast<int>(min(max(bin, 0.0f), static_cast<float>(values_of(gene) - 1))));
    });
    team.for_each(dim * values, [&](int i) { counts[run][i] = 0; });
    team.for_each(2 * dim, [&](int i) { costs[run][i] = 0.0f; });
  }

  template <class Real>
  ECOTOPE_FN void charge_and_search(Lanes<Real> lanes, int run, int lane, int count,
                                    Best& best) const {
    Real highest = -infinity(), member = 0.0f;
    for (int i = lane; i < round_up(count, searchers); i += searchers) {
      Real score = lanes.load(column(run, 0) + i);
      for (int gene = 0; gene < dim; ++gene)
        score -= select(lanes.load(column(run, 1 + gene) + i) == costs[run][gene],
                        costs[run][dim + gene], 0.0f);
      store(column(run, 0) + i, score);
      member = select(score > highest, to_real(lanes.count_from(i)), member);
      highest = max(score, highest);
    }
    store(best.scores + lane, highest);
    store(best.members + lane, member);
  }

  /// The temperature rises while the entropy is below its target.
  template <class Team>
  ECOTOPE_FN void regulate(const Team& team, int run) const {
    const double crowding =
        team.sum(dim * values, [&](int i) { return static_cast<double>(c_log_c[counts[run][i]]); });
    const double greatest = team.sum(
        dim, [&](int gene) { return wide::log(1.0 * max(min(values_of(gene), size), 2)); });
    const double entropy = (dim * static_cast<double>(c_log_c[size]) - crowding) / size / greatest;
    team.once([&] {
      pool.count[run] = size;
      double& temperature = temperatures[run];
      if (entropy_target >= 0)
        temperature =
            wide::clamp(temperature * wide::exp(2 * (entropy_target - entropy)), 1e-20, 1e20);
      metrics[run][0] = temperature;
      metrics[run][1] = entropy;
    });
  }
};

}  // namespace ecotope

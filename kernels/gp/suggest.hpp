// Maximises LogEI: random candidates, then gradient ascent from the best of each group of them.
// Several suggestions at once, and pending trials, are believed to turn out as predicted
// (Ginsbourger, Le Riche and Carraro 2010).
#pragma once

#include "kernels/gp/acquisition.hpp"

namespace ecotope::gp {

struct Suggest {
  static constexpr Shape shape = Shape::team;
  Surrogate surrogate;
  Batch batch;
  int rows;
  int design_size;
  bool latin;
  bool learns_noise;
  bool suggests;  ///< otherwise the one row is the incumbent
  const i64* turns;
  PerRun<int> chosen;
  PerRun<double> workspace;
  PerRun<double> solutions;  ///< row-major, in the user's units

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    if (!batch.runs[run].active()) return;
    const Observations& seen = surrogate.seen;
    const Plan& plan = surrogate.plans[run];
    const Acquisition acquisition(surrogate, run, workspace[run]);
    const bool modelled = acquisition.gp.status.size > 0 && acquisition.gp.status.failed == 0;
    double incumbent = 0;
    const int best = modelled ? find_incumbent(team, run, acquisition, incumbent) : -1;
    const int first_row = best >= 0 && (plan.repeats_best != 0 || !suggests) ? 1 : 0;

    // First come the trials that are pending, and then the new rows.
    for (int row = plan.first_present - seen.count(run); row < rows; ++row) {
      double* x =
          row < 0 ? seen.inputs(run, seen.count(run) + row) : solutions[run] + i64{row} * seen.dim;
      if (row < 0) {
        if (!suggests || !seen.pending(run, seen.count(run) + row)) continue;
      } else if (row < first_row) {
        team.for_each(seen.dim, [&](int d) {
          const Axis& axis = surrogate.axes[d];
          const double old = seen.inputs(run, best)[d];
          x[d] = suggests ? wide::clamp(old, axis.lower, axis.upper) : old;
        });
      } else if (best < 0 || row - first_row < plan.design_left) {
        team.for_each(seen.dim, [&](int d) {
          x[d] = design(run, seen.count(run) - plan.first_present + row, d);
        });
      } else {
        // Without a margin, the search would polish one optimum to no end, and the next epoch
        // would know nothing of the rest.
        maximize(team, run, row, acquisition, best,
                 incumbent + (plan.first_present > 0 ? 1e-3 : 1e-5));
      }
      if (best < 0 || row + 1 == rows) continue;
      team.for_each(block, [&](int i) { surrogate.place(x, 0, acquisition.points.row(i), block); });
      incumbent = max(incumbent, acquisition.believe(team));
    }
    team.for_each(rows, seen.dim, [&](int row, int d) {
      batch.genes(run, row)[d] = static_cast<float>(solutions[run][i64{row} * seen.dim + d]);
    });
    team.once([&] { batch.runs[run].live = rows; });
  }

 private:
  /// The whole box, or a trust region as wide as the incumbent's neighbours lie.
  struct Box {
    const Suggest& kernel;
    int run;

    ECOTOPE_FN double end(int d, double side) const {
      const Surrogate& own = kernel.surrogate;
      const Plan& plan = own.plans[run];
      if (own.axes[d].lower == own.axes[d].upper) return 0;
      if (plan.local == 0) return max(side, 0.0);
      return wide::clamp(
          own.axes[d].to_unit(own.seen.inputs(run, plan.centre)[d]) + side * plan.radius, 0, 1);
    }
    ECOTOPE_FN double lower(int d) const { return end(d, -1); }
    ECOTOPE_FN double upper(int d) const { return end(d, 1); }
  };

  ECOTOPE_FN static double uniform(u32 word) { return (word + 0.5) * 0x1p-32; }

  /// A Latin hypercube gives each point the stratum of its rank among random numbers.
  ECOTOPE_FN double design(int run, int number, int d) const {
    const auto stream = [&](int point) {
      return Draws({batch.runs[run].seed, i64{surrogate.plans[run].first_present} << 12 | d, point,
                    Purpose::start});
    };
    Draws own = stream(number);
    const u32 word = own.word();
    const int size = latin ? design_size : 1, first = number / size * size;
    int stratum = 0;
    for (int other = first; other < first + size; ++other)
      stratum += stream(other).word() < word ? 1 : 0;
    const Axis& axis = surrogate.axes[d];
    // The end values of a stepped input get their full share.
    const double margin = axis.step > 0 && !axis.logarithmic && axis.upper > axis.lower
                              ? 0.5 * axis.step / (axis.upper - axis.lower)
                              : 0;
    return axis.from_unit((stratum + uniform(own.word())) / size * (1 + 2 * margin) - margin);
  }

  /// The best observation: by its value in this epoch or, with noise or none yet, by the posterior.
  template <class Team>
  ECOTOPE_FN int find_incumbent(const Team& team, int run, const Acquisition& acquisition,
                                double& value) const {
    const Observations& seen = surrogate.seen;
    const Plan& plan = surrogate.plans[run];
    const Process& gp = acquisition.gp;
    const int from = surrogate.model == Model::ignore ? plan.first : plan.first_current;
    int best = surrogate.noisy ? -1 : first_greatest(team, from, plan.end, [&](int i) {
      return seen.value(run, i);
    });
    if (best >= 0) {
      value = (seen.value(run, best) - gp.status.offset) / gp.status.scale;
      return best;
    }
    for (int first = 0; first < gp.status.size; first += team_size) {
      const int count = min(team_size, gp.status.size - first);
      const int* sample = chosen[run] + first;
      team.for_each(round_up(count, block), [&](int k) {
        surrogate.place(seen.inputs(run, sample[min(k, count - 1)]), 0, acquisition.points.row(k),
                        block);
      });
      acquisition.score_by_mean(team, count);
      const int k = first_greatest(team, 0, count, [&](int i) {
        return is_finite(seen.value(run, sample[i])) ? acquisition.scores[i] : wide::not_a_number();
      });
      if (k < 0 || (best >= 0 && acquisition.scores[k] <= value)) continue;
      best = sample[k];
      value = acquisition.scores[k];
    }
    return best;
  }

  /// Five groups are spread over the box. The others lie ever closer around the best observation.
  template <class Team>
  ECOTOPE_FN void draw_candidates(const Team& team, int run, int row,
                                  const Acquisition& acquisition, int count, int best) const {
    const Process& gp = acquisition.gp;
    const int dim = surrogate.seen.dim, spread = count / block * 5;
    team.for_each(dim, divide_up(count, 4), [&](int d, int quad) {
      Random<float> random(batch.runs[run].seed, turns[run], quad, Purpose::mutation);
      random.seek(row * dim + d);
      u32 words[4];
      random.bits(words);
      const Box box{*this, run};
      const double lower = box.lower(d), upper = box.upper(d);
      const double centre = surrogate.axes[d].to_unit(surrogate.seen.inputs(run, best)[d]);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int k = 4 * quad + i, group = k / (count / block);
        const double reach =
            min(upper - lower, 1 / gp.inverse_lengths()[d]) * (group == 5   ? 1
                                                               : group == 6 ? 0.25
                                                                            : 0.04);
        const double unit =
            d == 0 && k < spread ? (k + uniform(words[i])) / spread : uniform(words[i]);
        acquisition.points(k, d) = k < spread
                                       ? lower + unit * (upper - lower)
                                       : wide::clamp(centre + reach * (2 * unit - 1), lower, upper);
      }
    });
    team.for_each(gp.dim > dim ? count : 0, [&](int k) { acquisition.points(k, dim) = 0; });
  }

  template <class Team>
  ECOTOPE_FN void maximize(const Team& team, int run, int row, const Acquisition& acquisition,
                           int around, double incumbent) const {
    const Blocked& points = acquisition.points;
    double* scores = acquisition.scores;
    const int dim = surrogate.seen.dim, count = Acquisition::candidates(dim);
    draw_candidates(team, run, row, acquisition, count, around);
    for (int round = 0; round < 2; ++round) {
      const int first = round == 0 ? 0 : count, size = round == 0 ? count : block;
      for (int d = 0; d < dim; ++d) {
        const Axis& axis = surrogate.axes[d];
        if (axis.step == 0) continue;
        team.for_each(size, [&](int k) {
          points(first + k, d) = axis.to_unit(axis.from_unit(points(first + k, d)));
        });
      }
      acquisition.score_by_improvement(team, first, size, incumbent);
      if (round == 1) break;
      team.for_each(block, [&](int group) {
        int best = group * (count / block);
        for (int k = best; k < (group + 1) * (count / block); ++k)
          best = scores[k] > scores[best] ? k : best;
        for (int d = 0; d < acquisition.gp.dim; ++d) points(count + group, d) = points(best, d);
      });
      acquisition.climb(team, count, dim == 1 ? 8 : 24, incumbent, Box{*this, run});
    }
    take_best_new(team, run, row, acquisition, count + block);
  }

  /// A point is tried again within an epoch only under real noise, or if no other is left.
  template <class Team>
  ECOTOPE_FN void take_best_new(const Team& team, int run, int row, const Acquisition& acquisition,
                                int count) const {
    const Observations& seen = surrogate.seen;
    const Process& gp = acquisition.gp;
    const int first = surrogate.plans[run].first_present, old = seen.count(run) - first;
    const bool replicates = surrogate.noise > 0 || (learns_noise && gp.theta()[gp.noise()] > -3);
    double* x = solutions[run] + i64{row} * seen.dim;
    const auto score_of = [&](int k) { return acquisition.scores[k]; };
    const auto take = [&](int k) {
      team.for_each(seen.dim,
                    [&](int d) { x[d] = surrogate.axes[d].from_unit(acquisition.points(k, d)); });
    };
    const auto is_taken = [&](int i) {
      if (i < old)
        return seen.same_place(run, first + i, x) &&
               !(replicates && is_finite(seen.value(run, first + i)));
      bool same = true;
      for (int d = 0; d < seen.dim; ++d)
        same &= solutions[run][i64{i - old} * seen.dim + d] == x[d];
      return same;
    };
    const int favourite = first_greatest(team, 0, count, score_of);
    for (int k = favourite; k >= 0; k = first_greatest(team, 0, count, score_of)) {
      take(k);
      if (team.sum(old + row, [&](int i) { return is_taken(i) ? 1.0 : 0.0; }) == 0) return;
      team.once([&] { acquisition.scores[k] = wide::not_a_number(); });
    }
    take(max(favourite, 0));
  }
};

}  // namespace ecotope::gp

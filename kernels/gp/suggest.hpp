// Maximises LogEI: random candidates, then gradient ascent from the best of each group of them.
// Several suggestions at once, and pending trials, are believed to turn out as predicted
// (Ginsbourger, Le Riche and Carraro 2010).
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/gp/improvement.hpp"
#include "kernels/gp/models.hpp"

namespace ecotope::gp {

/// One run's surrogate, and room to work in. Values are in its process's standardised units.
class Acquisition {
 public:
  ECOTOPE_FN static int candidates(int dim) { return dim <= 2 ? team_size : 2 * team_size; }
  ECOTOPE_FN static i64 workspace_size(Layout layout) {
    return i64{2 * team_size + 5 * block} * (layout.dim + 1) + i64{team_size} * layout.capacity;
  }

  ECOTOPE_FN Acquisition(const Surrogate& surrogate, int run, double* workspace)
      : gp(surrogate.processes(run, 0)),
        points{workspace, gp.dim},
        scores(points.row(2 * team_size + 4 * block)),
        surrogate_(surrogate),
        run_(run),
        solved_{scores + 2 * team_size + block, gp.capacity} {}

  template <class Double>
  ECOTOPE_FN Double earlier_surfaces(const double* point) const {
    return surrogate_.surfaces_at<Double>(run_, 1, point) / gp.status.scale;
  }

  /// The posterior means of the first `count` points.
  template <class Team>
  ECOTOPE_FN void score_by_mean(const Team& team, int count) const {
    team.for_doubles(round_up(count, block), [&]<class Double>(Lanes<Double> /*lanes*/, int i) {
      store(scores + i,
            gp.mean_at<Double>(points.row(i)) + earlier_surfaces<Double>(points.row(i)));
    });
  }

  template <class Team>
  ECOTOPE_FN void score_by_improvement(const Team& team, int first, int count,
                                       double incumbent) const {
    for (int done = 0; done < count; done += team_size) {
      team.for_doubles(
          min(team_size, count - done), [&]<class Double>(Lanes<Double> /*lanes*/, int i) {
            Double unused;
            store(scores + first + done + i, improvement<Double>(points.row(first + done + i),
                                                                 solved_.row(i), incumbent, unused)
                                                 .logarithm);
          });
    }
  }

  /// Moves the eight points from `first` on uphill, within [lower, upper], by the signs of their
  /// gradients (Rprop). The three blocks after them are its own.
  template <class Team, class Box>
  ECOTOPE_FN void climb(const Team& team, int first, int steps, double incumbent, Box box) const {
    team.for_doubles(block, [&]<class Double>(Lanes<Double> lanes, int i) {
      double *best = points.row(first + i), *point = points.row(first + block + i);
      double *gradient = points.row(first + 2 * block + i),
             *stride = points.row(first + 3 * block + i);
      for (int d = 0; d < gp.dim; ++d) {
        store(point + i64{d} * block, lanes.load(best + i64{d} * block));
        store(stride + i64{d} * block, Double(0.0));
      }
      Double highest = -wide::infinity();
      for (int step = 0; step < steps; ++step) {
        const Double value = ascent_direction<Double>(point, solved_.row(i), incumbent, gradient);
        const auto higher = highest < value;
        highest = select(higher, value, highest);
        for (int d = 0; d < surrogate_.seen.dim; ++d) {
          const i64 at = i64{d} * block;
          const Double x = lanes.load(point + at), slope = lanes.load(gradient + at),
                       last = lanes.load(stride + at);
          const Double sign = select(slope < Double(0.0), Double(-1.0), Double(1.0));
          const double width = box.upper(d) - box.lower(d);
          const Double next =
              step == 0 ? sign * (0.05 * min(width, 1 / gp.inverse_lengths()[d]))
                        : last * select(last * sign < Double(0.0), Double(-0.5), Double(1.2));
          store(best + at, select(higher, x, lanes.load(best + at)));
          store(stride + at, next);
          store(point + at, wide::clamp(x + next, box.lower(d), box.upper(d)));
        }
      }
    });
  }

  /// Adds the first point to the process, at its mean, and returns that.
  template <class Team>
  ECOTOPE_FN double believe(const Team& team) const {
    score_by_mean(team, 1);
    const double mean = scores[0];
    const int size = gp.status.size;
    if (size == gp.capacity) return mean;
    team.once([&] {
      for (int d = 0; d < gp.dim; ++d) gp.input(d)[size] = points(0, d);
      gp.column(Layout::y)[size] = mean - earlier_surfaces<double>(points.row(0));
      gp.column(Layout::diagonal)[size] = gp.status.signal * (1 + 100 * gp.status.jitter);
      for (int i = size; i < round_up(size + 1, block); ++i) gp.column(Layout::alpha)[i] = 0;
      ++gp.status.size;
    });
    gp.factorize(team, size / block * block, {});
    return mean;
  }

  Process gp;
  Blocked points;
  double* scores;

 private:
  template <class Double>
  ECOTOPE_FN Improvement<Double> improvement(const double* point, double* solved, double incumbent,
                                             Double& deviation) const {
    const Prediction<Double> posterior = gp.predict<Double>(point, solved);
    deviation = sqrt(max(posterior.variance, Double(1e-4 * gp.status.jitter * gp.status.signal)));
    return log_improvement(posterior.mean + earlier_surfaces<Double>(point) - incumbent, deviation);
  }

  /// With v = L^-1 k and z = L^-1 y, the mean is v'z and the variance s^2 - v'v.
  template <class Double>
  ECOTOPE_FN Double ascent_direction(const double* point, double* solved, double incumbent,
                                     double* gradient) const {
    Double deviation;
    const Improvement<Double> gain = improvement<Double>(point, solved, incumbent, deviation);
    const Double by_solved = -gain.by_deviation / deviation;
    for (int d = 0; d < gp.dim; ++d) store(gradient + i64{d} * block, Double(0.0));
    for (int item = 0; item < surrogate_.processes.count; ++item) {
      const Process process = surrogate_.processes(run_, item);
      const int padded = process.status.padded();
      const Double by_mean = gain.by_mean * (process.status.scale / gp.status.scale);
      for (int first = padded - block; first >= 0; first -= block) {
        Eight<Double> weights;
        if (item == 0) {
          weights = Eight<Double>::load(solved, first);
          for_block([&](int c) {
            weights.at[c] =
                fma(weights.at[c], by_solved, by_mean * gp.whitened()[i64{first + c} * block]);
          });
          gp.factor().backward(weights, solved, padded, first);
          weights.save(solved, first);
        } else {
          for_block(
              [&](int c) { weights.at[c] = by_mean * process.column(Layout::alpha)[first + c]; });
        }
        process.add_gradient(point, first, weights, gradient);
      }
    }
    return gain.logarithm;
  }

  const Surrogate& surrogate_;
  int run_;
  Blocked solved_;
};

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

/// The posterior at the present time, in the user's units, for Blocked points in those units.
struct ReadSurrogate {
  static constexpr Shape shape = Shape::item;
  Surrogate surrogate;
  const double* inputs;  ///< row-major
  Blocked points, solved;
  double* out;  ///< each point's mean and standard deviation

  ECOTOPE_FN void operator()(int run, int i) const {
    const Process gp = surrogate.processes(run, 0);
    surrogate.place(inputs + i64{i} * surrogate.seen.dim, 0, points.row(i), block);
    const Prediction<double> posterior = gp.predict<double>(points.row(i), solved.row(i));
    out[i64{2} * i] = gp.status.offset + gp.status.scale * posterior.mean +
                      surrogate.surfaces_at<double>(run, 1, points.row(i));
    out[i64{2} * i + 1] = gp.status.scale * sqrt(posterior.variance);
  }
};

struct EgoMetrics {
  double obj_max, model_size, noise_level, jitter;
};

/// Takes the evaluated batch, and keeps the fit for the next one.
struct Observe {
  static constexpr Shape shape = Shape::team;
  Surrogate surrogate;
  Batch batch;
  PerRun<double> solutions;
  Memories memories;
  bool learns_noise;
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    Run& state = batch.runs[run];
    if (!state.active()) return;
    const Observations& seen = surrogate.seen;
    const int first = seen.count(run), end = first + state.live;
    // A row's time is that of its last sample.
    const i64 last_sample = state.evaluations_after_batch() - state.live;
    team.for_each(state.live, [&](int row) {
      const int i = first + row;
      for (int d = 0; d < seen.dim; ++d) {
        seen.inputs(run, i)[d] = solutions[run][i64{row} * seen.dim + d];
        seen.rows.genes_of(run, i)[d] = batch.genes(run, row)[d];
      }
      const i64 epoch = state.epoch_of(last_sample + row);
      seen.time(run, i) = static_cast<double>(epoch);
      seen.rows.index[run][i] = static_cast<int>(epoch);
      seen.rows.copy_scores(run, i, batch, row);
      if (batch.valid(run, row)) return;
      seen.rows.objective_of(run, i) = wide::not_a_number();
      for (int axis = 0; axis < seen.rows.measure_dim; ++axis)
        seen.rows.measures_of(run, i)[axis] = not_a_number();
      team.add(&state.invalid, 1);
    });
    team.once([&] { seen.rows.count[run] = end; });
    const int best = first_greatest(team, seen.first_from(run, seen.time(run, end - 1)), end,
                                    [&](int i) { return seen.value(run, i); });

    const Process gp = surrogate.processes(run, 0);
    const bool fitted = gp.status.size > 1 && gp.status.failed == 0;
    double* memory = memories.of(run, gp, surrogate.plans[run].local);
    team.for_each(fitted ? gp.parameters() : 0, [&](int p) { memory[2 + p] = gp.theta()[p]; });
    team.once([&] {
      if (fitted) {
        memory[0] = 1;
        memory[1] = gp.status.scale;
      }
      if (best >= first) state.improved_at = state.evaluations_after_batch();
      const double learned =
          fitted ? gp.status.scale * wide::exp(0.5 * gp.theta()[gp.noise()]) : wide::not_a_number();
      *reinterpret_cast<EgoMetrics*>(metrics[run]) = {
          best >= 0 ? seen.value(run, best) : wide::not_a_number(),
          static_cast<double>(gp.status.size), learns_noise ? learned : surrogate.noise,
          gp.status.jitter};
    });
  }
};

}  // namespace ecotope::gp

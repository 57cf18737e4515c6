// Reads a surrogate: its posterior, and LogEI with its gradient.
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
        solved_{scores + i64{2} * team_size + block, gp.capacity} {}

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

}  // namespace ecotope::gp

// Fits hyperparameters: BFGS within bounds, on the likelihood times a log-normal prior for each.
#pragma once

#include "kernels/gp/likelihood.hpp"

namespace ecotope::gp {

struct Prior {
  double centre, precision, lowest, highest;
};

/// It grows with the root of the dimension (Hvarfner, Hellsten and Nardi 2024).
ECOTOPE_FN double typical_log_length(int dim) { return 0.5 * wide::log(0.04 * dim); }

struct FitSettings {
  Learned learned;
  bool last_is_time = false;
  double tolerance = 0.02;  ///< of the log posterior
  int cold_steps = 40, warm_steps = 10;

  ECOTOPE_FN Prior prior(const Process& gp, int p) const {
    const int space = gp.dim - (last_is_time ? 1 : 0);
    const double unit = gp.status.log_unit;
    if (p < space) return {unit + typical_log_length(space), 1.0 / 3, unit - 7, unit + 5};
    if (p < gp.dim) return {1, 0.5, -4, 7};
    if (p == gp.signal()) return {0, 0.25, -9, 12};
    return {p == gp.noise() ? -6.0 : -3.0, 0.125, -20, 3};
  }

  ECOTOPE_FN bool learns(const Process& gp, int p) const {
    return p < gp.dim         ? learned.lengths
           : p == gp.signal() ? learned.signal
           : p == gp.noise()  ? learned.noise
                              : learned.drift;
  }
};

/// Serial, and driven from outside: each `advance` takes the value at the process's
/// hyperparameters, and sets the next ones.
class Ascent {
 public:
  struct Progress {
    double best, step, slope;
    int updates;
    bool at_best, returning, done;
  };

  ECOTOPE_FN static i64 workspace_size(Layout layout) {
    return round_up(i64{layout.parameters()} * (layout.parameters() + 5), i64{block});
  }

  ECOTOPE_FN Ascent(const Process& process, const FitSettings& settings, Progress& progress,
                    double* workspace, i64 turn)
      : gp_(process),
        settings_(settings),
        progress_(progress),
        workspace_(workspace),
        count_(process.parameters()),
        turn_(turn) {}

  ECOTOPE_FN double* gradient() const { return vector(0); }

  /// With fewer than two samples there is nothing to learn.
  ECOTOPE_FN void begin() const {
    if (gp_.status.warm == 0) start_afresh(0);
    for (int p = 0; p < count_; ++p) {
      if (settings_.learns(gp_, p)) move(p, gp_.theta()[p]);
    }
    progress_ = {.best = -wide::infinity(), .returning = gp_.status.size < 2};
    gp_.status.jitter = least_jitter;
  }

  ECOTOPE_FN void advance(int evaluations) const {
    progress_.done = progress_.returning;
    if (progress_.done) return;
    const bool warm = gp_.status.warm != 0;
    const int starts = !settings_.learned.lengths ? 1 : warm ? 2 : 3;
    const double value = log_posterior();
    const bool started = evaluations > starts;
    progress_.at_best =
        evaluations == 1 ||
        value > progress_.best + (started ? 1e-4 * progress_.step * progress_.slope : 0);
    if (progress_.at_best && started) update_curvature();
    for (int p = 0; p < count_ && progress_.at_best; ++p) {
      best()[p] = gp_.theta()[p];
      best_gradient()[p] = gradient()[p];
    }
    if (progress_.at_best) progress_.best = value;
    // A warm start is tried against one cold one, in turn.
    if (evaluations < starts) return start_afresh(warm ? static_cast<int>(turn_ % 3) : evaluations);
    if (!started) reset_curvature(min(0.5, 4.0 / gp_.status.size));

    bool finished = evaluations >= (warm ? settings_.warm_steps : settings_.cold_steps);
    if (progress_.at_best || !started) {
      finished |= !choose_direction();
    } else {
      progress_.step *= 0.25;
      finished |= progress_.step * progress_.slope < 0.1 * settings_.tolerance;
    }
    progress_.done = finished && progress_.at_best;
    progress_.returning = finished;
    for (int p = 0; p < count_; ++p) {
      if (settings_.learns(gp_, p))
        move(p, best()[p] + (finished ? 0 : progress_.step * direction()[p]));
    }
  }

 private:
  ECOTOPE_FN double* vector(int which) const { return workspace_ + i64{which} * count_; }
  ECOTOPE_FN double* best() const { return vector(1); }
  ECOTOPE_FN double* best_gradient() const { return vector(2); }
  ECOTOPE_FN double* direction() const { return vector(3); }
  ECOTOPE_FN double* inverse_hessian(int row) const { return vector(5 + row); }

  ECOTOPE_FN void move(int p, double to) const {
    const Prior prior = settings_.prior(gp_, p);
    gp_.theta()[p] = wide::clamp(to, prior.lowest, prior.highest);
  }

  /// At the priors' centres, with length scales that are longer or shorter by turns.
  ECOTOPE_FN void start_afresh(int which) const {
    const double shift = which == 0 ? 0 : which == 1 ? -1.6 : 1.1;
    for (int p = 0; p < count_; ++p) {
      if (settings_.learns(gp_, p))
        move(p, settings_.prior(gp_, p).centre + (p < gp_.dim ? shift : 0));
    }
  }

  /// Also adds the priors to the gradient.
  ECOTOPE_FN double log_posterior() const {
    double value = gp_.status.log_likelihood;
    const bool sound = gp_.status.failed == 0 && is_finite(value);
    for (int p = 0; p < count_; ++p) {
      const Prior prior = settings_.prior(gp_, p);
      const double gap = gp_.theta()[p] - prior.centre;
      gradient()[p] = sound && settings_.learns(gp_, p) ? gradient()[p] - prior.precision * gap : 0;
      if (settings_.learns(gp_, p)) value -= 0.5 * prior.precision * gap * gap;
    }
    return sound ? value : -wide::infinity();
  }

  ECOTOPE_FN void reset_curvature(double diagonal) const {
    for (int p = 0; p < count_; ++p) {
      for (int q = 0; q < count_; ++q) inverse_hessian(p)[q] = p == q ? diagonal : 0;
    }
  }

  ECOTOPE_FN void update_curvature() const {
    const auto s = [&](int p) { return gp_.theta()[p] - best()[p]; };
    const auto y = [&](int p) { return s(p) == 0 ? 0 : best_gradient()[p] - gradient()[p]; };
    double* hy = vector(4);
    double sy = 0, yhy = 0;
    for (int p = 0; p < count_; ++p) {
      hy[p] = 0;
      for (int q = 0; q < count_; ++q) hy[p] += inverse_hessian(p)[q] * y(q);
      sy += s(p) * y(p);
      yhy += hy[p] * y(p);
    }
    ++progress_.updates;
    const bool curved = sy > 1e-12;
    const double rho = curved ? 1 / sy : 0;
    // Where the slope has not eased, the steps grow.
    for (int p = 0; p < count_; ++p) {
      for (int q = 0; q < count_; ++q) {
        double& entry = inverse_hessian(p)[q];
        entry +=
            curved ? rho * ((1 + rho * yhy) * s(p) * s(q) - hy[p] * s(q) - s(p) * hy[q]) : entry;
      }
    }
  }

  /// False if there is nothing left to gain.
  ECOTOPE_FN bool choose_direction() const {
    double* free = vector(4);
    double squares = 0, longest = 0;
    for (int p = 0; p < count_; ++p) {
      const Prior prior = settings_.prior(gp_, p);
      const double slope = best_gradient()[p];
      free[p] = (slope > 0 ? best()[p] < prior.highest : best()[p] > prior.lowest) ? slope : 0;
      squares += free[p] * free[p];
    }
    progress_.slope = 0;
    for (int p = 0; p < count_; ++p) {
      direction()[p] = 0;
      for (int q = 0; q < count_ && free[p] != 0; ++q)
        direction()[p] += inverse_hessian(p)[q] * free[q];
      progress_.slope += direction()[p] * free[p];
      longest = max(longest, max(direction()[p], -direction()[p]));
    }
    progress_.step = min(1.0, 1.5 / longest);
    return squares > settings_.tolerance &&
           (progress_.updates < 2 || progress_.slope > settings_.tolerance);
  }

  const Process& gp_;
  const FitSettings& settings_;
  Progress& progress_;
  double* workspace_;
  int count_;
  i64 turn_;
};

/// Fits each process that wants it, and leaves its posterior ready.
struct Fit {
  static constexpr Shape shape = Shape::team;
  Processes processes;
  int item;
  FitSettings settings;
  PerRun<double> workspace;
  const i64* turns;  ///< null, or for each run a count that changes from fit to fit

  ECOTOPE_FN static i64 workspace_size(Layout layout) {
    return Ascent::workspace_size(layout) + Likelihood::workspace_size(layout);
  }

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Process process = processes(run, item);
    if (process.status.wanted == 0) return;
    auto& progress = *team.template scratch<Ascent::Progress>();
    const Ascent ascent(process, settings, progress, workspace[run],
                        turns == nullptr ? 0 : turns[run]);
    const Likelihood likelihood(process, settings.learned,
                                workspace[run] + Ascent::workspace_size(process));
    team.once([&] { ascent.begin(); });
    for (int evaluations = 1; !progress.done; ++evaluations) {
      likelihood.evaluate(team, ascent.gradient());
      team.once([&] { ascent.advance(evaluations); });
    }
  }
};

}  // namespace ecotope::gp

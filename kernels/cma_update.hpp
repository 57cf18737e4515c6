// The update of CMA-ES, with the weights and learning rates of Hansen's tutorial (arXiv
// 1604.00772). To first order, its C <- (1 - a) C + sum of c y y' is M <- (1 - a/2) M + sum of
// (c/2) (M z) z'.
#pragma once

#include "kernels/cma_sampling.hpp"
#include "kernels/core/atomic.hpp"
#include "kernels/insertion.hpp"

namespace ecotope {

/// What an archive made of each row of the batch; null without one.
struct Feedback {
  PerRun<AddStatus> status;
  PerRun<double> value;

  ECOTOPE_FN AddStatus status_of(int run, int row) const {
    return status.data == nullptr ? AddStatus::not_added : status[run][row];
  }
};

/// pyribs' rankers. One of two stages puts new cells first, then improved ones, then the rest.
struct Ranker {
  enum Value : int { improvement, direction, objective };
  Value value;
  bool two_stages;
};

/// The first of two stable sorts: by value.
struct KeyByValue {
  static constexpr Shape shape = Shape::item;
  Strategies all;
  Batch batch;
  Feedback feedback;
  Ranker ranker;
  const float* measure_widths;
  PerRun<double> values;
  PerRun<u64> keys;
  PerRun<int> members;
  int* count;

  ECOTOPE_FN void operator()(int run, int member) const {
    if (member == 0) count[run] = all.working(run) ? all.count * all.lambda : 0;
    if (!all.working(run)) return;
    const int row = all.rows.begin + member;
    const double value = ranker.value == Ranker::improvement ? feedback.value[run][row]
                         : ranker.value == Ranker::objective
                             ? batch.objectives(run, row)[0]
                             : projection(run, member / all.lambda, row);
    const bool ranked = batch.valid(run, row) && is_finite(value);
    values[run][member] = ranked ? value : static_cast<double>(not_a_number());
    keys[run][member] = ranked ? ~ordered_key(value) : ~0ULL;
    members[run][member] = member;
  }

 private:
  /// Each start of a strategy has its own random direction among the measures.
  ECOTOPE_FN double projection(int run, int item, int row) const {
    Random<float> random(all.runs[run].seed, static_cast<i64>(all.state(run, item).starts),
                         all.first_row(item), Purpose::direction);
    double sum = 0;
    for (int axis = 0; axis < batch.measures.columns; ++axis) {
      float normals[4];
      random.normals(normals);
      sum += static_cast<double>(normals[0] * measure_widths[axis]) *
             static_cast<double>(batch.measures(run, row)[axis]);
    }
    return sum;
  }
};

/// The second: by strategy, then by stage.
struct KeyByStrategy {
  static constexpr Shape shape = Shape::item;
  Strategies all;
  Feedback feedback;
  bool two_stages;
  PerRun<int> order;
  PerRun<u64> keys;
  PerRun<int> members;

  ECOTOPE_FN void operator()(int run, int place) const {
    if (!all.working(run)) return;
    const int member = order[run][place];
    const int stage =
        two_stages ? 2 - static_cast<int>(feedback.status_of(run, all.rows.begin + member)) : 0;
    keys[run][place] = static_cast<u64>(member / all.lambda) << 2 | stage;
    members[run][place] = member;
  }
};

struct LearningRates {
  double mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu;

  /// A diagonal is learned (n + 2) / 3 times faster (Ros and Hansen 2008).
  ECOTOPE_FN static LearningRates of(double mu_eff, double n, bool separable) {
    const auto least = [](double a, double b) { return a < b ? a : b; };
    const double faster = separable ? (n + 2) / 3 : 1;
    const double c_sigma = (mu_eff + 2) / (n + mu_eff + 5);
    const double c_1 = least(1, faster * 2 / ((n + 1.3) * (n + 1.3) + mu_eff));
    const double excess = mu_eff > n + 2 ? sqrt((mu_eff - 1) / (n + 1)) - 1 : 0;
    return {mu_eff,
            c_sigma,
            1 + 2 * excess + c_sigma,
            (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n),
            c_1,
            least(1 - c_1,
                  faster * 2 * (0.25 + mu_eff + 1 / mu_eff - 2) / ((n + 2) * (n + 2) + mu_eff))};
  }
};

/// What one generation teaches one strategy.
struct Lesson {
  LearningRates rates;
  double weight_sum;  ///< with the negative weights
  int parents;
  bool exhausted;  ///< it is to restart
};

struct SelectionRules {
  bool filter;  ///< the parents are as many as the archive took, not half
  bool active;
  bool restart_without_improvement;
  int restart_every;
};

/// Writes two rows of weights by member: for the mean, and for M.
struct WeighMembers {
  static constexpr Shape shape = Shape::team;
  Strategies all;
  Feedback feedback;
  SelectionRules rules;
  const float* logs;  ///< of 0, 0.5, 1, 1.5, ...
  PerRun<double> values;
  PerRun<int> order;
  Matrices weights;
  PerRun<Lesson> lessons;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int item) const {
    if (!all.working(run)) return;
    const int lambda = all.lambda;
    const int* ranked = order[run] + i64{item} * lambda;
    const auto count_if = [&](auto test) {
      return team.select(lambda, test, [](int /*i*/, int /*k*/) {});
    };
    const int valid = count_if([&](int i) { return is_finite(values[run][ranked[i]]); });
    const int added = count_if([&](int i) {
      return feedback.status_of(run, all.first_row(item) + i) != AddStatus::not_added;
    });
    const int mu = min(rules.filter ? added : lambda / 2, valid);
    const bool active = rules.active && mu == lambda / 2 && mu > 0 && !rules.filter;

    // w' = ln((lambda + 1) / 2) - ln(rank), where fewer parents stand for a lambda of 2 mu.
    const float pivot = logs[active ? lambda + 1 : 2 * mu + 1];
    const auto raw = [&](int rank) {
      return static_cast<double>(pivot - logs[2 * (i64{rank} + 1)]);
    };
    const auto moments = [&](int first, int last, double& effective) {
      const double sum = team.sum(last - first, [&](int i) { return raw(first + i); });
      effective = sum * sum /
                  team.sum(last - first, [&](int i) { return raw(first + i) * raw(first + i); });
      return sum;
    };
    double mu_eff = 1, negative_eff = 1;
    const double positive = mu > 0 ? moments(0, mu, mu_eff) : 1;
    const double negative = active ? -moments(mu, lambda, negative_eff) : 1;
    const LearningRates rates = LearningRates::of(mu_eff, all.dim, all.separable);
    const double negative_total = active ? negative_weight(rates, negative_eff) : 0;

    team.for_each(lambda, [&](int rank) {
      const int member = ranked[rank] - item * lambda;
      double weight = rank < mu ? raw(rank) / positive : 0;
      weights(run, item, 0)[member] = static_cast<float>(weight);
      if (rank >= mu && active) {
        weight = raw(rank) / negative * negative_total * all.dim /
                 squared_length(all.samples(run, item, member));
      }
      weights(run, item, 1)[member] = static_cast<float>(rates.c_mu * weight / 2);
    });
    team.once([&] {
      const double spread = values[run][ranked[0]] - values[run][ranked[lambda - 1]];
      const bool flat = lambda > 1 && spread < 1e-12 && spread > -1e-12;
      const bool due = rules.restart_every > 0 &&
                       all.state(run, item).age + 1.0f >= static_cast<float>(rules.restart_every);
      lessons[run][item] = {rates, 1 - negative_total, mu,
                            flat || due || (rules.restart_without_improvement && added == 0)};
    });
  }

 private:
  /// The least of the tutorial's three bounds; the last keeps C positive definite.
  ECOTOPE_FN double negative_weight(const LearningRates& r, double negative_eff) const {
    if (r.c_mu <= 0) return 0;
    const double bounds[] = {1 + 2 * negative_eff / (r.mu_eff + 2),
                             (1 - r.c_1 - r.c_mu) / (all.dim * r.c_mu)};
    double least = 1 + r.c_1 / r.c_mu;
    for (const double bound : bounds) least = bound < least ? bound : least;
    return least;
  }

  ECOTOPE_FN double squared_length(const float* z) const {
    float sums[4] = {};
    for (int first = 0; first < all.dim; first += 4) {
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) sums[i] = fma(z[first + i], z[first + i], sums[i]);
    }
    return static_cast<double>(max((sums[0] + sums[1]) + (sums[2] + sums[3]), 1e-20f));
  }
};

/// Moves the mean, the paths and sigma, given the weighted means of z and of M z. The covariance
/// path is kept before M, as the sigma path is, and joins the samples for the rank-one update.
struct MoveStrategies {
  static constexpr Shape shape = Shape::team;
  Strategies all;
  PerRun<Lesson> lessons;
  Matrices steps;
  Matrices weights;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int item) const {
    if (!all.working(run)) return;
    const Lesson lesson = lessons[run][item];
    const LearningRates& r = lesson.rates;
    StrategyScalars state = all.state(run, item);
    float* mean = all.vectors(run, item, Strategies::mean);
    float* path = all.vectors(run, item, Strategies::covariance_path);
    const float* z = steps(run, item);
    const double n = all.dim;
    const auto mean_square = [&](const float* v) {
      return team.sum(all.dim, [&](int i) {
        return static_cast<double>(v[i]) * static_cast<double>(v[i]);
      }) / n;
    };
    const auto accumulate = [&](float* to, double rate, bool fed) {
      const auto keep = static_cast<float>(1 - rate);
      const auto gain = static_cast<float>(fed ? sqrt(rate * (2 - rate) * r.mu_eff) : 0);
      team.for_each(all.dim, [&](int i) { to[i] = fma(gain, z[i], keep * to[i]); });
    };

    double keep = 1;
    if (lesson.parents > 0) {
      team.for_each(all.dim,
                    [&](int i) { mean[i] = fma(state.sigma, z[all.padded() + i], mean[i]); });
      accumulate(all.vectors(run, item, Strategies::sigma_path), r.c_sigma, true);
      const double expected = 1 - 1 / (4 * n) + 1 / (21 * n * n);
      const double length =
          sqrt(mean_square(all.vectors(run, item, Strategies::sigma_path))) / expected;
      const double filled =
          1 - (1 - r.c_sigma) * (1 - r.c_sigma) * (1 - static_cast<double>(state.path_length));
      // The path stalls while sigma is much too small.
      const bool steady = length / sqrt(filled) < 1.4 + 2 / (n + 1);
      accumulate(path, r.c_c, steady);
      keep -= (r.c_1 * (steady ? 1 : 1 - r.c_c * (2 - r.c_c)) + r.c_mu * lesson.weight_sum) / 2;
      state.sigma *= exp(min(static_cast<float>(r.c_sigma / r.d_sigma * (length - 1)), 1.0f));
      state.path_length = static_cast<float>(filled);
    }
    team.for_each(all.dim, [&](int i) { all.samples(run, item, all.lambda)[i] = path[i]; });

    // Written so that NaN restarts too. A step far below the mean's precision changes no gene.
    const double scale = sqrt(mean_square(all.samples(run, item) + all.padded()));
    const double step = scale * static_cast<double>(state.sigma);
    const bool sound = scale > 1e-15 && scale < 1e15 && step > 1e-11 && step < 1e15 &&
                       step > 1e-9 * sqrt(mean_square(mean));
    state.age += 1.0f;
    if (lesson.exhausted || !sound) state.sigma = 0.0f;
    team.once([&] {
      all.state(run, item) = state;
      weights(run, item, 1)[all.lambda] = static_cast<float>(lesson.parents > 0 ? r.c_1 / 2 : 0);
      weights(run, item, 1)[all.lambda + 1] = static_cast<float>(keep);
    });
  }
};

/// The update of M where it is diagonal. The lanes are genes.
struct ScaleDiagonal {
  static constexpr Shape shape = Shape::lanes;
  Strategies all;
  Matrices weights;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int index) const {
    if (!all.working(run)) return;
    const int gene = index % all.padded(), item = index / all.padded();
    const float* weight = weights(run, item, 1);
    Real change = weight[all.lambda + 1];
    for (int member = 0; member <= all.lambda; ++member) {
      const Real z = lanes.load(all.samples(run, item, member) + gene);
      change = fma(z * z, weight[member], change);
    }
    float* diagonal = all.factor(run, item) + gene;
    store(diagonal, lanes.load(diagonal) * change);
  }
};

}  // namespace ecotope

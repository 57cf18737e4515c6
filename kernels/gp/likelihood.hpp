// The log marginal likelihood, and its gradient tr((alpha alpha' - K^-1) dK) / 2.
#pragma once

#include "kernels/gp/process.hpp"

namespace ecotope::gp {

inline constexpr double least_jitter = 1e-10, most_jitter = 1e-4;

/// Which hyperparameters are fitted. A noise or drift that is not fitted is part of known_noise.
struct Learned {
  bool lengths = true, signal = true, noise = false, drift = false;
};

class Likelihood {
 public:
  ECOTOPE_FN static i64 workspace_size(Layout layout) {
    return i64{layout.capacity} * (2 * layout.capacity + layout.parameters() + 1);
  }

  ECOTOPE_FN Likelihood(const Process& process, Learned learned, double* workspace)
      : gp_(process),
        learned_(learned),
        inverse_{workspace, process.capacity},
        slopes_{workspace + i64{process.capacity} * process.capacity, process.capacity},
        terms_(workspace + 2 * i64{process.capacity} * process.capacity) {}

  /// Makes the posterior for the process's hyperparameters, raising the jitter as far as it must.
  template <class Team>
  ECOTOPE_FN void evaluate(const Team& team, double* gradient) const {
    Status& status = gp_.status;
    team.for_each(gp_.dim, [&](int d) { gp_.inverse_lengths()[d] = wide::exp(-gp_.theta()[d]); });
    const double signal = wide::exp(gp_.theta()[gp_.signal()]);
    const double noise = learned_.noise ? wide::exp(gp_.theta()[gp_.noise()]) : 0;
    const double drift = learned_.drift ? wide::exp(gp_.theta()[gp_.drift()]) : 0;
    const auto noise_of = [&](int i) {
      return gp_.column(Layout::known_noise)[i] + noise + drift * gp_.column(Layout::age)[i];
    };
    for (double jitter = status.jitter;; jitter *= 10) {
      team.once([&] {
        status.signal = signal;
        status.jitter = jitter;
        status.failed = 0;
      });
      team.for_each(status.size, [&](int i) {
        gp_.column(Layout::diagonal)[i] = signal + max(noise_of(i), jitter * signal);
      });
      gp_.factorize(team, 0, slopes_);
      if (status.failed == 0 || jitter > 0.5 * most_jitter) break;
    }
    invert(team);
    team.for_doubles(status.padded(), [&](auto lanes, int i) { sum_row(lanes, i); });
    team.for_each(status.size, [&](int i) {
      // The row's own entry of (alpha alpha' - K^-1) / 2 waits in the noise's column.
      const double own = terms(gp_.noise())[i];
      const bool jittered = noise_of(i) < status.jitter * signal;
      terms(gp_.signal())[i] += own * (jittered ? gp_.column(Layout::diagonal)[i] : signal);
      terms(gp_.noise())[i] = jittered ? 0 : own * noise;
      terms(gp_.drift())[i] = jittered ? 0 : own * drift * gp_.column(Layout::age)[i];
    });
    team.for_each(gp_.parameters() + 1, [&](int p) {
      double sum = 0;
      for (int i = 0; i < status.size; ++i) sum += terms(p)[i];
      (p < gp_.parameters() ? gradient[p] : status.log_likelihood) = sum;
    });
  }

 private:
  /// For each sample, its share of a parameter's gradient or, after those, of the likelihood.
  ECOTOPE_FN double* terms(int parameter) const { return terms_ + i64{parameter} * gp_.capacity; }

  /// Row i of `inverse_` becomes L^-1 e_i, so that K^-1 is its rows' dot products.
  template <class Team>
  ECOTOPE_FN void invert(const Team& team) const {
    const int padded = gp_.status.padded();
    team.for_each(padded, [&](int i) {
      for_block([&](int c) { inverse_(i, i / block * block + c) = c == i % block ? 1 : 0; });
    });
    team.for_doubles(padded, [&]<class Double>(Lanes<Double> /*lanes*/, int i) {
      const int begin = i / block * block;
      auto x = Eight<Double>::load(inverse_.row(i), begin);
      Double alpha = 0.0;
      for (int first = begin; first < padded; first += block) {
        gp_.factor().forward(x, inverse_.row(i), begin, first);
        x.save(inverse_.row(i), first);
        for_block([&](int c) {
          alpha = fma(x.at[c], Double(gp_.whitened()[i64{first + c} * block]), alpha);
          x.at[c] = 0.0;
        });
      }
      store(gp_.column(Layout::alpha) + i, alpha);
    });
  }

  /// Over the entries left of the diagonal, which stand for their mirror images too.
  template <class Double>
  ECOTOPE_FN void sum_row(Lanes<Double> lanes, int i) const {
    const double places[block] = {0, 1, 2, 3, 4, 5, 6, 7};
    const int begin = i / block * block;
    const Double place =
        Lanes<Double>::width == 1 ? Double(i - begin) : lanes.load(places + (i - begin));
    const Double alpha = lanes.load(gp_.column(Layout::alpha) + i);
    const bool matern = gp_.covariance == Covariance::matern52;
    Double signal = 0.0, own = 0.0;
    for (int d = 0; d < gp_.dim; ++d) store(terms(d) + i, Double(0.0));
    for (int first = 0; first <= begin; first += block) {
      Eight<Double> weights;
      for_block([&](int c) { weights.at[c] = alpha * gp_.column(Layout::alpha)[first + c]; });
      weights.subtract(inverse_.row(i), inverse_.row(first), begin, gp_.status.padded());
      for_block([&](int c) {
        if (first < begin) return;
        own = select(place < Double(c), own, weights.at[c]);
        weights.at[c] = select(Double(c) < place, weights.at[c], Double(0.0));
      });
      const auto slopes = Eight<Double>::load(slopes_.row(i), first);
      const auto scaled = [&](int d) { return lanes.load(gp_.scaled(d) + i); };
      const Eight<Double> values = matern ? gp_.covariances<Double>(scaled, first).value : slopes;
      for_block([&](int c) {
        signal = fma(weights.at[c], values.at[c], signal);
        weights.at[c] = weights.at[c] * slopes.at[c];
      });
      for (int d = 0; d < gp_.dim; ++d) {
        Double sum = 0.0;
        for_block([&](int c) {
          const Double gap = scaled(d) - gp_.scaled(d)[first + c];
          sum = fma(weights.at[c], gap * gap, sum);
        });
        store(terms(d) + i, lanes.load(terms(d) + i) + sum);
      }
    }
    store(terms(gp_.signal()) + i, signal);
    store(terms(gp_.noise()) + i, 0.5 * own);

    Double pivot = 1.0;
    for_block([&](int c) {
      pivot = select(place < Double(c), pivot, lanes.load(&gp_.factor().lower(i, begin + c)));
    });
    const Double fit = lanes.load(gp_.column(Layout::y) + i) * alpha;
    store(terms(gp_.parameters()) + i,
          fma(fit, Double(-0.5), wide::log(pivot) - 0.9189385332046727));
  }

  const Process& gp_;
  Learned learned_;
  Blocked inverse_, slopes_;
  double* terms_;
};

}  // namespace ecotope::gp

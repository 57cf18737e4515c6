// One Gaussian process of a batch: its data, hyperparameters and posterior.
//
// With r^2 = sum of (x_d - x'_d)^2 / l_d^2, the covariance is s^2 exp(-r^2 / 2), or for Matern 5/2
// s^2 (1 + q + q^2 / 3) exp(-q) with q^2 = 5 r^2. Inputs are about 0 to 1, and outputs
// standardised.
#pragma once

#include "kernels/gp/cholesky.hpp"

namespace ecotope::gp {

enum class Covariance : int { squared_exponential, matern52 };

struct Status {
  double offset, scale;  ///< a value is offset + scale y, plus any prior mean
  double log_unit;       ///< of the length that the priors take for the inputs' extent
  double signal;         ///< s^2
  double jitter;         ///< no sample's noise counts as less than this share of s^2
  double log_likelihood;
  int size;
  int failed;  ///< no jitter gave a factor
  int wanted;  ///< a fit is asked for
  int warm;    ///< the hyperparameters are a good start for it

  ECOTOPE_FN int padded() const { return round_up(size, block); }
};

/// What every process of a batch shares.
struct Layout {
  Covariance covariance;
  int dim;
  int capacity;  ///< a multiple of 8

  /// The logarithms of the length scales, s^2, the noise variance, and its growth with each unit of
  /// age.
  ECOTOPE_FN int parameters() const { return dim + 3; }
  ECOTOPE_FN int signal() const { return dim; }
  ECOTOPE_FN int noise() const { return dim + 1; }
  ECOTOPE_FN int drift() const { return dim + 2; }

  /// Each has `capacity` values. The inputs follow, and then the inputs over their length scales.
  enum Column { y, known_noise, age, live, diagonal, alpha, first_input };
  ECOTOPE_FN i64 data_size() const {
    return i64{capacity} * (first_input + 2 * dim) + i64{2} * round_up(parameters(), block);
  }
  /// The factor has one more block, for y.
  ECOTOPE_FN i64 size() const { return data_size() + i64{capacity} * (capacity + block); }
};

/// Covariances with eight samples, and -2 times their derivatives by r^2.
template <class Double>
struct Covariances {
  Eight<Double> value, slope;
};

template <class Double>
struct Prediction {
  Double mean, variance;
};

struct Process : Layout {
  Status& status;
  double* data;

  ECOTOPE_FN double* column(int which) const { return data + i64{which} * capacity; }
  ECOTOPE_FN double* input(int d) const { return column(first_input + d); }
  ECOTOPE_FN double* scaled(int d) const { return column(first_input + dim + d); }
  ECOTOPE_FN double* theta() const { return column(first_input + 2 * dim); }
  ECOTOPE_FN double* inverse_lengths() const { return theta() + round_up(parameters(), block); }
  ECOTOPE_FN Factor factor() const { return {{data + data_size(), capacity}}; }
  /// L^-1 y, with its entries `block` apart.
  ECOTOPE_FN const double* whitened() const { return factor().lower.row(status.padded()); }

  /// `coordinate(d)` is over its length scale.
  template <class Double, class Coordinate>
  ECOTOPE_FN Covariances<Double> covariances(Coordinate coordinate, int first) const {
    Eight<Double> squares;
    for_block([&](int c) { squares.at[c] = 0.0; });
    for (int d = 0; d < dim; ++d) {
      const Double own = coordinate(d);
      for_block([&](int c) {
        const Double gap = own - scaled(d)[first + c];
        squares.at[c] = fma(gap, gap, squares.at[c]);
      });
    }
    Covariances<Double> result;
    const bool matern = covariance == Covariance::matern52;
    for_block([&](int c) {
      // Smaller covariances would multiply into slow subnormal numbers.
      const Double q = min(matern ? sqrt(5.0 * squares.at[c]) : 0.5 * squares.at[c], Double(80.0));
      const Double decay = wide::exp_in_range(-q) * (status.signal * column(live)[first + c]);
      result.value.at[c] = matern ? decay * wide::polynomial(q, 1.0, 1.0, 1.0 / 3) : decay;
      result.slope.at[c] = matern ? decay * wide::polynomial(q, 5.0 / 3, 5.0 / 3) : decay;
    });
    return result;
  }

  /// A point's coordinates are `block` apart.
  template <class Double>
  ECOTOPE_FN Covariances<Double> covariances_at(const double* point, int first) const {
    return covariances<Double>(
        [&](int d) { return Lanes<Double>::load(point + i64{d} * block) * inverse_lengths()[d]; },
        first);
  }

  template <class Double>
  ECOTOPE_FN Double mean_at(const double* point) const {
    Double mean = 0.0;
    for (int first = 0; first < status.size; first += block) {
      const Eight<Double> k = covariances_at<Double>(point, first).value;
      for_block([&](int c) { mean = fma(k.at[c], Double(column(alpha)[first + c]), mean); });
    }
    return mean;
  }

  /// Without the noise. Leaves L^-1 k in `solved`.
  template <class Double>
  ECOTOPE_FN Prediction<Double> predict(const double* point, double* solved) const {
    Prediction<Double> result{0.0, status.signal};
    for (int first = 0; first < status.size; first += block) {
      Eight<Double> v = covariances_at<Double>(point, first).value;
      factor().forward(v, solved, 0, first);
      v.save(solved, first);
      for_block([&](int c) {
        result.mean = fma(v.at[c], Double(whitened()[i64{first + c} * block]), result.mean);
        result.variance = fma(-v.at[c], v.at[c], result.variance);
      });
    }
    result.variance = max(result.variance, Double(0.0));
    return result;
  }

  /// Adds the gradient of the sum of weight x covariance, over eight samples.
  template <class Double>
  ECOTOPE_FN void add_gradient(const double* point, int first, Eight<Double> weights,
                               double* gradient) const {
    const Eight<Double> slope = covariances_at<Double>(point, first).slope;
    for_block([&](int c) { weights.at[c] = weights.at[c] * slope.at[c]; });
    for (int d = 0; d < dim; ++d) {
      const i64 at = i64{d} * block;
      const Double own = Lanes<Double>::load(point + at) * inverse_lengths()[d];
      Double sum = 0.0;
      for_block([&](int c) { sum = fma(weights.at[c], scaled(d)[first + c] - own, sum); });
      store(gradient + at,
            fma(sum, Double(inverse_lengths()[d]), Lanes<Double>::load(gradient + at)));
    }
  }

  /// Builds and factorises the rows from `from` on, given their inputs, y and diagonal. `slopes` is
  /// null, or gets those of the covariances.
  template <class Team>
  ECOTOPE_FN void factorize(const Team& team, int from, Blocked slopes) const {
    const int size = status.size, padded = status.padded();
    const Blocked lower = factor().lower;
    team.for_each(dim, padded - from, [&](int d, int i) {
      scaled(d)[from + i] = from + i < size ? input(d)[from + i] * inverse_lengths()[d] : 0;
    });
    team.for_each(padded - from, [&](int i) { column(live)[from + i] = from + i < size ? 1 : 0; });
    team.for_doubles(padded - from, [&]<class Double>(Lanes<Double> lanes, int offset) {
      const int i = from + offset;
      for (int first = 0; first <= i; first += block) {
        auto k = covariances<Double>([&](int d) { return lanes.load(scaled(d) + i); }, first);
        for_block([&](int c) { k.value.at[c] = k.value.at[c] * lanes.load(column(live) + i); });
        k.value.save(lower.row(i), first);
        if (slopes.data != nullptr) k.slope.save(slopes.row(i), first);
      }
    });
    team.for_each(padded, [&](int i) {
      if (i >= from) lower(i, i) = i < size ? column(diagonal)[i] : 1;
      for_block([&](int c) { lower(padded + c, i) = c == 0 && i < size ? column(y)[i] : 0; });
    });
    factor().factorize(team, from, padded, padded + block, 0.1 * status.jitter * status.signal,
                       status.failed);
  }
};

/// `count` processes in each run.
struct Processes {
  Layout layout;
  int count;
  Status* statuses;
  PerRun<double> data;

  ECOTOPE_FN Process operator()(int run, int item) const {
    return {layout, statuses[i64{run} * count + item], data[run] + item * layout.size()};
  }
};

}  // namespace ecotope::gp

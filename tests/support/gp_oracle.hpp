#pragma once

#include <Eigen/Dense>
#include <numbers>

#include "host/gp/gaussian_process.hpp"

namespace ecotope {

/// A Gaussian process by its textbook formulas.
struct GpOracle {
  using Points = GaussianProcesses::Points;

  bool matern;
  std::vector<double> lengths;
  double signal, mean;
  Points x;
  Eigen::VectorXd y, noise_variance;

  Eigen::MatrixXd covariance(const Points& a) const {
    Eigen::MatrixXd k(a.rows(), x.rows());
    for (i64 i = 0; i < k.size(); ++i) {
      double squares = 0;
      for (i64 d = 0; d < x.cols(); ++d)
        squares += std::pow((a(i % a.rows(), d) - x(i / a.rows(), d)) / lengths[d], 2);
      const double q = std::sqrt(5 * squares);
      k(i) =
          signal * signal * (matern ? (1 + q + q * q / 3) * std::exp(-q) : std::exp(-squares / 2));
    }
    return k;
  }

  Eigen::LLT<Eigen::MatrixXd> factor() const;
  GaussianProcesses::Posterior predict(const Points& at) const;
  double log_likelihood() const;
};

}  // namespace ecotope

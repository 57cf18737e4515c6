#include "tests/support/gp_oracle.hpp"

namespace ecotope {

Eigen::LLT<Eigen::MatrixXd> GpOracle::factor() const {
  Eigen::MatrixXd k = covariance(x);
  k.diagonal() += noise_variance;
  return k.llt();
}

GaussianProcesses::Posterior GpOracle::predict(const Points& at) const {
  const Eigen::MatrixXd k = covariance(at).transpose(), weights = factor().solve(k);
  GaussianProcesses::Posterior posterior{Eigen::VectorXd(at.rows()), Eigen::VectorXd(at.rows())};
  for (i64 i = 0; i < at.rows(); ++i) {
    posterior.mean[i] = mean + (weights.col(i).array() * (y.array() - mean)).sum();
    posterior.deviation[i] =
        std::sqrt(std::max(0.0, signal * signal - weights.col(i).dot(k.col(i))));
  }
  return posterior;
}

double GpOracle::log_likelihood() const {
  const auto lower = factor();
  const Eigen::MatrixXd centred = y.array() - mean, alpha = lower.solve(centred);
  return -centred.col(0).dot(alpha.col(0)) / 2 - lower.matrixLLT().diagonal().array().log().sum() -
         static_cast<double>(y.size()) * std::log(2 * std::numbers::pi) / 2;
}

}  // namespace ecotope

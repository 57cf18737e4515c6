#pragma once

#include <Eigen/Core>
#include <optional>

#include "host/gp/process_buffer.hpp"

namespace ecotope {

/// Many independent Gaussian processes of differing sizes, fitted and read together. All is in the
/// user's units.
class GaussianProcesses {
 public:
  using Points = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  /// What is not given is fitted.
  struct Options {
    gp::Covariance covariance = gp::Covariance::squared_exponential;
    std::vector<double> length_scales;  ///< one, or one for each input
    std::optional<double> signal;       ///< a standard deviation
    std::optional<double> mean;         ///< by default each data set's
    bool learns_noise = true;           ///< on top of the samples' own
  };

  struct Data {
    Points x;
    Eigen::VectorXd y;
    Eigen::VectorXd noise;  ///< each sample's standard deviation, or empty
  };

  struct Fitted {
    std::vector<double> length_scales;
    double signal, noise, mean, jitter, log_likelihood;
    bool failed;  ///< then it predicts NaN
  };

  struct Posterior {
    Eigen::VectorXd mean, deviation;  ///< without the noise
  };

  GaussianProcesses(Device& device, const Options& options, const std::vector<Data>& sets);

  const std::vector<Fitted>& fitted() const { return fitted_; }
  /// `queries` has an entry for each process.
  std::vector<Posterior> predict(const std::vector<Points>& queries) const;

 private:
  struct Units {
    Eigen::RowVectorXd origin, extent;
  };

  void load(const gp::Process& process, const Options& options, const Data& set);

  Device& device_;
  std::unique_ptr<ProcessBuffer> processes_;
  std::vector<Units> units_;
  std::vector<gp::Status> statuses_;
  std::vector<Fitted> fitted_;
};

}  // namespace ecotope

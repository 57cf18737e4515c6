#include "host/run/optimizer.hpp"

#include "host/run/job.hpp"

namespace ecotope {

Optimizer::Optimizer(const Config& config, DeviceOptions device)
    : job_(std::make_shared<Job>(config, device, Budget::as_given)) {}

Optimizer Optimizer::load(const fs::path& folder, DeviceOptions device) {
  auto job = std::make_shared<Job>(folder, std::vector<std::string>(), device, Budget::as_given);
  job->unlock();
  return Optimizer(std::move(job));
}

Matrix Optimizer::ask() {
  job_->ask();
  Matrix solutions(job_->exchange().rows(), job_->exchange().columns());
  job_->exchange().write_solutions({solutions.data()});
  return solutions;
}

DoubleMatrix Optimizer::ask_doubles() {
  job_->ask();
  DoubleMatrix solutions(job_->exchange().rows(), job_->exchange().columns());
  job_->exchange().write_exact_solutions({solutions.data()});
  return solutions;
}

void Optimizer::notify_change() { job_->exchange().notify_change(); }

void Optimizer::tell(const Eigen::Ref<const Eigen::MatrixXd>& objective, const Matrix& measures) {
  job_->tell({{objective.data(), Element::float64, 1, objective.outerStride()},
              {objective.rows(), objective.cols()}},
             measures.size() > 0 ? InputArray::of(measures.data(), measures.rows(), measures.cols())
                                 : InputArray{});
}

std::vector<int> Optimizer::runs() const { return job_->exchange().run_of_each_row(); }
std::vector<u32> Optimizer::seeds() const { return job_->exchange().seed_of_each_row(); }
bool Optimizer::finished() const { return job_->finished(); }
Summary Optimizer::summary() const { return job_->summary(); }
void Optimizer::save(const fs::path& folder) { job_->save_to(folder); }

}  // namespace ecotope

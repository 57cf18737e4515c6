#include "host/gp/gaussian_process.hpp"

#include <fmt/format.h>

#include "host/error.hpp"

namespace ecotope {
namespace {

using Options = GaussianProcesses::Options;
using Data = GaussianProcesses::Data;

gp::Layout checked_layout(const Options& options, const std::vector<Data>& sets) {
  if (sets.empty()) throw InputError("there is no data");
  const i64 dim = sets[0].x.cols();
  if (dim < 1 || dim > max_process_dim)
    throw InputError(fmt::format("there must be 1 to {} inputs", max_process_dim));
  i64 largest = 1;
  for (const Data& set : sets) {
    const auto require = [&](bool condition, const std::string& what) {
      if (!condition) throw InputError(fmt::format("data set {}: {}", &set - sets.data(), what));
    };
    require(set.x.cols() == dim,
            fmt::format("it has {} inputs, and the first has {}", set.x.cols(), dim));
    require(set.y.size() == set.x.rows(),
            fmt::format("x has {} rows, and y has {}", set.x.rows(), set.y.size()));
    require(set.y.size() >= 1 && set.y.size() <= max_process_size,
            fmt::format("it needs 1 to {} samples", max_process_size));
    require(set.noise.size() == 0 ||
                (set.noise.size() == set.y.size() && (set.noise.array() >= 0).all()),
            "noise needs a value of at least 0 for each sample");
    largest = std::max<i64>(largest, set.y.size());
  }
  const i64 lengths = std::ssize(options.length_scales);
  const auto is_positive = [](double x) { return x > 0 && std::isnormal(x); };
  if ((lengths > 1 && lengths != dim) || !std::ranges::all_of(options.length_scales, is_positive) ||
      !is_positive(options.signal.value_or(1)))
    throw InputError(
        "signal and length_scales must be positive, with one length scale or one for each input");
  return {options.covariance, static_cast<int>(dim),
          round_up(static_cast<int>(largest), gp::block)};
}

}  // namespace

GaussianProcesses::GaussianProcesses(Device& device, const Options& options,
                                     const std::vector<Data>& sets)
    : device_(device), statuses_(sets.size()) {
  const gp::Layout layout = checked_layout(options, sets);
  const auto count = static_cast<int>(sets.size());
  Memory memory(device);
  processes_ = std::make_unique<ProcessBuffer>(memory, count, layout, 1);
  const Buffer<double> staged(memory, count, layout.data_size());
  memory.commit();

  std::vector<double> data(count * layout.data_size());
  for (int i = 0; i < count; ++i)
    load({layout, statuses_[i], &data[i * layout.data_size()]}, options, sets[i]);
  staged.upload(data);
  processes_->data.copy_runs_from(staged, layout.data_size());
  processes_->statuses.upload(statuses_);
  const gp::Learned learned{options.length_scales.empty(), !options.signal, options.learns_noise};
  processes_->fit(device, 0, {.learned = learned, .tolerance = 1e-4, .cold_steps = 100});
  statuses_ = processes_->statuses.download();
  staged.copy_runs_from(processes_->data, layout.data_size());
  data = staged.download();

  for (int i = 0; i < count; ++i) {
    const gp::Status& status = statuses_[i];
    const double* theta = gp::Process{layout, statuses_[i], &data[i * layout.data_size()]}.theta();
    Fitted own{.signal = status.scale * std::sqrt(status.signal),
               .noise = learned.noise ? status.scale * wide::exp(theta[layout.noise()] / 2) : 0,
               .mean = status.offset,
               .jitter = status.jitter,
               .log_likelihood = status.log_likelihood - status.size * wide::log(status.scale),
               .failed = status.failed != 0 || !std::isfinite(status.log_likelihood)};
    for (int d = 0; d < layout.dim; ++d)
      own.length_scales.push_back(units_[i].extent[d] * wide::exp(theta[d]));
    fitted_.push_back(std::move(own));
  }
}

/// Plain loops, so that the sums' order is the same on every machine.
void GaussianProcesses::load(const gp::Process& process, const Options& options, const Data& set) {
  const auto size = static_cast<int>(set.y.size());
  const bool finite = set.x.allFinite() && set.y.allFinite();
  Units& units = units_.emplace_back(Units{set.x.colwise().minCoeff(), set.x.colwise().maxCoeff()});
  units.extent -= units.origin;
  double mean = 0, squares = 0;
  for (const double y : set.y) mean += (y - set.y[0]) / size;
  mean = options.mean.value_or(mean + set.y[0]);
  const double extent = (set.y.array() - mean).abs().maxCoeff();
  for (const double y : set.y) squares += (y - mean) / extent * ((y - mean) / extent);
  const double scale = options.signal.value_or(extent > 0 ? extent * std::sqrt(squares / size) : 1);
  process.status = {.offset = mean,
                    .scale = scale,
                    .size = size,
                    .failed = finite ? 0 : 1,
                    .wanted = finite ? 1 : 0};
  for (int d = 0; d < process.dim; ++d) {
    const std::vector<double>& given = options.length_scales;
    double& unit = units.extent[d];
    // A fixed coordinate says nothing of how the values depend on it.
    unit = !given.empty() ? given[given.size() > 1 ? d : 0]
           : unit > 0     ? unit
                          : std::numeric_limits<double>::infinity();
    for (int i = 0; i < size; ++i) process.input(d)[i] = (set.x(i, d) - units.origin[d]) / unit;
  }
  for (int i = 0; i < size; ++i) {
    const double noise = set.noise.size() > 0 ? std::min(set.noise[i] / scale, 1e15) : 0;
    process.column(gp::Layout::y)[i] = (set.y[i] - mean) / scale;
    process.column(gp::Layout::known_noise)[i] = noise * noise;
  }
}

std::vector<GaussianProcesses::Posterior> GaussianProcesses::predict(
    const std::vector<Points>& queries) const {
  const gp::Layout layout = processes_->layout;
  const auto runs = static_cast<int>(fitted_.size());
  if (queries.size() != fitted_.size())
    throw InputError(
        fmt::format("there are {} processes, but queries for {}", runs, queries.size()));
  i64 most = 1;
  for (const Points& own : queries) {
    if (own.cols() != layout.dim || own.rows() > 1 << 28 || !own.allFinite())
      throw InputError(
          fmt::format("queries must be up to 2^28 rows of {} finite numbers", layout.dim));
    most = std::max<i64>(most, own.rows());
  }
  Memory memory(device_);
  const Predictor predictor(memory, *processes_, static_cast<int>(most));
  const int count = predictor.count();
  const Buffer<double> points(memory, runs, i64{count} * layout.dim);
  memory.commit();

  std::vector<double> values(runs * points.per_run());
  for (int run = 0; run < runs; ++run) {
    const gp::Blocked blocked{&values[run * points.per_run()], layout.dim};
    for (int i = 0; i < queries[run].rows(); ++i) {
      for (int d = 0; d < layout.dim; ++d)
        blocked(i, d) = (queries[run](i, d) - units_[run].origin[d]) / units_[run].extent[d];
    }
  }
  points.upload(values);
  predictor.predict(*processes_, points.view());
  const std::vector<double> mean = predictor.means.download(),
                            variance = predictor.variances.download();
  std::vector<Posterior> posteriors;
  for (int run = 0; run < runs; ++run) {
    const auto own = [&](const std::vector<double>& all) {
      return Eigen::ArrayXd::Map(&all[i64{run} * count], queries[run].rows());
    };
    const double scale = fitted_[run].failed ? std::nan("") : statuses_[run].scale;
    posteriors.push_back({own(mean) * scale + statuses_[run].offset, own(variance).sqrt() * scale});
  }
  return posteriors;
}

}  // namespace ecotope

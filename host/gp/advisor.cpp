#include "host/gp/advisor.hpp"

#include <Eigen/Cholesky>
#include <cstring>

namespace ecotope {
namespace {

using Outcome = Observation::Outcome;

/// Gives Ego the observations as if from a checkpoint.
class Feed final : public State {
 public:
  Feed(Device& device, const ProblemInfo& problem, const std::vector<Observation>& observations)
      : device_(device), problem_(problem), observations_(observations) {}

  void operator()(const std::string& name, const DeviceArray& array) override {
    auto next = observations_.begin();
    const size_t dim = problem_.dim(), row_bytes = array.width * array.dtype.bytes;
    array.upload(device_, [&](std::span<std::byte> bytes) {
      std::ranges::fill(bytes, std::byte{});
      if (name == "observations/count")
        values_in<int>(bytes)[0] = static_cast<int>(observations_.size());
      for (size_t at = 0; at < bytes.size() && name == "observations/solution";
           at += row_bytes, ++next) {
        std::byte* hidden = &bytes[at + sizeof(float) * first_hidden_gene(problem_.dim())];
        std::memcpy(hidden, next->inputs.data(), sizeof(double) * dim);
        std::memcpy(hidden + sizeof(double) * dim, &next->time, sizeof(double));
      }
      if (name != "observations/objective") return;
      for (double& value : values_in<double>(bytes)) value = next++->value(problem_.sign);
    });
  }

  bool loading() const override { return true; }

 private:
  Device& device_;
  const ProblemInfo& problem_;
  const std::vector<Observation>& observations_;
};

}  // namespace

Advisor::Advisor(Device& device, const Section& algorithm, const ProblemInfo& problem, u64 seed,
                 Timeline timeline, Question question)
    : memory_(device), problem_(problem) {
  std::vector<Observation>& seen = timeline.observations;
  if (question == Question::best &&
      std::ranges::count(seen, Outcome::measured, &Observation::outcome) == 0)
    throw InputError("there is no result yet, so nothing is best");
  // A trial of an earlier epoch that never reported says nothing about this one.
  std::erase_if(seen, [&](const Observation& own) {
    return own.outcome == Outcome::pending && timeline.in_epochs && own.time != timeline.now;
  });
  int pending = 0;
  for (Observation& own : seen) {
    if (own.outcome != Outcome::pending) continue;
    own.time = timeline.now;
    ++pending;
  }
  std::ranges::stable_sort(seen, {}, &Observation::time);

  algorithm.choose({Ego::name}, Ego::name);
  ego_ = std::make_unique<Ego>(
      algorithm, Context{device, memory_, metrics_, problem, 1},
      Ego::Consultation{timeline.now, timeline.in_epochs, question == Question::next, pending});
  const BatchBuffer batch(memory_, problem, 1, ego_->batch_size());
  memory_.commit();
  batch.runs.upload(std::vector{Run{.seed = seed}});
  Feed feed(device, problem, seen);
  ego_->state(feed);
  ego_->ask(batch.view());
  device.synchronize();
}

std::vector<Advisor::Belief> Advisor::believe(const std::vector<double>& points) {
  const gp::Layout layout = ego_->processes().layout;
  const int count = static_cast<int>(points.size()) / problem_.dim();
  const Buffer<double> inputs(memory_.device(), points);
  const Buffer<Belief> out(memory_, 1, count);
  points_ = {memory_, 1, i64{round_up(count, gp::block)} * layout.dim};
  solved_ = {memory_, 1, i64{round_up(count, gp::block)} * layout.capacity};
  memory_.commit();
  launch(memory_.device(),
         gp::ReadSurrogate{ego_->surrogate(),
                           inputs.data(),
                           {points_.data(), layout.dim},
                           {solved_.data(), layout.capacity},
                           &out.data()->mean},
         {1, count});
  std::vector<Belief> beliefs = out.download();
  for (Belief& belief : beliefs) belief.mean *= problem_.sign;
  return beliefs;
}

std::vector<std::vector<double>> Advisor::draw(const std::vector<double>& points, int count) {
  const std::vector<Belief> beliefs = believe(points);
  const auto size = static_cast<int>(beliefs.size());
  const gp::Layout layout = ego_->processes().layout;
  gp::Status status = ego_->processes().statuses.download()[0];
  std::vector<double> data = ego_->processes().data.download(layout.data_size()),
                      placed = points_.download(), solved = solved_.download();
  const gp::Blocked at{placed.data(), layout.dim}, v{solved.data(), layout.capacity};

  // A process whose samples are the points gives their prior covariances.
  gp::Layout grid_layout{layout.covariance, layout.dim, round_up(size, gp::block)};
  std::vector<double> grid_data(grid_layout.data_size());
  const gp::Process fitted{layout, status, data.data()},
      grid{grid_layout, status, grid_data.data()};
  std::copy_n(fitted.inverse_lengths(), layout.dim, grid.inverse_lengths());
  std::fill_n(grid.column(gp::Layout::live), size, 1);
  for (int i = 0; i < size * layout.dim; ++i)
    grid.scaled(i / size)[i % size] = at(i % size, i / size) * grid.inverse_lengths()[i / size];
  Eigen::MatrixXd covariance(size, size);
  for (int i = 0; i < size; ++i) {
    for (int first = 0; first <= i; first += gp::block) {
      gp::Eight<double> row = grid.covariances_at<double>(at.row(i), first).value;
      row.subtract(v.row(i), v.row(first), 0, status.size);
      for (int j = first; j <= std::min(i, first + gp::block - 1); ++j)
        covariance(i, j) = row.at[j - first];
    }
    covariance(i, i) += 1e-8 * status.signal;
  }
  const Eigen::LLT<Eigen::MatrixXd> factor(covariance);

  std::vector<std::vector<double>> functions;
  for (int number = 0; number < count && factor.info() == Eigen::Success; ++number) {
    Draws draws({0, 0, number, Purpose::lottery});
    Eigen::VectorXd normals(size);
    for (double& normal : normals) normal = draws.normal();
    const Eigen::VectorXd offsets = factor.matrixL() * normals;
    std::vector<double>& values = functions.emplace_back();
    for (int i = 0; i < size; ++i) values.push_back(beliefs[i].mean + status.scale * offsets[i]);
  }
  return functions;
}

}  // namespace ecotope

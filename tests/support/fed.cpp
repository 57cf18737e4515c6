#include "tests/support/fed.hpp"

namespace ecotope {
namespace {

ProblemInfo describe(int measure_dim, int objectives) {
  ProblemInfo info;
  ProblemSetup setup(info);
  setup.genes(Feeder::dim, 0, 1);
  for (int i = 0; i < measure_dim; ++i) setup.measure("m", 0, 1);
  setup.objectives(objectives, 0);
  return info;
}

}  // namespace

Feeder::Feeder(Device& device, int measure_dim, int capacity, int objectives)
    : memory_(device),
      problem_(describe(measure_dim, objectives)),
      batch_(memory_, problem_, 1, capacity) {}

void Feeder::commit() {
  metrics_.allocate(memory_, 1);
  memory_.commit();
}

Batch Feeder::fill(const std::vector<Candidate>& candidates) const {
  std::vector<float> genes, measures;
  std::vector<double> objectives;
  for (const Candidate& candidate : candidates) {
    for (int i = 0; i < dim; ++i) genes.push_back(candidate.tag + static_cast<float>(i));
    measures.insert(measures.end(), candidate.measures.begin(), candidate.measures.end());
    objectives.push_back(candidate.objective);
    std::ranges::copy(candidate.other_objectives, std::back_inserter(objectives));
  }
  batch_.runs.upload(std::vector{Run{.live = static_cast<int>(candidates.size())}});
  batch_.genes.upload(genes);
  batch_.measures.upload(measures);
  batch_.objectives.upload(objectives);
  return batch_.view();
}

double Feeder::metric(const std::string& name) {
  metrics_.drain();
  return metrics_.current(0)[column_of(metrics_, name)];
}

void Snapshot::operator()(const std::string& name, const DeviceArray& array) {
  const auto keep_if = [&]<class T>(T /*sample*/) {
    if (array.dtype != Dtype::of<T>()) return;
    const std::vector<T> values = array.values<T>(device_);
    arrays_[name].assign(values.begin(), values.end());
  };
  keep_if(float{});
  keep_if(double{});
  keep_if(int{});
}

}  // namespace ecotope

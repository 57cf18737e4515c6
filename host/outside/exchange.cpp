#include "host/outside/exchange.hpp"

namespace ecotope {

Exchange::Exchange(Experiment& experiment)
    : experiment_(experiment),
      first_rows_(experiment.runs().size() + 1),
      solutions_(device()),
      objective_(device()),
      measures_(device()) {
  if (experiment.runs().size() > 1) first_rows_on_device_ = {device(), first_rows_};
}

void Exchange::require_asked() const {
  if (!asked_) throw std::logic_error("there is no batch; call ask() first");
}

void Exchange::ask() {
  if (asked_) throw std::logic_error("ask() was called twice; call tell() first");
  if (experiment_.finished()) throw std::logic_error("every run has met a stop rule");
  experiment_.ask();
  for (size_t i = 0; const Run& run : experiment_.runs()) {
    first_rows_[i + 1] = first_rows_[i] + i64{run.rows()} * run.samples;
    ++i;
  }
  if (first_rows_on_device_.runs() > 0) first_rows_on_device_.upload(first_rows_);
  asked_ = true;
}

int Exchange::columns() const {
  const ProblemInfo& problem = experiment_.problem();
  return problem.dim() + (experiment_.batch().has_opponents ? problem.opponent.dim() : 0);
}

void Exchange::write_solutions(OutputArray floats) {
  require_asked();
  const BatchBuffer& batch = experiment_.batch();
  solutions_.write(floats, sizeof(float) * rows() * columns(), [&](void* out) {
    launch(device(), ExportGenes{batch.view(), outside(), static_cast<float*>(out), columns()},
           batch.extent);
  });
}

void Exchange::write_exact_solutions(OutputArray doubles) {
  require_asked();
  const BatchBuffer& batch = experiment_.batch();
  const Buffer<double>* exact = experiment_.exact_solutions();
  solutions_.write(doubles, sizeof(double) * rows() * columns(), [&](void* out) {
    launch(device(),
           ExportDoubles{batch.view(), exact != nullptr ? exact->view() : PerRun<double>{},
                         outside(), static_cast<double*>(out), columns()},
           batch.extent);
  });
}

void Exchange::notify_change() {
  if (asked_) throw std::logic_error("a change can be announced only after tell()");
  experiment_.announce_change();
}

std::vector<int> Exchange::run_of_each_row() const {
  require_asked();
  std::vector<int> runs;
  for (int run = 0; run + 1 < std::ssize(first_rows_); ++run)
    runs.resize(first_rows_[run + 1], run);
  return runs;
}

std::vector<u32> Exchange::seed_of_each_row() const {
  require_asked();
  std::vector<u32> seeds;
  for (const Run& run : experiment_.runs()) {
    for (i64 number = run.evaluations; run.active() && number < run.evaluations_after_batch();
         ++number)
      seeds.push_back(evaluation_seed(run.seed, number));
  }
  return seeds;
}

void Exchange::tell(const InputArray& objective, const InputArray& measures) {
  require_asked();
  const ProblemInfo& problem = experiment_.problem();
  objective.require_shape("objective", rows(), problem.objective_dim);
  measures.require_shape("measures", rows(), problem.measure_dim());
  const BatchBuffer& batch = experiment_.batch();
  ImportScores scores{batch.view(), objective_.read(objective), measures_.read(measures),
                      problem.sign, outside()};
  experiment_.tell([&](int sample) {
    scores.sample = sample;
    launch(device(), scores, batch.extent);
  });
  asked_ = false;
}

}  // namespace ecotope

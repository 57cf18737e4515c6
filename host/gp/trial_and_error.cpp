#include "host/gp/trial_and_error.hpp"

#include <fmt/format.h>

namespace ecotope {

SavedMap TrialAndError::load(const Section& section, const Options& options,
                             const ProblemInfo& problem) {
  if (options.map.path.empty()) section.fail("map", "is missing");
  SavedMap map = SavedMap::load(options.map.path, problem);
  for (double& value : map.objectives) value *= problem.sign;
  return map;
}

TrialAndError::TrialAndError(const Section& section, const Context& context, int spare_trials)
    : context_(context),
      options_(section.read(Options{.failure = context.problem.qd_score_offset})),
      map_(load(section, options_, context.problem)),
      first_metric_(
          context.metrics.add({{best_objective_name(context.problem), Metric::Kind::objective},
                               {"expected_best", Metric::Kind::objective},
                               {finished_name, Metric::Kind::count}})),
      genes_(context.device, map_.genes),
      values_(context.device, map_.objectives),
      trials_(context.memory, context.problem, context.runs,
              std::max(options_.max_trials, spare_trials)),
      processes_(
          context.memory, context.runs,
          {gp::Covariance::matern52, map_.measure_dim(), round_up(trials_.capacity(), gp::block)},
          1),
      predictor_(context.memory, processes_, map_.size()),
      next_(Buffer<int>::filled(
          context.memory, context.runs, 1,
          static_cast<int>(std::ranges::max_element(map_.objectives) - map_.objectives.begin()))) {
  const int dim = map_.measure_dim();
  std::vector<double> places(i64{round_up(map_.size(), gp::block)} * dim);
  for (int elite = 0; elite < map_.size(); ++elite) {
    for (int d = 0; d < dim; ++d)
      gp::Blocked{places.data(), dim}(elite, d) =
          map_.measures[i64{elite} * dim + d] / options_.rho;
  }
  places_ = {context.device, places};
}

gp::Adaptation TrialAndError::view() const {
  return {{genes_.data(), values_.data(), {places_.data(), map_.measure_dim()}, map_.size()},
          trials_.view(),
          processes_.view(),
          options_.signal,
          options_.noise,
          options_.failure.value_or(0) * context_.problem.sign};
}

void TrialAndError::ask(const Batch& batch) {
  launch(context_.device, gp::EmitTrial{view().map, batch, next_.data()},
         {context_.runs, batch.dim});
}

void TrialAndError::choose(const Run* runs) const {
  Device& device = context_.device;
  const Extent teams{context_.runs, 1, greatest_scratch};
  launch(device, gp::LoadTrials{view(), runs}, teams);
  processes_.fit(device, 0, {.learned = {false, false}});
  predictor_.predict(processes_, places_.view());
  launch(device,
         gp::ChooseTrial{view(), runs, predictor_.means.view(), predictor_.variances.view(),
                         options_.kappa, options_.alpha, options_.max_trials, next_.data(),
                         context_.metrics.current_from(first_metric_)},
         teams);
}

void TrialAndError::tell(const Batch& batch) {
  launch(context_.device, gp::KeepTrial{trials_.view(), batch, next_.data()}, {context_.runs, 1});
  choose(batch.runs);
}

void TrialAndError::state(State& state) {
  trials_.state(state, "trials");
  state("next", DeviceArray::of(next_));
  for (const auto& elites : {trials_.index().values<int>(context_.device), next_.download()}) {
    for (const int elite : elites)
      state.require(elite >= 0 && elite < map_.size(), "a trial is not in the map");
  }
}

/// A spreadsheet may have rounded them.
int TrialAndError::elite_like(const std::vector<double>& genes) const {
  int nearest = -1;
  double least = 0.006;
  for (int elite = 0; elite < map_.size(); ++elite) {
    double gap = 0;
    for (size_t i = 0; i < genes.size() && gap < least; ++i)
      gap = std::max(gap, std::abs(genes[i] - map_.genes[elite * genes.size() + i]) /
                              std::max(1.0, std::abs(genes[i])));
    if (gap >= least) continue;
    least = gap;
    nearest = elite;
  }
  return nearest;
}

TrialAndError::Advice TrialAndError::advise(Device& device, const Section& section,
                                            const ProblemInfo& problem,
                                            const std::vector<Observation>& trials,
                                            Advisor::Question question) {
  const auto count = static_cast<int>(trials.size());
  if (count > max_process_size)
    throw InputError(fmt::format("the limit is {} trials", max_process_size));
  Memory memory(device);
  Metrics metrics;
  const TrialAndError search(section, {device, memory, metrics, problem, 1}, count);
  metrics.allocate(memory, 1);
  memory.commit();

  std::vector<int> elites;
  std::vector<double> values;
  int best = -1;
  for (const Observation& trial : trials) {
    if (elites.emplace_back(search.elite_like(trial.inputs)) < 0)
      throw InputError(fmt::format("trial {} is no solution of the map", elites.size()));
    const double value = values.emplace_back(trial.value(problem.sign));
    if (std::isfinite(value) && (best < 0 || value > values[best]))
      best = static_cast<int>(values.size()) - 1;
  }
  if (question == Advisor::Question::best && best < 0)
    throw InputError("there is no result yet, so nothing is best");
  const Population view = search.trials_.view();
  device.upload(view.count, &count, sizeof count);
  if (count > 0) device.upload(view.index.data, elites.data(), sizeof(int) * count);
  if (count > 0) device.upload(view.objective.data, values.data(), sizeof(double) * count);
  const Buffer<Run> runs(device, std::vector{Run{}});
  search.choose(runs.data());
  metrics.drain();

  const bool finished = best >= 0 && metrics.current(0).back() > 0;
  const int elite =
      finished || question == Advisor::Question::best ? elites[best] : search.next_.download()[0];
  const auto genes = search.map_.genes.begin() + i64{elite} * problem.dim();
  const double signal = search.options_.signal;
  return {{genes, genes + problem.dim()},
          {problem.sign *
               (search.map_.objectives[elite] + signal * search.predictor_.means.download()[elite]),
           signal * std::sqrt(search.predictor_.variances.download()[elite])},
          finished};
}

}  // namespace ecotope

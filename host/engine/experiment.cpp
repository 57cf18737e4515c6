#include "host/engine/experiment.hpp"

#include <algorithm>

#include "host/engine/tracker.hpp"
#include "host/engine/watcher.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

StopSettings read_stop(const Section& section, Budget budget) {
  auto stop = section.read(StopSettings{});
  if (budget == Budget::by_default && !stop.evaluations && !stop.seconds && !stop.target &&
      !stop.stagnation) {
    stop.evaluations = StopSettings::default_evaluations;
    section.fill("evaluations", *stop.evaluations);
  }
  return stop;
}

ProblemInfo with_noise(ProblemInfo problem, const NoiseSettings& noise) {
  problem.noisy |= noise.objective > 0;
  return problem;
}

}  // namespace

Experiment::Experiment(const Config& config, Device& device, Budget budget)
    : device_(device),
      config_(config),
      root_(config_.read(RootSettings{})),
      stop_(read_stop(root_.stop, budget)),
      checkpoint_(root_.checkpoint.read(CheckpointSettings{})),
      schedule_{root_.metrics.read(MetricsSettings{}).every.value_or(0)},
      memory_(device),
      problem_(make_problem(root_.problem, device)),
      noise_(root_.noise.read(NoiseSettings{})),
      change_(root_.change.read(ChangeSettings{})),
      info_(with_noise(problem_->info(), noise_)),
      algorithm_(choose(algorithm_parts(), root_.algorithm, "map_elites")
                     .make(root_.algorithm, context())),
      tracker_(info_.changing || (info_.outside && (algorithm_->follows_changes() ||
                                                    change_.notice() == Notice::detected))
                   ? std::make_unique<Tracker>(context())
                   : nullptr),
      watcher_(make_watcher()),
      rules_(stop_rules()),
      batch_(memory_, problem(), root_.runs,
             algorithm_->batch_size() + (watcher_ ? watcher_->probes() : 0),
             algorithm_->hidden_genes(), root_.samples),
      sampler_(memory_, problem(), batch_.extent, root_.samples, noise_),
      runs_(root_.runs, {.period = info_.period, .samples = root_.samples}) {
  if (!info_.scales.empty() && algorithm_->exact_solutions() == nullptr)
    root_.problem.fail("", "only the algorithm ego takes log and step");
  if (problem().objective_dim > 1 && !algorithm_->takes_several_objectives()) {
    root_.algorithm.fail("name",
                         "this problem has several objectives; use nsga2 or viability_evolution");
  }
  metrics_.allocate(memory_, root_.runs);
  try {
    memory_.commit();
  } catch (const InputError& error) {
    throw InputError(config.source(), error.what());
  }
  for (int run = 0; run < root_.runs; ++run) runs_[run].seed = root_.seed + run;
  batch_.runs.upload(runs_);
}

Experiment::~Experiment() = default;

std::unique_ptr<Watcher> Experiment::make_watcher() {
  const bool detects = change_.notice() == Notice::detected;
  if (detects && !algorithm_->reacts_to_changes())
    root_.change.fail("notice", "this algorithm cannot detect changes");
  if (detects && info_.noisy && change_.tolerance == 0)
    root_.change.fail("tolerance", "is needed to tell a change from noise");
  if ((!tracker_ && !detects) || !algorithm_->reacts_to_changes() ||
      change_.notice() == Notice::ignored)
    return nullptr;
  auto watcher = std::make_unique<Watcher>(context(), change_);
  if (info_.period > 0 &&
      2 * i64{algorithm_->batch_size() + watcher->probes()} * root_.samples > info_.period + 1) {
    root_.change.fail("notice", "a batch of " + std::to_string(algorithm_->batch_size()) +
                                    " is over half the period, so too few lie within one epoch; "
                                    "make it smaller, or say \"ignored\"");
  }
  return watcher;
}

StopRules Experiment::stop_rules() const {
  StopRules rules{stop_.evaluations.value_or(0), stop_.stagnation.value_or(0)};
  std::vector<std::string> names;
  for (const Metric& metric : metrics_.columns()) names.push_back(metric.name);
  const auto column_of = [&](const std::string& name) {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
  };
  const int best = column_of(best_objective_name(problem()));
  const int target = stop_.target_metric == "objective" ? best : column_of(stop_.target_metric);
  if (target < 0)
    root_.stop.fail("target_metric", "is no metric; " + suggestion(stop_.target_metric, names));
  if (stop_.target) {
    rules.target_column = target;
    rules.target_sign = metrics_.columns()[target].kind == Metric::Kind::loss ? -1 : 1;
    rules.target = metrics_.columns()[target].flip(*stop_.target, problem());
  }
  if (problem().solved_objective) {
    rules.solved_column = best;
    rules.solved_objective = *problem().solved_objective;
  } else if (stop_.solved) {
    root_.stop.fail("solved", "this problem has no goal; give a target");
  }
  rules.finished_column = column_of(finished_name);
  rules.when_solved = stop_.solved;
  if (stop_.convergence) {
    rules.convergence = *stop_.convergence;
    rules.convergence_column = column_of(diversity_left_name);
    if (rules.convergence_column < 0)
      root_.stop.fail("convergence", "needs an algorithm with a population; use stagnation");
  }
  return rules;
}

void Experiment::open_generation() {
  watcher_ ? watcher_->ask(*algorithm_, batch_.view()) : algorithm_->ask(batch_.view());
}

void Experiment::close_generation(const std::function<void(int)>& evaluate) {
  const Batch batch = batch_.view();
  sampler_(batch, [&](int sample) {
    evaluate(sample);
    if (tracker_) tracker_->track(batch_, sample);
  });
  watcher_ ? watcher_->tell(*algorithm_, batch) : algorithm_->tell(batch);
  launch(device_, metrics_.closing(batch.runs, rules_, schedule_), {root_.runs, 1});
}

void Experiment::catch_up() {
  runs_ = batch_.runs.download();
  metrics_.drain();
}

void Experiment::prepare() {
  if (algorithm_->prepare(runs_, 1).changed) recording_.reset();
}

void Experiment::advance(int generations) {
  while (generations > 0 && !finished()) {
    const ChunkPlan plan = algorithm_->prepare(runs_, generations);
    if (plan.changed || !recording_) {
      recording_ = device_.record([this] {
        open_generation();
        close_generation([this](int sample) { evaluate(sample, {0, batch_.extent.count}); });
      });
    }
    const int chunk = std::min(generations, plan.most_generations);
    recording_->replay(chunk);
    generations -= chunk;
    catch_up();
  }
}

void Experiment::ask() {
  prepare();
  open_generation();
  runs_ = batch_.runs.download();
}

void Experiment::tell(const std::function<void(int)>& evaluate) {
  close_generation(evaluate);
  catch_up();
}

void Experiment::announce_change() {
  if (!tracker_ || info_.period > 0)
    root_.problem.fail(
        "", "a change can be announced only for an external problem with \"changing\": true");
  for (Run& run : runs_) run.announced += run.active() ? 1 : 0;
  batch_.runs.upload(runs_);
  tracker_->track(batch_, TrackLosses::no_sample);
  metrics_.drain();
}

bool Experiment::finished() const { return std::ranges::none_of(runs_, &Run::active); }

void Experiment::state(State& state) {
  batch_.counters(state);
  algorithm_->state(state);
  if (tracker_) tracker_->state(state);
  if (watcher_) watcher_->state(state);
  if (!state.loading()) return;
  runs_ = batch_.runs.download();
  // The rules may have changed since the checkpoint.
  for (int run = 0; run < root_.runs; ++run)
    runs_[run].stop = rules_.verdict(runs_[run], metrics_.current(run).data());
  batch_.runs.upload(runs_);
}

std::vector<std::string> Experiment::digests() {
  return ecotope::digests(device_, root_.runs, [this](State& digester) { state(digester); });
}

}  // namespace ecotope

#include "host/gp/ego.hpp"

#include <cmath>

namespace ecotope {
namespace {

constexpr int max_surfaces = 100;

std::vector<gp::Axis> axes_of(const Section& section, const ProblemInfo& problem) {
  std::vector<gp::Axis> axes;
  for (int d = 0; d < problem.dim(); ++d) {
    const bool closed = std::isfinite(problem.bounds[d].upper - problem.bounds[d].lower);
    if (!closed && problem.outside) section.fail("name", "needs both bounds of every input");
    const Range box = closed ? problem.bounds[d] : problem.start[d];
    const Scale scale = problem.scales.empty() ? Scale{} : problem.scales[d];
    axes.push_back({box.lower, box.upper, problem.categories[d] > 0 ? 1 : scale.step,
                    scale.logarithmic, !problem.outside});
  }
  return axes;
}

}  // namespace

void Ego::Options::parameters(Parameters& visit) {
  visit.choice("model", model, "What becomes of the observations after a change",
               "reset ignore reset_star old_as_noise time_as_dimension prior_mean");
  visit("history", history, "Earlier epochs that are used", 1, 1e9);
  visit.choice("kernel", kernel, "The covariance", covariance_names);
  visit.choice("mean", mean, "The constant prior mean", "data zero");
  const char* about =
      "The standard deviation of measurements, or \"learn\"; by default that for external or noisy "
      "problems, and else 0";
  if (visit.is_text("noise") || (!noise && !visit.is_number("noise"))) {
    int only = 0;
    visit.choice("noise", only, about, "learn");
    noise.reset();
  } else {
    visit("noise", noise, about, 0, 1e100);
  }
  visit("old_noise", old_noise,
        "For old_as_noise: the standard deviation that one epoch, or unit of time, adds; by "
        "default learned",
        0, 1e100);
  visit("batch_size", batch_size, "Suggestions at once, for experiments in parallel", 1, 1000);
  visit("initial_random", initial_random,
        "The size of the initial design; by default twice the inputs, plus 2", 1, 10000);
  visit.choice("design", design, "The initial design: a Latin hypercube, or independent points",
               "latin uniform");
  visit("random_after_change", random_after_change,
        "Random points that follow the last epoch's best one", 0, 10000);
  visit("max_points", max_points,
        "Beyond this many observations, a local model and a trust region take over", 10, 2048);
}

Ego::Options Ego::read(const Section& section, const ProblemInfo& problem,
                       const std::optional<Consultation>& consultation) {
  if (problem.dim() >= max_process_dim || problem.tree)
    section.fail("name", "takes fewer than " + std::to_string(max_process_dim) +
                             " genes, which are no tree");
  Options options{.initial_random = 2 * problem.dim() + 2};
  if (!problem.outside && !problem.noisy) options.noise = 0;
  options = section.read(options);
  const auto model = gp::Model{options.model};
  if (model == gp::Model::prior_mean && options.history > max_surfaces)
    section.fail("history", "may be " + std::to_string(max_surfaces) + " for prior_mean");
  if (options.old_noise && model != gp::Model::old_as_noise)
    section.fail("old_noise", "is for the model old_as_noise");
  if (consultation && !consultation->in_epochs && model != gp::Model::ignore &&
      model != gp::Model::old_as_noise && model != gp::Model::time_as_dimension) {
    section.fail(
        "model",
        "needs an epoch column; with times, use old_as_noise, time_as_dimension or ignore");
  }
  return options;
}

gp::Layout Ego::layout() const {
  const int believed = rows_ - 1 + (consultation_ ? consultation_->pending : 0);
  return {gp::Covariance{options_.kernel},
          context_.problem.dim() + (model_ == gp::Model::time_as_dimension ? 1 : 0),
          round_up(std::min(options_.max_points + believed, max_process_size), gp::block)};
}

Ego::Ego(const Section& section, const Context& context, std::optional<Consultation> consultation)
    : context_(context),
      consultation_(consultation),
      options_(read(section, context.problem, consultation)),
      model_(gp::Model{options_.model}),
      rows_(consultation && !consultation->suggests ? 1 : options_.batch_size),
      first_metric_(
          context.metrics.add({{best_objective_name(context.problem), Metric::Kind::objective},
                               {"model_size", Metric::Kind::count},
                               {"noise_level", Metric::Kind::real},
                               {"jitter", Metric::Kind::real}})),
      axes_(context.device, axes_of(section, context.problem)),
      observations_(context.memory, context.problem, context.runs, 512,
                    gp::Observations::hidden_genes(context.problem.dim())),
      processes_(context.memory, context.runs, layout(),
                 model_ == gp::Model::prior_mean ? 1 + options_.history : 1,
                 gp::Acquisition::workspace_size(layout())),
      plans_(context.memory, context.runs),
      turns_(context.memory, context.runs),
      chosen_(context.memory, context.runs, layout().capacity),
      memories_(context.memory, context.runs, i64{2} * gp::Memories::size(layout())),
      solutions_(context.memory, context.runs, i64{rows_} * context.problem.dim()) {
  declare_distances();
  if (consultation) now_ = {context.device, std::vector{consultation->now}};
}

gp::Surrogate Ego::surrogate() const {
  return {{observations_.view(), context_.problem.dim()},
          axes_.data(),
          processes_.view(),
          plans_.data(),
          model_,
          options_.mean == 1,
          options_.noise.value_or(0),
          options_.old_noise.value_or(0),
          options_.noise != 0.0};
}

ChunkPlan Ego::prepare(std::span<const Run> /*runs*/, int generations) {
  const int chunk = std::min(generations, Metrics::max_chunk);
  const i64 needed = std::ranges::max(observations_.counts()) + i64{chunk} * rows_;
  if (needed <= observations_.capacity()) return {};
  if (needed > 1 << 26) throw InputError("ego has reached its limit of 2^26 observations");
  observations_.grow(context_.memory, static_cast<int>(2 * needed));
  declare_distances();
  context_.memory.commit();
  return {true};
}

void Ego::ask(const Batch& batch) {
  Device& device = context_.device;
  const gp::Surrogate own = surrogate();
  const Extent teams{context_.runs, 1, greatest_scratch};
  const bool in_epochs = !consultation_ || consultation_->in_epochs;
  const bool suggests = !consultation_ || consultation_->suggests;
  const auto initial = static_cast<int>(options_.initial_random.value_or(1));
  launch(device,
         gp::MakePlan{own, batch.runs, now_.data(), in_epochs ? options_.history : no_limit,
                      initial, options_.random_after_change, in_epochs, suggests, turns_.data()},
         teams);
  const gp::FitSettings settings{
      .learned = {.noise = !options_.noise,
                  .drift = model_ == gp::Model::old_as_noise && !options_.old_noise},
      .last_is_time = model_ == gp::Model::time_as_dimension};
  for (int item = processes_.count - 1; item >= 0; --item) {
    launch(device,
           gp::SelectData{own,
                          batch.runs,
                          turns_.data(),
                          item,
                          options_.max_points,
                          suggests,
                          {memories_.view()},
                          chosen_.view(),
                          distances_.view(),
                          processes_.workspace.view()},
           teams);
    processes_.fit(device, item, settings, turns_.data());
  }
  launch(device,
         gp::Suggest{own, batch, rows_, initial, options_.design == 0, !options_.noise, suggests,
                     turns_.data(), chosen_.view(), processes_.workspace.view(), solutions_.view()},
         teams);
}

void Ego::tell(const Batch& batch) {
  launch(context_.device,
         gp::Observe{surrogate(),
                     batch,
                     solutions_.view(),
                     {memories_.view()},
                     !options_.noise,
                     context_.metrics.current_from(first_metric_)},
         {context_.runs, 1, greatest_scratch});
}

SearchResult Ego::result() const {
  DeviceArray exact = observations_.solution();
  exact.data += sizeof(float) * first_hidden_gene(context_.problem.dim());
  exact.dtype = Dtype::of<double>();
  return {.solutions = &observations_, .exact = exact};
}

void Ego::state(State& state) {
  observations_.state(state, "observations", &context_.memory);
  state("hyperparameters", DeviceArray::of(memories_));
  if (distances_.per_run() == observations_.capacity()) return;
  declare_distances();
  context_.memory.commit();
}

}  // namespace ecotope

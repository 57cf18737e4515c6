#include "host/run/suggest.hpp"

#include <fmt/format.h>

#include "host/engine/problem.hpp"
#include "host/engine/settings.hpp"
#include "host/files/csv.hpp"
#include "host/gp/trial_and_error.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

Suggestion consult(const Config& config, Advisor::Question question, DeviceOptions options,
                   const std::function<TrialTable(const ProblemInfo&)>& trials) {
  // One small fit is over before a GPU has started.
  if (options.choice == DeviceChoice::automatic) options.choice = DeviceChoice::cpu;
  const OpenedDevice opened = open_device(options);
  const auto root = Section(config).read(RootSettings{});
  const auto problem = make_problem(root.problem, *opened.device);
  ProblemInfo info = problem->info();
  info.noisy |= root.noise.read(NoiseSettings{}).objective > 0;
  if (info.outside && !root.problem.has("direction"))
    root.problem.fail("direction", "is required: say whether to maximize or minimize");
  if (info.objective_dim > 1) root.problem.fail("", "has several objectives, and ego takes one");

  TrialTable table = trials(info);
  Suggestion suggestion{table.input_names};
  Advisor::Belief belief{};
  if (root.algorithm.choose({Ego::name, TrialAndError::name}, Ego::name) == 0) {
    Advisor advisor(*opened.device, root.algorithm, info, root.seed, std::move(table.timeline),
                    question);
    suggestion.values = advisor.answer();
    if (question == Advisor::Question::best) belief = advisor.believe(suggestion.values)[0];
  } else {
    const auto advice = TrialAndError::advise(*opened.device, root.algorithm, info,
                                              table.timeline.observations, question);
    // With a float's digits.
    for (const float gene : advice.genes)
      suggestion.values.push_back(parse_number(fmt::format("{}", gene)).value_or(gene));
    belief = advice.belief;
    suggestion.finished = advice.finished;
  }
  if (question == Advisor::Question::next) return suggestion;
  const auto [mean, deviation] = belief;
  suggestion.columns.insert(suggestion.columns.end(), {"predicted", "lower", "upper"});
  suggestion.values.insert(suggestion.values.end(),
                           {mean, mean - 1.96 * deviation, mean + 1.96 * deviation});
  return suggestion;
}

}  // namespace

void Suggestion::print(std::ostream& out) const {
  CsvWriter csv(out);
  for (const std::string& name : columns) csv.users_text(name);
  for (size_t at = 0; at < values.size(); ++at) {
    if (at % columns.size() == 0) csv.end_row();
    csv << values[at];
  }
  csv.end_row();
}

Suggestion suggest(const Config& config, const fs::path& table, Advisor::Question question,
                   const NextTrial& next, DeviceOptions device) {
  return consult(config, question, device,
                 [&](const ProblemInfo& problem) { return load_trials(table, problem, next); });
}

Suggestion suggest(const Config& config, Timeline trials, Advisor::Question question,
                   DeviceOptions device) {
  return consult(config, question, device, [&](const ProblemInfo& problem) {
    TrialTable table{std::move(trials)};
    for (int d = 0; d < problem.dim(); ++d) table.input_names.push_back(problem.gene_name(d));
    for (const Observation& trial : table.timeline.observations) {
      if (trial.inputs.size() != table.input_names.size())
        throw InputError("a trial has the wrong number of inputs");
    }
    return table;
  });
}

}  // namespace ecotope

#include "host/run/results.hpp"

#include <algorithm>

#include "host/config/json.hpp"
#include "host/files/csv.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"
#include "host/files/npz.hpp"
#include "host/run/description.hpp"

namespace ecotope {
namespace {

/// For each run, whether its champion is better than all its other solutions.
std::vector<bool> champions_to_add(Device& device, const SearchResult& result) {
  std::vector<bool> missing(result.solutions->counts().size());
  if (result.champions == nullptr || !result.champions->objective().flat) return missing;
  std::vector<double> best(missing.size(), -no_limit);
  result.solutions->objective().download(device, [&](int run, std::span<std::byte> bytes) {
    best[run] = std::max(best[run], std::ranges::max(values_in<double>(bytes)));
  });
  result.champions->objective().download(device, [&](int run, std::span<std::byte> bytes) {
    missing[run] = values_in<double>(bytes)[0] > best[run];
  });
  return missing;
}

std::string stop_name(const Run& run, bool out_of_time) {
  constexpr const char* names[] = {"",       "evaluations", "target",   "stagnation",
                                   "solved", "convergence", "algorithm"};
  return run.active() && out_of_time ? "seconds" : names[static_cast<int>(run.stop)];
}

/// Of each run's best solution; empty for a run that has none.
std::vector<std::string> best_formulas(const Experiment& experiment) {
  const SearchResult result = experiment.result();
  const PopulationBuffer& kept =
      result.champions != nullptr ? *result.champions : *result.solutions;
  const DeviceArray objectives = kept.objective(), solutions = kept.solution();
  std::vector<float> genes;
  for (int run = 0; run < std::ssize(objectives.rows); ++run) {
    const auto values = objectives.of_run(run).values<double>(experiment.device());
    if (values.empty()) continue;
    const auto best = static_cast<int>(std::ranges::max_element(values) - values.begin());
    std::ranges::copy(solutions.of_row(run, best).values<float>(experiment.device()),
                      std::back_inserter(genes));
  }
  std::vector<std::string> formulas = experiment.evaluator()(genes, true).formulas;
  for (int run = 0; run < std::ssize(objectives.rows); ++run) {
    if (objectives.rows[run] == 0) formulas.emplace(formulas.begin() + run);
  }
  return formulas;
}

void write_metrics(std::ostream& out, const Experiment& experiment) {
  const std::vector<Metric>& columns = experiment.metrics().columns();
  CsvWriter csv(out);
  csv << std::string("run");
  for (const Metric& metric : columns) csv << metric.name;
  for (size_t at = 0; const double value : metrics_table(experiment)) {
    if (at++ % (columns.size() + 1) == 0) csv.end_row();
    csv << value;
  }
  csv.end_row();
}

}  // namespace

void list_archive(const ArraySink& file, const Experiment& experiment) {
  Device& device = experiment.device();
  const SearchResult result = experiment.result();
  const std::vector<bool> extra = champions_to_add(device, result);
  std::vector<int> counts = result.solutions->counts();
  std::ranges::transform(counts, extra, counts.begin(), std::plus());
  const i64 total = std::reduce(counts.begin(), counts.end(), i64{0});

  using Column = DeviceArray (PopulationBuffer::*)() const;
  const auto add = [&](const char* name, Column column, bool negate = false) {
    const auto write = [&](int /*run*/, std::span<std::byte> bytes) {
      if (negate) {
        for (double& value : values_in<double>(bytes)) value = -value;
      }
      file.write(bytes);
    };
    const DeviceArray solutions = column == &PopulationBuffer::solution && result.exact
                                      ? *result.exact
                                      : (result.solutions->*column)();
    const DeviceArray champions =
        result.champions != nullptr ? (result.champions->*column)() : solutions;
    NpyHeader header = solutions.header();
    header.shape[0] = total;
    file.begin(name, header);
    for (int run = 0; run < std::ssize(counts); ++run) {
      solutions.of_run(run).download(device, write);
      if (extra[run]) champions.of_run(run).download(device, write);
    }
  };
  add("solution", &PopulationBuffer::solution);
  add("objective", &PopulationBuffer::objective, experiment.problem().sign < 0);
  add("measures", &PopulationBuffer::measures);
  add("index", &PopulationBuffer::index);
  file.begin("run", {Dtype::of<int>(), {total}});
  for (int run = 0; const int count : counts) {
    const std::vector<int> same(count, run++);
    file.write(std::as_bytes(std::span(same)));
  }
  if (!result.centroids) return;
  file.begin("centroids", result.centroids->header());
  result.centroids->download(device,
                             [&](int /*run*/, std::span<std::byte> bytes) { file.write(bytes); });
}

std::vector<double> metrics_table(const Experiment& experiment) {
  const Metrics& metrics = experiment.metrics();
  std::vector<double> table;
  for (int run = 0; run < std::ssize(experiment.runs()); ++run) {
    const auto add_row = [&](const double* values) {
      table.push_back(run);
      for (const Metric& metric : metrics.columns())
        table.push_back(metric.flip(*values++, experiment.problem()));
    };
    const double* current = metrics.current(run).data();
    const std::vector<double>& history = metrics.history(run);
    for (size_t at = 0; at < history.size() && history[at] < *current; at += metrics.width())
      add_row(&history[at]);
    add_row(current);
  }
  return table;
}

Summary summarize(const fs::path& folder, Experiment& experiment,
                  const std::vector<std::string>& digests, double seconds, const Device& worker) {
  Summary summary{folder, worker.kind(), 0, seconds};
  const bool out_of_time = seconds >= experiment.stop().seconds.value_or(no_limit);
  const auto formulas =
      experiment.problem().formula ? best_formulas(experiment) : std::vector<std::string>();
  Json entries = Json::array();
  for (int index = 0; const Run& run : experiment.runs()) {
    RunSummary own{run.seed, run.evaluations, digests[index], stop_name(run, out_of_time)};
    Json entry{{"seed", own.seed},
               {"evaluations", own.evaluations},
               {"digest", own.digest},
               {"stopped_by", own.stopped_by.empty() ? Json() : Json(own.stopped_by)}};
    const bool has_goal = experiment.stop().target || experiment.problem().solved_objective;
    const i64 solved_at =
        experiment.stop().target ? (run.stop == Stop::target ? run.evaluations : 0) : run.solved_at;
    if (solved_at > 0) own.solved_at = solved_at;
    if (has_goal) entry["solved_at"] = own.solved_at ? Json(solved_at) : Json();
    own.premature_convergence = run.stop == Stop::convergence && has_goal && !own.solved_at;
    if (has_goal && experiment.stop().convergence)
      entry["premature_convergence"] = own.premature_convergence;
    if (!formulas.empty()) entry["formula"] = own.formula = formulas[index];
    const double* values = experiment.metrics().current(index++).data();
    for (const Metric& metric : experiment.metrics().columns()) {
      const double value = metric.flip(*values++, experiment.problem()) + 0.0;
      own.metrics[metric.name] = value;
      entry[metric.name] =
          metric.kind == Metric::Kind::count ? Json(static_cast<i64>(value)) : Json(value);
    }
    summary.evaluations += run.evaluations;
    summary.runs.push_back(std::move(own));
    entries.push_back(std::move(entry));
  }
  summary.json =
      format_json({{"device", summary.device},
                   {"hardware", worker.description()},
                   {"version", version()},
                   {"evaluations", summary.evaluations},
                   {"seconds", seconds},
                   {"evaluations_per_second", static_cast<double>(summary.evaluations) / seconds},
                   {"runs", std::move(entries)}});
  return summary;
}

void write_results(const fs::path& folder, const Experiment& experiment, const Summary& summary) {
  NpzWriter::save(folder / file_names::archive, [&](NpzWriter& file) {
    list_archive(
        {[&](const std::string& name, const NpyHeader& header) { file.begin(name, header); },
         [&](std::span<const std::byte> bytes) { file.write(bytes); }},
        experiment);
  });
  replace_text(folder / file_names::metrics,
               [&](std::ostream& out) { write_metrics(out, experiment); });
  save_description(folder, experiment.problem());
  replace_text(folder / file_names::summary, [&](std::ostream& out) { out << summary.json; });
}

}  // namespace ecotope

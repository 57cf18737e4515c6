#include "host/run/results.hpp"

#include <algorithm>

#include "host/config/json.hpp"
#include "host/files/csv.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"
#include "host/files/npz.hpp"

namespace ecotope {
namespace {

void write_archive(NpzWriter& file, const Experiment& experiment) {
  const PopulationBuffer& result = experiment.result();
  const auto add = [&](const char* name, const DeviceArray& array, bool negate = false) {
    file.begin(name, array.header());
    array.download(experiment.device(), [&](int /*run*/, std::span<std::byte> bytes) {
      if (negate) {
        for (double& value : values_in<double>(bytes)) value = -value;
      }
      file.write(bytes);
    });
  };
  add("solution", result.solution());
  add("objective", result.objective(), experiment.problem().sign < 0);
  add("measures", result.measures());
  add("index", result.index());
  file.begin("run", result.index().header());
  for (int run = 0; const int count : result.counts()) {
    const std::vector<int> same(count, run++);
    file.write(std::as_bytes(std::span(same)));
  }
}

void write_metrics(std::ostream& out, const Experiment& experiment) {
  const Metrics& metrics = experiment.metrics();
  CsvWriter csv(out);
  csv << std::string("run");
  for (const Metric& metric : metrics.columns()) csv << metric.name;
  csv.end_row();
  for (int run = 0; run < std::ssize(experiment.runs()); ++run) {
    const auto write_row = [&](const double* values) {
      csv << i64{run};
      for (const Metric& metric : metrics.columns())
        csv << metric.flip(*values++, experiment.problem());
      csv.end_row();
    };
    const double* current = metrics.current(run).data();
    const std::vector<double>& history = metrics.history(run);
    for (size_t at = 0; at < history.size() && history[at] < *current; at += metrics.width()) {
      write_row(&history[at]);
    }
    write_row(current);
  }
}

std::string stop_name(const Run& run, bool out_of_time) {
  constexpr const char* names[] = {"", "evaluations", "target", "stagnation"};
  return run.active() && out_of_time ? "seconds" : names[static_cast<int>(run.stop)];
}

Summary summarize(const fs::path& folder, Experiment& experiment, double seconds) {
  Summary summary{folder, experiment.device().kind(), 0, seconds};
  const std::vector<std::string> digests = experiment.digests();
  const bool out_of_time = seconds >= experiment.stop().seconds.value_or(no_limit);
  Json entries = Json::array();
  for (int index = 0; const Run& run : experiment.runs()) {
    RunSummary own{run.seed, run.evaluations, digests[index], stop_name(run, out_of_time)};
    Json entry{{"seed", own.seed},
               {"evaluations", own.evaluations},
               {"digest", own.digest},
               {"stopped_by", own.stopped_by.empty() ? Json() : Json(own.stopped_by)}};
    if (experiment.stop().target) {
      entry["solved_at"] = run.stop == Stop::target ? Json(run.evaluations) : Json();
    }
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
                   {"hardware", experiment.device().description()},
                   {"version", version()},
                   {"evaluations", summary.evaluations},
                   {"seconds", seconds},
                   {"evaluations_per_second", static_cast<double>(summary.evaluations) / seconds},
                   {"runs", std::move(entries)}});
  return summary;
}

}  // namespace

Summary write_results(const fs::path& folder, Experiment& experiment, double seconds) {
  NpzWriter::save(folder / file_names::archive,
                  [&](NpzWriter& file) { write_archive(file, experiment); });
  replace_text(folder / file_names::metrics,
               [&](std::ostream& out) { write_metrics(out, experiment); });
  Summary summary = summarize(folder, experiment, seconds);
  replace_text(folder / file_names::summary, [&](std::ostream& out) { out << summary.json; });
  return summary;
}

}  // namespace ecotope

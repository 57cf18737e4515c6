#include "host/run/correction.hpp"

#include <fmt/format.h>

#include "host/config/json.hpp"
#include "host/engine/evaluator.hpp"
#include "host/engine/solutions.hpp"
#include "host/files/names.hpp"
#include "host/outside/archives.hpp"
#include "host/run/description.hpp"
#include "host/run/stored_archive.hpp"

namespace ecotope {
namespace {

/// The run's cells, with no thresholds.
Json plain_archive(const fs::path& folder, const Json& config) {
  Json archive = config.value(Json::json_pointer("/algorithm/archive"), Json());
  if (!archive.is_object())
    throw InputError(folder, "has no archive of cells; only map_elites has one");
  archive.erase("learning_rate");
  if (archive.contains("centroids")) archive["centroids"] = file_names::archive;
  return archive;
}

}  // namespace

std::string corrected_metrics(const fs::path& folder, const Scores& means) {
  const StoredArchive stored(folder);
  const Json config = load_json(folder / file_names::config);
  const Json cells = plain_archive(folder, config);
  const ProblemInfo problem = load_description(folder);
  InputArray::of(means.objective.data(), means.objective.rows(), means.objective.cols())
      .require_shape("objective", stored.size(), 1);
  InputArray::of(means.measures.data(), means.measures.rows(), means.measures.cols())
      .require_shape("measures", stored.size(), problem.measure_dim());
  const double offset = cells.value("qd_score_offset", 0.0);
  const auto device = make_cpu_device();
  Json runs = Json::array();
  for (i64 first = 0, last = 0; std::ssize(runs) < config.value("runs", 1); first = last) {
    double claimed = 0;
    for (; last < stored.size() && stored.run[last] == std::ssize(runs); ++last)
      claimed += stored.objective[last] - offset;
    OutsideCells archive(*device, problem,
                         Section(Config::parse(cells.dump(), folder / file_names::config)));
    archive.add({}, InputArray::of(means.objective.data() + first, last - first, 1),
                InputArray::of(means.measures.data() + first * problem.measure_dim(), last - first,
                               problem.measure_dim()));
    const ArchiveSummary now = archive.summary();
    const auto share = [&](i64 elites) { return static_cast<double>(elites) / archive.cells(); };
    runs.push_back({{best_objective_name(problem), now.best_objective},
                    {"num_elites", now.elites},
                    {"coverage", share(now.elites)},
                    {"qd_score", now.objective_sum - now.elites * offset},
                    {"invalid", now.invalid},
                    {"coverage_before", share(last - first)},
                    {"qd_score_before", claimed}});
  }
  return format_json({{"runs", runs}});
}

std::string reevaluate(const fs::path& folder, int samples, DeviceOptions device) {
  const ArchiveData archive = load_archive(folder);
  plain_archive(folder, load_json(folder / file_names::config));
  Config config = Config::load(folder / file_names::config);
  const u64 seed = Section(config).read(RootSettings{}).seed;
  config.set(fmt::format("samples={}", samples)).set(fmt::format("seed={}", seed ^ 1ULL << 61));
  return corrected_metrics(folder, evaluate(config, archive.solution, device));
}

}  // namespace ecotope

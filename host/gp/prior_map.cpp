#include "host/gp/prior_map.hpp"

#include <fmt/format.h>

#include "host/engine/solutions.hpp"
#include "host/files/npz.hpp"
#include "host/files/table.hpp"
#include "host/gp/process_buffer.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

constexpr size_t max_values = 30'000'000;

SavedMap from_archive(const fs::path& path, const ProblemInfo& problem) {
  NpzReader file(path);
  SavedMap map{load_solutions(path, problem), file.array("measures").read_all<double>(),
               file.array("objective").read_all<double>()};
  const std::vector<int> runs = file.array("run").read_all<int>();
  const size_t rows = map.genes.size() / problem.dim();
  if (map.objectives.size() != rows || runs.size() != rows || map.measures.size() % rows != 0)
    throw InputError(path, "needs one objective, and measures, for each solution");
  const auto kept = static_cast<size_t>(std::ranges::count(runs, runs[0]));
  map.measures.resize(kept * map.measure_dim());
  map.genes.resize(kept * problem.dim());
  map.objectives.resize(kept);
  return map;
}

SavedMap from_table(const fs::path& path, const ProblemInfo& problem) {
  const Table table(path, "");
  // The measures, the objective, and then the genes.
  std::vector<size_t> columns;
  const bool named = !table.header().fields.empty();
  if (named) {
    while (const auto found = table.find(fmt::format("measures_{}", columns.size())))
      columns.push_back(*found);
    columns.push_back(table.column("objective"));
    for (int gene = 0; gene < problem.dim(); ++gene)
      columns.push_back(table.column(fmt::format("solution_{}", gene)));
  }
  const std::optional<size_t> run = table.find("run");
  SavedMap map;
  table.for_each_record([&](const CsvRow& row) {
    if (run && table.number(row, *run) != 0) return;
    for (size_t i = columns.size(); !named && map.objectives.empty() && i < row.fields.size(); ++i)
      columns.push_back(i);
    const auto measures = std::ssize(columns) - 1 - problem.dim();
    if (measures < 1 || (!named && row.fields.size() != columns.size()) ||
        (map.objectives.size() + 1) * columns.size() > max_values)
      table.fail(
          row.line,
          fmt::format(
              "a map is up to {} values, in rows of the measures, the objective and {} genes",
              max_values, problem.dim()));
    for (int i = 0; i < std::ssize(columns); ++i) {
      const double value = table.number(row, columns[i]);
      i < measures    ? map.measures.push_back(value)
      : i == measures ? map.objectives.push_back(value)
                      : map.genes.push_back(static_cast<float>(value));
    }
  });
  check_solutions(map.genes, problem, path);
  return map;
}

}  // namespace

SavedMap SavedMap::load(const fs::path& path, const ProblemInfo& problem) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".gz") throw InputError(path, "is compressed; unpack it first");
  SavedMap map = extension == ".npz" ? from_archive(path, problem) : from_table(path, problem);
  const auto is_finite = [](double x) { return std::isfinite(x); };
  if (map.objectives.empty() || map.measure_dim() < 1 || map.measure_dim() > max_process_dim ||
      !std::ranges::all_of(map.objectives, is_finite) ||
      !std::ranges::all_of(map.measures, is_finite)) {
    throw InputError(
        path, fmt::format("needs elites, each with a finite objective and 1 to {} finite measures",
                          max_process_dim));
  }
  return map;
}

}  // namespace ecotope

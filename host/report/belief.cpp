#include "host/report/belief.hpp"

#include "host/engine/settings.hpp"
#include "host/gp/advisor.hpp"

namespace ecotope {
namespace {

constexpr int grid_points = 240;
constexpr size_t max_shown = 400;

}  // namespace

Json belief_of(const Config& config, const ProblemInfo& problem, StoredArchive& archive) {
  const Json algorithm = Json::parse(config.json()).at("algorithm");
  if (algorithm.at("name") != Ego::name || problem.dim() != 1) return {};
  Timeline trials;
  archive.for_each_solution<double>(
      [&](i64 row, std::span<const double> x) {
        if (!std::isfinite(archive.objective[row])) return;
        trials.observations.push_back(
            {{x[0]}, archive.objective[row], trials.now = archive.index[row]});
      },
      std::ranges::count(archive.run, 0));
  if (trials.observations.empty()) return {};
  Json shown = Json::array();
  for (auto trial = trials.observations.rbegin();
       trial != trials.observations.rend() && shown.size() < max_shown; ++trial) {
    const double age = trials.now - trial->time;
    if (age <= algorithm.at("history").get<double>())
      shown.push_back({trial->inputs[0], trial->objective, age});
  }

  const auto device = make_cpu_device(1);
  const auto root = Section(config).read(RootSettings{});
  Advisor advisor(*device, root.algorithm, problem, root.seed, std::move(trials),
                  Advisor::Question::best);
  const Range range = problem.start[0];
  const bool logarithmic = !problem.scales.empty() && problem.scales[0].logarithmic;
  std::vector<double> grid(grid_points), means, deviations;
  for (int i = 0; i < grid_points; ++i)
    grid[i] = gp::Axis{range.lower, range.upper, 0, logarithmic}.from_unit(i / (grid_points - 1.0));
  for (const auto& [mean, deviation] : advisor.believe(grid)) {
    means.push_back(mean);
    deviations.push_back(deviation);
  }
  return {{"name", problem.gene_name(0)},
          {"x", grid},
          {"mean", means},
          {"deviation", deviations},
          {"samples", advisor.draw(grid, 3)},
          {"observations", shown}};
}

}  // namespace ecotope

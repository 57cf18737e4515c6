#include "host/run/description.hpp"

#include "host/config/values.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"

namespace ecotope {

void save_description(const fs::path& folder, const ProblemInfo& problem) {
  const Json description{{"dim", problem.dim()},
                         {"objectives", problem.objective_dim},
                         {"direction", problem.sign > 0 ? "maximize" : "minimize"},
                         {"measure_names", problem.measure_names},
                         {"measure_ranges", values::encode(problem.measure_ranges)}};
  replace_text(folder / file_names::problem,
               [&](std::ostream& out) { out << format_json(description); });
}

ProblemInfo load_description(const fs::path& folder) {
  const Config file = Config::load(folder / file_names::problem);
  ProblemInfo problem;
  int dim = 1, direction = 0;
  const Section section(file);
  section.visit([&](Parameters& visit) {
    visit("dim", dim, "", 1, 1e7);
    visit("objectives", problem.objective_dim, "", 1, 64);
    visit.choice("direction", direction, "", "maximize minimize");
    visit("measure_names", problem.measure_names, "");
    visit("measure_ranges", problem.measure_ranges, "");
  });
  problem.add(dim, {}, {}, 0);
  problem.sign = direction == 0 ? 1 : -1;
  problem.measure_names.resize(problem.measure_dim());
  problem.measure_values.resize(problem.measure_dim());
  return problem;
}

}  // namespace ecotope

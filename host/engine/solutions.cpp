#include "host/engine/solutions.hpp"

#include <fmt/format.h>

#include "host/files/rows.hpp"

namespace ecotope {

void check_solutions(std::span<const float> genes, const ProblemInfo& problem,
                     const fs::path& source) {
  for (size_t first = 0; first < genes.size(); first += problem.dim()) {
    for (int gene = 0; gene < problem.dim(); ++gene) {
      if (problem.allows(gene, genes[first + gene])) continue;
      const int categories = problem.categories[gene];
      throw InputError(
          source,
          fmt::format("row {}: solution_{} is {}, not {}", first / problem.dim() + 1, gene,
                      genes[first + gene],
                      categories > 0 ? fmt::format("a whole number from 0 to {}", categories - 1)
                                     : "a finite number"));
    }
  }
}

std::vector<float> load_solutions(const fs::path& path, const ProblemInfo& problem) {
  std::vector<float> genes = load_rows(path, {"solution", "genes", problem.dim()});
  check_solutions(genes, problem, path);
  return genes;
}

}  // namespace ecotope

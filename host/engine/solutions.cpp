#include "host/engine/solutions.hpp"

#include <fmt/format.h>

#include "host/files/rows.hpp"

namespace ecotope {

void check_solutions(std::span<const float> genes, const ProblemInfo& problem,
                     const fs::path& source) {
  for (size_t first = 0; first < genes.size(); first += problem.dim()) {
    for (int gene = 0; gene < problem.dim(); ++gene) {
      if (problem.allows(gene, genes[first + gene])) continue;
      const bool whole = problem.categories[gene] > 0;
      throw InputError(source, fmt::format("row {}: solution_{} is {}, not {}",
                                           first / problem.dim() + 1, gene, genes[first + gene],
                                           whole ? fmt::format("a whole number from 0 to {}",
                                                               problem.bounds[gene].upper)
                                                 : "a finite number"));
    }
    if (problem.tree && !problem.tree->is_tree(&genes[first], problem.dim())) {
      throw InputError(source, fmt::format("row {}: the tokens are not one tree, followed by zeros",
                                           first / problem.dim() + 1));
    }
  }
}

std::vector<float> load_solutions(const fs::path& path, const ProblemInfo& problem) {
  std::vector<float> genes = load_rows(path, {"solution", "genes", problem.dim()});
  check_solutions(genes, problem, path);
  return genes;
}

}  // namespace ecotope

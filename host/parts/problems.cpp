#include "host/engine/problem.hpp"
#include "problems/list.hpp"

namespace ecotope {

const std::vector<ProblemPart>& problem_parts() {
#define ECOTOPE_PROBLEM_PART(Definition) ProblemPart::of<KernelProblem<Definition>>(),
  static const std::vector parts{ECOTOPE_PROBLEMS(ECOTOPE_PROBLEM_PART)};
  return parts;
}

}  // namespace ecotope

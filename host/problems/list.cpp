#include "problems/list.hpp"

#include "host/problems/external.hpp"
#include "host/problems/kernel_problem.hpp"
#include "host/problems/user_header.hpp"

namespace ecotope {

const std::vector<ProblemPart>& problem_parts() {
#define ECOTOPE_PROBLEM_PART(Definition) ProblemPart::of<KernelProblem<Definition>>(),
  static const std::vector parts{
      ECOTOPE_PROBLEMS(ECOTOPE_PROBLEM_PART) ProblemPart::of<ExternalProblem>(),
      ProblemPart{UserHeader::name, UserHeader::help,
                  [](Parameters& visit) { UserHeader::Options().parameters(visit); },
                  [](const Section& section, Device& device) {
                    return UserHeader(section).make_problem(device);
                  }}};
  return parts;
}

std::unique_ptr<Problem> make_problem(const Section& section, Device& device) {
  return choose(problem_parts(), section, section.has("source") ? UserHeader::name : nullptr)
      .make(section, device);
}

}  // namespace ecotope

#pragma once

#include "host/config/part.hpp"
#include "host/engine/buffers.hpp"

namespace ecotope {

struct ProblemCode {
  KernelCode evaluate, change;
};

class Problem {
 public:
  virtual ~Problem() = default;

  virtual const ProblemInfo& info() const = 0;
  /// Throws if only an outside program can evaluate it.
  virtual void require_evaluator() const {}
  /// Writes the objectives and measures of the live ones among `rows`, and the frames if there are
  /// any.
  virtual void evaluate(const BatchBuffer& batch, int sample, RowShare rows,
                        Tiled<float> frames) = 0;
};

using ProblemPart = Part<Problem, Device&>;
const std::vector<ProblemPart>& problem_parts();
std::unique_ptr<Problem> make_problem(const Section& section, Device& device);

}  // namespace ecotope

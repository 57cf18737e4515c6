#pragma once

#include "host/config/part.hpp"
#include "host/engine/buffers.hpp"

namespace ecotope {

class Problem {
 public:
  virtual ~Problem() = default;

  virtual const ProblemInfo& info() const = 0;
  /// Writes the objectives and measures of the batch's live rows, and the frames if there are any.
  virtual void evaluate(const BatchBuffer& batch, Tiled<float> frames) = 0;
};

using ProblemPart = Part<Problem, Device&>;
const std::vector<ProblemPart>& problem_parts();

}  // namespace ecotope

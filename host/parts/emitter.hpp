#pragma once

#include "host/engine/algorithm.hpp"

namespace ecotope {

inline constexpr int max_batch_size = 1 << 26;

/// Writes its share of each batch.
class Emitter {
 public:
  virtual ~Emitter() = default;

  virtual int batch_size() const = 0;
  virtual std::vector<Range> bounds() const = 0;
  /// True if the config says where it starts.
  virtual bool has_x0() const = 0;
  /// Fills the rows from `first_row` on, in runs that have made `start_evaluations` evaluations.
  virtual void ask(const Batch& batch, int first_row, const Population& parents,
                   i64 start_evaluations) = 0;
};

using EmitterPart = Part<Emitter, const Context&>;
const std::vector<EmitterPart>& emitter_parts();

}  // namespace ecotope

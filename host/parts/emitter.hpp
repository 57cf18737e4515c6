#pragma once

#include "host/engine/algorithm.hpp"
#include "kernels/variation.hpp"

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
  /// Fills its rows in the runs that are past their start.
  virtual void ask(const Batch& batch, RowShare rows, const Parents& parents,
                   const StartPlan& start) = 0;
};

/// The last argument is the default batch size.
using EmitterPart = Part<Emitter, const Context&, int>;
const std::vector<EmitterPart>& emitter_parts();

}  // namespace ecotope

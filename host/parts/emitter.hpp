#pragma once

#include <cfloat>

#include "host/engine/algorithm.hpp"
#include "kernels/cma_update.hpp"

namespace ecotope {

inline constexpr int max_batch_size = 1 << 26;

inline float finite_float(double x) {
  return static_cast<float>(std::clamp<double>(x, -FLT_MAX, FLT_MAX));
}

/// Writes its share of each batch.
class Emitter {
 public:
  virtual ~Emitter() = default;

  virtual int batch_size() const = 0;
  virtual std::vector<Range> bounds() const = 0;
  virtual int hidden_genes() const { return 0; }
  /// True if it heeds Parents::mutation_rates.
  virtual bool has_mutation_rate() const { return false; }
  /// True if the config says where it starts.
  virtual bool has_x0() const = 0;
  /// Fills its rows in the runs that are past their start.
  virtual void ask(const Batch& batch, RowShare rows, const Parents& parents,
                   const StartPlan& start) = 0;
  virtual void tell(const Batch& /*batch*/, RowShare /*rows*/, const Feedback& /*feedback*/,
                    const StartPlan& /*start*/) {}
  virtual void state(State& /*state*/, const std::string& /*prefix*/) {}

 protected:
  static void require_real_genes(const Section& section, const ProblemInfo& problem);
  static std::vector<GeneRule> gene_rules(const ProblemInfo& problem,
                                          const std::vector<double>& sigma,
                                          const std::vector<Range>& bounds);
  /// `x0` or else the middle of the random start, padded to whole quads.
  static std::vector<float> first_parent(const Section& section, const ProblemInfo& problem,
                                         const OneOrMany<double>& x0,
                                         const std::vector<Range>& bounds);
};

struct EmitterSetting {
  int default_batch_size;
  bool has_cells = false;  ///< an archive will give feedback
};

using EmitterPart = Part<Emitter, const Context&, EmitterSetting>;
const std::vector<EmitterPart>& emitter_parts();

}  // namespace ecotope

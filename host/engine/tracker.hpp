#pragma once

#include "host/engine/algorithm.hpp"
#include "kernels/tracking.hpp"

namespace ecotope {

/// The metrics of a changing problem, for any algorithm.
class Tracker {
 public:
  explicit Tracker(const Context& context)
      : context_(context),
        first_metric_(context.metrics.width()),
        totals_(Buffer<Losses>::filled(context.memory, context.runs, 1, {no_limit})) {
    const bool errors = context.problem.knows_optimum;
    const auto kind = errors ? Metric::Kind::loss : Metric::Kind::objective;
    for (const std::string name : {"offline", "average", "current"})
      context.metrics.add({{name + (errors ? "_error" : "_performance"), kind}});
    context.metrics.add({{"best_before_change", kind}});
  }

  void track(const BatchBuffer& batch, int sample) const {
    const int stretches =
        std::min(divide_up(batch.extent.count, TrackLosses::stretch(1)), team_size);
    launch(context_.device,
           TrackLosses{batch.view(), sample, batch.landscapes(),
                       context_.problem.knows_optimum ? context_.problem.sign : 0, totals_.data(),
                       context_.metrics.current_from(first_metric_)},
           {context_.runs, 1, stretches * static_cast<int>(sizeof(Losses))});
  }

  void state(State& state) const { state("losses", DeviceArray::records<double>(totals_)); }

 private:
  Context context_;
  int first_metric_;
  Buffer<Losses> totals_;
};

}  // namespace ecotope

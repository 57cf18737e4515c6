#pragma once

#include "host/engine/algorithm.hpp"
#include "host/engine/settings.hpp"
#include "kernels/watch.hpp"

namespace ecotope {

/// Sets each run's `stale` and `spoiled` around an algorithm's ask and tell.
class Watcher {
 public:
  Watcher(const Context& context, const ChangeSettings& settings)
      : context_(context),
        settings_(settings),
        watches_(context.memory, context.runs),
        probes_(context.memory, context.problem, context.runs, 2) {}

  /// Rows that it adds to a batch.
  int probes() const { return settings_.notice() == Notice::detected ? 2 : 0; }

  void ask(Algorithm& algorithm, const Batch& batch) const {
    step<WatchStep::before_ask>(batch);
    algorithm.ask(batch);
    if (probes() > 0) step<WatchStep::after_ask>(batch);
  }

  void tell(Algorithm& algorithm, const Batch& batch) const {
    step<WatchStep::before_tell>(batch);
    algorithm.tell(batch);
    if (probes() > 0) step<WatchStep::after_tell>(batch);
  }

  void state(State& state) {
    state("watch", DeviceArray::records<i64>(watches_));
    probes_.state(state, "probes");
    for (const Watch& watch : watches_.download())
      state.require(watch.probes == 0 || watch.probes == probes(),
                    "a count of probes is out of range");
  }

 private:
  template <WatchStep which>
  void step(const Batch& batch) const {
    launch(context_.device,
           WatchChanges<which>{batch, watches_.data(), probes() > 0 ? probes_.view() : Population{},
                               settings_.tolerance},
           {context_.runs, 1, greatest_scratch});
  }

  Context context_;
  ChangeSettings settings_;
  Buffer<Watch> watches_;
  PopulationBuffer probes_;
};

}  // namespace ecotope

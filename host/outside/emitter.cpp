#include "host/outside/emitter.hpp"

#include <utility>

#include "kernels/standalone.hpp"

namespace ecotope {

OutsideEmitter::OutsideEmitter(Device& device, ProblemInfo problem, const Section& emitter,
                               u64 seed)
    : memory_(device),
      problem_(std::move(problem)),
      emitter_(choose(emitter_parts(), emitter)
                   .make(emitter, {device, memory_, metrics_, problem_, 1}, {64, true})),
      batch_(memory_, problem_, 1, batch_size()),
      status_(memory_, 1, batch_size()),
      value_(memory_, 1, batch_size()),
      nobody_(memory_, 1),
      run_{.seed = seed, .live = batch_size()},
      gates_{Gateway(device), Gateway(device), Gateway(device), Gateway(device)} {
  memory_.commit();
  batch_.runs.upload(std::span(&run_, 1));
}

void OutsideEmitter::emit(const Population& parents) {
  batch_.runs.upload(std::span(&run_, 1));
  emitter_->ask(batch_.view(), {0, batch_size()}, {parents}, {});
  batch_is_lost_ = false;
}

void OutsideEmitter::ask(const PopulationBuffer& parents, OutputArray floats) {
  ++run_.generation;
  emit(parents.view());
  gates_[0].write(floats, sizeof(float) * batch_size() * dim(), [&](void* out) {
    launch(memory_.device(), ExportGenes{batch_.view(), {}, static_cast<float*>(out), dim()},
           batch_.extent);
  });
}

void OutsideEmitter::tell(const InputArray& objective, const InputArray& measures,
                          const InputArray& status, const InputArray& value) {
  if (objective.given()) objective.require_shape("objective", batch_size(), 1);
  measures.require_shape("measures", batch_size(), problem_.measure_dim());
  status.require_shape("status", batch_size(), 1);
  value.require_shape("value", batch_size(), 1);
  // A strategy that has started needs no parents to draw the same batch again.
  if (batch_is_lost_) emit({nobody_.data()});
  Device& device = memory_.device();
  launch(device, ImportScores{batch_.view(), gates_[0].read(objective), gates_[1].read(measures)},
         batch_.extent);
  launch(
      device,
      ImportFeedback{gates_[2].read(status), gates_[3].read(value), status_.data(), value_.data()},
      batch_.extent);
  emitter_->tell(batch_.view(), {0, batch_size()}, {status_.view(), value_.view()}, {});
  device.synchronize();
}

void OutsideEmitter::state(State& state) {
  batch_.counters(state);
  emitter_->state(state, "emitter");
  run_ = batch_.runs.download()[0];
  batch_is_lost_ |= state.loading();
}

}  // namespace ecotope

#pragma once

#include "host/outside/arrays.hpp"
#include "host/parts/emitter.hpp"

namespace ecotope {

/// An emitter on its own, which an outside program asks and tells.
class OutsideEmitter {
 public:
  OutsideEmitter(Device& device, ProblemInfo problem, const Section& emitter, u64 seed);
  OutsideEmitter(const OutsideEmitter&) = delete;
  OutsideEmitter& operator=(const OutsideEmitter&) = delete;

  int batch_size() const { return emitter_->batch_size(); }
  int dim() const { return problem_.dim(); }
  void ask(const PopulationBuffer& parents, OutputArray floats);
  /// Of the last batch that it gave.
  void tell(const InputArray& objective, const InputArray& measures, const InputArray& status,
            const InputArray& value);
  void state(State& state);

 private:
  void emit(const Population& parents);

  Memory memory_;
  Metrics metrics_;
  ProblemInfo problem_;
  std::unique_ptr<Emitter> emitter_;
  BatchBuffer batch_;
  Buffer<AddStatus> status_;
  Buffer<double> value_;
  Buffer<int> nobody_;
  Run run_;
  bool batch_is_lost_ = false;  ///< the state was loaded since the last ask
  Gateway gates_[4];
};

}  // namespace ecotope

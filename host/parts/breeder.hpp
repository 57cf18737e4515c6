#pragma once

#include "host/parts/emitter.hpp"
#include "host/parts/start.hpp"

namespace ecotope {

/// The `ask` of an algorithm that has emitters: first the start, then each emitter's share.
class Breeder {
 public:
  struct Options {
    std::vector<Section> emitters;
    Start::Options start;

    void parameters(Parameters& visit) {
      visit("emitters", emitters, "Emitters, which share each batch");
      start.parameters(visit);
    }
  };

  struct Defaults {
    const char* emitter;
    int batch_size;
    int initial_random = 0;  ///< if more than one batch
  };

  Breeder(const Section& section, const Options& options, const Context& context,
          Defaults defaults);

  int batch_size() const { return batch_size_; }
  bool prepare(std::span<const Run> runs) { return start_->prepare(runs); }
  void ask(const Batch& batch, const Parents& parents) const;

 private:
  int batch_size_ = 0;
  std::vector<std::unique_ptr<Emitter>> emitters_;
  std::unique_ptr<Start> start_;
};

}  // namespace ecotope

#include "host/parts/breeder.hpp"

#include <algorithm>

namespace ecotope {

Breeder::Breeder(const Section& section, const Options& options, const Context& context,
                 Defaults defaults) {
  std::vector<Range> reach(context.problem.dim(), Range::empty());
  for (const Section& entry : options.emitters) {
    emitters_.push_back(
        choose(emitter_parts(), entry, defaults.emitter).make(entry, context, defaults.batch_size));
    batch_size_ += emitters_.back()->batch_size();
    if (batch_size_ > max_batch_size) {
      section.fail("emitters", "their batches add up to over " + std::to_string(max_batch_size));
    }
    std::ranges::transform(reach, emitters_.back()->bounds(), reach.begin(), &Range::hull);
  }
  const int random = std::ranges::any_of(emitters_, &Emitter::has_x0)
                         ? 0
                         : std::max(batch_size_, defaults.initial_random);
  start_ = std::make_unique<Start>(section, options.start, context, batch_size_, random, reach);
}

void Breeder::ask(const Batch& batch, const Parents& parents) const {
  start_->ask(batch);
  RowShare rows{0, 0};
  for (const auto& emitter : emitters_) {
    rows = {rows.end, rows.end + emitter->batch_size()};
    emitter->ask(batch, rows, parents, {.total = start_->evaluations()});
  }
}

}  // namespace ecotope

#include "host/parts/map_elites.hpp"

#include <algorithm>

namespace ecotope {

MapElites::MapElites(const Section& section, const Context& context) {
  const auto options = section.read(Options{});
  std::vector<Range> reach(context.problem.dim(), {no_limit, -no_limit});
  for (const Section& entry : options.emitters) {
    emitters_.push_back(choose(emitter_parts(), entry, "iso_line").make(entry, context));
    batch_size_ += emitters_.back()->batch_size();
    if (batch_size_ > max_batch_size) {
      section.fail("emitters", "their batches add up to over " + std::to_string(max_batch_size));
    }
    std::ranges::transform(reach, emitters_.back()->bounds(), reach.begin(), [](Range a, Range b) {
      return Range{std::min(a.lower, b.lower), std::max(a.upper, b.upper)};
    });
  }
  archive_ =
      choose(archive_parts(), options.archive, "grid").make(options.archive, context, batch_size_);
  const int default_random = std::ranges::any_of(emitters_, &Emitter::has_x0) ? 0 : batch_size_;
  start_ =
      std::make_unique<Start>(section, options.start, context, batch_size_, default_random, reach);
}

void MapElites::ask(const Batch& batch) {
  start_->ask(batch);
  int first_row = 0;
  for (const auto& emitter : emitters_) {
    emitter->ask(batch, first_row, archive_->elites().view(), start_->evaluations());
    first_row += emitter->batch_size();
  }
}

}  // namespace ecotope

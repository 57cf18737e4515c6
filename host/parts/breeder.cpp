#include "host/parts/breeder.hpp"

#include <algorithm>

namespace ecotope {

Breeder::Breeder(const Section& section, const Options& options, const Context& context,
                 Defaults defaults)
    : reach_(context.problem.dim(), Range::empty()) {
  for (const Section& entry : options.emitters) {
    emitters_.push_back(choose(emitter_parts(), entry,
                               context.problem.tree && defaults.emitter != std::string("random")
                                   ? "subtree"
                                   : defaults.emitter)
                            .make(entry, context, defaults.setting));
    batch_size_ += emitters_.back()->batch_size();
    if (batch_size_ > max_batch_size) {
      section.fail("emitters", "their batches add up to over " + std::to_string(max_batch_size));
    }
    hidden_genes_ = std::max(hidden_genes_, emitters_.back()->hidden_genes());
    std::ranges::transform(reach_, emitters_.back()->bounds(), reach_.begin(), &Range::hull);
  }
  const int random = std::ranges::any_of(emitters_, &Emitter::has_x0)
                         ? 0
                         : std::max(batch_size_, defaults.initial_random);
  start_ = std::make_unique<Start>(section, options.start, context, batch_size_, random, reach_);
}

Breeder::Breeder(std::unique_ptr<Emitter> emitter, const Context& context)
    : batch_size_(emitter->batch_size()),
      start_(std::make_unique<Start>(Section(), Start::Options{}, context, batch_size_, 0,
                                     emitter->bounds())) {
  emitters_.push_back(std::move(emitter));
}

void Breeder::for_each_share(
    const std::function<void(Emitter&, RowShare, const StartPlan&)>& use) const {
  RowShare rows{0, 0};
  for (const auto& emitter : emitters_) {
    rows = {rows.end, rows.end + emitter->batch_size()};
    use(*emitter, rows, start());
  }
}

void Breeder::ask(const Batch& batch, const Parents& parents) const {
  start_->ask(batch);
  for_each_share([&](Emitter& emitter, RowShare rows, const StartPlan& start) {
    emitter.ask(batch, rows, parents, start);
  });
}

void Breeder::tell(const Batch& batch, const Feedback& feedback) const {
  for_each_share([&](Emitter& emitter, RowShare rows, const StartPlan& start) {
    emitter.tell(batch, rows, feedback, start);
  });
}

void Breeder::state(State& state) const {
  for (size_t i = 0; i < emitters_.size(); ++i)
    emitters_[i]->state(state, "emitters/" + std::to_string(i));
}

}  // namespace ecotope

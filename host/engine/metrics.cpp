#include "host/engine/metrics.hpp"

#include <algorithm>

namespace ecotope {

int Metrics::add(const std::vector<Metric>& columns) {
  const int first = width();
  columns_.insert(columns_.end(), columns.begin(), columns.end());
  return first;
}

void Metrics::allocate(Memory& memory, int runs) {
  current_ = {memory, runs, width()};
  log_ = {memory, runs, i64{max_chunk} * width()};
  logged_ = {memory, runs};
  latest_.resize(static_cast<size_t>(runs) * width());
  // Before the first generation, only the counters have values.
  for (size_t at = 0; at < latest_.size(); ++at)
    latest_[at] = columns_[at % width()].kind == Metric::Kind::count ? 0 : std::nan("");
  history_.resize(runs);
}

CloseGeneration Metrics::closing(Run* runs, StopRules rules, LogSchedule schedule) const {
  return {runs, current_.runs(), current_from(0), rules, schedule, log_.data(), logged_.data()};
}

void Metrics::drain() {
  latest_ = current_.download();
  const std::vector<int> logged = logged_.download();
  const i64 runs = current_.runs();
  const std::vector<double> log = log_.download(std::ranges::max(logged) * runs * width());
  if (log.empty()) return;
  for (int run = 0; run < runs; ++run) {
    for (int row = 0; row < logged[run]; ++row) {
      const auto first = log.begin() + (row * runs + run) * width();
      history_[run].insert(history_[run].end(), first, first + width());
    }
  }
  logged_.upload(std::vector<int>(runs));
}

void Metrics::restore(std::vector<double> current, std::vector<std::vector<double>> history) {
  latest_ = std::move(current);
  history_ = std::move(history);
  current_.upload(latest_);
}

}  // namespace ecotope

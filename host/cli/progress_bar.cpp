#include "host/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

namespace ecotope {

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (last_) draw(*last_, "\n");
}

void ProgressBar::update(const Progress& progress) {
  if (!last_) drawn_at_ = progress.seconds;
  last_ = progress;
  if (progress.seconds - drawn_at_ < (terminal_ ? 0.1 : 5)) return;
  drawn_at_ = progress.seconds;
  draw(progress, terminal_ ? "" : "\n");
}

void ProgressBar::draw(const Progress& progress, const char* ending) const {
  std::string line;
  if (progress.fraction) {
    constexpr int width = 16;
    const std::string done(static_cast<size_t>(*progress.fraction * width), '#');
    line = fmt::format("[{:-<{}}] {:3.0f}% ", done, width, 100 * *progress.fraction);
  }
  const auto evaluations = static_cast<double>(progress.evaluations);
  line += fmt::format("{:.3g} evaluations, {:.1f} s, {:.3g}/s", evaluations, progress.seconds,
                      evaluations / progress.seconds);
  for (const char* name : {"coverage", "qd_score", "obj_max", "obj_min", "archive_size"}) {
    const auto metric = progress.metrics.find(name);
    if (metric != progress.metrics.end()) line += fmt::format(", {} {:.5g}", name, metric->second);
  }
  winsize size{};
  if (terminal_ && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    // A wrapped line could not be redrawn.
    while (line.size() >= size.ws_col && line.find(',') != std::string::npos)
      line.resize(line.rfind(','));
  }
  std::cerr << (terminal_ ? "\r" + line + "\033[K" : line) + ending;
}

}  // namespace ecotope

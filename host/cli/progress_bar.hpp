#pragma once

#include <optional>

#include "host/run/run.hpp"

namespace ecotope {

/// On stderr: one line redrawn on a terminal, and a new line every few seconds elsewhere.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  /// Leaves the last state on a line of its own.
  ~ProgressBar();

  void update(const Progress& progress);

 private:
  void draw(const Progress& progress, const char* ending) const;

  bool terminal_;
  std::optional<Progress> last_;
  double drawn_at_ = 0;
};

}  // namespace ecotope

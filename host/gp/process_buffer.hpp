#pragma once

#include "host/engine/memory.hpp"
#include "kernels/gp/fit.hpp"

namespace ecotope {

inline constexpr int max_process_size = 4096;
inline constexpr int max_process_dim = 200;
inline constexpr const char* covariance_names = "squared_exponential matern52";

/// `count` Gaussian processes in each run, and room to fit one at a time.
struct ProcessBuffer {
  ProcessBuffer(Memory& memory, int runs, gp::Layout own, int processes, i64 other_work = 0)
      : layout(own),
        count(processes),
        statuses(memory, runs, count),
        data(memory, runs, count * layout.size()),
        workspace(memory, runs,
                  round_up(std::max(gp::Fit::workspace_size(layout), other_work), i64{gp::block})) {
  }

  gp::Processes view() const { return {layout, count, statuses.data(), data.view()}; }

  void fit(Device& device, int item, const gp::FitSettings& settings,
           const i64* turns = nullptr) const {
    launch(device, gp::Fit{view(), item, settings, workspace.view(), turns},
           {data.runs(), 1, sizeof(gp::Ascent::Progress)});
  }

  gp::Layout layout;
  int count;
  Buffer<gp::Status> statuses;
  Buffer<double> data, workspace;
};

}  // namespace ecotope

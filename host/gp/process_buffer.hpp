#pragma once

#include "host/engine/memory.hpp"
#include "kernels/gp/fit.hpp"
#include "kernels/gp/predict.hpp"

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

/// The posteriors of each run's first process at `queries` points, in its standardised units.
class Predictor {
 public:
  Predictor(Memory& memory, const ProcessBuffer& processes, int queries)
      : means(memory, processes.data.runs(), round_up(queries, gp::block)),
        variances(memory, means.runs(), means.per_run()),
        device_(memory.device()),
        // A CPU core reuses one small workspace, and a GPU block fills its threads.
        stretch_(std::min(count(), device_.concurrency() < 1 << 14 ? gp::block : team_size)),
        teams_(std::clamp(device_.concurrency() / stretch_ / means.runs(), 1,
                          divide_up(count(), stretch_))),
        workspace_(memory, means.runs(), i64{teams_} * stretch_ * processes.layout.capacity) {}

  int count() const { return static_cast<int>(means.per_run()); }
  /// The points are Blocked.
  void predict(const ProcessBuffer& processes, PerRun<double> points) const {
    launch(device_,
           gp::Predict{processes.view(), points, count(), stretch_, teams_, workspace_.view(),
                       means.view(), variances.view()},
           {means.runs(), teams_});
  }

  Buffer<double> means, variances;

 private:
  Device& device_;
  int stretch_, teams_;
  Buffer<double> workspace_;
};

}  // namespace ecotope

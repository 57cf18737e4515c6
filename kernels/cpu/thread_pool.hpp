#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

namespace ecotope {

/// Shares out loops that may last only microseconds. Unlike an OpenMP barrier, a loop never waits
/// for a thread that has not joined it, so busy cores slow it down only by their share.
class ThreadPool {
 public:
  /// `body(begin, end)`; it must not throw.
  using Body = std::function<void(long, long)>;

  /// In seconds.
  struct Pace {
    double seconds = 1;  ///< of one step, last time
    double shortest_shared = 5e-6;
  };

  /// The caller of `for_each` is one of the threads.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int size() const { return static_cast<int>(shares_.size()); }

  /// Each thread starts on the same share every time, which it may still have in its cache, and
  /// then helps the others. A loop that will be over before a helper could join it is not shared.
  void for_each(long count, const Body& body, Pace& pace);
  void for_each(long count, const Body& body) {
    Pace unknown;
    for_each(count, body, unknown);
  }

 private:
  struct alignas(128) Share {
    std::atomic<long> next = 0;
    long end = 0;
  };

  void dismiss();
  void serve(int thread);
  /// Returns the steps that it took.
  long work(int thread);

  std::vector<Share> shares_;
  std::vector<std::thread> helpers_;
  alignas(128) std::atomic<unsigned> phase_ = 0;  ///< odd while a loop is open to helpers
  const Body* body_ = nullptr;
  long grain_ = 1;
  std::atomic<bool> quitting_ = false;
  alignas(128) std::atomic<int> joined_ = 0;
};

}  // namespace ecotope

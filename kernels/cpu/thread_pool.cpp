#include "kernels/cpu/thread_pool.hpp"

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <string>
#include <system_error>

namespace ecotope {
namespace {

/// Spins for some tens of microseconds, which covers the gaps between a generation's loops.
template <class Condition>
bool spin_until(Condition condition) {
  for (int spin = 0; spin < 4096; ++spin) {
    if (condition()) return true;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return false;
}

}  // namespace

ThreadPool::ThreadPool(int threads) : shares_(threads) {
  try {
    for (int thread = 1; thread < threads; ++thread)
      helpers_.emplace_back([this, thread] { serve(thread); });
  } catch (const std::system_error& error) {
    dismiss();
    throw std::system_error(error.code(), "cannot start " + std::to_string(threads) + " threads");
  }
}

ThreadPool::~ThreadPool() { dismiss(); }

void ThreadPool::dismiss() {
  quitting_ = true;
  phase_ += 2;
  phase_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::for_each(long count, const Body& body, Pace& pace) {
  if (count <= 1 || size() == 1) return body(0, count);
  const auto timed = [&](const auto& steps) {
    const auto start = std::chrono::steady_clock::now();
    const auto taken = static_cast<double>(steps());
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (taken > 0) pace.seconds = time.count() / taken;
  };
  if (pace.seconds * static_cast<double>(count) < pace.shortest_shared) {
    return timed([&] {
      body(0, count);
      return count;
    });
  }
  for (int thread = 0; thread < size(); ++thread) {
    shares_[thread].next.store(count * thread / size(), std::memory_order_relaxed);
    shares_[thread].end = count * (thread + 1) / size();
  }
  body_ = &body;
  grain_ = std::max(1L, count / (8L * size()));
  ++phase_;
  phase_.notify_all();
  timed([this] { return work(0); });
  ++phase_;
  while (!spin_until([this] { return joined_ == 0; })) std::this_thread::yield();
}

void ThreadPool::serve(int thread) {
  std::fesetenv(FE_DFL_ENV);
  for (unsigned seen = 0; !quitting_;) {
    if (!spin_until([&] { return phase_ != seen; })) phase_.wait(seen);
    seen = phase_;
    if (seen % 2 == 0) continue;
    // Either the caller sees this thread join, or this thread sees the loop closed.
    ++joined_;
    if (phase_ == seen) work(thread);
    --joined_;
  }
}

long ThreadPool::work(int thread) {
  long steps = 0;
  for (int offset = 0; offset < size(); ++offset) {
    Share& share = shares_[(thread + offset) % size()];
    while (share.next.load(std::memory_order_relaxed) < share.end) {
      const long begin = share.next.fetch_add(grain_, std::memory_order_relaxed);
      const long end = std::min(begin + grain_, share.end);
      if (begin >= end) continue;
      (*body_)(begin, end);
      steps += end - begin;
    }
  }
  return steps;
}

}  // namespace ecotope

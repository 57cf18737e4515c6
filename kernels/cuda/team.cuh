// A team on the GPU: a block of team_size threads. kernels/core/team.hpp has the contract.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/core/double_math.hpp"
#include "kernels/core/team.hpp"

namespace ecotope::gpu {

/// Every loop has a barrier on both sides. The one before it keeps its writes from the reads that
/// slower threads still make between loops.
class Team {
 public:
  template <class Body>
  __device__ void for_each(int count, Body body) const {
    __syncthreads();
    for (int i = rank(); i < count; i += team_size) body(i);
    __syncthreads();
  }

  /// A warp takes a row.
  template <class Body>
  __device__ void for_each(int rows, int columns, Body body) const {
    __syncthreads();
    for (int row = warp(); row < rows; row += warps) {
      for (int column = lane(); column < columns; column += warp_size) body(row, column);
    }
    __syncthreads();
  }

  template <class Body>
  __device__ void for_lanes(int count, Body body) const {
    for_each(count, [&](int i) { body(Lanes<float>{}, i); });
  }

  template <class Body>
  __device__ void for_doubles(int count, Body body) const {
    for_each(count, [&](int i) { body(Lanes<double>{}, i); });
  }

  template <class Body>
  __device__ void once(Body body) const {
    __syncthreads();
    if (rank() == 0) body();
    __syncthreads();
  }

  template <class Test, class Emit>
  __device__ int select(int count, Test test, Emit emit) const {
    __shared__ int found_by[warps];
    int selected = 0;
    __syncthreads();
    for (int first = 0; first < count; first += team_size) {
      const int i = first + rank();
      const bool passed = i < count && test(i);
      const u32 votes = __ballot_sync(whole_warp, passed);
      if (lane() == 0) found_by[warp()] = __popc(votes);
      __syncthreads();
      int position = selected + __popc(votes & ((1U << lane()) - 1));
      for (int other = 0; other < warps; ++other) {
        if (other < warp()) position += found_by[other];
        selected += found_by[other];
      }
      if (passed) emit(i, position);
      __syncthreads();
    }
    return selected;
  }

  template <class Term>
  __device__ double sum(int count, Term term) const {
    __shared__ double partial[team_size];
    __syncthreads();
    double own = 0;
    for (int i = rank(); i < count; i += team_size) own += term(i);
    partial[rank()] = own;
    for (int half = team_size / 2; half >= warp_size; half /= 2) {
      __syncthreads();
      if (rank() < half) partial[rank()] += partial[rank() + half];
    }
    __syncthreads();
    own = partial[lane()];
    for (int half = warp_size / 2; half > 0; half /= 2) {
      own += __shfl_down_sync(whole_warp, own, half);
    }
    return __shfl_sync(whole_warp, own, 0);
  }

  __device__ static void add(i64* target, i64 value) {
    atomicAdd(reinterpret_cast<u64*>(target), static_cast<u64>(value));
  }

  __device__ static void raise(u64* target, u64 value) { atomic_max(target, value); }

  template <class T>
  __device__ T* scratch() const {
    extern __shared__ __align__(16) unsigned char team_scratch[];
    return reinterpret_cast<T*>(team_scratch);
  }

 private:
  static constexpr int warp_size = 32;
  static constexpr int warps = team_size / warp_size;
  static constexpr u32 whole_warp = 0xffffffffU;

  __device__ static int rank() { return static_cast<int>(threadIdx.x); }
  __device__ static int warp() { return rank() / warp_size; }
  __device__ static int lane() { return rank() % warp_size; }
};

}  // namespace ecotope::gpu

// What a team kernel may ask of its team; kernels/cpu/team.hpp and kernels/cuda/team.cuh provide
// it.
//
//   team.for_each(n, f)                f(i) for i < n, in any order
//   team.for_each(rows, columns, f)    f(row, column), in any order
//   team.for_lanes(n, f)               f(Lanes<Real>, i) for vectors that cover i < n; n is a
//                                      multiple of max_lanes
//   team.for_doubles(n, f)             the same with vectors of doubles, for a multiple of 8
//   team.once(f)                       f()
//   team.select(n, test, emit)         emit(i, k) for the k-th i with test(i); returns how many
//   team.sum(n, f)                     the sum of f(i), as a double, in a fixed order
//   team.add(target, value)            inside a loop, on an i64 that only this team touches
//   team.raise(target, value)          the same, for the maximum of a u64
//   team.scratch<T>()                  Extent::scratch_bytes of uninitialised fast memory
//
// Each loop sees all that earlier ones wrote. Code between loops runs on every member of the team,
// so it only reads, and a loop's body assigns to no variable from outside it.
#pragma once

#include "kernels/core/types.hpp"

namespace ecotope {

/// Threads in a CUDA block. `sum` forms this many interleaved partial sums, then adds the upper
/// half of them to the lower until one is left.
inline constexpr int team_size = 256;

/// An sm_90 block may have 227 KB of shared memory, of which the team needs a little itself.
inline constexpr int max_team_scratch = 224 * 1024;

}  // namespace ecotope

// A changing problem's landscape is a chain of epochs that depends on the run's seed alone.
#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

/// For each run, a ring of as many epochs as a batch can span. Each is its optimum, then its parts.
struct Landscapes {
  PerRun<float> rings;
  i64* built = nullptr;  ///< epochs so far; a resumed run builds them again
  int slots = 0;
  int parts = 0, part_size = 0;

  ECOTOPE_FN i64 size() const { return 1 + i64{parts} * part_size; }
  ECOTOPE_FN float* of(int run, i64 epoch) const { return rings[run] + epoch % slots * size(); }
};

template <class Definition>
inline constexpr bool can_change = requires(const Definition& problem, float* part, Draws& draws) {
  problem.change(part, draws);
};

/// Builds the epochs that the batch reaches.
template <class Definition>
struct ChangeLandscape {
  static constexpr Shape shape = Shape::team;
  Definition problem;
  const Run* runs;
  Landscapes landscapes;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    if constexpr (can_change<Definition>) {
      const Run& state = runs[run];
      if (state.rows() == 0) return;
      const i64 first = landscapes.built[run],
                last = (state.evaluations_after_batch() - 1) / state.period;
      for (i64 epoch = first; epoch <= last; ++epoch) {
        float* landscape = landscapes.of(run, epoch);
        team.for_each(landscapes.parts, [&](int number) {
          const i64 at = 1 + i64{number} * landscapes.part_size;
          Draws draws({state.seed, epoch, number, Purpose::landscape});
          if (epoch == 0) return problem.begin(landscape + at, draws);
          for (int i = 0; i < landscapes.part_size; ++i)
            landscape[at + i] = landscapes.of(run, epoch - 1)[at + i];
          problem.change(landscape + at, draws);
        });
        team.once([&] {
          if constexpr (requires { problem.optimum(landscape); })
            landscape[0] = problem.optimum(landscape + 1);
          landscapes.built[run] = epoch + 1;
        });
      }
    }
  }
};

}  // namespace ecotope

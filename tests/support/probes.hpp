// Kernels that exist to test the core and the launchers.
#pragma once

#include "kernels/core/atomic.hpp"
#include "kernels/evaluation.hpp"

namespace ecotope {

enum class Function { sin, cos, sin_turns, cos_turns, exp, log, tanh };

/// Arrays are padded to whole vectors.
struct ApplyFunction {
  static constexpr Shape shape = Shape::lanes;
  Function function;
  const float* in;
  float* out;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> /*lanes*/, int /*run*/, int i) const {
    const Real x = Lanes<Real>::load(in + i);
    const Real results[] = {sin(x), cos(x), sin_cos_turns(x).sin, sin_cos_turns(x).cos, exp(x),
                            log(x), tanh(x)};
    store(out + i, results[static_cast<int>(function)]);
  }
};

/// Four uniforms, then four normals, each in a row of `out`.
struct DrawNumbers {
  static constexpr Shape shape = Shape::lanes;
  u64 seed;
  i64 generation;
  PerRun<float> out;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> /*lanes*/, int /*run*/, int i) const {
    Random<Real> random(seed, generation, i, Purpose::mutation);
    Real uniforms[4], normals[4];
    random.uniforms(uniforms);
    random.normals(normals);
    for (int k = 0; k < 4; ++k) {
      store(out[k] + i, uniforms[k]);
      store(out[4 + k] + i, normals[k]);
    }
  }
};

struct AddToEach {
  static constexpr Shape shape = Shape::item;
  PerRun<i64> values;
  i64 amount;

  ECOTOPE_FN void operator()(int run, int i) const { atomic_add(&values[run][i], amount + run); }
};

/// Reverses a run's values through scratch, then sums them and lists the positive ones.
struct UseTeam {
  static constexpr Shape shape = Shape::team;
  PerRun<double> values;
  int count;
  double* sums;
  PerRun<int> positive;  ///< their number, then their indices

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    auto* reversed = team.template scratch<double>();
    team.for_each(count, [&](int i) { reversed[count - 1 - i] = values[run][i]; });
    const double sum = team.sum(count, [&](int i) { return reversed[i]; });
    const int found = team.select(
        count, [&](int i) { return reversed[i] > 0; },
        [&](int i, int k) { positive[run][1 + k] = i; });
    team.once([&] {
      sums[run] = sum;
      positive[run][0] = found;
    });
  }
};

/// A scalar problem that reports what an evaluation is told.
struct Echo {
  static constexpr Shape shape = Shape::item;

  ECOTOPE_FN static void evaluate(Trial<float>& trial) {
    float uniforms[4];
    trial.random().uniforms(uniforms);
    trial.set_objective(static_cast<double>(trial.number()));
    trial.set_measure(0, static_cast<float>(trial.seed()));
    trial.set_measure(1, uniforms[0]);
  }
};

/// Faults that an ordinary CPU loop would hide.
enum class Fault { order_in_team, unwritten_scratch };

struct FaultyItems {
  static constexpr Shape shape = Shape::item;
  int* values;

  ECOTOPE_FN void operator()(int /*run*/, int i) const { values[i + 1] = values[i] + 1; }
};

struct FaultyTeam {
  static constexpr Shape shape = Shape::team;
  Fault fault;
  int* values;
  int count;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int /*run*/, int /*unused*/) const {
    team.for_each(count, [&](int i) {
      values[i + 1] =
          fault == Fault::order_in_team ? values[i] + 1 : team.template scratch<int>()[i];
    });
  }
};

}  // namespace ecotope

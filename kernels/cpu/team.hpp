// A team on the CPU: loops on one core. kernels/core/team.hpp has the contract.
#pragma once

#include "kernels/core/double_math.hpp"
#include "kernels/core/team.hpp"
#include "kernels/cpu/work.hpp"

namespace ecotope::ECOTOPE_BACKEND {

#ifdef ECOTOPE_CPU_LANES
using Real = LaneReal;
using Double = LaneDouble;
#else
using Real = float;
using Double = double;
#endif

class Team {
 public:
  ECOTOPE_FN explicit Team(const CpuWork& work) : work_(work) {}

  template <class Body>
  ECOTOPE_FN void for_each(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(ordered(i, count));
  }

  template <class Body>
  ECOTOPE_FN void for_each(int rows, int columns, Body body) const {
    for_each(rows, [&](int row) { for_each(columns, [&](int column) { body(row, column); }); });
  }

  template <class Body>
  ECOTOPE_FN void for_lanes(int count, Body body) const {
    constexpr int width = Lanes<Real>::width;
    for_each(count / width, [&](int vector) { body(Lanes<Real>{}, vector * width); });
  }

  template <class Body>
  ECOTOPE_FN void for_doubles(int count, Body body) const {
    constexpr int width = Lanes<Double>::width;
    for_each(count / width, [&](int vector) { body(Lanes<Double>{}, vector * width); });
  }

  template <class Body>
  ECOTOPE_FN void once(Body body) const {
    body();
  }

  template <class Test, class Emit>
  ECOTOPE_FN int select(int count, Test test, Emit emit) const {
    int selected = 0;
    for (int first = 0; first < count; first += team_size) {
      const int size = count - first < team_size ? count - first : team_size;
      bool passed[team_size];
      for_each(size, [&](int i) { passed[i] = test(first + i); });
      // Without branches, which would be mispredicted.
      int chosen[team_size];
      int found = 0;
      for (int i = 0; i < size; ++i) {
        chosen[found] = first + i;
        found += passed[i] ? 1 : 0;
      }
      for_each(found, [&](int k) { emit(chosen[k], selected + k); });
      selected += found;
    }
    return selected;
  }

  template <class Term>
  ECOTOPE_FN double sum(int count, Term term) const {
    // The partial sums that would stay zero are left out.
    int used = 8;
    while (used < count && used < team_size) used *= 2;
    double partial[team_size];
    for (int i = 0; i < used; ++i) partial[i] = 0;
    for (int first = 0; first < count; first += team_size) {
      const int size = count - first < team_size ? count - first : team_size;
      for_each(size, [&](int i) { partial[i] += term(first + i); });
    }
    for (int half = used / 2; half > 0; half /= 2) {
      for (int i = 0; i < half; ++i) partial[i] += partial[i + half];
    }
    return partial[0];
  }

  ECOTOPE_FN static void add(i64* target, i64 value) { *target += value; }
  ECOTOPE_FN static void raise(u64* target, u64 value) {
    *target = value > *target ? value : *target;
  }

  template <class T>
  ECOTOPE_FN T* scratch() const {
    return static_cast<T*>(work_.scratch);
  }

 private:
#ifdef ECOTOPE_CPU_LANES
  ECOTOPE_FN static int ordered(int i, int /*count*/) { return i; }
#else
  ECOTOPE_FN int ordered(int i, int count) const {
    return work_.shuffle == 0 ? i : shuffled(i, count, work_.shuffle);
  }
#endif

  CpuWork work_;
};

}  // namespace ecotope::ECOTOPE_BACKEND

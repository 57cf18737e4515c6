// What the multi-population methods share. Each row of the batch is a particle, with a memory of
// its own best, in a group that has a best too. A value that is not known is NaN.
#pragma once

#include "kernels/core/double_math.hpp"
#include "kernels/core/greatest.hpp"
#include "kernels/start.hpp"

namespace ecotope::swarms {

/// Where a row goes next.
enum class Role : int { rest, fly, quantum, random, recall, recall_best };

struct Counters {
  i64 planned;  ///< the generation whose rows are ready, plus one
  i64 rows;
  i64 particles;    ///< rows after them are trials, with no memory
  i64 epoch_start;  ///< in evaluations, as is the length of the epoch before
  i64 epoch_length;
};

/// The methods give `values` their meanings.
struct Group {
  double size, radius, values[4];
};

/// v <- inertia v + pull r1 (own best - x) + pull r2 (group's best - x)
struct Motion {
  float inertia, pull;
  float cloud_radius = 0;
};

/// Distances count each gene's range as the mean of all.
struct Space {
  const GeneRange* box;
  const float* stretch;
  int dim;
  float width;

  template <class A, class B>
  ECOTOPE_FN float distance(const A& a, const B& b) const {
    float squares = 0;
    for (int d = 0; d < dim; ++d)
      squares = fma((a[d] - b[d]) * stretch[d], (a[d] - b[d]) * stretch[d], squares);
    return sqrt(squares);
  }
  /// Of a gene, for a unit of distance.
  ECOTOPE_FN float unit(int d) const { return (box[d].upper - box[d].lower) / width; }
};

struct Flocks {
  Batch batch;
  Space space;
  Tiled<float> rows;  ///< the role, the group, the position and the velocity
  Population memories, bests, retired;
  Counters* counters;
  PerRun<Group> groups;
  PerRun<float> notes;  ///< two vectors for each group
  PerRun<float> workspace;
};

ECOTOPE_FN bool improves(double value, double held) { return is_finite(value) && !(value <= held); }

/// One run's.
struct Flock : Flocks {
  int run;

  ECOTOPE_FN const Run& state() const { return batch.runs[run]; }
  ECOTOPE_FN Counters& count() const { return counters[run]; }
  ECOTOPE_FN int particles() const { return static_cast<int>(count().particles); }
  ECOTOPE_FN int& group_count() const { return bests.count[run]; }
  ECOTOPE_FN Group& group(int number) const { return groups[run][number]; }
  ECOTOPE_FN float* note(int number, int which) const {
    return notes[run] + (i64{2} * number + which) * space.dim;
  }

  ECOTOPE_FN Role role(int row) const { return Role{static_cast<int>(rows(run, row)[0])}; }
  ECOTOPE_FN void set_role(int row, Role value) const {
    rows(run, row)[0] = static_cast<float>(value);
  }
  ECOTOPE_FN int group_of(int row) const { return static_cast<int>(rows(run, row)[1]); }
  ECOTOPE_FN void set_group(int row, int number) const {
    rows(run, row)[1] = static_cast<float>(number);
  }
  ECOTOPE_FN Columns<float> position(int row) const { return {rows(run, row).at(2)}; }
  ECOTOPE_FN Columns<float> velocity(int row) const { return {rows(run, row).at(2 + space.dim)}; }
  ECOTOPE_FN float* memory(int row) const { return memories.genes_of(run, row); }
  ECOTOPE_FN double& value(int row) const { return memories.objective_of(run, row); }
  ECOTOPE_FN float* best(int number) const { return bests.genes_of(run, number); }
  ECOTOPE_FN double& best_value(int number) const { return bests.objective_of(run, number); }
  ECOTOPE_FN double result(int row) const {
    return batch.valid(run, row) ? batch.objectives(run, row)[0] : wide::not_a_number();
  }

  template <class To, class From>
  ECOTOPE_FN void copy(const To& to, const From& from) const {
    for (int d = 0; d < space.dim; ++d) to[d] = from[d];
  }
  ECOTOPE_FN void copy_member(const Population& to, int slot, const Population& from,
                              int member) const {
    copy(to.genes_of(run, slot), from.genes_of(run, member));
    to.copy_scores(run, slot, from, member);
  }
  ECOTOPE_FN void take_result(const Population& to, int slot, int row) const {
    copy(to.genes_of(run, slot), position(row));
    to.copy_scores(run, slot, batch, row);
  }

  /// These two fill the gap with the last one.
  ECOTOPE_FN void remove_particle(int row) const {
    const auto last = static_cast<int>(--count().particles);
    for (int column = 0; column < rows.columns; ++column)
      rows(run, row)[column] = rows(run, last)[column];
    copy_member(memories, row, memories, last);
  }
  ECOTOPE_FN void remove_group(int number) const {
    const int last = --group_count();
    for (int row = 0; row < particles(); ++row) {
      if (group_of(row) == last) set_group(row, number);
    }
    copy_member(bests, number, bests, last);
    group(number) = group(last);
    for (int which = 0; which < 2; ++which) copy(note(number, which), note(last, which));
  }

  /// Each group's best among the evaluated rows, if that is an improvement. It is serial.
  ECOTOPE_FN void update_bests() const {
    for (int row = 0; row < count().rows; ++row) {
      const int number = group_of(row);
      if (number < group_count() && improves(result(row), best_value(number)))
        take_result(bests, number, row);
    }
  }

  template <class Team>
  ECOTOPE_FN void update_memories(const Team& team) const {
    team.for_each(particles(), [&](int row) {
      if (improves(result(row), value(row))) take_result(memories, row, row);
    });
  }

  /// Moves every row by its role. A particle that meets a bound stops there.
  template <class Team>
  ECOTOPE_FN void move(const Team& team, Motion motion) const {
    const auto size = static_cast<int>(count().rows);
    team.for_lanes(round_up(size, max_lanes),
                   [&](auto lanes, int row) { move_lanes(lanes, row, size, motion); });
    team.for_each(particles(), [&](int row) {
      if (role(row) != Role::random) return;
      copy(memory(row), position(row));
      value(row) = wide::not_a_number();
      for (int axis = 0; axis < memories.measure_dim; ++axis)
        memories.measures_of(run, row)[axis] = 0.0f;
    });
  }

 private:
  template <class Real>
  ECOTOPE_FN void move_lanes(Lanes<Real> lanes, int row, int size, Motion motion) const {
    const MaskOf<Real> live = lanes.count_from(row) < static_cast<u32>(size);
    const Real roles = lanes.load(rows(run, row).at(0));
    const auto is = [&](Role which) { return roles == static_cast<float>(which); };
    const Columns<float> x = position(row), v = velocity(row), normals = batch.genes(run, row);

    // A uniform point of a ball lies at U^(1 / dim) of its radius, in a Gaussian direction.
    Random<Real> random = state().template random<Real>(row, Purpose::mutation);
    Real draws[4], squares = 1e-30f, reach = 0.0f;
    if (motion.cloud_radius > 0.0f) {
      for (int first = 0; first < space.dim; first += 4) {
        random.normals(draws);
        ECOTOPE_UNROLL
        for (int i = 0; i < 4; ++i) {
          if (first + i >= space.dim) break;
          store(normals.at(first + i), draws[i]);
          squares = fma(draws[i], draws[i], squares);
        }
      }
      random.uniforms(draws);
      reach = exp(log_of_normal(1.0f - draws[0]) / static_cast<float>(space.dim)) *
              motion.cloud_radius / sqrt(squares);
    }

    using Rows = typename Lanes<Real>::Rows;
    const Rows own(memories.genes[run], min(lanes.count_from(row), static_cast<u32>(size - 1)),
                   memories.stride);
    const Rows guide(bests.genes[run],
                     to_index(select(live, lanes.load(rows(run, row).at(1)), 0.0f)), bests.stride);
    for (int first = 0; first < space.dim; first += 4) {
      Real remembered[4], led[4], others[4];
      own.load_quad(first, remembered);
      guide.load_quad(first, led);
      random.uniforms(draws);
      random.uniforms(others);
      ECOTOPE_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int d = first + i;
        if (d >= space.dim) break;
        const GeneRange range = space.box[d];
        const Real here = lanes.load(x.at(d)), speed = lanes.load(v.at(d));
        const Real step = fma(fma(draws[i], remembered[i] - here, others[i] * (led[i] - here)),
                              motion.pull, speed * motion.inertia);
        Real there = select(is(Role::fly), here + step, here);
        there = select(is(Role::quantum),
                       fma(lanes.load(normals.at(d)) * reach, space.unit(d), led[i]), there);
        there =
            select(is(Role::random), fma(draws[i], range.upper - range.lower, range.lower), there);
        there =
            select(is(Role::recall), remembered[i], select(is(Role::recall_best), led[i], there));
        const Real inside = clamp(there, range.lower, range.upper);
        store_if(live, x.at(d), inside);
        store_if(
            live, v.at(d),
            select(is(Role::fly) && inside == there, step, select(is(Role::recall), speed, 0.0f)));
      }
    }
  }
};

/// A Method has `plan(team, flock)`, which readies the rows, and `learn(team, flock)`.
template <class Method>
struct Ask {
  static constexpr Shape shape = Shape::team;
  Method method;
  Flocks flocks;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Flock flock{flocks, run};
    Run& state = flocks.batch.runs[run];
    if (!state.active()) return;
    if (flock.count().planned != state.generation + 1) method.plan(team, flock);
    team.for_lanes(
        round_up(static_cast<int>(flock.count().rows), max_lanes), [&](auto lanes, int row) {
          for (int d = 0; d < flocks.space.dim; ++d)
            store(flocks.batch.genes(run, row).at(d), lanes.load(flock.position(row).at(d)));
        });
    team.once([&] {
      flock.count().planned = state.generation + 1;
      state.live = static_cast<int>(flock.count().rows);
      flocks.memories.count[run] = flock.particles();
    });
  }
};

template <class Method>
struct Tell {
  static constexpr Shape shape = Shape::team;
  Method method;
  Flocks flocks;
  PerRun<double> metrics;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Flock flock{flocks, run};
    Run& state = flocks.batch.runs[run];
    if (!state.active()) return;
    if (!state.spoiled) method.learn(team, flock);
    team.once([&] {
      double highest = wide::not_a_number();
      for (int row = 0; row < state.live; ++row)
        state.invalid += flocks.batch.valid(run, row) ? 0 : 1;
      for (int number = 0; number < flock.group_count(); ++number) {
        flocks.bests.index[run][number] = number;
        if (improves(flock.best_value(number), highest)) highest = flock.best_value(number);
      }
      if (improves(highest, metrics[run][0])) state.improved_at = state.evaluations_after_batch();
      metrics[run][0] = highest;
      metrics[run][1] = flock.group_count();
    });
  }
};

}  // namespace ecotope::swarms

// The problem contract; docs/header.md shows how to write one.
#pragma once

#include "kernels/landscapes.hpp"

namespace ecotope {

/// What an evaluation reads and writes.
struct EvaluationData {
  Batch batch;
  Tiled<float> scratch;
  /// Null, or for each row the number of recorded values, then the values.
  Tiled<float> frames;
  /// -1 turns a minimised objective into the core's maximised one.
  double sign;
  int sample;
  Landscapes landscapes;
  int first_row;  ///< of the launch; a multiple of max_lanes
};

/// One evaluation in each lane.
template <class RealType>
class Trial {
 public:
  using Real = RealType;

  ECOTOPE_FN Trial(const EvaluationData& data, int run, int row)
      : data_(data), genes_(data.batch.genes(run, row)), run_(run), row_(row) {}

  ECOTOPE_FN Real gene(int i) const { return Lanes<Real>::load(genes_.at(i)); }
  /// Coevolution gives most rows an opponent. Other algorithms never do.
  ECOTOPE_FN MaskOf<Real> has_opponent() const {
    const int last = data_.batch.genes.columns - 1;
    return (data_.batch.has_opponents ? gene(last) : Real(0.0f)) > 0.0f;
  }
  ECOTOPE_FN Real opponent_gene(int i) const {
    return gene(first_hidden_gene(data_.batch.dim) + i);
  }

  ECOTOPE_FN u64 seed() const { return state().seed; }
  /// Counts the run's evaluations from zero. It is the first lane's; the others follow it.
  ECOTOPE_FN i64 number() const {
    return state().evaluations + i64{data_.sample} * state().live + row_;
  }
  /// This evaluation's own stream, from its start.
  ECOTOPE_FN Random<Real> random() const {
    return state().template random<Real>(row_, Purpose::evaluation, data_.sample);
  }

  /// In a problem that changes: `value(parts)` for each lane's own epoch.
  template <class Value>
  ECOTOPE_FN Real on_landscape(Value value) const {
    const int lanes = min(Lanes<Real>::width, state().live - row_);
    Real result = 0.0f;
    for (i64 lane = 0, epoch = number() / state().period; lane < lanes;
         lane = ++epoch * state().period - number()) {
      result = select(Lanes<Real>::count_from(0) < static_cast<u32>(lane), result,
                      value(data_.landscapes.of(run_, epoch) + 1));
    }
    return result;
  }

  /// Scratch holds nothing from earlier evaluations that can be relied on.
  ECOTOPE_FN Real scratch(int i) const {
    return Lanes<Real>::load(data_.scratch(run_, row_).at(i));
  }
  ECOTOPE_FN void set_scratch(int i, Real value) { store(data_.scratch(run_, row_).at(i), value); }

  ECOTOPE_FN void set_measure(int i, Real value) {
    store(data_.batch.measures(run_, row_).at(i), value);
  }

  /// `value` is a Real or, in a problem of the item shape, a double.
  template <class Value>
  ECOTOPE_FN void set_objective(Value value, int i = 0) {
    double* objective = data_.batch.objectives(run_, row_).at(i);
    if constexpr (sizeof(Value) == sizeof(double)) {
      *objective = value * data_.sign;
    } else {
      store(objective, value * static_cast<float>(data_.sign));
    }
  }

  ECOTOPE_FN bool recording() const { return data_.frames.data != nullptr; }

  /// Adds values to the report's replay of this behaviour. It does nothing during the search.
  template <class... Values>
  ECOTOPE_FN void record(Values... values) {
    if (!has_room(sizeof...(values))) return;
    const Columns<float> frames = data_.frames(run_, row_);
    (store(frames.at(++recorded_), Real(values)), ...);
    store(frames.at(0), Real(static_cast<float>(recorded_)));
  }

  /// The same, between the loops of a team.
  template <class Team, class Value>
  ECOTOPE_FN void record_each(const Team& team, int count, Value value) {
    if (!has_room(count)) return;
    const Columns<float> frames = data_.frames(run_, row_);
    team.for_each(count, [&](int i) { frames[recorded_ + 1 + i] = value(i); });
    recorded_ += count;
    team.once([&] { frames[0] = static_cast<float>(recorded_); });
  }

 private:
  ECOTOPE_FN bool has_room(int values) const {
    return recording() && recorded_ + values < data_.frames.columns;
  }
  ECOTOPE_FN const Run& state() const { return data_.batch.runs[run_]; }

  const EvaluationData& data_;
  Columns<float> genes_;
  int run_;
  int row_;
  int recorded_ = 0;
};

template <class Definition>
ECOTOPE_FN constexpr Shape shape_of() {
  if constexpr (requires { Definition::shape; }) {
    return Definition::shape;
  } else {
    return Shape::item;
  }
}

template <class Definition>
ECOTOPE_FN constexpr bool minimized() {
  return requires { requires Definition::minimized; };
}

template <class Definition>
struct Evaluate {
  static constexpr Shape shape = shape_of<Definition>();
  Definition problem;
  EvaluationData data;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> /*lanes*/, int run, int index) const {
    const int row = data.first_row + index;
    if (row >= data.batch.runs[run].rows()) return;
    Trial<Real> trial(data, run, row);
    problem.evaluate(trial);
  }

  ECOTOPE_FN void operator()(int run, int row) const { (*this)(Lanes<float>{}, run, row); }

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int index) const
      requires(shape == Shape::team) {
    const int row = data.first_row + index;
    if (row >= data.batch.runs[run].rows()) return;
    Trial<float> trial(data, run, row);
    problem.evaluate(team, trial);
  }
};

}  // namespace ecotope

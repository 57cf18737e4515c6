// Which observations EGO's process gets after a change, and how (Morales-Enciso and Branke 2015).
#pragma once

#include "kernels/gp/fit.hpp"
#include "kernels/gp/observations.hpp"

namespace ecotope::gp {

enum class Model : int { reset, ignore, reset_star, old_as_noise, time_as_dimension, prior_mean };

/// What a run's next suggestion rests on. Ranges are of its observations.
struct Plan {
  double now;
  double oldest_age;
  int first, first_current, end;  ///< the window, and where its latest epoch begins
  int first_present;              ///< of those that were made, or are pending, at the true time
  int design_left;                ///< rows that are to come from the initial design
  int repeats_best;               ///< the first row is the last epoch's incumbent
  int local;                      ///< the process holds the incumbent's neighbours
  int centre;
  double radius;
  double surfaces_at;  ///< the `now` for which the earlier surfaces were fitted, plus one
};

/// Process 0 of a run is its model. For prior_mean, process k is what epoch now - k added to the
/// surfaces before it.
struct Surrogate {
  Observations seen;
  const Axis* axes;
  Processes processes;
  Plan* plans;
  Model model;
  bool zero_mean;
  double noise, old_noise;  ///< standard deviations, as far as they are given
  bool noisy;

  /// Of the surfaces from `first` on, in the user's units.
  template <class Double>
  ECOTOPE_FN Double surfaces_at(int run, int first, const double* point) const {
    Double sum = 0.0;
    for (int item = first; item < processes.count; ++item) {
      const Process surface = processes(run, item);
      sum = sum + fma(surface.mean_at<Double>(point), Double(surface.status.scale),
                      Double(surface.status.offset));
    }
    return sum;
  }

  /// Time is the last input, if it is one.
  ECOTOPE_FN void place(const double* x, double age, double* point, i64 stride) const {
    for (int d = 0; d < seen.dim; ++d) point[d * stride] = axes[d].to_unit(x[d]);
    if (processes.layout.dim > seen.dim) point[seen.dim * stride] = age;
  }
};

struct MakePlan {
  static constexpr Shape shape = Shape::team;
  Surrogate surrogate;
  const Run* runs;
  const double* given_now;  ///< null for the run's epoch
  double history;
  int initial, after_change;  ///< sizes of the initial design
  bool in_epochs;
  bool suggests;  ///< otherwise the model is only read
  i64* turns;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    if (!runs[run].active()) return;
    const Observations& seen = surrogate.seen;
    const Model model = surrogate.model;
    const double present =
        given_now != nullptr ? *given_now : static_cast<double>(runs[run].epoch());
    const int count = seen.count(run), first_present = seen.first_from(run, present);
    const auto is_valid = [&](int i) { return is_finite(seen.value(run, i)); };
    int last_valid = count - 1;
    while (last_valid >= 0 && !is_valid(last_valid)) --last_valid;

    const bool remembers =
        model == Model::ignore || model == Model::old_as_noise || model == Model::time_as_dimension;
    const bool revisits = in_epochs && model != Model::reset && model != Model::ignore;
    const bool unmeasured = last_valid >= 0 && last_valid < first_present;
    const double latest = last_valid >= 0 ? seen.time(run, last_valid) : present;
    const bool repeats_best = suggests && revisits && first_present == count && unmeasured;
    // Until the new epoch has a result, the last one's model has to serve.
    const bool looks_back =
        repeats_best || (unmeasured && (!remembers || latest < present - history) &&
                         (model != Model::reset || !suggests));
    const double now = looks_back ? latest : present;
    const int first = seen.first_from(run, remembers ? now - history : now);

    const int made = count - (model == Model::reset ? first_present : 0);
    const bool has_past = last_valid >= 0 && seen.time(run, 0) < present;
    int design_left = last_valid < first ? 1 << 30 : initial - made;
    if (revisits && has_past)
      design_left = max(design_left, min(after_change, 1 + after_change - (count - first_present)));
    team.once([&] {
      Plan& plan = surrogate.plans[run];
      plan = {.now = now,
              .oldest_age =
                  first < count && seen.time(run, first) < now ? now - seen.time(run, first) : 1,
              .first = first,
              .first_current = looks_back ? seen.first_from(run, now) : first_present,
              .end = looks_back ? last_valid + 1 : count,
              .first_present = first_present,
              .design_left = suggests ? max(design_left, 0) : 0,
              .repeats_best = repeats_best && design_left < 1 << 30 ? 1 : 0,
              .surfaces_at = plan.surfaces_at};
      turns[run] = given_now != nullptr ? count : runs[run].generation;
    });
  }
};

/// Hyperparameters that carry over from one generation to the next: a flag, the scale, then theta.
/// There is one set for fits of the whole box, and one for local ones.
struct Memories {
  PerRun<double> values;

  ECOTOPE_FN static int size(Layout layout) { return layout.parameters() + 2; }
  ECOTOPE_FN double* of(int run, Layout layout, int local) const {
    return values[run] + i64{local} * size(layout);
  }
};

/// Fills one process of each run. Of more than `most` observations it takes the incumbent's nearest
/// neighbours or, every fourth time, an even sample.
struct SelectData {
  static constexpr Shape shape = Shape::team;
  Surrogate surrogate;
  const Run* runs;
  const i64* turns;
  int item;
  int most;
  bool suggests;
  Memories memories;
  PerRun<int> chosen;
  PerRun<float> distances;
  PerRun<double> points;

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Observations& seen = surrogate.seen;
    const Process process = surrogate.processes(run, item);
    Plan& plan = surrogate.plans[run];
    const bool wanted = runs[run].active() && (item == 0 || plan.surfaces_at != plan.now + 1);
    team.once([&] { process.status.wanted = wanted ? 1 : 0; });
    if (!wanted) return;
    const int first = item == 0 ? plan.first : seen.first_from(run, plan.now - item);
    const int end = item == 0 ? plan.end : seen.first_from(run, plan.now - item + 1);
    const int size = choose(team, run, first, end);
    const int* rows = chosen[run];

    // A failed trial counts as the worst one, so that the search moves away from it.
    const int worst = first_greatest(team, first, end, [&](int i) { return -seen.value(run, i); });
    const Blocked blocked{points[run], process.dim};
    double* y = process.column(Layout::y);
    team.for_each(round_up(size, block), [&](int k) {
      const int i = rows[min(k, size - 1)];
      const double age = item == 0 ? (plan.now - seen.time(run, i)) / plan.oldest_age : 0;
      surrogate.place(seen.inputs(run, i), age, blocked.row(k), block);
      for (int d = 0; d < process.dim; ++d) process.input(d)[k] = blocked(k, d);
      process.column(Layout::age)[k] = age;
      y[k] = seen.value(run, is_finite(seen.value(run, i)) ? i : worst);
    });
    bool has_surface = false;
    for (int earlier = item + 1; earlier < surrogate.processes.count; ++earlier)
      has_surface |= surrogate.processes(run, earlier).status.size > 0;
    team.for_doubles(
        has_surface ? round_up(size, block) : 0, [&]<class Double>(Lanes<Double> lanes, int k) {
          store(y + k,
                lanes.load(y + k) - surrogate.surfaces_at<Double>(run, item + 1, blocked.row(k)));
        });
    standardize(team, run, process, size, has_surface || surrogate.zero_mean);
  }

 private:
  template <class Team>
  ECOTOPE_FN int choose(const Team& team, int run, int first, int end) const {
    const Observations& seen = surrogate.seen;
    Plan& plan = surrogate.plans[run];
    const auto value_of = [&](int i) { return seen.value(run, i); };
    const int best = first_greatest(team, first, end, value_of);
    if (best < 0) return 0;
    // Without noise, a value that was measured again gives way.
    const bool renewed = item == 0 && !surrogate.noisy && plan.first_current < end &&
                         is_finite(value_of(plan.first_current));
    const auto usable = [&](int i) {
      return !seen.pending(run, i) &&
             !(renewed && i < plan.first_current &&
               seen.same_place(run, i, seen.inputs(run, plan.first_current)));
    };
    const auto take = [&](auto test) {
      return min(most, team.select(
                           end - first, [&](int i) { return usable(first + i) && test(first + i); },
                           [&](int i, int k) {
                             if (k < most) chosen[run][k] = first + i;
                           }));
    };
    if (end - first <= most) return take([](int /*i*/) { return true; });

    const int current = item == 0 ? first_greatest(team, plan.first_current, end, value_of) : -1;
    const int centre = current >= 0 ? current : best;
    if (item > 0 || (suggests && turns[run] % 4 == 3)) {
      const i64 share = most - 1, total = end - first;
      return take([&](int i) { return i == centre || (end - 1 - i) * share % total < share; });
    }
    const float reach = find_reach(team, run, first, end, centre);
    team.once([&] {
      plan.local = 1;
      plan.centre = centre;
      plan.radius = max(sqrt(static_cast<double>(reach) / seen.dim), 1e-9);
    });
    return take([&](int i) { return distances[run][i] < reach || i == centre; });
  }

  /// The greatest squared distance from `centre` that at most `most` observations lie within.
  template <class Team>
  ECOTOPE_FN float find_reach(const Team& team, int run, int first, int end, int centre) const {
    const Observations& seen = surrogate.seen;
    float* squares = distances[run] + first;
    double* factors = points[run];
    team.for_each(seen.dim, [&](int d) {
      const Axis& axis = surrogate.axes[d];
      factors[d] = axis.lower == axis.upper
                       ? 0
                       : 1 / (axis.logarithmic ? wide::log(axis.upper / axis.lower)
                                               : axis.upper - axis.lower);
    });
    team.for_each(end - first, [&](int i) {
      const double *own = seen.inputs(run, first + i), *other = seen.inputs(run, centre);
      double sum = 0;
      for (int d = 0; d < seen.dim; ++d) {
        const double gap =
            (surrogate.axes[d].logarithmic ? wide::log(own[d] / other[d]) : own[d] - other[d]) *
            factors[d];
        sum += gap * gap;
      }
      squares[i] = static_cast<float>(sum);
    });
    // Floats that are not negative order as their bits do.
    u32 reach = 0;
    for (u32 bit = 1U << 30; bit >= 1U << 10; bit /= 2) {
      const double within = team.sum(
          end - first, [&](int i) { return to_bits(squares[i]) < (reach | bit) ? 1.0 : 0.0; });
      // Copies of the centre cannot be told apart.
      const double copies =
          reach > 0 ? 0
                    : team.sum(end - first, [&](int i) { return squares[i] == 0.0f ? 1.0 : 0.0; });
      if ((within <= most || within == copies) && (reach | bit) < 0x7f000000U) reach |= bit;
    }
    return min(from_bits(reach), static_cast<float>(seen.dim));
  }

  /// Values with no spread keep the last scale.
  template <class Team>
  ECOTOPE_FN void standardize(const Team& team, int run, const Process& process, int size,
                              bool about_zero) const {
    Plan& plan = surrogate.plans[run];
    double* y = process.column(Layout::y);
    const double origin = size > 0 ? y[0] : 0;
    const double offset = about_zero || size == 0 ? 0 : origin + team.sum(size, [&](int k) {
      return y[k] - origin;
    }) / size;
    const int farthest =
        first_greatest(team, 0, size, [&](int k) { return max(y[k] - offset, offset - y[k]); });
    const double extent = farthest < 0 ? 0 : max(y[farthest] - offset, offset - y[farthest]);
    const double* memory = memories.of(run, process, plan.local);
    const bool warm = item == 0 && memory[0] != 0;
    double scale = warm ? memory[1] : max(surrogate.noise, extent);
    if (extent > 0 && size > 1)
      scale = extent * sqrt(team.sum(size, [&](int k) {
                return (y[k] - offset) / extent * ((y[k] - offset) / extent);
              }) / size);
    // A few residuals say less about their size and smoothness than the surface below them does.
    const Process below = surrogate.processes(run, min(item + 1, surrogate.processes.count - 1));
    const bool on_surface = item + 1 < surrogate.processes.count && below.status.size > 1;
    if (on_surface) scale = below.status.scale;
    if (!(scale > 0)) scale = 1;
    const double noise = surrogate.noise / scale, old_noise = surrogate.old_noise / scale;
    team.for_each(size, [&](int k) {
      y[k] = (y[k] - offset) / scale;
      process.column(Layout::known_noise)[k] = min(
          noise * noise + old_noise * old_noise * plan.oldest_age * process.column(Layout::age)[k],
          1e30);
    });
    team.for_each(process.parameters(),
                  [&](int p) { process.theta()[p] = warm ? memory[2 + p] : 0; });
    team.once([&] {
      double log_unit = 0;
      for (int d = 0; d < process.dim && on_surface; ++d)
        log_unit += (below.theta()[d] - typical_log_length(process.dim)) / process.dim;
      if (item == 0 && plan.local != 0) log_unit = wide::log(4 * plan.radius);
      process.status = {.offset = offset,
                        .scale = scale,
                        .log_unit = log_unit,
                        .size = size,
                        .wanted = 1,
                        .warm = warm ? 1 : 0};
      if (item == 0) plan.surfaces_at = plan.now + 1;
    });
  }
};

}  // namespace ecotope::gp

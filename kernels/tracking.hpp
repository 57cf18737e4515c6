// How well a search follows a changing problem (Branke 2002). An evaluation's loss is its error or,
// where the optimum is unknown, minus its objective. The current loss is the least of the epoch so
// far.
#pragma once

#include "kernels/core/double_math.hpp"
#include "kernels/core/team.hpp"
#include "kernels/landscapes.hpp"

namespace ecotope {

/// Of a stretch of evaluations.
struct Losses {
  double current;  ///< at its end
  double epoch;    ///< of its last evaluation
  double current_sum, current_count, sum, count, final_sum, final_count;

  ECOTOPE_FN void close_epoch() {
    final_sum += is_finite(current) ? current : 0;
    final_count += is_finite(current) ? 1 : 0;
    current = wide::infinity();
  }
};

struct TrackingMetrics {
  double offline, average, current, best_before_change;
};

/// Takes one sample of a batch, before any noise is added. Stretches are summed apart, once each
/// knows the current loss that it starts from.
struct TrackLosses {
  static constexpr Shape shape = Shape::team;
  static constexpr int no_sample = -1;  ///< only brings the metrics up to date
  Batch batch;
  int sample;
  Landscapes landscapes;
  double optimum_sign;  ///< 0 if the optimum is unknown
  Losses* totals;
  PerRun<double> metrics;

  ECOTOPE_FN static int stretch(int rows) { return max(512, divide_up(rows, team_size)); }

  template <class Team>
  ECOTOPE_FN void operator()(const Team& team, int run, int /*unused*/) const {
    const Run& state = batch.runs[run];
    if (state.rows() == 0) return;
    if (sample == no_sample) return team.once([&] { report(run, nullptr, 0, state.evaluations); });
    const int length = stretch(state.live), count = divide_up(state.live, length);
    const i64 first = state.evaluations + i64{sample} * state.live;
    Losses* parts = team.template scratch<Losses>();
    team.for_each(count - 1, [&](int k) {
      parts[k + 1] = walk(run, first, k * length, (k + 1) * length, {wide::infinity(), -1});
    });
    team.once([&] {
      parts[0] = totals[run];
      for (int k = 1; k < count; ++k) {
        if (parts[k].epoch == parts[k - 1].epoch)
          parts[k].current = min(parts[k].current, parts[k - 1].current);
      }
    });
    team.for_each(count, [&](int k) {
      parts[k] = walk(run, first, k * length, min((k + 1) * length, state.live),
                      {parts[k].current, parts[k].epoch});
    });
    team.once([&] { report(run, parts, count, first + state.live); });
  }

 private:
  ECOTOPE_FN Losses walk(int run, i64 first, int row, int end, Losses losses) const {
    const Run& state = batch.runs[run];
    while (row < end) {
      const i64 epoch = state.epoch_of(first + row);
      if (static_cast<double>(epoch) != losses.epoch) losses.close_epoch();
      losses.epoch = static_cast<double>(epoch);
      const i64 left = state.period > 0 ? state.period - (first + row) % state.period : end;
      const double optimum = optimum_sign == 0
                                 ? 0
                                 : optimum_sign * static_cast<double>(*landscapes.of(
                                                      run, (first + row) / state.period));
      for (const int last = left < end - row ? row + static_cast<int>(left) : end; row < last;
           ++row) {
        const double loss = optimum - batch.objectives(run, row)[0];
        if (is_finite(loss)) {
          losses.current = min(loss, losses.current);
          losses.sum += loss;
          ++losses.count;
        }
        if (!is_finite(losses.current)) continue;
        losses.current_sum += losses.current;
        ++losses.current_count;
      }
    }
    return losses;
  }

  ECOTOPE_FN void report(int run, const Losses* parts, int count, i64 next) const {
    Losses& total = totals[run];
    for (int k = 0; k < count; ++k) {
      const Losses& part = parts[k];
      total = {part.current,
               part.epoch,
               total.current_sum + part.current_sum,
               total.current_count + part.current_count,
               total.sum + part.sum,
               total.count + part.count,
               total.final_sum + part.final_sum,
               total.final_count + part.final_count};
    }
    Losses closed = total;
    if (static_cast<double>(batch.runs[run].epoch_of(next)) != total.epoch) closed.close_epoch();
    const auto mean = [&](double sum, double terms) {
      return terms > 0 && is_finite(sum) ? (optimum_sign == 0 ? -sum : sum) / terms
                                         : wide::not_a_number();
    };
    *reinterpret_cast<TrackingMetrics*>(metrics[run]) = {
        mean(total.current_sum, total.current_count), mean(total.sum, total.count),
        mean(total.current, 1), mean(closed.final_sum, closed.final_count)};
  }
};

}  // namespace ecotope

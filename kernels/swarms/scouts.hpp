// Self-Organizing Scouts (Branke, Kaussler, Schmidt and Schmeck 2000). Group 0 is the base, which
// searches; each other one is a scout that guards a ball around its best. A particle's memory is an
// individual, and its position the child that will replace it.
#pragma once

#include "kernels/swarms/flock.hpp"

namespace ecotope::swarms {

struct Scouts {
  int population, smallest_base, smallest, largest;
  float least_radius, greatest_radius;

  ECOTOPE_FN int most_groups() const { return 1 + (population - smallest_base) / smallest; }
  ECOTOPE_FN i64 workspace_size() const { return 2 * i64{population}; }

  template <class Team>
  ECOTOPE_FN void plan(const Team& team, const Flock& flock) const {
    const bool first = flock.state().generation == 0;
    if (!first && !flock.state().stale) {
      team.once([&] {
        merge(flock);
        fork(flock);
        resize(flock);
        list_members(flock);
      });
      return team.for_each(population, [&](int row) { breed(flock, row); });
    }
    team.once([&] {
      flock.count().rows = flock.count().particles = population;
      if (first) flock.group(flock.group_count()++).size = population;
    });
    team.for_each(population, [&](int row) {
      flock.set_role(row, first ? Role::random : Role::recall);
      flock.value(row) = wide::not_a_number();
      if (row < flock.group_count()) flock.best_value(row) = wide::not_a_number();
    });
    flock.move(team, {});
  }

  /// Children replace all but each group's best.
  template <class Team>
  ECOTOPE_FN void learn(const Team& team, const Flock& flock) const {
    team.for_each(population, [&](int row) {
      const bool elite = flock.value(row) == flock.best_value(flock.group_of(row));
      if (elite ? improves(flock.result(row), flock.value(row)) : is_finite(flock.result(row)))
        flock.take_result(flock.memories, row, row);
    });
    team.once([&] {
      for (int number = 0; number < flock.group_count(); ++number)
        flock.group(number).values[before] = flock.best_value(number);
      flock.update_bests();
      for (int number = 1; number < flock.group_count(); ++number)
        flock.group(number).radius =
            max(0.99 * flock.group(number).radius, static_cast<double>(least_radius));
    });
  }

 private:
  /// A group's values: its best before the last generation, and where its members are listed.
  static constexpr int before = 0, listed = 1, parents = 2;

  ECOTOPE_FN static bool in_ball(const Flock& flock, int scout, const float* x) {
    return static_cast<double>(flock.space.distance(x, flock.best(scout))) <=
           flock.group(scout).radius;
  }

  /// It is no parent in its new group, unless it `belongs` there.
  ECOTOPE_FN static void transfer(const Flock& flock, int row, int number, bool belongs) {
    --flock.group(flock.group_of(row)).size;
    ++flock.group(number).size;
    flock.set_group(row, number);
    if (!belongs) flock.value(row) = wide::not_a_number();
  }

  ECOTOPE_FN int extreme_of(const Flock& flock, int number, double sign) const {
    int found = -1;
    double highest = 0;
    for (int row = 0; row < population; ++row) {
      const double value =
          sign * (is_finite(flock.value(row)) ? flock.value(row) : -wide::infinity());
      if (flock.group_of(row) != number || (found >= 0 && value <= highest)) continue;
      found = row;
      highest = value;
    }
    return found;
  }

  ECOTOPE_FN void disband(const Flock& flock, int scout) const {
    for (int row = 0; row < population; ++row) {
      if (flock.group_of(row) == scout) transfer(flock, row, 0, false);
    }
    flock.remove_group(scout);
  }

  /// Of two scouts of which one's centre is in the other's ball, the better takes the volume of
  /// both.
  ECOTOPE_FN void merge(const Flock& flock) const {
    for (int b = flock.group_count() - 1; b > 1; --b) {
      for (int a = 1; a < b; ++a) {
        if (!in_ball(flock, a, flock.best(b)) && !in_ball(flock, b, flock.best(a))) continue;
        const bool first_wins = !improves(flock.best_value(b), flock.best_value(a));
        const double wider = max(flock.group(a).radius, flock.group(b).radius),
                     dim = flock.space.dim;
        const double ratio =
            wide::exp(dim * wide::log(min(flock.group(a).radius, flock.group(b).radius) / wider));
        flock.group(first_wins ? a : b).radius = min(wider * wide::exp(wide::log(1 + ratio) / dim),
                                                     static_cast<double>(greatest_radius));
        disband(flock, first_wins ? b : a);
        break;
      }
    }
  }

  /// The base's best leaves with its neighbours once they are enough. If there is no room, the
  /// worst scout gives way, unless that is better.
  ECOTOPE_FN void fork(const Flock& flock) const {
    const int leader = extreme_of(flock, 0, 1);
    if (!is_finite(flock.value(leader))) return;
    const auto is_near = [&](int row) {
      return flock.group_of(row) == 0 && is_finite(flock.value(row)) &&
             flock.space.distance(flock.memory(row), flock.memory(leader)) <= greatest_radius;
    };
    int near = 0, worst = 0;
    for (int row = 0; row < population; ++row) near += is_near(row) ? 1 : 0;
    if (near < smallest || 2 * near < flock.group(0).size) return;
    for (int scout = 1; scout < flock.group_count(); ++scout) {
      if (worst == 0 || !improves(flock.best_value(scout), flock.best_value(worst))) worst = scout;
    }
    const bool full = flock.group_count() == most_groups();
    if (!full || improves(flock.value(leader), flock.best_value(worst))) {
      if (full) disband(flock, worst);
      const int scout = flock.group_count()++;
      flock.group(scout) = {0, static_cast<double>(greatest_radius), {flock.value(leader)}};
      flock.copy_member(flock.bests, scout, flock.memories, leader);
      transfer(flock, leader, scout, true);
      for (int row = 0; row < population && flock.group(scout).size < smallest; ++row) {
        if (is_near(row)) transfer(flock, row, scout, true);
      }
    }
    // The base begins a new search.
    for (int row = 0; row < population; ++row) {
      if (flock.group_of(row) == 0) flock.value(row) = wide::not_a_number();
    }
    flock.best_value(0) = wide::not_a_number();
  }

  /// A scout's size moves halfway to its share of the population, by its best and its latest gain.
  ECOTOPE_FN void resize(const Flock& flock) const {
    const int groups = flock.group_count();
    const auto positive = [](double x) { return x > 0 ? x : 0; };
    const auto gain_of = [&](int number) {
      return positive(flock.best_value(number) - flock.group(number).values[before]);
    };
    double lowest = wide::infinity(), leads = 1e-300, gains = 1e-300, improved = 0;
    for (int scout = 1; scout < groups; ++scout) lowest = min(flock.best_value(scout), lowest);
    for (int scout = 1; scout < groups; ++scout) {
      leads += positive(flock.best_value(scout) - lowest);
      gains += gain_of(scout);
      improved += gain_of(scout) > 0 ? 0.5 / groups : 0;
    }
    for (int pass = 0; pass < 2; ++pass) {
      for (int scout = 1; scout < groups; ++scout) {
        const Group& group = flock.group(scout);
        const double share = improved * gain_of(scout) / gains +
                             (1 - improved) * positive(flock.best_value(scout) - lowest) / leads;
        const double wanted =
            wide::clamp(wide::round_even((group.size + population * share) / 2), smallest, largest);
        while (pass == 0 && group.size > smallest &&
               (group.size > wanted || flock.group(0).size < smallest_base))
          transfer(flock, extreme_of(flock, scout, -1), 0, false);
        while (pass == 1 && group.size < wanted && flock.group(0).size > smallest_base)
          transfer(flock, extreme_of(flock, 0, -1), scout, false);
      }
    }
  }

  /// Those who may be parents, group after group. A scout's must still be in its ball.
  ECOTOPE_FN void list_members(const Flock& flock) const {
    for (int number = 0, first = 0; number < flock.group_count();
         first += static_cast<int>(flock.group(number++).size)) {
      flock.group(number).values[listed] = first;
      flock.group(number).values[parents] = 0;
    }
    for (int row = 0; row < population; ++row) {
      const int number = flock.group_of(row);
      double* values = flock.group(number).values;
      if (is_finite(flock.value(row)) && (number == 0 || in_ball(flock, number, flock.memory(row))))
        flock.workspace[flock.run][static_cast<int>(values[listed] + values[parents]++)] =
            static_cast<float>(row);
    }
  }

  /// Tournaments of three, a blend, and a Gaussian step of any size from a hundredth of the radius
  /// to half. A child of the base that lands in a scout's ball is drawn afresh.
  ECOTOPE_FN void breed(const Flock& flock, int row) const {
    const int number = flock.group_of(row);
    const Group& group = flock.group(number);
    const Space& space = flock.space;
    const Columns<float> child = flock.position(row);
    Draws draws(flock.state().random<float>(row, Purpose::mutation));
    const auto parent = [&] {
      int best = -1;
      for (int round = 0; round < 3; ++round) {
        const auto rival = static_cast<int>(
            flock.workspace[flock.run][static_cast<int>(group.values[listed]) +
                                       draws.below(static_cast<int>(group.values[parents]))]);
        if (best < 0 || flock.value(rival) > flock.value(best)) best = rival;
      }
      return flock.memory(best);
    };
    bool afresh = number == 0 && group.values[parents] == 0;
    const float* x = group.values[parents] > 0 ? parent() : flock.best(number);
    const float* y = group.values[parents] > 0 ? parent() : x;
    const float reach = number == 0 ? greatest_radius * 4.0f : static_cast<float>(group.radius);
    const float sigma =
        reach * exp(fma(draws.uniform(), -3.9f, -0.7f)) / sqrt(static_cast<float>(space.dim));
    for (int d = 0; d < space.dim; ++d) {
      const float blend = fma(draws.uniform(), y[d] - x[d], x[d]);
      child[d] = clamp(fma(draws.normal(), sigma * space.unit(d), blend), space.box[d].lower,
                       space.box[d].upper);
    }
    for (int scout = 1; scout < flock.group_count() && number == 0; ++scout)
      afresh |= static_cast<double>(space.distance(child, flock.best(scout))) <=
                flock.group(scout).radius;
    const float excess = number == 0 ? 0.0f : space.distance(child, flock.best(number)) / reach;
    for (int d = 0; d < space.dim && (afresh || excess > 1.0f); ++d) {
      const GeneRange range = space.box[d];
      const float centre = flock.best(number)[d];
      child[d] = clamp(afresh ? fma(draws.uniform(), range.upper - range.lower, range.lower)
                              : centre + (child[d] - centre) / excess,
                       range.lower, range.upper);
    }
  }
};

}  // namespace ecotope::swarms

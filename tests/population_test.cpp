// Each selection against a plain version of its definition.
#include <fmt/format.h>

#include <random>

#include "tests/support/fed.hpp"

namespace ecotope {
namespace {

using Members = std::vector<Candidate>;

float distance(const Candidate& a, const Candidate& b) {
  float squares = 0;
  for (size_t i = 0; i < a.measures.size(); ++i) {
    squares = std::fma(a.measures[i] - b.measures[i], a.measures[i] - b.measures[i], squares);
  }
  return std::sqrt(squares);
}

struct Neighbourhood {
  float novelty = infinity();
  float nearest = infinity();
  size_t nearest_index = 0;
  int outdone = 0;
};

Neighbourhood look_around(const Candidate& own, const Members& others, size_t self, size_t k,
                          double least_objective = -no_limit) {
  std::vector<std::pair<float, size_t>> all;
  for (size_t i = 0; i < others.size(); ++i) {
    if (i != self && others[i].objective >= least_objective)
      all.emplace_back(distance(own, others[i]), i);
  }
  std::sort(all.begin(), all.end());
  all.resize(std::min(all.size(), k));
  if (all.empty()) return {};
  Neighbourhood found{0, all[0].first, all[0].second};
  for (const auto& [gap, i] : all) {
    found.novelty += gap;
    found.outdone += others[i].objective < own.objective ? 1 : 0;
  }
  found.novelty /= static_cast<float>(all.size());
  return found;
}

template <class Score>
Members best_first(const Members& members, Score score) {
  std::vector<size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), score);
  Members sorted;
  for (const size_t i : order) sorted.push_back(members[i]);
  return sorted;
}

/// By peeling off the undominated, again and again.
std::vector<int> fronts_of(const std::vector<Neighbourhood>& all) {
  std::vector<int> fronts(all.size(), 0);
  for (int front = 1; std::ranges::count(fronts, 0) > 0; ++front) {
    for (size_t i = 0; i < all.size(); ++i) {
      bool dominated = false;
      for (size_t j = 0; j < all.size(); ++j) {
        dominated |= (fronts[j] == 0 || fronts[j] == front) && all[j].novelty >= all[i].novelty &&
                     all[j].outdone >= all[i].outdone &&
                     (all[j].novelty > all[i].novelty || all[j].outdone > all[i].outdone);
      }
      if (fronts[i] == 0 && !dominated) fronts[i] = front;
    }
  }
  return fronts;
}

std::vector<double> tags_of(const Members& members) {
  std::vector<double> tags;
  for (const Candidate& member : members) tags.push_back(member.tag);
  return tags;
}

class Selections : public OnEachDevice {
 protected:
  static constexpr int size = 20, elitism = 7, batch_size = 33;

  void start(const std::string& selection, int measures = 2) {
    algorithm_.reset();
    population.clear();
    measure_dim_ = measures;
    feeder = std::make_unique<Feeder>(device(), measures, batch_size);
    const Section section(Config::parse(fmt::format(
        R"({{"name": "ga", "population_size": {}, "elitism": {}, "selection": {}, "emitters": [{{"batch_size": {}}}]}})",
        size, elitism, selection, batch_size)));
    algorithm_ = choose(algorithm_parts(), section).make(section, feeder->context());
    feeder->commit();
  }

  Snapshot tell(const Members& batch) {
    algorithm_->prepare({}, 1);
    algorithm_->tell(feeder->fill(batch));
    Snapshot snapshot(device());
    algorithm_->state(snapshot);
    return snapshot;
  }

  /// Feeds batches full of ties, copies and invalid rows, and compares each population with the
  /// best of `rank(pool, children)`.
  void expect_ranking(int generations, const std::function<Members(const Members&, size_t)>& rank,
                      const std::function<void(const Snapshot&)>& check = {}) {
    for (int generation = 0; generation < generations; ++generation) {
      Members batch(generation == 2       ? 0
                    : generation % 5 == 0 ? 1 + generation % 4
                                          : batch_size),
          pool;
      for (Candidate& child : batch) {
        child = {
            random_() % 12 == 0 ? std::nan("") : static_cast<double>(random_() % 9), {}, ++tag_};
        for (int i = 0; i < measure_dim_; ++i)
          child.measures.push_back(static_cast<float>(random_() % (4 + generation)) / 8);
        if (child.valid()) pool.push_back(child);
      }
      const auto children = static_cast<int>(pool.size());
      std::copy_n(population.begin(),
                  std::min<size_t>(population.size(), std::max(elitism, size - children)),
                  std::back_inserter(pool));
      population = rank(pool, children);
      population.resize(std::min<size_t>(population.size(), size));

      const Snapshot snapshot = tell(batch);
      ASSERT_EQ(tags(snapshot["population/solution"]), tags_of(population))
          << "generation " << generation;
      EXPECT_EQ(feeder->invalid(), std::ssize(batch) - children);
      if (check) check(snapshot);
    }
  }

  static std::vector<double> tags(const std::vector<double>& genes) {
    std::vector<double> firsts;
    for (size_t at = 0; at < genes.size(); at += Feeder::dim) firsts.push_back(genes[at]);
    return firsts;
  }

  void expect_novelty(const std::string& name, bool archive_only, int measures) {
    constexpr double threshold = 0.05;
    start(
        fmt::format(
            R"({{"name": "{}", "k_neighbors": 4, "archive_only": {}, "novelty_threshold": {}, "adaptive_threshold": false}})",
            name, archive_only, threshold),
        measures);
    Members archive;
    const auto rank = [&](const Members& pool, size_t children) {
      Members references = archive;
      const size_t archived = archive.size();
      if (!archive_only) references.insert(references.end(), pool.begin(), pool.end());
      std::vector<Neighbourhood> all;
      for (size_t i = 0; i < pool.size(); ++i) {
        all.push_back(look_around(pool[i], references, archived + i, 4));
        const bool is_copy = all[i].nearest == 0 && all[i].nearest_index < archived + i;
        if (i < children && all[i].novelty > threshold && !is_copy) archive.push_back(pool[i]);
      }
      if (name == "novelty") return best_first(pool, [&](size_t i) { return all[i].novelty; });
      const std::vector<int> fronts = fronts_of(all);
      return best_first(
          pool, [&](size_t i) { return std::tuple(-fronts[i], all[i].novelty, all[i].outdone); });
    };
    expect_ranking(measures == 2 ? 25 : 70, rank, [&](const Snapshot& snapshot) {
      ASSERT_EQ(tags(snapshot["archive/solution"]), tags_of(archive));
    });
    EXPECT_EQ(feeder->metric("archive_size"), archive.size());
    // Past its first capacity, less the room for a chunk.
    if (measures > 2) {
      EXPECT_GT(archive.size(), 32U * batch_size);
    }
  }

  std::unique_ptr<Feeder> feeder;
  Members population;

 private:
  std::unique_ptr<Algorithm> algorithm_;
  int measure_dim_ = 0;
  float tag_ = 0;
  std::mt19937 random_{9};
};

TEST_P(Selections, ObjectiveKeepsTheBestAndTheChampion) {
  start(R"({"name": "objective"})");
  Candidate champion{-no_limit};
  expect_ranking(
      12,
      [&](const Members& pool, size_t /*children*/) {
        Members ranked = best_first(pool, [&](size_t i) { return pool[i].objective; });
        if (!ranked.empty() && ranked[0].objective > champion.objective) champion = ranked[0];
        return ranked;
      },
      [&](const Snapshot& snapshot) {
        if (!population.empty()) {
          EXPECT_EQ(tags(snapshot["champion/solution"]), tags_of({champion}));
        }
      });
}

TEST_P(Selections, NoveltyRanksAndArchivesAsDefined) {
  expect_novelty("novelty", false, 2);
  expect_novelty("novelty", true, 2);
  expect_novelty("novelty", false, 3);
}

TEST_P(Selections, LocalCompetitionRanksByParetoFronts) {
  expect_novelty("local_competition", false, 2);
}

TEST_P(Selections, DominatedNoveltyLooksOnlyAtTheFitter) {
  for (const int measures : {2, 10}) {
    start(R"({"name": "dominated_novelty"})", measures);
    expect_ranking(12, [](const Members& given, size_t /*children*/) {
      const Members pool = best_first(given, [&](size_t i) { return given[i].objective; });
      return best_first(pool, [&](size_t i) {
        return look_around(pool[i], pool, i, 3, pool[i].objective).novelty;
      });
    });
  }
}

TEST_P(Selections, GenotypeNoveltyIgnoresTheMeasures) {
  start(R"({"name": "genotype_novelty", "k_neighbors": 1})");
  const Snapshot snapshot =
      tell({{0, {9, 9}, 10}, {0, {0, 0}, 11}, {0, {0, 0}, 14}, {0, {0, 0}, 50}});
  EXPECT_THAT(tags(snapshot["population/solution"]), testing::ElementsAre(50, 14, 10, 11));
}

TEST_P(Selections, TheThresholdRisesOnceAndFallsOncePerStall) {
  start(R"({"name": "novelty", "novelty_threshold": 1, "patience": 3})");
  const Members far_apart{{0, {0, 0}}, {0, {100, 0}}};
  std::vector<double> thresholds;
  for (int generation = 0; generation < 6; ++generation) {
    tell(far_apart);
    thresholds.push_back(feeder->metric("novelty_threshold"));
  }
  EXPECT_THAT(thresholds, testing::ElementsAre(1.2, 1.2, 1.2, 1.2 * 0.95, 1.2 * 0.95, 1.2 * 0.95));
  EXPECT_EQ(feeder->metric("archive_size"), 2);
}

TEST_P(Selections, InDifferentialEvolutionAChildChallengesOneParent) {
  Feeder fed(device(), 0, 4);
  const Section section(
      Config::parse(R"({"name": "differential_evolution", "population_size": 4})"));
  const auto algorithm = choose(algorithm_parts(), section).make(section, fed.context());
  fed.commit();
  algorithm->tell(fed.fill({{8, {}, 1}, {6, {}, 2}, {4, {}, 3}, {2, {}, 4}}));
  algorithm->tell(fed.fill({{7, {}, 5}, {6, {}, 6}, {std::nan(""), {}, 7}, {9, {}, 8}}));
  Snapshot snapshot(device());
  algorithm->state(snapshot);
  EXPECT_THAT(tags(snapshot["population/solution"]), testing::ElementsAre(8, 1, 6, 3));
}

ECOTOPE_ON_EACH_DEVICE(Selections);

using Populations = OnEachDevice;

/// Half the mean over all pairs of the squared distance, or of the number of categories that
/// differ.
double pairwise_variance(const std::vector<float>& rows, size_t width, bool categories) {
  double sum = 0;
  for (size_t a = 0; a < rows.size(); ++a) {
    for (size_t b = a % width; b < rows.size(); b += width) {
      const double gap = static_cast<double>(rows[a]) - rows[b];
      sum += categories ? (gap != 0 ? 2 : 0) : gap * gap;
    }
  }
  return sum / 2 / std::pow(rows.size() / width, 2);
}

TEST_P(Populations, DiversityEqualsThePairwiseDistances) {
  for (const char* problem :
       {R"({"name": "arm", "dim": 19})", R"({"name": "grid_maze", "steps": 21})"}) {
    Config config = Config::parse(R"({"algorithm": {"name": "ga", "population_size": 257}})");
    Experiment experiment(config.set(std::string("problem=") + problem), device());
    experiment.advance(1);
    EXPECT_NEAR(metric(experiment, "genotype_diversity"), 1, 0.02);
    experiment.advance(4);

    const ProblemInfo& info = experiment.problem();
    const PopulationBuffer& population = *experiment.result().solutions;
    const auto genes = population.solution().values<float>(device());
    EXPECT_NEAR(metric(experiment, "genotype_diversity"),
                std::sqrt(pairwise_variance(genes, info.dim(), info.has_categories()) /
                          info.start_variance()),
                1e-5);
    auto measures = population.measures().values<float>(device());
    for (size_t i = 0; i < measures.size(); ++i)
      measures[i] /= static_cast<float>(std::sqrt(info.measure_ranges[i % 2].uniform_variance()));
    EXPECT_NEAR(metric(experiment, "phenotype_diversity"),
                std::sqrt(pairwise_variance(measures, 2, false) / 2), 1e-5);
    const auto objectives = population.objective().values<double>(device());
    EXPECT_NEAR(metric(experiment, "obj_std"),
                std::sqrt(pairwise_variance({objectives.begin(), objectives.end()}, 1, false)),
                1e-5);
  }
}

TEST_P(Populations, WithoutMutationTheyConvergeBeforeTheGoal) {
  Config config = Config::parse(R"({"problem": {"name": "onemax", "dim": 60},
    "algorithm": {"name": "ga", "population_size": 20, "elitism": 5, "tournament_size": 3},
    "stop": {"solved": true, "convergence": 0.01, "evaluations": 20000}})");
  Experiment starved(Config(config).set(R"(algorithm.emitters=[{"mutation_rate": 0}])"), device());
  run_to_end(starved, 8);
  EXPECT_EQ(starved.runs()[0].stop, Stop::convergence);
  EXPECT_LT(metric(starved, "obj_max"), 60);

  Experiment mutating(config.set("stop.convergence=null"), device());
  run_to_end(mutating, 8);
  EXPECT_EQ(mutating.runs()[0].stop, Stop::solved);
  EXPECT_EQ(mutating.runs()[0].solved_at, mutating.runs()[0].evaluations);
}

ECOTOPE_ON_EACH_DEVICE(Populations);

}  // namespace
}  // namespace ecotope

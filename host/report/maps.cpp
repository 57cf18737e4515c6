#include "host/report/maps.hpp"

#include "host/engine/solutions.hpp"
#include "host/files/names.hpp"
#include "host/report/picture.hpp"

namespace ecotope {
namespace {

// What keeps the page under 10 MB, and quick to write. The last two are for all maps together.
constexpr int max_maps = 4;
constexpr i64 max_genes = 500'000;
constexpr i64 max_replay_values = 1'300'000;

class MapMaker {
 public:
  MapMaker(const MapSource& source, Arrays& arrays)
      : source_(source),
        archive_(source.archive),
        arrays_(arrays),
        count_(std::min(source.config.at("runs").get<int>(), max_maps)),
        painter_(source, count_),
        measures_(archive_.measures()) {}

  Json make() {
    Json maps = Json::array();
    for (i64 first = 0, last = 0; std::ssize(maps) < count_; first = last) {
      while (last < archive_.size() && archive_.run[last] == std::ssize(maps)) ++last;
      maps.push_back(map_of(first, last));
    }
    return maps;
  }

 private:
  Json map_of(i64 first, i64 last) {
    const Picture picture = painter_.paint(first, last);
    std::vector<double> objectives;
    std::vector<float> measures;
    std::vector<int> indices;
    i64 best = 0;
    for (const i64 row : picture.rows) {
      if (painter_.merit(row) > painter_.merit(picture.rows[best])) best = std::ssize(indices);
      std::copy_n(&archive_.objective[row * archive_.objective_dim], archive_.objective_dim,
                  std::back_inserter(objectives));
      std::copy_n(measures_.data() + row * archive_.measure_dim, archive_.measure_dim,
                  std::back_inserter(measures));
      indices.push_back(archive_.index[row]);
    }
    Json map{{"solutions", last - first},
             {"best", best},
             {"objectives", arrays_.add(objectives)},
             {"measures", arrays_.add(measures)},
             {"indices", arrays_.add(indices)}};
    if (picture.width > 0)
      map.update({{"width", picture.width},
                  {"height", picture.height},
                  {"pixels", arrays_.add(picture.pixels)}});
    add_details(map, picture.rows, best, last);
    return map;
  }

  /// The best comes first. Replays are spread over those that have genes.
  void add_details(Json& map, const std::vector<i64>& rows, i64 best, i64 last) {
    const i64 dim = archive_.dim;
    std::vector<i64> detailed = spread(std::ssize(rows), max_genes / count_ / dim);
    if (!detailed.empty()) {
      if (std::erase(detailed, best) == 0) detailed.pop_back();
      detailed.insert(detailed.begin(), best);
    }
    std::vector<int> place_of(last, -1);
    for (size_t i = 0; i < detailed.size(); ++i) place_of[rows[detailed[i]]] = static_cast<int>(i);
    std::vector<float> genes(detailed.size() * dim);
    archive_.for_each_solution(
        [&](i64 row, std::span<const float> own) {
          if (place_of[row] >= 0) std::ranges::copy(own, &genes[place_of[row] * dim]);
        },
        last);
    map["detailed"] = arrays_.add(std::vector<int>(detailed.begin(), detailed.end()));
    map["genes"] = arrays_.add(genes);

    const i64 values = source_.problem.replay.values;
    if (source_.evaluator == nullptr || values == 0) return;
    const auto affordable = static_cast<i64>(std::clamp(source_.replays / count_, 2.0, 1e5));
    const i64 fitting =
        max_replay_values / count_ / std::max<i64>(values, source_.problem.formula ? 200 : 1);
    std::vector<float> replayed;
    Json& owners = map["replayed"] = Json::array();
    for (const i64 i : spread(std::ssize(detailed), std::min(affordable, fitting))) {
      replayed.insert(replayed.end(), genes.begin() + i * dim, genes.begin() + (i + 1) * dim);
      owners.push_back(detailed[i]);
    }
    check_solutions(replayed, source_.problem, file_names::archive);
    const Evaluations replay = (*source_.evaluator)(replayed, true);
    source_.problem.formula ? void(map["formulas"] = replay.formulas)
                            : add_frames(map, replay.frames);
  }

  /// In 16 bits. A power of two as the step keeps whole numbers exact.
  void add_frames(Json& map, const std::vector<std::vector<float>>& replays) {
    float lowest = 0, highest = 0;
    std::vector<int> ends;
    for (const auto& frames : replays) {
      for (const float value : frames) {
        lowest = min(max(value, -1e9f), lowest);
        highest = max(min(value, 1e9f), highest);
      }
      ends.push_back((ends.empty() ? 0 : ends.back()) + static_cast<int>(frames.size()));
    }
    lowest = std::floor(lowest);
    const float per_step =
        std::exp2(std::floor(std::log2(65535 / std::max(highest - lowest, 1e-20f))));
    std::vector<unsigned short> steps(ends.empty() ? 0 : ends.back());
    for (auto next = steps.begin(); const auto& frames : replays) {
      next = std::ranges::transform(frames, next, [&](float value) {
               return static_cast<unsigned short>(
                   min(max((value - lowest) * per_step + 0.5f, 0.0f), 65535.0f));
             }).out;
    }
    map["frames"] = {{"lowest", lowest},
                     {"step", 1 / per_step},
                     {"ends", arrays_.add(ends)},
                     {"steps", arrays_.add(steps)}};
  }

  const MapSource& source_;
  StoredArchive& archive_;
  Arrays& arrays_;
  int count_;
  Painter painter_;
  std::vector<float> measures_;
};

}  // namespace

Json maps_of(const MapSource& source, Arrays& arrays) {
  const StoredArchive& archive = source.archive;
  const ProblemInfo& problem = source.problem;
  if (archive.dim != problem.dim() || archive.objective_dim != problem.objective_dim ||
      archive.measure_dim != problem.measure_dim())
    throw std::out_of_range("the archive's shape");
  return MapMaker(source, arrays).make();
}

}  // namespace ecotope

#include "host/report/maps.hpp"

#include <unordered_map>

#include "host/engine/solutions.hpp"
#include "host/files/names.hpp"
#include "host/outside/archives.hpp"

namespace ecotope {
namespace {

// What keeps the page under 10 MB, and quick to write. The last three are for all maps together.
constexpr int max_maps = 4;
constexpr i64 max_side = 160;
constexpr i64 max_dots = 5000;
constexpr i64 max_score_values = 400'000;
constexpr i64 max_genes = 500'000;
constexpr i64 max_replay_values = 1'300'000;
constexpr double replay_seconds = 0.02;

/// Which of a run's rows are shown. With `pixels`, each has its place among them, or -1.
struct Picture {
  std::vector<i64> rows;
  std::vector<int> pixels;
  i64 width = 0, height = 0;
};

/// `count` of [0, total), evenly spread.
std::vector<i64> spread(i64 total, i64 count) {
  std::vector<i64> chosen(std::clamp<i64>(count, 0, total));
  for (i64 i = 0; i < std::ssize(chosen); ++i) chosen[i] = total * i / std::ssize(chosen);
  return chosen;
}

class MapMaker {
 public:
  MapMaker(const MapSource& source, Arrays& arrays)
      : source_(source),
        archive_(source.archive),
        arrays_(arrays),
        count_(std::min(source.config.at("runs").get<int>(), max_maps)),
        cells_(source.config.value(Json::json_pointer("/algorithm/archive"), Json::object())),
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
  double merit(i64 row) const {
    const double value = archive_.objective[row * archive_.objective_dim] * source_.problem.sign;
    return std::isnan(value) ? -no_limit : value;
  }
  i64 most_shown() const {
    return max_score_values / count_ / (2 * archive_.objective_dim + archive_.measure_dim + 4);
  }
  i64 most_across() const {
    return std::clamp<i64>(std::lround(std::sqrt(most_shown())), 1, max_side);
  }

  /// Even axes run across and odd ones up, each nested in those before it. A pixel that covers
  /// several cells shows the best.
  Picture grid(i64 first, i64 last, const std::vector<int>& dims) const {
    i64 sides[2] = {1, 1};
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis] < 1 || (sides[axis % 2] *= dims[axis]) > max_cells)
        throw std::out_of_range("dims");
    }
    const i64 most = sides[0] * sides[1] <= max_side * max_side && last - first <= most_shown()
                         ? max_side * max_side
                         : most_across();
    Picture picture{.width = std::min(sides[0], most), .height = std::min(sides[1], most)};
    picture.pixels.assign(picture.width * picture.height, -1);
    for (i64 row = first; row < last; ++row) {
      i64 place[2] = {}, stride[2] = {1, 1}, cell = archive_.index[row];
      for (size_t axis = dims.size(); axis-- > 0; cell /= dims[axis]) {
        place[axis % 2] += cell % dims[axis] * stride[axis % 2];
        stride[axis % 2] *= dims[axis];
      }
      int& pixel = picture.pixels.at(place[1] * picture.height / sides[1] * picture.width +
                                     place[0] * picture.width / sides[0]);
      if (pixel < 0) {
        pixel = static_cast<int>(picture.rows.size());
        picture.rows.push_back(row);
      }
      if (merit(row) > merit(picture.rows[pixel])) picture.rows[pixel] = row;
    }
    return picture;
  }

  /// Each pixel shows the elite of the cell that its centre is in.
  Picture voronoi(i64 first, i64 last) {
    const i64 side = last - first <= most_shown() ? 240 : most_across();
    if (std::ssize(pixel_cells_) != side * side) pixel_cells_ = cells_of_pixels(side);
    std::unordered_map<int, std::pair<i64, int>> elites;
    for (i64 row = first; row < last; ++row) elites[archive_.index[row]] = {row, -1};
    Picture picture{.width = side, .height = side};
    for (const int cell : pixel_cells_) {
      const auto found = elites.find(cell);
      if (found != elites.end() && found->second.second < 0) {
        found->second.second = static_cast<int>(picture.rows.size());
        picture.rows.push_back(found->second.first);
      }
      picture.pixels.push_back(found == elites.end() ? -1 : found->second.second);
    }
    return picture;
  }

  std::vector<int> cells_of_pixels(i64 side) const {
    std::vector<float> centres;
    for (i64 i = 0; i < 2 * side * side; ++i) {
      const auto range = cells_.at("ranges").at(i % 2).get<std::array<double, 2>>();
      const i64 step = i % 2 == 0 ? i / 2 % side : i / 2 / side;
      centres.push_back(static_cast<float>(std::lerp(
          range[0], range[1], (static_cast<double>(step) + 0.5) / static_cast<double>(side))));
    }
    ProblemInfo plane = source_.problem;
    static_cast<Genes&>(plane) = {};
    const auto device = make_cpu_device(1);
    const Config cells =
        Config::parse(Json{{"name", "cvt"}, {"centroids", file_names::archive}}.dump(),
                      source_.folder / file_names::config);
    return OutsideCells(*device, plane, Section(cells))
        .locate(InputArray::of(centres.data(), side * side, 2))
        .first;
  }

  Picture dots(i64 first, i64 last) const {
    Picture picture{spread(last - first, std::min(max_dots, most_shown()))};
    i64 best = first;
    for (i64 row = first; row < last; ++row) best = merit(row) > merit(best) ? row : best;
    for (i64& row : picture.rows) row += first;
    if (last > first && !std::ranges::binary_search(picture.rows, best))
      picture.rows.push_back(best);
    return picture;
  }

  Json map_of(i64 first, i64 last) {
    const Picture picture =
        cells_.contains("dims") ? grid(first, last, cells_.at("dims").get<std::vector<int>>())
        : cells_.contains("centroids") && archive_.measure_dim == 2 ? voronoi(first, last)
                                                                    : dots(first, last);
    std::vector<double> objectives;
    std::vector<float> measures;
    std::vector<int> indices;
    i64 best = 0;
    for (const i64 row : picture.rows) {
      if (merit(row) > merit(picture.rows[best])) best = std::ssize(indices);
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
    add_details(map, picture.rows, best);
    return map;
  }

  /// The best comes first. Replays are spread over those that have genes.
  void add_details(Json& map, const std::vector<i64>& rows, i64 best) {
    const i64 dim = archive_.dim;
    std::vector<i64> detailed = spread(std::ssize(rows), max_genes / count_ / dim);
    if (!detailed.empty()) {
      if (std::erase(detailed, best) == 0) detailed.pop_back();
      detailed.insert(detailed.begin(), best);
    }
    std::vector<int> place_of(archive_.size(), -1);
    for (size_t i = 0; i < detailed.size(); ++i) place_of[rows[detailed[i]]] = static_cast<int>(i);
    std::vector<float> genes(detailed.size() * dim);
    archive_.for_each_solution([&](i64 row, std::span<const float> own) {
      if (place_of[row] >= 0) std::ranges::copy(own, &genes[place_of[row] * dim]);
    });
    map["detailed"] = arrays_.add(std::vector<int>(detailed.begin(), detailed.end()));
    map["genes"] = arrays_.add(genes);

    const i64 values = source_.problem.replay.values;
    if (source_.evaluator == nullptr || values == 0) return;
    const auto affordable = static_cast<i64>(
        std::clamp(replay_seconds * source_.evaluations_per_second / count_, 2.0, 1e5));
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
  Json cells_;
  std::vector<float> measures_;
  std::vector<int> pixel_cells_;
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

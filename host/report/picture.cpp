#include "host/report/picture.hpp"

#include <unordered_map>

#include "host/files/names.hpp"
#include "host/outside/archives.hpp"

namespace ecotope {
namespace {

constexpr i64 max_side = 160;
constexpr i64 max_dots = 5000;
constexpr i64 max_score_values = 400'000;  ///< of all maps together

}  // namespace

std::vector<i64> spread(i64 total, i64 count) {
  std::vector<i64> chosen(std::clamp<i64>(count, 0, total));
  for (i64 i = 0; i < std::ssize(chosen); ++i) chosen[i] = total * i / std::ssize(chosen);
  return chosen;
}

Painter::Painter(const MapSource& source, int maps)
    : source_(source),
      archive_(source.archive),
      count_(maps),
      cells_(source.config.value(Json::json_pointer("/algorithm/archive"), Json::object())) {}

Picture Painter::paint(i64 first, i64 last) {
  return cells_.contains("dims") ? grid(first, last, cells_.at("dims").get<std::vector<int>>())
         : cells_.contains("centroids") && archive_.measure_dim == 2 ? voronoi(first, last)
                                                                     : dots(first, last);
}

double Painter::merit(i64 row) const {
  const double value = archive_.objective[row * archive_.objective_dim] * source_.problem.sign;
  return std::isnan(value) ? -no_limit : value;
}

i64 Painter::most_shown() const {
  return max_score_values / count_ / (2 * archive_.objective_dim + archive_.measure_dim + 4);
}

i64 Painter::most_across() const {
  return std::clamp<i64>(std::lround(std::sqrt(most_shown())), 1, max_side);
}

/// Even axes run across and odd ones up, each nested in those before it. A pixel that covers
/// several cells shows the best.
Picture Painter::grid(i64 first, i64 last, const std::vector<int>& dims) const {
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
Picture Painter::voronoi(i64 first, i64 last) {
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

std::vector<int> Painter::cells_of_pixels(i64 side) const {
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

Picture Painter::dots(i64 first, i64 last) const {
  Picture picture{spread(last - first, std::min(max_dots, most_shown()))};
  i64 best = first;
  for (i64 row = first; row < last; ++row) best = merit(row) > merit(best) ? row : best;
  for (i64& row : picture.rows) row += first;
  if (last > first && !std::ranges::binary_search(picture.rows, best)) picture.rows.push_back(best);
  return picture;
}

}  // namespace ecotope

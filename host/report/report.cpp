#include "host/report/report.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "host/config/values.hpp"
#include "host/engine/evaluator.hpp"
#include "host/engine/solutions.hpp"
#include "host/files/csv.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"
#include "host/report/belief.hpp"
#include "host/run/description.hpp"
#include "host/run/stored_archive.hpp"

namespace ecotope {
namespace {

constexpr std::string_view page_html =
#include "page.html.inc"
    ;
constexpr std::string_view page_css =
#include "page.css.inc"
    ;
constexpr std::string_view page_js =
#include "page.js.inc"
    ;

// What the page leaves out, to stay small.
constexpr size_t max_maps = 8;
constexpr size_t max_curves = 32;
constexpr size_t max_table_rows = 200;
constexpr i64 max_pixels = 200;
constexpr i64 max_dots = 5000;
constexpr size_t max_walls = 100000;
constexpr size_t curve_points = 300;
constexpr i64 paths_per_map = 6;
constexpr int max_path_points = 2000;

/// Six digits are enough to draw, and keep the text short.
double brief(double value) {
  if (!std::isnormal(value) || std::abs(value) >= 1e5 || std::abs(value) < 1e-12) return value;
  const double scale = std::pow(10.0, 5 - std::floor(std::log10(std::abs(value))));
  return std::round(value * scale) / scale;
}

Json brief(const auto& values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(brief(value));
  return list;
}

/// The best objective in each pixel of the plane of the first two measures, row by row.
class HeatMap {
 public:
  HeatMap(const std::vector<int>& dims, double sign)
      : columns_(dims.at(0)),
        rows_(dims.size() > 1 ? dims[1] : 1),
        width_(std::min(columns_, max_pixels)),
        height_(std::min(rows_, max_pixels)),
        sign_(sign),
        best_(width_ * height_, std::nan("")) {
    for (size_t i = 2; i < dims.size(); ++i) depth_ *= dims[i];
  }

  void add(i64 cell, double objective) {
    const i64 column = cell / depth_ / rows_;
    const i64 row = cell / depth_ % rows_;
    double& pixel = best_.at(row * height_ / rows_ * width_ + column * width_ / columns_);
    if (std::isnan(pixel) || objective * sign_ > pixel * sign_) pixel = objective;
  }

  Json json() const {
    return {{"width", width_},
            {"height", height_},
            {"merged", depth_ > 1 || width_ < columns_ || height_ < rows_},
            {"objective", brief(best_)}};
  }

 private:
  i64 columns_, rows_, depth_ = 1, width_, height_;
  double sign_;
  std::vector<double> best_;
};

/// Without a grid: x, y and colour of evenly spread solutions. These are the first two measures and
/// the objective, or else the first three objectives.
Json scatter(const StoredArchive& archive, const std::vector<float>& measures, i64 first,
             i64 last) {
  const i64 shown = std::min(last - first, max_dots);
  std::vector<double> dots;
  for (i64 i = 0; i < shown; ++i) {
    const i64 row = first + (last - first) * i / shown;
    const float* own = measures.data() + row * archive.measure_dim;
    const double* objectives = &archive.objective[row * archive.objective_dim];
    if (archive.objective_dim > 1) {
      dots.insert(dots.end(),
                  {objectives[0], objectives[1], archive.objective_dim > 2 ? objectives[2] : 0});
    } else {
      dots.insert(dots.end(), {archive.measure_dim > 0 ? own[0] : static_cast<double>(row - first),
                               archive.measure_dim > 1 ? own[1] : 0.5, objectives[0]});
    }
  }
  return {{"dots", brief(dots)}, {"solutions", last - first}};
}

/// Adds the replayed path of each of these rows to its map.
void add_paths(Json& maps, const std::multimap<i64, Json::json_pointer>& shown,
               StoredArchive& archive, const Evaluator& evaluator) {
  const int points = evaluator.problem().path_points;
  if (points == 0 || points > max_path_points || evaluator.problem().formula) return;
  std::vector<float> solutions;
  archive.for_each_solution([&](i64 row, std::span<const float> genes) {
    for (size_t uses = shown.count(row); uses > 0; --uses)
      solutions.insert(solutions.end(), genes.begin(), genes.end());
  });
  check_solutions(solutions, evaluator.problem(), file_names::archive);
  const Evaluations replay = evaluator(solutions, true);
  for (size_t i = 0; const auto& [row, place] : shown)
    maps[place].push_back(brief(replay.paths[i++]));
}

Json maps_of(StoredArchive& archive, const Json& config, const ProblemInfo& problem,
             const std::optional<Evaluator>& evaluator) {
  const size_t count = std::min(config.at("runs").get<size_t>(), max_maps);
  const auto dims = config.value(Json::json_pointer("/algorithm/archive/dims"), std::vector<int>());
  if (std::ranges::any_of(dims, [](int cells) { return cells < 1; }) ||
      archive.dim != problem.dim() || archive.objective_dim != problem.objective_dim ||
      archive.measure_dim != problem.measure_dim()) {
    throw std::out_of_range("the archive's shape");
  }
  const std::vector<float> measures = dims.empty() ? archive.measures() : std::vector<float>();
  const auto merit = [&](i64 row) {
    return archive.objective[row * archive.objective_dim] * problem.sign;
  };
  Json maps = Json::array();
  std::multimap<i64, Json::json_pointer> shown;
  for (i64 first = 0, last = 0; maps.size() < count; first = last) {
    i64 best = first;
    for (; last < archive.size() && archive.run[last] == std::ssize(maps); ++last) {
      if (merit(last) > merit(best)) best = last;
    }
    const Json::json_pointer map = Json::json_pointer() / maps.size();
    // The others are spread over the order of discovery, which ends at the places hardest to reach.
    for (i64 k = 0; k <= paths_per_map && last > first; ++k) {
      shown.emplace(k == 0 ? best : first + (last - 1 - first) * k / paths_per_map,
                    map / (k == 0 ? "best" : "paths"));
    }
    if (dims.empty()) {
      maps.push_back(scatter(archive, measures, first, last));
      continue;
    }
    HeatMap heat(dims, problem.sign);
    for (i64 row = first; row < last; ++row) heat.add(archive.index[row], archive.objective[row]);
    maps.push_back(heat.json());
  }
  if (evaluator) add_paths(maps, shown, archive, *evaluator);
  return maps;
}

/// x1, y1, x2, y2 of each, or none if they are too many to see.
Json walls_of(const ProblemInfo& problem) {
  Json walls = Json::array();
  if (problem.walls.size() > max_walls) return walls;
  for (const Segment& wall : problem.walls)
    walls.push_back({wall.from[0], wall.from[1], wall.to[0], wall.to[1]});
  return walls;
}

/// For each of the first runs, from each column's name to its thinned values.
Json curves_of(const fs::path& file) {
  const CsvFile csv(file);
  const CsvRow& header = csv.top().at(0);
  std::map<double, std::vector<std::vector<double>>> runs;
  csv.for_each_row([&](const CsvRow& row) {
    if (row.line == header.line) return true;
    if (csv.number(row, 0) >= max_curves) return false;
    std::vector<double>& values = runs[csv.number(row, 0)].emplace_back();
    for (size_t column = 0; column < header.fields.size(); ++column)
      values.push_back(csv.number(row, column));
    return true;
  });
  Json curves = Json::array();
  for (const auto& [run, rows] : runs) {
    const size_t points = std::min(rows.size(), curve_points);
    Json curve;
    for (size_t column = 1; column < header.fields.size(); ++column) {
      Json& values = curve[header.fields[column]];
      for (size_t i = 0; i < points; ++i) {
        values.push_back(rows[i * (rows.size() - 1) / std::max<size_t>(points - 1, 1)][column]);
      }
    }
    curves.push_back(std::move(curve));
  }
  return curves;
}

Json page_data(const fs::path& folder) {
  StoredArchive archive(folder);
  const Json config = load_json(folder / file_names::config);
  Json summary = Json::parse(open_text(folder / file_names::summary));
  Json& runs = summary.at("runs");
  if (runs.size() > max_table_rows) runs.erase(runs.begin() + max_table_rows, runs.end());

  const auto device = make_cpu_device(1);
  std::optional<Evaluator> evaluator;
  // A user's header is never compiled or run here.
  if (!config.at("problem").contains("source"))
    evaluator.emplace(Config::load(folder / file_names::config).set("samples=1"), *device);
  const ProblemInfo problem = evaluator ? evaluator->problem() : load_description(folder);
  return {
      {"title", fs::canonical(folder).filename().string()},
      {"config", config},
      {"configText", format_json(config)},
      {"summary", summary},
      {"objectives", problem.objective_dim},
      {"measureNames", problem.measure_names},
      {"ranges", config.value(Json::json_pointer("/algorithm/archive/ranges"),
                              values::encode(problem.measure_ranges))},
      {"walls", walls_of(problem)},
      {"landmarks", problem.landmarks},
      {"maps", maps_of(archive, config, problem, evaluator)},
      {"belief",
       evaluator ? belief_of(Config::load(folder / file_names::config), problem, archive) : Json()},
      {"curves", curves_of(folder / file_names::metrics)}};
}

/// JSON that cannot close the script element that holds it.
std::string script_text(const Json& data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? text += "\\u003c" : text += c;
  }
  return text;
}

}  // namespace

fs::path write_report(const fs::path& folder) {
  std::string data;
  try {
    data = script_text(page_data(folder));
  } catch (const Json::exception& error) {
    throw InputError(folder,
                     std::string("config.json or summary.json is damaged: ") + error.what());
  } catch (const std::out_of_range&) {
    throw InputError(folder, "the results do not fit config.json");
  }
  std::string page(page_html);
  // The data goes in last, so that nothing in it is taken for a marker.
  const std::pair<std::string_view, std::string_view> pieces[] = {
      {"/*STYLE*/", page_css}, {"/*SCRIPT*/", page_js}, {"/*DATA*/", data}};
  for (const auto& [marker, text] : pieces) page.replace(page.find(marker), marker.size(), text);
  fs::path path = folder / file_names::report;
  replace_text(path, [&](std::ostream& out) { out << page; });
  return path;
}

}  // namespace ecotope

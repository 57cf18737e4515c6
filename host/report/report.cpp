#include "host/report/report.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "host/config/json.hpp"
#include "host/engine/evaluator.hpp"
#include "host/files/csv.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"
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
            {"objective", brief(best_)},
            {"paths", Json::array()}};
  }

 private:
  i64 columns_, rows_, depth_ = 1, width_, height_;
  double sign_;
  std::vector<double> best_;
};

Json maps_of(StoredArchive& archive, const Json& config, const Evaluator& evaluator) {
  const ProblemInfo& problem = evaluator.problem();
  const size_t count = std::min(config.at("runs").get<size_t>(), max_maps);
  const std::vector<int> dims = config.at("algorithm").at("archive").at("dims");
  if (dims.empty() || std::ranges::min(dims) < 1 || archive.dim != problem.dim()) {
    throw std::out_of_range("the archive's shape");
  }
  Json maps = Json::array();
  std::map<i64, size_t> map_of_shown_row;
  for (i64 row = 0; maps.size() < count;) {
    HeatMap heat(dims, problem.sign);
    const i64 first = row;
    for (; row < archive.size() && archive.run[row] == std::ssize(maps); ++row) {
      heat.add(archive.index[row], archive.objective[row]);
    }
    // Spread over the order of discovery, which ends at the places hardest to reach.
    for (i64 k = 1; k <= paths_per_map && row > first; ++k) {
      map_of_shown_row[first + (row - 1 - first) * k / paths_per_map] = maps.size();
    }
    maps.push_back(heat.json());
  }
  if (problem.path_points == 0 || problem.path_points > max_path_points) return maps;

  std::vector<float> solutions;
  archive.for_each_solution([&](i64 row, std::span<const float> genes) {
    if (map_of_shown_row.contains(row))
      solutions.insert(solutions.end(), genes.begin(), genes.end());
  });
  const Evaluations replay = evaluator(solutions, true);
  for (size_t shown = 0; const auto& [row, map] : map_of_shown_row) {
    maps[map]["paths"].push_back(brief(replay.paths[shown++]));
  }
  return maps;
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
  const Evaluator evaluator(Config::load(folder / file_names::config), *device);
  const ProblemInfo& problem = evaluator.problem();
  return {{"title", fs::canonical(folder).filename().string()},
          {"config", config},
          {"configText", format_json(config)},
          {"summary", summary},
          {"measureNames", problem.measure_names},
          {"walls", problem.walls},
          {"maps", maps_of(archive, config, evaluator)},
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

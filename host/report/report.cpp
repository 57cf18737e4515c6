#include "host/report/report.hpp"

#include "host/config/values.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"
#include "host/report/belief.hpp"
#include "host/report/maps.hpp"
#include "host/report/studies.hpp"
#include "host/run/description.hpp"

namespace ecotope {
namespace {

constexpr std::string_view page_html =
#include "page.html.inc"
    ;
constexpr std::string_view page_css =
#include "page.css.inc"
    ;
constexpr std::string_view page_js =
#include "figures.js.inc"
#include "maps.js.inc"
#include "replays.js.inc"
#include "studies.js.inc"
// This one runs the others.
#include "page.js.inc"
    ;

constexpr size_t max_walls = 10000;
constexpr size_t max_config_bytes = 200'000;
constexpr size_t max_folders = 1000;

/// x1, y1, x2, y2 of each, or none if they are too many to see.
std::vector<float> walls_of(const ProblemInfo& problem) {
  std::vector<float> walls;
  for (size_t i = 0; i < problem.walls.size() && problem.walls.size() <= max_walls; ++i) {
    const auto& [from, to] = problem.walls[i];
    for (const double value : {from[0], from[1], to[0], to[1]})
      walls.push_back(static_cast<float>(value));
  }
  return walls;
}

Json search_of(const fs::path& folder, Arrays& arrays) {
  StoredArchive archive(folder);
  const Config file = Config::load(folder / file_names::config);
  const Json config = Json::parse(file.json());
  Json summary = Json::parse(open_text(folder / file_names::summary));
  summary.erase("runs");

  const auto device = make_cpu_device();
  std::unique_ptr<Evaluator> evaluator;
  // A user's header is never compiled or run here.
  if (!config.at("problem").contains("source") && config.at("problem").at("name") != "header")
    evaluator = std::make_unique<Evaluator>(Config(file).set("samples=1"), *device);
  const ProblemInfo problem = evaluator ? evaluator->problem() : load_description(folder);
  const Json& rate = summary.at("evaluations_per_second");
  // 20 ms of the run's time, or half a percent of it.
  const double replays = std::max(rate.is_number() ? 0.02 * rate.get<double>() : 0,
                                  summary.at("evaluations").get<double>() / 200);
  const auto in_archive = [&](const char* key, const Json& otherwise) {
    return config.value(Json::json_pointer("/algorithm/archive") / key, otherwise);
  };
  constexpr const char* replay_names[] = {"path", "legs", "voxels", "cells"};
  return {{"problem", config.at("problem").at("name")},
          {"algorithm", config.at("algorithm").at("name")},
          {"config", format_json(config).substr(0, max_config_bytes)},
          {"summary", summary},
          {"sign", problem.sign},
          {"objectives", problem.objective_dim},
          {"dim", problem.dim()},
          {"measureNames", problem.measure_names},
          {"ranges", in_archive("ranges", values::encode(problem.measure_ranges))},
          {"dims", in_archive("dims", Json())},
          {"walls", arrays.add(walls_of(problem))},
          {"landmarks", problem.landmarks},
          {"replay", replay_names[static_cast<int>(problem.replay.kind)]},
          {"frameSeconds", problem.replay.frame_seconds},
          {"maps", maps_of({folder, config, problem, archive, evaluator.get(), replays}, arrays)},
          {"belief", evaluator ? belief_of(file, problem, archive) : Json()}};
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

fs::path write_report(const std::vector<fs::path>& folders, fs::path out) {
  if (folders.empty() || folders.size() > max_folders)
    throw InputError("a report takes 1 to 1,000 folders");
  if (out.empty() && folders.size() > 1) throw InputError("a comparison needs --out FILE");
  if (out.empty()) out = folders[0] / file_names::report;
  if (!lower_case(out.extension().string()).starts_with(".htm"))
    throw InputError(out, "a report's name must end in .html");
  Arrays arrays;
  std::string data;
  try {
    const Json studies = studies_of(folders);
    data = script_text({{"studies", studies},
                        {"search", folders.size() == 1 ? search_of(folders[0], arrays) : Json()}});
  } catch (const Json::exception& error) {
    throw InputError(folders[0],
                     std::string("a config.json or summary.json is damaged: ") + error.what());
  } catch (const std::out_of_range&) {
    throw InputError(folders[0], "the results do not fit config.json");
  }
  const std::pair<std::string_view, std::string_view> pieces[] = {{"/*STYLE*/", page_css},
                                                                  {"/*DATA*/", data},
                                                                  {"/*ARRAYS*/", arrays.text()},
                                                                  {"/*SCRIPT*/", page_js}};
  replace_text(out, [&](std::ostream& page) {
    std::string_view rest = page_html;
    for (const auto& [marker, text] : pieces) {
      page << rest.substr(0, rest.find(marker)) << text;
      rest.remove_prefix(rest.find(marker) + marker.size());
    }
    page << rest;
  });
  return out;
}

}  // namespace ecotope

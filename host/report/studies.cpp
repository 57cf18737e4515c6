#include "host/report/studies.hpp"

#include <map>
#include <set>

#include "host/engine/state.hpp"
#include "host/files/csv.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"
#include "host/run/run_folder.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

// Of each group.
constexpr size_t max_runs = 1000;
constexpr size_t max_curves = 200;
constexpr size_t curve_points = 200;

/// Row after row, with the evaluations first.
using History = std::vector<double>;

struct Study {
  Json settings;
  std::vector<std::string> folders, columns;
  std::set<u64> seeds;
  Json runs = Json::array();
  std::vector<History> histories;
  i64 repeats = 0;
};

/// Flat, without what makes no difference to a run of a given seed. A file stands for its contents.
Json settings_of(const fs::path& folder) {
  Json config = load_json(folder / file_names::config);
  for (const char* key : {"seed", "runs", "checkpoint", "metrics"}) config.erase(key);
  Json flat = config.flatten();
  for (Json& value : flat) {
    const fs::path file = value.is_string() ? value.get<std::string>() : "";
    if (file.parent_path() == "inputs") value = "file " + file_digest(folder / file).substr(0, 8);
  }
  return flat;
}

void read_histories(const fs::path& file, const std::map<double, size_t>& wanted, Study& study) {
  const CsvFile csv(file);
  const CsvRow& header = csv.top().at(0);
  if (study.columns.empty()) study.columns.assign(header.fields.begin() + 1, header.fields.end());
  csv.for_each_row([&](const CsvRow& row) {
    if (row.line == header.line) return true;
    const double run = csv.number(row, 0);
    const auto found = wanted.find(run);
    for (size_t column = 1; column <= study.columns.size() && found != wanted.end(); ++column)
      study.histories[found->second].push_back(csv.number(row, column));
    return !wanted.empty() && run <= wanted.rbegin()->first;
  });
}

void add_folder(const fs::path& folder, Study& study) {
  study.folders.push_back(fs::canonical(folder).filename().string());
  std::map<double, size_t> wanted;
  const Json summary = Json::parse(open_text(folder / file_names::summary));
  for (double number = 0; const Json& run : summary.at("runs")) {
    const bool is_new = study.seeds.insert(run.at("seed").get<u64>()).second;
    study.repeats += is_new ? 0 : 1;
    if (is_new && study.runs.size() < max_runs) study.runs.push_back(run);
    if (is_new && study.histories.size() < max_curves) {
      wanted[number] = study.histories.size();
      study.histories.emplace_back();
    }
    ++number;
  }
  read_histories(folder / file_names::metrics, wanted, study);
}

Json quartiles_of(std::vector<double>& values) {
  if (values.empty()) return {nullptr, nullptr, nullptr};
  std::ranges::sort(values);
  Json three = Json::array();
  for (const double share : {0.25, 0.5, 0.75}) {
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<size_t>(place), above = std::min(below + 1, values.size() - 1);
    three.push_back(std::lerp(values[below], values[above], place - std::floor(place)));
  }
  return three;
}

/// At the logged evaluations of the longest run. A run that has ended keeps its last values.
Json curves_of(const Study& study) {
  const size_t width = study.columns.size();
  Json curves = Json::object();
  if (study.histories.empty() || width == 0) return curves;
  const History& longest = *std::ranges::max_element(study.histories, {}, &History::size);
  const size_t rows = longest.size() / width, points = std::min(rows, curve_points);
  std::vector<size_t> passed(study.histories.size());
  for (size_t point = 0; point < points; ++point) {
    const double evaluations =
        longest[point * (rows - 1) / std::max<size_t>(points - 1, 1) * width];
    curves[study.columns[0]].push_back(evaluations);
    for (size_t column = 1; column < width; ++column) {
      std::vector<double> values;
      for (size_t run = 0; const History& history : study.histories) {
        size_t& end = passed[run++];
        while (end < history.size() && (history[end] <= evaluations || point + 1 == points))
          end += width;
        if (end > 0 && std::isfinite(history[end - width + column]))
          values.push_back(history[end - width + column]);
      }
      curves[study.columns[column]].push_back(quartiles_of(values));
    }
  }
  return curves;
}

/// The keys on which the groups differ. Where a part's name differs, that says enough about the
/// part.
std::string label_of(const Study& own, const std::vector<Study>& all) {
  const auto tells_apart = [&](const std::string& key) {
    return std::ranges::any_of(all, [&](const Study& other) {
      for (size_t end = key.rfind('/'); end > 0; end = key.rfind('/', end - 1)) {
        const std::string name = key.substr(0, end) + "/name";
        if (name != key && other.settings.value(name, Json()) != own.settings.value(name, Json()))
          return false;
      }
      return other.settings.value(key, Json()) != own.settings.at(key);
    });
  };
  std::string label;
  for (const auto& item : own.settings.items()) {
    if (!tells_apart(item.key())) continue;
    std::string key = item.key().substr(1);
    std::ranges::replace(key, '/', '.');
    label +=
        (label.empty() ? "" : ", ") + key + " = " +
        excerpt(item.value().is_string() ? item.value().get<std::string>() : item.value().dump());
    if (label.size() > 300) return label + ", ...";
  }
  return label.empty() ? own.folders[0] : label;
}

}  // namespace

Json studies_of(const std::vector<fs::path>& folders) {
  std::vector<Study> studies;
  for (const fs::path& folder : folders) {
    require_results(folder);
    const Json settings = settings_of(folder);
    const auto same = std::ranges::find(studies, settings, &Study::settings);
    add_folder(folder, same != studies.end() ? *same : studies.emplace_back(Study{settings}));
  }
  Json list = Json::array();
  for (const Study& study : studies) {
    list.push_back({{"label", label_of(study, studies)},
                    {"folders", study.folders},
                    {"seeds", study.seeds.size()},
                    {"repeats", study.repeats},
                    {"runs", study.runs},
                    {"curveRuns", study.histories.size()},
                    {"curves", curves_of(study)}});
  }
  return list;
}

}  // namespace ecotope

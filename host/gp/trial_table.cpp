#include "host/gp/trial_table.hpp"

#include <fmt/format.h>

#include <chrono>
#include <regex>

#include "host/files/table.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

using Outcome = Observation::Outcome;

constexpr size_t max_trials = 1'000'000;

/// Days since 1970. A time with no zone counts as UTC.
std::optional<double> parse_iso_date(const std::string& text) {
  static const std::regex iso(
      R"((\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?)? ?(?:Z|([-+]\d\d):?(\d\d)?)?)");
  std::smatch parts;
  if (text.size() > 40 || !std::regex_match(text, parts, iso)) return std::nullopt;
  const auto part = [&](int i) { return parse_number(parts.str(i)).value_or(0); };
  const auto date = std::chrono::year(static_cast<int>(part(1))) / static_cast<int>(part(2)) /
                    static_cast<int>(part(3));
  if (!date.ok() || part(4) > 24 || part(5) > 59 || part(6) >= 61) return std::nullopt;
  const double zone = part(7) + (parts.str(7).starts_with('-') ? -part(8) : part(8)) / 60;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
         (part(4) - zone + part(5) / 60 + part(6) / 3600) / 24;
}

class TrialReader {
 public:
  TrialReader(const fs::path& path, const ProblemInfo& problem)
      : problem_(problem), file_(path, problem.gene_name(0)) {}

  TrialTable read(const NextTrial& next) {
    TrialTable table{.objective_name = problem_.objective_name};
    for (int d = 0; d < problem_.dim(); ++d) table.input_names.push_back(problem_.gene_name(d));
    if (!file_.top().empty()) {
      find_columns(table);
      file_.for_each_record([&](const CsvRow& row) {
        if (table.timeline.observations.size() == max_trials)
          file_.fail(row.line, fmt::format("the limit is {} trials", max_trials));
        if (const auto trial = read_trial(row)) table.timeline.observations.push_back(*trial);
      });
    }
    settle_time(table.timeline, next);
    return table;
  }

 private:
  void find_columns(TrialTable& table) {
    const std::vector<std::string>& headings = file_.header().fields;
    for (std::string& name : table.input_names)
      name = headings[inputs_.emplace_back(file_.column(name))];
    objective_ = file_.column(table.objective_name);
    table.objective_name = headings[objective_];
    // An input or the objective may have one of these names.
    const auto other = [&](const char* name) {
      const auto found = file_.find(name);
      return found && *found != objective_ && std::ranges::count(inputs_, *found) == 0
                 ? found
                 : std::nullopt;
    };
    epoch_ = other("epoch");
    time_ = epoch_ ? std::nullopt : other("time");
  }

  static std::string cell(const CsvRow& row, size_t column) {
    return column < row.fields.size() ? row.fields[column] : "";
  }

  std::optional<Observation> read_trial(const CsvRow& row) {
    const std::string result = lower_case(cell(row, objective_));
    const auto is_empty = [&](size_t column) { return cell(row, column).empty(); };
    if (result.empty() && std::ranges::all_of(inputs_, is_empty)) return std::nullopt;  // a note
    if (row.fields == file_.header().fields) return std::nullopt;
    if (row.fields.size() > file_.header().fields.size())
      file_.fail(row.line, fmt::format("there are {} values, but the header has {} columns",
                                       row.fields.size(), file_.header().fields.size()));
    Observation trial;
    for (int d = 0; d < problem_.dim(); ++d) {
      const double x = trial.inputs.emplace_back(file_.number(row, inputs_[d]));
      if (!(std::abs(x) <= 1e100) ||
          (!problem_.scales.empty() && problem_.scales[d].logarithmic && x < 1e-100))
        file_.fail(row.line, fmt::format("{} cannot be {}", excerpt(problem_.gene_name(d)), x));
    }
    const bool failed = result == "na" || result == "n/a" || result == "#n/a" || result == "failed";
    if (!result.empty() && !failed) trial.objective = file_.number(row, objective_);
    if (failed || !std::isfinite(trial.objective)) trial.outcome = Outcome::failed;
    if (result.empty()) trial.outcome = Outcome::pending;
    const std::optional<size_t> when = epoch_ ? epoch_ : time_;
    if (when) trial.time = result.empty() && is_empty(*when) ? std::nan("") : time_of(row, *when);
    return trial;
  }

  double time_of(const CsvRow& row, size_t column) {
    const std::string text = cell(row, column);
    const std::optional<double> date = time_ ? parse_iso_date(text) : std::nullopt;
    if (time_ && !date && !text.empty() && !file_.is_number(text))
      file_.fail(
          row.line,
          fmt::format(
              "the time \"{}\" is neither a number nor a date like 2027-01-31 or 2027-01-31 14:30",
              excerpt(text)));
    if (dates_.value_or(date.has_value()) != date.has_value() && !text.empty())
      file_.fail(row.line, "the times mix dates and numbers");
    dates_ = date.has_value();
    const double time = date ? *date : file_.number(row, column);
    if (!(std::abs(time) < 1e15) || (epoch_ && time != std::floor(time)))
      file_.fail(row.line, epoch_ ? "an epoch must be a whole number" : "the time is out of range");
    return time;
  }

  void settle_time(Timeline& timeline, const NextTrial& next) const {
    std::vector<Observation>& trials = timeline.observations;
    timeline.in_epochs = !time_ && next.time.empty();
    if (!trials.empty() && next.epoch && !epoch_)
      throw InputError("--epoch needs a table with an epoch column");
    if (!trials.empty() && !next.time.empty() && !time_)
      throw InputError("--time needs a table with a time column, and no epoch column");
    double latest = -no_limit, latest_result = -no_limit;
    for (const Observation& trial : trials) {
      latest = std::fmax(latest, trial.time);
      if (trial.outcome != Outcome::pending) latest_result = std::max(latest_result, trial.time);
    }
    timeline.now = next.epoch              ? static_cast<double>(*next.epoch)
                   : std::isfinite(latest) ? latest
                                           : 0;
    if (!next.time.empty()) {
      const std::optional<double> date = parse_iso_date(next.time),
                                  given = date ? date : parse_number(next.time);
      if (!given || !(std::abs(*given) < 1e15) ||
          dates_.value_or(date.has_value()) != date.has_value())
        throw InputError("--time must be a number or an ISO date, as the table's times are");
      timeline.now = *given;
    }
    if (timeline.now < latest_result)
      throw InputError("the next trial cannot be earlier than the table's latest result");
    for (Observation& trial : trials)
      trial.time = std::isnan(trial.time) ? timeline.now : trial.time;
  }

  const ProblemInfo& problem_;
  Table file_;
  std::vector<size_t> inputs_;
  size_t objective_ = 0;
  std::optional<size_t> epoch_, time_;
  std::optional<bool> dates_;
};

}  // namespace

TrialTable load_trials(const fs::path& path, const ProblemInfo& problem, const NextTrial& next) {
  return TrialReader(path, problem).read(next);
}

}  // namespace ecotope

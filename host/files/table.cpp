#include "host/files/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/text.hpp"

namespace ecotope {

Table::Table(const fs::path& path, const std::string& landmark) : CsvFile(path, landmark) {
  const auto is_landmark = [&](const std::string& name) {
    return plain_name(name) == plain_name(landmark);
  };
  for (const CsvRow& row : top()) {
    if (!landmark.empty() && row.fields.size() > 1 &&
        std::ranges::any_of(row.fields, is_landmark)) {
      header_ = row;
      return;
    }
  }
  for (const CsvRow& row : top()) {
    const auto numbers = std::ranges::count_if(row.fields, [&](auto& f) { return is_number(f); });
    if (numbers > 1 && (2 * numbers >= std::ssize(row.fields) || header_.fields.size() > 1)) break;
    if (row.fields.size() > 1) header_ = row;
  }
  if (!landmark.empty() && !top().empty()) column(landmark);
}

std::optional<size_t> Table::find(const std::string& name) const {
  const std::vector<std::string>& names = header_.fields;
  const bool exact = std::ranges::count(names, name) > 0;
  std::optional<size_t> found;
  for (size_t i = 0; i < names.size(); ++i) {
    if (exact ? names[i] != name : plain_name(names[i]) != plain_name(name)) continue;
    if (found) fail(header_.line, fmt::format("two columns are named \"{}\"", excerpt(name)));
    found = i;
  }
  return found;
}

size_t Table::column(const std::string& name) const {
  if (const auto found = find(name)) return *found;
  std::vector<std::string> names;
  for (const std::string& heading : header_.fields) names.push_back(excerpt(heading));
  fail(std::max(header_.line, 1L),
       fmt::format("no column is named \"{}\"; {}", excerpt(name),
                   names.empty() ? "the table needs a header" : suggestion(name, names)));
}

void Table::for_each_record(const std::function<void(const CsvRow&)>& use) const {
  for_each_row([&](const CsvRow& row) {
    if (row.line <= header_.line) return true;
    const std::string label = plain_name(row.fields[0]);
    if (label == "total" || label == "sum" || label == "mean" || label == "average")
      fail(row.line,
           fmt::format("\"{}\" looks like a summary of the table; delete that row", row.fields[0]));
    use(row);
    return true;
  });
}

}  // namespace ecotope

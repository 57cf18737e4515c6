#include "host/files/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>

#include "host/files/csv.hpp"
#include "host/files/names.hpp"
#include "host/files/npz.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

std::vector<float> from_array(const NpyStream& array, const fs::path& path, int dim) {
  const std::vector<i64>& shape = array.header().shape;
  if (shape.empty() || shape.size() > 2 || shape.back() != dim) {
    throw InputError(path, fmt::format("has the shape ({}), but the problem needs (rows, {})",
                                       fmt::join(shape, ", "), dim));
  }
  std::vector<float> values = array.read_all<float>();
  if (array.header().fortran_order) {
    const std::vector<float> columns = values;
    const size_t rows = values.size() / dim;
    for (size_t i = 0; i < values.size(); ++i) values[i] = columns[i % dim * rows + i / dim];
  }
  const auto bad =
      std::ranges::find_if_not(values, [](float number) { return std::isfinite(number); });
  if (bad != values.end()) {
    const auto at = bad - values.begin();
    throw InputError(path, fmt::format("[{}, {}] is not a finite float32", at / dim, at % dim));
  }
  return values;
}

struct Layout {
  long first_line = 1;
  std::vector<size_t> columns;  ///< in the order of their numbers
  size_t max_fields = 0;
};

/// The 3 of "solution_3" or "Solution 3".
std::optional<long> column_number(const std::string& heading, const std::string& stem) {
  if (!lower_case(heading).starts_with(stem)) return std::nullopt;
  const size_t digits = std::min(heading.find_first_not_of("_- ", stem.size()), heading.size());
  long number = 0;
  const char* end = heading.data() + heading.size();
  const auto parsed = std::from_chars(heading.data() + digits, end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

std::optional<Layout> named_columns(const CsvFile& file, const CsvRow& header,
                                    const RowFormat& format) {
  const int dim = format.width;
  std::map<long, size_t> columns;
  for (size_t column = 0; column < header.fields.size(); ++column) {
    const std::optional<long> number = column_number(header.fields[column], format.name);
    if (number && !columns.emplace(*number, column).second) {
      file.fail(header.line, fmt::format("{}_{} appears twice", format.name, *number));
    }
  }
  // A single one may be a title, or the name of a row.
  if (std::ssize(columns) < std::min(dim, 2)) return std::nullopt;
  if (std::ssize(columns) != dim) {
    file.fail(header.line, fmt::format("there are {} {} columns, but the problem has {} {}",
                                       columns.size(), format.name, dim, format.unit));
  }
  Layout layout{header.line + 1, {}, header.fields.size()};
  for (const auto& [number, column] : columns) {
    if (number != std::ssize(layout.columns) + (columns.begin()->first == 1 ? 1 : 0)) {
      file.fail(header.line,
                fmt::format("the column before {}_{} is missing", format.name, number));
    }
    layout.columns.push_back(column);
  }
  return layout;
}

/// Titles and a header come before the first row that is mostly numbers. A mistyped row of data
/// still is, so it is reported and not skipped.
Layout all_columns(const CsvFile& file, const RowFormat& format) {
  const int dim = format.width;
  Layout layout{1, std::vector<size_t>(dim), static_cast<size_t>(dim)};
  std::iota(layout.columns.begin(), layout.columns.end(), 0);
  for (const CsvRow& row : file.top()) {
    const auto numbers =
        std::ranges::count_if(row.fields, [&](auto& f) { return file.is_number(f); });
    if (2 * numbers > std::ssize(row.fields) || (numbers > 0 && std::ssize(row.fields) == dim)) {
      const auto is_own_number = [&](size_t i) { return row.fields[i] == std::to_string(i); };
      if (dim > 4 && numbers == dim && std::ranges::all_of(layout.columns, is_own_number)) {
        file.fail(
            row.line,
            fmt::format("0, 1, 2, ... may be a header or data; name the columns {0}_0, {0}_1, ...",
                        format.name));
      }
      break;
    }
    layout.first_line = row.line + 1;
  }
  return layout;
}

std::vector<float> from_csv(const fs::path& path, const RowFormat& format) {
  const CsvFile file(path);
  std::optional<Layout> named;
  for (auto row = file.top().begin(); !named && row != file.top().end(); ++row) {
    named = named_columns(file, *row, format);
  }
  const Layout layout = named ? *named : all_columns(file, format);
  std::vector<float> values;
  file.for_each_row([&](const CsvRow& row) {
    if (row.line < layout.first_line) return true;
    if (row.fields.size() > layout.max_fields ||
        (!named && row.fields.size() < layout.max_fields)) {
      file.fail(row.line, fmt::format("there are {} values, but {} {} {}", row.fields.size(),
                                      named ? "the header has" : "the problem has",
                                      layout.max_fields, named ? "columns" : format.unit));
    }
    for (const size_t column : layout.columns) {
      values.push_back(static_cast<float>(file.number(row, column)));
      if (!std::isfinite(values.back())) {
        file.fail(row.line, fmt::format("column {} is not a finite float32", column + 1));
      }
    }
    return true;
  });
  return values;
}

std::vector<float> from_file(const fs::path& path, const RowFormat& format) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy") return from_array(NpyStream::open(path), path, format.width);
  if (extension != ".npz") return from_csv(path, format);
  NpzReader archive(path);
  return from_array(archive.array(format.name), path, format.width);
}

}  // namespace

std::vector<float> load_rows(const fs::path& path, const RowFormat& format) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? path / file_names::archive : path;
  std::vector<float> values = from_file(file, format);
  if (values.empty()) throw InputError(file, "holds no rows of numbers");
  return values;
}

}  // namespace ecotope

#include "host/files/solutions.hpp"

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
  std::vector<float> genes = array.read_all<float>();
  if (array.header().fortran_order) {
    const std::vector<float> columns = genes;
    const size_t rows = genes.size() / dim;
    for (size_t i = 0; i < genes.size(); ++i) genes[i] = columns[i % dim * rows + i / dim];
  }
  const auto bad = std::ranges::find_if_not(genes, [](float gene) { return std::isfinite(gene); });
  if (bad != genes.end()) {
    const auto at = bad - genes.begin();
    throw InputError(path, fmt::format("[{}, {}] is not a finite float32", at / dim, at % dim));
  }
  return genes;
}

struct Layout {
  long first_line = 1;
  std::vector<size_t> columns;  ///< of each gene
  size_t max_fields = 0;
};

/// The 3 of "solution_3" or "Solution 3".
std::optional<long> gene_number(const std::string& heading) {
  constexpr std::string_view stem = "solution";
  if (!lower_case(heading).starts_with(stem)) return std::nullopt;
  const size_t digits = std::min(heading.find_first_not_of("_- ", stem.size()), heading.size());
  long number = 0;
  const char* end = heading.data() + heading.size();
  const auto parsed = std::from_chars(heading.data() + digits, end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

std::optional<Layout> named_columns(const CsvFile& file, const CsvRow& header, int dim) {
  std::map<long, size_t> columns;
  for (size_t column = 0; column < header.fields.size(); ++column) {
    const std::optional<long> gene = gene_number(header.fields[column]);
    if (gene && !columns.emplace(*gene, column).second) {
      file.fail(header.line, fmt::format("solution_{} appears twice", *gene));
    }
  }
  // A single one may be a title, or the name of a row.
  if (std::ssize(columns) < std::min(dim, 2)) return std::nullopt;
  if (std::ssize(columns) != dim) {
    file.fail(header.line,
              fmt::format("there are {} solution columns, but the problem has {} genes",
                          columns.size(), dim));
  }
  Layout layout{header.line + 1, {}, header.fields.size()};
  for (const auto& [gene, column] : columns) {
    if (gene != std::ssize(layout.columns) + (columns.begin()->first == 1 ? 1 : 0)) {
      file.fail(header.line,
                fmt::format("the solution column before solution_{} is missing", gene));
    }
    layout.columns.push_back(column);
  }
  return layout;
}

/// Titles and a header come before the first row that is mostly numbers. A mistyped row of data
/// still is, so it is reported and not skipped.
Layout all_columns(const CsvFile& file, int dim) {
  Layout layout{1, std::vector<size_t>(dim), static_cast<size_t>(dim)};
  std::iota(layout.columns.begin(), layout.columns.end(), 0);
  for (const CsvRow& row : file.top()) {
    const auto numbers =
        std::ranges::count_if(row.fields, [&](auto& f) { return file.is_number(f); });
    if (2 * numbers > std::ssize(row.fields) || (numbers > 0 && std::ssize(row.fields) == dim)) {
      const auto is_own_number = [&](size_t i) { return row.fields[i] == std::to_string(i); };
      if (dim > 4 && numbers == dim && std::ranges::all_of(layout.columns, is_own_number)) {
        file.fail(row.line,
                  "0, 1, 2, ... may be a header or a solution; name the columns "
                  "solution_0, solution_1, ...");
      }
      break;
    }
    layout.first_line = row.line + 1;
  }
  return layout;
}

std::vector<float> from_csv(const fs::path& path, int dim) {
  const CsvFile file(path);
  std::optional<Layout> named;
  for (auto row = file.top().begin(); !named && row != file.top().end(); ++row) {
    named = named_columns(file, *row, dim);
  }
  const Layout layout = named ? *named : all_columns(file, dim);
  std::vector<float> genes;
  file.for_each_row([&](const CsvRow& row) {
    if (row.line < layout.first_line) return true;
    if (row.fields.size() > layout.max_fields ||
        (!named && row.fields.size() < layout.max_fields)) {
      file.fail(row.line, fmt::format("there are {} values, but {} {} {}", row.fields.size(),
                                      named ? "the header has" : "the problem has",
                                      layout.max_fields, named ? "columns" : "genes"));
    }
    for (const size_t column : layout.columns) {
      genes.push_back(static_cast<float>(file.number(row, column)));
      if (!std::isfinite(genes.back())) {
        file.fail(row.line, fmt::format("column {} is not a finite float32", column + 1));
      }
    }
    return true;
  });
  return genes;
}

std::vector<float> from_file(const fs::path& path, int dim) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy") return from_array(NpyStream::open(path), path, dim);
  if (extension != ".npz") return from_csv(path, dim);
  NpzReader archive(path);
  return from_array(archive.array("solution"), path, dim);
}

}  // namespace

std::vector<float> load_solutions(const fs::path& path, int dim) {
  std::error_code ignored;
  const fs::path file = fs::is_directory(path, ignored) ? path / file_names::archive : path;
  std::vector<float> genes = from_file(file, dim);
  if (genes.empty()) throw InputError(file, "holds no solutions");
  return genes;
}

}  // namespace ecotope

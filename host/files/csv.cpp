#include "host/files/csv.hpp"

#include <csv.h>
#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "host/files/file.hpp"
#include "host/text.hpp"
#include "kernels/core/types.hpp"

namespace ecotope {
namespace {

constexpr size_t top_rows = 40;
constexpr size_t max_row_bytes = 1 << 26;
constexpr size_t max_columns = 2'000'000;

std::optional<double> parse_with_comma(std::string text) {
  if (text.find('.') != std::string::npos) return std::nullopt;
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

bool looks_numeric(const std::string& field, char separator) {
  return parse_number(field) || (separator != ',' && parse_with_comma(field));
}

/// 0,125 and 1,5 do; 1,125 could be a thousand and more.
bool proves_decimal_comma(const std::string& field) {
  const size_t comma = field.find(',');
  if (comma == std::string::npos) return false;
  const std::optional<double> value = parse_with_comma(field);
  return value && (field.size() - comma != 4 || std::abs(*value) < 1 || std::abs(*value) >= 1000);
}

/// Gathers libcsv's callbacks into rows. It never throws through that C code.
struct RowCollector {
  char separator;
  CsvRow current{1};
  std::vector<CsvRow> finished;
  int last_terminator = 0;

  static void on_field(void* text, size_t size, void* self) {
    auto& collector = *static_cast<RowCollector*>(self);
    if (size == 0 && collector.separator == ' ') return;
    collector.current.fields.emplace_back(std::string_view(static_cast<char*>(text), size));
  }

  static void on_row(int terminator, void* self) {
    auto& collector = *static_cast<RowCollector*>(self);
    std::vector<std::string>& fields = collector.current.fields;
    const bool second_of_crlf =
        fields.empty() && terminator == '\n' && collector.last_terminator == '\r';
    collector.last_terminator = terminator;
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    const long line = collector.current.line;
    if (!fields.empty()) collector.finished.push_back(std::move(collector.current));
    collector.current = {second_of_crlf ? line : line + 1};
  }
};

}  // namespace

CsvFile::CsvFile(fs::path path, const std::string& heading) : path_(std::move(path)) {
  std::error_code ignored;
  if (fs::is_other(path_, ignored))
    throw InputError(path_, "is a pipe or device; save it to a file");
  long most_numbers = -1;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    std::vector<CsvRow> rows;
    long numbers = 0;
    size_t fields = 0;
    scan(separator, [&](const CsvRow& row) {
      for (const std::string& field : row.fields)
        numbers += looks_numeric(field, separator) ? 1 : 0;
      const auto is_heading = [&](const std::string& field) {
        return plain_name(field) == plain_name(heading);
      };
      if (!heading.empty() && row.fields.size() > 1 && std::ranges::any_of(row.fields, is_heading))
        numbers += 1L << 32;
      rows.push_back(row);
      fields += row.fields.size();
      return rows.size() < top_rows && (rows.size() < 2 || fields < max_columns);
    });
    if (numbers <= most_numbers) continue;
    most_numbers = numbers;
    separator_ = separator;
    top_ = std::move(rows);
  }
  decimal_comma_ = std::ranges::any_of(top_, [](const CsvRow& row) {
    return std::ranges::any_of(row.fields, proves_decimal_comma);
  });
}

bool CsvFile::is_number(const std::string& field) const { return looks_numeric(field, separator_); }

double CsvFile::number(const CsvRow& row, size_t column) const {
  if (column >= row.fields.size() || row.fields[column].empty()) {
    fail(row.line, fmt::format("column {} is empty", column + 1));
  }
  const std::string& field = row.fields[column];
  if (const auto value = decimal_comma_ ? parse_with_comma(field) : parse_number(field))
    return *value;
  const bool other_mark = parse_number(field) || parse_with_comma(field);
  fail(row.line,
       fmt::format("\"{}\" in column {} {}", excerpt(field), column + 1,
                   other_mark ? "is ambiguous; write all numbers like 1234.5" : "is not a number"));
}

void CsvFile::fail(long line, const std::string& message) const {
  throw InputError(path_, fmt::format("line {}: {}", line, message));
}

void CsvFile::scan(char separator, const std::function<bool(const CsvRow&)>& use) const {
  std::ifstream file = open_text(path_);
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, 1 << 16);
  RowCollector rows{separator};
  size_t row_bytes = 0;
  while (file) {
    char block[1 << 14];
    const auto size = static_cast<size_t>(file.read(block, sizeof block).gcount());
    if (std::find(block, block + size, '\0') != block + size) {
      throw InputError(path_, "is not UTF-8 text; save it as CSV");
    }
    row_bytes += size;
    if (row_bytes > max_row_bytes || csv_parse(&parser, block, size, RowCollector::on_field,
                                               RowCollector::on_row, &rows) != size) {
      fail(rows.current.line, "the row is too long; is a quote left open?");
    }
    if (rows.current.fields.size() > max_columns)
      fail(rows.current.line, fmt::format("the limit is {} columns", max_columns));
    if (!file) csv_fini(&parser, RowCollector::on_field, RowCollector::on_row, &rows);
    if (!rows.finished.empty()) row_bytes = 0;
    for (const CsvRow& row : std::exchange(rows.finished, {})) {
      const std::string& first = row.fields.front();
      const bool comment = first.starts_with("# ") || (first == "#" && separator == ' ');
      if (!comment && !use(row)) return;
    }
  }
}

template <class T>
CsvWriter& CsvWriter::operator<<(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    row_ += value;
  } else {
    char digits[32];
    // Adding zero drops the sign of -0, and NaN is written without one.
    row_.append(digits, std::isnan(value) ? std::ranges::copy_n("nan", 3, digits).out
                                          : fmt::format_to(digits, FMT_COMPILE("{}"), value + T{}));
  }
  row_ += ',';
  return *this;
}

template CsvWriter& CsvWriter::operator<<(const float&);
template CsvWriter& CsvWriter::operator<<(const double&);
template CsvWriter& CsvWriter::operator<<(const i64&);
template CsvWriter& CsvWriter::operator<<(const std::string&);

CsvWriter& CsvWriter::users_text(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\n\r") == std::string::npos) return *this << text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return *this << quoted;
}

CsvWriter& CsvWriter::numbered(const char* stem, long count) {
  for (long i = 0; i < count; ++i) *this << fmt::format("{}_{}", stem, i);
  return *this;
}

void CsvWriter::end_row() {
  row_.back() = '\n';
  out_ << row_;
  row_.clear();
}

}  // namespace ecotope

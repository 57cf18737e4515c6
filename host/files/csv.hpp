// Tables of numbers as programs and spreadsheets save them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/error.hpp"

namespace ecotope {

struct CsvRow {
  long line = 0;
  std::vector<std::string> fields;  ///< trimmed; empty ones at the end are left out
};

class CsvFile {
 public:
  /// The separator is the one of tab, semicolon, comma, bar and space that yields most numbers.
  /// Better still is one that sets the `heading` apart.
  explicit CsvFile(fs::path path, const std::string& heading = "");

  /// The first rows, in which to look for a header.
  const std::vector<CsvRow>& top() const { return top_; }
  /// Until `use` returns false. Skips empty rows and # comments.
  void for_each_row(const std::function<bool(const CsvRow&)>& use) const { scan(separator_, use); }

  bool is_number(const std::string& field) const;
  /// A decimal comma is taken where the file leaves no doubt about it.
  double number(const CsvRow& row, size_t column) const;

  [[noreturn]] void fail(long line, const std::string& message) const;

 private:
  void scan(char separator, const std::function<bool(const CsvRow&)>& use) const;

  fs::path path_;
  char separator_ = ',';
  bool decimal_comma_ = false;
  std::vector<CsvRow> top_;
};

/// Appends numbers in the shortest form that reads back exactly.
class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  /// For float, double, i64 and std::string. NaN is written as nan.
  template <class T>
  CsvWriter& operator<<(const T& value);
  /// Quoted as needed, and never a formula to a spreadsheet.
  CsvWriter& users_text(std::string text);
  /// stem_0, stem_1, ...
  CsvWriter& numbered(const char* stem, long count);
  /// The same, but a single one has no number.
  CsvWriter& named(const char* stem, long count) {
    return count == 1 ? *this << std::string(stem) : numbered(stem, count);
  }
  void end_row();

 private:
  std::ostream& out_;
  std::string row_;
};

}  // namespace ecotope

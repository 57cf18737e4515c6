#pragma once

#include "host/files/csv.hpp"

namespace ecotope {

/// A CSV table whose columns have names, below any titles.
class Table : public CsvFile {
 public:
  /// The header is the first row that has a column named `landmark`. With no landmark, it is the
  /// row above the first that is mostly numbers, and there may be none.
  Table(const fs::path& path, const std::string& landmark);

  const CsvRow& header() const { return header_; }
  /// Letter case, spaces and punctuation do not count.
  std::optional<size_t> find(const std::string& name) const;
  size_t column(const std::string& name) const;
  void for_each_record(const std::function<void(const CsvRow&)>& use) const;

 private:
  CsvRow header_;
};

}  // namespace ecotope

#include "host/problems/regression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/files/table.hpp"

namespace ecotope {
namespace {

using problems::Operation;

constexpr size_t max_inputs = 1000;
constexpr size_t max_values = 30'000'000;

/// A name cannot then be taken for part of a formula, here or in a spreadsheet.
std::string identifier(const std::string& heading, size_t column) {
  std::string name;
  for (const unsigned char c : heading) {
    if (std::isalnum(c) != 0 || c >= 128) {
      name += static_cast<char>(c);
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name.empty() || std::isdigit(name[0]) != 0 ? fmt::format("x{}", column) : name;
}

/// Text, and how tightly its outermost operation binds.
struct Expression {
  enum Binding { sum, product, atom };
  std::string text;
  Binding binding;

  std::string within(int least) const { return binding < least ? "(" + text + ")" : text; }
};

Expression print(const FormulaPrinter& printer, const float*& next) {
  const auto token = static_cast<int>(*next++);
  const Operation operation = printer.tokens.operation(token);
  if (operation == Operation::input)
    return {printer.names[token - printer.tokens.grammar.first_leaf()], Expression::atom};
  if (operation == Operation::constant) {
    const float value = printer.tokens.constant(token);
    return {fmt::format("{}", value), value < 0 ? Expression::sum : Expression::atom};
  }
  constexpr const char* signs[] = {"+", "-", "*", "/", "sin", "cos", "exp", "log", "sqrt"};
  const char* sign = signs[static_cast<int>(operation)];
  const Expression first = print(printer, next);
  if (operation > Operation::div)
    return {fmt::format("{}({})", sign, first.text), Expression::atom};
  const auto binding = operation <= Operation::sub ? Expression::sum : Expression::product;
  const bool inverse = operation == Operation::sub || operation == Operation::div;
  const std::string second = print(printer, next).within(binding + (inverse ? 1 : 0));
  return {fmt::format("{} {} {}", first.within(binding), sign, second), binding};
}

}  // namespace

RegressionTable RegressionTable::quartic() {
  RegressionTable table{{"x", "y"}};
  for (int i = 0; i < 20; ++i) {
    const double x = (2 * i - 19) / 19.0;
    table.values.insert(table.values.end(), {x, x * (1 + x * (1 + x * (1 + x)))});
  }
  return table;
}

RegressionTable RegressionTable::load(const fs::path& path, const std::string& target) {
  const Table file(path, target);
  const std::vector<std::string>& headings = file.header().fields;
  // An unnamed first column is a row number, as pandas writes it.
  const size_t first = !headings.empty() && headings[0].empty() ? 1 : 0;
  std::vector<size_t> columns;
  for (const CsvRow& row : file.top()) {
    for (size_t i = first; i < row.fields.size() && row.line > file.header().line; ++i) {
      if (file.is_number(row.fields[i]) && (headings.empty() || i < headings.size()))
        columns.push_back(i);
    }
  }
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  if (!target.empty() && !columns.empty()) {
    std::erase(columns, file.column(target));
    columns.push_back(file.column(target));
  }
  if (columns.size() < 2 || columns.size() > max_inputs + 1)
    throw InputError(
        path, fmt::format("needs columns of numbers: 1 to {} inputs, and the target", max_inputs));

  RegressionTable table;
  for (const size_t column : columns) {
    std::string name = identifier(column < headings.size() ? headings[column] : "", column);
    while (std::ranges::count(table.names, name) > 0) name += fmt::format("_{}", column);
    table.names.push_back(name);
  }
  const size_t width = headings.empty() ? std::ranges::max(columns) + 1 : headings.size();
  file.for_each_record([&](const CsvRow& row) {
    if (headings.empty() && table.values.empty() && row.fields.size() == 1) return;  // a title
    if (row.fields.size() > width)
      file.fail(row.line, fmt::format("there are {} values, but the table has {} columns",
                                      row.fields.size(), width));
    for (const size_t column : columns) {
      if (!(std::abs(table.values.emplace_back(file.number(row, column))) <= 1e30))
        file.fail(row.line, fmt::format("column {} is not a number within ±1e30", column + 1));
    }
    if (table.values.size() > max_values)
      file.fail(row.line, fmt::format("the limit is {} values", max_values));
  });
  return table;
}

problems::RegressionData RegressionTable::pack(std::vector<float>& packed) const {
  constexpr i64 group = problems::RegressionData::group;
  const i64 width = std::ssize(names), rows = std::ssize(values) / width;
  // Steps of the golden ratio make the first rows a sample of all, even in a sorted table.
  i64 step = static_cast<i64>(0.618 * static_cast<double>(rows));
  while (std::gcd(step, rows) != 1) ++step;
  const auto value = [&](i64 row, i64 column) {
    return values[row * step % rows * width + column];
  };

  const i64 fitted = std::min<i64>(rows, problems::SymbolicRegression::pass_rows);
  double mean = 0, squares = 0;
  for (i64 row = 0; row < fitted; ++row)
    mean += value(row, width - 1) / static_cast<double>(fitted);
  for (i64 row = 0; row < rows; ++row)
    squares += (value(row, width - 1) - mean) * (value(row, width - 1) - mean);
  const double deviation = squares > 0 ? std::sqrt(squares / static_cast<double>(rows)) : 1;

  packed.resize(round_up(rows, group) * (width + 1));
  for (i64 row = 0; row < round_up(rows, group); ++row) {
    float* own = &packed[row / group * group * (width + 1) + row % group];
    for (i64 column = 0; column < width - 1; ++column)
      own[column * group] = static_cast<float>(value(row, column));
    own[(width - 1) * group] = static_cast<float>((value(row, width - 1) - mean) / deviation);
    own[width * group] = row < rows ? 1 : 0;
  }
  return {nullptr, static_cast<int>(rows), static_cast<int>(width - 1), mean, deviation};
}

std::string FormulaPrinter::operator()(std::span<const float> genes,
                                       std::span<const float> line) const {
  const float* next = genes.data();
  const Expression tree = print(*this, next);
  const float factor = line[0], offset = line[1];
  if (factor == 0) return fmt::format("{} = {:.7g}", names.back(), offset);
  // What differs from 1 and from 0 by rounding alone is left out.
  std::string text = std::abs(factor - 1) < 1e-6
                         ? tree.text
                         : fmt::format("{:.7g} * {}", factor, tree.within(Expression::product));
  if (std::abs(offset) > 1e-6 * target_deviation)
    text += fmt::format(" {} {:.7g}", offset < 0 ? '-' : '+', std::abs(offset));
  return names.back() + " = " + text;
}

}  // namespace ecotope

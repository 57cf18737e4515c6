// Each type of parameter, to and from JSON.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/config/json.hpp"
#include "host/config/section.hpp"
#include "host/text.hpp"

namespace ecotope::values {

struct Limits {
  double lowest, highest;

  std::string describe() const {
    if (lowest == -no_limit && highest == no_limit) return "";
    if (highest == no_limit) return fmt::format("at least {}", lowest);
    return fmt::format("{} to {}", lowest, highest);
  }
};

[[noreturn]] inline void refuse(const Json& json, const std::string& expected) {
  throw std::invalid_argument(fmt::format("expected {}, not {}", expected, excerpt(json.dump())));
}

inline void decode(const Json& json, bool& value, Limits /*limits*/) {
  if (!json.is_boolean()) refuse(json, "true or false");
  value = json.get<bool>();
}

inline void decode(const Json& json, std::string& value, Limits /*limits*/) {
  if (!json.is_string()) refuse(json, "text in quotes");
  value = json.get<std::string>();
}

inline void decode(const Json& json, double& value, Limits limits) {
  if (!json.is_number()) refuse(json, "a number");
  value = json.get<double>();
  if (value < limits.lowest || value > limits.highest) refuse(json, limits.describe());
}

inline void decode(const Json& json, float& value, Limits limits) {
  double number = 0;
  decode(json, number, {std::max(limits.lowest, -3e38), std::min(limits.highest, 3e38)});
  value = static_cast<float>(number);
}

/// 1e6 is a whole number too.
template <std::integral Integer>
void decode(const Json& json, Integer& value, Limits limits) {
  using Type = std::numeric_limits<Integer>;
  double number = 0;
  decode(json, number,
         {std::max<double>(limits.lowest, Type::min()),
          std::min(limits.highest, static_cast<double>(Type::max()))});
  if (json.is_number_float() && (number != std::floor(number) || std::abs(number) > 1e18)) {
    refuse(json, "a whole number");
  }
  value = json.get<Integer>();
}

inline void decode(const Json& json, Range& range, Limits limits) {
  if (!json.is_array() || json.size() != 2) refuse(json, "[lower, upper]");
  range = {};
  if (!json[0].is_null()) decode(json[0], range.lower, limits);
  if (!json[1].is_null()) decode(json[1], range.upper, limits);
  if (range.lower > range.upper) refuse(json, "the lower end first");
}

template <class T>
void decode(const Json& json, std::optional<T>& value, Limits limits) {
  decode(json, value.emplace(), limits);
}

template <class T>
void decode(const Json& json, std::vector<T>& list, Limits limits) {
  if (!json.is_array()) refuse(json, "a list, [...]");
  list.clear();
  for (const Json& item : json) {
    T value{};
    decode(item, value, limits);
    list.push_back(std::move(value));
  }
}

template <class T>
void decode(const Json& json, OneOrMany<T>& list, Limits limits) {
  const bool many =
      json.is_array() && (!std::is_same_v<T, Range> || json.empty() || json.front().is_array());
  if (many && json.empty()) refuse(json, "at least one value");
  decode(many ? json : Json::array({json}), list.values, limits);
  list.is_list = many;
}

template <class T>
Json encode(const T& value) {
  return value;
}

inline Json encode(const Range& range) {
  const auto side = [](double end) { return std::isinf(end) ? Json() : Json(end); };
  return Json::array({side(range.lower), side(range.upper)});
}

/// With the digits of a float.
inline Json encode(float value) { return Json::parse(fmt::format("{}", value)); }

template <class T>
Json encode(const std::optional<T>& value) {
  return value ? encode(*value) : Json();
}

template <class T>
Json encode(const std::vector<T>& list) {
  Json json = Json::array();
  for (const auto& value : list) json.push_back(encode(T(value)));
  return json;
}

template <class T>
Json encode(const OneOrMany<T>& list) {
  if (list.values.empty()) return {};
  const bool all_equal = std::ranges::count(list.values, list.values[0]) == ssize(list.values);
  return all_equal ? encode(list.values[0]) : encode(list.values);
}

}  // namespace ecotope::values

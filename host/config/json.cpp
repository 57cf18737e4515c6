#include "host/config/json.hpp"

#include <fmt/format.h>

#include <set>

#include "host/files/file.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

constexpr size_t max_bytes = 64'000'000;
constexpr int max_depth = 32;
constexpr size_t max_keys = 1000;
constexpr int max_values = 4'000'000;
/// The library's parser goes through a list again after each object in it.
constexpr int max_objects = 10'000;

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void format_into(std::string& out, const Json& json, size_t indent) {
  if (json.empty() || !(json.is_object() || (json.is_array() && json.front().is_object()))) {
    out += one_line(json);
    return;
  }
  out += json.is_object() ? '{' : '[';
  for (const auto& item : json.items()) {
    out += '\n' + std::string(indent + 2, ' ');
    if (json.is_object()) out += one_line(item.key()) + ": ";
    format_into(out, item.value(), indent + 2);
    out += ',';
  }
  out.back() = '\n';
  out += std::string(indent, ' ') + (json.is_object() ? '}' : ']');
}

}  // namespace

Json parse_json(std::string_view text, const fs::path& source) {
  std::vector<std::set<std::string>> keys;
  int values = 0, objects = 0;
  const auto inspect = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > max_depth) {
      throw InputError(source, fmt::format("nested more than {} levels deep", max_depth));
    }
    values +=
        event == Json::parse_event_t::value || event == Json::parse_event_t::array_start ? 1 : 0;
    objects += event == Json::parse_event_t::object_start ? 1 : 0;
    if (values > max_values || objects > max_objects)
      throw InputError(
          source, fmt::format("the limit is {} values and {} objects", max_values, max_objects));
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event != Json::parse_event_t::key) return true;
    if (!keys.back().insert(parsed.get<std::string>()).second) {
      throw InputError(source, fmt::format("the key {} appears twice", excerpt(parsed.dump())));
    }
    if (keys.back().size() > max_keys) {
      throw InputError(source, fmt::format("an object has more than {} keys", max_keys));
    }
    return true;
  };
  try {
    return Json::parse(text, inspect, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(source, std::string(message.substr(message.find("] ") + 2, 200)));
  }
}

Json load_json(const fs::path& file) { return parse_json(read_text(file, max_bytes), file); }

std::string format_json(const Json& json) {
  std::string text;
  format_into(text, json, 0);
  return text + '\n';
}

}  // namespace ecotope

#include "host/config/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "host/config/json.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

std::string checked_text(const Json& json, const fs::path& source) {
  if (!json.is_object()) throw InputError(source, "a config is a JSON object, {...}");
  return json.dump();
}

}  // namespace

Config Config::load(const fs::path& file) { return {checked_text(load_json(file), file), file}; }

Config Config::parse(std::string_view text, fs::path source) {
  std::string json = checked_text(parse_json(text, source), source);
  return {std::move(json), std::move(source)};
}

Config& Config::set(std::string_view assignment) {
  const std::string source = "--set " + excerpt(assignment);
  const size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    throw InputError(source, "expected path.to.key=VALUE");
  }
  std::string path(assignment.substr(0, equals));
  std::erase(path, ']');
  std::ranges::replace(path, '[', '.');
  if (std::ranges::count(path, '.') > 16) throw InputError(source, "the path is too deep");

  Json root = Json::parse(json_);
  Json* node = &root;
  std::istringstream steps(path);
  for (std::string step; std::getline(steps, step, '.');) {
    const char* step_end = step.data() + step.size();
    size_t index = 0;
    if (node->is_object() || node->is_null()) {
      node = &(*node)[step];
    } else if (node->is_array() && std::from_chars(step.data(), step_end, index).ptr == step_end &&
               index < node->size()) {
      node = &(*node)[index];
    } else {
      throw InputError(source,
                       fmt::format("{} has no item \"{}\"", excerpt(node->dump()), excerpt(step)));
    }
  }
  const std::string_view value = assignment.substr(equals + 1);
  const bool is_json = value.starts_with('{') || value.starts_with('[') || Json::accept(value);
  *node = is_json ? parse_json(value, source) : Json(value);
  json_ = root.dump(-1, ' ', false, Json::error_handler_t::replace);
  return *this;
}

}  // namespace ecotope

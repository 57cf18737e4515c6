#pragma once

#include <nlohmann/json.hpp>

#include "host/error.hpp"

namespace ecotope {

using Json = nlohmann::ordered_json;

/// Allows comments; refuses a repeated key, which would silently lose a value.
Json parse_json(std::string_view text, const fs::path& source);
Json load_json(const fs::path& file);

/// Indented, with lists of plain values kept on one line.
std::string format_json(const Json& json);

}  // namespace ecotope

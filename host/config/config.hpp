#pragma once

#include <string>
#include <string_view>

#include "host/error.hpp"

namespace ecotope {

/// A config as the user wrote it: JSON, with comments allowed. Its keys are checked when it is
/// used.
class Config {
 public:
  static Config load(const fs::path& file);
  /// `source` names the config in messages, and paths in the config start from its folder.
  static Config parse(std::string_view text, fs::path source = "config");

  /// Takes `path.to.key=JSON`. A list item is `emitters.0` or `emitters[0]`, and a value that is
  /// not JSON is a string.
  Config& set(std::string_view assignment);

  const std::string& json() const { return json_; }
  const fs::path& source() const { return source_; }

 private:
  Config(std::string json, fs::path source) : json_(std::move(json)), source_(std::move(source)) {}

  std::string json_;
  fs::path source_;
};

}  // namespace ecotope

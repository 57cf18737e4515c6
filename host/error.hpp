#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace ecotope {

namespace fs = std::filesystem;

/// Something the user can put right: a config, a file, an argument. The message is one line.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const fs::path& file, const std::string& message)
      : std::runtime_error(file.string() + ": " + message) {}
};

}  // namespace ecotope

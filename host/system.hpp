// Where Ecotope's own files are, and running other programs.
#pragma once

#include <vector>

#include "host/error.hpp"

namespace ecotope {

fs::path library_file();
fs::path installed_headers();
fs::path installed_examples();
/// The user's own, as the XDG specification places it.
fs::path cache_folder();

/// With no shell. Both output streams go to `log`. True if it succeeds.
bool run_program(std::vector<std::string> arguments, const fs::path& log);

/// A new folder that goes, with its contents, when this does.
class ScratchFolder {
 public:
  explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace ecotope

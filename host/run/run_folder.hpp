#pragma once

#include <dirent.h>

#include <map>

#include "host/config/section.hpp"

namespace ecotope {

/// From the name of each input's copy to its hash.
using InputDigests = std::map<std::string, std::string>;

/// A run folder that this process alone may write, for as long as the object lives.
class RunFolder {
 public:
  /// Refuses a folder that holds anything.
  static RunFolder create(const fs::path& path);
  /// The first of `path`, `path`-2, ... that does not exist.
  static RunFolder create_numbered(const fs::path& path);
  static RunFolder open(const fs::path& path);

  /// Writes the filled-in config, and copies the files that it names.
  void store(const Section& config);
  void hash_inputs(const Section& config);

  const fs::path& path() const { return path_; }
  const InputDigests& input_digests() const { return input_digests_; }

 private:
  explicit RunFolder(fs::path path);

  fs::path path_;
  std::unique_ptr<DIR, int (*)(DIR*)> lock_;
  InputDigests input_digests_;
};

/// Throws unless `path` is a run folder with results in it.
void require_results(const fs::path& path);

}  // namespace ecotope

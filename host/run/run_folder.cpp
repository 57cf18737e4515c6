#include "host/run/run_folder.hpp"

#include <sys/file.h>

#include <cstring>

#include "host/engine/state.hpp"
#include "host/files/file.hpp"
#include "host/files/names.hpp"

namespace ecotope {
namespace {

/// False if it was there already.
bool make_folder(const fs::path& path) {
  std::error_code error;
  const bool made = fs::create_directories(path, error);
  if (error) throw InputError(path, "cannot make this folder: " + error.message());
  return made;
}

void require_config(const fs::path& path) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) throw InputError(path, "there is no such folder");
  if (!fs::exists(path / file_names::config, ignored)) {
    throw InputError(path, std::string("is not a run folder: it has no ") + file_names::config);
  }
}

}  // namespace

RunFolder::RunFolder(fs::path path)
    : path_(std::move(path)), lock_(opendir(path_.c_str()), closedir) {
  if (!lock_) throw InputError(path_, std::strerror(errno));
  // Any other failure means that the file system has no locks.
  if (flock(dirfd(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(path_, "another process is running in this folder");
  }
}

RunFolder RunFolder::create(const fs::path& path) {
  make_folder(path);
  RunFolder folder(path);
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    // A run that was killed before it wrote its config leaves nothing of value.
    if (entry.path().filename() == (fs::path(file_names::config) += partial_suffix)) continue;
    throw InputError(path, fs::exists(path / file_names::config)
                               ? "holds a run already; resume it, or choose another folder"
                               : "is not empty; choose a new or empty folder");
  }
  return folder;
}

RunFolder RunFolder::create_numbered(const fs::path& path) {
  fs::path candidate = path;
  for (int number = 2; fs::exists(candidate) || !make_folder(candidate); ++number) {
    candidate = path.string() + "-" + std::to_string(number);
  }
  return create(candidate);
}

RunFolder RunFolder::open(const fs::path& path) {
  require_config(path);
  return RunFolder(path);
}

void RunFolder::store(const Section& config) {
  for (const CopiedInput& input : config.inputs()) {
    const fs::path copy = path_ / input.copy;
    if (fs::exists(copy) && fs::equivalent(copy, input.original)) continue;
    make_folder(copy.parent_path());
    replace_file(copy, [&](const fs::path& partial) {
      fs::copy_file(input.original, partial, fs::copy_options::overwrite_existing);
    });
  }
  replace_text(path_ / file_names::config, [&](std::ostream& out) { out << config.filled_json(); });
  hash_inputs(config);
}

void RunFolder::hash_inputs(const Section& config) {
  for (const CopiedInput& input : config.inputs()) {
    input_digests_[input.copy] = file_digest(input.original);
  }
}

void require_results(const fs::path& path) {
  require_config(path);
  if (!fs::exists(path / file_names::summary)) {
    throw InputError(path, "has no results yet; resume the run to write them");
  }
}

}  // namespace ecotope

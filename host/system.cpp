#include "host/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

namespace ecotope {
namespace {

/// Found when the library is loaded, before a change of directory can spoil a relative path.
const fs::path own_file = [] {
  Dl_info info{};
  dladdr(&own_file, &info);
  return fs::absolute(info.dli_fname);
}();

}  // namespace

fs::path library_file() { return own_file; }

fs::path installed_headers() {
  return fs::weakly_canonical(own_file.parent_path() / ECOTOPE_HEADERS_FROM_LIBRARY);
}

fs::path installed_examples() {
  return fs::weakly_canonical(own_file.parent_path() / ECOTOPE_EXAMPLES_FROM_LIBRARY);
}

fs::path cache_folder() {
  const auto variable = [](const char* name) -> fs::path {
    const char* value = std::getenv(name);
    return value != nullptr && value[0] == '/' ? value : "";
  };
  const fs::path given = variable("XDG_CACHE_HOME"), home = variable("HOME");
  if (given.empty() && home.empty())
    throw InputError("set HOME or XDG_CACHE_HOME, for compiled problems");
  fs::path folder = (given.empty() ? home / ".cache" : given) / "ecotope";
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) throw InputError(folder, error.message() + "; XDG_CACHE_HOME can name another cache");
  return folder;
}

bool run_program(std::vector<std::string> arguments, const fs::path& log) {
  std::vector<char*> pointers(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw InputError("cannot run " + arguments[0] + ": " + std::strerror(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string pattern = parent / "ecotope-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw InputError(parent, std::strerror(errno));
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace ecotope

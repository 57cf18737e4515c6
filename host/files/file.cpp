#include "host/files/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "host/text.hpp"

namespace ecotope {
namespace {

void flush_to_disk(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot flush a folder, and say so with EINVAL.
  const int error = descriptor >= 0 && ::fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) ::close(descriptor);
  errno = error;
  if (error != 0 && error != EINVAL) throw_write_error(path);
}

}  // namespace

std::ifstream open_input(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw InputError(path, "is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(path, std::strerror(errno));
  return file;
}

std::ifstream open_text(const fs::path& path) {
  std::ifstream file = open_input(path);
  const int first = file.peek();
  if (first == 0xFF || first == 0xFE) throw InputError(path, "is UTF-16; save it as UTF-8");
  if (first == 0xEF) file.ignore(3);
  return file;
}

std::string read_text(const fs::path& path, size_t max_bytes) {
  std::ifstream file = open_text(path);
  std::string text;
  for (char block[1 << 16]; file.read(block, sizeof block).gcount() > 0;) {
    text.append(block, file.gcount());
    if (text.size() > max_bytes) {
      throw InputError(path,
                       "is over the limit of " + format_bytes(static_cast<double>(max_bytes)));
    }
  }
  return text;
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path partial = fs::path(path) += partial_suffix;
  try {
    write(partial);
    flush_to_disk(partial);
    fs::rename(partial, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
  flush_to_disk(fs::absolute(path).parent_path());
}

void replace_text(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  replace_file(path, [&](const fs::path& partial) {
    std::ofstream file(partial, std::ios::binary);
    write(file);
    file.close();
    if (!file) throw_write_error(partial);
  });
}

void throw_write_error(const fs::path& path) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

}  // namespace ecotope

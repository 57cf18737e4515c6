// Opening files for reading, and replacing them atomically.
#pragma once

#include <fstream>
#include <functional>
#include <string>
#include <string_view>

#include "host/error.hpp"

namespace ecotope {

inline constexpr std::string_view partial_suffix = ".partial";

std::ifstream open_input(const fs::path& path);
/// As open_input, but past a byte order mark. Refuses UTF-16.
std::ifstream open_text(const fs::path& path);
std::string read_text(const fs::path& path, size_t max_bytes);

/// `write` fills a temporary file, which replaces `path` once it is safely on the disk. Whatever
/// happens, `path` holds either all of its old contents or all of the new.
void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write);
void replace_text(const fs::path& path, const std::function<void(std::ostream&)>& write);

/// Throws for the current errno.
[[noreturn]] void throw_write_error(const fs::path& path);

}  // namespace ecotope

// NumPy's .npz: a zip file of arrays, each with a checksum. Both directions stream.
#pragma once

#include <memory>

#include "host/files/npy.hpp"

namespace ecotope {

class NpzWriter {
 public:
  /// Replaces `path` atomically with what `fill` adds.
  static void save(const fs::path& path, const std::function<void(NpzWriter&)>& fill);

  /// Starts an array, whose data `write` then supplies.
  void begin(const std::string& name, const NpyHeader& header);
  void write(std::span<const std::byte> bytes);
  void add_text(const std::string& name, std::string_view text);

 private:
  explicit NpzWriter(fs::path path);
  void begin_entry(const std::string& name);
  void check(int status) const;

  fs::path path_;
  std::unique_ptr<void, void (*)(void*)> zip_;
};

/// Reads one entry at a time. The read that reaches an entry's end verifies its checksum.
class NpzReader {
 public:
  explicit NpzReader(fs::path path);

  NpyStream array(const std::string& name);
  std::string text(const std::string& name);

  [[noreturn]] void fail(const std::string& why) const;

 private:
  /// Returns its size.
  u64 open_entry(const std::string& name);
  void read(std::span<std::byte> bytes);

  fs::path path_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  std::string entry_;
};

}  // namespace ecotope

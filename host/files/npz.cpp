#include "host/files/npz.hpp"

#include <unzip.h>
#include <zip.h>

#include <algorithm>

#include "host/files/file.hpp"

namespace ecotope {
namespace {

/// minizip counts in 32 bits.
constexpr size_t max_piece = 1 << 30;
constexpr u64 max_text_bytes = 1 << 28;

}  // namespace

NpzWriter::NpzWriter(fs::path path)
    : path_(std::move(path)), zip_(zipOpen64(path_.c_str(), APPEND_STATUS_CREATE), [](void* zip) {
        zipClose(zip, nullptr);
      }) {
  if (!zip_) throw_write_error(path_);
}

void NpzWriter::save(const fs::path& path, const std::function<void(NpzWriter&)>& fill) {
  replace_file(path, [&](const fs::path& partial) {
    NpzWriter writer(partial);
    fill(writer);
    writer.check(zipClose(writer.zip_.release(), nullptr));
  });
}

void NpzWriter::begin(const std::string& name, const NpyHeader& header) {
  begin_entry(name + ".npy");
  const std::string text = header.encode();
  write(std::as_bytes(std::span(text)));
}

void NpzWriter::write(std::span<const std::byte> bytes) {
  for (size_t done = 0; done < bytes.size(); done += max_piece) {
    check(zipWriteInFileInZip(zip_.get(), &bytes[done], std::min(bytes.size() - done, max_piece)));
  }
}

void NpzWriter::add_text(const std::string& name, std::string_view text) {
  begin_entry(name);
  write(std::as_bytes(std::span(text)));
}

void NpzWriter::begin_entry(const std::string& name) {
  // A fixed date gives equal results equal files. Floats hardly compress, so entries are stored.
  zip_fileinfo info{};
  info.tmz_date.tm_year = 1980;
  info.tmz_date.tm_mday = 1;
  check(zipOpenNewFileInZip64(zip_.get(), name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                              /*method=*/0, /*level=*/0, /*zip64=*/1));
}

void NpzWriter::check(int status) const {
  if (status != ZIP_OK) throw_write_error(path_);
}

NpzReader::NpzReader(fs::path path) : path_(std::move(path)), zip_(nullptr, unzClose) {
  open_input(path_);  // says why, if the file cannot be opened
  zip_.reset(unzOpen64(path_.c_str()));
  if (!zip_) fail("it is cut short, or not a zip file");
}

NpyStream NpzReader::array(const std::string& name) {
  const u64 bytes = open_entry(name + ".npy");
  return {path_.string() + ": " + entry_, bytes, [this](std::span<std::byte> to) { read(to); }};
}

std::string NpzReader::text(const std::string& name) {
  const u64 bytes = open_entry(name);
  if (bytes > max_text_bytes) fail(name + " is too large");
  std::string text(bytes, '\0');
  read(std::as_writable_bytes(std::span(text)));
  return text;
}

void NpzReader::fail(const std::string& why) const {
  throw InputError(path_, "the file is damaged: " + why);
}

u64 NpzReader::open_entry(const std::string& name) {
  entry_ = name;
  unz_file_info64 info{};
  if (unzLocateFile(zip_.get(), name.c_str(), 1) != UNZ_OK) {
    throw InputError(path_, "has no " + name + "; it is damaged, or not Ecotope's");
  }
  // Deflate shrinks data by a factor of at most 1032.
  if (unzGetCurrentFileInfo64(zip_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      info.uncompressed_size / (info.compression_method == 0 ? 1 : 1032) > fs::file_size(path_) ||
      unzOpenCurrentFile(zip_.get()) != UNZ_OK) {
    fail(name + " cannot be opened");
  }
  return info.uncompressed_size;
}

void NpzReader::read(std::span<std::byte> bytes) {
  for (size_t done = 0; done < bytes.size(); done += max_piece) {
    const auto size = static_cast<int>(std::min(bytes.size() - done, max_piece));
    if (unzReadCurrentFile(zip_.get(), &bytes[done], size) != size) fail(entry_ + " is cut short");
  }
  if (unzeof(zip_.get()) == 1 && unzCloseCurrentFile(zip_.get()) != UNZ_OK) {
    fail(entry_ + " fails its checksum");
  }
}

}  // namespace ecotope

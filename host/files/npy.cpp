#include "host/files/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <sstream>

#include "host/files/file.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::string_view magic = "\x93NUMPY";
constexpr u32 max_header_bytes = 1 << 16;

/// Calls `use` with a value of the dtype's C++ type; false if there is none.
template <class Use>
bool with_type(Dtype dtype, Use use) {
  const auto any_of = [&](auto... samples) {
    return ((Dtype::of<decltype(samples)>() == dtype && (use(samples), true)) || ...);
  };
  return any_of(float{}, double{}, int8_t{}, int16_t{}, int32_t{}, int64_t{}, uint8_t{}, uint16_t{},
                uint32_t{}, uint64_t{});
}

/// In the header's Python dictionary, the text between `open` and `close` after a key.
std::string field(const std::string& header, const char* key, char open, const char* close) {
  const size_t begin = header.find(open, header.find(':', header.find(key)));
  if (begin == std::string::npos) return {};
  return header.substr(begin + 1, header.find_first_of(close, begin + 1) - begin - 1);
}

}  // namespace

i64 NpyHeader::size() const {
  i64 size = 1;
  for (const i64 length : shape) size *= length;
  return size;
}

std::string NpyHeader::encode() const {
  std::string text =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': {}, 'shape': ({},), }}", dtype.kind,
                  dtype.bytes, fortran_order ? "True" : "False", fmt::join(shape, ", "));
  constexpr size_t prefix = 10;
  text.resize(round_up<size_t>(prefix + text.size() + 1, 64) - prefix - 1, ' ');
  text += '\n';
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size()) +
         static_cast<char>(text.size() >> 8) + text;
}

NpyStream::NpyStream(fs::path name, u64 bytes, Source source)
    : name_(std::move(name)), source_(std::move(source)) {
  std::string start(8, '\0');
  if (bytes >= 12) source_(std::as_writable_bytes(std::span(start)));
  if (!start.starts_with(magic)) throw InputError(name_, "is not a NumPy .npy array");
  u32 length = 0;
  const size_t length_bytes = start[6] == 1 ? 2 : 4;
  source_(std::as_writable_bytes(std::span(&length, 1)).first(length_bytes));
  const u64 data_start = start.size() + length_bytes + length;
  if (length > max_header_bytes || data_start > bytes)
    throw InputError(name_, "has a broken header");
  std::string text(length, '\0');
  source_(std::as_writable_bytes(std::span(text)));

  const std::string descr = field(text, "'descr'", '\'', "'");
  if (descr.size() == 3 && (descr[0] == '<' || descr[0] == '|')) {
    header_.dtype = {descr[1] == 'b' ? 'u' : descr[1], static_cast<size_t>(descr[2] - '0')};
  }
  if (!with_type(header_.dtype, [](auto /*sample*/) {})) {
    throw InputError(name_, fmt::format("has the dtype '{}'; save it as float32", excerpt(descr)));
  }
  header_.fortran_order = field(text, "'fortran_order'", ':', ",}").find("True") != text.npos;

  std::string lengths = field(text, "'shape'", '(', ")");
  std::ranges::replace(lengths, ',', ' ');
  std::istringstream numbers(lengths);
  auto needed = static_cast<double>(header_.dtype.bytes);
  double extent = 1;
  for (i64 size = 0; numbers >> size;) {
    header_.shape.push_back(size);
    needed *= static_cast<double>(size);
    extent *= static_cast<double>(std::max<i64>(size, 1));
    if (size < 0 || extent > 1e15) throw InputError(name_, "has a broken header");
  }
  if (needed != static_cast<double>(bytes - data_start)) {
    throw InputError(name_, fmt::format("holds {} bytes of data, but its shape needs {}",
                                        bytes - data_start, needed));
  }
}

NpyStream NpyStream::open(const fs::path& file) {
  auto stream = std::make_shared<std::ifstream>(open_input(file));
  return {file, fs::file_size(file), [stream, file](std::span<std::byte> bytes) {
            if (!stream->read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
              throw InputError(file, "cannot be read to its end");
            }
          }};
}

template <class T>
void NpyStream::read(std::span<T> values) const {
  if (header_.dtype == Dtype::of<T>()) return source_(std::as_writable_bytes(values));
  if (std::is_integral_v<T> && header_.dtype.kind == 'f') {
    throw InputError(name_, "should hold whole numbers");
  }
  with_type(header_.dtype, [&]<class Stored>(Stored /*sample*/) {
    std::vector<Stored> block;
    for (size_t done = 0; done < values.size(); done += block.size()) {
      block.resize(std::min<size_t>(values.size() - done, 1 << 16));
      source_(std::as_writable_bytes(std::span(block)));
      std::ranges::transform(block, &values[done], [](Stored x) { return static_cast<T>(x); });
    }
  });
}

template void NpyStream::read(std::span<float>) const;
template void NpyStream::read(std::span<double>) const;
template void NpyStream::read(std::span<int>) const;
template void NpyStream::read(std::span<i64>) const;

}  // namespace ecotope

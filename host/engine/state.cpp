#include "host/engine/state.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "host/files/file.hpp"

namespace ecotope {
namespace {

constexpr size_t block_bytes = 1 << 19;

size_t row_bytes(const DeviceArray& array) { return array.dtype.bytes * array.width; }

/// Calls `move(run, rows on the device, their number, a host block that can hold them)`.
template <class Move>
void for_each_block(const DeviceArray& array, Move move) {
  if (array.width == 0) return;
  const size_t block_rows = std::max<size_t>(1, block_bytes / array.row_stride);
  std::vector<std::byte> block;
  for (int run = 0; run < std::ssize(array.rows); ++run) {
    const auto rows = static_cast<size_t>(array.rows[run]);
    for (size_t first = 0; first < rows; first += block_rows) {
      const size_t count = std::min(block_rows, rows - first);
      block.resize(count * array.row_stride);
      move(run, array.data + run * array.run_stride + first * array.row_stride, count, block);
    }
  }
}

class Hash {
 public:
  Hash() { XXH3_64bits_reset(state_.get()); }
  void add(const void* data, size_t bytes) { XXH3_64bits_update(state_.get(), data, bytes); }
  std::string hex() const { return fmt::format("{:016x}", XXH3_64bits_digest(state_.get())); }

 private:
  std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state_{XXH3_createState(),
                                                                         XXH3_freeState};
};

struct Digester final : State {
  Digester(Device& source, int runs) : device(source), hashes(runs) {}

  void operator()(const std::string& /*name*/, const DeviceArray& array) override {
    array.download(device, [&](int run, std::span<std::byte> bytes) {
      hashes[run].add(bytes.data(), bytes.size());
    });
  }

  void shared(const std::string& /*name*/, const DeviceArray& /*array*/) override {}

  Device& device;
  std::vector<Hash> hashes;
};

}  // namespace

NpyHeader DeviceArray::header() const {
  NpyHeader header{dtype, {std::reduce(rows.begin(), rows.end(), i64{0})}};
  if (!flat) header.shape.push_back(width);
  return header;
}

void DeviceArray::download(Device& device,
                           const std::function<void(int, std::span<std::byte>)>& use) const {
  const size_t packed = row_bytes(*this);
  for_each_block(*this, [&](int run, const std::byte* from, size_t count, auto& block) {
    device.download(block.data(), from, block.size());
    for (size_t row = 1; row < count && packed != row_stride; ++row) {
      std::memmove(&block[row * packed], &block[row * row_stride], packed);
    }
    use(run, std::span(block).first(count * packed));
  });
}

void DeviceArray::upload(Device& device,
                         const std::function<void(std::span<std::byte>)>& fill) const {
  const size_t packed = row_bytes(*this);
  for_each_block(*this, [&](int /*run*/, std::byte* to, size_t count, auto& block) {
    fill(std::span(block).first(count * packed));
    for (size_t row = count - 1; row > 0 && packed != row_stride; --row) {
      std::memmove(&block[row * row_stride], &block[row * packed], packed);
    }
    for (size_t row = 0; row < count && packed != row_stride; ++row) {
      std::fill_n(&block[row * row_stride + packed], row_stride - packed, std::byte{});
    }
    device.upload(to, block.data(), block.size());
  });
}

std::vector<std::string> digests(Device& device, int runs,
                                 const std::function<void(State&)>& list) {
  Digester digester(device, runs);
  list(digester);
  std::vector<std::string> result(runs);
  std::ranges::transform(digester.hashes, result.begin(), &Hash::hex);
  return result;
}

std::string text_digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string file_digest(const fs::path& path) {
  std::ifstream file = open_input(path);
  Hash hash;
  for (char block[1 << 16]; file.read(block, sizeof block).gcount() > 0;) {
    hash.add(block, file.gcount());
  }
  return hash.hex();
}

}  // namespace ecotope

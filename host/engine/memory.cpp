#include "host/engine/memory.hpp"

#include <fmt/format.h>

#include <utility>

#include "host/error.hpp"
#include "host/text.hpp"

namespace ecotope {

Allocation::~Allocation() {
  if (data_ != nullptr) device_.release(data_, static_cast<size_t>(bytes_));
}

void Allocation::allocate() {
  const auto bytes = static_cast<size_t>(bytes_);
  if (bytes == 0) return;
  data_ = device_.allocate(bytes);
  if (pattern_.empty()) return;
  std::vector<std::byte> contents(bytes);
  for (size_t i = 0; i < bytes; ++i) contents[i] = pattern_[i % pattern_.size()];
  device_.upload(data_, contents.data(), bytes);
}

void* Allocation::data() const {
  if (data_ == nullptr && bytes_ > 0) throw std::logic_error("a buffer is used before its commit");
  return data_;
}

std::shared_ptr<Allocation> Memory::declare(double bytes) {
  auto allocation = std::make_shared<Allocation>(device_, bytes);
  pending_.push_back(allocation);
  return allocation;
}

void Memory::commit() {
  std::vector<std::shared_ptr<Allocation>> wanted;
  double needed = 0;
  for (const std::weak_ptr<Allocation>& declared : std::exchange(pending_, {})) {
    if (const auto allocation = declared.lock()) {
      needed += allocation->bytes();
      wanted.push_back(allocation);
    }
  }
  const auto free = static_cast<double>(device_.free_bytes());
  if (needed > free) {
    throw InputError(fmt::format(
        "this needs {} of {} memory, but {} is free; lower the cells, genes, batch size or runs",
        format_bytes(needed), device_.backend() == Backend::gpu ? "GPU" : "main",
        format_bytes(free)));
  }
  for (const auto& allocation : wanted) allocation->allocate();
}

}  // namespace ecotope

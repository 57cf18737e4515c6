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
  if (bytes_ > 0) data_ = device_.allocate(static_cast<size_t>(bytes_));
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

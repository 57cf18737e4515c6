// Arrays for the page, as base64 of their bytes: a fraction of the size and time of JSON numbers.
#pragma once

#include <span>

#include "host/config/json.hpp"

namespace ecotope {

inline std::string base64(std::span<const std::byte> bytes) {
  constexpr const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (size_t i = 0; i < count; ++i)
      group |= std::to_integer<unsigned>(bytes[at + i]) << (16 - 8 * i);
    for (size_t i = 0; i <= count; ++i) text[at / 3 * 4 + i] = digits[group >> (18 - 6 * i) & 63];
  }
  return text;
}

/// The page's `unpack` turns it into a typed array. The text stands apart from the JSON, which
/// would check it character by character.
class Arrays {
 public:
  template <class T>
  Json add(const std::vector<T>& values) {
    const char* type = std::is_same_v<T, double>  ? "Float64"
                       : std::is_same_v<T, float> ? "Float32"
                       : sizeof(T) == 2           ? "Uint16"
                                                  : "Int32";
    (text_ += base64(std::as_bytes(std::span(values)))) += ' ';
    return {{"array", count_++}, {"type", type}};
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  int count_ = 0;
};

}  // namespace ecotope

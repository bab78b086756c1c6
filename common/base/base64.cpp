#include "common/base/base64.hpp"

#include <openssl/evp.h>

namespace sitekeep {

std::string from_base64(std::string text) {
  std::erase_if(text, [](char c) { return c == '=' || c == ' ' || (c >= '\t' && c <= '\r'); });
  const auto size = text.size() * 3 / 4;
  text.append((4 - text.size() % 4) % 4, 'A');
  std::string bytes(text.size(), '\0');
  const int written = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                      reinterpret_cast<const unsigned char*>(text.data()),
                                      static_cast<int>(text.size()));
  bytes.resize(written < 0 ? 0 : size);
  return bytes;
}

}  // namespace sitekeep

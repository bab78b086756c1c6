#include "common/base/digest.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/base/file.hpp"

namespace sitekeep {
namespace {

/// Fetched once: OpenSSL otherwise looks the algorithm up, under a lock, for every digest.
const EVP_MD* digest_method(Algorithm algorithm) {
  static const std::array<const EVP_MD*, 4> methods{
      EVP_MD_fetch(nullptr, "SHA256", nullptr), EVP_MD_fetch(nullptr, "SHA512", nullptr),
      EVP_MD_fetch(nullptr, "SHA1", nullptr), EVP_MD_fetch(nullptr, "MD5", nullptr)};
  return methods.at(static_cast<std::size_t>(algorithm));
}

void require_openssl(int status) {
  if (status != 1) throw std::runtime_error{"OpenSSL could not compute a digest or random bytes"};
}

}  // namespace

void Hasher::Free::operator()(evp_md_ctx_st* context) const noexcept { EVP_MD_CTX_free(context); }

Hasher::Hasher(Algorithm algorithm) : context_{EVP_MD_CTX_new()} {
  require_openssl(EVP_DigestInit_ex(context_.get(), digest_method(algorithm), nullptr));
}

void Hasher::update(std::string_view bytes) {
  require_openssl(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
}

std::string Hasher::raw() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  require_openssl(EVP_DigestFinal_ex(context_.get(), digest.data(), &size));
  return {digest.begin(), digest.begin() + size};
}

std::string Hasher::hex() { return to_hex(raw()); }

std::string sha256_hex(std::string_view bytes) {
  Hasher hasher;
  hasher.update(bytes);
  return hasher.hex();
}

std::string sha256_of_file(const std::filesystem::path& path) {
  Hasher hasher;
  File::open_to_read(path).read_all([&](std::string_view piece) { hasher.update(piece); });
  return hasher.hex();
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex(bytes.size() * 2, '\0');
  for (auto* digit = hex.data(); const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    *digit++ = kDigits[byte >> 4U];
    *digit++ = kDigits[byte & 15U];
  }
  return hex;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(static_cast<std::size_t>(EVP_EncodeBlock(
      reinterpret_cast<unsigned char*>(text.data()),
      reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()))));
  return text;
}

std::string random_bytes(std::size_t count) {
  constexpr std::size_t kBatch = 1024;
  thread_local std::string supply;  // Each call of the generator costs a system call.
  if (supply.size() < count) {
    supply.resize(std::max(count, kBatch));
    require_openssl(RAND_bytes(reinterpret_cast<unsigned char*>(supply.data()),
                               static_cast<int>(supply.size())));
  }
  auto bytes = supply.substr(supply.size() - count);
  supply.resize(supply.size() - count);
  return bytes;
}

}  // namespace sitekeep

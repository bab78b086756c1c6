#include "common/net/upload/known_hosts.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <array>
#include <map>
#include <set>
#include <sstream>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"

namespace sitekeep::net {
namespace {

/// `field` is "|1|<salt>|<HMAC-SHA1 of the name>", both in base64.
bool is_hash_of_host(std::string_view field, const std::string& name) {
  constexpr int kBytes = 20;
  constexpr int kDigits = 28;
  const auto parts = split(field, '|');
  if (parts.size() != 4 || parts[2].size() != kDigits) return false;
  std::array<unsigned char, kBytes + 1> salt{};
  std::array<unsigned char, kBytes> hash{};
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
  };
  return EVP_DecodeBlock(salt.data(), bytes(parts[2]), kDigits) > 0 &&
         HMAC(EVP_sha1(), salt.data(), kBytes, bytes(name), name.size(), hash.data(), nullptr) &&
         to_base64(std::string{hash.begin(), hash.end()}) == parts[3];
}

bool names_host(std::string_view field, const std::string& name) {
  if (field.starts_with("|1|")) return is_hash_of_host(field, name);
  bool named = false;
  for (const auto part : split(field, ',')) {
    const bool negated = part.starts_with('!');
    std::string pattern;
    for (const char c : part.substr(negated ? 1 : 0)) {
      if (c == '[' || c == '\\') pattern += '\\';
      pattern += c;
    }
    if (fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) != 0) continue;
    if (negated) return false;
    named = true;
  }
  return named;
}

}  // namespace

std::vector<std::string> known_keys_of(std::string_view known_hosts, const std::string& name) {
  std::multimap<std::string, std::string> keys;
  std::set<std::string> revoked;
  for (const auto line : split(known_hosts, '\n')) {
    std::istringstream words{std::string{line}};
    std::string marker;
    std::string hosts;
    std::string type;
    std::string key;
    if (trim(line).starts_with('@')) words >> marker;
    if (!(words >> hosts >> type >> key) || hosts.starts_with('#')) continue;
    if (!names_host(hosts, name)) continue;
    if (marker == "@revoked") revoked.insert(key);
    if (marker.empty()) keys.emplace(type, key);
  }
  std::vector<std::string> by_type;
  for (const auto* wanted : {"ssh-ed25519", "ecdsa-sha2-nistp256", "ecdsa-sha2-nistp384",
                             "ecdsa-sha2-nistp521", "ssh-rsa"}) {
    std::string lines;
    for (const auto& [type, key] : keys) {
      if (type == wanted && !revoked.contains(key)) {
        lines += fmt::format("{} {} {}\n", name, type, key);
      }
    }
    if (!lines.empty()) by_type.push_back(std::move(lines));
  }
  return by_type;
}

}  // namespace sitekeep::net

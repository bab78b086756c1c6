#include "common/content/films/segments.hpp"

#include <openssl/evp.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/base/decompressors.hpp"

namespace sitekeep::content {
namespace {

const unsigned char* cipher_input(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// A segment of plain sound starts with ID3 tags that give its time.
std::string_view without_id3(std::string_view bytes) {
  constexpr std::size_t kHead = 10;
  while (bytes.starts_with("ID3") && bytes.size() >= kHead) {
    std::size_t size = 0;
    for (const char byte : bytes.substr(6, 4))
      size = (128 * size) + static_cast<unsigned char>(byte);
    bytes.remove_prefix(std::min(kHead + size, bytes.size()));
  }
  return bytes;
}

}  // namespace

std::string_view segment_format(std::string_view start) {
  static const RE2 kContainers{
      R"((?s)^(?:(G.{187}(?:G|$))|(....(?:ftyp|styp|moov|moof|sidx|emsg|prft|free))|)"
      R"((\x1A\x45\xDF\xA3|\x1F\x43\xB6\x75)|(\xFF[\xF0\xF1\xF8\xF9])|(\xFF[\xE0-\xFF])|(\x0B\x77)))",
      RE2::Latin1};
  constexpr std::array kNames{"mpegts", "mov", "matroska", "aac", "mp3", "ac3"};
  start = without_id3(start);
  std::array<re2::StringPiece, kNames.size() + 1> groups;
  if (!kContainers.Match({start.data(), start.size()}, 0, start.size(), RE2::ANCHOR_START,
                         groups.data(), groups.size()))
    return {};
  const auto* const found =
      std::find_if(groups.begin() + 1, groups.end(), [](auto group) { return !group.empty(); });
  return kNames.at(static_cast<std::size_t>(found - groups.begin() - 1));
}

bool starts_as_captions(std::string_view start) {
  static const RE2 kText{R"(^(\xEF\xBB\xBF)?\s*(WEBVTT|\d+\s+[\d:,.]+ -->)|<(\w+:)?tt[\s>])",
                         RE2::Latin1};
  return !segment_format(start).empty() ||
         RE2::PartialMatch(re2::StringPiece{start.data(), start.size()}, kText);
}

SegmentCipher::SegmentCipher(std::string_view key, std::string_view iv)
    : context_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free} {
  if (!context_) throw std::bad_alloc{};
  if (key.size() != kSegmentKeyBytes || iv.size() != kSegmentKeyBytes ||
      EVP_DecryptInit_ex(context_.get(), EVP_aes_128_cbc(), nullptr, cipher_input(key),
                         cipher_input(iv)) != 1)
    throw DecodeError{"its key is not an AES-128 key"};
}

std::string SegmentCipher::decrypt(std::string_view bytes) {
  std::string plain(bytes.size() + kSegmentKeyBytes, '\0');
  int size = 0;
  if (EVP_DecryptUpdate(context_.get(), reinterpret_cast<unsigned char*>(plain.data()), &size,
                        cipher_input(bytes), static_cast<int>(bytes.size())) != 1)
    throw DecodeError{"it cannot be decrypted"};
  plain.resize(static_cast<std::size_t>(size));
  return plain;
}

std::string SegmentCipher::finish() {
  std::string plain(kSegmentKeyBytes, '\0');
  int size = 0;
  if (EVP_DecryptFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(plain.data()), &size) !=
      1)
    throw DecodeError{"its key does not decrypt it"};
  plain.resize(static_cast<std::size_t>(size));
  return plain;
}

}  // namespace sitekeep::content

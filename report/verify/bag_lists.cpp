#include "report/verify/bag_lists.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "common/base/digest.hpp"
#include "common/base/file.hpp"
#include "common/base/text.hpp"
#include "common/formats/header_fields.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::report {
namespace {

/// A line ends in LF, CR or both. Empty ones are left out.
std::vector<std::string> tag_lines(std::string text) {
  std::ranges::replace(text, '\r', '\n');
  std::vector<std::string> lines;
  for (const auto line : split(text, '\n')) {
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

std::string decode_bag_path(std::string_view path, const BagDeclaration& bag) {
  std::string decoded;
  while (!path.empty()) {
    const auto code = web::ascii::lowered(path.substr(0, 3));
    const bool is_encoded = code == "%0a" || code == "%0d" || (code == "%25" && !bag.is_draft());
    decoded += is_encoded ? web::percent_decode(code) : std::string{path.front()};
    path.remove_prefix(is_encoded ? 3 : 1);
  }
  return decoded;
}

}  // namespace

BagDeclaration parse_bag_declaration(std::string_view bytes) {
  constexpr std::string_view kVersion = "BagIt-Version: ";
  constexpr std::string_view kEncoding = "Tag-File-Character-Encoding: ";
  const auto lines = tag_lines(std::string{bytes});
  if (lines.size() != 2 || !lines[0].starts_with(kVersion) || !lines[1].starts_with(kEncoding)) {
    throw std::invalid_argument{
        fmt::format(R"(must be just the lines "{}M.N" and "{}NAME", with no byte order mark)",
                    kVersion, kEncoding)};
  }
  const auto version = lines[0].substr(kVersion.size());
  if (version != "1.0" && (version.size() != 4 || version < "0.93" || version > "0.97")) {
    throw std::invalid_argument{
        fmt::format("names the version '{:.20}', not 1.0 or one from 0.93 to 0.97", version)};
  }
  const auto charset = web::charset_for_label(lines[1].substr(kEncoding.size()));
  if (!charset) throw std::invalid_argument{"names an unknown encoding"};
  return {version, *charset};
}

std::vector<BagManifestLine> parse_bag_manifest(std::string_view bytes, const BagDeclaration& bag) {
  std::vector<BagManifestLine> entries;
  for (const std::string_view line : tag_lines(web::decode_text(bytes, bag.charset))) {
    const auto end = line.find_first_not_of("0123456789abcdefABCDEF");
    const auto start = line.find_first_not_of(" \t", end);
    if (end == 0 || start == end || start == std::string_view::npos) {
      throw std::invalid_argument{
          fmt::format("has no digest, space and path in entry {}", entries.size() + 1)};
    }
    auto path = line.substr(start);
    if (start == end + 1 && path.starts_with('*')) path.remove_prefix(1);
    if (path.starts_with("./")) path.remove_prefix(2);
    entries.push_back({web::ascii::lowered(line.substr(0, end)), decode_bag_path(path, bag),
                       path.size() != line.size() - start});
    if (!stays_inside(entries.back().path)) {
      throw std::invalid_argument{fmt::format("lists {}, which is outside the bag", path)};
    }
  }
  return entries;
}

ManifestDigest::ManifestDigest(std::string_view manifest)
    : context_{EVP_MD_CTX_new(), EVP_MD_CTX_free} {
  manifest.remove_prefix(manifest.find('-') + 1);
  const std::string algorithm{manifest.substr(0, manifest.rfind('.'))};
  const auto* const method = EVP_get_digestbyname(algorithm.c_str());
  if (!context_) throw std::bad_alloc{};
  if (method == nullptr || EVP_DigestInit_ex(context_.get(), method, nullptr) != 1) {
    throw std::invalid_argument{"uses an algorithm that OpenSSL lacks"};
  }
}

void ManifestDigest::update(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

std::string ManifestDigest::hex() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;  // Stays 0 on a failure, which then matches no manifest.
  EVP_DigestFinal_ex(context_.get(), digest.data(), &size);
  return to_hex(std::string{digest.begin(), digest.begin() + size});
}

std::vector<std::string> bag_info_values(std::string_view bytes, const BagDeclaration& bag,
                                         std::string_view label) {
  std::vector<std::string> values;
  for (const std::string_view line : tag_lines(web::decode_text(bytes, bag.charset))) {
    const auto colon = line.find(':');
    // An indented line continues the one before.
    if (colon != std::string_view::npos && line.front() != ' ' && line.front() != '\t' &&
        equal_ignoring_case(trim(line.substr(0, colon)), label)) {
      values.emplace_back(trim(line.substr(colon + 1)));
    }
  }
  return values;
}

}  // namespace sitekeep::report

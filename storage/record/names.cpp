#include "storage/record/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <vector>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "storage/record/extensions.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

/// Shorter than a fingerprint, so that no folder can have the name of a file.
constexpr std::size_t kMaxFolderBytes = 40;
/// A long stem shortens the host to this, and no further.
constexpr std::size_t kShortHostBytes = 24;

struct UrlParts {
  std::string_view host;
  std::vector<std::string_view> folders;
  std::string_view file;
};

UrlParts split_url(std::string_view url) {
  url = url.substr(0, url.find_first_of("?#"));
  if (const auto scheme = url.find("://"); scheme != std::string_view::npos) {
    url.remove_prefix(scheme + 3);
  }
  const auto segments = split(url, '/');
  UrlParts parts{.host = segments.front()};
  for (std::size_t i = 1; i + 1 < segments.size(); ++i) {
    if (!segments[i].empty()) parts.folders.push_back(segments[i]);
  }
  if (segments.size() > 1) parts.file = segments.back();
  return parts;
}

std::string unescape_segment(std::string_view segment) {
  std::string bytes;
  for (std::size_t i = 0; i < segment.size(); ++i) {
    unsigned char byte = 0;
    const auto* const digits = segment.data() + i + 1;
    if (segment[i] == '%' && i + 2 < segment.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      bytes += static_cast<char>(byte);
      i += 2;
    } else {
      bytes += segment[i];
    }
  }
  return bytes;
}

/// Windows takes these for devices whatever follows the first dot, and ignores spaces before it.
bool is_device_name(std::string_view name) {
  const auto stem = to_lower(trim(name.substr(0, name.find('.')), " "));
  constexpr std::array<std::string_view, 7> kDevices{"con",    "prn",     "aux",   "nul",
                                                     "conin$", "conout$", "clock$"};
  if (std::ranges::find(kDevices, stem) != kDevices.end()) return true;
  if (!stem.starts_with("com") && !stem.starts_with("lpt")) return false;
  const auto number = stem.substr(3);
  return number == "¹" || number == "²" || number == "³" ||
         (number.size() == 1 && number[0] >= '0' && number[0] <= '9');
}

std::string folder_name(std::string_view segment) {
  return safe_name(to_lower(safe_name(unescape_segment(segment), SIZE_MAX)), kMaxFolderBytes);
}

/// A server-side extension says nothing about the page that came out.
bool is_page_extension(std::string_view extension) {
  constexpr std::array<std::string_view, 8> kPages{"htm", "html", "shtml", "xhtml",
                                                   "php", "asp",  "aspx",  "jsp"};
  return std::ranges::find(kPages, extension) != kPages.end();
}

}  // namespace

std::string safe_name(std::string_view name, std::size_t max_bytes) {
  auto text = to_nfc(replace_controls(name, [](std::string_view) { return "_"; }));
  for (char& c : text) {
    if (std::string_view{"/\\<>:\"|?*%"}.find(c) != std::string_view::npos) c = '_';
  }
  const auto fit = [&](std::string_view whole) {
    return std::string{trim(cut_text(trim(whole, " ."), max_bytes), " .")};
  };
  text = fit(text);
  if (is_device_name(text)) text = fit("_" + text);
  return text.empty() ? "_" : text;
}

std::string stored_path(std::string_view url, std::string_view media_type) {
  return variant_path(url, media_type, {});
}

std::string variant_path(std::string_view url, std::string_view media_type,
                         std::string_view variant) {
  const auto parts = split_url(url);
  const bool page = media_type == "text/html" || media_type == "application/xhtml+xml";

  auto stem = unescape_segment(parts.file);
  const auto dot = stem.rfind('.');
  const auto offered = dot == std::string::npos ? "" : to_lower(stem.substr(dot + 1));
  const auto extension = extension_for(media_type, offered);
  if (offered == extension || (page && is_page_extension(offered))) stem.resize(dot);
  stem = safe_name(stem.empty() ? "index" : stem, kMaxPathBytes);

  const std::string_view top = page ? "pages/" : "assets/";
  const auto ending =
      fmt::format("__{}{}{}.{}", sha256_hex(url), variant.empty() ? "" : ".", variant, extension);
  const auto room = kMaxPathBytes - top.size() - ending.size() - 1;

  auto host = safe_name(parts.host, kMaxFolderBytes);
  std::string folders;
  for (const auto segment : std::views::reverse(parts.folders)) {
    const auto folder = folder_name(segment) + "/";
    if (host.size() + folder.size() + folders.size() + stem.size() > room) break;
    folders.insert(0, folder);
  }
  if (host.size() + stem.size() > room) {
    stem = safe_name(stem, room - std::min(host.size(), kShortHostBytes));
    host = safe_name(host, room - stem.size());
  }
  return fmt::format("{}{}/{}{}{}", top, host, folders, stem, ending);
}

bool is_fingerprinted(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  const auto mark = name.rfind("__");
  if (mark == std::string_view::npos) return false;
  const auto rest = name.substr(mark + 2);
  return rest.find_first_not_of("0123456789abcdefABCDEF") == 64 && rest[64] == '.';
}

std::string site_name(std::string_view seed_url) {
  const auto parts = split_url(seed_url);
  std::string name{parts.host};
  for (const auto folder : parts.folders) name += "_" + folder_name(folder);
  return safe_name(name, 100);
}

}  // namespace sitekeep::storage

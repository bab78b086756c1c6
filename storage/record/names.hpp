#pragma once

#include <string>
#include <string_view>

namespace sitekeep::storage {

// https://example.com/Docs/guide.html is stored as
// pages/example.com/docs/guide__<fingerprint>.html. The fingerprint is the SHA-256 of the
// manifest's `url`, and says nothing of the content.
// - The readable part is the URL's path, percent-decoded and in NFC, with folders in lower case.
// - Control characters and / \ < > : " | ? * % become "_". Dots and spaces at either end are
//   dropped, and a device name such as "nul" gets a "_" before it.
// - A variant's name follows the fingerprint: guide__<fingerprint>.dom.html.
// - The extension fits the media type, but is never one that Windows runs on a double click. So a
//   script ends in .txt, and a program in .bin.
// - If the path is too long, folders are dropped from the left. Then the stem and the host are
//   shortened, never inside a character.

/// The longest path of a stored file, in bytes, so that Windows Explorer can unpack a report.
inline constexpr std::size_t kMaxPathBytes = 140;

/// Where the bytes of a URL lie, relative to the archive: a readable name plus the URL's
/// fingerprint. `url` is a serialized http(s) URL and `media_type` an essence. Depends on nothing
/// else, and two URLs never share a path.
[[nodiscard]] std::string stored_path(std::string_view url, std::string_view media_type);

/// Whether the file name ends in "__", 64 hex digits and an extension, as stored_path's do.
[[nodiscard]] bool is_fingerprinted(std::string_view path);

/// Any bytes as one name that is valid on Windows, macOS and Linux, of at most `max_bytes`.
[[nodiscard]] std::string safe_name(std::string_view name, std::size_t max_bytes);

/// The `<site>` of a seed: its host, with its port and folder where it has them.
[[nodiscard]] std::string site_name(std::string_view seed_url);

}  // namespace sitekeep::storage

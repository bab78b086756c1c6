#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::net {

// A byte order mark, CRLF line ends, spaces in place of tabs and "#HttpOnly_" lines are all
// accepted. A JSON export is refused.

/// One line of a Netscape cookies.txt.
struct Cookie {
  std::string domain;  ///< Lower-case ASCII, without a leading dot.
  bool subdomains = false;
  std::string path;
  bool secure = false;
  std::int64_t expires = 0;  ///< Seconds since 1970; 0 for a session cookie.
  std::string name;
  std::string value;

  /// Whether its domain covers the host of one of these origins.
  [[nodiscard]] bool covers_any(const std::vector<std::string>& origins) const;
  /// The strict form, with tabs, that libcurl reads.
  [[nodiscard]] std::string line() const;

  bool operator==(const Cookie&) const = default;
};

/// Reads cookies.txt as browsers, editors and people write it. Throws std::invalid_argument with a
/// sentence that names the line, and never quotes it.
[[nodiscard]] std::vector<Cookie> parse_cookie_file(std::string_view bytes);

/// The same, from a file, which the message names too.
[[nodiscard]] std::vector<Cookie> read_cookie_file(const std::filesystem::path& path);

}  // namespace sitekeep::net

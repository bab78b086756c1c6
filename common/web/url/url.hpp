#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sitekeep::web {

/// An http or https URL, parsed and serialized by the WHATWG URL Standard. Always ASCII.
class Url {
 public:
  /// Nothing if `input` (UTF-8) is no valid URL, or has another scheme. The query is encoded in
  /// `charset`, an Encoding Standard name.
  [[nodiscard]] static std::optional<Url> parse(std::string_view input, const Url* base = nullptr,
                                                std::string_view charset = "UTF-8");

  /// Resolves a Location, Link or Refresh value, whose bytes need not be UTF-8: they are
  /// percent-encoded as they are.
  [[nodiscard]] static std::optional<Url> parse_header_value(std::string_view bytes,
                                                             const Url& base);

  /// The URL whose canonical form once gave this href(), without parsing it again.
  [[nodiscard]] static Url restore(std::string href);

  [[nodiscard]] const std::string& href() const { return href_; }
  [[nodiscard]] bool is_https() const;
  [[nodiscard]] std::string_view username() const;
  [[nodiscard]] std::string_view password() const;
  /// Without the port; an IPv6 address keeps its brackets.
  [[nodiscard]] std::string_view hostname() const;
  /// With the port, unless that is the scheme's default.
  [[nodiscard]] std::string_view host() const;
  /// The port to connect to.
  [[nodiscard]] std::uint16_t port() const;
  /// "https://example.com:8443".
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] std::string_view path() const;
  /// With its "?", or empty.
  [[nodiscard]] std::string_view query() const;
  /// With its "#", or empty.
  [[nodiscard]] std::string_view fragment() const;

  /// The address that is requested, fingerprinted and recorded: without fragment and userinfo
  /// and, unless `keep_session_ids`, without the parameters that carry a session id.
  [[nodiscard]] Url canonical(bool keep_session_ids = false) const&;
  [[nodiscard]] Url canonical(bool keep_session_ids = false) &&;

  bool operator==(const Url& other) const { return href_ == other.href_; }

 private:
  friend class UrlParser;

  [[nodiscard]] std::string_view slice(std::size_t begin, std::size_t end) const {
    return std::string_view{href_}.substr(begin, end - begin);
  }
  [[nodiscard]] std::string_view userinfo() const;

  std::string href_;
  // Offsets into href_. A part that is absent begins where the next one does.
  std::uint32_t host_begin_ = 0;
  std::uint32_t port_begin_ = 0;
  std::uint32_t path_begin_ = 0;
  std::uint32_t query_begin_ = 0;
  std::uint32_t fragment_begin_ = 0;
};

[[nodiscard]] std::string percent_decode(std::string_view text);

/// An address as it is written, up to its query or fragment.
[[nodiscard]] std::string_view without_query(std::string_view url);

}  // namespace sitekeep::web

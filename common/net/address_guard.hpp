#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

struct sockaddr;

/// Which addresses a site's links may lead us to. Pure: nothing here looks up or contacts anything.
namespace sitekeep::net {

/// An IPv6 address; an IPv4 address is held in its IPv4-mapped form.
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  /// Reads "10.0.0.1", "::1" or "[::1]".
  [[nodiscard]] static std::optional<IpAddress> parse(std::string_view text);
  /// Nothing for a family other than IPv4 and IPv6.
  [[nodiscard]] static std::optional<IpAddress> from_socket(const sockaddr& address);

  [[nodiscard]] bool is_v4() const;
  [[nodiscard]] std::string text() const;
  /// Whether it lies in a range written as "10.0.0.0/8" or "fc00::/7", or is that one address.
  [[nodiscard]] bool within(std::string_view range) const;
};

/// True for all that is not the public Internet: private, loopback, link-local, carrier-grade NAT,
/// unspecified, multicast and reserved ranges, and IPv6 forms that carry such an IPv4 address.
[[nodiscard]] bool is_private_address(const IpAddress& address);

/// The same for a URL's host name, as far as that shows without a look-up: a literal address, or
/// a localhost name (RFC 6761).
[[nodiscard]] bool is_private_host(std::string_view hostname);

/// Whether the host name stands for this very machine, as far as that shows without a look-up.
[[nodiscard]] bool is_loopback_host(std::string_view hostname);

}  // namespace sitekeep::net

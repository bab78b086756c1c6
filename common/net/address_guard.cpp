#include "common/net/address_guard.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace sitekeep::net {

namespace {

constexpr std::size_t kV4Offset = 12;

// From IANA's special-purpose address registries (RFC 6890).
constexpr std::array kPrivateV4{
    "0.0.0.0/8",        // "This network"; 0.0.0.0 reaches this machine
    "10.0.0.0/8",       // Private
    "100.64.0.0/10",    // Carrier-grade NAT
    "127.0.0.0/8",      // Loopback
    "169.254.0.0/16",   // Link-local
    "172.16.0.0/12",    // Private
    "192.0.0.0/24",     // Protocol assignments
    "192.0.2.0/24",     // Documentation
    "192.168.0.0/16",   // Private
    "198.18.0.0/15",    // Benchmarking
    "198.51.100.0/24",  // Documentation
    "203.0.113.0/24",   // Documentation
    "224.0.0.0/3",      // Multicast, reserved and broadcast
};

// The exceptions within global unicast, 2000::/3.
constexpr std::array kPrivateV6{
    "2001::/32",      // Teredo
    "2001:2::/48",    // Benchmarking
    "2001:db8::/32",  // Documentation
};

IpAddress v4_address(const void* four_bytes) {
  IpAddress address;
  address.bytes[10] = address.bytes[11] = 0xff;
  std::memcpy(&address.bytes[kV4Offset], four_bytes, 4);
  return address;
}

}  // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::string terminated{text};
  IpAddress address;
  if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) return address;
  if (in_addr v4{}; inet_pton(AF_INET, terminated.c_str(), &v4) == 1) return v4_address(&v4);
  return std::nullopt;
}

std::optional<IpAddress> IpAddress::from_socket(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    return v4_address(&reinterpret_cast<const sockaddr_in&>(address).sin_addr);
  }
  if (address.sa_family != AF_INET6) return std::nullopt;
  IpAddress v6;
  std::memcpy(v6.bytes.data(), &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr, 16);
  return v6;
}

bool IpAddress::is_v4() const { return bytes == v4_address(&bytes[kV4Offset]).bytes; }

std::string IpAddress::text() const {
  std::array<char, INET6_ADDRSTRLEN> buffer{};
  return is_v4() ? inet_ntop(AF_INET, &bytes[kV4Offset], buffer.data(), buffer.size())
                 : inet_ntop(AF_INET6, bytes.data(), buffer.data(), buffer.size());
}

bool IpAddress::within(std::string_view range) const {
  const auto slash = range.find('/');
  const auto base = parse(range.substr(0, slash));
  if (!base) return false;
  std::size_t bits = 128;
  if (slash != std::string_view::npos) {
    const auto digits = range.substr(slash + 1);
    if (std::from_chars(digits.data(), digits.data() + digits.size(), bits).ec != std::errc{}) {
      return false;
    }
    if (range.find(':') == std::string_view::npos) bits += 8 * kV4Offset;
  }
  for (std::size_t bit = 0; bit < std::min<std::size_t>(bits, 128); ++bit) {
    if (((bytes[bit / 8] ^ base->bytes[bit / 8]) & (0x80U >> (bit % 8))) != 0) return false;
  }
  return true;
}

bool is_private_address(const IpAddress& address) {
  const auto holds = [&](std::string_view range) { return address.within(range); };
  if (address.is_v4()) return std::ranges::any_of(kPrivateV4, holds);
  if (holds("64:ff9b::/96")) {  // NAT64
    return is_private_address(v4_address(&address.bytes[kV4Offset]));
  }
  if (holds("2002::/16")) return is_private_address(v4_address(&address.bytes[2]));  // 6to4
  return !holds("2000::/3") || std::ranges::any_of(kPrivateV6, holds);
}

bool is_private_host(std::string_view hostname) {
  if (hostname.ends_with('.')) hostname.remove_suffix(1);
  if (const auto address = IpAddress::parse(hostname)) return is_private_address(*address);
  return is_loopback_host(hostname);
}

bool is_loopback_host(std::string_view hostname) {
  if (const auto address = IpAddress::parse(hostname))
    return address->within("127.0.0.0/8") || address->within("::1");
  return hostname == "localhost" || hostname.ends_with(".localhost");
}

}  // namespace sitekeep::net

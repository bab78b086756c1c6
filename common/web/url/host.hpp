#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sitekeep::web {

/// The URL Standard's host parser and serializer: a lower-case ASCII domain, a dotted IPv4 address
/// or a bracketed IPv6 address. Nothing if `input` is no valid host.
[[nodiscard]] std::optional<std::string> parse_host(std::string_view input);

}  // namespace sitekeep::web

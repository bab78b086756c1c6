#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::net {

/// The lines of an OpenSSH known_hosts file that vouch for one host, each as "name type key": one
/// text for each type, the best first. `name` is "host", or "[host]:port" for a port other than 22.
/// Understands hashed names, patterns and @revoked, but no certificate authority.
///
/// libcurl asks the server for the type of key on the first line that is hashed or names the host,
/// so a user's own file can make it ask for one that is unknown, or that libssh2 cannot use.
[[nodiscard]] std::vector<std::string> known_keys_of(std::string_view known_hosts,
                                                     const std::string& name);

}  // namespace sitekeep::net

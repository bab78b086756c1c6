#include "common/net/proxies.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/net/address_guard.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::net {

namespace {

std::string first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return std::string{web::ascii::trim(value)};
  }
  return {};
}

bool exception_covers(std::string_view entry, const web::Url& url) {
  if (entry == "*") return true;
  auto host = url.hostname();
  if (host.ends_with('.')) host.remove_suffix(1);
  const auto address = IpAddress::parse(host);
  if (address && address->within(entry)) return true;

  const auto port = ":" + std::to_string(url.port());
  if (entry.ends_with(port)) entry.remove_suffix(port.size());
  if (address) return entry == host;

  if (entry.starts_with('*')) entry.remove_prefix(1);
  if (entry.starts_with('.')) entry.remove_prefix(1);
  if (entry.ends_with('.')) entry.remove_suffix(1);
  return !entry.empty() && (host == entry || host.ends_with("." + std::string{entry}));
}

}  // namespace

Proxies Proxies::from_environment() {
  return {.http = first_variable({"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"}),
          .https = first_variable({"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}),
          .exceptions = first_variable({"no_proxy", "NO_PROXY"})};
}

std::string Proxies::proxy_for(const web::Url& url) const {
  const auto& proxy = url.is_https() ? https : http;
  if (proxy.empty()) return {};
  auto list = web::ascii::lowered(exceptions);
  std::ranges::replace_if(list, web::ascii::is_space, ',');
  for (std::string_view rest = list; !rest.empty();) {
    if (exception_covers(web::ascii::take_until(rest, ','), url)) return {};
  }
  return proxy;
}

std::string_view proxy_name(std::string_view proxy) {
  if (const auto at = proxy.rfind('@'); at != std::string_view::npos) proxy.remove_prefix(at + 1);
  if (const auto at = proxy.find("://"); at != std::string_view::npos) proxy.remove_prefix(at + 3);
  return proxy.substr(0, proxy.find('/'));
}

}  // namespace sitekeep::net

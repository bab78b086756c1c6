#include "common/web/url/url.hpp"

#include <algorithm>
#include <charconv>

#include "common/web/url/session_ids.hpp"

namespace sitekeep::web {

bool Url::is_https() const { return href_.starts_with("https"); }

Url Url::restore(std::string href) {
  Url url;
  url.href_ = std::move(href);
  const std::string_view text = url.href_;
  url.host_begin_ = url.is_https() ? 8 : 7;
  url.path_begin_ = text.find('/', url.host_begin_);
  url.port_begin_ = url.host().ends_with(']')
                        ? url.path_begin_
                        : url.host_begin_ + std::min(url.host().rfind(':'), url.host().size());
  url.query_begin_ = std::min(text.find('?'), text.size());
  url.fragment_begin_ = text.size();
  return url;
}

std::string_view Url::userinfo() const {
  const std::size_t begin = is_https() ? 8 : 7;
  return host_begin_ > begin ? slice(begin, host_begin_ - 1) : std::string_view{};
}

std::string_view Url::username() const { return userinfo().substr(0, userinfo().find(':')); }

std::string_view Url::password() const {
  const std::size_t colon = userinfo().find(':');
  return colon == std::string_view::npos ? std::string_view{} : userinfo().substr(colon + 1);
}

std::string_view Url::hostname() const { return slice(host_begin_, port_begin_); }
std::string_view Url::host() const { return slice(host_begin_, path_begin_); }

std::uint16_t Url::port() const {
  std::uint16_t port = is_https() ? 443 : 80;
  if (port_begin_ < path_begin_) {
    std::from_chars(href_.data() + port_begin_ + 1, href_.data() + path_begin_, port);
  }
  return port;
}

std::string Url::origin() const {
  return std::string{is_https() ? "https://" : "http://"}.append(host());
}

std::string_view Url::path() const { return slice(path_begin_, query_begin_); }
std::string_view Url::query() const { return slice(query_begin_, fragment_begin_); }
std::string_view Url::fragment() const { return slice(fragment_begin_, href_.size()); }

Url Url::canonical(bool keep_session_ids) const& { return Url{*this}.canonical(keep_session_ids); }

Url Url::canonical(bool keep_session_ids) && {
  const bool may_have_id =
      !keep_session_ids && slice(path_begin_, fragment_begin_).find('=') != std::string_view::npos;
  if (may_have_id || !userinfo().empty()) {
    const std::string target =
        may_have_id ? path_without_session_id(path()) + query_without_session_id(query())
                    : std::string{slice(path_begin_, fragment_begin_)};
    // Parsed again, since "..;jsessionid=1" leaves a dot segment behind.
    if (auto url = parse(origin() + target)) return *std::move(url);
  }
  href_.resize(fragment_begin_);
  return std::move(*this);
}

std::string_view without_query(std::string_view url) {
  return url.substr(0, url.find_first_of("?#"));
}

}  // namespace sitekeep::web

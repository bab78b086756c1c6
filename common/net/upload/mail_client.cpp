#include "common/net/upload/mail_client.hpp"

#include <fmt/format.h>

#include "common/net/upload/remote_transfer.hpp"

namespace sitekeep::net {
namespace {

/// libcurl's own words would name the server.
std::string mail_failure(CURLcode code, long reply) {
  if (code == CURLE_USE_SSL_FAILED) return "the server offers no TLS, so the password was not sent";
  if (code == CURLE_PEER_FAILED_VERIFICATION)
    return "the server's certificate is not trusted; --ca-file adds an authority";
  if (code == CURLE_LOGIN_DENIED) return "the server did not accept the user and the password";
  if (reply >= 400) return fmt::format("the mail server answered with status {}", reply);
  return fmt::format("the mail was not sent ({})", curl_easy_strerror(code));
}

}  // namespace

void send_mail(const MailRoute& route, std::string_view message) {
  CurlSession session{{.ca_file = route.ca_file, .timeout = std::chrono::minutes{1}}};
  const auto handle = session.new_handle();
  const auto set = [&](CURLoption option, auto value) { set_option(handle.get(), option, value); };
  set(CURLOPT_URL, route.server.c_str());
  set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
  set(CURLOPT_PROXY, "");
  set(CURLOPT_MAIL_FROM, route.from.c_str());
  // This machine's own mail server seldom has a certificate that anyone trusts.
  const auto without_password =
      route.server.starts_with("smtp://localhost:") ? CURLUSESSL_NONE : CURLUSESSL_TRY;
  set(CURLOPT_USE_SSL, static_cast<long>(route.user.empty() ? without_password : CURLUSESSL_ALL));
  if (!route.user.empty()) {
    set(CURLOPT_USERNAME, route.user.c_str());
    set(CURLOPT_PASSWORD, route.password.c_str());
  }
  const ByteSink unread = [](std::string_view) {};
  const Progress silent;
  RemoteTransfer transfer{handle.get(), unread, silent};
  transfer.set_lines(CURLOPT_MAIL_RCPT, route.to);
  transfer.send(Upload::of(message));
  const auto code = transfer.perform();
  if (code == CURLE_OK) return;
  long reply = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply);
  const bool is_its_own = reply == 552 || (reply == 554 && code == CURLE_WEIRD_SERVER_REPLY &&
                                           transfer.head().find("\n354") != std::string::npos);
  throw RemoteError{is_its_own ? RemoteError::Kind::lasting : RemoteError::Kind::transient,
                    mail_failure(code, reply)};
}

}  // namespace sitekeep::net

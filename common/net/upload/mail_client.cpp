#include "common/net/upload/mail_client.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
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

/// The code of each reply. Only its last line has no hyphen after that (RFC 5321, 4.2).
std::vector<int> reply_codes(std::string_view replies) {
  std::vector<int> codes;
  for (const auto line : split(replies, '\n')) {
    int code = 0;
    if (line.size() > 3 && line[3] != '-' &&
        std::from_chars(line.data(), line.data() + 3, code).ec == std::errc{})
      codes.push_back(code);
  }
  return codes;
}

/// `codes` end with the answers to the recipients in `asked`.
MailOutcome outcome_of_recipients(std::span<const int> codes,
                                  const std::vector<std::size_t>& asked) {
  MailOutcome outcome;
  codes = codes.last(std::min(codes.size(), asked.size()));
  for (std::size_t at = 0; at < codes.size(); ++at) {
    if (codes[at] < 400) continue;
    outcome.owed.push_back(asked[at]);
    // 550 to 553 say that the mailbox is unknown or full. Any other status is temporary, or is
    // about our own set-up, which the operator can mend.
    outcome.may_pass |= codes[at] < 550 || codes[at] > 553;
    outcome.cause =
        fmt::format("the mail server refused {} of its {} recipients with status {}{}",
                    outcome.owed.size(), asked.size(), codes[at],
                    outcome.owed.size() < asked.size() ? ", and the others got it" : "");
  }
  return outcome;
}

/// As encoded words (RFC 2047), each of whole characters. libcurl has nothing for this.
std::string encoded_subject(std::string_view rest) {
  constexpr std::size_t kBytesPerWord = 39;
  std::string words;
  while (!rest.empty()) {
    auto size = std::min(kBytesPerWord, rest.size());
    while (size > 1 && size < rest.size() && !is_valid_utf8(rest.substr(0, size))) --size;
    words += fmt::format("{} =?UTF-8?B?{}?=", words.empty() ? "" : "\r\n",
                         to_base64(rest.substr(0, size)));
    rest.remove_prefix(size);
  }
  return words;
}

std::vector<std::string> mail_headers(const MailRoute& route, const Mail& mail) {
  return {fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} +0000",
                      fmt::gmtime(current_time().time_since_epoch().count())),
          fmt::format("From: sitekeep <{}>", route.from),
          fmt::format("To: {}", fmt::join(route.to, ",\r\n ")),
          "Subject:" + encoded_subject(mail.subject),
          fmt::format("Message-ID: <{}@sitekeep.invalid>", mail.id),
          "Auto-Submitted: auto-generated",
          "Content-Type: multipart/alternative"};
}

void add_mail_part(curl_mime* body, const char* type, std::string_view text) {
  const auto lines = replace_all(text, "\n", "\r\n");
  auto* const part = curl_mime_addpart(body);
  if (part == nullptr || curl_mime_data(part, lines.data(), lines.size()) != CURLE_OK ||
      curl_mime_type(part, type) != CURLE_OK || curl_mime_encoder(part, "base64") != CURLE_OK)
    throw std::bad_alloc{};
}

}  // namespace

MailOutcome send_mail(const MailRoute& route, const Mail& mail) {
  std::vector<std::size_t> asked;
  std::vector<std::string> recipients;
  for (std::size_t at = 0; at < route.to.size(); ++at) {
    if (!mail.owed.empty() && std::ranges::count(mail.owed, at) == 0) continue;
    asked.push_back(at);
    recipients.push_back(route.to[at]);
  }
  CurlSession session{{.ca_file = route.ca_file, .timeout = std::chrono::minutes{1}}};
  const auto handle = session.new_handle();
  const auto set = [&](CURLoption option, auto value) { set_option(handle.get(), option, value); };
  set(CURLOPT_URL, route.server.c_str());
  set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
  set(CURLOPT_PROXY, "");
  set(CURLOPT_MAIL_FROM, route.from.c_str());
  set(CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L);
  // This machine's own mail server seldom has a certificate that anyone trusts.
  const auto without_password =
      route.server.starts_with("smtp://localhost:") ? CURLUSESSL_NONE : CURLUSESSL_TRY;
  set(CURLOPT_USE_SSL, static_cast<long>(route.user.empty() ? without_password : CURLUSESSL_ALL));
  if (!route.user.empty()) {
    set(CURLOPT_USERNAME, route.user.c_str());
    set(CURLOPT_PASSWORD, route.password.c_str());
  }
  const std::unique_ptr<curl_mime, decltype(&curl_mime_free)> body{curl_mime_init(handle.get()),
                                                                   curl_mime_free};
  add_mail_part(body.get(), "text/plain; charset=utf-8", mail.text);
  add_mail_part(body.get(), "text/html; charset=utf-8", mail.html);
  set(CURLOPT_MIMEPOST, body.get());
  const ByteSink unread = [](std::string_view) {};
  const Progress silent;
  RemoteTransfer transfer{handle.get(), unread, silent};
  transfer.set_lines(CURLOPT_MAIL_RCPT, recipients);
  transfer.set_lines(CURLOPT_HTTPHEADER, mail_headers(route, mail));
  const auto code = transfer.perform();
  constexpr int kStartInput = 354;
  constexpr int kClosing = 221;
  auto codes = reply_codes(transfer.head());
  std::erase(codes, kClosing);
  const auto input = std::ranges::find(codes, kStartInput);
  if (code == CURLE_OK) return outcome_of_recipients({codes.begin(), input}, asked);
  if (transfer.detail().starts_with("RCPT failed")) {
    if (auto outcome = outcome_of_recipients(codes, asked); outcome.owed == asked) return outcome;
  }
  long reply = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply);
  // A 552 may come as early as the answer to the size of the message.
  const bool is_its_own =
      reply == 552 || input != codes.end() || transfer.detail().starts_with("DATA failed");
  if (is_its_own && reply >= 400) return {asked, reply < 500, mail_failure(code, reply)};
  throw RemoteError{RemoteError::Kind::transient, mail_failure(code, reply)};
}

}  // namespace sitekeep::net

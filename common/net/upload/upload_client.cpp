#include "common/net/upload/upload_client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/net/failure_messages.hpp"
#include "common/net/retry_hints.hpp"
#include "common/net/service.hpp"
#include "common/net/upload/remote_transfer.hpp"

namespace sitekeep::net {
namespace {

constexpr std::size_t kMaxUploadAnswer = 1'000'000;

RemoteError remote_error(const Exchange& exchange, const std::string& message) {
  return {is_transient(exchange) ? RemoteError::Kind::transient : RemoteError::Kind::lasting,
          message};
}

long number_about(CURL* handle, CURLINFO info) {
  long number = 0;
  curl_easy_getinfo(handle, info, &number);
  return number;
}

void set_upload_credentials(CURL* handle, const UploadOptions& options) {
  if (options.user.empty()) return;
  set_option(handle, CURLOPT_USERNAME, options.user.c_str());
  set_option(handle, CURLOPT_PASSWORD, options.password.c_str());
  if (options.s3_region.empty()) return;
  set_option(handle, CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:s3", options.s3_region).c_str());
}

}  // namespace

RemoteError UploadAnswer::refusal(std::string_view method, std::string_view detail) const {
  Exchange exchange;
  exchange.status = status;
  auto error =
      remote_error(exchange, fmt::format("the server answered {} with status {}{}{}", method,
                                         status, detail.empty() ? "" : ": ", detail));
  error.asked_wait = retry_after(headers, current_time()).value_or(error.asked_wait);
  return error;
}

UploadClient::UploadClient(UploadOptions options)
    : options_{std::move(options)},
      session_{std::make_unique<CurlSession>(
          ClientOptions{.user_agent = service_user_agent(),
                        .ca_file = options_.ca_file,
                        .timeout = std::chrono::milliseconds::max(),
                        .stall_timeout = options_.stall_timeout,
                        .credentials = {.headers = options_.headers}})} {}

UploadClient::~UploadClient() = default;

UploadAnswer UploadClient::ask(const UploadRequest& request) {
  const auto owner = session_->new_handle();
  auto* const handle = owner.get();
  const auto proxy = session_->options().proxies.proxy_for(request.url);
  UploadAnswer answer;
  const ByteSink received = [&](std::string_view piece) {
    if (request.download && number_about(handle, CURLINFO_RESPONSE_CODE) / 100 == 2) {
      request.download(piece);
    } else if (answer.text.append(piece).size() > kMaxUploadAnswer) {
      throw RemoteError{RemoteError::Kind::transient, "the server's answer is longer than 1 MB"};
    }
  };
  RemoteTransfer transfer{handle, received, options_.progress};
  set_option(handle, CURLOPT_URL, request.url.href().c_str());
  set_option(handle, CURLOPT_PROXY, proxy.c_str());
  set_option(handle, CURLOPT_NOBODY, request.method == "HEAD" ? 1L : 0L);
  set_option(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.timeout) {
    set_option(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout->count()));
  }
  if (request.may_trickle) transfer.stall_only_after_silence(options_.stall_timeout);
  set_upload_credentials(handle, options_);
  auto headers = options_.headers;
  std::ranges::copy(request.headers, std::back_inserter(headers));
  transfer.set_lines(CURLOPT_HTTPHEADER, headers);
  if (request.body) transfer.send(*request.body);

  const auto code = transfer.perform();
  const auto& head = transfer.head();
  answer.headers = HeaderFields::parse(head);
  answer.status = answer.headers.status();
  const bool whole_head = answer.status >= 200 && (head.find("\n\r\n") != std::string::npos ||
                                                   head.find("\n\n") != std::string::npos);
  // A server that refuses an upload may close before it has read the rest.
  if (whole_head && (code == CURLE_OK || !answer.ok())) return answer;

  auto limits = session_->options();
  if (request.timeout) limits.timeout = *request.timeout;
  Exchange exchange;
  if (number_about(handle, CURLINFO_REQUEST_SIZE) > 0) exchange.request_head = request.method;
  exchange.failure =
      explain({.curl_code = code,
               .detail = transfer.detail(),
               .system_error = static_cast<int>(number_about(handle, CURLINFO_OS_ERRNO)),
               .verify_result = number_about(handle, CURLINFO_SSL_VERIFYRESULT),
               .tunnel_status = number_about(handle, CURLINFO_HTTP_CONNECTCODE),
               .proxy = proxy},
              request.url, exchange, limits);
  throw remote_error(exchange,
                     whole_head ? "the server's answer broke off" : exchange.failure->message);
}

}  // namespace sitekeep::net

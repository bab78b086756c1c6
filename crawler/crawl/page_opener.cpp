#include "crawler/crawl/page_opener.hpp"

#include <fmt/format.h>

#include "common/base/retry.hpp"
#include "common/net/retry_hints.hpp"
#include "crawler/crawl/stop.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/response/exchange_records.hpp"
#include "crawler/response/unstored.hpp"
#include "crawler/rules/admission.hpp"
#include "crawler/stages/recorder.hpp"

namespace sitekeep::crawl {

OpenedPage PageOpener::open(net::Request request) {
  request.url = request.url.canonical(true);
  auto exchange = fetch_patiently(request);
  for (int hop = 0; hop < kMaxRedirects; ++hop) {
    const auto target = redirect_target(request.url, exchange);
    if (!target) break;
    if (exchange.status < 307 || target->origin() != request.url.origin()) request = {};
    request.url = target->canonical(true);
    exchange = fetch_patiently(request);
  }
  OpenedPage page{request.url, exchange.status};
  page.body = readable_part(exchange, settings_.limits.max_scan_size);
  page.type = web::compute_media_type(exchange.headers.joined("Content-Type"),
                                      std::string_view{page.body}.substr(0, web::kSniffBytes));
  if (!web::is_html(page.type.essence)) page.body.clear();
  return page;
}

net::Exchange PageOpener::fetch_patiently(const net::Request& request) {
  const auto url = request.url.canonical();
  net::Exchange exchange;
  const auto attempt = [&]() -> std::optional<Setback> {
    exchange = pipeline_.fetch_now(request);
    Spool records{capture_.archive().tmp()};
    record_exchange(url, exchange, redactor_, nullptr, records);
    capture_.append(records);
    if (redactor_.finds_secret(exchange.body, {}, {})) {
      warn_of_secret(capture_, redactor_, url.href());
    }
    return net::is_transient(exchange) ? std::optional{Setback{}} : std::nullopt;
  };
  const bool answered = retry(
      {static_cast<int>(settings_.attempts), settings_.retry_delay},
      [&](std::chrono::milliseconds time) { pipeline_.wait(time); }, attempt);
  if (answered && !exchange.failure) return exchange;
  const auto message = redactor_.redact_text(
      fmt::format("cannot check the login at {}: {}", url.href(), miss_phrase(url, exchange)));
  if (answered) throw SiteRefused{message};
  throw SiteUnavailable{message};
}

}  // namespace sitekeep::crawl

#include "crawler/render/sample_requests.hpp"

#include <algorithm>

#include "common/net/retry_hints.hpp"
#include "crawler/render/browser_messages.hpp"
#include "crawler/render/request_rules.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/response/unstored.hpp"
#include "crawler/stages/variant_rows.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kMostAnsweredBytes = 64'000'000;
constexpr int kMostRobotsHops = 5;

}  // namespace

void SampleRequests::take(browser::Request request) {
  const auto given = as_web_address(request.url);
  if (!given || request.kind == "Media") {
    request.answer(nullptr);
    return;
  }
  if (answers_preflight(request)) return;
  const auto url = given->canonical(crawl_.settings.scope.keep_session_ids);
  if (const auto entry = refusal_of(crawl_, request, url)) {
    // What a click would send is judged with the clicks.
    const bool is_meant = entry->reason == Reason::excluded || entry->reason == Reason::logout ||
                          request.after_click || unsent_variant(request) == "beacon";
    refuse(request, url, is_meant ? "" : entry->message.str());
    return;
  }
  const auto row =
      request.method == "POST" ? std::nullopt : crawl_.capture.frontier().find(url.href());
  if (row && row->line != nullptr) {
    const auto entry = row->entry();
    auto response = recorded_response(crawl_.capture.snapshot(), entry);
    // A script's own fields may get it what the crawl was refused.
    const bool is_answer = entry.state != storage::State::http_error || !is_scripted(request);
    if (response && is_answer) {
      give_response(crawl_.scope, request, response);
      return;
    }
    if (entry.gap && !is_scripted(request)) {  // The manifest tells of it.
      request.answer(nullptr);
      return;
    }
  }
  const web::Link asset{url, web::LinkKind::asset};
  if (crawl_.scope.check(asset, 0) != Verdict::asset || crawl_.views.leaves_out(asset, {})) {
    request.answer(nullptr);
  } else if (ask_robots(request, url)) {
    fetch(std::move(request), url);
  }
}

bool SampleRequests::ask_robots(browser::Request& request, const web::Url& url) {
  const auto origin = url.origin();
  if (crawl_.settings.ignore_robots) return true;
  if (crawl_.robots.knows(origin)) {
    const auto refusal = crawl_.robots.refusal(url);
    if (refusal) refuse(request, url, refusal->message);
    return !refusal;
  }
  if (const auto known = robots_.find(origin); known != robots_.end()) {
    const bool is_allowed = known->second && !known->second->forbidding_rule(url);
    if (!is_allowed) refuse(request, url, "Its robots.txt forbids it, or could not be read.");
    return is_allowed;
  }
  auto asking = std::ranges::find(fetches_, origin, &Fetch::origin);
  if (asking == fetches_.end()) {
    const auto address = frontier_url(origin + "/robots.txt");
    asking = fetches_.insert(
        asking,
        {.url = address, .exchange = crawl_.pipeline.fetch_soon({address}), .origin = origin});
  }
  asking->requests.push_back(std::move(request));
  return false;
}

void SampleRequests::fetch(browser::Request request, const web::Url& url) {
  const bool is_post = request.method == "POST";
  const auto key =
      storage::entry_key(url.href(), is_post ? storage::post_variant(*request.body) : "");
  if (const auto known = answers_.find(key); known != answers_.end()) {
    give_response(crawl_.scope, request, known->second);
    return;
  }
  auto asking = std::ranges::find(fetches_, key, &Fetch::key);
  if (asking == fetches_.end()) {
    auto exchange = crawl_.pipeline.fetch_soon(live_request(request, url, cookies_));
    asking = fetches_.insert(asking, {key, url, std::move(exchange)});
  }
  asking->requests.push_back(std::move(request));
}

void SampleRequests::advance() {
  for (auto next = fetches_.begin(); next != fetches_.end();) {
    const bool is_late = !crawl_.scope.is_site_host(next->url) &&
                         Clock::now() - next->started_at > kPatienceWithOtherHosts;
    if (!is_late && next->exchange.wait_for(Clock::duration{}) != std::future_status::ready) {
      ++next;
      continue;
    }
    auto done = std::move(*next);
    next = fetches_.erase(next);
    finish(done);
  }
}

void SampleRequests::finish(Fetch& fetch) {
  const bool has_come = fetch.exchange.wait_for(Clock::duration{}) == std::future_status::ready;
  const auto exchange = has_come ? std::optional{fetch.exchange.get()} : std::nullopt;
  if (fetch.key.empty()) {
    learn_robots(fetch, exchange);
    return;
  }
  auto response = exchange ? live_response(*exchange) : std::nullopt;
  if (exchange) cookies_.take(exchange->cookies);
  if (exchange && (!response || net::is_transient(*exchange))) {
    const auto why = as_sentence(miss_phrase(fetch.url, *exchange));
    for (const auto& request : fetch.requests) refuse(request, fetch.url, why);
    if (crawl_.scope.is_site_host(fetch.url)) return;  // The next sample may have more luck.
    response.reset();
  } else {
    for (const auto& request : fetch.requests) give_response(crawl_.scope, request, response);
  }
  answered_bytes_ += fetch.key.size() + (response ? response->body.size() : 0);
  if (answered_bytes_ < kMostAnsweredBytes) answers_.emplace(fetch.key, std::move(response));
}

void SampleRequests::learn_robots(Fetch& fetch, const std::optional<net::Exchange>& exchange) {
  const auto target = exchange ? redirect_target(fetch.url, *exchange) : std::nullopt;
  if (target && ++fetch.hops <= kMostRobotsHops) {
    fetch.url = *target;
    fetch.exchange = crawl_.pipeline.fetch_soon({*target});
    fetches_.push_back(std::move(fetch));
    return;
  }
  auto& rules = robots_[fetch.origin];
  if (exchange && !exchange->failure && !net::is_transient(*exchange)) {
    rules = parse_robots(
        exchange->status == 200 ? readable_part(*exchange, web::Robots::kMaxBytes) : "",
        crawl_.settings);
  }
  for (auto& request : fetch.requests) take(std::move(request));
}

void SampleRequests::refuse(const browser::Request& request, const web::Url& url,
                            std::string_view why) {
  const bool may_draw = request.kind == "Script" || is_scripted(request);
  if (!why.empty() && may_draw && crawl_.scope.is_site_host(url))
    lack_(request.page, lack_sentence(url.href(), why));
  request.answer(nullptr);
}

}  // namespace sitekeep::crawl

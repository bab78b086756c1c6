#include "crawler/render/page_requests.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/render/browser_messages.hpp"
#include "crawler/render/click_follower.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

bool is_open_channel(const browser::Request& request) {
  return request.kind == "WebSocket" || request.kind == "WebTransport" ||
         request.kind == "EventSource" || request.headers.first("Accept") == "text/event-stream";
}

/// The variant under which a request is listed that is not sent.
std::string unsent_variant(const browser::Request& request) {
  if (request.kind == "WebSocket" || request.kind == "WebTransport") {
    return web::ascii::lowered(request.kind);
  }
  if (is_open_channel(request)) return "eventsource";
  if (request.kind == "Ping" || request.kind == "CSPViolationReport") return "beacon";
  constexpr std::size_t kLongestMethod = 20;
  return "unsent-" + web::ascii::lowered(request.method.substr(0, kLongestMethod));
}

std::string lack_sentence(std::string_view url, std::string_view why) {
  return fmt::format(
      "The page did not get {}. {}", cut_text(url, 200),
      why.empty() ? "It is too large for the browser, or its record is damaged." : why);
}

}  // namespace

PageRequests::PageRequests(const CrawlParts& crawl, VariantRows& rows, browser::TabPool& tabs,
                           Warn warn)
    : crawl_{crawl}, rows_{rows}, tabs_{tabs}, warn_{std::move(warn)} {}

void PageRequests::take(browser::Request request, int depth) {
  const auto given = as_web_address(request.url);
  if (!given) {
    request.answer(nullptr);
    return;
  }
  if (answers_preflight(request)) return;
  const Admission::Lead lead{std::string{storage::served_url(request.page)}, depth};
  const auto url = request.is_page ? frontier_url(lead.via)
                                   : given->canonical(crawl_.settings.scope.keep_session_ids);
  if (auto entry = refusal(request, url)) {
    request.answer(nullptr);
    const auto address = request.kind == "WebSocket" ? "ws" + url.href().substr(4) : url.href();
    const auto variant = unsent_variant(request);
    const auto row = rows_.admit(address, variant, kBrowserQueue, lead);
    if (row.pending()) rows_.settle(row, *entry);
    if (variant != "beacon") warn_(request.page, lack_sentence(address, entry->message));
    return;
  }
  if (request.method == "POST") {
    const auto variant = storage::post_variant(crawl_.redactor.redact_text(*request.body));
    auto row = rows_.admit(url.href(), variant, url.origin(), lead);
    if (!row.pending() && storage::parse_manifest_line(row.line).reason == Reason::interrupted) {
      crawl_.admission.fetch_again(row);
      row = crawl_.capture.frontier().find(row.url).value();
    }
    await(std::move(request), row);
    return;
  }
  if (!request.is_page) offer(request, url, lead);
  // Sound and video are captured, but a page does not wait for them.
  const auto row = crawl_.capture.frontier().find(url.href());
  if (row && request.kind != "Media") {
    await(std::move(request), *row);
  } else {
    request.answer(nullptr);
  }
}

void PageRequests::offer(const browser::Request& request, const web::Url& url,
                         const Admission::Lead& lead) {
  auto wants = want::kAsset;
  if (request.kind == "Document") {
    const auto verdict = crawl_.scope.check({url}, lead.depth);
    if (verdict == Verdict::page || verdict == Verdict::probe ||
        verdict == Verdict::outside_folder) {
      wants |= want::kPage;
    }
  }
  const auto known = crawl_.capture.frontier().find(url.href());
  if (is_scripted(request) && (!known || known->wants == 0)) wants |= want::kScripted;
  crawl_.admission.offer({url, web::LinkKind::asset}, lead, wants);
}

bool PageRequests::fetch_again_with_fields(const storage::FrontierItem& row) {
  if (fetched_without_fields_.erase(row.url) == 0) return false;
  crawl_.admission.fetch_again(row);
  return true;
}

std::optional<storage::ManifestEntry> PageRequests::refusal(const browser::Request& request,
                                                            const web::Url& url) const {
  const auto unsent = [&](std::string_view phrase) {
    return storage::skipped_entry(url.href(), Reason::not_capturable, phrase);
  };
  if (is_open_channel(request)) return unsent("an open connection cannot be captured");
  if (unsent_variant(request) == "beacon") return unsent("a beacon only reports on the visit");
  if (!request.is_page && crawl_.scope.check({url}, 0) == Verdict::logout &&
      (is_scripted(request) || request.kind == "Document")) {
    return storage::skipped_entry(url.href(), Reason::logout);
  }
  if (request.method == "GET" || request.method == "HEAD") return std::nullopt;
  if (request.method != "POST") return unsent("its method could change the site");
  if (!request.body) return unsent("its body is a stream or a file");
  if (crawl_.settings.signed_in() && crawl_.scope.is_site_host(url) && !comes_from_site(request)) {
    return unsent("another site's frame may not post with our login");
  }
  const auto verdict = crawl_.scope.check({url, web::LinkKind::asset}, 0);
  if (verdict != Verdict::asset)
    return storage::skipped_entry(
        url.href(), verdict == Verdict::excluded ? Reason::excluded : Reason::other_host);
  // One that a page has made by itself is answered from its record.
  const auto key = storage::entry_key(
      url.href(), storage::post_variant(crawl_.redactor.redact_text(*request.body)));
  if (request.after_click && !crawl_.scope.may_post(url) && !crawl_.capture.frontier().find(key))
    return unfollowed_post(url);
  return std::nullopt;
}

bool PageRequests::comes_from_site(const browser::Request& request) const {
  const auto origin = web::Url::parse(request.headers.first("Origin"));
  return origin && crawl_.scope.is_site_host(*origin);
}

void PageRequests::await(browser::Request request, storage::FrontierItem row) {
  if (!row.pending() && fetch_again_with_fields(row)) {
    row = crawl_.capture.frontier().find(row.url).value();
  }
  if (!row.pending()) {
    answer({std::move(request)}, storage::parse_manifest_line(row.line));
    return;
  }
  auto& awaited = awaited_[row.url];
  if (awaited.requests.empty()) {
    awaited.headers = forwarded_headers(request, crawl_.settings.credentials, jar_names_);
    if (request.method == "POST") awaited.body = request.body;
  }
  awaited.requests.push_back(std::move(request));
  crawl_.dispatcher.hurry(row, [this](Outcome refused) { rows_.settle(refused); });
}

void PageRequests::prepare(Job& job) {
  const auto found = awaited_.find(job.item.url);
  if (found == awaited_.end()) {
    if ((job.item.wants & want::kScripted) != 0 && job.item.line.empty()) {
      fetched_without_fields_.insert(job.item.url);
    }
    return;
  }
  job.headers = found->second.headers;
  job.body = found->second.body;
  job.urgent = true;
}

void PageRequests::on_settled(const Outcome& outcome) {
  const auto& key = outcome.job->item.url;
  const auto found = awaited_.find(key);
  if (found == awaited_.end()) return;
  auto& frontier = crawl_.capture.frontier();
  const auto row = frontier.find(key).value();
  if (row.line.empty() || fetch_again_with_fields(row)) return;  // It is asked anew.
  auto awaited = std::move(found->second);
  awaited_.erase(found);
  // The crawl follows a redirect before the browser does, and needs the same fields for that.
  const auto& entry = outcome.entry;
  const auto target = entry.location.empty() ? std::nullopt : frontier.find(entry.location);
  if (target && target->pending() && target->origin == outcome.job->item.origin && !awaited.body) {
    awaited_.try_emplace(target->url, Awaited{std::move(awaited.headers)});
  }
  answer(awaited.requests, entry);
}

void PageRequests::answer(const std::vector<browser::Request>& requests,
                          const storage::ManifestEntry& entry) {
  share_cookies();
  auto response = recorded_response(crawl_.capture.snapshot(), entry);
  for (const auto& request : requests) {
    // A font or module that the crawl fetched came without an Origin, so perhaps without leave.
    if (response && !is_scripted(request) && comes_from_site(request) &&
        response->headers.first("Access-Control-Allow-Origin").empty()) {
      response->headers.fields.push_back(
          {"Access-Control-Allow-Origin", std::string{request.headers.first("Origin")}});
    }
    if (!response || (entry.gap && entry.state != storage::State::stored))
      warn_(request.page, lack_sentence(entry.url, entry.message));
    request.answer(response ? &*response : nullptr);
  }
}

void PageRequests::share_cookies() {
  if (const auto logins = crawl_.pipeline.logins(); std::exchange(logins_, logins) != logins)
    tabs_.set_session(crawl_.session);
  if (const auto jar = crawl_.pipeline.changed_cookies(jar_version_)) {
    tabs_.set_cookies(readable_cookies(*jar, jar_names_));
  }
}

}  // namespace sitekeep::crawl

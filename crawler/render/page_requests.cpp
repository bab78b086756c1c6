#include "crawler/render/page_requests.hpp"

#include "crawler/render/browser_messages.hpp"
#include "crawler/render/request_rules.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {

PageRequests::PageRequests(const CrawlParts& crawl, VariantRows& rows, BrowserCookies& cookies,
                           Warn warn)
    : crawl_{crawl}, rows_{rows}, cookies_{cookies}, warn_{std::move(warn)} {}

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
  if (auto entry = refusal_of(crawl_, request, url)) {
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
    if (!row.pending() && row.entry().reason == Reason::interrupted) {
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

void PageRequests::await(browser::Request request, storage::FrontierItem row) {
  if (!row.pending() && fetch_again_with_fields(row)) {
    row = crawl_.capture.frontier().find(row.url).value();
  }
  if (!row.pending()) {
    answer({std::move(request)}, row.entry());
    return;
  }
  auto& awaited = awaited_[row.url];
  if (awaited.requests.empty()) {
    awaited.headers = cookies_.headers_for(request);
    if (request.method == "POST") awaited.body = request.body;
  }
  awaited.requests.push_back(std::move(request));
  crawl_.dispatcher.hurry(row, [this](Outcome refused) { rows_.settle(refused); });
}

void PageRequests::prepare(Job& job) {
  const auto found = awaited_.find(job.item.url);
  if (found == awaited_.end()) {
    if ((job.item.wants & want::kScripted) != 0 && !job.item.line) {
      fetched_without_fields_.insert(job.item.url);
    }
    return;
  }
  job.headers = found->second.headers;
  job.body = found->second.body;
  job.cookies = cookies_.lines();
  job.withholds_session = false;
  job.urgent = true;
}

void PageRequests::on_settled(const Outcome& outcome) {
  const auto& key = outcome.job->item.url;
  const auto found = awaited_.find(key);
  if (found == awaited_.end()) return;
  cookies_.take(outcome.exchange.cookies);
  auto& frontier = crawl_.capture.frontier();
  const auto row = frontier.find(key).value();
  if (!row.line || fetch_again_with_fields(row)) return;  // It is asked anew.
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
  cookies_.take(std::nullopt);
  auto response = recorded_response(crawl_.capture.snapshot(), entry);
  for (const auto& request : requests) {
    if (!response || (entry.gap && entry.state != storage::State::stored))
      warn_(request.page, lack_sentence(entry.url, entry.message));
    give_response(crawl_.scope, request, response);
  }
}

}  // namespace sitekeep::crawl

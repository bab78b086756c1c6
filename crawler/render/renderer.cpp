#include "crawler/render/renderer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/web/links/players.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/browser/chromium_process.hpp"
#include "crawler/render/browser_messages.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kMostPageWarnings = 8;

/// Whether the server's answer varies with a field that scripts set, as HX-Request.
bool depends_on_asker(const storage::Snapshot& snapshot, const storage::ManifestEntry& entry) {
  const auto names = read_record(snapshot, entry.record.value()).http.joined("Vary");
  return std::ranges::any_of(split(names, ','), [](std::string_view name) {
    return !web::ascii::is_one_of(
        trim(name), {"", "accept-encoding", "accept-language", "cookie", "origin", "user-agent"});
  });
}

}  // namespace

Renderer::Renderer(const CrawlParts& crawl, LinkFollower& follower, VariantRows::Settle settle,
                   OnVisit on_visit)
    : crawl_{crawl},
      on_visit_{std::move(on_visit)},
      rows_{crawl.settings.limits, crawl.capture.frontier(), crawl.dispatcher, std::move(settle)},
      tabs_{crawl.settings.browser, crawl.settings.user_agent,
            [&pipeline = crawl.pipeline] { pipeline.wake(); }},
      requests_{crawl_, rows_, cookies_, std::bind_front(&Renderer::warn, this)},
      sample_requests_{crawl_, cookies_, std::bind_front(&Renderer::warn, this)},
      files_{crawl_, rows_, clicks_, follower},
      has_tried_browser_{crawl.settings.render || crawl.settings.no_render},
      obstacle_{crawl.settings.no_render ? "declined" : ""} {
  if (!crawl_.settings.render) return;
  tabs_.start();
  if (!tabs_.has_sandbox()) crawl_.capture.warn(std::string{kNoSandboxWarning});
}

bool Renderer::has_browser() {
  if (std::exchange(has_tried_browser_, true)) return obstacle_.empty();
  if (!browser::is_installed(crawl_.settings.browser.program)) {
    obstacle_ = "no_browser";
    return false;
  }
  try {
    tabs_.start();
  } catch (const StorageError& error) {
    obstacle_ = "no_sandbox";
    crawl_.capture.warn(fmt::format("The browser did not start in its sandbox: {}", error.what()));
  }
  return obstacle_.empty();
}

void Renderer::prepare(Job& job) {
  requests_.prepare(job);
  clicks_.prepare(job);
  const auto& options = crawl_.settings.browser;
  job.is_clicked = !crawl_.settings.no_render &&
                   (options.clicks_unasked || !options.clicks.empty()) &&
                   (job.item.wants & (want::kSeed | want::kPage | want::kStoredBefore)) != 0 &&
                   crawl_.scope.may_render(job.url);
}

bool Renderer::advance() {
  while (auto event = tabs_.next()) {
    std::visit([this](auto& each) { take(std::move(each)); }, *event);
  }
  sample_requests_.advance();
  // Fetching goes first, so that a page's time limit is not spent behind a long queue.
  if (!crawl_.dispatcher.has_waiting()) start_pages();
  return may_have_more_ || !samples_.empty() || tabs_.size() > 0;
}

void Renderer::start_pages() {
  const auto room = [&] { return crawl_.settings.browser.tabs - std::ssize(open_pages_); };
  for (; !samples_.empty() && room() > 0; samples_.pop_front()) {
    const auto& [page, purpose] = samples_.front();
    if (open_pages_.contains(page.url) || !cookies_.admit(page)) return;
    open_pages_.emplace(page.url, Page{.row = page, .is_sample = true});
    tabs_.render(page.url, purpose);
  }
  if (!may_have_more_ || room() <= 0) return;
  const auto rows = crawl_.capture.frontier().pending(kBrowserQueue, last_turn_, room());
  may_have_more_ = !rows.empty();
  for (const auto& row : rows) {
    if (!start_page(row)) return;
    last_turn_ = row.turn;
  }
}

bool Renderer::start_page(const storage::FrontierItem& row) {
  const auto [key, variant] = storage::split_key(row.url);
  const std::string address{key};
  if (variant != storage::kDomVariant || storage::is_journey_page(address)) {
    // Its record was lost in a crash. So was that of its DOM or its journey, which brings a new
    // one.
    auto entry = storage::skipped_entry(row.url, Reason::interrupted,
                                        "its record was lost when an earlier run was cut short");
    entry.gap = false;
    rows_.settle(row, std::move(entry));
  } else if (clicks_.awaits_new_form(address)) {
    // on_settled() queues it again when the page has come.
    rows_.settle(row, storage::skipped_entry(row.url, Reason::interrupted,
                                             "its page was not fetched again"));
  } else if (!has_browser()) {  // An earlier run of this capture had one.
    files_.take(row, {.url = address, .failure = "there is no browser"}, {});
  } else {
    const auto page = crawl_.capture.frontier().find(storage::served_url(address));
    if (open_pages_.contains(address) || !cookies_.admit(page.value_or(row))) return false;
    open_pages_.emplace(address, Page{row});
    tabs_.render(address);
  }
  return true;
}

void Renderer::keep(const storage::FrontierItem& page) {
  const auto row =
      rows_.enter(page.url, storage::kDomVariant, kBrowserQueue, {.depth = page.depth});
  may_have_more_ = true;
  // The page is nearer to a seed than was thought, or is linked after all.
  if (!row.pending()) files_.follow_again(row);
}

void Renderer::on_settled(const Outcome& outcome) {
  requests_.on_settled(outcome);
  const auto& entry = outcome.entry;
  if (clicks_.on_settled(outcome) && entry.state == storage::State::stored) {
    const auto dom =
        crawl_.capture.frontier().find(storage::entry_key(entry.url, storage::kDomVariant));
    if (dom && !dom->pending()) crawl_.admission.fetch_again(*dom);
    may_have_more_ = true;
  }
  const auto wants = outcome.job->item.wants;
  if ((wants & want::kScripted) != 0 && (wants & (want::kSeed | want::kPage)) != 0 &&
      entry.state == storage::State::stored && web::is_html(entry.media_type) &&
      depends_on_asker(crawl_.capture.snapshot(), entry)) {
    crawl_.capture.warn(
        fmt::format("{} is stored as a script fetched it. Its Vary header says that a visitor who "
                    "follows a link to it may get a different page.",
                    entry.url));
  }
}

void Renderer::take(browser::Request request) {
  const auto found = open_pages_.find(request.page);
  if (found == open_pages_.end() || is_prefetch(request)) {
    request.answer(nullptr);
    return;
  }
  auto& page = found->second;
  page.has_fetched_data |= is_scripted(request) && !request.after_click;
  if (request.kind == "Document" && !request.is_page) page.frames.push_back(request.url);
  if (is_scripted(request)) withhold_playlist(request);
  if (page.is_sample && request.is_page) {
    const auto response = recorded_response(crawl_.capture.snapshot(), page.row.entry());
    request.answer(response ? &*response : nullptr);
  } else if (page.is_sample) {
    sample_requests_.take(std::move(request));
  } else {
    requests_.take(std::move(request), page.row.depth);
  }
}

void Renderer::withhold_playlist(browser::Request& request) {
  request.answer = [this, address = request.page, url = web::Url::parse(request.url),
                    answer = std::move(request.answer)](const browser::Response* response) {
    const bool is_playlist = url && response != nullptr && web::starts_as_playlist(response->body);
    if (const auto page = open_pages_.find(address); is_playlist && page != open_pages_.end())
      page->second.playlists.insert(url->canonical(crawl_.settings.scope.keep_session_ids).href());
    answer(is_playlist ? nullptr : response);
  };
}

void Renderer::warn(const std::string& address, std::string sentence) {
  const auto page = open_pages_.find(address);
  if (page != open_pages_.end() && page->second.warnings.size() < kMostPageWarnings &&
      std::ranges::count(page->second.warnings, sentence) == 0) {
    page->second.warnings.push_back(std::move(sentence));
  }
}

void Renderer::take(browser::Rendering rendering) {
  const auto found = open_pages_.find(rendering.url);
  if (auto& doubted = found->second.doubted) {
    if (!rendering.failure.empty() ||
        files_.count_losses(rendering) > files_.count_losses(*doubted))
      rendering = *std::move(doubted);
  } else if (!found->second.is_sample && rendering.failure.empty() &&
             files_.count_losses(rendering) > 0) {
    // On a busy machine, a page that has yet to draw may pass for one at rest.
    tabs_.render(rendering.url, browser::Purpose::confirm);
    doubted = std::move(rendering);
    return;
  }
  const auto page = std::move(open_pages_.extract(found).mapped());
  std::ranges::copy(page.playlists, std::back_inserter(rendering.sight.files));
  const auto served = page.is_sample ? page.row : crawl_.capture.frontier().find(rendering.url);
  const bool newly_drawn = served && on_visit_({rendering, *served, !page.is_sample,
                                                page.has_fetched_data, page.warnings});
  if (page.is_sample) return;
  files_.take(page.row, std::move(rendering),
              {page.warnings, page.frames, newly_drawn, page.playlists});
  may_have_more_ = true;
}

}  // namespace sitekeep::crawl

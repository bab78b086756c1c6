#include "crawler/render/renderer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/html/script_shell.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/render/browser_messages.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/response/exchange_records.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/recorder.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kMostPageWarnings = 8;

/// As routers write them: "#/about" or "#!about". "#/" is the page itself.
bool is_route(std::string_view fragment) {
  return (fragment.starts_with("#/") || fragment.starts_with("#!")) &&
         fragment.find_first_not_of("#!/") != std::string_view::npos;
}

std::string served_address(std::string_view key) {
  return std::string{storage::served_url(storage::split_key(key).first)};
}

/// Whether the server's answer varies with a field that scripts set, as HX-Request.
bool depends_on_asker(const storage::Snapshot& snapshot, const storage::ManifestEntry& entry) {
  const auto names = read_record(snapshot, entry.record.value()).http.joined("Vary");
  return std::ranges::any_of(split(names, ','), [](std::string_view name) {
    return !web::ascii::is_one_of(
        trim(name), {"", "accept-encoding", "accept-language", "cookie", "origin", "user-agent"});
  });
}

}  // namespace

Renderer::Renderer(const CrawlParts& crawl, const Examiner& examiner, LinkFollower& follower,
                   VariantRows::Settle settle)
    : crawl_{crawl},
      examiner_{examiner},
      follower_{follower},
      rows_{crawl.settings.limits, crawl.capture.frontier(), crawl.dispatcher, std::move(settle)},
      tabs_{crawl.settings.browser, crawl.settings.user_agent,
            [&pipeline = crawl.pipeline] { pipeline.wake(); }},
      requests_{crawl_, rows_, tabs_, [this](const std::string& page, std::string sentence) {
                  warn(page, std::move(sentence));
                }} {
  if (!tabs_.has_sandbox()) {
    crawl_.capture.warn(
        "The browser ran without its sandbox, since none could be had on this machine.");
  }
  crawl_.dispatcher.prepare_jobs_with([this](Job& job) { prepare(job); });
}

void Renderer::prepare(Job& job) {
  requests_.prepare(job);
  clicks_.prepare(job);
  const auto& options = crawl_.settings.browser;
  job.is_clicked = (options.clicks_unasked || !options.clicks.empty()) &&
                   (job.item.wants & (want::kSeed | want::kPage | want::kStoredBefore)) != 0 &&
                   crawl_.scope.may_render(job.url);
}

bool Renderer::advance() {
  while (auto event = tabs_.next()) {
    std::visit([this](auto& each) { take(std::move(each)); }, *event);
  }
  // Fetching goes first, so that a page's time limit is not spent behind a long queue.
  if (!crawl_.dispatcher.has_waiting()) start_pages();
  return may_have_more_ || tabs_.size() > 0;
}

void Renderer::start_pages() {
  const auto room = crawl_.settings.browser.tabs - static_cast<std::int64_t>(tabs_.size());
  if (!may_have_more_ || room <= 0) return;
  requests_.share_cookies();
  const auto rows = crawl_.capture.frontier().pending(kBrowserQueue, last_turn_, room);
  may_have_more_ = !rows.empty();
  for (const auto& row : rows) {
    last_turn_ = row.turn;
    const auto [address, variant] = storage::split_key(row.url);
    if (variant == storage::kDomVariant && clicks_.awaits_new_form(address)) {
      // on_settled() queues it again when the page has come.
      rows_.settle(row, storage::skipped_entry(row.url, Reason::interrupted,
                                               "its page was not fetched again"));
    } else if (variant == storage::kDomVariant) {
      open_pages_.emplace(address, Page{row});
      tabs_.render(std::string{address});
    } else {  // Its record was lost in a crash, and so was the DOM's, which will bring a new one.
      auto entry = storage::skipped_entry(row.url, Reason::interrupted, "its record was lost");
      entry.gap = false;
      rows_.settle(row, std::move(entry));
    }
  }
}

void Renderer::on_settled(const Outcome& outcome) {
  requests_.on_settled(outcome);
  const bool is_redone = clicks_.on_settled(outcome);
  const auto& job = *outcome.job;
  const auto& entry = outcome.entry;
  if (!job.variant.empty() || entry.state != storage::State::stored ||
      !web::is_html(entry.media_type) || !crawl_.scope.may_render(job.url)) {
    return;
  }
  const bool watched =
      (job.item.wants & want::kStoredBefore) != 0 &&
      crawl_.capture.index().latest(storage::entry_key(entry.url, storage::kDomVariant));
  if ((job.item.wants & (want::kSeed | want::kPage)) == 0 && !watched) return;
  if ((job.item.wants & want::kScripted) != 0 &&
      depends_on_asker(crawl_.capture.snapshot(), entry)) {
    crawl_.capture.warn(fmt::format(
        "{} is stored as a script fetched it; by its Vary header, a link may give another page.",
        entry.url));
  }

  auto row = rows_.enter(entry.url, storage::kDomVariant, kBrowserQueue, {.depth = job.item.depth});
  may_have_more_ = true;
  if (!row.pending() && is_redone) crawl_.admission.fetch_again(row);
  if (row.pending() || is_redone) return;
  // The page is nearer to a seed than was thought, or is linked after all.
  auto dom = examiner_.reread(job_for(row), storage::parse_manifest_line(row.line));
  follow(dom, {});
}

void Renderer::take(browser::Request request) {
  const auto page = open_pages_.find(request.page);
  if (page == open_pages_.end()) {
    request.answer(nullptr);
    return;
  }
  requests_.take(std::move(request), page->second.row.depth);
}

void Renderer::warn(const std::string& address, std::string sentence) {
  const auto page = open_pages_.find(address);
  if (page != open_pages_.end() && page->second.warnings.size() < kMostPageWarnings) {
    page->second.warnings.push_back(std::move(sentence));
  }
}

void Renderer::take(browser::Rendering rendering) {
  const auto page = std::move(open_pages_.extract(rendering.url).mapped());
  if (!rendering.failure.empty()) {
    take_failure(page.row, rendering);
    return;
  }
  if (is_signed_out(rendering)) {
    storage::ManifestEntry entry{.fetched_at = format_time(current_time())};
    mark_failed(entry, Reason::login_required,
                "rendered, it does not show --logged-in-text, so we seem to be signed out");
    rows_.settle(page.row, std::move(entry));
    return;
  }
  // The DOM comes last: once that is committed, the page counts as rendered.
  const auto add = [&](std::string_view variant, const char* media_type, std::string_view bytes) {
    if (bytes.empty()) return;
    const auto row = rows_.enter(rendering.url, variant, kBrowserQueue, {});
    crawl_.capture.withdraw_file(row);
    auto outcome = store(row, media_type, bytes);
    rows_.settle(outcome);
  };
  add(storage::kScreenshotVariant, "image/png", rendering.screenshot);
  add(storage::kPdfVariant, "application/pdf", rendering.pdf);
  add(storage::kUnclickedVariant, "image/png", rendering.unclicked);
  add(storage::kClicksVariant, "application/json", clicks_.follow(rendering, page.row));

  auto dom = store(page.row, rendering.media_type, rendering.dom);
  auto& entry = dom.entry;
  entry.attempts = rendering.attempts;
  for (const auto* sentences : {&std::as_const(rendering.warnings), &page.warnings}) {
    for (const auto& each : *sentences) add_warning(entry, crawl_.redactor.redact_text(each));
  }
  if (dom.body.shows_login_form) {
    add_warning(entry, "The rendered page shows a login form, though the crawl was signed in.");
    crawl_.capture.warn(fmt::format("Rendered, {} shows a login form.", entry.url));
  }
  if (rendering.lacks_awaited)
    rendering.unfinished = "nothing in it matched --render-wait-for in time";
  if (!rendering.unfinished.empty()) {
    entry.gap = true;
    entry.reason = Reason::render_incomplete;
    entry.message = fmt::format("It is stored as it was, but {}.", rendering.unfinished);
  }
  follow(dom, rendering.routes);
  rows_.settle(dom);
}

void Renderer::take_failure(const storage::FrontierItem& row, const browser::Rendering& rendering) {
  storage::ManifestEntry entry{.fetched_at = format_time(current_time()),
                               .attempts = rendering.attempts};
  mark_failed(entry, Reason::render_failed, "it could not be rendered: " + rendering.failure);
  // A route in the fragment of an address that turned out to be no page is not missed.
  const auto page = crawl_.capture.frontier().find(served_address(rendering.url));
  if (page && !page->line.empty()) {
    const auto served = storage::parse_manifest_line(page->line);
    entry.gap = served.state == storage::State::stored && web::is_html(served.media_type);
  }
  rows_.settle(row, std::move(entry));
}

bool Renderer::is_signed_out(const browser::Rendering& rendering) {
  const auto& text = crawl_.settings.login.logged_in_text;
  const web::MediaType type{rendering.media_type, "utf-8"};
  if (text.empty() || page_shows(type, rendering.dom, text)) return false;
  const auto url = web::Url::parse(rendering.url).value();
  if (url != crawl_.scope.start_urls().front()) {
    return url.href() != crawl_.settings.login.url && shows_login_form(url, type, rendering.dom);
  }
  // Login has left the seed to us if it is an empty shell.
  const auto seed = crawl_.capture.frontier().find(url.href()).value();
  const auto served =
      seed.line.empty()
          ? std::nullopt
          : recorded_response(crawl_.capture.snapshot(), storage::parse_manifest_line(seed.line));
  return served && web::looks_like_script_shell(served->body);
}

Outcome Renderer::store(const storage::FrontierItem& row, const std::string& media_type,
                        std::string_view bytes) {
  const auto& snapshot = crawl_.capture.snapshot();
  Outcome outcome{.job = job_for(row), .writes = {.records = Spool{snapshot.archive().tmp()}}};
  const auto& url = outcome.job->url.href();
  const auto& variant = outcome.job->variant;
  auto& entry = outcome.entry;
  entry = {.url = url,
           .variant = variant,
           .state = storage::State::stored,
           .media_type = media_type,
           .fetched_at = format_time(current_time()),
           .path = storage::variant_path(url, media_type, variant),
           .sha256 = sha256_hex(bytes),
           .size = bytes.size(),
           .source = storage::Source::browser};
  Spool body{snapshot.archive().tmp()};
  body.append(bytes);
  const auto type = variant == storage::kDomVariant ? media_type + "; charset=utf-8" : media_type;
  if (variant == storage::kDomVariant) {
    read_body(outcome, {.fields = {{"Content-Type", type}}}, body, crawl_.settings);
    outcome.cautions.holds_secret =
        crawl_.settings.signed_in() && crawl_.redactor.finds_secret(body, {}, {});
  }
  const auto previous = crawl_.capture.index().latest(row.url);
  std::optional<WarcRecord> original;
  if (previous && previous->entry.sha256 == entry.sha256 &&
      previous->entry.source == entry.source) {
    original = examiner_.read_stored(previous->entry, nullptr);
    outcome.cautions.met_damage = !original;
    if (original) entry.original = previous->entry.content_record();
  }
  record_resource(storage::record_target(entry), type, body, entry.sha256, outcome.writes.records,
                  original ? &*original : nullptr);
  outcome.writes.file = storage::stage_file(snapshot, entry, previous ? &previous->entry : nullptr,
                                            [&](const ByteSink& sink) { sink(bytes); });
  record_outcome(crawl_.capture, crawl_.redactor, outcome);
  return outcome;
}

void Renderer::follow(Outcome& dom, const std::vector<std::string>& routes) {
  const auto& row = dom.job->item;
  const auto address = served_address(row.url);
  // The links count as those of the page that was served.
  auto page = crawl_.capture.frontier().find(address).value();
  if (!dom.job->url.fragment().empty()) page.depth = row.depth;
  Outcome links{
      .job = job_for(page), .entry = dom.entry, .body = {.links = std::move(dom.body.links)}};
  const bool linked = (page.wants & want::kContent) != want::kStoredBefore;
  for (const auto& text : routes) {
    const auto route = web::Url::parse(text);
    if (!route) continue;
    const auto base = route->canonical(crawl_.settings.scope.keep_session_ids);
    links.body.links.push_back({base});
    if (linked && is_route(route->fragment()) && crawl_.scope.is_inside(base) &&
        crawl_.scope.check({*route}, page.depth + 1) == Verdict::page &&
        crawl_.scope.may_render(*route)) {
      rows_.admit(base.href() + std::string{route->fragment()}, storage::kDomVariant, kBrowserQueue,
                  {address, page.depth + 1});
      may_have_more_ = true;
    }
  }
  follower_.follow(links);
}

}  // namespace sitekeep::crawl

#include "crawler/render/rendered_files.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/html/script_shell.hpp"
#include "crawler/render/browser_messages.hpp"
#include "crawler/render/rendered_record.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/held_secret.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

std::string served_address(std::string_view key) {
  return std::string{storage::served_url(storage::split_key(key).first)};
}

/// Without digits, since a new price or time is no loss.
std::set<std::string> wording_of(std::string text) {
  static const RE2 kDigits{R"(\d+)"};
  RE2::GlobalReplace(&text, kDigits, "0");
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace

bool is_route(std::string_view fragment) {
  return (fragment.starts_with("#/") || fragment.starts_with("#!")) &&
         fragment.find_first_not_of("#!/") != std::string_view::npos;
}

std::size_t RenderedFiles::count_losses(const browser::Rendering& rendering) const {
  const auto last =
      crawl_.capture.index().latest(storage::entry_key(rendering.url, storage::kDomVariant));
  if (!last || last->entry.sha256 == sha256_hex(rendering.dom)) return 0;
  const auto now =
      wording_of(content::read_words({rendering.media_type, "utf-8"}, rendering.dom).text);
  return static_cast<std::size_t>(
      std::ranges::count_if(wording_of(crawl_.examiner.read_words(last->entry).text),
                            [&](const std::string& line) { return !now.contains(line); }));
}

void RenderedFiles::follow_again(const storage::FrontierItem& row) {
  auto dom = crawl_.examiner.reread(job_for(row), row.entry());
  follow(dom, {});
}

void RenderedFiles::take(const storage::FrontierItem& row, browser::Rendering rendering,
                         const Notes& notes) {
  if (!rendering.failure.empty()) {
    take_failure(row, rendering);
    return;
  }
  if (is_signed_out(rendering)) {
    storage::ManifestEntry entry{.fetched_at = format_time(current_time())};
    mark_failed(entry, Reason::login_required,
                "in the browser it does not show the text of --logged-in-text, so sitekeep seems "
                "to be signed out");
    rows_.settle(row, std::move(entry));
    return;
  }
  const bool frames_secret =
      std::ranges::any_of(notes.frames, [&](const auto& frame) { return holds_secret(frame); });
  // The DOM comes last: once that is committed, the page counts as rendered.
  const auto add = [&](std::string_view variant, const char* media_type, std::string_view bytes) {
    if (bytes.empty()) return;
    const auto own_row = rows_.enter(rendering.url, variant, kBrowserQueue, {});
    crawl_.capture.withdraw_file(own_row);
    auto outcome = record_rendered(crawl_, own_row, media_type, bytes);
    if (frames_secret && storage::is_page_picture(variant))
      note_secret(outcome.entry).in_body = true;
    rows_.settle(outcome);
  };
  add(storage::kScreenshotVariant, "image/png", rendering.screenshot);
  add(storage::kPdfVariant, "application/pdf", rendering.pdf);
  add(storage::kUnclickedVariant, "image/png", rendering.unclicked);
  add(storage::kClicksVariant, "application/json", clicks_.follow(rendering, row));

  auto dom = record_rendered(crawl_, row, rendering.media_type, rendering.dom);
  auto& entry = dom.entry;
  entry.attempts = rendering.attempts;
  entry.newly_drawn = notes.newly_drawn;
  entry.plays.assign(notes.playlists.begin(), notes.playlists.end());
  for (const auto* sentences : {&std::as_const(rendering.warnings), &notes.warnings}) {
    for (const auto& each : *sentences) add_warning(entry, crawl_.redactor.redact_text(each));
  }
  if (dom.body.shows_login_form) {
    add_warning(entry, "The rendered page shows a login form, though the crawl was signed in.");
    crawl_.capture.warn(fmt::format("Rendered, {} shows a login form.", entry.url));
  }
  if (rendering.lacks_awaited)
    rendering.unfinished = "nothing in it matched --render-wait-for in time";
  if (rendering.is_loading && rendering.unfinished.empty())
    rendering.unfinished = "it still says that it is loading";
  if (!rendering.unfinished.empty()) {
    entry.gap = true;
    entry.reason = Reason::render_incomplete;
    entry.message = fmt::format("It is stored as it was, but {}.", rendering.unfinished);
  }
  note_failed_links(rendering);
  follow(dom, rendering.routes);
  rows_.settle(dom);
}

bool RenderedFiles::holds_secret(const std::string& frame) const {
  const auto url = web::Url::parse(frame);
  if (!url) return false;
  const auto row =
      crawl_.capture.frontier().find(url->canonical(crawl_.settings.scope.keep_session_ids).href());
  return row && row->line != nullptr && body_holds_secret(row->entry());
}

void RenderedFiles::note_failed_links(const browser::Rendering& rendering) {
  const auto failed = std::ranges::count_if(rendering.clicks, [](const browser::Click& click) {
    return click.kind == "link" && click.failed && click.leads.empty();
  });
  auto page = crawl_.capture.frontier().find(rendering.url);
  if (failed < 2 || !page || page->pending()) return;
  auto entry = page->entry();
  if (entry.gap) return;
  note_unread_links(entry, Reason::script_links,
                    fmt::format("the script of {} ended with an error when they were clicked",
                                format_count(static_cast<std::uint64_t>(failed), "link")));
  crawl_.capture.frontier().settle(*page, {entry, crawl_.capture.warc_size(), page->sets_cookie});
}

void RenderedFiles::take_failure(const storage::FrontierItem& row,
                                 const browser::Rendering& rendering) {
  storage::ManifestEntry entry{.fetched_at = format_time(current_time()),
                               .attempts = rendering.attempts};
  mark_failed(entry, Reason::render_failed, "it could not be rendered: " + rendering.failure);
  // A route in the fragment of an address that turned out to be no page is not missed.
  const auto page = crawl_.capture.frontier().find(served_address(rendering.url));
  if (page && page->line != nullptr) {
    const auto served = page->entry();
    entry.gap = served.state == storage::State::stored && web::is_html(served.media_type);
  }
  rows_.settle(row, std::move(entry));
}

bool RenderedFiles::is_signed_out(const browser::Rendering& rendering) {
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
      !seed.line ? std::nullopt : recorded_response(crawl_.capture.snapshot(), seed.entry());
  return served && web::looks_like_script_shell(served->body);
}

void RenderedFiles::follow(Outcome& dom, const std::vector<std::string>& routes) {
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
    }
  }
  follower_.follow(links);
}

}  // namespace sitekeep::crawl

#include "crawler/journeys/journey_pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "common/base/text.hpp"
#include "crawler/journeys/journey_record.hpp"
#include "crawler/render/rendered_record.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/journey_steps.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {

JourneyPages::JourneyPages(const CrawlParts& crawl, VariantRows& rows, LinkFollower& follower,
                           const browser::Journey& journey)
    : crawl_{crawl},
      rows_{rows},
      follower_{follower},
      journey_{journey},
      start_{frontier_url(journey.start().value)
                 .canonical(crawl.settings.scope.keep_session_ids)
                 .href()} {}

std::string JourneyPages::url_after(const browser::Step& step) const {
  return journey_page_url(start_, journey_, step.number);
}

storage::FrontierItem JourneyPages::fresh_row(const std::string& url, std::string_view variant) {
  auto row = rows_.enter(url, variant, kBrowserQueue, {.via = start_});
  crawl_.capture.withdraw_file(row);
  return row;
}

void JourneyPages::announce() {
  const auto depth = static_cast<int>(std::max<std::int64_t>(crawl_.settings.scope.depth, 0));
  crawl_.admission.want_url(frontier_url(start_), want::kPage, {.depth = depth});
  const auto url = url_after(journey_.start());
  if (crawl_.capture.frontier().find(storage::entry_key(url, storage::kDomVariant))) return;
  rows_.settle(
      fresh_row(url, storage::kDomVariant),
      storage::skipped_entry(
          url, Reason::interrupted,
          fmt::format(R"(the crawl ended before the journey "{}" was made)", journey_.name)));
}

bool JourneyPages::is_due() const {
  const auto row = crawl_.capture.frontier().find(
      storage::entry_key(url_after(journey_.start()), storage::kDomVariant));
  return !row->line || row->entry().reason == Reason::interrupted;
}

std::set<int> JourneyPages::steps_kept_before() const {
  std::set<int> numbers;
  for (const auto& step : journey_.steps) {
    if (crawl_.capture.index().latest(storage::entry_key(url_after(step), storage::kDomVariant)))
      numbers.insert(step.number);
  }
  return numbers;
}

void JourneyPages::store(const browser::Rendering& replayed, const Notes& notes) {
  if (replayed.failure.empty()) {
    warn_of_idle_end(replayed);
  } else {
    store_failure(replayed);
  }
  for (const auto& page : replayed.pages | std::views::reverse) {
    const auto last = std::ranges::find(replayed.actions, page.step, &browser::Action::step);
    store_page(page, {replayed.actions.begin(), last + 1}, notes);
  }
}

void JourneyPages::add_file(const std::string& url, std::string_view variant,
                            const char* media_type, std::string_view bytes) {
  if (bytes.empty()) return;
  auto outcome = record_rendered(crawl_, fresh_row(url, variant), media_type, bytes);
  rows_.settle(outcome);
}

bool JourneyPages::lists_as_erased(const std::string& url) {
  const auto* erasure = crawl_.capture.snapshot().erasure_of_url(url);
  if (erasure == nullptr) return false;
  crawl_.capture.warn(fmt::format(
      R"(A page of the journey "{}" was erased, so it is no longer kept or compared. To keep it again, )"
      "rename the journey's file, but only if the page no longer shows what had to be erased.",
      journey_.name));
  rows_.settle(
      fresh_row(url, storage::kDomVariant),
      storage::skipped_entry(url, Reason::erased, "it was erased " + when_and_by(*erasure)));
  return true;
}

void JourneyPages::store_page(const browser::Rendering& page,
                              std::span<const browser::Action> actions, const Notes& notes) {
  constexpr int kMostLacks = 8;
  const auto url = url_after(*page.step);
  if (lists_as_erased(url)) return;
  const bool may_know_secret =
      std::ranges::any_of(actions, [](const auto& action) { return action.step->is_secret; });
  const auto hide = [&](const std::string& text) {
    return may_know_secret ? secrets_.hide(text) : text;
  };
  const auto markup = hide(page.dom);
  if (markup == page.dom) add_file(url, storage::kScreenshotVariant, "image/png", page.screenshot);
  add_file(url, storage::kClicksVariant, "application/json",
           crawl_.redactor.redact_text(actions_as_json(actions, secrets_)));
  auto dom = record_rendered(crawl_, fresh_row(url, storage::kDomVariant), page.media_type, markup);
  auto& entry = dom.entry;
  entry.location =
      hide(frontier_url(page.url).canonical(crawl_.settings.scope.keep_session_ids).href());
  if (markup != page.dom)
    add_warning(entry,
                "It repeats a secret that was typed. So it is stored with [redacted] in that "
                "place, and has no screenshot.");
  if (std::ranges::any_of(actions, &browser::Action::is_password))
    add_warning(entry, std::string{storage::kAfterPasswordWarning});
  if (page.dom.find("<video") != std::string::npos || page.dom.find("<audio") != std::string::npos)
    entry.plays.assign(notes.playlists.begin(), notes.playlists.end());
  for (const auto& each : page.warnings) add_warning(entry, each);
  for (const auto& each : notes.lacks | std::views::take(kMostLacks))
    add_warning(entry, crawl_.redactor.redact_text(secrets_.hide(each)));
  const auto note_gap = [&](Reason reason, std::string_view sentence) {
    entry.gap = true;
    entry.reason = reason;
    entry.message = sentence;
  };
  if (dom.body.shows_login_form) {
    note_gap(Reason::login_required, "It shows a login form, though the crawl was signed in.");
  } else if (page.is_loading) {
    note_gap(Reason::render_incomplete, "It still says that it is loading.");
  } else if (page.is_restless) {
    note_gap(Reason::render_incomplete,
             "It was still loading or changing when --render-timeout was up.");
  }
  follow_files(dom);
  rows_.settle(dom);
}

/// A link to a page may be the next step of this very visit, such as "Confirm", so it is left.
void JourneyPages::follow_files(Outcome& dom) {
  const auto start = crawl_.capture.frontier().find(start_);
  if (!start) return;
  Outcome files{
      .job = job_for(*start), .entry = dom.entry, .body = {.links = std::move(dom.body.links)}};
  std::erase_if(files.body.links, [](const web::Link& link) {
    return link.kind != web::LinkKind::asset && !looks_like_document(link.url);
  });
  follower_.follow(files);
}

void JourneyPages::store_failure(const browser::Rendering& replayed) {
  // Until the first page is stored, its line stands for the journey.
  const auto& step = replayed.step != nullptr ? *replayed.step : journey_.start();
  const auto url = url_after(replayed.pages.empty() ? journey_.start() : step);
  if (lists_as_erased(url)) return;
  const auto left = journey_.steps.size() - static_cast<std::size_t>(step.number);
  storage::ManifestEntry entry{.fetched_at = format_time(current_time())};
  mark_failed(entry, Reason::step_failed,
              crawl_.redactor.redact_text(fmt::format(
                  R"(the journey "{}" failed at {}: {}{})", journey_.name, name_of(step),
                  secrets_.hide(replayed.failure),
                  left == 0 ? "" : ". That left " + format_count(left, "step") + " undone")));
  rows_.settle(fresh_row(url, storage::kDomVariant), std::move(entry));
}

/// A journey is made for what its last click brings.
void JourneyPages::warn_of_idle_end(const browser::Rendering& replayed) const {
  auto newest_first = journey_.steps | std::views::reverse;
  const auto click =
      std::ranges::find(newest_first, browser::Step::Kind::click, &browser::Step::kind);
  if (click == newest_first.end() || click->number <= replayed.pages.back().step->number) return;
  crawl_.capture.warn(fmt::format(R"(In the journey "{}", {} changed nothing on the page.)",
                                  journey_.name, name_of(*click)));
}

}  // namespace sitekeep::crawl

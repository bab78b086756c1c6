#include "crawler/crawl/sweeps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/web/mime/media_type.hpp"
#include "crawler/crawl/expired_addresses.hpp"
#include "crawler/crawl/false_answers.hpp"
#include "crawler/crawl/wrapped_content.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/robots_gate.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {

bool Sweeps::next() {
  constexpr std::array kSweeps{&Sweeps::add_sitemaps,       &Sweeps::pass_gates_again,
                               &Sweeps::list_hidden,        &Sweeps::ask_once_more,
                               &Sweeps::mark_false_answers, &Sweeps::explain_new_documents};
  auto& made = capture_.run().sweeps;
  if (std::cmp_greater_equal(made, kSweeps.size())) {
    settle_stand_ins(settings_, scope_, capture_, examiner_);  // A rendering may have come since.
    return false;
  }
  (this->*kSweeps.at(static_cast<std::size_t>(made)))();
  ++made;
  return true;
}

void Sweeps::add_sitemaps() {
  if (settings_.scope.depth >= 0 || is_partial()) return;  // A sitemap says nothing of depth.
  capture_.frontier().each_robots([&](std::string_view origin, std::string_view address,
                                      std::string_view text) {
    const auto guess = frontier_url(std::string{origin} + "/sitemap.xml");
    if (!scope_.is_site_host(guess)) return;
    const auto base = frontier_url(address);
    const auto robots = parse_robots(text, settings_);
    for (const auto& written : robots.sitemaps()) {
      if (const auto url = web::Url::parse(written, &base)) {
        admission_.offer({url->canonical(settings_.scope.keep_session_ids), web::LinkKind::sitemap},
                         {.via = std::string{origin} + "/robots.txt"});
      }
    }
    admission_.offer({guess, web::LinkKind::sitemap}, {}, want::kGuess);
  });
}

void Sweeps::pass_gates_again() {
  auto& frontier = capture_.frontier();
  frontier.each_settled(storage::State::redirect, [&](const storage::FrontierItem& item) {
    if ((item.wants & want::kContent) == 0 || (item.wants & want::kSeed) != 0) return;
    auto hop = std::optional{item};
    for (int count = 0; count < kMaxRedirects && hop && hop->line != nullptr; ++count) {
      if (count > 0 && hop->sets_cookie) {
        auto again = item;
        again.setter = hop->url;
        again.hops = 1;
        admission_.fetch_again(again);
        return;
      }
      hop = frontier.find(hop->entry().location);
    }
  });
}

void Sweeps::list_hidden() {
  if (is_partial()) return;
  struct Hider {
    std::string url;
    std::string cause;  ///< The URL at the top, which was met and not read.
    bool gap;
  };
  std::vector<Hider> hiders;
  auto& frontier = capture_.frontier();
  for (const auto state :
       {storage::State::failed, storage::State::http_error, storage::State::skipped}) {
    frontier.each_settled(state, [&](const storage::FrontierItem& item) {
      const auto entry = item.entry();
      if (storage::shows_absence(entry) || !capture_.index().latest(item.url)) return;
      hiders.push_back({item.url, entry.url, entry.gap});
    });
  }
  // Gaps first, so that a URL below both kinds is a gap.
  std::ranges::sort(hiders, {}, [](const Hider& hider) { return std::tie(hider.gap, hider.url); });
  while (!hiders.empty()) {
    const auto hider = std::move(hiders.back());
    hiders.pop_back();
    const auto job =
        std::make_shared<Job>(Job{.item = frontier.find(hider.url).value(),
                                  .url = frontier_url(storage::split_key(hider.url).first)});
    const auto earlier = examiner_.reread(job, capture_.index().latest(hider.url)->entry);
    for (const auto& link : earlier.body.links) {
      const auto& url = link.url.href();
      if (frontier.find(url)) continue;
      const auto latest = capture_.index().latest(url);
      if (!latest || latest->absence || scope_.check(link, 0) == Verdict::excluded) continue;
      const auto phrase =
          fmt::format("an earlier capture reached it through {}, which was not read", hider.cause);
      auto entry = storage::skipped_entry(url, Reason::not_reached, phrase);
      entry.gap = hider.gap;
      admission_.list(link.url, entry, {job->url.href(), job->item.depth + 1});
      hiders.push_back({url, hider.cause, hider.gap});
    }
  }
}

void Sweeps::ask_once_more() {
  if (is_partial()) return;
  const auto last_capture = capture_.index().last_crawl();
  const auto expired = expired_addresses(capture_);
  capture_.index().each_unmet([&](const storage::Latest& latest) {
    const auto& entry = latest.entry;
    if (latest.absence || !entry.variant.empty() || entry.scripted || entry.film_part ||
        expired.contains(entry.url))
      return;
    const auto url = frontier_url(entry.url);
    if (storage::is_posted(entry.url) && !scope_.may_post(url)) return;
    const bool inside = scope_.is_inside(url);
    // Pages and documents are watched for as long as they answer. Styles, scripts and images,
    // which many sites rename with every release, are asked for just once.
    const bool document = web::is_html(entry.media_type) ||
                          (looks_like_document(url) && !entry.media_type.starts_with("image/"));
    const bool watched = inside && (document || !entry.unlinked);
    if (url.path() == "/robots.txt" ||
        (!watched &&
         (entry.unlinked || storage::standing_of(capture_.snapshot(), last_capture, latest) !=
                                storage::Standing::in_crawl))) {
      return;
    }
    const auto kind =
        inside || (document && !entry.offsite) ? web::LinkKind::page : web::LinkKind::asset;
    const auto verdict =
        scope_.check({url, entry.filename.empty() ? kind : web::LinkKind::download}, 0);
    if ((verdict == Verdict::page || verdict == Verdict::asset) &&
        !views_.leaves_out({url, kind}, {})) {
      admission_.want_url(url, want::kStoredBefore, {});
    }
  });
}

void Sweeps::explain_new_documents() {
  const auto last_crawl = capture_.index().last_crawl();
  if (last_crawl.empty()) return;
  std::set<std::string> first_stored;
  capture_.frontier().each_settled(storage::State::stored, [&](const storage::FrontierItem& item) {
    if ((item.wants & (want::kFile | want::kProbe)) != 0 &&
        !scope_.is_site_host(frontier_url(item.url)) && !capture_.index().latest(item.url))
      first_stored.insert(item.url);
  });
  std::uint64_t linked_before = 0;
  for (const auto* capture : capture_.snapshot().chain()) {
    if (first_stored.empty() || capture->id != last_crawl) continue;
    try {
      capture_.snapshot().each_entry(*capture, [&](const storage::ManifestEntry& entry) {
        if (entry.reason == Reason::other_host) linked_before += first_stored.count(entry.url);
      });
    } catch (const DamageError&) {
      return;  // The comparison says so.
    }
  }
  if (linked_before == 0) return;
  capture_.warn(fmt::format(
      "Among the added URLs, {} on other hosts had been linked before. Earlier captures left such "
      "files out, so they are new to the archive, but not to the site.",
      format_count(linked_before, "document")));
}

void Sweeps::mark_false_answers() {
  settle_stand_ins(settings_, scope_, capture_, examiner_);
  mark_redirected_files(settings_, scope_, capture_, examiner_);
  mark_dead_end_redirects(capture_, scope_, examiner_, settings_.signed_in());
  if (!settings_.refetch && mark_notices(capture_, examiner_)) list_hidden();
}

}  // namespace sitekeep::crawl
